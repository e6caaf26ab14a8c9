"""Gives a live answer the form of a hold-out's rows."""

from collections.abc import Sequence
from typing import Any

from auditor.holdout import fold
from auditor.holdout.cells import cut_to_fit
from auditor.holdout.names import USUAL_NAMES
from auditor.holdout.promoted import PROMOTED_FROM
from auditor.holdout.shape import ROLES, Shape, shape_of
from auditor.ingest.grading import slice_value
from auditor.judges.verdict import without_reasoning
from auditor.model import Grade
from auditor.printable import printable
from auditor.replay.audit import Audit, needs_of
from auditor.review.promotion.choosing import Chosen
from auditor.settings.template import HISTORY

_BESIDE = ("bad_answer", "user_comment", "promoted_for", PROMOTED_FROM)


def why_no_new_rows(audit: Audit) -> str | None:
    if not needs_of(audit.settings).recorded:
        return None
    return (
        f"`{audit.name}` reads recorded answers, so nobody would be asked the new rows. "
        "Name an audit that has a target to ask."
    )


def shape_for(audit: Audit, beside: Sequence[str] = _BESIDE) -> Shape:
    settings = audit.settings
    return shape_of(audit.holdout.as_filed, settings.holdout, needs_of(settings), beside)


def lacking(shape: Shape, chosen: Chosen) -> list[str]:
    """Name the columns that the target, the judge or a check reads, and the answer lacks."""
    given = {*map(fold, chosen.trial.query.for_judge)}
    read = {*shape.needs.columns, *shape.needs.for_judge} - {HISTORY, *USUAL_NAMES}
    return sorted(each for each in read if each in shape.names and fold(each) not in given)


def values_of(shape: Shape, chosen: Chosen, source: str) -> dict[str, Any]:
    """Return an answer's row, under the keys of the shape's `names`."""
    trial = chosen.trial
    given = {fold(name): _shown(value) for name, value in trial.query.for_judge.items()}
    failed = [each.check for each in trial.findings if each.grade is Grade.FAIL]
    why = ", ".join(chosen.reasons or ["picked by id"]) + f" ({', '.join(failed)})" * any(failed)
    why += "; part of the query is masked" * chosen.is_masked
    why += "; a later turn of a conversation" * chosen.is_later_turn
    comment = trial.feedback and trial.feedback.comment
    beside = without_reasoning(trial.reply.answer or ""), comment or "", why
    values: dict[str, Any] = {name: given.get(fold(name), "") for name in shape.names}
    for name in {*shape.needs.slices} - {*shape.needs.columns}:
        values[name] = values.get(name) and slice_value(values[name])
    values |= zip(ROLES, (chosen.id, trial.query.text, "", True), strict=True)
    values |= zip(_BESIDE, map(_shown, (*beside, f"{source}: {trial.query.id}")), strict=True)
    return {name: values[name] for name in shape.names}


def _shown(text: str) -> str:
    return cut_to_fit(printable(text.replace("\r\n", "\n").strip()))
