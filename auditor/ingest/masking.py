"""Replaces e-mail addresses, card numbers and phone numbers in users' text.

When in doubt about nine digits or more it masks, which takes some order numbers too. It misses
spelled-out forms such as `ann [at] example.com`, digits that are spaced one by one, and short local
numbers with no word such as "call" before them.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterator
from functools import cache
from itertools import accumulate
from typing import Any
from urllib.parse import unquote

import regex

from auditor.model import MAX_NESTING

KINDS = ("email", "card", "phone")

_Span = tuple[int, int]
_MAX_PASSES = 8

# The quick test works on UTF-8. A byte that may begin another script's digit counts as a digit.
_DIGIT_BYTES = b"0123456789\xd9\xdb\xe0\xe1\xef"
_AS_ZEROS = bytes(48 if byte in _DIGIT_BYTES else 120 for byte in range(256))
_GAP_BYTES = b" \t\r\n().-/+_" + bytes(range(0x80, 0xC0)) + b"\xc2\xe2\xe3"

_ESCAPE = re.compile(
    r"%(?:0[9ad]|2[0-9a-f]|3[a-f]|40|5[b-f]|7[b-d]|[cd][0-9a-f]%[89ab][0-9a-f]"
    r"|e[0-9a-f](?:%[89ab][0-9a-f]){2})|(?-i:\\u[0-9a-fA-F]{4}|\\[nrt/])",
    re.I,
)
_UNUSUAL = re.compile(
    "[\xa0\xad\u2000-\u2015\u202a-\u202f\u2060-\u2069\u2212\u3000\uff01-\uff5e]|[^\\D0-9]|(?<=\\d)ー"
)

# These scripts put no space between an address and the words around it.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}ー]"
_LETTER = rf"[[\p{{L}}\p{{M}}]--{_UNSPACED}]"
_MAILBOX = regex.compile(
    rf"""(?rV1)[{_LETTER}\d_][{_LETTER}\d_.%+'’\-]*|{_UNSPACED}{{1,64}}|"[^"@\n]{{1,64}}\""""
)
_DOMAIN = regex.compile(
    rf"(?V1)(?![1-4]x\.(?:png|jpe?g|webp))(?:"
    rf"(?:[{_LETTER}\d_\-]{{1,63}}+\.){{1,8}}(?:xn--[a-z\d\-]+|{_LETTER}{{2,63}})"
    rf"|(?:[\w\-]{{1,63}}+\.){{1,8}}(?:{_LETTER}{{2,63}}|{_UNSPACED}{{2,6}})"
    r"|\[[\d.]{7,15}\])"
)
_AT = re.compile(r"@(?<=[^\s@]@)(?=[^\s@.]{1,63}+\.)")

_LONG_NUMBER = re.compile(r"[0-9](?:[ \t\r\n()./+_-]{0,4}+[0-9]){6,}+")
_MARGIN_CHARS = 36
"""Enough for the rest of a UUID, or for the words that introduce a number."""
_IDENTIFIER = re.compile(
    r"""(?=[0-9a-fi][-0-9a-fs ])(?<![0-9a-z])(?:
        [0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}             # A UUID
      | (?=[0-9a-f]{16})(?=\d*+[a-f]++\d++[a-f])[0-9a-f]++      # A hash
      | (?<!\+)97[89](?:[- ]?\d){10}                            # An ISBN
      | isbn(?:-10)?[^\d\n]{0,8}\d(?:[- ]?\d){8}[- ]?[\dx]
      | (?<!\+)1[5-9]\d{11}                                     # Milliseconds since 1970
      | (?<!\+)20\d\d(?:0\d|1[012])[0-3]\d[T_-]?[0-2]\d[0-5]\d[0-5]\d
    )(?![0-9a-z])""",
    re.I | re.X,
)
_CARD_GAP = r"[ \t\r\n./+_-]{1,3}"
_CARD = re.compile(
    rf"(?=[1-9]\d{{3}})(?<!\d)(?!(?:19|20)\d\d\D)(?<!\d\.)(?=(?:\d(?:{_CARD_GAP})?+){{13}})"
    rf"\d{{4,23}}+(?:{_CARD_GAP}\d{{4,13}}+(?!\d)){{0,3}}(?:{_CARD_GAP}\d{{1,3}}+(?!\d))?(?!\d)"
)
_CARD_LENGTHS = (16, 15, 19, 18, 17, 14, 13)
_DOUBLED = bytes.maketrans(b"0123456789", b"0246813579")

