"""The routes of the pages: check access, read in a thread, and answer with HTML."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Sequence

from aiohttp import HttpVersion11, web

from auditor.daemon.events import Faults, log
from auditor.daemon.reload import LiveConfig
from auditor.daemon.snapshot import Snapshot
from auditor.errors import InputError, StoreError
from auditor.settings.address import Address
from auditor.settings.config import PagesSettings
from auditor.store.browse import newest_incidents
from auditor.store.database import Database
from auditor.web import browse, pages
from auditor.web.access import Refusal, refusal, why_off
from auditor.web.listing import NotFoundError
from auditor.web.parameters import read_choice, read_filters

_HEADERS = {
    "Content-Security-Policy": f"{pages.POLICY}; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
}
_CHALLENGE = {"WWW-Authenticate": 'Basic realm="auditor", charset="UTF-8"'}
_DATABASE_AWAY = Refusal(503, "The database can't be read just now. `auditor status` says why.")
_BUG = Refusal(500, "An internal error stopped this page. The daemon's log says where.")
_AT_ONCE = 2  # Scrapes and reloads need threads from the same pool.

Page = Callable[[web.Request, float], str]


class Pages:
    def __init__(
        self, live: LiveConfig, database: Database, snapshot: Snapshot, faults: Faults
    ) -> None:
        self.bound: Sequence[Address] = ()
        """Where the daemon listens. Until that is known, a token is needed."""
        self._live = live
        self._database = database
        self._snapshot = snapshot
        self._faults = faults
        self._turn = asyncio.Semaphore(_AT_ONCE)
        self._announced: PagesSettings | None = None

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/", self._handler(self._front)),
            web.get("/audits/{name:.*}", self._handler(self._audit)),
            web.get("/incidents/{key:.*}", self._handler(self._incident)),
        ]

    def follow_config(self, own_url: str) -> None:
        """Logs whether the pages are on, at the start and when their settings change."""
        config = self._live.config
        if (settings := config.settings.pages) == self._announced:
            return
        self._announced = settings
        if off := why_off(config, self.bound):
            log("pages_off", off.sentence, logging.WARNING if settings.enabled else logging.INFO)
        elif settings.token:
            url = (config.settings.external_url or own_url).rstrip("/")
            log("pages_on", f"the pages are at {url}/ and need the token")
        else:
            log("pages_on", f"the pages are at {own_url}/ for this machine alone")

    def _handler(self, page: Page) -> Callable[[web.Request], Awaitable[web.Response]]:
        async def handle(request: web.Request) -> web.Response:
            result: str | Refusal = _BUG
            with self._faults.contained("showing a page"):
                result = await self._show(page, request)
            status = 200
            if isinstance(result, Refusal):
                depth = request.rel_url.raw_path.count("/") - 1
                status, result = result.status, pages.refusal_page(*result, "../" * depth)
            headers = _HEADERS | (_CHALLENGE if status == 401 else {})
            return web.Response(
                status=status, text=result, content_type="text/html", headers=headers
            )

        return handle

    async def _show(self, page: Page, request: web.Request) -> str | Refusal:
        async with self._turn:
            config, old_http = self._live.config, request.version < HttpVersion11
            if refused := await asyncio.to_thread(
                refusal, config, self.bound, request.headers, old_http=old_http
            ):
                return refused
            # An audit's page lists its trials from the database, and its figures must match them.
            await self._snapshot.refresh([request.match_info.get("name", "")])
            try:
                return await asyncio.to_thread(page, request, time.time())
            except InputError as error:
                return Refusal(404 if isinstance(error, NotFoundError) else 400, str(error))
            except StoreError:
                return _DATABASE_AWAY

    def _front(self, _: web.Request, now: float) -> str:
        audits = self._snapshot.audits
        with self._database.reading() as transaction:
            incidents = newest_incidents(transaction, list(audits), most=browse.INCIDENTS_PER_PAGE)
        standings = [reading.standing(now) for reading, _ in audits.values()]
        return pages.front_page(standings, incidents, now, stale_config=bool(self._live.problem))

    def _audit(self, request: web.Request, now: float) -> str:
        if not (found := self._snapshot.audits.get(request.match_info["name"])):
            raise NotFoundError("There is no such audit. It may have left the config.")
        reading = found[0]
        choice = read_choice(request.query, reading.audit)
        with self._database.reading() as transaction:
            view = browse.view_audit(transaction, reading, choice, now)
        return pages.audit_page(reading.audit, choice, view, now)

    def _incident(self, request: web.Request, now: float) -> str:
        filters = read_filters(request.query)
        with self._database.reading() as transaction:
            record = browse.find_incident(transaction, request.match_info["key"])
            found = self._snapshot.audits.get(record.opening.audit)
            audit = found[0].audit if found else None
            view = browse.view_incident(transaction, record, audit, filters, now)
        return pages.incident_page(view, found[0].standing(now) if found else None, now)
