"""Works out what the fixes change in each of a file's rows, whatever its format."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from auditor.errors import InputError
from auditor.holdout.additions import added_row
from auditor.holdout.also_accepted import accepted_text, read_accepted
from auditor.holdout.collection import Holdout
from auditor.holdout.columns import Layout, Needs
from auditor.holdout.editing.json_text import JsonText
from auditor.holdout.foreign import translated
from auditor.holdout.json_text import parse_cell
from auditor.holdout.names import ALSO_ACCEPTED
from auditor.holdout.promoted import escaped, unescaped
from auditor.holdout.queries import make_query
from auditor.holdout.rows import Row, fold, place
from auditor.model import Query
from auditor.settings.holdout import HoldoutSettings

More = Sequence[Sequence[str]]
"""The references that each turn of a row gains."""


class TableEdits(NamedTuple):
    header: Sequence[str]
    """With the new columns at its end."""
    width: int
    """How many columns it had."""
    changed: Mapping[int, Mapping[int, str] | None]
    """By a row's number, its new cells by their positions, or None if it is removed."""
    lines: Mapping[int, int]
    """The number of the row that starts on each line of a text file."""
    added: Sequence[Sequence[str]]


class Edits:
    def __init__(self, holdout: Holdout, settings: HoldoutSettings, needs: Needs) -> None:
        self.settings, self._needs = settings, needs
        self.added: list[Row] = []
        self._changed: dict[int, More | None] = {}
        for filed, now, _, added_by in holdout.overlay.rows:
            if added_by and now:
                more = _gained(filed, now)[0]
                self.added.append(added_row(added_by, holdout.as_filed, settings, needs, more))
            elif not added_by and now is not filed:
                self._changed[filed.key] = now and _gained(filed, now)

    def __bool__(self) -> bool:
        return bool(self.added or self._changed)

    def of_rows(self, rows: Iterable[Row]) -> Iterator[tuple[Row, Layout, More | None]]:
        """Yield each row with what it gains: nothing if it is untouched, None if it is removed."""
        layouts: dict[object, Layout] = {}
        for filed in rows:
            row = translated(filed, self.settings.fields, self._needs)
            if (layout := layouts.get(shape := (row.columns, row.levels))) is None:
                layout = layouts[shape] = Layout(row, self.settings.fields, self._needs)
            query = make_query(row, layout, self.settings)
            more = self._changed.get(query.key, ())
            if more and query.turns and layout.roles["turns"](row.cells) not in filed.cells:
                raise InputError(
                    f"{place(self.settings.path, row)}: this conversation has another tool's form, "
                    "with no place for an accepted answer. Undo that fix, or write the row with "
                    "`turns` of `query` and `expected`."
                )
            yield row, layout, more

    def of_table(self, rows: Iterable[Row]) -> TableEdits:
        header: list[str] = []
        changed: dict[int, dict[int, str] | None] = {}
        lines, width = {}, 0

        def position(name: str) -> int:
            if fold(name) not in map(fold, header):
                header.append(name)
            return header.index(name) if name in header else [*map(fold, header)].index(fold(name))

        for row, layout, more in self.of_rows(rows):
            header, width = header or [*row.own_columns], len(row.own_columns)
            if more is None:
                changed[row.number], lines[row.line] = None, row.number
            elif more:
                name, cell = self._cell(row, layout, more)
                changed[row.number], lines[row.line] = {position(name): cell}, row.number
        filled = [
            {
                index if index < width else position(name): cell
                for index, (name, cell) in enumerate(zip(row.columns, row.cells, strict=True))
                if cell
            }
            for row in self.added
        ]
        added = [[cells.get(index, "") for index in range(len(header))] for cells in filled]
        return TableEdits(header, width, changed, lines, added)

    def accept_in(self, text: JsonText, holder: dict[str, Any], more: Sequence[str]) -> None:
        """Give a row or a turn that is a JSON object more references."""
        key = next((each for each in holder if fold(each) == ALSO_ACCEPTED), ALSO_ACCEPTED)
        text.put(holder, key, self._accepted(holder.get(key), more))

    def accept_in_turns(self, text: JsonText, turns: list[Any], more: More) -> None:
        for index, (turn, own) in enumerate(zip(turns, more, strict=True)):
            if own and isinstance(turn, dict):
                self.accept_in(text, turn, own)
            elif own:
                query, accepted = text.source_of(turns, index), self._accepted(None, own)
                text.put(turns, index, f'{{"query": {query}, "{ALSO_ACCEPTED}": {accepted}}}')

    def turns_cell(self, cell: str, more: More) -> str:
        """Give more references to the turns that a cell holds as JSON text."""
        text = JsonText(cell, [turns := parse_cell(cell)])
        self.accept_in_turns(text, turns, more)
        return str(text)

    def _cell(self, row: Row, layout: Layout, more: More) -> tuple[str, str]:
        """Return the one cell of a table's row that changes, after its column's name."""
        is_promoted = layout.promoted_from and layout.promoted_from(row.cells)
        cells = (unescaped(row) if is_promoted else row).cells
        own = {role: get(cells) for role, get in layout.roles.items()}
        if own.get("turns") and parse_cell(own["turns"]):
            name, cell = layout.names["turns"], self.turns_cell(own["turns"], more)
        else:
            name, cell = ALSO_ACCEPTED, self._accepted(own.get(ALSO_ACCEPTED), more[0])
        return name or "", escaped(cell) if is_promoted else cell

    def _accepted(self, cell: Any, more: Sequence[str]) -> str:
        return accepted_text([*read_accepted(cell, Row(0)), *more], self.settings.encoding)


def _gained(filed: Query, now: Query) -> More:
    pairs = zip(filed.parts, now.parts, strict=True)
    return [new.references[len(old.references) :] for old, new in pairs]
