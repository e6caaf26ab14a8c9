"""Finds the result of worked arithmetic, so that a step on the way can't pass for it."""

import re

from auditor.judges.match.dates import YEAR
from auditor.judges.number.amounts import amounts, plain
from auditor.judges.number.asked import is_as_asked
from auditor.judges.number.final_number import final_number, is_equal, marked_number, values_in

_EQUATION = re.compile(
    r"(?:[-+*/x×÷]|\\times|\\cdot|\\div) ?[\\$€£({]{0,2}[\d.,]{1,20}+[^=\n]{0,24}="
)
# Facts with numbers in them, and then a question.
_WORD_PROBLEM = re.compile(r"\d\D*?[.,]\s.{0,300}?\b(?:how|what|calculate|find)\b", re.I | re.S)
_CONCLUDES = re.compile(
    r"[.,;\n][ *]{0,3}(?:so|therefore|thus|hence|(?:in )?total|altogether|that(?:'s| is| means))\b"
)
# A result may come before its working: `18. She sells ...`.
_OPENING = re.compile(r"[^\w-]{0,4}-?\d[\d.,]{0,30}(?: \w{1,20})?\**(?:[.,:]\s|\n| \()")
_CODE = re.compile(r" 0\d|.*\.\d+\.")
_TAIL = 4000
_LONGEST_PROBLEM = 600
"""A longer query holds a passage, whose numbers are not there to be worked on."""


def figure_as_asked(reference: str, answer: str, question: str) -> str | None:
    """Find the answer's final number, if it is the reference once scaled and rounded as asked."""
    said = final_number(plain(answer[-_TAIL:]), values_in(plain(question[-_TAIL:])))
    wanted = next(amounts(plain(reference)), None)
    return said.text if said and wanted and is_as_asked(said, wanted, question) else None


def concludes_with(number: str, folded: str, question: str) -> bool | None:
    """Say whether the answer's result is the number; None if it has no result and no working."""
    tail = folded[-_TAIL:]
    concludes = _CONCLUDES.search(tail)
    is_worked = ("=" in tail and _EQUATION.search(tail)) or (
        concludes and len(question) <= _LONGEST_PROBLEM and _WORD_PROBLEM.search(question)
    )
    # A year is seldom the first number in `The answer is 2 September 1945`.
    is_year = YEAR.fullmatch(number.strip())
    is_marked = ("answer" in tail or "#" in tail or "{" in tail) and not is_year
    if not (is_worked or is_marked) or _CODE.match(number):
        return None
    text = plain(tail)
    if not (result := marked_number(text)) and is_worked:
        opening = None if concludes else _OPENING.match(folded)
        result = final_number(opening[0] if opening else text, values_in(plain(question[-_TAIL:])))
    wanted = next(amounts(number), None)
    return is_equal(result, wanted) if result and wanted else None
