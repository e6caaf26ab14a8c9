"""Gives an answer what its card shows beside the trial: its place, its slices and its age."""

from collections.abc import Sequence
from typing import NamedTuple

from auditor.model import Place, Scope, Slice, Trial
from auditor.monitor.window import Window
from auditor.replay.audit import Audit
from auditor.store.database import Transaction
from auditor.store.live import counting
from auditor.store.live.arrivals import read_slices


class Card(NamedTuple):
    """One answer, as a page lists it."""

    place: Place | None
    """None only in a report's file, whose run may not be stored."""
    trial: Trial
    slices: Sequence[Slice] = ()
    older_than: Sequence[Scope] = ()
    """The contracts that have found a change since, and so leave it out."""
    is_first_ask: bool = False
    """It is listed as its query's first reply, and may not be the latest."""


def with_row_slices(cards: Sequence[Card], audit: Audit) -> list[Card]:
    """Name each trial's slices, if its row is still in the hold-out."""
    rows = (audit.queries.get(each.trial.query.key) for each in cards)
    return [c._replace(slices=r.slices) if r else c for c, r in zip(cards, rows, strict=True)]


def with_live_slices(cards: Sequence[Card], transaction: Transaction, audit_id: int) -> list[Card]:
    """Name the slices in which each live answer counts. They outlast its text."""
    known = read_slices(transaction, audit_id) if cards else {}
    numbers = [each.trial.position for each in cards if known]
    found = {
        number: [known[each] for each in counting.slice_ids(ids) if each in known]
        for number, ids, _ in counting.read_counted(transaction, audit_id, numbers)
    }
    return [each._replace(slices=found.get(each.trial.position, ())) for each in cards]


def with_ages(cards: Sequence[Card], window: Window) -> list[Card]:
    """Name the change points that came after each answer. Its slices must be known."""
    cuts = {each.scope: cut for each in window.terms.contracts if (cut := window.cut(each.scope))}

    def later(card: Card) -> list[Scope]:
        if not card.place or card.trial.query.must_pass:
            return []
        return [s for s, cut in cuts.items() if card.place < cut and s.part in (None, *card.slices)]

    return [each._replace(older_than=later(each)) for each in cards]
