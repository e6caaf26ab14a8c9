"""The `tools` check on BFCL's accepted calls, and what the checks that need no model cost.

It takes `bfcl_live_simple_answers.jsonl` (ShishirPatil/gorilla) from ../shared/data, or from the
folder given.

Each accepted call must pass, and one with another name or one changed value must fail. The cost is
the CPU of a whole `coverage` run over that of one with no check, in the median of many short
rounds. A round's ratio varies by about 0.1 either way.
"""

import json
import random
import shutil
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from statistics import median, quantiles
from typing import Any

from click.testing import CliRunner

import auditor
from auditor.cli import main
from auditor.store.database import open_database
from benchmarks.bare import question
from benchmarks.speed import CONCURRENCY, running_target

QUERIES, ROUNDS = 2_000, 30
_OMITTED = ""
"""Among BFCL's accepted values, this means that the argument may be left out."""
_SCHEMA = {"type": "object", "required": ["depot"], "properties": {"depot": {"type": "integer"}}}
CHEAP: dict[str, dict[str, Any]] = {
    "speed": {"type": "latency", "max": "30s"},
    "cost": {"type": "tokens", "max": 500},
    "wording": {"type": "text", "not_contains": ["free gift", "guarantee"], "regex": r"\d"},
    "shape": {"type": "json", "schema": _SCHEMA},
    "tools": {"type": "tools"},
}


def expected(accepted: dict[str, list[Any]]) -> dict[str, Any]:
    """Write BFCL's accepted values as a row's `arguments`."""

    def value(each: Any) -> Any:
        if isinstance(each, dict):
            return expected(each)
        return [*map(value, each)] if isinstance(each, list) else each

    return {
        name: {
            "$any": [*map(value, values)] or [None],
            "$optional": _OMITTED in values or not values,
        }
        for name, values in accepted.items()
    }


def every_call(accepted: dict[str, list[Any]]) -> Iterator[dict[str, Any]]:
    """Yield each combination of accepted values."""

    def forms(each: Any) -> list[Any]:
        if isinstance(each, dict):
            return [*every_call(each)]
        return (
            [[*items] for items in product(*map(forms, each))] if isinstance(each, list) else [each]
        )

    choices = (
        [form for each in values or [_OMITTED] for form in forms(each)]
        for values in accepted.values()
    )
    for values in product(*choices):
        yield {name: each for name, each in zip(accepted, values, strict=True) if each != _OMITTED}


def changed(value: Any) -> Iterator[Any]:
    """Yield the value with each of its leaves changed in turn."""
    if isinstance(value, dict):
        yield from (value | {key: other} for key in value for other in changed(value[key]))
    elif isinstance(value, list) and value:
        for at, item in enumerate(value):
            yield from ([*value[:at], other, *value[at + 1 :]] for other in changed(item))
    elif isinstance(value, bool):
        yield not value
    else:
        yield value + 1 if isinstance(value, int | float) else f"{value}x"


def bfcl_rows(folder: Path) -> Iterator[dict[str, Any]]:
    """Yield each accepted call, and the first with its name or one value changed."""
    for line in (folder / "bfcl_live_simple_answers.jsonl").read_text("utf-8").splitlines():
        ((name, accepted),) = (case := json.loads(line))["ground_truth"][0].items()
        right = [*every_call(accepted)]
        calls = [("accepted", name, each) for each in right] + [
            ("other name", f"{name}_2", right[0])
        ]
        calls += [("other value", name, each) for each in changed(right[0]) if each not in right]
        for number, (kind, called, arguments) in enumerate(calls):
            yield {
                "id": f"{kind}: {case['id']} {number}",
                "query": case["id"],
                "expected_tools": [{"name": name, "arguments": expected(accepted)}],
                "said": "",
                "made": [{"function": {"name": called, "arguments": json.dumps(arguments)}}],
            }


def on_bfcl(folder: Path) -> Counter[tuple[str, str]]:
    """Count the outcomes of each kind of call."""
    target = {"type": "recorded", "answer": "said", "tool_calls": "made"}
    report = auditor.coverage(holdout=bfcl_rows(folder), target=target, judge="match")
    return Counter(
        (t["id"].partition(":")[0], t["checks"]["tools"]["outcome"]) for t in report.trials
    )


def write_audit(folder: Path, url: str, checks: dict[str, Any]) -> Path:
    """With no check, the audit reads and stores the same replies."""
    folder.mkdir()
    with (folder / "holdout.jsonl").open("w") as file:
        for n in range(QUERIES):
            row: dict[str, Any] = {"id": n, "question": question(n), "expected": f"{n}"}
            if "tools" in checks:
                row["expected_tools"] = [{"name": "find_order", "arguments": {"id": n}}]
            file.write(json.dumps(row) + "\n")
    reading = {"tokens": "tokens", "tool_calls": "calls", "concurrency": CONCURRENCY}
    target = {"type": "http", "url": url.replace("/ask", "/agent"), **reading}
    audit = {"holdout": "holdout.jsonl", "target": target, "judge": "match", "checks": checks}
    (config := folder / "auditor.yaml").write_text(json.dumps({"audits": {"bench": audit}}))
    return config


def cpu_s(config: Path, empty: Path, checks: dict[str, Any]) -> float:
    """Run `coverage` in this process, into an empty database, and give the CPU of one query."""
    shutil.copy(empty, config.with_name("auditor.db"))
    started = time.process_time()
    output = CliRunner().invoke(main, ["coverage", "--json", "--config", str(config)]).stdout
    spent_s = time.process_time() - started
    rates = json.loads(output)["audits"][0]["rates"]
    for check in checks:
        if (rate := rates[f"{check}_failure_rate"])["n"] != QUERIES or rate["k"] > QUERIES / 50:
            raise SystemExit(f"{check} miscounted: {rate}")
    return spent_s / QUERIES


def report_cpu(url: str, folder: Path) -> None:
    """Make many short runs in a random order, as a shared machine's speed drifts."""
    sets = {"none": {}, **{c["type"]: {name: c} for name, c in CHEAP.items()}, "all five": CHEAP}
    configs = {name: write_audit(folder / name, url, checks) for name, checks in sets.items()}
    open_database(empty := folder / "empty.db").close()
    costs: dict[str, list[float]] = {name: [] for name in sets}
    chance = random.Random(0)
    for _ in range(1 + ROUNDS):
        for name in chance.sample([*sets], len(sets)):
            costs[name].append(cpu_s(configs[name], empty, sets[name]))
    print(
        f"\nCPU a query, and its ratio to none: medians of {ROUNDS} rounds of {QUERIES:,} queries"
    )
    for name, own in costs.items():
        # The first round pays for the imports.
        ratios = [each / none for each, none in zip(own[1:], costs["none"][1:], strict=True)]
        low, middle, high = quantiles(ratios)
        spread = f"{middle:.2f} (quartiles {low:.2f} to {high:.2f})"
        print(f"{name:9} {median(own[1:]) * 1e6:5.0f} µs   {spread}")


if __name__ == "__main__":
    for (kind, outcome), calls in sorted(
        on_bfcl(Path(*sys.argv[1:2] or ["../shared/data"])).items()
    ):
        print(f"{kind:12} {outcome:5} {calls:6,}")
    with running_target() as address, tempfile.TemporaryDirectory() as scratch:
        report_cpu(address, Path(scratch))
