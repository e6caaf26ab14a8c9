"""Says what each of promptfoo's assertions becomes among a row's references and checks."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import yaml

from auditor.printable import one_line
from auditor.settings.checks import JsonSettings
from auditor.settings.patterns import compile_pattern
from auditor.settings.template import as_text

REFERENCES = ("similar", "factuality", "model-graded-factuality")
RUBRICS = ("llm-rubric", "grade", "model-graded-closedqa", "g-eval", "answer-relevance")

_KINDS = (
    r"i?contains(?:-[a-z]+)?|equals|regex|starts-with|is-[a-z-]+|similar(?::(?:cosine|dot|euclidean))?"
    r"|javascript|fn|eval|python|ruby|webhook|grade|[a-z]+-rubric|g-eval|model-graded-[a-z]+|pi"
    r"|factuality|answer-relevance|context-[a-z]+|conversation-relevance|classifier|moderation"
    r"|guardrails|cost|latency|levenshtein|perplexity(?:-score)?|rouge-[nls]|bleu|gleu|meteor"
    r"|finish-reason|word-count|tool-call-f1|trace-[a-z-]+|trajectory:[a-z-]+|skill-used"
    r"|select-best|max-score"
)
_ASSERTION = re.compile(rf"(not-)?({_KINDS})(?:\((\d+(?:\.\d+)?)\))?(?::(.*))?", re.S)
_ONLY_WITH_A_VALUE = ("fn", "eval", "grade", "pi", "python", "ruby", "javascript", "cost")
_ITEM = re.compile(r'\s*(?:"((?:\\["\\]|""|[^"])*+)"|([^,]+))')
_PATTERN_TOKEN = re.compile(r"\\k<\w+>|\\.|\[(?:\\.|[^\]\\])*\]", re.S)
_IN_OUR_SYNTAX = {"[^]": r"[\s\S]", "[]": "(?!)"}
_JSON_OBJECT = r'(?s)\{\s*(?:"(?:[^"\\]|\\.)*+"\s*:.*)?\}'
_RELEVANT = "The answer addresses the question that was asked."


class Assertion(NamedTuple):
    kind: str
    value: Any
    is_negated: bool = False
    threshold: float | str | None = None
    is_bare: bool = False
    script: str = ""
    """The one-line script that it stands for, if any."""

    @property
    def type(self) -> str:
        """Its name as promptfoo writes it."""
        return "not-" * self.is_negated + self.kind


def parse(text: str) -> Assertion:
    """Read `not-kind(threshold): value`. Anything else is a value that the answer must equal."""
    found = _ASSERTION.fullmatch(text)
    if not found or text in _ONLY_WITH_A_VALUE:
        return Assertion("equals", text, is_bare=True)
    return typed((found[1] or "") + found[2], (found[4] or "").strip(), found[3])


def typed(name: str, value: Any, threshold: Any = None) -> Assertion:
    """Make the assertion of an entry in an `assert` list."""
    kind = re.sub(r"^similar:.*", "similar", name.removeprefix("not-"))
    return Assertion(kind, value, name.startswith("not-"), threshold)


class Demands:
    """Gathers what a test's assertions demand of its answer."""

    def __init__(self) -> None:
        self.references: list[str] = []
        self.criteria: list[str] = []
        """For a `rubric` check, which only a config can have."""
        self.tools: list[dict[str, Any]] = []
        self.expects_refusal = False
        self._text: dict[str, list[str]] = defaultdict(list)
        self._schemas: list[dict[str, Any]] = []
        self._limits_ms: list[float] = []

    def add(self, assertion: Assertion) -> bool:
        """Take an assertion, and say whether anything now checks it."""
        carry = _CARRIERS.get(assertion.type)
        return carry(self, assertion) if carry else self._add_text(assertion)

    def checks(self, lost: Sequence[str] = ()) -> dict[str, Any]:
        """Give the row's own checks, by name. Any `lost` assertion keeps it from passing."""
        terms = self._text | ({"not_imported": [*lost]} if lost else {})
        found: dict[str, Any] = {"assertions": {"type": "text", **terms}} if terms else {}
        schemas = self._schemas
        # Inside another schema, one that refers to its own parts would no longer find them.
        if len(schemas) > 1 and '"$' not in json.dumps(schemas):
            schemas = [{"allOf": schemas}]
        for number, schema in enumerate(schemas, 1):
            found["is_json" + f"_{number}" * (number > 1)] = {"type": "json", "schema": schema}
        if self._limits_ms:
            found["in_time"] = {"type": "latency", "max": f"{min(self._limits_ms):.15g}ms"}
        return found

    def _add_text(self, assertion: Assertion) -> bool:
        if not _compiles(pattern := _pattern(assertion.kind, assertion.value)):
            return False
        self._text["not_" * assertion.is_negated + "regex"].append(_comment(assertion) + pattern)
        return True

    def _add_equal(self, assertion: Assertion) -> bool:
        if isinstance(assertion.value, dict | list):
            return self._add_schema(assertion._replace(value={"const": assertion.value}))
        return self._add_text(assertion) and self._add_reference(assertion)

    def _add_reference(self, assertion: Assertion) -> bool:
        value = assertion.value
        texts = [*filter(str.strip, map(_text, value if isinstance(value, list) else [value]))]
        self.references += texts
        return bool(texts)

    def _add_criteria(self, assertion: Assertion) -> bool:
        value = _RELEVANT if assertion.kind == "answer-relevance" else assertion.value
        if not value or not (text := as_text(value).strip()):
            return False
        # A check's criteria may hold no placeholder, and a model reads both spellings alike.
        text = re.sub(r"\{(?=\{)", "{ ", text)
        self.criteria.append("The answer must not meet this: " * assertion.is_negated + text)
        return True

    def _add_schema(self, assertion: Assertion) -> bool:
        schema = assertion.value or {}
        try:
            schema = _parsed(schema) if isinstance(schema, str) else schema
            JsonSettings.model_validate({"type": "json", "schema": schema})
        except (ValueError, TypeError, RecursionError, yaml.YAMLError):
            return False
        if schema not in self._schemas:
            self._schemas.append(schema)
        return True

    def _add_latency(self, assertion: Assertion) -> bool:
        limit = _text(assertion.threshold)
        if not (re.fullmatch(r"\d{1,9}(\.\d+)?", limit) and float(limit) >= 1):
            return False
        self._limits_ms.append(float(limit))
        return True

    def _add_tools(self, assertion: Assertion) -> bool:
        names = dict.fromkeys(filter(str.strip, _items(assertion.value)))
        if self.tools or _text(assertion.threshold) not in ("", "1"):
            return False
        self.tools = [{"name": name} for name in names]
        return bool(names)

    def _add_refusal(self, _: Assertion) -> bool:
        self.expects_refusal = True
        return True


