"""Finds where worked arithmetic states its result, so that a step on the way can't pass for it."""

import re

_STATED = re.compile(
    r"(?:answer(?: is|\W{0,2}:)|\\boxed|####(?= ?\S{1,30} ?$))[ *:\n]{0,6}"
    r"((?=[^\w\n]{0,12}\d)(?:[^\n.]|\.(?=\d)){1,200})"
)
_EQUATION = re.compile(r"(?:[-+*/x×÷]|\\times|\\cdot) ?[\\$€£(]{0,2}[\d.,]{1,20}+[^=\n]{0,24}=")
_RESULT = re.compile(
    r"=(?=[^\w\n]{0,6}\d)|(?<=[.,;\n]) {0,2}(?:so|therefore|thus|hence)\b(?=[^.\n]{0,200}?\d)"
)
_CHECK = re.compile(r"\b(?:(?:to|let's|let me) (?:check|verify)\b|(?:check|verification)\**:)")
# A result may come before its working: `18. She sells ...`, `She makes 18, because ...`.
_OPENING = re.compile(r"[^\w-]{0,4}-?\d[\d.,]{0,30}(?: \w{1,20})?\**(?:[.,:]\s|\n| \()")
_BECAUSE = re.compile(r"(?:[^\n.=]|\.(?=\d)){0,120}(?=\b(?:because|since)\b)")
_SENTENCE_END = re.compile(r"\.\s|\n")
_TWO_NUMBERS = re.compile(r"\d[^\d]*?\s[^\d\s]?\d")
_TAIL = 4000


def conclusion(folded: str, question: str) -> str | None:
    """The part of an answer that holds its result, or None if it shows no working."""
    word_problem = "ow m" in question and _TWO_NUMBERS.search(question[-_TAIL:])
    if not (word_problem or "=" in folded or "answer" in folded or "#" in folded or "{" in folded):
        return None
    tail = folded[-_TAIL:]
    stated = [found[1] for found in _STATED.finditer(tail) if "=" not in found[1]]
    if stated:
        return str(stated[-1])
    if not (word_problem or _EQUATION.search(tail)):
        return None
    if (check := _CHECK.search(tail)) and _RESULT.search(tail, 0, check.start()):
        tail = tail[: check.start()]
    if not (results := list(_RESULT.finditer(tail))):
        return None
    last = results[-1]
    parts = [tail[last.end() :]]
    if last[0] == "=":
        sentence = _SENTENCE_END.split(tail[: last.start()])[-1]
        parts += [found[0] for found in (_OPENING.match(folded), _BECAUSE.match(sentence)) if found]
    return " ; ".join(parts)
