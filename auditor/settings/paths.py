"""JSONPath (RFC 9535), with the leading `$.` optional."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

Finder = Callable[[Any], list[Any]]
"""Gives every match in a document: none for a missing key, and `[None]` for a null."""

_STEP = re.compile(r"\.([\w-]+)|\[(-?\d+)\]")


@lru_cache(maxsize=1024)
def compile_path(text: str) -> Finder:
    """Make a function that finds the path's matches, or raise ValueError if it is no path."""
    path = text if text.startswith("$") else "$" + ("" if text.startswith("[") else ".") + text
    if _STEP.sub("", path) == "$":
        return _walker([name or int(index) for name, index in _STEP.findall(path)])

    import jsonpath_rfc9535 as jsonpath

    try:
        query = jsonpath.compile(path)
    except jsonpath.JSONPathError:
        raise ValueError(
            f"`{text}` is not a JSONPath. Write one like `data.answer`, `choices[0].text`, "
            "`$[*].text` or `$['a key']`"
        ) from None

    def find(document: Any) -> list[Any]:
        try:
            return list(query.find(document).values())
        except jsonpath.JSONPathError:  # A search for descendants went past the library's depth.
            return []

    return find


def _walker(steps: list[str | int]) -> Finder:
    """Follow plain keys and indexes, the usual path, at a fraction of the library's cost."""
    typed: list[tuple[Any, type]] = [
        (step, dict if isinstance(step, str) else list) for step in steps
    ]

    def find(document: Any) -> list[Any]:
        try:
            for step, container in typed:
                if type(document) is not container:
                    return []
                document = document[step]  # type: ignore[index]
        except LookupError:
            return []
        return [document]

    return find
