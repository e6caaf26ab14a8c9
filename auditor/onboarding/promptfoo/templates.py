"""Fills variables into promptfoo's templates. Only lookups and plain filters: nothing is run."""

import json
import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple
from urllib.parse import quote

from auditor.onboarding.promptfoo.environment import Environment
from auditor.onboarding.promptfoo.marks import OUTSIDE, has_mark, map_texts
from auditor.onboarding.promptfoo.notes import UncarriedError

Variables = Mapping[str, Any]

MAX_TEXT_CHARS = 4_000_000

_TEXT = r""" "[^"\\]*" | '[^'\\]*' """
_TAG = re.compile(
    r"\{%-?\s*raw\s*-?%\}(?P<raw>.*?)\{%-?\s*endraw\s*-?%\}|\{#(?:(?!\{#).)*?#\}"
    r"|\{\{(?P<before>-?)(?P<inside>(?:(?!\{\{).){0,1000}?)(?P<after>-?)\}\}|(?P<logic>\{%)",
    re.S,
)
_CLOSED_BY = {"{%": "%", "{{": "}", "{#": "#"}
_STEP = re.compile(rf"\.(\w+) | \[\s*(\d+|{_TEXT})\s*\]", re.X)
_FILTER = re.compile(
    rf"\s*(?: \|\s*(\w+)(?:\(\s*(\d+|{_TEXT})?\s*\))? | \s(or)\s+({_TEXT}) )", re.X
)
_EXPRESSION = re.compile(
    rf"\s*(?P<root>[^\W\d]\w*|{_TEXT})(?P<steps>(?:{_STEP.pattern})*)"
    rf"(?P<filters>(?:{_FILTER.pattern})*)\s*",
    re.X,
)
_WRITE_IT_OUT = "Move the logic's result into a variable of each test, and import again."


def js_text(value: Any) -> str:
    """Write a value into text as JavaScript does."""
    if isinstance(value, dict):
        raise UncarriedError(
            "it puts an object into text, which promptfoo writes as [object Object]",
            "Write `| dump` after the variable, and import again.",
        )
    if isinstance(value, list):
        return ",".join(map(js_text, value))
    return value if isinstance(value, str) else "" if value is None else js_json(value)


def js_json(value: Any, indent: int | None = None) -> str:
    """Write a value as `JSON.stringify` does."""
    whole = json.loads(json.dumps(value), parse_float=_number)
    separators = None if indent else (",", ":")
    return json.dumps(whole, ensure_ascii=False, indent=indent or None, separators=separators)


def _number(written: str) -> float:
    return int(number) if (number := float(written)).is_integer() else number


_FILTERS: dict[str, Callable[[Any, Any], Any]] = {
    "default": lambda value, other: other if value is None else value,
    "or": lambda value, other: value or other,
    "dump": lambda value, indent: js_json(value, indent) if value is not None else None,
    "safe": lambda value, _: value,
    "string": lambda value, _: js_text(value),
    "trim": lambda value, _: js_text(value).strip(),
}
_ON_KNOWN_TEXT: dict[str, Callable[[Any, Any], Any]] = {
    "upper": lambda value, _: js_text(value).upper(),
    "lower": lambda value, _: js_text(value).lower(),
    "capitalize": lambda value, _: js_text(value).capitalize(),
    "length": lambda value, _: len(value or ""),
    "join": lambda value, between: (between or "").join(map(js_text, value or ())),
    "load": lambda value, _: json.loads(value),
    "urlencode": lambda value, _: quote(js_text(value), safe="!*'()"),
}
"""These can't be applied to a variable of the environment, whose value only a run knows."""


class _Expression(NamedTuple):
    root: str
    steps: list[Any]
    filters: list[tuple[str, Any]]


