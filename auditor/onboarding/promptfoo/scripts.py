"""Recognises the few one-line scripts that only say what a plain assertion says. None is run."""

import json
import re
from typing import Any

from auditor.holdout.foreign.assertions import Assertion

_TEXT = r"""(?P<quote>["'])(?P<text>[^"'\\\n]+)(?P=quote)"""
_JAVASCRIPT = {
    rf"(?P<no>!)?output\.includes\({_TEXT}\)": "contains",
    rf"(?P<no>!)?output\.toLowerCase\(\)\.includes\({_TEXT}\)": "icontains",
    rf"(?P<no>!)?output\.startsWith\({_TEXT}\)": "starts-with",
}
_PYTHON = {
    rf"{_TEXT} (?P<no>not )?in output": "contains",
    rf"{_TEXT} (?P<no>not )?in output\.lower\(\)": "icontains",
}
_LENGTH = re.compile(r"(?:output\.length|len\(output\)) *([<>])(=?) *(\d{1,5})")
_CALL = r"output\[0\]\.function"
_NAME = re.compile(rf"{_CALL}\.name *===? *{_TEXT}")
_ARGUMENT = re.compile(
    rf"JSON\.parse\({_CALL}\.arguments\)\.(?P<key>\w+) *=== *"
    rf"(?:{_TEXT}|(?P<value>true|false|-?(?:0|[1-9]\d{{0,14}})))"
)


def as_assertion(script: str, language: str) -> Assertion | None:
    script = _bare(script)
    for pattern, kind in (_PYTHON if language == "python" else _JAVASCRIPT).items():
        found = re.fullmatch(pattern, script)
        # In lower case, an answer could never hold a capital.
        if found and not (kind == "icontains" and found["text"] != found["text"].lower()):
            return Assertion(kind, found["text"], bool(found["no"]))
    if (length := _LENGTH.fullmatch(script)) and (length[1] == ">" or int(length[3])):
        sign, or_equal, limit = length[1], bool(length[2]), int(length[3])
        span = f"0,{limit - 1 + or_equal}" if sign == "<" else f"{limit + 1 - or_equal},"
        return Assertion("regex", rf"^[^]{{{span}}}$")
    return None


def add_to_calls(script: str, calls: list[dict[str, Any]]) -> bool:
    """Take a test of the first call's name, or of an argument once the name is known."""
    if (name := _NAME.fullmatch(_bare(script))) and not calls:
        calls.append({"name": name["text"]})
        return True
    if (found := _ARGUMENT.fullmatch(_bare(script))) and len(calls) == 1:
        value = found["text"] or json.loads(found["value"])
        return bool(calls[0].setdefault("arguments", {}).setdefault(found["key"], value) == value)
    return False


def _bare(script: str) -> str:
    return script.strip().removeprefix("return ").removesuffix(";")
