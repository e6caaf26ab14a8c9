"""Parses a promptfoo assertion, and words those about text as a `text` check's terms."""

import csv
import re
from typing import NamedTuple

from auditor.settings.patterns import compile_pattern

_KINDS = (
    r"i?contains(?:-[a-z]+)?|equals|regex|starts-with|is-[a-z-]+|similar(?::(?:cosine|dot|euclidean))?"
    r"|javascript|fn|eval|python|ruby|webhook|grade|[a-z]+-rubric|g-eval|model-graded-[a-z]+|pi"
    r"|factuality|answer-relevance|context-[a-z]+|conversation-relevance|classifier|moderation"
    r"|guardrails|cost|latency|levenshtein|perplexity(?:-score)?|rouge-[nls]|bleu|gleu|meteor"
    r"|finish-reason|word-count|tool-call-f1|trace-[a-z-]+|trajectory:[a-z-]+|skill-used"
    r"|select-best|max-score"
)
_ASSERTION = re.compile(rf"(not-)?({_KINDS})(?:\((\d+(?:\.\d+)?)\))?(?::(.*))?", re.S)
_ONLY_WITH_A_VALUE = ("fn", "eval", "grade", "pi", "python", "ruby", "javascript", "cost")


class Assertion(NamedTuple):
    kind: str
    value: str
    is_negated: bool = False
    threshold: str | None = None
    is_bare: bool = False


def parse(text: str) -> Assertion:
    """Read `not-kind(threshold): value`. Anything else is a value that the answer must equal."""
    found = _ASSERTION.fullmatch(text)
    if not found or text in _ONLY_WITH_A_VALUE:
        return Assertion("equals", text, is_bare=True)
    return Assertion(found[2].partition(":")[0], (found[4] or "").strip(), bool(found[1]), found[3])


def text_terms(assertion: Assertion) -> list[tuple[str, str]]:
    """List the keys and values of a `text` check that does the same, or none if none could."""
    kind, value, no = assertion.kind, assertion.value, "not_" * assertion.is_negated
    found = re.fullmatch(r"(i?)contains(?:-(all|any))?", kind)
    if not value:
        return []
    if not found:
        whole = re.escape(value)
        patterns = {"equals": rf"\A\s*{whole}\s*\Z", "starts-with": rf"\A{whole}", "regex": value}
        return [(f"{no}regex", patterns[kind])] if _compiles(patterns.get(kind)) else []
    ignores_case, among = found.groups()
    items = _items(value) if among else [value]
    patterns_of, flag = [*map(re.escape, items)], "(?i)" * bool(ignores_case)
    if among == "any" and items:
        return [(f"{no}regex", flag + "|".join(patterns_of))]
    if no and len(items) > 1:
        return [("not_regex", rf"{flag}(?s)\A" + "".join(f"(?=.*{p})" for p in patterns_of))]
    # Our phrases ignore letter case, so a pattern holds the answer to it.
    phrases = [(f"{no}contains", each) for each in items if ignores_case or not no]
    return phrases + [(f"{no}regex", each) for each in patterns_of if not ignores_case]


def _items(value: str) -> list[str]:
    cells = next(csv.reader([re.sub(r"[\r\n]", " ", value)], skipinitialspace=True))
    return [*filter(None, map(str.strip, cells))]


def _compiles(pattern: str | None) -> bool:
    try:
        return bool(pattern and compile_pattern(pattern))
    except ValueError:
        return False
