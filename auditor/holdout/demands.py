"""Reads what a row demands beside its reference: the tools to call, and checks of its own."""

import json
import re
from collections.abc import Mapping
from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError

from auditor.holdout.columns import ABSENT
from auditor.holdout.json_text import parse_cell
from auditor.holdout.rows import Row, RowError
from auditor.model import MAX_TOOL_CALLS, ToolCall
from auditor.printable import one_line
from auditor.settings.checks import BaseCheck, CheckSettings, check_name
from auditor.settings.config import reword
from auditor.settings.template import as_text

_CALLS = '[{"name": "find_order", "arguments": {"id": 7}}]'
_CHECKS = '{"wording": {"type": "text", "contains": "30 days"}}'
_IS_MARKER = re.compile(r"\$any|\$opt").match
_DESCRIPTIVE = ("description", "reasoning", "type")
_OTHER_KEYS = {
    **dict.fromkeys(("args", "input_parameters", "inputParameters"), "arguments"),
    "output": "result",
}
_ONLY_IN_A_CONFIG = ("python", "rubric")


def structured(cell: Any, role: str, example: str, row: Row) -> Any:
    """Give a cell's list or object, which a spreadsheet holds as JSON text. None if it is blank."""
    if cell is ABSENT or (isinstance(cell, str) and not cell.strip()):
        return None
    try:
        return parse_cell(cell) if isinstance(cell, str) else cell
    except ValueError as error:
        remedy = f"Write it with straight double quotes, like {example}."
        raise RowError(row, f"`{role}` is not JSON ({error}). {remedy}") from None


def read_expected_tools(cell: Any, row: Row, within: str = "") -> tuple[ToolCall, ...] | None:
    role = f"{within}expected_tools"
    if (calls := structured(cell, role, _CALLS, row)) is None:
        return None
    calls = [calls] if isinstance(calls, dict) else calls
    if not isinstance(calls, list):
        raise RowError(row, f"`{role}` is no list. Write it like {_CALLS}, or [] for no call.")
    if len(calls) > MAX_TOOL_CALLS:
        raise RowError(row, f"`{role}` is past the limit of {MAX_TOOL_CALLS} calls. Remove some.")
    return tuple(_call(each, f"{role}[{index}]", row) for index, each in enumerate(calls))


def _call(call: Any, role: str, row: Row) -> ToolCall:
    call = {"name": call} if isinstance(call, str) else call
    name = call.get("name") if isinstance(call, dict) else None
    if not (isinstance(name, str) and name.strip()):
        raise RowError(row, f"`{role}` names no tool. Write it like {_CALLS[1:-1]}.")
    call = _in_our_words(call)
    if unknown := call.keys() - {"name", "arguments", "result"}:
        remedy = "Its keys are: name, arguments, result."
        raise RowError(row, f"`{role}` has the key `{one_line(min(unknown), 40)}`. {remedy}")
    arguments = structured(call.get("arguments"), f"{role}.arguments", '{"id": 7}', row)
    if not isinstance(arguments, dict | None):
        raise RowError(row, f'`{role}.arguments` is no object. Write it like {{"id": 7}}.')
    _require_choices(arguments, f"{role}.arguments", row)
    result = as_text(call["result"]) if "result" in call else None
    return ToolCall(name.strip(), arguments or {}, result)


def _in_our_words(call: dict[str, Any]) -> dict[str, Any]:
    """Rename the keys of a call as Ragas or DeepEval writes it, and drop those that describe it."""
    kept = {key: each for key, each in call.items() if key not in _DESCRIPTIVE}
    for theirs, ours in _OTHER_KEYS.items():
        if theirs in kept and ours not in call and (value := kept.pop(theirs)) is not None:
            kept[ours] = value
    return kept


def _require_choices(value: Any, role: str, row: Row) -> None:
    """Refuse a malformed `$any`, which no call could ever match."""
    if isinstance(value, dict) and any(map(_IS_MARKER, value)):
        choices, optional = value.get("$any"), value.get("$optional", False)
        is_whole = isinstance(choices, list) and choices and isinstance(optional, bool)
        if not is_whole or value.keys() - {"$any", "$optional"}:
            example = '{"$any": ["C", "celsius"], "$optional": true}'
            raise RowError(row, f"`{role}` has a faulty choice. Write it like {example}.")
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            _require_choices(each, role, row)


def read_checks(
    cell: Any, configured: Mapping[str, BaseCheck], row: Row, within: str = ""
) -> dict[str, Any]:
    """Give each check's settings by name, or None for one that is turned off."""
    role = f"{within}checks"
    if not (given := structured(cell, role, _CHECKS, row)):
        return {}
    if isinstance(given, list) and all(isinstance(each, dict) and "type" in each for each in given):
        if len(named := {str(each["type"]): each for each in given}) < len(given):
            raise RowError(row, f"`{role}` has one type twice. Name each, like {_CHECKS}.")
        given = named
    if not isinstance(given, dict):
        raise RowError(row, f"`{role}` must name each check. Write it like {_CHECKS}.")
    found = {}
    # The copy has ordinary numbers, in place of those that remember their digits.
    for name, terms in json.loads(json.dumps(given)).items():
        try:
            found[name] = _check(check_name(name), terms, configured.get(name))
        except ValueError as error:
            raise RowError(row, f"`{role}.{one_line(name, 40)}`: {_problem(error)}.") from None
    return found


def _check(name: str, terms: Any, configured: BaseCheck | None) -> BaseCheck | None:
    """Lay a row's terms over a check. A row is data, so it names no code, file or endpoint."""
    if terms is False and configured:
        return None
    if not isinstance(terms, dict):
        raise ValueError("give its settings as an object, or false to turn off the config's check")
    kind = terms.pop("type", configured and configured.type)
    if configured and kind != configured.type:
        raise ValueError(f"in the config its `type` is {configured.type}. Choose another name")
    if not configured and kind in _ONLY_IN_A_CONFIG:
        raise ValueError(f"a {kind} check must be in the config. Add it there as `{name}`")
    if not (configured or isinstance(kind, str)):
        raise ValueError("the config has no such check. Correct its name, or give its `type`")
    base = configured or _without_terms(kind)
    if other := terms.keys() - set(base.terms):
        allowed = ", ".join(base.terms) or "nothing"
        raise ValueError(f"a row can't set `{one_line(min(other), 40)}`. It may set: {allowed}")
    return base.with_terms(terms)


@cache
def _without_terms(kind: str) -> BaseCheck:
    return TypeAdapter(CheckSettings).validate_python({"type": kind})


def _problem(error: ValueError) -> str:
    if not isinstance(error, ValidationError):
        return str(error)
    first = error.errors()[0]
    return f"`{first['loc'][0]}`: {reword(first)}" if first["loc"] else reword(first)