_GAP = r"(?: ?[-/] ?|\.| {1,2}|\+| ?\( ?| ?\)[ .+-]{0,2})"
_INTERNATIONAL = re.compile(
    rf"(?=[(+])(?:\((?=\+\d{{1,3}}\)))?(?<![\d)])"
    rf"\+[1-9](?:(?:{_GAP}|\) \()?\d){{7,14}}(?!:?\d)"
)
_NORTH_AMERICAN = re.compile(
    r"(?=[(1-9])(?<![\d+])(?<!\d[-./])(?:1[ .+-]?)?"
    r"(?:\([2-9]\d\d\)[ .+-]?|(?<!\d\d )[2-9]\d\d[ .+-])"
    r"\d{3}[ .+-]\d{4}(?![-.]?\d)"
)
_DAY, _YEAR, _OCTET = r"[0-3]?\d", r"(?:1\d|20)\d\d", r"(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)"
_AMOUNT = r"(?:[1-9]\d{0,2}(?:[ .,]\d{3}){1,5}|[1-9]\d{0,14})(?:[.,]\d\d?)?"
_QUANTITY = re.compile(
    rf"""(?=[\d$€£¥₹₩])(?<!\d)(?:
        [0-2]?\d:[0-5]\d(?::[0-5]\d(?:[.,]\d{{1,9}})?)?(?!\d)                   # A time
      | (?:[$€£¥₹₩]\ ?|(?<=USD\ |EUR\ |GBP\ )){_AMOUNT}(?!\d|-\d+-)             # A price
      | (?<!\d[-./])(?<!\b0\d\ )(?:
          {_AMOUNT}\ ?(?:[€£¥₹₩円元원]|(?:USD|EUR|GBP|dollars|euros|km)\b)(?!\d)
        | (?:{_YEAR}([-./])[01]?\d\1{_DAY}|{_DAY}([-./]){_DAY}\2(?:{_YEAR}|\d\d))   # A date
          (?!\d|\1\d\d(?![-./\d])|\2\d\d?(?![/\d])(?!-\d\d-))
        | (?:{_OCTET}(?:\.{_OCTET}){{3}}                                        # An IP address
          | [1-9]\d{{0,3}}(?:\.\d{{1,5}})?\.\d(?:\.\d{{1,6}}){{1,2}}            # A version
          | [1-9]\d{{0,2}}(?:,\d{{3}}){{1,6}}(?:\.\d+)?
          | (?![2-9]\d\d\.\d{{7}}(?!\d))(?:0|[1-9]\d{{0,8}})\.\d++                # A decimal
          )(?!\.?\d)
    ))""",
    re.X,
)
_RUN = re.compile(rf"(?=[(\d])(?:\((?=\d{{1,5}}\)))?\d++(?:{_GAP}\d++)*+")
_DIGITS = re.compile(r"\d+")
_YEARS = re.compile(rf"{_YEAR}(?:\D+{_YEAR}|[-/]\d\d)+")
_ROUND = re.compile(r"[1-9]\d*00\D+[1-9]\d*00|[1-9]\d{0,2}(?:[ .]\d{3})*[ .]000|[1-9]\d{0,3}0{6,}")
_THOUSANDS = re.compile(r"[1-9](?:[ .]\d{3})+")
_SHORT_PHONE = re.compile(r"[2-9]\d\d-(?!1|20|\d\d00)\d{4}|\(\d{2,3}\).*|0[1-9]\d?[ -]\d{3} ?\d+")
_PHONE_CUE = re.compile(
    r"(?:(?<!\[)phone|\b(?:t[eé]l|tlf|call|ring\b|dial\b|text me|mobil|m[oó]vil|cell\b|fax|whatsapp"
    r"|reach me|my number|contact)|电话|電話|手机|手機|携帯|전화|тел)[^\d\]\n]{0,20}$",
    re.I,
)
_ORDER_CUE = re.compile(
    r"(?:\b(?:order|invoice|ticket|ref|sku)(?: number| no| id| is)*|(?<!phone )#)[ :.#-]*$", re.I
)
_TIME_CUE = re.compile(r"(?:timestamp|epoch|unix|created|_at)[^\d\]\n]{0,12}$", re.I)


