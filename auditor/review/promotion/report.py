"""Says what was promoted, what was left out, and what a person must do next."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from auditor.holdout.promoted import PROMOTED_FROM
from auditor.printable import how_many
from auditor.review.promotion.choosing import Skip
from auditor.review.promotion.promoting import Promotion
from auditor.review.promotion.shape import lacking
from auditor.review.promotion.writing import why_not_appendable

_SKIPPED = {
    Skip.DUPLICATE: "the same query as a newer one",
    Skip.KNOWN: "the query is in the hold-out, or was promoted before",
    Skip.NO_TEXT: "the text has expired, was forgotten, or was never stored",
    Skip.UNFIT: "the query is too long for the hold-out, or has a character that it can't hold",
}


def promotion_text(made: Promotion) -> str:
    chosen, holdout = made.choice.chosen, made.shape.settings.path
    lines = ["No new query to promote, so nothing was written."]
    if chosen:
        reasons = Counter(reason for each in chosen for reason in each.reasons)
        why = ", ".join(f"{reason}: {times:,}" for reason, times in reasons.items())
        did = "Added" if made.path == holdout else "Wrote"
        lines = [f"{did} {_rows(len(chosen))} to {made.path}{f' ({why})' * bool(why)}."]
    lines += [f"Left out {n:,}: {_SKIPPED[skip]}." for skip, n in made.choice.skipped.items()]
    lines += _notes(made)
    if made.path and made.path != holdout and not why_not_appendable(made.shape):
        lines.append(f"To have them added for you, delete {made.path} now, and use --append.")
    if steps := [*_steps(made)]:
        lines += ["", "Next", *(f"  {n}. {step}" for n, step in enumerate(steps, 1)), ""]
        lines += [
            "A row is held back until it has a reference. Then it must pass in every run, and "
            "counts toward no rate.",
            "The rows hold users' text, which neither expires there nor is reached by "
            "`auditor forget`.",
        ]
    return "\n".join(lines)


def promotion_data(made: Promotion) -> dict[str, Any]:
    return {
        "file": made.path and str(made.path),
        "holdout": str(made.shape.settings.path),
        "appended": made.path == made.shape.settings.path,
        "rows": [
            {
                "id": each.id,
                "answer_id": each.trial.query.id,
                "reasons": each.reasons,
                "masked": each.is_masked,
                "later_turn": each.is_later_turn,
                "blank_columns": lacking(made.shape, each),
            }
            for each in made.choice.chosen
        ],
        "skipped": {skip: made.choice.skipped[skip] for skip in Skip},
        "more": made.choice.has_more,
        "notes": [*_notes(made)],
        "next": [*_steps(made)],
    }


def _notes(made: Promotion) -> Iterator[str]:
    chosen, skipped, has_more = made.choice
    if skipped[Skip.KNOWN] and made.earlier:
        yield f"Earlier rows were looked for in {', '.join(map(str, made.earlier))}."
    if has_more and made.is_full:
        yield "There are more, but the hold-out has no room for more must-pass rows."
    elif has_more:
        yield "These are the newest. For more, raise --limit."
    if masked := sum(each.is_masked for each in chosen):
        yield (
            f"In {_rows(masked)}, the query has a mask such as [email], which would be sent as it "
            "stands. Put a made-up value in its place."
        )
    if later := sum(each.is_later_turn for each in chosen):
        yield (
            f"In {_rows(later)}, the query came after others in its session, and may depend on "
            "them. It is asked alone, so reword it if need be. `promoted_for` says which."
        )
    for column, n in Counter(c for each in chosen for c in lacking(made.shape, each)).items():
        yield f"In {_rows(n)}, `{column}` is blank, as the answer had no such column. Fill it in."


def _steps(made: Promotion) -> Iterator[str]:
    if not made.path:
        return
    shape, holdout = made.shape, made.shape.settings.path
    yield (
        f"In {made.path}, write each new row's right answer under `{shape.names['expected']}`, or "
        f"delete the row. Keep `{shape.names['must_pass']}` and `{PROMOTED_FROM}`."
    )
    if made.path != holdout:
        if shape.is_table and shape.added:
            yield f"At the end of the header of {holdout}, add: {', '.join(shape.added)}."
        if shape.is_table:
            where = "under the last row of"
        elif records := shape.settings.records:
            where = f"into a list that `{records}` finds in"
        else:
            where = "after the last row of"
        yield f"Copy the rows {where} {holdout}."
    yield "Run `auditor check`. A running daemon takes the change by itself."


def _rows(many: int) -> str:
    return how_many(many, "row")