class Templates:
    def __init__(self, environment: Environment) -> None:
        self._environment = environment
        self.defaulted: set[str] = set()
        """The variables of the environment that aren't set, and whose default was taken."""

    def filled(self, tree: Any, variables: Variables) -> Any:
        return map_texts(tree, lambda text: self.render(text, variables))

    def render(self, text: str, variables: Variables) -> str:
        parts, size = [], 0
        for part in _parts(text):
            parts.append(part if isinstance(part, str) else js_text(self._value(part, variables)))
            if (size := size + len(parts[-1])) > MAX_TEXT_CHARS:
                limit = f"it grows past the limit of {MAX_TEXT_CHARS:,} characters"
                raise UncarriedError(limit, "Shorten it.")
        return "".join(parts)

    def render_loosely(self, text: str, variables: Variables) -> str:
        """Render a prompt or a variable. With a tag that isn't closed, all of it is literal."""
        is_literal = _has_open_tag(text) and "endraw" not in text
        return text if is_literal else self.render(text, variables)

    def with_environment(self, tree: Any, own: Mapping[str, str] = {}) -> Any:
        """Fill in only `{{env.NAME}}`, as promptfoo does in a provider, whose `own` come first."""

        def fill(found: re.Match[str]) -> str:
            if not (name := re.match(r"\s*env\s*[.\[]\W*(\w*)", found["inside"] or "")):
                return found[0]
            return self.render(found[0], {"env": dict(own)} if name[1] in own else {})

        return map_texts(tree, lambda text: _TAG.sub(fill, text))

    def _value(self, expression: _Expression, variables: Variables) -> Any:
        root, steps, filters = expression
        if root == "env" and root not in variables and len(steps) == 1:
            value = self._of_environment(str(steps[0]), [name for name, _ in filters])
        else:
            value = root[1:-1] if root[0] in "'\"" else variables.get(root)
            for step in steps:
                value = _inside(value, step)
        for name, argument in filters:
            if name in _ON_KNOWN_TEXT and has_mark(value, OUTSIDE):
                reason = f"it applies `{name}` to a credential or a variable of the environment"
                raise UncarriedError(reason, "Remove the filter, and import again.")
            try:
                value = (_FILTERS.get(name) or _ON_KNOWN_TEXT[name])(value, argument)
            except (TypeError, ValueError, AttributeError, RecursionError):
                reason = f"the filter `{name}` doesn't suit its variable"
                raise UncarriedError(reason, _WRITE_IT_OUT) from None
        return value

    def _of_environment(self, name: str, filters: list[str]) -> str | None:
        if not re.fullmatch(r"\w+", name):
            raise UncarriedError("a variable of the environment has an odd name", "Rename it.")
        if {"default", "or"} & {*filters} and not self._environment.has(name):
            self.defaulted.add(name)
            return None
        return self._environment.value(name)


def names_in(text: str) -> list[str]:
    """List the variables that a template starts its expressions with."""
    insides = (each["inside"] or "" for each in _TAG.finditer(text))
    found = (re.match(r"\s*([^\W\d]\w*)", each) for each in insides)
    return [each[1] for each in found if each and each[1] != "env"]


@lru_cache(maxsize=256)
def _has_open_tag(text: str) -> bool:
    """Say whether a line ends inside a tag."""
    return any(
        start in line and end not in line.rpartition(start)[2]
        for line in text.split("\n")
        for start, end in _CLOSED_BY.items()
    )


def _inside(value: Any, step: Any) -> Any:
    if isinstance(value, dict):
        return value.get(str(step))
    if not isinstance(value, list | str):
        return None
    if step == "length":
        return len(value)
    return value[step] if isinstance(step, int) and step < len(value) else None


@lru_cache(maxsize=256)
def _parts(text: str) -> list[str | _Expression]:
    parts: list[str | _Expression] = []
    end, trims = 0, False
    for tag in _TAG.finditer(text):
        if tag["logic"]:
            raise UncarriedError("its template has `{% ... %}`, which is never run", _WRITE_IT_OUT)
        between = text[end : tag.start()].lstrip() if trims else text[end : tag.start()]
        parts.append(between.rstrip() if tag["before"] else between)
        parts.append(tag["raw"] or "" if tag["inside"] is None else _expression(tag["inside"]))
        end, trims = tag.end(), bool(tag["after"])
    return [*parts, text[end:].lstrip() if trims else text[end:]]


def _expression(text: str) -> _Expression:
    if not (found := _EXPRESSION.fullmatch(text)):
        raise UncarriedError("its template has an expression, which is never run", _WRITE_IT_OUT)
    if found["root"] == "_conversation":
        reason = "it takes the earlier tests' answers from `_conversation`"
        raise UncarriedError(reason, "Write each conversation as one row with `turns`.")
    steps = [name or _constant(index) for name, index in _STEP.findall(found["steps"])]
    filters = [(a or c, _constant(b or d)) for a, b, c, d in _FILTER.findall(found["filters"])]
    for name, _ in filters:
        if name not in _FILTERS | _ON_KNOWN_TEXT:
            raise UncarriedError(f"its template has the filter `{name[:40]}`", _WRITE_IT_OUT)
    return _Expression(found["root"], steps, filters)


def _constant(written: str) -> Any:
    return int(written) if written.isdecimal() else written[1:-1] if written else None
