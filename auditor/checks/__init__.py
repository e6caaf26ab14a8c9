"""Checks say whether an answer has some property, and need no reference. One file per kind."""

from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from importlib import import_module
from typing import Any

from auditor.checks import calls, measured, shape, text
from auditor.checks.base import Check
from auditor.clients.context import ClientContext
from auditor.model import Query

_Open = Callable[[Any, ClientContext, Sequence[Query]], AbstractAsyncContextManager[Check]]
"""Opens a check from its settings, for a hold-out's queries."""


def _always_open(check: Check) -> _Open:
    return lambda *_: nullcontext(check)


def _opened_by(module: str) -> _Open:
    """A run doesn't pay to import the clients of checks that it doesn't use."""
    return lambda *arguments: import_module(f"{__name__}.{module}").open_check(*arguments)


PLAIN: dict[str, Check] = {
    "json": shape.check,
    "latency": measured.check_latency,
    "text": text.check,
    "tokens": measured.check_tokens,
    "tools": calls.check,
}
"""Those that have nothing to open."""

CHECKS: dict[str, _Open] = {
    **{kind: _always_open(check) for kind, check in PLAIN.items()},
    **{kind: _opened_by(kind) for kind in ("grounded", "python", "rubric")},
}
