"""Sends notices to Prometheus Alertmanager's API, version 2."""

import time
from datetime import datetime
from typing import Any

from auditor.notice import WHOLE_DAEMON, Notice
from auditor.notifiers.base import Notifier
from auditor.printable import timestamp
from auditor.settings.notifiers import AlertmanagerSettings
from auditor.settings.secrets import Secrets
from auditor.settings.units import DAY_S

_PATH = "api/v2/alerts"
_NAMES = {
    "breach": "AuditorContractBreached",
    "blind": "AuditorBlind",
    "memorization": "AuditorMemorizing",
    "test": "AuditorTest",
}

# An alert that expires reads as resolved, so it must outlast any outage of the daemon.
_LIFETIME_S = 30 * DAY_S
_TEST_LIFETIME_S = 300


class Alertmanager(Notifier[AlertmanagerSettings]):
    repeat_every_s = 60

    def __init__(self, settings: AlertmanagerSettings, secrets: Secrets) -> None:
        super().__init__(settings, secrets)
        if not self.url.path.endswith(_PATH):
            self.url = (self.url / _PATH).with_query(self.url.query)

    def body(self, notice: Notice) -> Any:
        # The labels are the alert's identity: the same at both ends, with no figure among them.
        own = {
            "alertname": _NAMES[notice.kind],
            "audit": notice.audit,
            "kind": notice.kind,
            "rate": notice.rate,
            "slice": notice.slice,
            "repeat": notice.repeat and str(notice.repeat),
            # No audit's name tells one deployment's from another's.
            "daemon": notice.audit == WHOLE_DAEMON and notice.key,
        }
        labels = {"severity": "critical", **notice.labels} | {k: v for k, v in own.items() if v}
        annotations = {
            "summary": notice.summary,
            "description": notice.description(),
            "key": notice.key,
            "runbook_url": notice.runbook,
        }
        lifetime_s = _TEST_LIFETIME_S if notice.kind == "test" else _LIFETIME_S
        # By a clock that is far behind, it would have expired already.
        now = max(time.time(), datetime.fromisoformat(notice.opened_at).timestamp())
        return [
            {
                "labels": {name: value for name, value in labels.items() if value},
                "annotations": {name: value for name, value in annotations.items() if value},
                "startsAt": notice.opened_at,
                "endsAt": notice.closed_at or timestamp(now + lifetime_s),
                "generatorURL": notice.link,
            }
        ]
