"""Carries out what a form asks for. Each function gives the id of the action that it recorded."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from auditor.errors import InputError
from auditor.ingest.audit import AnyAudit, LiveAudit
from auditor.model import Verdict
from auditor.replay import operations
from auditor.replay.audit import Audit
from auditor.review import fixes
from auditor.review.answers import Answers
from auditor.review.queue import Queue
from auditor.review.undoing import undo
from auditor.store.actions import Actor, find_action
from auditor.store.database import Transaction
from auditor.web.forms import Form, damaged

PAUSES_S = {"30 minutes": 1800, "1 hour": 3600, "4 hours": 14_400, "1 day": 86_400}


@dataclass(frozen=True)
class Deed:
    """A form that is being carried out, in a transaction that holds its audit's lock."""

    transaction: Transaction
    form: Form
    actor: Actor
    browser: str
    audits: Mapping[str, AnyAudit]

    @property
    def audit(self) -> AnyAudit:
        if not (audit := self.audits.get(self.form["audit"])):
            raise InputError("There is no such audit. It may have left the config.")
        return audit

    @property
    def replayed(self) -> Audit:
        if not isinstance(audit := self.audit, Audit):
            raise InputError("This audit has no hold-out. Choose one that is replayed.")
        return audit

    @property
    def queue(self) -> Queue:
        answers = Answers(self.transaction, self.audit)
        return Queue(answers, self.form.check, self.browser, self.actor.at)

    def carry_out(self) -> int | None:
        """Do it, unless the very same form has come before."""
        if not (action := _ACTIONS.get(self.form["do"])):
            raise damaged("do")
        earlier = self.actor.form and find_action(self.transaction, form=self.actor.form)
        return earlier.id if earlier else action(self)


def _acknowledge(deed: Deed) -> int | None:
    return operations.acknowledge(deed.transaction, deed.form["incident"], deed.actor)


def _pause(deed: Deed) -> int:
    if not (seconds := PAUSES_S.get(deed.form["for"])):
        raise damaged("for")
    return operations.pause(deed.transaction, deed.audit.name, deed.actor.at + seconds, deed.actor)


def _resume(deed: Deed) -> int | None:
    return operations.resume(deed.transaction, deed.audit.name, deed.actor)


def _mark(deed: Deed) -> int | None:
    form = deed.form
    if form["verdict"] not in [*Verdict]:
        raise damaged("verdict")
    if form["queue"]:
        return deed.queue.mark(form.place, Verdict(form["verdict"]), deed.actor)
    answers = Answers(deed.transaction, deed.audit)
    return answers.mark(form.place, form.check, Verdict(form["verdict"]), deed.actor)


def _skip(deed: Deed) -> None:
    deed.queue.skip(deed.form.place)


def _undo(deed: Deed) -> int | None:
    holder = deed.browser if deed.form["queue"] else None
    return undo(deed.transaction, deed.audit.name, deed.form.number("undo"), deed.actor, holder)


def _accept(deed: Deed) -> int | None:
    form = deed.form
    turn = form.number("turn") if form["turn"] else None
    row = deed.transaction, deed.replayed, form.place
    return fixes.accept(*row, form["reference"], deed.actor, turn=turn)


def _flag(deed: Deed) -> int | None:
    return fixes.flag(deed.transaction, deed.replayed, deed.form.place, deed.actor)


def _add_query(deed: Deed) -> int | None:
    form = deed.form
    if not isinstance(source := deed.audits.get(form["source"]), LiveAudit):
        raise InputError("There is no such live audit. It may have left the config.")
    row = form.place.position, form["query"], form["reference"]
    answerable = not form["unanswerable"]
    return fixes.add_query(
        deed.transaction, deed.replayed, source, *row, deed.actor, answerable=answerable
    )


_ACTIONS: dict[str, Callable[[Deed], int | None]] = {
    "acknowledge": _acknowledge,
    "pause": _pause,
    "resume": _resume,
    "mark": _mark,
    "skip": _skip,
    "next": lambda _: None,  # Any form from the queue brings the next answer.
    "undo": _undo,
    "accept": _accept,
    "flag": _flag,
    "add": _add_query,
}
