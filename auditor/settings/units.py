"""Durations, rates and sizes, as the config writes them."""

import re

DAY_S = 86_400
_SECONDS = {"y": 365 * DAY_S, "w": 7 * DAY_S, "d": DAY_S, "h": 3600, "m": 60, "s": 1, "ms": 0.001}
_BYTES = {"b": 1, "kb": 10**3, "mb": 10**6, "gb": 10**9, "kib": 2**10, "mib": 2**20, "gib": 2**30}
_AMOUNT = re.compile(r"(\d{1,12}(?:\.\d+)?) ?([a-zA-Z]+) ?")
_RATE = re.compile(r"(\d{1,9}(?:\.\d+)?) ?/ ?(\d{0,9})(ms|s|m|h|d)(?:ec|econd|in|inute|our|ay)?")


def _amount(value: object, units: dict[str, float] | dict[str, int]) -> float:
    """Add up amounts such as `1h30m`. Any other text gives 0."""
    text = str(value).strip()
    parts = _AMOUNT.findall(text)
    if _AMOUNT.sub("", text) or any(unit not in units for _, unit in parts):
        return 0
    return sum(float(number) * units[unit] for number, unit in parts)


def parse_duration(value: object) -> float:
    """Read a duration, in seconds. A bare number is refused: `30` may mean days or seconds."""
    seconds = _amount(value, _SECONDS)
    if not 0 < seconds <= 1000 * _SECONDS["y"]:
        raise ValueError(
            f"`{value}` is not a duration. Write a number above 0 and its unit, "
            "such as 500ms, 30s, 5m, 2h, 30d, 2w or 1y"
        )
    return seconds


def parse_rate(value: object) -> float:
    """Read `5/s`, `60/m` or `10/30s` as requests a second."""
    parts = _RATE.fullmatch(str(value).strip())
    period_s = _amount(f"{parts[2] or 1}{parts[3]}", _SECONDS) if parts else 0
    if not (parts and period_s and float(parts[1])):
        raise ValueError(f"`{value}` is not a rate. Write one like 5/s, 60/m or 1000/h")
    return float(parts[1]) / period_s


def parse_size(value: object) -> int:
    size = int(_amount(str(value).lower(), _BYTES))
    if not 0 < size <= _BYTES["gib"]:
        raise ValueError(f"`{value}` is not a size. Write one like 512KiB or 8MiB, up to 1GiB")
    return size


def write_duration(seconds: float) -> str:
    """Write a duration in the largest unit that divides it."""
    unit = next((unit for unit, size in _SECONDS.items() if not seconds % size), "ms")
    return f"{seconds / _SECONDS[unit]:g}{unit}"


def write_size(size: int) -> str:
    return f"{size / _BYTES['mib']:g}MiB"


# The same forms for an editor, whose regular expressions have no flag for letter case.
_NUMBER = r"\d{1,12}(\.\d+)? ?"
DURATION = rf" *({_NUMBER}({'|'.join(_SECONDS)}) ?)+ *"
SIZE = rf" *({_NUMBER}([kKmMgG][iI]?)?[bB] ?)+ *"
RATE = rf" *{_RATE.pattern} *"
