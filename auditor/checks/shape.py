"""The `json` check: the answer is JSON, and fits a schema if there is one."""

import json
from collections.abc import Sequence
from typing import NoReturn

from auditor.checks.base import EXEMPT, PASSED, failed, is_rightly_silent, text_of
from auditor.errors import AskError, Cause
from auditor.model import Finding, Observation
from auditor.printable import one_line
from auditor.settings.checks import JsonSettings


def _refuse(word: str) -> NoReturn:
    raise ValueError(f"{word} is no JSON value")


_decode = json.JSONDecoder(parse_constant=_refuse).decode


async def check(terms: JsonSettings, seen: Observation, _: Sequence[Observation]) -> Finding:
    if is_rightly_silent(seen):
        return EXEMPT
    if not (answer := text_of(seen)):
        return failed("is not JSON: there is no answer")
    try:
        value = _decode(answer)
    except (ValueError, RecursionError) as error:
        why = "it is wrapped in a code fence" if answer.startswith("```") else str(error)
        return failed(f"is not JSON: {one_line(why, 100)}")
    try:
        if not terms.shape or terms.validator.is_valid(value):
            return PASSED
        fault = next(iter(terms.validator.iter_errors(value)))
    except ValueError as error:  # It nests too deeply for the library, or holds half a character.
        raise AskError(Cause.UNREADABLE, "the JSON can't be validated", str(error)) from None
    path = "".join(f"[{n}]" if isinstance(n, int) else f".{n}" for n in fault.instance_path)
    return failed(
        f"doesn't fit the schema at ${one_line(path, 80)}: {one_line(fault.message, 200)}"
    )
