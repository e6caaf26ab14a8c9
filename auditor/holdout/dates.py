"""Settles references that are dates in a form that reads two ways, or refuses them."""

import re
from datetime import date, timedelta

from auditor.holdout.rows import Row, RowError
from auditor.settings.holdout import HoldoutSettings

_PART = r"(0?[1-9]|1[0-2])"
# A year of two digits counts only between slashes: `10-11-12` is as likely a part's number.
_DATE = re.compile(
    rf"(?<![\w/.-]){_PART}([-/.]){_PART}\2([12]\d{{3}}|(?<=/)\d\d)(?![-/.]?\w)", re.ASCII
)
_has_a_middle = re.compile(r"[-/.]\d\d?[-/.]").search  # Every reference meets this quick test.
_SERIAL = re.compile(r"([1-5]\d{4})(\.0+)?", re.ASCII)
_ASKS_A_DATE = re.compile(
    r"(^|[.?!,:] )\W*((since|until|by|from) )?(when|wann|quand|cuándo|quando)\b"
    r"|\b((what|which) (day|date)|(what|which)('s| is| was) (\w+ ){0,4}(date|deadline|birthday)"
    r"|date of|datum|fecha|quelle date)\b|date\W*$|언제|いつ|什么时候",
    re.I,
)
_DAY_ZERO = date(1899, 12, 30)
_FIRST_SHORT_YEAR = 1969
SET_THE_ORDER = "Set `holdout.dates` to day_first, month_first or as_written"


def settled(
    references: tuple[str, ...], asked: str, settings: HoldoutSettings, row: Row
) -> tuple[str, ...]:
    """Return the references, with such dates also written year first."""
    if not any(map(may_be_unsettled, references)):
        return references
    found = (one for each in references for one in _readings(each, asked, settings, row))
    return tuple(dict.fromkeys(found))


def may_be_unsettled(reference: str) -> bool:
    return bool(_has_a_middle(reference) or _SERIAL.fullmatch(reference))


def has_two_way_date(reference: str) -> bool:
    """Say whether the judges can't tell a date's day from its month. With dots, the day leads."""
    if not _has_a_middle(reference):
        return False
    return any(at[2] != "." and int(at[1]) != int(at[3]) for at in _DATE.finditer(reference))


def _readings(text: str, asked: str, settings: HoldoutSettings, row: Row) -> list[str]:
    if serial := _SERIAL.fullmatch(text):
        if settings.serial_dates is False or not _ASKS_A_DATE.search(asked):
            return [text]
        day = _DAY_ZERO + timedelta(int(serial[1]))
        if settings.serial_dates:
            return [day.isoformat()]
        raise RowError(
            row,
            "the query asks for a date, and the reference may be a spreadsheet's serial number for "
            "one. Write the date, or set `holdout.serial_dates` to true, or to false for a number.",
            f"It is `{text}`, which would be {day}.",
        )
    if settings.dates in ("day_first", "month_first"):
        day_first = settings.dates == "day_first"
        # The text stays too, for an answer that writes the date just as the file does.
        return [_DATE.sub(lambda at: _date(at, day_first=day_first), text), text]
    if not settings.dates and (whole := _DATE.fullmatch(text)) and has_two_way_date(text):
        raise RowError(
            row,
            f"the reference is a date that may have its day or its month first. {SET_THE_ORDER}.",
            f"It is `{text}`: {_date(whole, day_first=True)} with the day first, or else "
            f"{_date(whole, day_first=False)}.",
        )
    return [text]


def _date(found: re.Match[str], *, day_first: bool) -> str:
    first, second, year = int(found[1]), int(found[3]), int(found[4])
    if year < 100:
        year = _FIRST_SHORT_YEAR + (year - _FIRST_SHORT_YEAR) % 100
    return (date(year, second, first) if day_first else date(year, first, second)).isoformat()
