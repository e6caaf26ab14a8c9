"""The `tools` check: a reply makes the calls that its row expects, and no others."""

import json
from collections.abc import Sequence
from typing import Any

from auditor.checks.base import PASSED, failed
from auditor.model import Finding, Observation, ToolCall
from auditor.printable import one_line
from auditor.settings.checks import ToolsSettings
from auditor.settings.secrets import HIDDEN, is_surely_secret

_SHOWN_CHARS = 80


async def check(_: ToolsSettings, seen: Observation, __: Sequence[Observation]) -> Finding:
    expected, made = seen.query.expected_tools or (), seen.reply.tool_calls
    for call in made:
        if not isinstance(call.arguments, dict):
            return failed(f"called {_name(call)} with arguments that are no JSON object")
    if len(expected) == len(made) and all(map(_fits, expected, made)):
        return PASSED
    partner_of = _pair_up(expected, made)
    spare = [call for index, call in enumerate(made) if index not in partner_of]
    for index, wanted in enumerate(expected):
        if index not in partner_of.values():
            return failed(_why_unmet(wanted, spare))
    return failed(f"called {_name(spare[0])}, which the row doesn't expect") if spare else PASSED


def _pair_up(expected: Sequence[ToolCall], made: Sequence[ToolCall]) -> dict[int, int]:
    """Pair as many calls as can be, by index. A lax expectation must not take a strict one's."""
    fitting = [[n for n, call in enumerate(made) if _fits(each, call)] for each in expected]
    partner_of: dict[int, int] = {}

    def place(wanted: int, tried: set[int]) -> bool:
        for call in fitting[wanted]:
            if call not in tried:
                tried.add(call)
                if call not in partner_of or place(partner_of[call], tried):
                    partner_of[call] = wanted
                    return True
        return False

    for wanted in range(len(expected)):
        place(wanted, set())
    return partner_of


def _fits(wanted: ToolCall, call: ToolCall) -> bool:
    return call.name == wanted.name and not _faults(wanted, call)


def _faults(wanted: ToolCall, call: ToolCall) -> list[str]:
    """Name the expected arguments that a call lacks or has otherwise."""
    return [key for key, each in wanted.arguments.items() if not _has(call.arguments, key, each)]


def _has(given: dict[str, Any], key: str, wanted: Any) -> bool:
    if key in given:
        return _is_same(wanted, given[key])
    return isinstance(wanted, dict) and wanted.get("$optional") is True


def _is_same(wanted: Any, given: Any) -> bool:
    """Compare JSON values: 1 is 1.0, and neither is true."""
    if isinstance(wanted, dict):
        if "$any" in wanted:
            return any(_is_same(each, given) for each in wanted["$any"])
        is_alike = isinstance(given, dict) and given.keys() <= wanted.keys()
        return is_alike and all(_has(given, key, each) for key, each in wanted.items())
    if isinstance(wanted, list):
        is_alike = isinstance(given, list) and len(given) == len(wanted)
        return is_alike and all(map(_is_same, wanted, given))
    return bool(wanted == given) and isinstance(wanted, bool) == isinstance(given, bool)


def _why_unmet(wanted: ToolCall, spare: Sequence[ToolCall]) -> str:
    name = _name(wanted)
    if not (alike := [call for call in spare if call.name == wanted.name]):
        return f"called {_name(spare[0])}, and not {name}" if spare else f"didn't call {name}"
    nearest = min(alike, key=lambda call: len(_faults(wanted, call)))
    key = _faults(wanted, nearest)[0]
    if key not in nearest.arguments:
        return f"called {name} without {key}"
    given, value = (_value(key, call.arguments[key]) for call in (nearest, wanted))
    return f"called {name} with {key}={given}, and not {value}"


def _name(call: ToolCall) -> str:
    return one_line(call.name, _SHOWN_CHARS)


def _value(key: str, value: Any) -> str:
    return HIDDEN if is_surely_secret(key, "") else json.dumps(value, ensure_ascii=False)
