"""Brings the database into line with the config in use, and closes the incidents that it lacks.

Such an incident is first marked, and closed only if the mark stays for a while. Any daemon whose
config has its contract takes the mark off: a replica, or this one once its files are whole.
"""

import asyncio
import logging
import math
import time
from collections.abc import Mapping

from auditor.daemon import reload
from auditor.daemon.events import log, log_notices
from auditor.errors import StoreError
from auditor.notice import Notice
from auditor.replay.base import BaseAudit
from auditor.replay.operations import adopt
from auditor.settings.config import Config
from auditor.store.database import Database, Transaction
from auditor.store.dialect import clock, clock_error_s
from auditor.store.orphans import OpenIncident, mark, read_open_incidents
from auditor.store.outbox import hand_over
from auditor.store.writing import write


class Adoption:
    def __init__(self, loaded: reload.LoadedConfig, database: Database) -> None:
        self._loaded, self._database = loaded, database
        self._adopted: Mapping[str, BaseAudit] | None = None
        self._marked_at: dict[str, float] = {}
        self._contested: set[str] = set()

    async def follow(self) -> bool:
        """Do what is due, and say whether the audits in use are adopted. Call it every second."""
        config, audits = self._loaded.config, self._loaded.audits
        try:
            if audits is not self._adopted:
                await self._adopt(config, audits)
            await self._sweep(config, audits)
        except StoreError:  # The snapshot logs it.
            self._marked_at = {}  # No replica could object meanwhile.
        return self._loaded.audits is self._adopted

    async def _adopt(self, config: Config, audits: Mapping[str, BaseAudit]) -> None:
        def take(transaction: Transaction) -> tuple[dict[str, str], float]:
            _, strays = adopt(transaction, config, audits, clock(transaction), only=())
            hand_over(transaction, config)
            return strays, clock_error_s(transaction)

        strays, error_s = await write(self._database, take, about=None)
        self._adopted = audits
        if error_s:
            side = "ahead of" if error_s > 0 else "behind"
            wrong = f"this machine's clock is {abs(error_s):,.0f} s {side} the database's. Set it."
            log("clock_wrong", wrong, logging.WARNING)
        for name, owner in strays.items():
            remedy = f"If no daemon runs that any more, `auditor reset '{name}'` closes it."
            log("stray_incident", f"{name} is paging under {owner}. {remedy}", logging.WARNING)

    async def _sweep(self, config: Config, audits: Mapping[str, BaseAudit]) -> None:
        found = await asyncio.to_thread(self._read)
        own = (each for each in found if each.audit in audits)
        watched = {(e.audit, e.topic) for e in own if audits[e.audit].watches(e.topic)}
        kept = {
            each.key for each in found if each.is_marked and (each.audit, each.topic) in watched
        }
        orphans = {
            each.key: each.is_marked
            for each in found
            if (each.audit, each.topic) not in watched
            and (each.audit in audits or each.owner == config.owner)
        }
        # An objection is remembered, as a third daemon may mark the incident again.
        self._contested |= {key for key, is_marked in orphans.items() if not is_marked}
        self._contested &= orphans.keys()
        self._marked_at = {key: at for key, at in self._marked_at.items() if key in orphans}
        long_ago = time.monotonic() - reload.REMOVAL_WAIT_S
        due = {key for key in orphans if self._marked_at.get(key, -math.inf) < long_ago}
        unclaimed = (due & self._marked_at.keys()) - self._contested

        def settle(transaction: Transaction) -> list[Notice]:
            mark(transaction, kept, is_orphan=False)
            mark(transaction, due, is_orphan=True)
            if not unclaimed:
                return []
            return adopt(transaction, config, audits, clock(transaction), only=unclaimed)[0]

        if kept or due:
            log_notices(await write(self._database, settle, about=None))
            self._marked_at |= dict.fromkeys(due, time.monotonic())
            self._contested -= due

    def _read(self) -> list[OpenIncident]:
        with self._database.reading() as transaction:
            return read_open_incidents(transaction)
