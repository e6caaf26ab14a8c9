"""promptfoo's `__expected` columns, as a row's references and checks."""

import re
from collections import defaultdict
from typing import Any

from auditor.holdout.foreign.assertions import Assertion, parse, text_terms
from auditor.holdout.foreign.translation import Translation, opened
from auditor.holdout.names import ANSWERS, USUAL_NAMES
from auditor.holdout.promoted import PROMOTED_FROM
from auditor.holdout.rows import fold
from auditor.holdout.values import cell_text

COLUMNS = r"_expected_?\d*"
_REFERENCES = ("equals", "similar", "factuality", "model-graded-factuality")
_RUBRICS = ("llm-rubric", "grade", "model-graded-closedqa", "g-eval")
_VARIABLE = re.compile(r"\{\{ *(\w+) *\}\}")
_NOT_PLAIN = re.compile(r"^(file://|package:)|\{\{|\{%")


def read(row: Translation) -> None:
    demands, named = _Demands(row), fold(row.fields.expected or "")
    for column in (each for each in row.row.columns if re.fullmatch(COLUMNS, fold(each))):
        row.keep_private(column)
        if text := cell_text(row.get(column)).strip():
            demands.add(parse(text), is_named=fold(column) == named)
    if re.fullmatch(COLUMNS, named):
        row.put(named, demands.references)
    elif not named and fold(row.column_of("expected")) in ANSWERS:
        row.put("expected", demands.references)  # Beside assertions, `answer` is only a variable.
    else:
        row.supply("expected", demands.references)
    if checks := demands.checks():
        row.add_checks(checks)
    if len(variables := _variables(row)) == 1 and row.lacks("turns"):
        row.supply("query", row.get(variables[0]))


def _variables(row: Translation) -> list[str]:
    """List the prompt's variables. Those from a query's column on are ours, for added rows."""
    names = [*map(fold, row.row.columns)]
    queries = [at for at, name in enumerate(names) if name in USUAL_NAMES["query"]]
    if queries and PROMOTED_FROM not in names:
        return []
    ours = {name for usual in USUAL_NAMES.values() for name in usual}
    theirs = names[: queries[0]] if queries else names
    return [name for name in theirs if name and name[0] != "_" and name not in ours]


class _Demands:
    def __init__(self, row: Translation) -> None:
        self._row = row
        self.references: list[str] = []
        self._criteria: list[str] = []
        self._text: dict[str, list[str]] = defaultdict(list)
        self._others: dict[str, Any] = {}

    def add(self, assertion: Assertion, *, is_named: bool) -> None:
        """Take an assertion. In the column that the config names, a bare value is no check."""
        assertion = assertion._replace(value=_VARIABLE.sub(self._variable, assertion.value))
        if is_named and assertion.is_bare and not _NOT_PLAIN.search(assertion.value):
            self.references.append(assertion.value)
        elif _NOT_PLAIN.search(assertion.value):
            self._row.note("promptfoo's assertions that need a file or a template are left out")
        elif not self._carry(assertion):
            kind = "not-" * assertion.is_negated + assertion.kind
            remedy = "; give the config a `rubric` check without `criteria`" * (kind in _RUBRICS)
            self._row.note(f"promptfoo's `{kind}` assertions are left out, and never run{remedy}")

    def checks(self) -> dict[str, Any]:
        found = {"assertions": {"type": "text", **self._text}} if self._text else {}
        if self._criteria and self._row.rubric:
            found[self._row.rubric] = {"criteria": "\n".join(self._criteria)}
        return found | self._others

    def _carry(self, assertion: Assertion) -> bool:
        kind, value = "" if assertion.is_negated else assertion.kind, assertion.value
        terms = text_terms(assertion)
        for key, each in terms:
            self._text[key].append(each)
        if kind in _REFERENCES and value:
            self.references.append(value)
        elif kind in _RUBRICS and value and self._row.rubric:
            self._criteria.append(value)
        elif kind == "is-json" and isinstance(schema := opened(value or {}), dict):
            self._others["is_json"] = {"type": "json", "schema": schema}
        elif kind == "latency" and assertion.threshold:
            self._others["in_time"] = {"type": "latency", "max": f"{assertion.threshold}ms"}
        else:
            return bool(terms)
        return True

    def _variable(self, found: re.Match[str]) -> str:
        return cell_text(self._row.get(found[1])) if self._row.has(found[1]) else found[0]
