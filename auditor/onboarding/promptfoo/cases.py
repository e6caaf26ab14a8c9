"""Reads a config's tests, with their defaults, and gives a case for each mix of their variables."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

from auditor.errors import InputError
from auditor.holdout.foreign.assertions import parse
from auditor.holdout.names import USUAL_NAMES
from auditor.onboarding.promptfoo.marks import OUTSIDE, has_mark
from auditor.onboarding.promptfoo.notes import UncarriedError
from auditor.onboarding.promptfoo.prompts import PREFIX, SUFFIX
from auditor.onboarding.promptfoo.sources import DATA, FILE, Node
from auditor.onboarding.promptfoo.suite import Suite
from auditor.onboarding.promptfoo.templates import MAX_TEXT_CHARS, js_json, js_text, names_in

MAX_CASES = 100_000

_KEYS = (
    *("description", "vars", "assert", "options", "metadata", "threshold", "provider"),
    *("providers", "prompts", "providerOutput", "assertScoringFunction"),
)
_OPTIONS = (
    *("prefix", "suffix", "transform", "postprocess", "transformVars", "provider", "rubricPrompt"),
    *("disableVarExpansion", "disableDefaultAsserts", "disableConversationVar", "runSerially"),
)
_MEDIA = re.compile(
    r"\.(pdf|png|jpe?g|gif|webp|bmp|tiff?|svg|heic|mp[34]|wav|ogg|m4a|webm|mov)", re.I
)
_NEW_SESSION = re.compile(r"\s*\{\s*\.\.\.vars\s*,\s*(\w+)\s*:\s*context\.uuid\s*,?\s*\}\s*")
_VARIABLE = re.compile(r"\{\{\s*(\w+)\s*\}\}")
_PASSES = 5
"""How deep promptfoo follows variables that name others."""

_Fields = dict[str, Node]


@dataclass(frozen=True)
class Case:
    node: Node
    fields: _Fields
    """The test's own keys, over those of its scenario and of `defaultTest`."""
    options: _Fields
    assertions: list[Node]
    metadata: dict[str, Any]
    variables: dict[str, Any]

    def field(self, key: str) -> Node:
        return self.fields.get(key, self.node.holding(None))

    def option(self, key: str) -> Node:
        return self.options.get(key, self.node.holding(None))

    @property
    def transform(self) -> str:
        return (self.option("transform") or self.option("postprocess")).text()


