"""Learns the form of a hold-out's rows, and gives a new row that form."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from auditor.errors import InputError
from auditor.holdout.cells import MOST_CELL_CHARS, with_line_feeds
from auditor.holdout.collection import Holdout
from auditor.holdout.columns import Layout, Needs
from auditor.holdout.foreign import is_wrapped
from auditor.holdout.formats import is_workbook
from auditor.holdout.names import USUAL_NAMES
from auditor.holdout.promoted import escaped
from auditor.holdout.rows import Row, fold
from auditor.holdout.values import messages_text
from auditor.settings.holdout import HoldoutSettings
from auditor.settings.template import HISTORY

ROLES = ("id", "query", "expected", "must_pass")
"""Those that every new row has."""
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_LIKE_AN_ESCAPE = re.compile(r"_x00[01][0-9A-Fa-f]_|x005F_")
_STEP = re.compile(r"""\.?([^$.\[\]'"*]+)|\[['"]([^'"]+)['"]\]|\[[*0]\]""")


@dataclass(frozen=True)
class Shape:
    settings: HoldoutSettings
    needs: Needs
    is_table: bool
    own: Sequence[str]
    """The columns that the hold-out has."""
    roles: Mapping[str, str]
    """The name or path of each role that it has."""
    names: Mapping[str, str]
    """For each value of a new row, its name or path in the hold-out."""
    takes_messages: bool
    is_wrapped: bool
    """Whether its queries lie inside another tool's structure, which new rows don't have."""

    @property
    def added(self) -> list[str]:
        """The columns that new rows have, and the hold-out lacks."""
        own = {*map(fold, self.own)}
        return [each for each in dict.fromkeys(self.names.values()) if fold(each) not in own]

    @property
    def header(self) -> list[str]:
        return [*self.own, *self.added]

    def fits(self, text: str) -> bool:
        """Say whether the hold-out can keep a text as it is."""
        if text.endswith(" [cut]"):
            return False
        if not self.is_table:
            return True
        if is_workbook(self.settings.path) and _LIKE_AN_ESCAPE.search(text):
            return False
        if self.settings.path.suffix.lower() in (".tsv", ".txt") and {"\t", "\n"} <= {*text}:
            return False  # It would look like several rows.
        is_whole = len(text) <= MOST_CELL_CHARS and not _CONTROL.search(text)
        return is_whole and self._encodable(text) == text

    def cells(self, values: Mapping[str, Any]) -> list[str]:
        """Write a row of a table, in the order of `header`. `values` has the keys of `names`."""
        named = {fold(self.names[key]): each for key, each in values.items()}
        found = (named.get(fold(column), "") for column in self.header)
        texts = (str(each).lower() if isinstance(each, bool) else each for each in found)
        return [escaped(self._encodable(with_line_feeds(each).strip())) for each in texts]

    def record(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """Write a row of JSON."""
        record = dict[str, Any]()
        if self.takes_messages:
            values = {**values, "query": [{"role": "user", "content": values["query"]}]}
        for key, value in values.items():
            name = self.names[key]
            record = _put(record, [name] if name in self.own else _steps(name), value)
        return record

    def row(self, values: Mapping[str, Any]) -> Row:
        """Return a new row as it would be read from the file."""
        if self.is_table:
            return Row(0, tuple(self.header), self.cells(values), number=1)
        record = self.record(values)
        return Row(0, tuple(record), [*record.values()])

    def _encodable(self, text: str) -> str:
        encoding = self.settings.encoding
        return text.encode(encoding, "replace").decode(encoding)


def shape_of(
    holdout: Holdout, settings: HoldoutSettings, needs: Needs, beside: Sequence[str] = ()
) -> Shape:
    """Learn the shape from the first row. `beside` names a new row's other roles and columns."""
    first = holdout.first_row
    found = {k: v for k, v in Layout(first, settings.fields, needs).names.items() if v}
    spelt = {fold(each): each for each in first.columns}
    needed = sorted({*needs.columns, *needs.for_judge, *needs.slices} - {HISTORY, *USUAL_NAMES})
    taken = {*map(fold, found.values())}
    names = {
        name: found.get(name, name)
        for name in (*ROLES, *needed, *beside)
        if name in USUAL_NAMES or fold(name) not in taken
    }
    names = {key: spelt.get(fold(name), name) for key, name in names.items()}
    asked = next((q.values["query"] for q in holdout if "query" in q.values), None)
    is_table, takes_messages = bool(first.number), bool(messages_text(asked))
    return Shape(
        settings,
        needs,
        is_table,
        first.own_columns,
        found,
        names,
        takes_messages,
        is_wrapped(first, settings.fields),
    )


def _steps(path: str) -> list[str | None]:
    """Split a JSONPath into its keys, with None for an item of a list."""
    if _STEP.sub("", plain := path.removeprefix("$")) or ".." in plain:
        raise InputError(
            f"can't write a value where `{path}` leads. Give the config a plainer path."
        )
    return [each[1] or each[2] for each in _STEP.finditer(plain)]


def _put(into: Any, steps: Sequence[str | None], value: Any) -> Any:
    if not steps:
        return value
    if (key := steps[0]) is None:
        return [_put(into[0] if into else None, steps[1:], value)]
    into = into or {}
    return into | {key: _put(into.get(key), steps[1:], value)}
