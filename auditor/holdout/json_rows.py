"""Finds the rows in JSON: an object on each line, a list of objects, or wherever `records` says."""

import json
import re
from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any

from auditor.holdout.columns import query_names
from auditor.holdout.json_text import parse
from auditor.holdout.nested import NOT_AN_OBJECT, nested_rows
from auditor.holdout.rows import Row, RowError, check_count, fold
from auditor.settings.holdout import HoldoutSettings

_SAMPLED = 20


def read_json(text: str, settings: HoldoutSettings) -> Iterator[Row]:
    return rows_in(parse_file(text, settings), settings)


def parse_file(text: str, settings: HoldoutSettings) -> Iterator[tuple[int, Any]]:
    return parse(text, named_as_lines=settings.path.suffix.lower() != ".json")


def rows_in(values: Iterator[tuple[int, Any]], settings: HoldoutSettings) -> Iterator[Row]:
    names = query_names(settings.fields)
    if settings.records:
        return _records(values, settings.records, names)
    return _top_rows(values, names)


def _top_rows(values: Iterator[tuple[int, Any]], names: Collection[str]) -> Iterator[Row]:
    listed = 0
    for index, (line, value) in enumerate(values):
        if isinstance(value, list):
            check_count(listed := listed + len(value))
            for position, item in enumerate(value):
                if not isinstance(item, dict):
                    raise RowError(Row(line, within=f"[{position}]"), NOT_AN_OBJECT)
                if position == 0:
                    _refuse_wrapper(item, "[*]", names)
                if item:
                    yield Row(line, tuple(item), list(item.values()), 0, f"[{position}]", (), item)
        elif not isinstance(value, dict):
            raise RowError(line, NOT_AN_OBJECT)
        elif value and not line:
            raise RowError(
                0,
                "holds one object, not a list of rows. Save a list with an object for each query, "
                "or set `holdout.records` to the path of the rows.",
                _hint(value, names),
            )
        elif value:
            if index == 0:
                _refuse_wrapper(value, "", names)
            yield Row(line, tuple(value), list(value.values()), source=value)


def _refuse_wrapper(first: dict[str, Any], path: str, names: Collection[str]) -> None:
    if not _has_query(first, names) and (found := list(_row_paths(first, path, names))):
        raise RowError(
            0, "the queries are nested. Set `holdout.records` to their path.", _suggest(found)
        )


def _records(values: Iterator[tuple[int, Any]], path: str, names: Collection[str]) -> Iterator[Row]:
    first, found = None, 0
    for line, value in values:
        first = first or value
        for row in nested_rows(value, path, line):
            check_count(found := found + 1)
            yield row
    if not found:
        raise RowError(
            0, f"no row matches `holdout.records`, `{path}`. Correct it.", _hint(first, names)
        )


def _hint(document: Any, names: Collection[str]) -> str:
    found = list(_row_paths(document, "", names))
    if not found and isinstance(document, dict):
        found = [_step("", key) + "[*]" for key, value in document.items() if _is_rows(value)]
        queries = [value for key, value in document.items() if fold(key) in names]
        if any(isinstance(query, str) or _is_rows(query) for query in queries):
            found = ["$"]
        elif queries:
            return 'It seems to be saved by column: in pandas, use `orient="records"`.'
    return _suggest(found) if found else ""


def _suggest(paths: list[str]) -> str:
    options = [f"`records: {json.dumps(p, ensure_ascii=False)}`" for p in dict.fromkeys(paths)]
    return f"Try {' or '.join(options[:3])}."


def _row_paths(value: Any, path: str, names: Collection[str]) -> Iterator[str]:
    """Find the paths below `value` to objects that have a query, going by the first few of each."""
    children: list[tuple[str, Any]] = []
    if isinstance(value, list):
        children = [(f"{path}[*]", item) for item in value[:_SAMPLED]]
    elif isinstance(value, dict):
        is_index = len(value) > 1 and all(_has_query(item, names) for item in value.values())
        items = islice(value.items(), _SAMPLED)
        children = [(f"{path}[*]" if is_index else _step(path, k), item) for k, item in items]
    for below, child in children:
        if _has_query(child, names):
            yield below
        else:
            yield from _row_paths(child, below, names)


def _step(path: str, key: str) -> str:
    if re.fullmatch(r"[A-Za-z_]\w*", key):
        return f"{path}.{key}" if path else key
    return f"{path}[{json.dumps(key, ensure_ascii=False)}]"


def _has_query(value: Any, names: Collection[str]) -> bool:
    return isinstance(value, dict) and any(fold(key) in names for key in value)


def _is_rows(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)
