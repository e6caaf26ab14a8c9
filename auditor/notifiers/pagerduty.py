"""Sends notices to PagerDuty's Events API, version 2."""

from dataclasses import asdict
from typing import Any

from auditor.notice import Notice
from auditor.notifiers.base import Notifier
from auditor.settings.notifiers import PagerDutySettings
from auditor.settings.secrets import Secrets

_MOST_SUMMARY_CHARS = 1024


class PagerDuty(Notifier[PagerDutySettings]):
    pause_s = 0.5
    takes_acknowledgements = True

    def __init__(self, settings: PagerDutySettings, secrets: Secrets) -> None:
        super().__init__(settings, secrets)
        self._routing_key = secrets.expand(settings.routing_key)
        secrets.keep(self._routing_key)

    def acknowledgement(self, opening: Notice) -> Any:
        return self._event("acknowledge", opening)

    def body(self, notice: Notice) -> Any:
        if notice.status == "resolved":
            return self._event("resolve", notice)
        links = {"Status": notice.link, "Runbook": notice.runbook}
        return self._event("trigger", notice) | {
            "client": "auditor",
            "links": [{"text": text, "href": href} for text, href in links.items() if href],
            "payload": {
                "summary": notice.summary[:_MOST_SUMMARY_CHARS],
                "source": notice.audit,
                "severity": self.settings.severity,
                "timestamp": notice.opened_at,
                "class": notice.kind,
                "custom_details": {"description": notice.description(), **asdict(notice)},
            },
        }

    def _event(self, action: str, notice: Notice) -> dict[str, Any]:
        return {"routing_key": self._routing_key, "dedup_key": notice.key, "event_action": action}
