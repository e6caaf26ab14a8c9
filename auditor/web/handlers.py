"""Answers requests for the pages: checks access, reads in a thread, and replies with HTML."""

import asyncio
from collections.abc import Awaitable, Callable

from aiohttp import HttpVersion11, web

from auditor.errors import InputError, StoreError
from auditor.store.browse import newest_incidents
from auditor.web import browse, pages
from auditor.web.access import Refusal, refusal
from auditor.web.backend import Backend
from auditor.web.explanations import Explanations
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
_AT_ONCE = 2  # Deliveries and reloads need threads from the same pool.

Page = Callable[[web.Request, float], str]


def showing(page: str, status: int = 200) -> web.Response:
    headers = _HEADERS | (_CHALLENGE if status == 401 else {})
    return web.Response(status=status, text=page, content_type="text/html", headers=headers)


def refusing(request: web.Request, refused: Refusal) -> web.Response:
    depth = request.rel_url.raw_path.count("/") - 1
    return showing(pages.refusal_page(*refused, "../" * depth), refused.status)


class PageHandlers:
    def __init__(self, backend: Backend) -> None:
        self._backend, self._database, self._standings = (
            backend,
            backend.database,
            backend.standings,
        )
        self._turn = asyncio.Semaphore(_AT_ONCE)
        self._explanations = Explanations(backend.database, backend.contained)

    def guarded(self, page: Page) -> Callable[[web.Request], Awaitable[web.Response]]:
        """Make a handler that shows the page to those who may see it, and a refusal to others."""

        async def handle(request: web.Request) -> web.Response:
            result: str | Refusal = _BUG
            with self._backend.contained("showing a page"):
                result = await self._show(page, request)
            return refusing(request, result) if isinstance(result, Refusal) else showing(result)

        return handle

    async def _show(self, page: Page, request: web.Request) -> str | Refusal:
        async with self._turn:
            config, old_http = self._backend.config(), request.version < HttpVersion11
            if refused := await asyncio.to_thread(
                refusal, config, self._backend.bound, request.headers, old_http=old_http
            ):
                return refused
            # An audit's page lists its trials from the database, and its figures must match them.
            await self._standings.refresh([request.match_info.get("name", "")])
            try:
                return await asyncio.to_thread(page, request, self._standings.now())
            except InputError as error:
                return Refusal(404 if isinstance(error, NotFoundError) else 400, str(error))
            except StoreError:
                return _DATABASE_AWAY

    def front(self, _: web.Request, now: float) -> str:
        audits = self._standings.audits
        with self._database.reading() as transaction:
            incidents = newest_incidents(transaction, list(audits), most=browse.INCIDENTS_PER_PAGE)
        standings = [each.reading.standing(now) for each in audits.values()]
        stale_config = not self._backend.health().config_ok
        return pages.front_page(standings, incidents, now, stale_config=stale_config)

    def audit(self, request: web.Request, now: float) -> str:
        if not (found := self._standings.audits.get(request.match_info["name"])):
            raise NotFoundError("There is no such audit. It may have left the config.")
        reading = found.reading
        choice = read_choice(request.query, reading.audit)
        with self._database.reading() as transaction:
            view = browse.view_audit(transaction, reading, choice, now)
        return pages.audit_page(reading.audit, choice, view, now)

    def incident(self, request: web.Request, now: float) -> str:
        filters = read_filters(request.query)
        with self._database.reading() as transaction:
            record = browse.find_incident(transaction, request.match_info["key"])
        found = self._standings.audits.get(record.opening.audit)
        audit = found.reading.audit if found else None
        explained = self._explanations.of(record, audit)
        with self._database.reading() as transaction:
            view = browse.view_incident(transaction, record, audit, filters, now, explained)
        return pages.incident_page(view, found.reading.standing(now) if found else None, now)
