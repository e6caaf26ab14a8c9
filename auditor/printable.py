"""Text as it is shown: other people's made safe, and times in UTC."""

import re
from datetime import UTC, datetime

# Control characters, line separators, overrides of the writing direction, half surrogate pairs,
# and the two code points that XML forbids.
_UNPRINTABLE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: str) -> str:
    """Spells out whatever a terminal would act on. Line feeds and tabs stay."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def one_line(text: str, most_chars: int) -> str:
    line = printable(" ".join(text.split()))
    return line if len(line) <= most_chars else line[: most_chars - 3] + "..."


def timestamp(moment: float, timespec: str = "milliseconds") -> str:
    return datetime.fromtimestamp(moment, UTC).isoformat(timespec=timespec)[:-6] + "Z"


def how_many(count: int, noun: str) -> str:
    """Write a count with its noun, as in `1 row` or `1,200 rows`."""
    return f"{count:,} {noun}{'s' * (count != 1)}"
