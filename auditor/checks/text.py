"""The `text` check: phrases and patterns that an answer must have, or must not."""

import asyncio
import re
from collections.abc import Sequence
from functools import lru_cache
from unicodedata import normalize

from auditor.checks.base import EXEMPT, NO_TEXT, PASSED, failed, is_rightly_silent, text_of
from auditor.errors import AskError, Cause
from auditor.model import Finding, Grade, Observation
from auditor.printable import one_line
from auditor.settings.checks import TextSettings
from auditor.settings.patterns import compile_pattern

_INLINE_S, _TIMEOUT_S = 0.005, 2
_AS_TYPED = str.maketrans("\u2018\u2019\u201c\u201d\u2010", "''\"\"-", "\u200b\u00ad")
_NAME = re.compile(r"\(\?#((?:\\.|[^\\)])+)\)")

_compiled = lru_cache(maxsize=1024)(compile_pattern)


async def check(terms: TextSettings, seen: Observation, _: Sequence[Observation]) -> Finding:
    found = await _of_text(terms, seen)
    if terms.not_imported and found.grade is not Grade.FAIL:
        return Finding(Grade.UNSURE, _why_unchecked(terms))
    return found


def _why_unchecked(terms: TextSettings) -> str:
    """Name the assertions that a row has lost, and say how to deal with them."""
    names = one_line(", ".join(f"`{each}`" for each in dict.fromkeys(terms.not_imported)), 80)
    return (
        f"nothing checks the row's {names}. Delete that from the row, and if it matters, write "
        "a check in its place, such as a `python` one"
    )


async def _of_text(terms: TextSettings, seen: Observation) -> Finding:
    if is_rightly_silent(seen):
        return EXEMPT
    if not ((answer := text_of(seen)) or terms.contains or terms.regex):
        return NO_TEXT
    plain = _plain(answer, terms.match_case)
    for phrase in terms.not_contains:
        if _phrase(phrase, terms.match_case) in plain:
            return failed(f'contains "{one_line(phrase, 80)}"')
    for phrase in terms.contains:
        if _phrase(phrase, terms.match_case) not in plain:
            return failed(f'lacks "{one_line(phrase, 80)}"')
    for pattern in terms.not_regex:
        if await _is_found(pattern, answer):
            return _failed_by(pattern, "matches")
    for pattern in terms.regex:
        if not await _is_found(pattern, answer):
            return _failed_by(pattern, "doesn't match")
    return PASSED


def _failed_by(pattern: str, how: str) -> Finding:
    """Call a pattern by the comment that it starts with, if it has one."""
    if name := _NAME.match(pattern):
        return failed("fails " + one_line(re.sub(r"\\(.)", r"\1", name[1]), 100))
    return failed(f"{how} the pattern {one_line(pattern, 80)}")


def _plain(text: str, match_case: bool) -> str:
    """Even out what a reader wouldn't notice: kinds of spaces, quotes and hyphens."""
    if not text.isascii():
        text = normalize("NFKC", text).translate(_AS_TYPED)
    text = " ".join(text.split())
    return text if match_case else text.casefold()


_phrase = lru_cache(maxsize=1024)(_plain)


async def _is_found(pattern: str, answer: str) -> bool:
    """Search on the event loop, where that is quick, and otherwise in a thread."""
    search = _compiled(pattern).search
    try:
        return bool(search(answer, concurrent=False, timeout=_INLINE_S))
    except (TimeoutError, MemoryError):
        pass
    try:
        return bool(await asyncio.to_thread(search, answer, concurrent=True, timeout=_TIMEOUT_S))
    except (TimeoutError, MemoryError):
        raise AskError(Cause.TIMEOUT, f"a pattern needs over {_TIMEOUT_S} s. Simplify it") from None