class CaseReader:
    def __init__(self, suite: Suite, variables: Collection[str]) -> None:
        self._suite, self._sources = suite, suite.sources
        self._variables = variables
        self.default = suite.root["defaultTest"]
        if isinstance(self.default.value, str):
            reference, self.default = self.default, self.default.holding(None)
            with suite.left_out.leaving_out("The `defaultTest`", reference.place):
                self.default = self._sources.data(
                    self._sources.paths(reference.text(), reference)[0]
                )
        self.lost = 0
        """How many tests are left out whole."""

    def read(self) -> list[Case]:
        cases: list[Case] = []
        for layers in self._layered():
            self.lost += 1
            with self._suite.left_out.leaving_out("A test", layers[-1].place):
                cases += [*self._cases(layers, MAX_CASES - len(cases))]
                self.lost -= 1
        return self._without_credentials(cases)

    def _layered(self) -> Iterator[list[Node]]:
        """Yield each test after what it is laid over."""
        root = self._suite.root
        if not (root["tests"] or root["scenarios"]):
            if self._variables and not self.default["vars"]:
                raise InputError(
                    f"{root.path}: it has no `tests` to fill its prompts. Add some, or name the "
                    "config that `promptfoo redteam generate` wrote."
                )
            yield [self.default, root["tests"].holding({})]
        yield from ([self.default, test] for test in self._entries(root["tests"]))
        for scenario in self._entries(root["scenarios"]):
            tests = [*self._entries(scenario["tests"] or scenario["tests"].holding([{}]))]
            for shared in self._entries(scenario["config"]):
                yield from ([self.default, shared, test] for test in tests)

    def _entries(self, given: Node) -> Iterator[Node]:
        """Yield a list's entries, with those of each file that it names."""
        for entry in given.items():
            named = entry["path"] if isinstance(entry.value, dict) else entry
            if not isinstance(named.value, str):
                yield entry
                continue
            with self._suite.left_out.leaving_out("A source of tests", entry.place):
                for path in self._sources.paths(named.text(), entry):
                    if not (found := self._in_file(path, entry)):
                        raise entry.error(f"{path} holds no tests. Add some, or remove this entry")
                    yield from found

    def _in_file(self, path: Path, entry: Node) -> list[Node]:
        suffix = path.suffix.lower()
        if suffix in DATA:
            return self._sources.data(path).items()
        if suffix == ".jsonl":
            return [each for line in self._sources.json_lines(path) for each in line.items()]
        if suffix in (".csv", ".xlsx"):
            header = [*self._variables, *USUAL_NAMES["query"], "__expected", "__expected1"]
            return [*map(_of_row, self._sources.table(path, header))]
        raise entry.error(f"save {path} as .csv, .xlsx, .yaml, .json or .jsonl")

    def _cases(self, layers: list[Node], room: int) -> Iterator[Case]:
        test = layers[-1]
        fields = _merged(layers)
        options = _merged([each["options"] for each in layers])
        self._require_plain(layers, fields, options)
        own = layers[1:] if options.get("disableDefaultAsserts") else layers
        assertions = [each for layer in own for each in layer["assert"].items()]
        metadata = {k: v.plain() for k, v in _merged([each["metadata"] for each in layers]).items()}
        expands = not options.get("disableVarExpansion")
        choices = {
            name: self._choices(node, expands=expands)
            for name, node in _merged([v for each in layers for v in self._vars(each)]).items()
        }
        choices |= self._implied(options)
        if prod(map(len, choices.values())) > room:
            raise test.error(f"past the limit of {MAX_CASES:,} tests. Import a sample of them")
        for values in product(*choices.values()):
            variables = self._resolved(dict(zip(choices, values, strict=True)))
            yield Case(test, fields, options, assertions, metadata, variables)

    def _require_plain(self, layers: list[Node], fields: _Fields, options: _Fields) -> None:
        if fields.get("providerOutput"):
            remedy = "To grade saved answers, use a target of type `recorded`."
            raise UncarriedError("it has a saved `providerOutput`, and asks no provider", remedy)
        if any(each["provider"] for each in layers[1:]):
            remedy = "Import it from a config whose `providers` has that one."
            raise UncarriedError("it has a `provider` of its own", remedy)
        if options.get("storeOutputAs"):
            remedy = "Write the tests that follow each other as one row with `turns`."
            raise UncarriedError("it passes its answer to later tests by `storeOutputAs`", remedy)
        left_out = self._suite.left_out
        for key in [key for key in fields if key not in _KEYS]:
            remedy = "promptfoo's tests have no such key. If it is a variable, move it to `vars`."
            left_out.add(fields[key].place, f"A test's key `{key[:40]}`.", remedy)
        for key in [key for key in options if key not in _OPTIONS]:
            remedy = "All rows are asked once, in the same way. Set it in the target, if it can be."
            left_out.add(options[key].place, f"A test's option `{key[:40]}`.", remedy)

    def _implied(self, options: _Fields) -> dict[str, list[Any]]:
        """Give the variables that a test's options stand for."""
        around = {PREFIX: options.get("prefix"), SUFFIX: options.get("suffix")}
        found: dict[str, list[Any]] = {key: [node.text()] for key, node in around.items() if node}
        if script := options.get("transformVars"):
            if not (session := _NEW_SESSION.fullmatch(script.text())):
                remedy = "Write out the variables that it makes, and import again."
                raise UncarriedError("its `transformVars` is a script, which is never run", remedy)
            found[session[1]] = [self._suite.environment.mark_for("{{uuid}}")]
        return found

    def _vars(self, layer: Node) -> list[Node]:
        given = layer["vars"]
        if not isinstance(given.value, str | list):
            return [given]
        files = (self._sources.paths(it.text(), it, layer.path.parent) for it in given.items())
        return [self._sources.data(path) for paths in files for path in paths]

    def _choices(self, node: Node, *, expands: bool) -> list[Any]:
        """List a variable's values. A list of texts, or a glob, makes a test of each."""
        value = node.plain()
        is_several = expands and isinstance(value, list) and value and isinstance(value[0], str)
        found: list[Any] = []
        for each in value if is_several else [value]:
            if isinstance(each, str) and each.startswith((FILE, "package:")):
                found += map(self._content, self._sources.paths(each, node))
            else:
                found.append(each.removesuffix("\n") if isinstance(each, str) else each)
        return found

    def _content(self, path: Path) -> str:
        if _MEDIA.fullmatch(path.suffix):
            remedy = "Put its text, or a data: URL, in the variable, and import again."
            raise UncarriedError(f"a variable is a {path.suffix.lower()} file", remedy)
        if path.suffix in (".yaml", ".yml"):
            return js_json(self._sources.data(path).plain())
        return self._sources.text(path).strip()

    def _resolved(self, variables: dict[str, Any]) -> dict[str, Any]:
        """Fill variables into each other. One that names an unknown one is left as it is."""
        templates = self._suite.templates

        def value(found: re.Match[str]) -> str:
            return js_text(variables[found[1]]) if found[1] in variables else found[0]

        nested = [name for name, each in variables.items() if isinstance(each, str) and "{" in each]
        for name in nested * _PASSES:
            named = (variables.get(each, "") for each in _VARIABLE.findall(variables[name]))
            if sum(len(each) for each in named if isinstance(each, str)) > MAX_TEXT_CHARS:
                raise UncarriedError("its variables hold each other endlessly", "Correct them.")
            variables[name] = _VARIABLE.sub(value, variables[name])
        for name in nested:
            text = variables[name] = templates.with_environment(variables[name])
            if name not in (PREFIX, SUFFIX) and variables.keys() >= {*names_in(text)}:
                variables[name] = templates.render_loosely(text, variables)
        return variables

    def _without_credentials(self, cases: list[Case]) -> list[Case]:
        """Keep `${NAME}` out of rows. What every test shares can stand in the config."""

        def outside(case: Case) -> list[tuple[str, str]]:
            return [(k, repr(v)) for k, v in case.variables.items() if has_mark(v, OUTSIDE)]

        counts, kept = Counter(each for case in cases for each in outside(case)), []
        for case in cases:
            if all(counts[each] == len(cases) for each in outside(case)):
                kept.append(case)
                continue
            self.lost += 1
            self._suite.left_out.add(
                case.node.place,
                "A test: a variable holds an API key or `{{env.NAME}}`, which no row may.",
                "Give the variable an ordinary value, or one that all tests share.",
            )
        return kept