def mask(text: str, kinds: Collection[str] = KINDS) -> str:
    """Replace each of the `kinds` with its name in brackets. With none, return `text` itself."""
    for _ in range(_MAX_PASSES):  # Masking one thing can lay bare another that it touched.
        masked = _mask_once(text, kinds)
        if masked is text:
            break
        text = masked
    return text


def mask_value(value: Any, change: Callable[[str], str]) -> Any:
    """Apply `change` to the keys, strings and long whole numbers of a JSON value.

    A number that changes becomes text. What nests deeper than MAX_NESTING is left out.
    """
    return _changed(value, change, MAX_NESTING)


def _changed(value: Any, change: Callable[[str], str], spare_levels: int) -> Any:
    if isinstance(value, str):
        return change(value)
    if isinstance(value, int | float):
        if not 10**6 <= abs(value) < 10**23 or value % 1:
            return value
        digits = str(int(value))
        return value if (changed := change(digits)) == digits else changed
    if not isinstance(value, dict | list | tuple):
        return value
    if not spare_levels:
        return "[too deep]"
    if not isinstance(value, dict):
        return [_changed(item, change, spare_levels - 1) for item in value]
    result: dict[str, Any] = {}
    for key, item in value.items():
        name = change(key)
        while name in result:  # Two addresses as keys would otherwise become one.
            name += f" {len(result) + 1}"
        result[name] = _changed(item, change, spare_levels - 1)
    return result


def _mask_once(text: str, kinds: Collection[str]) -> str:
    has_escapes = ("%" in text or "\\" in text) and _ESCAPE.search(text)
    plain = _ESCAPE.sub(_unescaped, text) if has_escapes else text
    has_address = "email" in kinds and ("@" in plain or "＠" in plain)
    zeros = plain.encode("utf-8", "replace").translate(_AS_ZEROS, _GAP_BYTES)
    has_number = b"0000000" in zeros
    if not (has_address or has_number):
        return text

    if not plain.isascii():
        plain = _UNUSUAL.sub(lambda found: _usual(found[0]), plain)
    masked = [(*span, "[email]") for span in _addresses(plain)] if has_address else []
    if has_number and ("card" in kinds or "phone" in kinds):
        plain = _hidden(plain, [(start, end) for start, end, _ in masked])
        for left, right in _around_numbers(plain):
            found = _numbers(plain[left:right], kinds)
            masked += [(left + start, left + end, f"[{kind}]") for start, end, kind in found]
    if not masked:
        return text
    if has_escapes:
        place = _places_in(text)
        masked = [(place(start), place(end), label) for start, end, label in masked]
    return _replaced(text, sorted(masked))


def _around_numbers(text: str) -> list[_Span]:
    """Find the stretches that hold long numbers, so that the slower patterns skip the rest."""
    spans: list[_Span] = []
    for found in _LONG_NUMBER.finditer(text):
        left = max(0, found.start() - _MARGIN_CHARS)
        if spans and left <= spans[-1][1]:
            left = spans.pop()[0]
        spans.append((left, found.end() + _MARGIN_CHARS))
    return spans


def _numbers(text: str, kinds: Collection[str]) -> Iterator[tuple[int, int, str]]:
    for kind, find in _STEPS:
        if spans := list(find(text)):
            yield from ((start, end, kind) for start, end in spans if kind in kinds)
            text = _hidden(text, spans)
            if not _LONG_NUMBER.search(text):
                return


def _hidden(text: str, spans: list[_Span]) -> str:
    return _replaced(text, [(start, end, "]" * (end - start)) for start, end in spans])


def _replaced(text: str, spans: list[tuple[int, int, str]]) -> str:
    pieces: list[str] = []
    done = 0
    for start, end, label in spans:
        pieces += text[done:start], label
        done = end
    return "".join(pieces) + text[done:]


def _unescaped(found: re.Match[str]) -> str:
    """Give the one character that an escape stands for."""
    escape = found[0]
    if escape[0] == "%":
        return unquote(escape)[0]
    return chr(int(escape[2:], 16)) if escape[1] == "u" else "/" if escape[1] == "/" else "\n"


