"""Answers that place an event more or less exactly than the reference does.

A more exact time counts. A less exact one, such as `2018` for `May 18, 2018`, counts only if the
query asks when and not for a date, and it is the first time that the answer names.
"""

import re
from collections.abc import Sequence

from auditor.judges.match import dates
from auditor.judges.match.terms import Term

_ASKS_WHEN = re.compile(r"\bwhen\b|\b(?:what|which) (?:year|decade|century)\b", re.I)
_ASKS_FOR_DAY = re.compile(r"\b(?:date|day|month|exactly|deadline|due|expires?)\b", re.I)
_DAY_OR_MONTH = re.compile(rf"\d\d?(?:th|/\d\d?)?|{dates.MONTH}")
_ERA = re.compile(r"(\d{3})0 s|(\d\d)th century")


def rule_for(wanted: Sequence[Term], said: Sequence[Term], question: str) -> str | None:
    """Name the rule by which the answer gives the time. `wanted` holds no words of grammar."""
    times = _times(said, question)
    if not times:
        return None
    years = list(dict.fromkeys(dates.year_of(time) or time for time in times))
    own = [term.word for term in wanted]
    year = dates.year_of(own[0]) if len(own) == 1 else None
    # If the query gives the year, the day and month are enough.
    if year and year in question and times[0] == own[0].replace(year, "0000"):
        return "gives the date"
    if len(own) == 2 and years == own:
        return "gives both years of"
    if not _ASKS_WHEN.search(question):
        return None
    if era := _ERA.fullmatch(" ".join(own)):
        start = era[1] or str(int(era[2]) - 1)
        return "gives a year in" if all(year.startswith(start) for year in years) else None
    if year and not _ASKS_FOR_DAY.search(question):
        _, month, _ = dates.wider(own[0])
        # Other years may follow as background, but not as alternatives.
        rivals = [time for time in times if (dates.year_of(time) or time) == year]
        hedges = len(years) > 1 and any(term.word == "or" for term in said)
        if years[0] == year and set(rivals) <= {year, month} and not hedges:
            return "gives the month of" if month in times else "gives the year of"
    return None


def _times(said: Sequence[Term], question: str) -> list[str]:
    """List the dates and years that the query lacks; none if one is denied or is only a bound."""
    times = []
    for at, term in enumerate(said):
        if dates.is_date(term.word) or (
            dates.YEAR.fullmatch(term.word) and term.word not in question
        ):
            near = {t.singular for t in said[max(at - 6, 0) : at + 2] if t.clause == term.clause}
            if near & {"not", "before", "after", "bc", "s"}:
                return []
            # The rest of a date that wasn't read, such as `5/6/2018`, may be wrong.
            if at and _DAY_OR_MONTH.fullmatch(said[at - 1].word):
                return []
            times.append(term.word)
    return times