def _merged(layers: list[Node]) -> _Fields:
    return {key: each[key] for each in layers for key in each.mapping()}


def _of_row(row: Node) -> Node:
    """Make a test of a spreadsheet's row."""
    test: dict[str, Any] = {"vars": {}, "assert": [], "options": {}, "metadata": {}}
    thresholds = {}
    for column, cell in row.mapping().items():
        key, text = column.removeprefix("__"), cell.strip()
        if key == column:
            test["vars"] |= {column: cell} if column else {}
        elif not text or key == "metric":
            continue
        elif key.lower().startswith("expected"):
            found = parse(text)
            test["assert"].append({"type": found.type, "value": found.value})
            test["assert"][-1] |= {"threshold": found.threshold} if found.threshold else {}
        elif key in ("prefix", "suffix"):
            test["options"][key] = cell
        elif key.startswith("metadata:"):
            test["metadata"][key.removeprefix("metadata:").removesuffix("[]")] = text
        elif setting := re.fullmatch(r"config:__expected([1-9]\d?)?:threshold", key):
            thresholds[int(setting[1] or 1) - 1] = text
        else:
            test[key] = text
    for index, entry in enumerate(test["assert"]):
        entry |= {"threshold": thresholds[index]} if index in thresholds else {}
    return replace(row, value=test)
