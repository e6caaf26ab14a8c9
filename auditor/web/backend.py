"""Says what the routes need from the daemon that serves them."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Protocol

from auditor.ingest.audit import AnyAudit
from auditor.ingest.intake import Intake
from auditor.report.metrics import AuditFigures, Health
from auditor.settings.address import Address
from auditor.settings.config import Config
from auditor.store.database import Database


class Standings(Protocol):
    """Holds every audit's figures, and keeps them while the database is away."""

    @property
    def audits(self) -> Mapping[str, AuditFigures]: ...

    def now(self) -> float: ...

    async def refresh(self, wanted: Collection[str] = ()) -> None: ...


@dataclass(kw_only=True)
class Backend:
    database: Database
    standings: Standings
    config: Callable[[], Config]
    audits: Callable[[], Mapping[str, AnyAudit]]
    follow_fixes: Callable[[], Awaitable[None]]
    """Has `audits` take up the fixes that are stored."""
    health: Callable[[], Health]
    intakes: Callable[[], Mapping[str, Intake]] = dict
    """Those of the live audits, by name."""
    contained: Callable[[str], AbstractContextManager[None]]
    """Logs and counts a bug in the block that it guards, and lets the daemon go on."""
    stopping: asyncio.Event
    has_database: bool = False
    """It is up to date, so live traffic can be stored."""
    is_ready: bool = False
    """The standings have been read. A scrape before that would resolve every open page's alert."""
    bound: Sequence[Address] = ()
    """Where the daemon listens. Until that is known, the pages need a token."""
