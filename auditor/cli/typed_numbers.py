"""Options that take numbers, and parsers for numbers as people type them.

The parsers read 1e6, 10^6, 2x10^15, 1,000,000, 70B and 5%, and raise ValueError with a remedy.
"""

import re
from collections.abc import Callable
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, DecimalException, Underflow
from functools import partial
from typing import Any

import click

from auditor.cli import options
from auditor.printable import one_line

# Within these, no formula of the bounds can overflow a float.
_LARGEST, _SMALLEST = Decimal("1e50"), Decimal("1e-50")
_LARGEST_CLASS = Decimal("1e1000000000000000")
_EXACT = Context(prec=60, Emax=MAX_EMAX, Emin=MIN_EMIN)
_EXACT.traps[Underflow] = True
_SUFFIXES = {"": 0, "%": -2, "k": 3, "m": 6, "b": 9, "t": 12}
_PLAIN = r"(?:[1-9]\d{0,2}(?:[,_\s]\d{3})+|\d+|(?=\.\d))(?:\.\d*)?(?:e[+-]?\d+)?"
_POWER = rf"(?:(?P<factor>{_PLAIN})\s?[x×*]\s?)?(?P<base>[1-9]\d*)\s?(?:\^|\*\*)\s?"
_NUMBER = (
    rf"(?P<sign>[+-]?)(?:{_POWER}(?P<exponent>[+-]?{_PLAIN})|(?P<plain>{_PLAIN}))"
    r"\s?(?P<suffix>[%kmbt]?)"
)
_MOST_CHARS = 1000


def number_option(
    *names: str, parse: Callable[[str], Any], metavar: str = "N", **settings: Any
) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Declare an option whose value, or each of whose values, is read by `parse`."""
    read = options.parsed_by(parse)

    def callback(context: click.Context, option: Any, given: Any) -> Any:
        if option.multiple:
            return [read(context, option, text) for text in given]
        return read(context, option, given)

    return click.option(*names, callback=callback, metavar=metavar, **settings)


share_option = partial(number_option, parse=options.parse_share, metavar="SHARE")
"""Declares an option for a share, which is written as in a config: 0.05 or 5%."""


def parse_count(text: str, least: int = 1) -> float:
    """Read a whole number. It comes back as an int, unless a float can't hold it exactly."""
    count = _whole(text, least, _LARGEST)
    return int(count) if count < 2**53 else float(count)


def parse_class_size(text: str) -> Decimal:
    """Read a count that may be beyond a float, as the 2^8e9 programs of one gigabyte are."""
    return _whole(text, 1, _LARGEST_CLASS)


def parse_amount(text: str) -> float:
    """Read a number that is not negative and not a percentage."""
    needed = f"a number from 0 to {_LARGEST:g}, such as 200 or 1.5e3"
    amount = _read(text, needed)
    if "%" in text or not 0 <= amount <= _LARGEST:
        raise _refusal(text, needed)
    return abs(float(amount))


def parse_probability(text: str, *, ends: bool = False) -> float:
    """Read a share strictly between 0 and 1, or with `ends` from 0 to 1."""
    span = "from 0 to 1" if ends else "strictly between 0 and 1"
    needed = f"a share {span}. For five percent, write 0.05 or 5%"
    share = _read(text, needed)
    if 0 < share < _SMALLEST:
        raise _refusal(text, f"a share of at least {_SMALLEST:g}")
    if not (share > 0 and float(share) < 1) and not (ends and 0 <= share <= 1):
        raise _refusal(text, needed)
    return abs(float(share))


def _whole(text: str, least: int, most: Decimal) -> Decimal:
    needed = f"a whole number from {least} to {most:g}, such as 1,000,000 or 1e6 or 10^6"
    count = _read(text, needed)
    # 50.000 is fifty thousand in much of the world, and is not how anyone writes fifty.
    unclear = "%" in text or re.fullmatch(r"\d+\.000", text.strip())
    if unclear or not least <= count <= most or count != count.to_integral_value():
        raise _refusal(text, needed)
    return count


def _read(text: str, needed: str) -> Decimal:
    parts = len(text) <= _MOST_CHARS and re.fullmatch(_NUMBER, text.strip().lower())
    if not parts:
        raise _refusal(text, needed)
    try:
        number = _decimal(parts["plain"] or parts["factor"] or "1")
        if parts["base"]:
            power = _EXACT.power(_decimal(parts["base"]), _decimal(parts["exponent"]))
            number = _EXACT.multiply(number, power)
        number = number.scaleb(_SUFFIXES[parts["suffix"]], _EXACT)
    except DecimalException:
        raise _refusal(text, needed) from None
    return number.copy_negate() if parts["sign"] == "-" else number


def _decimal(digits: str) -> Decimal:
    return _EXACT.create_decimal(re.sub(r"[,_\s]", "", digits))


def _refusal(text: str, needed: str) -> ValueError:
    return ValueError(f"`{one_line(text, 40)}` can't be used. Give {needed}")
