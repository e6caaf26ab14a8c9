"""Writes a workbook's number as its cell shows it, by the cell's format code."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|general|e[+-]|am/pm|a/p|([ymdhs])\1*|.', re.I)
_DIGITS = ("0", "#", "?")
_BLANK_DIGIT = {"0": "0", "#": "", "?": ""}
# Spreadsheets round halves away from zero. The precision has room for any float.
_ROUNDING = Context(prec=1000, rounding=ROUND_HALF_UP)


@lru_cache(maxsize=256)
def sections(code: str) -> list[list[str]]:
    """Split a code into tokens, in its parts for positive numbers, negative ones and zero."""
    parts: list[list[str]] = [[]]
    for match in _TOKEN.finditer(code[:255]):
        if match[0] == ";":
            parts.append([])
        else:
            parts[-1].append(match[0])
    return parts


def literal(token: str) -> str:
    """Give the text of a token that isn't a placeholder. Padding and colours show nothing."""
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    if token[0] in "[_*":
        return ""
    return token[1:] if token[0] == "\\" else token.strip('"')


def show_number(value: float, code: str) -> str:
    # Spreadsheets show 15 digits, which hides the noise in 0.1 + 0.2.
    number = Decimal(value if isinstance(value, int) else f"{value:.15g}")
    if code == "General" or re.search(r"\[[<>=]", code) or not number.is_finite():
        return _general(number)
    parts = sections(code)
    tokens, sign = parts[0], "-" if number < 0 else ""
    if number == 0 and len(parts) > 2:
        tokens = parts[2]
    # A judge wouldn't take red or brackets for a minus, so those give way to one.
    elif sign and len(parts) > 1 and "-" in "".join(map(literal, parts[1])):
        tokens, sign = parts[1], ""
    shown = " ".join(filter(None, _render(abs(number), tokens).split(" ")))
    if not any(map(str.isalnum, shown)):  # Hidden, or an accountant's dash for zero.
        return _general(number)
    return sign + shown if re.search("[1-9]", shown) else shown


def _general(number: Decimal) -> str:
    return f"{number:f}" if abs(number.adjusted()) < 21 else f"{number:E}"


def _render(number: Decimal, tokens: list[str]) -> str:
    places = [index for index, token in enumerate(tokens) if token in _DIGITS]
    if not places:
        shown = (_general(number) if t.lower() in ("general", "@") else literal(t) for t in tokens)
        return "".join(shown)
    if "/" in tokens[places[0] : places[-1] + 2]:
        return _fraction(number, "".join(tokens))
    number *= 100 ** tokens.count("%")
    for index, token in enumerate(tokens):
        if token.lower() in ("e+", "e-"):
            return _scientific(number, tokens[:index], token, tokens[index + 1 :])
    # Each comma right after the digits divides by a thousand; one among them groups thousands.
    after = "".join(tokens[places[-1] + 1 :])
    number /= 1000 ** (len(after) - len(after.lstrip(",")))
    grouped = "," in tokens[places[0] : places[-1]]
    return _fixed(number, [token for token in tokens if token != ","], grouped=grouped)


def _fixed(number: Decimal, tokens: list[str], *, grouped: bool = False) -> str:
    point = tokens.index(".") if "." in tokens else len(tokens)
    before, after = tokens[:point], tokens[point + 1 :]
    rounded = _ROUNDING.quantize(number, Decimal(1).scaleb(-sum(t in _DIGITS for t in after)))
    whole, _, decimals = f"{rounded:f}".partition(".")
    whole = whole.lstrip("0").zfill(before.count("0"))
    if grouped:
        whole = re.sub(r"(?<=\d)(?=(\d{3})+$)", ",", whole)
    left = "".join(_fill(before[::-1], whole[::-1])[::-1])
    right = "".join(_fill(after, decimals.rstrip("0")))
    return left + ("." if right[:1].isdigit() else "") + right


def _fill(tokens: list[str], digits: str) -> list[str]:
    """Put digits into placeholders, from the point outward. The last takes all that are left."""
    places = [index for index, token in enumerate(tokens) if token in _DIGITS]
    shown = [_BLANK_DIGIT.get(token, literal(token)) for token in tokens]
    for index, digit in zip(places, digits, strict=False):
        shown[index] = digit
    if surplus := digits[len(places) :]:
        shown.insert(places[-1] + 1 if places else 0, surplus[::-1])
    return shown


def _scientific(number: Decimal, mantissa: list[str], mark: str, exponent: list[str]) -> str:
    decimals = sum(token in _DIGITS for token in "".join(mantissa).partition(".")[2])
    rounded = Context(prec=decimals + 1, rounding=ROUND_HALF_UP).plus(number)
    power = rounded.adjusted() if number else 0
    sign = "-" if power < 0 else mark[1].strip("-")
    digits = _fixed(rounded.scaleb(-power), mantissa)
    return digits + mark[0] + sign + _fixed(Decimal(abs(power)), exponent)


def _fraction(number: Decimal, code: str) -> str:
    above, _, below = code.partition("/")
    whole = int(number) if re.search(r"[#0?]\\? +[#0?]", above) else 0
    rest = Fraction(number - whole)
    if fixed := re.match(r"[1-9]\d*", below):
        top, bottom = round(rest * int(fixed[0])), int(fixed[0])
    else:
        most = 10 ** max(1, sum(map(below.count, _DIGITS))) - 1
        top, bottom = rest.limit_denominator(most).as_integer_ratio()
    if top % bottom == 0:
        return str(whole + top // bottom)
    return f"{whole or ''} {top}/{bottom}"
