"""Finds where worked arithmetic states its result, so that a step on the way can't pass for it."""

import re

_STATED = re.compile(
    r"(?:\banswer(?: is|\W{0,2}:)|####|\\boxed)(?=[^\w\n]{0,12}\d|[ *:]{0,4}\n[^\w]{0,12}\d)"
)
_EQUATION = re.compile(r"(?:[-+*/x×÷]|\\times|\\cdot) ?[\\$€£(]{0,2}[\d.,]{1,20}+[^=\n]{0,24}=")
_RESULT = re.compile(
    r"=(?=[^\w\n]{0,6}\d)|(?<=[.,;\n]) {0,2}(?:so|therefore|thus|hence)\b(?=[^.\n]{0,200}?\d)"
)
_CHECK = re.compile(r"\b(?:check(?:ing)?|verify|verification)\b[^.\n]{0,20}[:,]")
_OPENING = re.compile(r"(.{0,200}?)(?:[.!:](?!\d)|\n|\(|\b(?:because|since)\b)")
_NUMBER = re.compile(r"\d[\d.,]*")
_TAIL = 4000


def conclusion(folded: str, question: str) -> str | None:
    """The part of an answer that holds its result, or None if it shows no working."""
    tail = folded[-_TAIL:]
    if stated := list(_STATED.finditer(tail)):
        return tail[stated[-1].end() :].lstrip(" *:\n").partition("\n")[0].partition(". ")[0]
    word_problem = "how m" in question.lower() and len(_NUMBER.findall(question[-_TAIL:])) > 1
    if not (word_problem or ("=" in tail and _EQUATION.search(tail))):
        return None
    if (check := _CHECK.search(tail)) and _RESULT.search(tail, 0, check.start()):
        tail = tail[: check.start()]
    if not (results := list(_RESULT.finditer(tail))):
        return None
    ending = tail[results[-1].end() :]
    # Some give the result first, and then the working.
    opening = _OPENING.match(folded)
    numbers = _NUMBER.findall(opening[1]) if opening else []
    leads = len(numbers) == 1 and numbers[0] not in question and results[-1][0] == "="
    return f"{numbers[0]} ; {ending}" if leads and _is_bare_claim(folded, numbers[0]) else ending


def _is_bare_claim(folded: str, number: str) -> bool:
    return re.match(rf"[^\w-]{{0,4}}{re.escape(number)}", folded) is not None
