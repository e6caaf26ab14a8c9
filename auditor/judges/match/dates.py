"""Dates, however written, as one word each: `date2018x05x18`, with zeros for what isn't given."""

import re

_NAMES = (
    "jan(?:uary)? feb(?:ruary)? mar(?:ch)? apr(?:il)? may june? july? aug(?:ust)? "
    "sep(?:t|tember)? oct(?:ober)? nov(?:ember)? dec(?:ember)?"
)
_MONTHS = {name[:3]: number for number, name in enumerate(_NAMES.split(), 1)}
MONTH = rf"(?:{_NAMES.replace(' ', '|')})\b"
YEAR = re.compile(r"1\d{3}|20\d\d")

_MONTH = rf"(?P<month>{MONTH})\.?"
_DAY_NUMBER = r"(?:3[01]|[12]\d|0?[1-9])"
_DAYS = (
    rf"(?P<day>{_DAY_NUMBER})(?:st|nd|rd|th)?"
    rf"(?:(?: ?- ?| to )(?P<last>{_DAY_NUMBER})(?:st|nd|rd|th)?)?\b(?![.,:]\d\d?\d?\b)"
)
_YEAR_PART = r"(?P<year>[12]\d{3}|[1-9]\d\d(?= ad\b| ce\b|\.?$))\b"
_START = r"\b(?<![\d][.,/:])"
_FORMS = [
    re.compile(_START + form)
    for form in (
        rf"{_DAYS}(?: of |[ -]){_MONTH}(?:, {{0,2}}| of |[ -]){_YEAR_PART}",
        rf"{_MONTH} {{1,2}}(?:the )?{_DAYS}(?: ?, {{0,2}}| of | ){_YEAR_PART}",
        rf"{_YEAR_PART},? {_MONTH} {_DAYS}",
        rf"{_MONTH}(?:,? {{1,2}}| of |-){_YEAR_PART}",
        rf"{_MONTH} {{1,2}}(?:the )?{_DAYS}",
        rf"{_DAYS} (?:of )?(?P<month>{MONTH})",
    )
]
_HAS_MONTH = re.compile(rf"\b{MONTH}")
_YEAR_FIRST = re.compile(r"(?<![\d.-])([12]\d{3})([-/.])(\d\d?)\2(\d\d?)(?![.-]?\d)(?:t(?=\d))?")
_YEAR_LAST = re.compile(r"(?<![\d.-])(\d\d?)([-/.])(\d\d?)\2([12]\d{3})(?![.-]?\d)")
_EAST_ASIAN = re.compile(r"(?<!\d)(?:(\d{4}) ?[年년] ?)?(\d\d?) ?[月월](?: ?(\d\d?) ?[日일号])?")
_SHORT_SPAN = re.compile(r"(?<![\d-])(1\d|20)(\d\d)[-/](\d\d)(?![-/]?\d)")
_WORD = re.compile(r"date(\d{4})x(\d\d)x(\d\d)")


def as_words(folded: str) -> str:
    """Rewrite each date. `5/6/2018` stays, since it may be in May or in June."""
    text = _YEAR_FIRST.sub(lambda at: _word(at[1], at[3], at[4]) or at[0], folded)
    text = _YEAR_LAST.sub(_year_last, text)
    if not text.isascii():
        text = _EAST_ASIAN.sub(lambda at: _word(at[1], at[2], at[3]) or at[0], text)
    if _HAS_MONTH.search(text):
        for form in _FORMS:
            text = form.sub(_with_month_name, text)
    return _SHORT_SPAN.sub(_whole_span, text)


def is_date(word: str) -> bool:
    return _WORD.fullmatch(word) is not None


def year_of(word: str) -> str | None:
    date = _WORD.fullmatch(word)
    return date[1] if date and int(date[1]) else None


def wider(word: str) -> tuple[str, ...]:
    """List the less specific dates that this one gives: its year, its month, its day and month."""
    if not (date := _WORD.fullmatch(word)):
        return ()
    year, month, day = date.groups()
    return year, f"date{year}x{month}x00", f"date0000x{month}x{day}"


def _word(year: str | None, month: str | int, day: str | None) -> str | None:
    if not 1 <= int(month) <= 12 or int(day or 0) > 31:
        return None
    return f" date{int(year or 0):04}x{int(month):02}x{int(day or 0):02} "


def _year_last(found: re.Match[str]) -> str:
    day, separator, month, year = found.groups()
    if int(month) > 12:
        day, month = month, day
    elif int(day) <= 12 and int(day) != int(month) and separator != ".":
        return found[0]
    return _word(year, month, day) or found[0]


def _with_month_name(found: re.Match[str]) -> str:
    parts = found.groupdict()
    days = [parts.get("day"), parts["last"]] if parts.get("last") else [parts.get("day")]
    month = _MONTHS[parts["month"][:3]]
    return "to".join(_word(parts.get("year"), month, day) or "" for day in days)


def _whole_span(found: re.Match[str]) -> str:
    century, first, last = found.groups()
    if first == "99" and last == "00":
        return f"{century}99-{int(century) + 1}00"
    return f"{century}{first}-{century}{last}" if last > first else found[0]
