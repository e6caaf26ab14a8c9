"""Promotes live answers: chooses those that are new to a hold-out, and writes their rows."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import NamedTuple

from auditor.errors import InputError
from auditor.holdout.collection import MAX_MUST_PASS
from auditor.holdout.columns import wanted_names
from auditor.holdout.formats import read_rows
from auditor.holdout.shape import Shape
from auditor.ingest.audit import LiveAudit
from auditor.replay.audit import Audit
from auditor.review.promotion import writing
from auditor.review.promotion.choosing import ROW_ID, Choice, Wanted, choose, row_id
from auditor.review.promotion.shape import shape_for, why_no_new_rows
from auditor.store.database import Database


class Promotion(NamedTuple):
    shape: Shape
    choice: Choice
    path: Path | None
    """The file that was written, if any answer was chosen."""
    earlier: list[Path]
    """The files of earlier promotions, whose queries were left out."""
    is_full: bool
    """The hold-out has no room for more must-pass rows than these."""


def promote(
    database: Database,
    source: LiveAudit,
    to: Audit,
    wanted: Wanted,
    *,
    out: Path | None = None,
    append: bool = False,
) -> Promotion:
    """Write the rows to a new file, or with `append`, add them to the hold-out itself."""
    if why := why_no_new_rows(to):
        raise InputError(f"--to: {why}")
    shape, holdout = shape_for(to), to.holdout
    suffix = writing.suffix_for(shape)
    if out and out.suffix.lower() != suffix:
        raise InputError(f"--out: the rows take the hold-out's format. End its name in {suffix}.")
    if append and (why := writing.why_not_appendable(shape)):
        raise InputError(
            f"{shape.settings.path}: {why}. Leave out --append, and copy the rows over."
        )
    must_pass = max(len(holdout.must_pass), len(holdout.as_filed.must_pass))
    if (room := MAX_MUST_PASS - must_pass - len(holdout.held_back)) <= 0:
        raise InputError(
            f"{shape.settings.path}: has no room past the limit of {MAX_MUST_PASS} must-pass rows, "
            "with those that wait for a reference. Delete some."
        )
    queries = [*holdout, *holdout.held_back]
    known = {row_id(each.parts[0].text) for each in queries} | {q.id for q in queries if q.id}
    found = [] if wanted.ids else sorted(Path().glob(f"{to.name}-promoted*{suffix}"))
    earlier = [each for each in found if each.resolve() != shape.settings.path.resolve()]
    known.update(id_ for each in earlier for id_ in _ids_in(each, shape))
    with database.reading() as transaction:
        within = replace(wanted, limit=min(wanted.limit, room))
        choice = choose(transaction, source, within, known, shape.fits)
    path = None
    if choice.chosen and append:
        writing.append(to, shape, choice.chosen, source.name)
        path = shape.settings.path
    elif choice.chosen:
        names = (Path(f"{to.name}-promoted{f'-{n}' * (n > 1)}{suffix}") for n in count(1))
        path = out or next(each for each in names if not each.exists())
        writing.write_new(path, shape, choice.chosen, source.name)
    return Promotion(shape, choice, path, earlier, len(choice.chosen) == room)


def _ids_in(path: Path, shape: Shape) -> Iterator[str]:
    settings = shape.settings.model_copy(update={"path": path, "sheet": None, "records": None})
    try:
        for row in read_rows(settings, wanted_names(settings.fields, shape.needs)):
            yield from ROW_ID.findall(str(row.cells))
    except InputError:
        raise InputError(
            f"{path}: can't be read, to see what was promoted before. Mend it, or move it away."
        ) from None
