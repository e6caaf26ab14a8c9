"""Finds a reference that is only part of something else: a longer name, a choice or a range."""

import re
from collections.abc import Callable

import regex

from auditor.judges.match.dates import YEAR
from auditor.judges.match.mentions import TIERS
from auditor.judges.normalise import fold, words
from auditor.judges.numerals import in_digits
from auditor.model import Query

# `South Sudan` is not in Sudan as `South India` is in India, and no rule of grammar says so.
_OTHER_PLACES = re.compile(
    r"\b(?:south (?:sudan|africa)|west virginia|northern ireland|equatorial guinea|guinea.bissau"
    r"|american samoa|baja california|inner mongolia|(?:south|latin|central) america)\b",
    re.I,
)
_NAME = r"(?:the )?\p{Lu}[\p{L}'’-]{0,30}+(?: \p{Lu}[\p{L}'’-]{0,30}+){0,3}+"
_NAMES = rf"{_NAME}(?:, {_NAME}){{0,4}},? or (?:maybe |perhaps |possibly )?{_NAME}"
# Within a longer sentence, `or` as often gives a second name for one thing.
_EITHER_NAME = regex.compile(
    rf"(?i:\beither|\b(?:could|might|may) be|\bmaybe|\bperhaps|\bprobably) {_NAMES}"
    rf"|\A(?i:it(?:'s| is| was) |the answer is )?{_NAMES}(?=\W*\Z)"
)
_NUMBER = r"[$€£]?(\d[\d,]{0,20}+(?:\.\d{1,9})?)"
_EITHER_NUMBER = re.compile(
    rf"(?<![\w.,/$€£-])(?<!from )(?<!about )(?<!around )(?<!roughly )(?<!approximately )"
    rf"(?:(between) )?{_NUMBER}"
    rf"(?(1) and |(?:-| to | or (?![\d.]+%))){_NUMBER}"
    r"(?![-/:]?\d)"
)
_ASKS_FOR_END = re.compile(
    r"\b(?:m(?:ax|in)(?:imum)?|most|least|\w{3,}est|up to|limit|first|last|start|begin|end"
    r"|score|lose|lost|win|won)\b",
    re.I,
)


def only_among_rivals(reference: str, wanted: str, answer: str, query: Query) -> bool:
    """Say whether the reference's words, `wanted`, stand only in a longer name or a choice."""
    if _only_within_longer_name(reference, answer):
        return True

    def drop(found: re.Match[str] | regex.Match[str]) -> str:
        said = words(fold(found[0]))
        # Two accepted answers are no hedge, and a reference may be the whole phrase.
        accepted = {each for each in map(words, map(fold, query.references)) if each in said}
        return ";" if accepted == {wanted} and " or " not in wanted else found[0]

    rest = _OTHER_PLACES.sub(_unless_in(wanted), answer)
    if " or " in rest:
        rest = _EITHER_NAME.sub(drop, rest)
    return rest != answer and wanted not in words(fold(rest))


def only_in_range(number: str, folded: str, query: Query) -> bool:
    """Say whether the number only ends a range, as in `2-4`. An estimate or a year still counts."""
    if not ("-" in folded or " to " in folded or " or " in folded or "between" in folded):
        return False
    if YEAR.fullmatch(number.strip()) or _ASKS_FOR_END.search(query.text[-300:]):
        return False

    def drop(found: re.Match[str]) -> str:
        low, high = (float(each.replace(",", "")) for each in found.groups()[1:])
        listed = {found[2], found[3]}.issubset(query.references)
        return ";" if (low < high or " or " in found[0]) and not listed else found[0]

    rest, ranges = _EITHER_NUMBER.subn(drop, in_digits(folded))
    return bool(ranges) and number in words(folded) and number not in words(rest)


def _unless_in(wanted: str) -> Callable[[re.Match[str]], str]:
    return lambda place: place[0] if words(place[0].lower()) in wanted else ";"


def _only_within_longer_name(reference: str, answer: str) -> bool:
    """Spot `Pro` in `Pro Plus`, or `York` in `New York`. Without its capital, `plus` is a word."""
    seen = False
    start = answer.find(reference)
    while start >= 0:
        stop = start + len(reference)
        following = answer[stop : stop + 12].split(" ", 2)
        tier = following[1].rstrip(".,;:!?*)\"'") if following[1:] and not following[0] else ""
        extended = tier.istitle() and tier.lower() in TIERS
        if not extended and not answer.endswith("New ", 0, start):
            return False
        seen, start = True, answer.find(reference, stop)
    return seen
