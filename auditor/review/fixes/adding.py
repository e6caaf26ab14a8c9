"""Turns a live answer's query into a must-pass row, as `auditor promote` does, but as a fix."""

from auditor.errors import InputError
from auditor.holdout.additions import added_query
from auditor.holdout.fix import Fix, FixKind
from auditor.holdout.promoted import PROMOTED_FROM
from auditor.holdout.shape import ROLES, Shape
from auditor.ingest.audit import LiveAudit
from auditor.model import Query
from auditor.replay.audit import Audit
from auditor.replay.fixing import as_fixed, takes_patterns
from auditor.review.fixes.making import keep, reference_for, require_usable, tidy
from auditor.review.promotion.choosing import Chosen, row_id
from auditor.review.promotion.shape import lacking, shape_for, values_of, why_no_new_rows
from auditor.store.actions import Actor
from auditor.store.audits import read_audit
from auditor.store.database import Transaction
from auditor.store.fixes import read_origin
from auditor.store.live.said import read_answers


def add_query(
    transaction: Transaction,
    audit: Audit,
    source: LiveAudit,
    number: int,
    query: str,
    reference: str,
    actor: Actor,
    *,
    answerable: bool = True,
) -> int | None:
    """Add a row for a live answer. Return the action's id, or None if the hold-out has that row.

    `query` is the answer's own, as a person may have reworded it.
    """
    if why := why_no_new_rows(audit):
        raise InputError(why)
    audit, source_id = as_fixed(transaction, audit), read_audit(transaction, source.name).id
    trial = next((each for _, each in read_answers(transaction, source_id, [number])), None)
    if not (trial and trial.query.text.strip()):
        raise InputError(
            f"`{source.name}` has no text for answer {number}: it has expired, was forgotten, or "
            "was never stored. Write the row in the hold-out's file."
        )
    if not answerable and tidy(reference):
        raise InputError("A query that has no answer takes no reference. Leave out one of the two.")
    shape, chosen = shape_for(audit, [PROMOTED_FROM]), Chosen(row_id(trial.query.text), trial, ())
    _require_askable(shape, chosen, query := tidy(query))
    fix = Fix(
        kind=FixKind.ADD,
        row_id=chosen.id,
        query=query,
        reference=reference_for(audit, reference) if answerable else "",
        is_pattern=takes_patterns(audit.judge),
        answerable=answerable,
        columns={k: v for k, v in values_of(shape, chosen, source.name).items() if k not in ROLES},
        origin=read_origin(transaction, source_id, number),
    )
    row = added_query(fix, audit.holdout.as_filed, shape.settings, shape.needs)
    if _is_known(audit, row):
        return None
    if answerable:
        require_usable(audit, row, fix.reference)
    what = f"added row {chosen.id}, from an answer of {source.name}"
    return keep(transaction, audit, fix, actor, what, None)


def _require_askable(shape: Shape, chosen: Chosen, query: str) -> None:
    if not query:
        raise InputError("The query is blank. Write what is to be asked.")
    if not shape.fits(query):
        raise InputError(
            f"The query was cut or is too long, or has a character that {shape.settings.path.name} "
            "can't hold. Reword it."
        )
    if unsent := [each for each in lacking(shape, chosen) if each in shape.needs.columns]:
        raise InputError(
            f"The target is sent `{unsent[0]}`, and this answer came with no such column. Have "
            "`auditor promote` write the row, and fill that in."
        )


def _is_known(audit: Audit, row: Query) -> bool:
    """Say whether the hold-out has this row. Raises InputError if it has the query otherwise."""
    holdout, words = audit.holdout, row_id(row.text)
    same = [
        each
        for each in (*holdout, *holdout.held_back)
        if each.id == row.id or row_id(each.text) == words
    ]
    if any({*row.references} <= {*q.references} and q.answerable == row.answerable for q in same):
        return True
    if same and same[0] in holdout.held_back:
        raise InputError("The hold-out's file has that query, with no reference. Write it there.")
    if same:
        raise InputError(
            "The hold-out has that query already, and expects something else. Accept another "
            "reference for that row, or flag it first."
        )
    return False
