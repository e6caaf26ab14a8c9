"""A workbook's cell as the text that a person sees in it."""

import re
from datetime import MAXYEAR, date, datetime, time, timedelta
from typing import Any

from auditor.holdout.number_formats import literal, sections, show_number

MOST_CELL_CHARS = 30_000  # A spreadsheet's cell holds 32,767.
# How a workbook writes a control character, or an underscore that would look like one.
_ESCAPE = re.compile(r"_x(00[01][0-9A-Fa-f]|005F)_")
_LINE_END = re.compile(r"\r\n?")
_DAY_ZERO = datetime.combine(date(1899, 12, 30), time())
_ELAPSED = re.compile(r"\[(h+|m+|s+)\]")
_SECONDS_IN = {"h": 3600, "m": 60, "s": 1}
# What these show depends on the computer that opens the file.
_REGIONAL = re.compile(r"mm-dd-yy$|m/d/yy h:mm$|\[\$-(F800|F400|x-sys)", re.I)
_OTHER_LANGUAGE = re.compile(r"\[\$-(?![0-9a-f]*09\]|en)[^\]]*\].*(mmm|ddd)", re.I)


def with_line_feeds(text: str) -> str:
    """End each line with a line feed, as every reader of a hold-out does."""
    return _LINE_END.sub("\n", text)


def cut_to_fit(text: str) -> str:
    """Cut a text that is too long for a cell, and say so at its end."""
    return text if len(text) <= MOST_CELL_CHARS else text[:MOST_CELL_CHARS] + " [cut]"


def show_cell(value: Any, code: str) -> str:
    """Write a cell's value as its number format, `code`, shows it."""
    if isinstance(value, str):
        return with_line_feeds(_ESCAPE.sub(lambda match: chr(int(match[1], 16)), value)).strip()
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return show_number(value, code)
    return _show_moment(value, code).strip()


def _show_moment(value: date | time | timedelta, code: str) -> str:
    if isinstance(value, timedelta):
        if value < timedelta(0):
            return "-" + _show_moment(-value, code)
        moment = _DAY_ZERO + value
    elif isinstance(value, time):
        moment = datetime.combine(_DAY_ZERO, value)
    else:
        moment = value if isinstance(value, datetime) else datetime.combine(value, time())
    if code == "General" or _REGIONAL.match(code) or _OTHER_LANGUAGE.match(code):
        day = "" if isinstance(value, time) else "yyyy-mm-dd"
        code = day + (" hh:mm" if "h" in code.lower() else "") + (":ss" if "ss" in code else "")
    tokens = sections(code)[0]
    # Times are stored as fractions of a day, so a whole second may fall just short.
    if "0" not in tokens and moment.year < MAXYEAR:
        moment += timedelta(milliseconds=500)
    return "".join(_show_token(moment, tokens, index) for index in range(len(tokens)))


def _show_token(moment: datetime, tokens: list[str], index: int) -> str:
    token = tokens[index].lower()
    size = len(token)
    if token in ("am/pm", "a/p"):
        return tokens[index].upper().split("/")[moment.hour >= 12]
    if _ELAPSED.fullmatch(token):
        return f"{(moment - _DAY_ZERO) // timedelta(seconds=_SECONDS_IN[token[1]]):0{size - 2}}"
    match token[0]:
        case "y":
            return f"{moment.year}" if size > 2 else f"{moment:%y}"
        case "m" | "d" if size > 2:
            names = {"mmm": "%b", "ddd": "%a"}
            return moment.strftime(names.get(token, "%B" if token[0] == "m" else "%A"))
        case "m":
            return f"{moment.minute if _is_minutes(tokens, index) else moment.month:0{size}}"
        case "h" if any(other.lower() in ("am/pm", "a/p") for other in tokens):
            return f"{moment.hour % 12 or 12:0{size}}"
        case "d" | "h" | "s" as unit:
            amount = {"d": moment.day, "h": moment.hour, "s": moment.second}[unit]
            return f"{amount:0{size}}"
        case "0":
            return f"{moment:%f}"[tokens[:index].count("0") :][:1]
    return literal(tokens[index])


def _is_minutes(tokens: list[str], index: int) -> bool:
    """Say whether this `m` means minutes, as after hours or before seconds, and not the month."""

    def units(part: list[str]) -> str:
        found = (re.fullmatch(r"\[?([ymdhs])\1*\]?", token.lower()) for token in part)
        return "".join(match[1] for match in found if match)

    return units(tokens[:index]).endswith("h") or units(tokens[index + 1 :]).startswith("s")
