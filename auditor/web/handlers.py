"""Answers requests for the pages: checks access, reads in a thread, and replies with HTML."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from aiohttp import web

from auditor.errors import InputError, StoreError
from auditor.replay.audit import Audit
from auditor.replay.status import Reading
from auditor.review.answers import Answers
from auditor.review.fixes import export_fixed, list_fixes
from auditor.review.sampler import NothingLeftError
from auditor.store.actions import ActionKind, find_action, read_actions
from auditor.store.audits import read_audit
from auditor.store.browse import newest_incidents
from auditor.store.database import Transaction
from auditor.web import browse, pages
from auditor.web.access import Refusal
from auditor.web.backend import Backend
from auditor.web.explanations import Explanations
from auditor.web.forms import DID, NONE_LEFT
from auditor.web.listing import NotFoundError
from auditor.web.offers import Offers
from auditor.web.parameters import read_choice, read_filters, read_number
from auditor.web.replies import download, refusing, showing
from auditor.web.reviewing import view_queue
from auditor.web.visitors import Gate, Visitor

ACTIONS_PER_PAGE = 50
_DATABASE_AWAY = Refusal(503, "The database can't be read just now. `auditor status` says why.")
_BUG = Refusal(500, "An internal error stopped this page. The daemon's log says where.")
_AT_ONCE = 2  # Deliveries and reloads need threads from the same pool.


class Visit(NamedTuple):
    request: web.Request
    visitor: Visitor
    now: float


Page = Callable[[Visit], str | web.Response]


class PageHandlers:
    def __init__(self, backend: Backend, gate: Gate) -> None:
        self._backend, self._gate = backend, gate
        self._database, self._standings = backend.database, backend.standings
        self._turn = asyncio.Semaphore(_AT_ONCE)
        self._explanations = Explanations(backend.database, backend.contained)

    def guarded(self, page: Page) -> Callable[[web.Request], Awaitable[web.Response]]:
        """Make a handler that shows the page to those who may see it, and a refusal to others."""

        async def handle(request: web.Request) -> web.Response:
            result: web.Response | Refusal = _BUG
            with self._backend.contained("showing a page"):
                result = await self._show(page, request)
            return refusing(request, result) if isinstance(result, Refusal) else result

        return handle

    async def _show(self, page: Page, request: web.Request) -> web.Response | Refusal:
        if isinstance(visitor := await self._gate.admit(request), Refusal):
            return visitor
        async with self._turn:
            # An audit's page lists its trials from the database, and its figures must match them.
            await self._standings.refresh([request.match_info.get("name", "")])
            try:
                shown = await asyncio.to_thread(
                    page, Visit(request, visitor, self._standings.now())
                )
            except InputError as error:
                return Refusal(404 if isinstance(error, NotFoundError) else 400, str(error))
            except StoreError:
                return _DATABASE_AWAY
        response = showing(shown) if isinstance(shown, str) else shown
        self._gate.vouch(request, response)
        return response

    def front(self, visit: Visit) -> str:
        """Show every audit, worst first, with its state, incidents, contracts and last run."""
        audits = self._standings.audits
        with self._database.reading() as transaction:
            incidents = newest_incidents(transaction, list(audits), most=browse.INCIDENTS_PER_PAGE)
        standings = [each.reading.standing(visit.now) for each in audits.values()]
        stale_config = not self._backend.health().config_ok
        return pages.front_page(standings, incidents, visit.now, stale_config=stale_config)

    def audit(self, visit: Visit) -> str:
        """Show an audit's rates over time, its contracts, slices and incidents, and its answers."""
        reading = self._reading(visit)
        choice = read_choice(visit.request.query, reading.audit)
        with self._database.reading() as transaction:
            view = browse.view_audit(transaction, reading, choice, visit.now)
            offers = self._offers(transaction, visit, reading.audit.name)
        return pages.audit_page(reading.audit, choice, view, visit.now, offers)

    def incident(self, visit: Visit) -> str:
        """Show what broke and since when, what changed, how it closed, and the failing answers."""
        request, _, now = visit
        filters = read_filters(request.query)
        with self._database.reading() as transaction:
            record = browse.find_incident(transaction, request.match_info["key"])
        found = self._standings.audits.get(record.opening.audit)
        audit = found.reading.audit if found else None
        explained = self._explanations.of(record, audit)
        with self._database.reading() as transaction:
            view = browse.view_incident(transaction, record, audit, filters, now, explained)
            offers = self._offers(transaction, visit, record.opening.audit)
            acknowledged = read_actions(
                transaction, kinds=[ActionKind.ACKNOWLEDGE], subject=record.opening.key
            )
        standing = found.reading.standing(now) if found else None
        return pages.incident_page(view, standing, now, offers, acknowledged)

    def review(self, visit: Visit) -> str:
        """Show the queue of answers to mark. With `?check=NAME`, it is that check's."""
        (request, visitor, now), reading = visit, self._reading(visit)
        check, standing = request.query.get("check") or None, reading.standing(now)
        with self._database.reading() as transaction:
            offers = self._offers(transaction, visit, standing.name)
            if not offers.audit or (check and check not in offers.queues):
                raise NotFoundError("This audit has no such check that people can mark.")
            answers = Answers(transaction, offers.audit, reading.window)
            try:
                view = view_queue(answers, standing, check, visitor.browser, offers.did, now)
            except NothingLeftError:
                view = None
        return pages.review_page(
            view, standing, check, now, offers, none_left=NONE_LEFT in request.query
        )

    def activity(self, visit: Visit) -> str | web.Response:
        """Show the fixes, and who did what. For a writer, `?export` gives the fixed hold-out."""
        audit, query = self._reading(visit).audit, visit.request.query
        before = read_number(query, "before")
        with self._database.reading() as transaction:
            if "export" in query and isinstance(audit, Audit):
                if visit.visitor.read_only:  # It has the reserve, and the canaries' secrets.
                    return refusing(visit.request, visit.visitor.read_only)
                return download(*export_fixed(transaction, audit))
            audit_id = read_audit(transaction, audit.name).id
            actions = read_actions(
                transaction, most=ACTIONS_PER_PAGE + 1, before=before, audit_id=audit_id
            )
            fixes = list_fixes(transaction, audit) if isinstance(audit, Audit) else None
            offers = self._offers(transaction, visit, audit.name)
        older = actions[-2].id if actions[ACTIONS_PER_PAGE:] else None
        return pages.activity_page(
            actions[:ACTIONS_PER_PAGE], fixes, visit.now, offers, before=before, older=older
        )

    def _reading(self, visit: Visit) -> Reading:
        if not (found := self._standings.audits.get(visit.request.match_info["name"])):
            raise NotFoundError("There is no such audit. It may have left the config.")
        return found.reading

    def _offers(self, transaction: Transaction, visit: Visit, name: str) -> Offers:
        url, did = visit.request.rel_url, None
        if action_id := read_number(url.query, DID):
            did = find_action(transaction, id=action_id)
        back = str(url.without_query_params(DID, NONE_LEFT)).removeprefix("/")
        return Offers(visit.visitor, name, self._backend.audits(), back, did)
