"""Brings a window that is held in memory up to date, at the cost of what has changed.

A `Kept` describes one moment of the database, and never changes. So threads share it without a
lock, and a transaction that is rolled back leaves no trace in it. Whatever can't be followed query
by query has it read whole, by the same code.
"""

from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from auditor.contracts.confidence import ConfidenceCode
from auditor.holdout import Holdout
from auditor.model import Outcome, Place, Query, Slice
from auditor.replay.audit import Audit
from auditor.replay.edits import Edits, current_marks
from auditor.replay.firsts import answered_before_edit, is_spent
from auditor.replay.ledger import BIT, ROW, Codes, Facts, Ledger, Stretch, id_of
from auditor.replay.passes import Pass
from auditor.replay.pool import Exposure, follow_pool
from auditor.replay.shelf import Rows, Shelf
from auditor.replay.verdicts import Marks, Verdicts
from auditor.store import trials
from auditor.store.audits import Setup, StoredAudit
from auditor.store.bookmarks import Bookmark, asked_since
from auditor.store.database import Transaction
from auditor.store.first_asks import read_askers, read_firsts
from auditor.store.judgements import times_judged_again
from auditor.store.reviews import StoredMark, read_marks

MUST_PASS = Slice("", "")
"""Stands for the must-pass rows, which are in no slice and no part of the whole."""
NOWHERE = -(2**63)
_ASKED = np.dtype([("id", "i8"), ("latest", "i8"), ("first", "i8"), ("passes", "i8")])
"""A query: its key, the ids of its rows in the two ledgers or `NOWHERE`, and its last pass."""
_KEYS_PER_STATEMENT = 900


@dataclass(frozen=True)
class Kept:
    holdout: Holdout
    basis: Hashable
    """All else that holds for every query. If it changes, the window is read whole."""
    bookmark: Bookmark
    is_scheduled: bool
    answered_before_edit: Mapping[int, int]
    edits: Edits
    stored_marks: Sequence[StoredMark]
    current_marks: Sequence[StoredMark]
    marks: Marks
    """They have been shown each query's latest answer, whatever its age."""
    has_unseen_marks: bool
    asked: Shelf
    latest: Ledger
    firsts: Ledger
    exposure: Exposure
    this_pass: Pass


def keep_up(
    transaction: Transaction,
    audit: Audit,
    stored: StoredAudit,
    setup: Setup,
    before: Kept | None,
    *,
    since: float,
    stretches: Collection[Stretch],
) -> Kept:
    """Return the window as the transaction sees it, with the sums of these stretches ready."""
    basis = _basis(transaction, audit, stored, setup)
    if before and (before.basis != basis or before.holdout is not audit.holdout):
        before = None
    keys, bookmark = asked_since(transaction, setup.audit_id, before.bookmark if before else None)
    if keys is None or not (before and _can_follow(transaction, audit, setup, before, keys)):
        changed = trials.read_keys(transaction, setup)
        before = _empty(transaction, audit, setup, basis, bookmark, has_trials=bool(changed))
    else:
        changed = [*keys]

    stored_marks, current = read_marks(transaction, setup.audit_id), before.current_marks
    if stored_marks != before.stored_marks:
        current = current_marks(stored_marks, audit)
        then, now = ({m.key: m for m in each} for each in (before.current_marks, current))
        marked = (m.query for key, m in (then | now).items() if then.get(key) != now.get(key))
        changed = [*{*changed, *_worded_like(audit, [*marked])}]
    verdicts = Verdicts(transaction, setup.audit_id, audit, current)
    verdicts.marks.recall(before.marks, before.marks.shown_keys().difference(changed))
    verdicts.marks.edits = before.edits
    has_unseen_marks = bool(verdicts.unseen)

    changed = sorted(key for key in changed if key in audit.queries)
    was = before.asked.find(changed)
    asked, latest, firsts = _read(transaction, audit, setup, before, verdicts, changed)
    # A replay leaves the first ask as it was, and to put that back would copy its chunk.
    old_firsts = before.firsts.shelf.find(was["first"])
    same = {*old_firsts.tolist()}.intersection(firsts.tolist()) if len(was) else set()
    old_firsts, firsts = (_other_than(rows, same) for rows in (old_firsts, firsts))
    old_latest = before.latest.shelf.find(was["latest"])
    all_asked = before.asked.plus(asked)
    exposure = follow_pool(transaction, audit, setup.audit_id, before.exposure)
    this_pass = before.this_pass.after(exposure.exposed, asked)
    return replace(
        before,
        bookmark=bookmark,
        stored_marks=stored_marks,
        current_marks=current,
        marks=verdicts.marks,
        has_unseen_marks=has_unseen_marks,
        asked=all_asked,
        latest=before.latest.after(old_latest, latest, since, stretches),
        firsts=before.firsts.after(old_firsts, firsts, since, stretches),
        exposure=exposure,
        this_pass=this_pass or Pass.of(exposure.exposed, all_asked.rows()),
    )


