"""Compares the figures in two texts, as the model takes 99.9 for 99.99, and not 8.74 for 8.7."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from auditor.judges.auto.passage import terms
from auditor.judges.normalise import fold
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
_UNIT_ASKED = re.compile(r"\b(thousand|[mb]illion)s\b", re.I)


class Figure(NamedTuple):
    text: str
    value: Decimal
    step: Decimal
    """What its last digit is worth."""
    kind: str
    """What it counts: `%`, `$`, `year`, or the stem of the word after it."""


class Change(NamedTuple):
    expected: str
    given: str
    swapped: bool
    """It stands in the other's place, and is not just one figure of several."""


def in_the_references_figures(answer: str, reference: str, question: str) -> str:
    """Write each figure of the answer that rounds to one of the reference's as that one is written.

    A whole number such as `5` or `$20` is exact, so nothing rounds to it.
    """
    wanted = _figures(reference, question)

    def rewritten(found: re.Match[str]) -> str:
        given = _figure(found)
        for each in wanted:
            fits = each.kind == given.kind or (not each.kind and given.kind != "year")
            if fits and (each.value == given.value or (each.step != 1 and _rounds_to(given, each))):
                return each.text
        return found[0]

    return _FIGURE.sub(rewritten, answer) if wanted else answer


def changed_figure(answer: Sequence[str], reference: Sequence[str], question: str) -> Change | None:
    """Find a figure of the reference that the answer lacks, and gives another of its kind for.

    Both come as sentences. The other must be in the sentence that is most like the figure's own.
    """
    given = [_figures(_spelled_in_digits(sentence)) for sentence in answer]
    known = _figures(_spelled_in_digits(" ".join([*reference, question])))
    changes = []
    for sentence in reference:
        missing = [
            each
            for each in _figures(_spelled_in_digits(sentence))
            if not any(_may_be(other, each) for figures in given for other in figures)
        ]
        if not missing or not answer:
            continue
        wanted = terms(sentence)
        nearest = max(range(len(answer)), key=lambda at: len(terms(answer[at]) & wanted))
        new = [each for each in given[nearest] if not any(_may_be(each, old) for old in known)]
        for figure in missing:
            if rivals := [each for each in new if each.kind == figure.kind]:
                lacking = sum(each.kind == figure.kind for each in missing)
                changes.append(Change(figure.text, rivals[0].text, len(rivals) <= lacking))
    return max(changes, key=lambda change: change.swapped, default=None)


def _spelled_in_digits(text: str) -> str:
    """Write `five` as `5`, but leave `2.5 million`, whose digits say how exact it is."""
    return re.sub(r"(?<![\d ]) *\b[a-z][a-z -]*", lambda run: in_digits(run[0]), fold(text))


def _figures(text: str, question: str = "") -> list[Figure]:
    """Read a text's figures. A lone one is in the unit that the question asks for."""
    found = list(_FIGURE.finditer(text))
    unit = _UNIT_ASKED.search(question) if len(found) == 1 else None
    return [_figure(each, unit[1] if unit else "") for each in found]


def _figure(found: re.Match[str], scale: str = "") -> Figure:
    written = Decimal(found["digits"].replace(",", ""))
    power = -2 if found["percent"] else _SCALES.get((found["scale"] or scale).lower(), 0)
    if found["percent"] or found["currency"]:
        kind = "%" if found["percent"] else "$"
    else:
        kind = "year" if _YEAR.fullmatch(found[0]) else min(terms(found["next"]), default="")
    decimals = len(found["digits"].partition(".")[2].removesuffix("00"))
    return Figure(found[0], written.scaleb(power), Decimal(1).scaleb(power - decimals), kind)


def _rounds_to(exact: Figure, rough: Figure) -> bool:
    return exact.step < rough.step and abs(exact.value - rough.value) * 2 <= rough.step


def _may_be(one: Figure, other: Figure) -> bool:
    """Say whether two figures could be one, rounded or in another unit: the model then decides."""
    for power in (0, 2, -2, 3, -3, 6, -6, 9, -9):
        scaled = one._replace(value=one.value.scaleb(power), step=one.step.scaleb(power))
        if power and scaled.step != other.step and one.step == other.step:
            continue  # Written in the same way, so 10 is not 1,000.
        if scaled.value == other.value:
            return True
        rough, exact = sorted((scaled, other), key=lambda each: -each.step)
        if not power and _rounds_to(exact, rough):
            return True
    return False