_CARRIERS: dict[str, Callable[[Demands, Assertion], bool]] = {
    "equals": Demands._add_equal,
    **dict.fromkeys(REFERENCES, Demands._add_reference),
    **dict.fromkeys((*RUBRICS, "not-llm-rubric"), Demands._add_criteria),
    "is-json": Demands._add_schema,
    "latency": Demands._add_latency,
    "tool-call-f1": Demands._add_tools,
    "is-refusal": Demands._add_refusal,
}
"""Any other assertion is about text, or has nothing like it here."""


def _parsed(schema: str) -> Any:
    """Read a schema that is written as JSON or YAML text. Aliases could blow it up."""
    if schema.lstrip().startswith('{"'):
        return json.loads(schema)
    if any(isinstance(each, yaml.AliasToken) for each in yaml.scan(schema)):
        raise ValueError
    return json.loads(json.dumps(yaml.safe_load(schema)))


def _text(value: Any) -> str:
    """Write a plain value as JavaScript would. Any other is blank."""
    if isinstance(value, dict | list | None):
        return ""
    return as_text(int(value) if isinstance(value, float) and value.is_integer() else value)


def _comment(assertion: Assertion) -> str:
    """Write an assertion as the comment that names its pattern when an answer fails."""
    value = "" if assertion.value in (None, "") else f": {as_text(assertion.value)}"
    said = one_line(assertion.script or assertion.type + value, 100)
    return "(?#" + re.sub(r"[\\(){}]", r"\\\g<0>", said) + ")"


def _pattern(kind: str, value: Any) -> str:
    """Give the pattern that an answer matches just if it passes, or else nothing."""
    text = _text(value)
    # A `text` check's phrases won't do: they even out spaces and quotes, and promptfoo doesn't.
    if found := re.fullmatch(r"(i?)contains(?:-(all|any))?", kind):
        items = [*map(re.escape, _items(value) if found[2] else [text])]
        if not (items and all(items)):
            return ""
        each = r"(?s)\A" + "".join(f"(?=.*?{item})" for item in items)
        return "(?i)" * bool(found[1]) + (each if found[2] == "all" else "|".join(items))
    match kind:
        case "equals" if text.strip():
            return rf"\A\s*{re.escape(text.strip())}\s*\Z"
        case "starts-with" if text.strip():
            return rf"\A{re.escape(text.lstrip())}"
        case "regex":
            return _from_javascript(text)
        case "contains-json" if not value:
            return _JSON_OBJECT
        case "word-count":
            bounds = value if isinstance(value, dict) else {"min": value, "max": value}
            span = f"{_text(bounds.get('min'))},{_text(bounds.get('max'))}"
            if re.fullmatch(r"\d+,\d*|,\d+", span):
                return rf"\A\s*+(?:\S++\s*+){{{span}}}\Z"
    return ""


def _from_javascript(pattern: str) -> str:
    """Respell a pattern of JavaScript's, where only ASCII makes a digit or a word."""
    is_ascii = any(
        re.search(r"(?<!\\)\\[dDwWbB]", each) for each in _PATTERN_TOKEN.findall(pattern)
    )

    def respell(found: re.Match[str]) -> str:
        token = found[0]
        if token.startswith(r"\k<"):
            return f"(?P={token[3:-1]})"
        if is_ascii and token in (r"\s", r"\S"):
            return f"(?u:{token})"
        return _IN_OUR_SYNTAX.get(token, token)

    return "(?a)" * is_ascii + _PATTERN_TOKEN.sub(respell, pattern)


def _items(value: Any) -> list[str]:
    """Give a list's items as text. In text, commas part them, unless they are in quotes."""
    if isinstance(value, list):
        return [*map(_text, value)]
    found = _ITEM.findall(_text(value))
    items = (re.sub(r'\\(["\\])|"(")', r"\1\2", quoted) or bare.strip() for quoted, bare in found)
    return [*filter(None, items)]


def _compiles(pattern: str) -> bool:
    try:
        return bool(pattern and compile_pattern(pattern))
    except ValueError:
        return False
