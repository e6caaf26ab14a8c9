"""Gives each query its slices. Their values become metric labels, so they are few and short."""

from collections.abc import Iterator, Mapping
from unicodedata import normalize

from auditor.errors import with_quote
from auditor.holdout.columns import ABSENT, Getter
from auditor.holdout.rows import Row, RowError
from auditor.holdout.values import cell_text
from auditor.model import Slice
from auditor.printable import printable

MAX_SLICE_VALUES = 100
MAX_SLICE_CHARS = 100
BLANK = "(blank)"


class Slicer:
    def __init__(self) -> None:
        self._values: dict[str, dict[str, Slice]] = {}
        self._shared: dict[tuple[Slice, ...], tuple[Slice, ...]] = {}
        self.found: set[str] = set()
        """The columns that some row has."""

    def slices(self, row: Row, getters: Mapping[str, Getter]) -> tuple[Slice, ...]:
        slices = tuple([self._slice(row, name, get(row.cells)) for name, get in getters.items()])
        return self._shared.setdefault(slices, slices)

    def _slice(self, row: Row, column: str, cell: object) -> Slice:
        if isinstance(cell, list | dict):
            raise RowError(
                row,
                f"`by: {column}` finds a list or an object, and a query belongs to one slice. "
                f"Point `by` at one value, as in `{column}"
                + ("[0]`." if isinstance(cell, list) else ".name`."),
            )
        if cell is not ABSENT:
            self.found.add(column)
        # Two ways to store an accent look alike, and would give two slices with one name.
        value = printable(" ".join(normalize("NFC", cell_text(cell)).split())) or BLANK
        known = self._values.setdefault(column, {})
        if value not in known:
            if len(value) > MAX_SLICE_CHARS:
                raise RowError(
                    row,
                    f"`by: {column}` finds a value past the limit of {MAX_SLICE_CHARS} characters. "
                    "Slice by a column of short names, such as a category.",
                )
            if len(known) == MAX_SLICE_VALUES:
                raise RowError(
                    row,
                    f"`by: {column}` finds more than the limit of {MAX_SLICE_VALUES} values. "
                    "Group them in a new column, and slice by that.",
                )
            known[value] = Slice(column, value)
        return known[value]

    def warnings(self) -> Iterator[str]:
        for column, values in self._values.items():
            first: dict[str, str] = {}
            alike = [
                f"`{other}` and `{value}`"
                for value in values
                if (other := first.setdefault(value.casefold(), value)) != value
            ]
            if alike:
                yield with_quote(
                    f"values of `{column}` that differ only in letter case are separate slices. "
                    "Spell them alike if they are one.",
                    f"{', '.join(alike[:5])}.",
                )
