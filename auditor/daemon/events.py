"""Writes the daemon's log, one line an event, and keeps a bug from ending its loops."""

import logging
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from auditor.notice import Notice

_log = logging.getLogger("auditor")


def log(event: str, message: str, level: int = logging.INFO, **fields: object) -> None:
    _log.log(level, "%s", message, extra={"fields": {"event": event, **fields}})


def log_notices(notices: Iterable[Notice]) -> None:
    for notice in notices:
        opened = notice.status == "firing"
        log(
            "incident_opened" if opened else "incident_closed",
            f"{notice.status.upper()} {notice.summary}. {notice.reason}",
            logging.WARNING if opened else logging.INFO,
            audit=notice.audit,
            key=notice.key,
            link=notice.link,
        )


class Faults:
    """Logs and counts bugs, so that one in a run doesn't end the paging of all the others."""

    def __init__(self) -> None:
        self.count = 0

    @contextmanager
    def contained(self, doing: str) -> Iterator[None]:
        try:
            yield
        except Exception as caught:
            self.count += 1
            error: BaseException = caught
            while isinstance(error, BaseExceptionGroup):
                error = error.exceptions[0]
            # Not its message, which may hold a secret or a query.
            frames = traceback.extract_tb(error.__traceback__)[::-1]
            where = " < ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames)
            log(
                "internal_error", f"{type(error).__name__} while {doing}, at {where}", logging.ERROR
            )
