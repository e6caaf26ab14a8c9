"""Counts and lists live answers by their numbers, without their text."""

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import sqlalchemy as sa

from auditor.model import Expectation, Outcome, Verdict
from auditor.store.database import Transaction
from auditor.store.dialect import chunks
from auditor.store.findings import read_grades
from auditor.store.live.marks import HAS_TEXT
from auditor.store.schema import answers, audits, trace_pieces

Kind = str
"""All of an answer that the rates depend on, as one text. `outcome_of` reads it."""

_FLAGS = {"1": True, "0": False, "-": None}
_CLOCK_SLACK_S = 3600


def _flag(column: sa.ColumnElement[bool]) -> sa.ColumnElement[str]:
    # Not parameters, which PostgreSQL couldn't match between a SELECT and its GROUP BY.
    yes, no, unknown = (sa.literal_column(f"'{each}'", sa.Text) for each in _FLAGS)
    return sa.case((column, yes), (~column, no), else_=unknown)


def _spaced(column: sa.ColumnElement[str]) -> sa.ColumnElement[str]:
    return sa.func.coalesce(sa.literal_column("' '", sa.Text) + column, sa.literal_column("''"))


_c = answers.c
KIND = (
    _flag(_c.is_judged)
    + _flag(_c.cache_hit)
    + _flag(_c.complained)
    + _c.verdict
    + _spaced(_c.checks)
    + _spaced(_c.sampled)
)


@lru_cache(maxsize=2**12)
def outcome_of(kind: Kind) -> Outcome:
    is_judged, cache_hit, complained = (_FLAGS[each] for each in kind[:3])
    verdict, _, grades = kind[3:].partition(" ")
    expects = Expectation.ANSWER if is_judged else Expectation.UNKNOWN
    return Outcome(
        Verdict(verdict), expects, cache_hit, None, read_grades(grades), bool(complained)
    )


def has_feedback(kind: Kind) -> bool:
    return _FLAGS[kind[2]] is not None


@lru_cache(maxsize=2**12)
def slice_ids(slices: str | None) -> tuple[int, ...]:
    return tuple(map(int, slices.strip(",").split(","))) if slices else ()


class Counted(NamedTuple):
    number: int
    slices: str | None
    """`slice_ids` reads it."""
    kind: Kind


_COUNTED = sa.select(_c.number, _c.slices, KIND)


def within(audit_id: int, numbers: range, slice_id: int = 0) -> list[sa.ColumnElement[bool]]:
    which = [_c.audit_id == audit_id, _c.number >= numbers.start, _c.number < numbers.stop]
    return [*which, _c.slices.contains(f",{slice_id},")] if slice_id else which


def read_ledger(transaction: Transaction, audit_id: int) -> str | None:
    return transaction.scalars(sa.select(audits.c.ledger).filter_by(id=audit_id)).first()


def read_live_audits(transaction: Transaction) -> dict[str, int]:
    """Read the id of each audit that has had live traffic, by its name."""
    has_text = (sa.exists().where(t.c.audit_id == audits.c.id) for t in (answers, trace_pieces))
    own = sa.select(audits.c.name, audits.c.id).where(
        sa.or_(audits.c.ledger.is_not(None), *has_text)
    )
    return dict(transaction.execute(own).all())


def count_kinds(
    transaction: Transaction, audit_id: int, numbers: range, slice_id: int = 0
) -> Iterator[tuple[str | None, Kind, int]]:
    """Count the answers that stand for their sessions, by their slices and their kind."""
    alike = _c["slices", "is_judged", "cache_hit", "complained", "verdict", "checks", "sampled"]
    counts = sa.select(_c.slices, KIND, sa.func.count()).group_by(*alike)
    if numbers:
        yield from transaction.execute(
            counts.where(*within(audit_id, numbers, slice_id), _c.counted)
        ).all()


def read_newest(
    transaction: Transaction,
    audit_id: int,
    numbers: range,
    most: int,
    *,
    kinds: Collection[Kind] | None = None,
    slice_id: int = 0,
    skip: int = 0,
) -> list[Counted]:
    """List the newest answers that stand for their sessions, of any kind or of these."""
    if kinds is not None and not kinds:
        return []
    which = [*within(audit_id, numbers, slice_id), _c.counted]
    found = _COUNTED.where(*which, *[KIND.in_(kinds)] if kinds else [])
    return _list(transaction, found.order_by(_c.number.desc()).offset(skip).limit(most))


def read_counted(
    transaction: Transaction, audit_id: int, numbers: Sequence[int], *, leading: bool = False
) -> list[Counted]:
    """Read those of these answers that stand for their sessions, or once led them, oldest first."""
    own = _COUNTED.where(_c.audit_id == audit_id, _c.leads if leading else _c.counted)
    own = own.order_by(_c.number)
    found = (own.where(_c.number.in_(some)) for some in chunks(sorted(numbers)))
    return [each for some in found for each in _list(transaction, some)]


def read_drawable(
    transaction: Transaction, audit_id: int, numbers: Sequence[int], kinds: Collection[Kind]
) -> list[Counted]:
    """Read those of these answers that stand for their sessions, and have text and some kinds."""
    which = (
        within(audit_id, numbers)
        if isinstance(numbers, range)
        else [_c.audit_id == audit_id, _c.number.in_(numbers)]
    )
    found = _COUNTED.where(*which, _c.counted, KIND.in_(kinds), HAS_TEXT)
    return _list(transaction, found.order_by(_c.number))


def read_leads(transaction: Transaction, audit_id: int, numbers: range) -> list[Counted]:
    """List the answers that the detectors read, oldest first."""
    leads = _COUNTED.where(*within(audit_id, numbers), _c.leads)
    return _list(transaction, leads.order_by(_c.number))


def draw_numbers(
    transaction: Transaction, audit_id: int, numbers: range, most: int
) -> Sequence[int]:
    """Draw at random among the answers that stand for their sessions, and are no errors."""
    among = sa.select(_c.number).where(*within(audit_id, numbers), _c.counted)
    among = among.where(_c.verdict != Verdict.ERROR)
    return transaction.scalars(among.order_by(sa.func.random()).limit(most)).all()


def first_since(
    transaction: Transaction, audit_id: int, numbers: range, since: float, now: float
) -> int:
    """Return the first number that came in at or after a time, or else the end of the range.

    An answer from the future came in before the clock was set back, and is taken for an old one.
    """
    recent = _c.received_at.between(since, now + _CLOCK_SLACK_S)
    found = sa.select(_c.number).where(*within(audit_id, numbers), recent)
    return transaction.scalar(found.order_by(_c.number).limit(1)) or numbers.stop


def _list(transaction: Transaction, found: sa.Executable) -> list[Counted]:
    return [*map(Counted._make, transaction.execute(found).all())]
