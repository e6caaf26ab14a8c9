"""Marks stand in a text for what is filled in later: a variable, or a column of the hold-out.

Until the config is written, all other text is literal, so nothing that is imported can become a
`${...}` or a `{{...}}`. A mark is a run of digits, which JSON and URLs leave as it is.
"""

import re
import secrets
from collections.abc import Callable, Iterator
from typing import Any

_START = str(10**24 + secrets.randbelow(10**24))
OUTSIDE, COLUMN = "0", "1"
"""The kinds: a `${NAME}` or `{{uuid}}`, which no row may hold, and a column."""
MARK = re.compile(rf"({_START}[01]\d{{7}})")


def mark(kind: str, number: int) -> str:
    return f"{_START}{kind}{number:07}"


def has_mark(tree: Any, kind: str = "") -> bool:
    return any(_START + kind in each for each in texts_in(tree))


def texts_in(tree: Any) -> Iterator[str]:
    if isinstance(tree, str):
        yield tree
    elif isinstance(tree, dict | list):
        for each in tree.values() if isinstance(tree, dict) else tree:
            yield from texts_in(each)


def map_texts(tree: Any, change: Callable[[str], Any]) -> Any:
    """Copy a tree with each text changed. Keys stay as they are."""
    if isinstance(tree, dict):
        return {key: map_texts(each, change) for key, each in tree.items()}
    if isinstance(tree, list):
        return [map_texts(each, change) for each in tree]
    return change(tree) if isinstance(tree, str) else tree
