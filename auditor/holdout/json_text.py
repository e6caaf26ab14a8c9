"""Parses JSON Lines and JSON documents, whichever of the two a file is named for."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, Self

from auditor.holdout.fence import FENCE, FENCED
from auditor.holdout.rows import RowError, lines
from auditor.model import MAX_NESTING

_TOO_DEEP = f"nests deeper than the limit of {MAX_NESTING} levels. Flatten the row."
_FENCE_WITHIN_LINES = 50

# Files joined end to end carry a byte-order mark at each seam.
_GAP = re.compile(r"[\s\ufeff]*")


class WrittenNumber(float):
    """A number that remembers its digits, so that the reference `2.50` stays that text."""

    text: str

    def __new__(cls, text: str) -> Self:
        number = super().__new__(cls, text)
        number.text = text
        return number


# pandas writes NaN for a blank cell.
_DECODER = json.JSONDecoder(
    parse_float=WrittenNumber, parse_constant=lambda word: None if word == "NaN" else word
)


def parse(text: str, *, named_as_lines: bool) -> Iterator[tuple[int, Any]]:
    """Yield each top-level value with its line, which is 0 if the value is the whole file."""
    for number, line in enumerate(islice(lines(text), _FENCE_WITHIN_LINES), 1):
        if FENCE.match(line.lstrip()):
            raise RowError(number, FENCED)
    first = next(filter(None, map(str.strip, lines(text))), "")
    if named_as_lines:
        by_line = first != "{" and not first.startswith("[")
    else:
        by_line = first.startswith("{") and first.endswith("}") and first != text.strip()
    return _by_line(text) if by_line else _documents(text)


def parse_cell(text: str) -> Any:
    """Parse the JSON in a spreadsheet's cell, or raise ValueError."""
    try:
        value = _DECODER.decode(text.strip())
    except json.JSONDecodeError as error:
        raise ValueError(f"{error.msg}, at character {error.pos + 1}") from None
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None
    if _is_too_deep(value):
        raise ValueError(_TOO_DEEP)
    return value


def _by_line(text: str) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(lines(text), 1):
        if not (line := line.strip().removeprefix("\ufeff")):
            continue
        try:
            value = _DECODER.decode(line)
        except (ValueError, RecursionError) as error:
            remedy = "Write one whole object on each line, or name a JSON document .json."
            raise _unreadable(error, number, remedy) from None
        if line.count("{") + line.count("[") > MAX_NESTING and _is_too_deep(value):
            raise RowError(number, _TOO_DEEP)
        yield number, value


def _documents(text: str) -> Iterator[tuple[int, Any]]:
    """Yield each JSON document. There is usually one, but `jq` writes several in a row."""
    start = _after_gap(text, 0)
    line, is_first = text.count("\n", 0, start) + 1, True
    while start < len(text):
        try:
            value, end = _DECODER.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            remedy = 'Write it like [{"query": "..."}], with no comments or spare commas.'
            raise _unreadable(error, getattr(error, "lineno", line), remedy) from None
        if _is_too_deep(value):
            raise RowError(line, _TOO_DEEP)
        end = _after_gap(text, end)
        yield 0 if is_first and end == len(text) else line, value
        line, start, is_first = line + text.count("\n", start, end), end, False


def _after_gap(text: str, start: int) -> int:
    gap = _GAP.match(text, start)
    return gap.end() if gap else start


def _unreadable(error: Exception, line: int, remedy: str) -> RowError:
    if isinstance(error, json.JSONDecodeError):
        return RowError(line, f"not valid JSON ({error.msg}, at column {error.colno}). {remedy}")
    if isinstance(error, RecursionError):
        return RowError(line, _TOO_DEEP)
    return RowError(line, "a number has too many digits. Put it in quotes.")


def _is_too_deep(value: Any) -> bool:
    depth, level = 0, [value]
    while level := [item for item in level if isinstance(item, dict | list)]:
        depth += 1
        level = [v for item in level for v in (item.values() if isinstance(item, dict) else item)]
    return depth > MAX_NESTING