def _worded_like(audit: Audit, queries: Sequence[Query]) -> Iterator[int]:
    """Yield the keys of the rows that have these queries' texts, and so may share their marks."""
    yield from (each.key for each in queries)
    texts = {
        q.text for q in queries if q.key not in audit.queries or q.text in audit.repeated_texts
    }
    if texts:
        yield from (key for key, query in audit.queries.items() if query.text in texts)


def _basis(transaction: Transaction, audit: Audit, stored: StoredAudit, setup: Setup) -> Hashable:
    return (
        setup,
        stored.reset_at,
        read_askers(transaction, setup.audit_id),
        audit.judge_key,
        times_judged_again(transaction, setup.audit_id, audit.judge_key),
        frozenset((each.name, each.version) for each in audit.checks),
        audit.terms.guards_cache,
        bool(audit.settings.target.confidence),
    )


def _can_follow(
    transaction: Transaction, audit: Audit, setup: Setup, before: Kept, keys: set[int]
) -> bool:
    """Say whether new trials of these queries leave every other query as it was."""
    if not keys:
        return True
    # A query from another hold-out may spend the first ask of one that has its text.
    if not (before.asked.chunks and all(key in audit.queries for key in keys)):
        return False
    return before.is_scheduled or not trials.is_scheduled(transaction, setup)


def _empty(
    transaction: Transaction,
    audit: Audit,
    setup: Setup,
    basis: Hashable,
    bookmark: Bookmark,
    *,
    has_trials: bool,
) -> Kept:
    sent = trials.read_sent_keys(transaction, setup.audit_id) if has_trials else ()
    gone = [key for key in sent if key not in audit.queries]
    firsts = (each for keys in _batches(gone) for each in read_firsts(transaction, setup, keys))
    ledger = Ledger(Shelf(ROW), 0, Codes(), Codes())
    return Kept(
        holdout=audit.holdout,
        basis=basis,
        bookmark=bookmark,
        is_scheduled=trials.is_scheduled(transaction, setup),
        answered_before_edit=answered_before_edit(transaction, setup, audit.queries, firsts),
        edits=Edits.read(transaction, audit, setup) if gone else Edits(audit.holdout.fixed),
        stored_marks=[],
        current_marks=[],
        marks=Marks(),
        has_unseen_marks=False,
        asked=Shelf(_ASKED),
        latest=ledger,
        firsts=ledger,
        exposure=Exposure([]),
        this_pass=Pass.of([], np.empty(0, _ASKED)),
    )