def _places_in(text: str) -> Callable[[int], int]:
    """Make a function that turns a position in the unescaped text into one in `text`."""
    ends, shifts = [], [0]
    for found in _ESCAPE.finditer(text):
        shifts.append(shifts[-1] + len(found[0]) - 1)
        ends.append(found.end() - shifts[-1])
    return lambda position: position + shifts[bisect_right(ends, position)]


@cache
def _usual(char: str) -> str:
    """Give the ASCII character that another digit, dash, space or full-width form stands for."""
    if char.isdecimal():
        return str(int(char))
    if "！" <= char <= "～":
        return chr(ord(char) - ord("！") + ord("!"))
    return "-" if char in "\xad‐‑‒–—―−ー" else " "


def _addresses(text: str) -> Iterator[_Span]:
    done = 0
    for at in _AT.finditer(text):
        if (domain := _DOMAIN.match(text, at.end())) and (
            mailbox := _MAILBOX.match(text, done, at.start())
        ):
            yield mailbox.start(), domain.end()
            done = domain.end()
        done = max(done, at.end())


def _cards(text: str) -> Iterator[_Span]:
    position = 0
    while found := _CARD.search(text, position):
        start = found.start()
        groups = list(_DIGITS.finditer(text, start, found.end()))
        digits = "".join([group[0] for group in groups]).encode()
        lengths = accumulate(len(group[0]) for group in groups)
        ends = {length: group.end() for length, group in zip(lengths, groups, strict=True)}
        position = groups[0].end()
        if position - start in (19, 20, 23):  # Its CVC or expiry was typed with no gap.
            ends[16] = position
        shortest = 15 if text[start - 1 : start] == "+" else 13
        for length in _CARD_LENGTHS:
            if length in ends and length >= shortest and _passes_luhn(digits[:length]):
                position = ends[length]
                yield start, position
                break


def _passes_luhn(digits: bytes) -> bool:
    total = sum(digits[::-2]) + sum(digits[-2::-2].translate(_DOUBLED))
    return (total - ord("0") * len(digits)) % 10 == 0


def _national_phones(text: str) -> Iterator[_Span]:
    for run in _RUN.finditer(text):
        if len(run[0]) >= 7 and _is_phone(
            run[0], text[max(0, run.start() - _MARGIN_CHARS) : run.start()]
        ):
            yield run.span()


def _is_phone(run: str, before: str) -> bool:
    """Tell whether digits with gaps between them are a phone number or several in a row."""
    sizes = list(map(len, _DIGITS.findall(run)))
    digits = sum(sizes)
    if digits < 7:
        return False
    if digits > 15:
        # A mistyped card and an IBAN come in fours, and a serial number has no spaces.
        is_several = " " in run or "/" in run
        is_in_fours = sum(size != 4 for size in sizes) <= 2 and sizes.count(4) >= 4
        if not is_several or is_in_fours or (max(sizes) > 15 and len(sizes) < 3):
            return False
    if _YEARS.fullmatch(run) or _ROUND.fullmatch(run) or _THOUSANDS.fullmatch(run):
        return False
    if digits < 9:
        is_likely = _SHORT_PHONE.fullmatch(run) or _PHONE_CUE.search(before)
        return bool(is_likely) and not _ORDER_CUE.search(before)
    is_unlikely = max(sizes) <= 2 or "+" in run or (run[0] == "1" and _TIME_CUE.search(before))
    return run[0] in "0(" or not is_unlikely or bool(_PHONE_CUE.search(before))


def _matches(pattern: re.Pattern[str]) -> Callable[[str], Iterator[_Span]]:
    return lambda text: (found.span() for found in pattern.finditer(text))


# Each step hides what it finds from the later ones. Those with no kind find what is left alone.
_STEPS: tuple[tuple[str, Callable[[str], Iterator[_Span]]], ...] = (
    ("", _matches(_IDENTIFIER)),
    ("card", _cards),
    ("phone", _matches(_INTERNATIONAL)),
    ("phone", _matches(_NORTH_AMERICAN)),
    ("", _matches(_QUANTITY)),
    ("phone", _national_phones),
)
