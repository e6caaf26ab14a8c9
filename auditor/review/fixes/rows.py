"""Fixes the row of a stored trial: gives it another reference, or takes it out."""

from dataclasses import replace

from auditor.errors import InputError
from auditor.holdout.fix import Fix, FixKind
from auditor.holdout.fixer import name_of, references_of
from auditor.holdout.queries import hash_of_demands, hashes_of_values
from auditor.model import Place, Query, Trial
from auditor.printable import one_line
from auditor.replay.audit import Audit
from auditor.replay.fixing import as_fixed, takes_patterns
from auditor.replay.verdicts import Verdicts
from auditor.review.answers import subject_of
from auditor.review.fixes.making import keep, reference_for, require_usable
from auditor.settings.judges import RegexSettings
from auditor.settings.patterns import compile_pattern
from auditor.store.actions import Actor
from auditor.store.database import Transaction
from auditor.store.spans import read_run
from auditor.store.text import storable

_GONE = "This answer's row has been flagged, edited or removed since. Fix it from a newer answer."


def accept(
    transaction: Transaction,
    audit: Audit,
    place: Place,
    reference: str,
    actor: Actor,
    *,
    turn: int | None = None,
) -> int | None:
    """Give a trial's row another reference. Return the action's id, or None if the row has it.

    In a conversation, `turn` counts from 1, and is by default the one that failed.
    """
    audit = as_fixed(transaction, audit)
    trial = _trial_at(transaction, audit, place)
    if not (row := _row_now(audit, trial.query.key)):
        raise InputError(_GONE)
    turn = trial.failed_turn if turn is None else turn
    if why := _why_no_reference(audit, row, turn):
        raise InputError(why)
    turn = turn if row.turns else None
    part, reference = row.parts[(turn or 1) - 1], reference_for(audit, reference)
    if reference in part.references:
        return None
    require_usable(audit, part, reference)
    fix = _about(audit, row, trial, FixKind.ACCEPT)
    fix = replace(fix, reference=reference, turn=turn, is_pattern=takes_patterns(audit.judge))
    what = f"accepted another reference for {f'turn {turn} of ' * bool(turn)}{_called(row)}"
    return keep(transaction, audit, fix, actor, what, subject_of(place, None))


def flag(transaction: Transaction, audit: Audit, place: Place, actor: Actor) -> int | None:
    """Take a trial's row out of the hold-out. Return the action's id, or None if it is out."""
    audit = as_fixed(transaction, audit)
    trial = _trial_at(transaction, audit, place)
    if row := _row_now(audit, trial.query.key):
        fix, what = _about(audit, row, trial, FixKind.FLAG), f"flagged {_called(row)}"
        return keep(transaction, audit, fix, actor, what, subject_of(place, None))
    names = (storable(name_of(each)) for each in audit.holdout)
    if trial.query.key not in audit.holdout.overlay.versions and name_of(trial.query) in names:
        raise InputError("This answer's row has been edited since. Flag it from a newer answer.")
    return None


def why_not_accept(audit: Audit, trial: Trial) -> str | None:
    """Say why a trial's answer can't be accepted, and what to do instead."""
    if not (row := _row_now(audit, trial.query.key)):
        return _GONE
    if why := _why_no_reference(audit, row, trial.failed_turn):
        return why
    reply = trial.at_turn(trial.failed_turn).reply
    if trial.withheld or not (reply.answer or "").strip():
        return "There is no stored answer to accept. Edit the row's reference in the file."
    if reply.abstained:
        return "The target flagged that it declined, which no reference changes."
    return None


def _why_no_reference(audit: Audit, row: Query, turn: int | None) -> str | None:
    judge = audit.judge
    if (
        isinstance(judge, RegexSettings)
        and judge.pattern
        and not compile_pattern(judge.pattern).groups
    ):
        return "This audit's judge goes by its `pattern`, and reads no reference. Widen that."
    if row.turns and not (turn and 1 <= turn <= len(row.turns)):
        return f"This row is a conversation. Say which turn, from 1 to {len(row.turns)}."
    if not row.turns and turn not in (None, 1):
        return "This row is no conversation. Name no turn."
    if not row.parts[(turn or 1) - 1].answerable:
        return (
            "The hold-out says that this query has no answer. If it has one, flag the row, or "
            "make it answerable in the file."
        )
    return None


def _trial_at(transaction: Transaction, audit: Audit, place: Place) -> Trial:
    run = read_run(transaction, place.run)
    if run and run.audit == audit.name:
        for _, trial in Verdicts(transaction, run.setup.audit_id, audit).trials_at([place]):
            return trial
    raise InputError(
        f"`{audit.name}` has no answer {place.position} in run {place.run}. It may have been "
        "dropped for its age: fix the row from a newer one."
    )


def _row_now(audit: Audit, key: int) -> Query | None:
    """Return the row that had this key, as the fixes have made it."""
    rows = audit.holdout.overlay.rows
    since = (row.now for row in rows if row.now and any(key == q.key for q in row.versions))
    is_flagged = any(row.filed.key == key and not (row.now or row.added_by) for row in rows)
    return audit.queries.get(key) or (None if is_flagged else next(since, None))


def _about(audit: Audit, row: Query, trial: Trial, kind: FixKind) -> Fix:
    """Begin a fix with all that it must know of its row."""
    overlay = audit.holdout.overlay
    filed = [each.filed for each in overlay.rows if each.now and each.now.key == row.key]
    origins = (each.origin for each in overlay.fixes if each.origin and each.row_id == row.id)
    return Fix(
        kind=kind,
        row_id=row.id,
        query=row.text,
        demands=hash_of_demands(row),
        sent=hashes_of_values(row),
        filed=references_of(row).intersection(*map(references_of, filed)),
        seen=references_of(row),
        namesakes=max(sum(name_of(q) == name_of(row) for q in audit.holdout.as_filed) - 1, 0),
        judged=None if row.must_pass else trial.result.judged or trial.result.verdict,
        slices=row.slices,
        origin=[None, *origins][-1],
    )


def _called(row: Query) -> str:
    """Name a row without its text, which may be a live user's."""
    return f"row {one_line(row.id, 60)}" if row.id else "a row"
