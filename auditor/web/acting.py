"""Takes the forms that the pages send: checks who sent each, saves it, and leads back."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial

from aiohttp import web

from auditor.errors import InputError, StoreError
from auditor.review.answers import Answers
from auditor.review.queue import Queue, give_next
from auditor.review.sampler import NothingLeftError
from auditor.store.actions import Actor
from auditor.store.database import Transaction
from auditor.store.dialect import clock
from auditor.store.text import storable
from auditor.store.writing import write
from auditor.web import pages
from auditor.web.access import Refusal, why_foreign
from auditor.web.actions import Deed
from auditor.web.backend import Backend
from auditor.web.forms import DID, NONE_LEFT, Form
from auditor.web.replies import redirecting, refusing, showing
from auditor.web.visitors import Gate, Visitor

_DATABASE_AWAY = Refusal(503, "The database can't be written just now. Try again in a moment.")
_BUG = Refusal(500, "An internal error stopped it. The daemon's log says where.")
_UNREADABLE = Refusal(400, "This is no form from these pages, or it is over 1 MiB.")


class FormHandlers:
    def __init__(self, backend: Backend, gate: Gate) -> None:
        self._backend, self._gate = backend, gate

    async def act(self, request: web.Request) -> web.Response:
        """Take a form of the pages, of up to 1 MiB. One that is sent twice acts once."""
        # First, or another site could have a visitor asked for a password, or offered a retry.
        if foreign := why_foreign(self._backend.config(), request.headers):
            return refusing(request, foreign)
        if isinstance(visitor := await self._gate.admit(request), Refusal):
            return refusing(request, visitor)
        if not (form := await _read_form(request)):
            return refusing(request, _UNREADABLE)
        result: web.Response | Refusal = _BUG
        with self._backend.contained("saving a form"):
            result = visitor.read_only or await self._save(form, visitor)
        if isinstance(result, Refusal):
            status = 403 if result.status == 401 else result.status
            return showing(pages.unsaved_page(form, result), status)
        return result

    async def sign_in(self, request: web.Request) -> web.Response:
        """Have a browser that holds the token for looking ask for the one for acting."""
        visitor = await self._gate.admit(request)
        if refused := visitor if isinstance(visitor, Refusal) else visitor.read_only:
            return refusing(request, refused)
        return redirecting(Form(request.query).back())

    async def _save(self, form: Form, visitor: Visitor) -> web.Response | Refusal:
        backend = self._backend

        def carry_out(transaction: Transaction) -> tuple[Actor, int | None]:
            actor = Actor.of(form["who"], clock(transaction), form["note"], form.key)
            return actor, Deed(
                transaction, form, actor, visitor.browser, backend.audits()
            ).carry_out()

        if not backend.is_ready:
            return _DATABASE_AWAY
        try:
            actor, did = await write(backend.database, carry_out, about=form["audit"])
            if form["do"] in ("accept", "flag", "add", "undo"):
                await backend.follow_fixes()
            is_left = not form["queue"] or await asyncio.to_thread(self._give_next, form, visitor)
        except InputError as error:
            return Refusal(400, str(error))
        except StoreError:
            return _DATABASE_AWAY
        response = redirecting(form.back(**{DID: did, NONE_LEFT: int(not is_left)}))
        visitor._replace(name=actor.name).remember(response)
        return response

    def _give_next(self, form: Form, visitor: Visitor) -> bool:
        """Say whether any answer is left. A failure here must not pass for that of a saved mark."""
        database, name = self._backend.database, form["source"] or form["audit"]
        audit, figures = self._backend.audits().get(name), self._backend.standings.audits.get(name)

        @contextmanager
        def opened(begin: Callable[[], AbstractContextManager[Transaction]]) -> Iterator[Queue]:
            if not (audit and figures):
                raise NothingLeftError("There is no such audit. It may have left the config.")
            with begin() as transaction:
                answers = Answers(transaction, audit, figures.reading.window)
                yield Queue(answers, form.check, visitor.browser, clock(transaction))

        try:
            give_next(
                partial(opened, database.reading), partial(opened, lambda: database.writing(name))
            )
        except (InputError, StoreError) as error:
            if form["do"] == "next":
                raise
            return not isinstance(error, NothingLeftError)
        return True


async def _read_form(request: web.Request) -> Form | None:
    if request.content_type != "application/x-www-form-urlencoded":
        return None
    try:
        return Form(
            {
                name: storable(str(value).replace("\r\n", "\n"))
                for name, value in (await request.post()).items()
            }
        )
    except (ValueError, LookupError, web.HTTPRequestEntityTooLarge, ConnectionError):
        return None
