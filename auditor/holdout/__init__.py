"""Reads a hold-out file into queries, or refuses it whole."""

from auditor.holdout.collection import Holdout, collect
from auditor.holdout.columns import Needs, wanted_names
from auditor.holdout.formats import read_rows, read_table
from auditor.holdout.json_rows import read_json
from auditor.holdout.reserve import set_aside
from auditor.holdout.rows import Row, RowError, fold, place, place_in_text
from auditor.settings.holdout import HoldoutSettings

__all__ = ["Holdout", "Needs", "Row", "fold", "load_holdout", "place", "read_table"]


def load_holdout(settings: HoldoutSettings, needs: Needs, as_json: str | None = None) -> Holdout:
    """Read the hold-out's file, or rows that are given as JSON in its place."""
    try:
        if as_json is None:
            rows = read_rows(settings, wanted_names(settings.fields, needs))
        else:
            rows = read_json(as_json, settings)
        holdout = collect(rows, settings, needs)
        return set_aside(holdout, settings.reserve) if settings.reserve else holdout
    except RowError as error:
        raise error.at(place_in_text(settings.path, error.row)) from None
