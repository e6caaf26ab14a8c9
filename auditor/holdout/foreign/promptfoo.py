"""promptfoo's `__expected` columns and `assert` lists, as a row's references and checks."""

import re
from collections.abc import Iterator
from typing import Any

from auditor.holdout.foreign.assertions import RUBRICS, Assertion, Demands, parse, typed
from auditor.holdout.foreign.translation import Translation
from auditor.holdout.names import ANSWERS, USUAL_NAMES
from auditor.holdout.promoted import PROMOTED_FROM
from auditor.holdout.rows import fold
from auditor.holdout.values import cell_text

_EXPECTED = r"_expected_?\d*"
COLUMNS = f"{_EXPECTED}|assert"
_VARIABLE = re.compile(r"\{\{ *(\w+) *\}\}")
_NOT_PLAIN = re.compile(r"^(file://|package:)|\{\{|\{%")
_NOT_AS_WRITTEN = (
    "promptfoo's assertions that need a file, a template, a transform or a score are left out"
)
_OURS = {name for usual in USUAL_NAMES.values() for name in usual}


def read(row: Translation) -> None:
    is_test = isinstance(row.get("assert"), list)
    if not (is_test or any(re.fullmatch(_EXPECTED, fold(each)) for each in row.row.columns)):
        return
    variables = _unwrap(row) if is_test else _variables(row)
    demands, named = Demands(), fold(row.fields.expected or "")
    lost = []
    for column, given, is_altered in _assertions(row):
        assertion = given._replace(value=_filled(given.value, row))
        if is_altered or not _is_plain(assertion.value):
            row.note(_NOT_AS_WRITTEN)
            lost.append(assertion.type)
        elif column == named and assertion.is_bare:
            # In the column that the config names, a bare value is no check.
            demands.references.append(assertion.value)
        elif (assertion.kind in RUBRICS and not row.rubric) or not demands.add(assertion):
            remedy = "; give the config a `rubric` check without `criteria`"
            left_out = f"promptfoo's `{assertion.type}` assertions are left out, and never run"
            row.note(left_out + remedy * (assertion.kind in RUBRICS))
            lost.append(assertion.type)
    _lay_over(row, demands, lost, named)
    if len(variables) == 1 and row.lacks("turns"):
        row.supply("query", row.get(variables[0]))


def _lay_over(row: Translation, demands: Demands, lost: list[str], named: str) -> None:
    if re.fullmatch(_EXPECTED, named):
        row.put(named, demands.references)
    elif not named and fold(row.column_of("expected")) in ANSWERS:
        row.put("expected", demands.references)  # Beside assertions, `answer` is only a variable.
    else:
        row.supply("expected", demands.references)
    if demands.tools:
        row.supply("expected_tools", demands.tools)
    if demands.expects_refusal:
        row.supply("answerable", False)
    checks = demands.checks(lost)
    if demands.criteria and row.rubric:
        checks[row.rubric] = {"criteria": "\n".join(demands.criteria)}
    if checks:
        row.add_checks(checks)


def _assertions(row: Translation) -> Iterator[tuple[str, Assertion, bool]]:
    """Yield each folded column, its assertion, and whether a transform or a score alters that."""
    for column in (each for each in row.row.columns if re.fullmatch(COLUMNS, fold(each))):
        row.keep_private(column)
        cell = row.get(column)
        if fold(column) != "assert":
            if text := cell_text(cell).strip():
                yield fold(column), parse(text), False
            continue
        is_altered = row.get("threshold") is not None or "transform" in _mapping(row.get("options"))
        for entry in map(_mapping, cell if isinstance(cell, list) else ()):
            name = str(entry.get("type") or "untyped")
            assertion = typed(name, entry.get("value"), entry.get("threshold"))
            is_own = bool(entry.get("transform")) or entry.get("weight") == 0
            yield "assert", assertion, is_altered or is_own


def _unwrap(row: Translation) -> list[str]:
    """Make columns of a test's variables and metadata, and list the variables."""
    variables, metadata = _mapping(row.get("vars")), _mapping(row.get("metadata"))
    # A variable named as one of our other roles is only something that the prompt takes.
    roles = _OURS - {*USUAL_NAMES["query"], *ANSWERS}
    for name, value in (metadata | variables).items():
        is_free = fold(name) not in (roles if name in variables else _OURS)
        if is_free and not row.has(name):
            row.put(name, value)
    return [*variables]


def _variables(row: Translation) -> list[str]:
    """List the prompt's variables. Those from a query's column on are ours, for added rows."""
    names = [*map(fold, row.row.columns)]
    queries = [at for at, name in enumerate(names) if name in USUAL_NAMES["query"]]
    if queries and PROMOTED_FROM not in names:
        return []
    theirs = names[: queries[0]] if queries else names
    return [name for name in theirs if name and name[0] != "_" and name not in _OURS]


def _filled(value: Any, row: Translation) -> Any:
    """Put the row's variables into an assertion's text."""
    if isinstance(value, list):
        return [_filled(each, row) for each in value]
    own = _mapping(row.get("vars"))

    def variable(found: re.Match[str]) -> str:
        if found[1] in own:
            return cell_text(own[found[1]])
        return cell_text(row.get(found[1])) if row.has(found[1]) else found[0]

    return _VARIABLE.sub(variable, value) if isinstance(value, str) else value


def _is_plain(value: Any) -> bool:
    if isinstance(value, list):
        return all(map(_is_plain, value))
    return not (isinstance(value, str) and _NOT_PLAIN.search(value))


def _mapping(cell: Any) -> dict[str, Any]:
    return cell if isinstance(cell, dict) else {}
