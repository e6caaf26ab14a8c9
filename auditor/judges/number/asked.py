"""Reads the form in which a query asks for its figure: in millions, or to two decimals."""

import re
from fractions import Fraction

from auditor.judges.number.amounts import SCALES, Amount
from auditor.judges.number.final_number import is_equal
from auditor.judges.numerals import in_digits

_SCALE = re.compile(
    r"(?:\b(?:in|many) (?:\S{1,9} )?|(?:\(|usd|eur|gbp|[$€£]) ?)(thousand|[mb]illion|trillion)s?\b"
)
_PLACES = re.compile(r"\b(\d)[ -]decimal")
_NEAREST = re.compile(r"\bnearest (whole|integer|dollar|euro|percent|tenth|hundredth|cent)\b")
_PLACES_OF = {"tenth": 1, "hundredth": 2, "cent": 2}
_LONGEST_QUESTION = 1000


def sets_form(question: str) -> bool:
    """Say whether the question asks for a scale or a rounding. Most have no word for one."""
    has_cue = "illion" in question or "housand" in question or "ecimal" in question
    return (has_cue or "earest" in question) and _form(question) != (1, None)


def is_as_asked(said: Amount, wanted: Amount, question: str) -> bool:
    """Say whether `said` is `wanted` once it is scaled and rounded as the question asks."""
    if wanted.value is None:
        return False
    scale, step = _form(question)
    # A reference with more places than were asked for was not rounded.
    allowed = step / 2 if step and wanted.value % step == 0 else Fraction(0)
    scaled = wanted._replace(value=wanted.value * scale)
    return is_equal(said, wanted, allowed) or is_equal(said, scaled, allowed * scale)


def _form(question: str) -> tuple[int, Fraction | None]:
    """Give the scale that is asked for, and the step to round to."""
    question = question[-_LONGEST_QUESTION:].lower()
    scale, places = _SCALE.search(question), None
    if nearest := _NEAREST.search(question):
        places = _PLACES_OF.get(nearest[1], 0)
    elif "decimal" in question and (found := _PLACES.search(in_digits(question))):
        places = int(found[1])
    step = None if places is None else Fraction(1, 10**places)
    return 10 ** SCALES[scale[1]] if scale else 1, step
