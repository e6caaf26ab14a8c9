"""The record of what people did to an audit: who, when and what."""

from collections.abc import Collection
from enum import StrEnum
from typing import NamedTuple

import sqlalchemy as sa

from auditor.errors import InputError
from auditor.store.audits import update_audit
from auditor.store.database import Transaction
from auditor.store.schema import actions, audits
from auditor.store.text import storable

MAX_NAME_CHARS, MAX_NOTE_CHARS = 80, 2_000


class ActionKind(StrEnum):
    ACKNOWLEDGE = "acknowledge"
    PAUSE = "pause"
    RESUME = "resume"
    RESET = "reset"
    MARK = "mark"
    FIX = "fix"
    UNDO = "undo"


class Actor(NamedTuple):
    """Someone who is doing something now. The name is their own word: there are no accounts."""

    name: str
    at: float
    note: str | None = None
    form: str | None = None
    """Names the form that they sent, so that sending it again does nothing."""

    @classmethod
    def of(cls, name: str, at: float, note: str | None = None, form: str | None = None) -> "Actor":
        """Tidy a name and a note as they were typed. Raises InputError."""
        name, note = " ".join(name.split()), (note or "").replace("\r\n", "\n").strip()
        if not name:
            raise InputError("Give your name, so that others can tell who did this.")
        for what, text, most in (("name", name, MAX_NAME_CHARS), ("note", note, MAX_NOTE_CHARS)):
            if len(text) > most:
                raise InputError(f"The {what} has {len(text):,} characters. Cut it to {most:,}.")
        return cls(storable(name), at, storable(note) or None, form)


class Action(NamedTuple):
    id: int
    audit_id: int
    at: float
    who: str
    kind: ActionKind
    what: str
    """It follows the name in a sentence, as in "paused the audit". No code reads it."""
    subject: str | None
    note: str | None
    undone: bool
    audit: str

    @property
    def can_be_undone(self) -> bool:
        return self.kind in (ActionKind.MARK, ActionKind.FIX) and not self.undone


def record(
    transaction: Transaction,
    audit_id: int,
    actor: Actor,
    kind: ActionKind,
    what: str,
    subject: str | None = None,
) -> int:
    """Record an action, and return its id. `what` must hold no text that a live user wrote."""
    facts = {"audit_id": audit_id, "kind": kind, "what": storable(what), "subject": subject}
    who = {"who": actor.name, "at": actor.at, "note": actor.note, "form": actor.form}
    update_audit(transaction, audit_id)
    adding = actions.insert().values(**facts, **who, undone=False).returning(actions.c.id)
    return int(transaction.execute(adding).scalar_one())


def record_undoing(transaction: Transaction, action: Action, actor: Actor) -> int:
    """Record that an action no longer stands. The caller takes back what it did."""
    transaction.execute(actions.update().filter_by(id=action.id).values(undone=True))
    what = f"undid this: {action.who} {action.what}"
    return record(transaction, action.audit_id, actor, ActionKind.UNDO, what, action.subject)


def find_action(transaction: Transaction, **which: object) -> Action | None:
    """Read the latest action with these column values, such as its `id` or its `form`."""
    return next(iter(read_actions(transaction, most=1, **which)), None)  # type: ignore[arg-type]


def read_actions(
    transaction: Transaction,
    *,
    most: int | None = None,
    before: int | None = None,
    kinds: Collection[ActionKind] = (),
    **which: object,
) -> list[Action]:
    """Read the actions with these column values, newest first."""
    found = sa.select(*actions.c[Action._fields[:-1]]).filter_by(**which)
    found = found.add_columns(audits.c.name).join_from(actions, audits)
    found = found.where(*[actions.c.id < before] if before else [])
    found = found.where(*[actions.c.kind.in_(kinds)] if kinds else [])
    rows = transaction.execute(found.order_by(actions.c.id.desc()).limit(most))
    return [Action(*row)._replace(kind=ActionKind(row.kind)) for row in rows]
