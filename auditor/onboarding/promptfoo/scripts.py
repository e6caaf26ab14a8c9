"""Recognises the one-line scripts that only pick a value or say what a plain assertion says.

They are matched as text, and none is run.
"""

import json
import re
from typing import Any, NamedTuple

from auditor.holdout.foreign.assertions import Assertion

Steps = list[str | int]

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
_EQUALITY = re.compile(
    rf"(?P<left>[^=!]*[^=! ]) *=== *(?:{_TEXT}|(?P<value>true|false|null|-?(?:0|[1-9]\d{{0,14}})))"
)
_STEP = re.compile(r"""\??\.([A-Za-z_$][\w$]*)|(?:\?\.)?\[(?:(\d{1,9})|["']([^"'\\\n]+)["'])\]""")
_OF_EACH = re.compile(r"(?:\??\.map\(\(?(\w+)\)? *=> *\1([^()]*)\))?(?:\.join\([^()]*\))?\Z")
_CALL = "output[0].function"


class Call(NamedTuple):
    """What a script says of the first tool call: its name, or else one argument's value."""

    argument: str | None
    value: Any


def steps_of(script: str, root: str = "output") -> Steps | None:
    """Read a script such as `output.choices[0]["text"]`. None if it does more than pick."""
    rest = _bare(script).removesuffix(".trim()")
    if not rest.startswith(root) or _STEP.sub("", rest := rest.removeprefix(root)):
        return None
    steps = [int(index) if index else name or key for name, index, key in _STEP.findall(rest)]
    return None if "length" in steps else steps


def path_of(steps: Steps) -> str:
    """Write steps as the part of a JSONPath that follows its `$`."""
    return "".join(
        f".{each}" if re.fullmatch(r"[A-Za-z_]\w*", str(each)) else f"[{each!r}]" for each in steps
    )


def passages_path(script: str) -> str | None:
    """Read a script that picks a list, and may join its items or one field of each."""
    ending = _OF_EACH.search(script := _bare(script))
    assert ending
    start, inner = steps_of(script[: ending.start()]), steps_of(ending[2] or "", "")
    if not start or inner is None:
        return None
    return path_of(start) + (f"[*]{path_of(inner)}" if inner else "")


def demands_of(script: str, language: str) -> list[Assertion | Call] | None:
    """Read a script that is one plain test, or several that must all pass."""
    parts = _bare(script).split(" and " if language == "python" else " && ")
    found = [_demand_of(each, language) for each in parts]
    return [*filter(None, found)] if all(found) else None


def equality(picking: str, value: Any) -> Assertion | Call | None:
    """Word the demand that what a script picks from JSON or from a call has this value."""
    if _bare(picking) == f"{_CALL}.name":
        return Call(None, value) if isinstance(value, str) and value.strip() else None
    match steps_of(picking, f"JSON.parse({_CALL}.arguments)"):
        case [str(argument)]:
            return Call(argument, value)
    steps = steps_of(picking, "JSON.parse(output)")
    if not steps or not all(isinstance(each, str) for each in steps):
        return None
    schema: dict[str, Any] = {"const": value}
    for key in reversed(steps):
        schema = {"type": "object", "required": [key], "properties": {key: schema}}
    return Assertion("is-json", schema)


def _demand_of(script: str, language: str) -> Assertion | Call | None:
    for pattern, kind in (_PYTHON if language == "python" else _JAVASCRIPT).items():
        found = re.fullmatch(pattern, script)
        # In lower case, an answer could never hold a capital.
        if found and not (kind == "icontains" and found["text"] != found["text"].lower()):
            return Assertion(kind, found["text"], bool(found["no"]), script=script)
    if (length := _LENGTH.fullmatch(script)) and (length[1] == ">" or int(length[3])):
        sign, or_equal, limit = length[1], bool(length[2]), int(length[3])
        span = f"0,{limit - 1 + or_equal}" if sign == "<" else f"{limit + 1 - or_equal},"
        return Assertion("regex", rf"^[^]{{{span}}}$", script=script)
    if equal := _EQUALITY.fullmatch(script):
        return equality(equal["left"], equal["text"] or json.loads(equal["value"]))
    return None


def _bare(script: str) -> str:
    return script.strip().removeprefix("return ").removesuffix(";")
