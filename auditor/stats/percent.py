"""Shares as people read them."""


def percent(share: float, *, beside: float | None = None) -> str:
    """Write a share with one decimal, or as many as keep it apart from 0%, 100% and `beside`."""
    marks = [mark for mark in (0.0, 1.0, beside) if mark is not None and mark != share]
    decimals = 2 if 0 < min(share, 1 - share) < 0.01 else 1
    while decimals < 6 and any(f"{share:.{decimals}%}" == f"{m:.{decimals}%}" for m in marks):
        decimals += 1
    return f"{share:.{decimals}%}"


def setting_percent(share: float) -> str:
    """Write a threshold or a level with the digits that it was given."""
    return f"{share * 100:.10g}%"
