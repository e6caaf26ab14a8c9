"""Finds canaries' secrets in text, however they are dressed.

No rearranging of a reply makes 128 random bits appear by chance, so every reading is tried.

A part of a secret is not found, nor is one in base64.
"""

import html
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any
from unicodedata import normalize

from auditor.holdout.canary import Canary

_NOT_HEX = re.compile(r"[^0-9a-f]+")
_WORD = re.compile(r"[0-9a-z]+")
_MARKUP = re.compile(
    r"</?[a-z][^<>]*>"  # HTML
    r"|\[/?[a-z]{1,5}\]"  # BBCode
    r"|\x1b\[[0-9;]*m"  # a terminal's colours
    r"|\\u[0-9a-f]{4}|\\[nrt]|%[0-9a-f]{2}"  # escapes
)


def spot(canaries: Iterable[Canary], text: str) -> set[Canary]:
    """Return the canaries whose secrets are in the text."""
    readings = {digits for part in (text, *_strings_by_path(text)) for digits in _digits(part)}
    everything = " ".join(readings)
    return {canary for canary in canaries if canary.secret in everything}


def leaves(node: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], str]]:
    """Yield each string in a JSON value, with the keys that lead to it."""
    if isinstance(node, str):
        yield path, node
    elif isinstance(node, dict):
        for key, value in node.items():
            yield from leaves(value, (*path, key))
    elif isinstance(node, list):
        for item in node:
            yield from leaves(item, path)


def _digits(text: str) -> Iterator[str]:
    """Yield a text's hexadecimal digits: all, those outside markup, those outside other words."""
    if len(text) < 32:
        return
    yield _NOT_HEX.sub("", text.lower())
    # Digits in an entity are decimal, and `html` lets Python refuse thousands of them.
    with suppress(ValueError):
        text = html.unescape(text)
    bare = _MARKUP.sub(" ", normalize("NFKC", text).lower())
    yield _NOT_HEX.sub("", bare)
    yield "".join(word for word in _WORD.findall(bare) if not _NOT_HEX.search(word))


def _strings_by_path(raw: str) -> list[str]:
    """Join the strings under each JSON path, as a stream sends a few characters at a time."""
    pieces: dict[tuple[str, ...], list[str]] = defaultdict(list)
    whole_body = raw.partition("\n\n")[2]
    for part in (whole_body, *re.split(r"[\r\n]+", raw)):
        data = part.removeprefix("data:")
        try:
            for path, text in leaves(json.loads(data)):
                pieces[path].append(text)
        except (ValueError, RecursionError):
            continue
    return ["".join(texts) for texts in pieces.values()]
