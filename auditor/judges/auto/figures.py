"""Compares the figures in two texts, as the model takes 99.9 for 99.99, and not 8.74 for 8.7."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from auditor.judges.auto.passage import terms
from auditor.judges.numerals import in_digits

_SCALES = {"thousand": 3, "k": 3, "million": 6, "m": 6, "mn": 6, "billion": 9, "b": 9, "bn": 9}
_SCALES |= {"trillion": 12}
_FIGURE = re.compile(
    r"""
    (?P<currency> [$€£¥] \ ? )?
    (?<![\d.,:]) (?P<digits> (?: \d{1,3} (?:,\d{3}){1,6} | \d{1,18} ) (?:\.\d{1,9})? ) (?![.,:]?\d)
    (?: \ ? (?P<scale> thousand | [mb]illion | trillion | [mb]n | (?(currency)[kmb]|(?!)) ) \b )?
    (?P<percent> \ ?(?:%|per\ ?cent\b) )?
    (?= [ -]? (?P<next> [^\W\d]* ) )
    """,
    re.X | re.I,
)
_YEAR = re.compile(r"(?:1[5-9]|20)\d\d")
# What follows is part of a name, as in `Python 3.12`.
_NAME = re.compile(r"(?:\b(?!A(?:bout|pprox|round)|Roughly)[A-Z]\w*|\bv|\bversion(?: is)?)[ -]?$")
_UNIT_ASKED = re.compile(r"\bin (?:\S{1,3} )?(thousand|[mb]illion)s?\b", re.I)


class Figure(NamedTuple):
    text: str
    written: Decimal
    power: int
    """Of ten: 6 for millions, and -2 for a percentage."""
    step: Decimal
    """What its last digit is worth, or 0 if it can't be rounded."""
    kind: str
    """What it counts: `%`, `$`, `year`, or the stem of the word after it."""

    @property
    def value(self) -> Decimal:
        return self.written.scaleb(self.power)


class Change(NamedTuple):
    expected: str
    given: str
    swapped: bool
    """It stands in the other's place, and isn't just some figure of the same kind."""


def in_the_references_figures(answer: list[str], reference: str, question: str) -> list[str]:
    """Write each figure of the answer that rounds to one of the reference's as that one is written.

    A reference that is only a figure is in the unit that the question asks for.
    """
    asked = _UNIT_ASKED.search(question) if is_figure(reference) else None
    unit = asked[1] if asked else ""
    wanted = _figures(reference, unit)

    def rewritten(found: re.Match[str]) -> str:
        readings = {_figure(found), _figure(found, unit)}
        same = (each for each in wanted if any(_stands_for(given, each) for given in readings))
        return next((each.text for each in same), found[0])

    return [_FIGURE.sub(rewritten, sentence) for sentence in answer] if wanted else answer


def is_figure(text: str) -> bool:
    """Say whether a text is one figure and no more."""
    return bool(_FIGURE.fullmatch(text.strip(" .-")))


def changed_figure(answer: Sequence[str], reference: Sequence[str], question: str) -> Change | None:
    """Find a figure of the reference that the answer lacks, and gives another of its kind for.

    Both come as sentences. The other must be in the sentence that is most like the figure's own.
    """
    given = [_figures(_spelled_in_digits(sentence)) for sentence in answer]
    known = _figures(_spelled_in_digits(" ".join([*reference, question])))
    offered = {each for figures in given for each in figures}
    said, asked = list(map(terms, answer)), terms(question)
    changes = []
    for sentence in reference:
        missing = [
            each
            for each in _figures(_spelled_in_digits(sentence))
            if not any(_may_be(other, each) for other in offered)
        ]
        if not missing or not answer:
            continue
        wanted = terms(sentence)
        shared = [(len(each & wanted), len(each & asked)) for each in said]
        nearest = max(range(len(answer)), key=lambda at: (shared[at], at))
        is_alike = shared[nearest][0] >= len(wanted) / 2
        if len(reference) > 2 and not is_alike:
            continue  # The answer leaves out this part of a long reference.
        new = [each for each in given[nearest] if not any(_may_be(each, old) for old in known)]
        for figure in missing:
            if rivals := [each for each in new if each.kind == figure.kind]:
                lacking = sum(each.kind == figure.kind for each in missing)
                swapped = len(rivals) == lacking and (is_alike or len(answer) == 1)
                changes.append(Change(figure.text, rivals[0].text, swapped))
    return max(changes, key=lambda change: change.swapped, default=None)


def _spelled_in_digits(text: str) -> str:
    """Write `five` as `5`, but leave `2.5 million`, whose digits say how exact it is."""
    return re.sub(r"(?<!\d )\b[a-z][a-z -]*", lambda run: in_digits(run[0]), text)


def _figures(text: str, unit: str = "") -> list[Figure]:
    return [_figure(each, unit) for each in _FIGURE.finditer(text)]


def _figure(found: re.Match[str], unit: str = "") -> Figure:
    digits, scale = found["digits"], (found["scale"] or unit).lower()
    power = -2 if found["percent"] else _SCALES.get(scale, 0)
    # Spreadsheets pad `8.7` billions to `8.70`, and `20` to `20.00`.
    decimals = digits.partition(".")[2]
    step = Decimal(1).scaleb(power - len(decimals.rstrip("0") if unit else decimals))
    if found["percent"] or found["currency"]:
        kind = "%" if found["percent"] else "$"
    else:
        kind = "year" if _YEAR.fullmatch(found[0]) else min(terms(found["next"]), default="")
        is_named = _NAME.search(found.string, max(0, found.start() - 30), found.start())
        # A lone `3.1` may be a version, which `3.12` doesn't round to.
        if not scale and (is_named or (len(decimals) == 1 and found.string.rstrip(".") == digits)):
            step = Decimal(0)
    return Figure(found[0], Decimal(digits.replace(",", "")), power, step, kind)


def _stands_for(given: Figure, wanted: Figure) -> bool:
    """Say whether a figure is the wanted one. A whole number such as `5` or `$20` is exact."""
    if wanted.step == 1 or wanted.kind not in ("", given.kind):
        return False
    is_precise = given.step != 1 and len(given.written.as_tuple().digits) >= 3
    rounded = _rounds_to(given, wanted) or (is_precise and _rounds_to(wanted, given))
    return rounded or given.value == wanted.value


def _rounds_to(exact: Figure, rough: Figure) -> bool:
    if rough.written < 10 and rough.written == int(rough.written):
        return False  # 2.4% is not 2%.
    return 0 < exact.step < rough.step and abs(exact.value - rough.value) * 2 < rough.step


def _may_be(one: Figure, other: Figure) -> bool:
    """Say whether two figures could be the same one, rounded or with its unit left unsaid."""
    if one.written == other.written and not (one.power and other.power):
        return True
    if one.power == other.power and any(  # In many languages, 2.500 is 2500.
        first.written.as_tuple().exponent == -3 and first.written * 1000 == second.written
        for first, second in ((one, other), (other, one))
    ):
        return True
    comparable = one.kind == other.kind or not (one.kind and other.kind)
    rounded = comparable and (_rounds_to(one, other) or _rounds_to(other, one))
    return rounded or one.value == other.value
