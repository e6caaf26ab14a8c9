"""Makes the rows of a hold-out, and the settings that the audits which ask it share."""

import json
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from auditor.holdout.dates import may_be_unsettled
from auditor.holdout.slices import MAX_SLICE_CHARS, MAX_SLICE_VALUES
from auditor.onboarding.promptfoo.cases import Case
from auditor.onboarding.promptfoo.demands import Carried, Carrier
from auditor.onboarding.promptfoo.graders import Graders
from auditor.onboarding.promptfoo.marks import MARK, has_mark, texts_in
from auditor.onboarding.promptfoo.planning import Group
from auditor.onboarding.promptfoo.suite import Suite
from auditor.onboarding.promptfoo.table import SOURCE, Table
from auditor.onboarding.text import Tree
from auditor.settings.secrets import is_surely_secret
from auditor.settings.template import as_text, placeholders

_GROUNDING = "grounding"


@dataclass(frozen=True)
class Rows:
    rows: list[Tree]
    tests: list[tuple[Case, Carried]]
    """One for each row."""
    settings: Tree
    """The audits' `holdout` without its path, their `judge` and their `checks`."""
    slices: list[str]
    """The columns of metadata that a contract could be `by`."""

    @property
    def text(self) -> str:
        lines = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in self.rows)
        return lines.encode(errors="backslashreplace").decode()  # Half a character stays escaped.


def make_rows(
    suite: Suite, group: Group, folder: Path, *, grader: str | None, must_pass: bool
) -> Rows:
    table, graders, targets = group.table, Graders(suite, group, folder, grader), group.targets
    sees_calls = all("model" in each or "tool_calls" in each for each in targets.values())
    carrier = Carrier(suite, graders.check_for, group.picks, sees_calls=sees_calls)
    tests = [(case, carrier.carry(case)) for case in table.cases]
    _note_calls(suite, group, [carried for _, carried in tests])

    used = {name for _, carried in tests for name in carried.criteria}
    checks = {name: each for name, each in graders.checks.items() if name in used}
    wanted = {"query", *placeholders([*targets.values()])}
    if any(carried.is_grounded for _, carried in tests):
        checks[_GROUNDING] = {"type": "grounded"}
    if any(carried.passages for _, carried in tests):
        passages = table.name(table.column("context", [each.passages for _, each in tests]))
        checks[_GROUNDING]["column"] = passages
        wanted.add(passages)
    metadata = _metadata(table)
    columns = {k: v for k, v in table.values().items() if k in wanted or k in metadata}

    rows, kept, credentials = [], [], suite.environment.credentials()
    for index, (case, carried) in enumerate(tests):
        description = MARK.sub("[secret]", case.field("description").text())
        row: Tree = {"id": description} if description else {}
        row |= {name: values[index] for name, values in columns.items()}
        row |= _demanded(carried, has_grounding=_GROUNDING in checks)
        row |= {"must_pass": True} if must_pass and (carried.kept or carried.lost) else {}
        row[SOURCE] = case.node.place.removeprefix(f"{suite.sources.folder}/")
        if any(key in text for text in texts_in(row) for key in credentials):
            what = "A test: it holds one of the config's credentials, which no row may."
            suite.left_out.add(case.node.place, what, "Give it an ordinary value.")
        else:
            rows.append(row)
            kept.append((case, carried))

    references = [each for row in rows for each in row["expected"]]
    # promptfoo takes a date or a number for text.
    literal = {"dates": "as_written", "serial_dates": False}
    settings = {
        "holdout": literal if any(map(may_be_unsettled, references)) else {},
        "judge": _judge(suite, graders, kept),
        "checks": checks,
    }
    return Rows(rows, kept, settings, [each for each in metadata if _can_slice(columns[each])])


def _demanded(carried: Carried, *, has_grounding: bool) -> Tree:
    demands = carried.demands
    checks = demands.checks(carried.lost)
    checks |= {k: {"criteria": "\n".join(v)} for k, v in carried.criteria.items()}
    if has_grounding and not carried.is_grounded:
        checks[_GROUNDING] = False
    # `equals` has its exact check, so its value mustn't excuse an answer from another reference.
    found: Tree = {"expected": carried.meant or demands.references}
    further = {"expected_tools": demands.tools, "checks": checks}
    found |= {"answerable": False} if carried.should_decline else {}
    return found | {key: each for key, each in further.items() if each}


def _metadata(table: Table) -> list[str]:
    """Make a column of each key of the tests' metadata, and list their names."""
    keys = dict.fromkeys(key for case in table.cases for key in case.metadata)
    columns = {key: [case.metadata.get(key) for case in table.cases] for key in keys}
    columns = {key: each for key, each in columns.items() if not is_surely_secret(key, "")}
    return [table.name(table.column(k, v)) for k, v in columns.items() if not has_mark(v)]


def _can_slice(values: list[object]) -> bool:
    if any(isinstance(each, dict | list) for each in values):
        return False
    sizes = Counter(map(as_text, values))
    return 1 < len(sizes) <= MAX_SLICE_VALUES and max(map(len, sizes)) <= MAX_SLICE_CHARS


def _judge(suite: Suite, graders: Graders, tests: list[tuple[Case, Carried]]) -> Tree | str:
    """Choose the lightest judge that can tell what the references call for."""
    for case, carried in tests:
        if any("factuality" in each for each in carried.kept):
            own = (it["provider"] for it in case.assertions if "factuality" in str(it.value))
            with suite.left_out.leaving_out("The grader of `factuality`", case.node.place):
                if endpoint := graders.endpoint(next(filter(None, own), case.option("provider"))):
                    return {"type": "llm", "endpoint": endpoint}
    return "auto" if any(carried.meant for _, carried in tests) else "match"


def _note_calls(suite: Suite, group: Group, tests: list[Carried]) -> None:
    if not any({"assertions", "is_json"} & each.demands.checks().keys() for each in tests):
        return
    for entry, target in zip(group.providers, group.targets.values(), strict=True):
        if isinstance(body := target.get("body"), dict) and body.keys() & {"tools", "functions"}:
            what = "promptfoo matched text against tool calls too. Now it meets only the answer."
            remedy = "Where a test was about a call, give its row `expected_tools`."
            suite.changed.add(entry.node.place, what, remedy)
