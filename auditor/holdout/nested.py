"""The rows that `records` picks out of nested JSON, each with its ancestors' fields."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from auditor.holdout.rows import Row, RowError, check_count, fold
from auditor.settings.paths import compile_path

_NOT_A_ROW = 'not an object. Write each row like {"query": "..."}'
NOT_AN_OBJECT = f"{_NOT_A_ROW}."

_MOST_INHERITED = 1000
"""An object with more keys is an index of rows, and they don't describe any one of them."""
_PLAIN_KEY = re.compile(r"[\w-]{1,40}", re.ASCII)

_Field = tuple[str, Any, int]
"""Its name, its value, and how many objects above the row it is."""


@dataclass
class _Object:
    value: dict[str, Any]
    parent: "_Object | None"
    key: str
    """The parent's field that this lies in."""
    containers: set[str] = field(default_factory=set)
    """The fields that hold rows. They hold the references too, so no row gets them."""

    def fields(self) -> dict[str, list[_Field]]:
        """Gather its own and its ancestors' fields by folded name. The nearest one wins."""
        found: dict[str, list[_Field]] = {}
        for name, value in self.value.items():
            if name not in self.containers:
                found.setdefault(fold(name), []).append((name, value, 0))
        for name, fields in self.parent.for_children.items() if self.parent else ():
            found.setdefault(name, fields)
        return found

    @cached_property
    def for_children(self) -> dict[str, list[_Field]]:
        if len(self.value) > _MOST_INHERITED:
            return self.parent.for_children if self.parent else {}
        return {
            folded: [(name, value, level + 1) for name, value, level in fields]
            for folded, fields in self.fields().items()
        }


def nested_rows(document: Any, records: str, line: int) -> Iterator[Row]:
    """Yield a row for each object that `records` matches, or that is in a list it matches."""
    matches = compile_path(records)(document)
    items = [item for m in matches for item in (m if isinstance(m, list) else [m])]
    check_count(len(items))
    # Every row is found before one is made, so that all the containers are known.
    found = list(_find(document, "", None, "", set(map(id, items))))
    for path, node in found:
        if node is None:
            raise RowError(
                Row(line, within=path),
                f"{_NOT_A_ROW}, and point `holdout.records` at the rows.",
            )
        if node.value and (fields := [f for same in node.fields().values() for f in same]):
            columns, cells, levels = zip(*fields, strict=True)
            yield Row(line, columns, cells, 0, path, levels, node.value)
    if not all(isinstance(item, dict) for item in items):
        raise RowError(line, f"`holdout.records` matches what is {NOT_AN_OBJECT}")


def _find(
    value: Any, path: str, parent: _Object | None, key: str, rows: set[int]
) -> Iterator[tuple[str, _Object | None]]:
    """Yield each object whose id is in `rows`, or None for what stands in a row's place."""
    if isinstance(value, list):
        holds_rows = any(isinstance(item, dict) and id(item) in rows for item in value)
        for index, item in enumerate(value):
            if holds_rows and not isinstance(item, dict) and id(item) in rows:
                yield f"{path}[{index}]", None
            elif isinstance(item, dict | list):
                yield from _find(item, f"{path}[{index}]", parent, key, rows)
    elif isinstance(value, dict):
        node = inner = _Object(value, parent, key)
        if id(value) in rows:
            while inner.parent:
                inner.parent.containers.add(inner.key)
                inner = inner.parent
            yield path, node
        for position, (name, item) in enumerate(value.items(), 1):
            if isinstance(item, dict | list):
                # A path goes into logs, and a key may be a query.
                step = name if _PLAIN_KEY.fullmatch(name) else f"(key {position})"
                yield from _find(item, f"{path}.{step}" if path else step, node, name, rows)
