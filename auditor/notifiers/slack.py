"""Sends notices to a Slack incoming webhook."""

import html
from typing import Any

from auditor.notice import Notice
from auditor.notifiers.base import Notifier
from auditor.settings.notifiers import SlackSettings


class Slack(Notifier[SlackSettings]):
    pause_s = 1

    def body(self, notice: Notice) -> Any:
        text = f"[{notice.status.upper()}] {notice.summary}\n{notice.description()}"
        # Unescaped, an id or a version such as <!channel> would ring everyone.
        return {"text": html.escape(text, quote=False), "mrkdwn": False, "unfurl_links": False}
