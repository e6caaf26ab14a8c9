"""A user's regular expression, compiled or refused with its fault."""

import re
from math import prod

import regex

_REPEAT = re.compile(r"(\)?)\{(\d{1,20})[,}]")
_MOST_REPEATS = 100_000


def compile_pattern(pattern: str, *, ignore_case: bool = False) -> regex.Pattern[str]:
    """Compile the pattern, or raise a ValueError that says what is wrong with it."""
    # The library unrolls counted repeats as it compiles, where no timeout applies.
    counts = [(bool(group), int(count) or 1) for group, count in _REPEAT.findall(pattern)]
    innermost = max((count for of_group, count in counts if not of_group), default=1)
    if innermost * prod(count for of_group, count in counts if of_group) > _MOST_REPEATS:
        raise ValueError(f"its repeats multiply to over {_MOST_REPEATS:,}. Use `+` for some")
    try:
        return regex.compile(pattern, regex.IGNORECASE if ignore_case else 0)
    except regex.error as error:
        problem = str(error)
    except (RecursionError, OverflowError, KeyError, ValueError):
        problem = "too deeply nested, or with flags that conflict"
    raise ValueError(f"it is no regular expression ({problem}). Put \\ before a literal ( [ * + ?")
