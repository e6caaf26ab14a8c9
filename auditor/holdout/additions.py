"""Makes the row that a fix adds, exactly as the exported file will have it."""

from collections.abc import Sequence

from auditor.holdout.also_accepted import accepted_text
from auditor.holdout.collection import Holdout
from auditor.holdout.columns import Layout, Needs
from auditor.holdout.dates import may_be_unsettled
from auditor.holdout.fix import Fix
from auditor.holdout.foreign import translated
from auditor.holdout.names import ALSO_ACCEPTED
from auditor.holdout.promoted import PROMOTED_FROM
from auditor.holdout.queries import make_query
from auditor.holdout.rows import Row
from auditor.holdout.shape import shape_of
from auditor.holdout.slices import Slicer
from auditor.model import Query
from auditor.settings.holdout import HoldoutSettings


def added_row(
    fix: Fix, holdout: Holdout, settings: HoldoutSettings, needs: Needs, more: Sequence[str] = ()
) -> Row:
    """Write a fix's row, with any `more` references that were accepted for it since."""
    plain = shape_of(holdout, settings, needs)
    values: dict[str, object] = {"id": fix.row_id, "query": fix.query, "must_pass": True}
    is_split = settings.separator and settings.separator in fix.reference
    if (
        is_split
        or may_be_unsettled(fix.reference)
        or not (plain.fits(fix.reference) and fix.reference.isprintable())
    ):
        more = [fix.reference, *more]
    else:
        values["expected"] = fix.reference
    if more:
        values[ALSO_ACCEPTED] = accepted_text(more, settings.encoding) if plain.is_table else more
    # It says so either way where the file does, as a nested row might inherit the opposite.
    if "is_impossible" in plain.roles:
        values["is_impossible"] = not fix.answerable
    elif "answerable" in plain.roles or not fix.answerable:
        values["answerable"] = fix.answerable
    shape = shape_of(holdout, settings, needs, [*values, PROMOTED_FROM])
    return shape.row({key: values.get(key, fix.columns.get(key, "")) for key in shape.names})


def added_query(fix: Fix, holdout: Holdout, settings: HoldoutSettings, needs: Needs) -> Query:
    row = translated(added_row(fix, holdout, settings, needs), settings.fields, needs)
    layout = Layout(row, settings.fields, needs)
    query = make_query(row, layout, settings)
    return query._replace(slices=Slicer().slices(row, layout.slices))