def _read(
    transaction: Transaction,
    audit: Audit,
    setup: Setup,
    kept: Kept,
    verdicts: Verdicts,
    keys: Sequence[int],
) -> list[Rows]:
    """Read these queries' rows: those for `asked`, for `latest` and for `firsts`."""
    kinds, found = (_ASKED, ROW, ROW), [bytearray() for _ in range(3)]
    for batch in _batches(keys):
        made = _rows(transaction, audit, setup, kept, verdicts, batch)
        for packed, rows, kind in zip(found, made, kinds, strict=True):
            packed += np.array(rows, kind).data
    return [np.frombuffer(*each) for each in zip(found, kinds, strict=True)]


def _rows(
    transaction: Transaction,
    audit: Audit,
    setup: Setup,
    kept: Kept,
    verdicts: Verdicts,
    keys: Sequence[int],
) -> tuple[list[tuple[Any, ...]], ...]:
    queries, guards_cache = audit.queries, audit.terms.guards_cache
    confident = bool(audit.settings.target.confidence)
    stored = trials.read_asked(transaction, setup, keys, with_confidence=confident)
    firsts = {
        key: first
        for key, first in read_firsts(transaction, setup, keys)
        if first and not is_spent(first, kept.answered_before_edit.get(key))
    }
    counted = {
        each.key: (each.place, query := queries[each.key], each.outcome(query))
        for each in stored
        if each.passes or not kept.is_scheduled
    }
    # Until a query is asked again, its first ask is its latest trial.
    first_items = {
        key: item
        if (item := counted.get(key)) and item[0] == first[:2]
        else (first.place, queries[key], first.outcome(queries[key]))
        for key, first in firsts.items()
    }
    revised = verdicts.outcomes([*counted.values()], note=True)
    revised |= verdicts.outcomes([i for key, i in first_items.items() if i is not counted.get(key)])
    stale, unseen = verdicts.stale, verdicts.unseen
    parts_code, facts_code = kept.latest.parts.of, kept.latest.facts.of

    asked, latest, first_rows = [], [], []
    for each in stored:
        key, first = each.key, firsts.get(each.key)
        query, latest_id, first_id = queries[key], NOWHERE, NOWHERE
        parts = parts_code((MUST_PASS,) if query.must_pass else (None, *query.slices))
        first_place: Place | None = None
        pair: tuple[Outcome | None, bool, bool] = None, False, False
        if first:
            first_place, _, outcome = first_items[key]
            outcome, first_id = revised.get(first_place, outcome), id_of(first_place)
            facts = facts_code(Facts(outcome, first_place in unseen))
            first_rows.append((first_id, key, first.asked_at, 0, parts, facts))
            # Verdicts from two judges would differ whatever the target did.
            if (first_place in stale) == (each.place in stale):
                pair = outcome, each.place != first_place, first.erred
        if key in counted:
            place, _, outcome = counted[key]
            outcome, latest_id = revised.get(place, outcome), id_of(place)
            warmed = guards_cache and bool(outcome.cache_hit) and place != first_place
            is_probability, bits = _cost(outcome, each.confidence)
            flags = place in unseen, place in stale, warmed, is_probability
            facts = facts_code(Facts(outcome, *flags, *pair, first_place in unseen))
            latest.append((latest_id, key, each.asked_at, bits, parts, facts))
        asked.append((key, latest_id, first_id, each.passes))
    stale.clear()
    unseen.clear()
    return asked, latest, first_rows


def _cost(outcome: Outcome, confidence: float | None) -> tuple[bool | None, int]:
    """Say whether a confidence is a probability, and what its verdict costs in units of `BIT`."""
    if confidence is None:
        return None, 0
    code = ConfidenceCode()
    code.add(outcome.verdict, confidence)
    return code.is_probability, round(code.bits * BIT)


def _other_than(rows: Rows, unwanted: Collection[tuple[Any, ...]]) -> Rows:
    return rows.compress([each not in unwanted for each in rows.tolist()]) if unwanted else rows


def _batches(keys: Sequence[int]) -> Iterator[Sequence[int]]:
    return (keys[at : at + _KEYS_PER_STATEMENT] for at in range(0, len(keys), _KEYS_PER_STATEMENT))
