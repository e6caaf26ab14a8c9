"""Reads the numbers in a text by value, however a model or a person wrote them."""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from auditor.judges.normalise import fold, without_markup
from auditor.judges.numerals import OTHER_SCALES

_TYPESETTING = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        (r"<<[^<>\n]{0,200}>>", ""),  # A calculator's note, as GSM8K has them.
        (r"(?<=\d)(?:\{,\}|,\\!|\\[,;! ])(?=\d{3}(?!\d))", ","),
        (r"\{,\}", ","),
        (r"\^\{?\\circ\}?|\\(?:left|right|displaystyle|q?quad|[,;:! ()\[\]])", " "),
        (r"\\([$%])", r"\1"),
        (r"\\(?:text|math)bf\{([^{}]{0,200})\}", r"**\1**"),
        (r"\\(?:text|math|mbox)[a-z]{0,6}\{([^{}]{0,200})\}", r" \1 "),
        (r"(?<=\d)(?=\\[dtc]?frac)", " "),
        (r"\\[dtc]?frac ?(?:\{ ?(-?[\d.,]+) ?\}|(\d)) ?(?:\{ ?([\d.,]+) ?\}|(\d))", r"\1\2/\3\4"),
        (r"\^\{([-+]?\d{1,3})\}", r"^\1"),
        (r"\\(?:times|cdot)\b", "×"),
        (r"\\div\b", "÷"),
        (r"\\approx\b", "≈"),
        (r"(?i)(^\s?|answer(?: is|:) )\[(-?[\d.]{1,30})\](?=\.?\s*$)", r"\1\2"),  # No citation.
        (r"</?(?:b|strong)>|__", "**"),
        (r"[ \t]{2,}", " "),
    )
]
_PARTS = {"half": 2, "halves": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "tenth": 10}
SCALES = {"hundred": 2, "thousand": 3, "k": 3, "million": 6, "billion": 9, "trillion": 12}
SCALES |= OTHER_SCALES
# Each row is one unit. A pound may be money or weight, and `m` too many things.
_UNIT_ROWS = """
    km kilometer kilometre kph kmh; mile mi mph; meter metre; cm centimeter centimetre;
    mm millimeter millimetre; foot feet ft; inch inche; yard yd; kg kilogram kilo; g gram;
    mg milligram; ton tonne; ounce oz; £ gbp pound lb; liter litre; ml milliliter millilitre;
    gallon; second sec; minute min; hour hr h; day; week; month; year yr; kb kilobyte;
    mb megabyte; gb gigabyte; tb terabyte; $ usd dollar; € eur euro; ¥ yen; ₹ rs rupee; cent;
    °c celsius; °f fahrenheit
"""
_UNITS = {name: row[0] for row in map(str.split, _UNIT_ROWS.split(";")) for name in row}
_UNIT_BEFORE = re.compile(r"[$€£¥₹]|usd|eur|gbp")
_UNIT_AFTER = re.compile(r"\**[ -]?(?:degrees )?([$€£¥₹]|°?[a-z]+?(?=s?\b))")
_AMOUNT = re.compile(
    rf"""
    (?P<minus> (?<![a-z\d%)\]-]) (?<![\d%)]\ ) - | (?<![\d%)]\ ) \b(?:minus|negative)\ (?=[$\d]) )?
    (?: (?:[$€£¥₹₩]|\b(?:usd|eur|gbp|rs\.?))\ ? (?P<late_minus>-)? | (?<![a-z\d^_]) (?<!\d[.:]) )
    (?: (?P<clock> \d{{1,2}} (?::\d\d)++ (?!\d) | \d++ (?:\.\d++){{2,}} | \d++ (?:/\d++){{2,}}
                 | \d{{4}}-\d\d-\d\d )
      | (?: (?P<whole>\d{{1,9}}) \ (?:and\ )? (?=\d\d?/\d) )?
        (?P<digits> [1-9]\d{{0,2}} (?: (?:,\d\d(?=,))*+ (?:,\d{{3}}(?!\d))++ (?:\.\d++)?
                                     | (?:[ ']\d{{3}}(?![\d-]))++ (?:[.,]\d++)?
                                     | (?:\.\d{{3}})++ ,\d\d?(?!\d) )
                  | (?<!\d,) (?:0,\d++ | \d++,\d\d?) (?!,?\d)
                  | \d++ (?:\.\d++)?
                  | (?<![.)]) \.\d++ )
        (?: (?: e | \ ?[x×*·]\ ?10\^ ) (?P<exponent>[-+]?\d{{1,3}}) (?!\d)
          | \^ (?P<power>-?\d\d?) (?!\d)
          | \ ?/\ ? (?P<divisor>[1-9]\d{{0,30}}) (?![.,]?\d)
          | [ -] (?P<part>{"|".join(_PARTS)})s? (?=\ of\b|\ ?(?:[.,*}}]|$))
          | (?P<half>\ and\ a\ half)
        )?
        (?: \ ? (?P<scale>{"|".join(SCALES)})\b (?<!\ k) )?
        (?P<percent> \ ?(?:%|per\ ?cent\b) )?
        (?P<ordinal> (?:st|nd|rd|th)\b )?
    )""",
    re.X,
)
_DECIMAL_COMMA = re.compile(r"[\d. ']+,\d\d?|0,\d+")
_MOST_DIGITS = 200


class Amount(NamedTuple):
    text: str
    start: int
    end: int
    value: Fraction | None
    """None for what has digits but no one value: a time, a date, a range."""
    percent: bool = False
    ordinal: bool = False
    unit: str | None = None
    """Its unit or currency, if that is a well-known one."""


def plain(text: str) -> str:
    """Fold the text, and drop LaTeX and citation marks. Bold and `\\boxed` stay."""
    for pattern, replacement in _TYPESETTING:
        text = pattern.sub(replacement, text)
    return fold(without_markup(text))


def amounts(text: str, start: int = 0) -> Iterator[Amount]:
    """Yield the amounts in text that `plain` gave."""
    for found in _AMOUNT.finditer(text, start):
        percent, ordinal = bool(found["percent"]), bool(found["ordinal"])
        yield Amount(found[0], *found.span(), _value(found), percent, ordinal, _unit(found))


def _unit(found: re.Match[str]) -> str | None:
    if before := _UNIT_BEFORE.search(found[0]):
        return _UNITS[before[0]]
    after = _UNIT_AFTER.match(found.string, found.end())
    return _UNITS.get(after[1]) if after else None


def _value(found: re.Match[str]) -> Fraction | None:
    digits = found["digits"]
    if not digits or len(digits) > _MOST_DIGITS:
        return None
    if _DECIMAL_COMMA.fullmatch(digits):
        digits = digits.replace(".", "").replace(",", ".")
    value = Fraction(re.sub("[, ']", "", digits))
    if value and found["power"]:
        value **= int(found["power"])
    value /= int(found["divisor"] or _PARTS.get(found["part"], 1))
    value += int(found["whole"] or 0) + Fraction(bool(found["half"]), 2)
    value *= Fraction(10) ** (int(found["exponent"] or 0) + SCALES.get(found["scale"], 0))
    return -value if found["minus"] or found["late_minus"] else value
