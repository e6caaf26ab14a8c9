"""Sends notices to any receiver of JSON."""

from dataclasses import asdict
from typing import Any

from auditor.notice import Notice
from auditor.notifiers.base import Notifier
from auditor.settings.notifiers import WebhookSettings


class Webhook(Notifier[WebhookSettings]):
    def body(self, notice: Notice) -> Any:
        return asdict(notice) | {"description": notice.description()}
