"""Where a query's CPU time goes, on the workload of `benchmarks.speed`.

Each stage does all that the one before it does, and one thing more, whose cost is the difference.
The stages take turns in one process, so that a machine whose speed drifts slows them all alike.
"""

import asyncio
import gc
import tempfile
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median

from auditor.cli import COLLECT_EVERY_OBJECTS
from auditor.cli.options import run_async
from auditor.model import Query
from auditor.replay.audit import Audit, prepare
from auditor.replay.coverage import cover
from auditor.replay.run_log import RunLog
from auditor.replay.runner import Runner, open_runner
from auditor.settings.config import load_config
from auditor.store.database import Database, open_database
from benchmarks import bare
from benchmarks.speed import CONCURRENCY, running_target, write_audit

QUERIES = 20_000
REPEATS = 7


async def for_each_query(audit: Audit, ask: Callable[[Query], Awaitable[object]]) -> None:
    queries = iter(audit.holdout.queries)

    async def work() -> None:
        for query in queries:
            await ask(query)

    await asyncio.gather(*(work() for _ in range(CONCURRENCY)))


async def whole_run(runner: Runner, database: Database | None) -> None:
    log = RunLog()
    await cover(runner, database, log, seed=0)
    if log.trials != QUERIES or log.causes:
        raise SystemExit(f"the run failed: {log.first_failures}")


async def costs_s(url: str, folder: Path) -> dict[str, float]:
    """The CPU time that each part adds, in all threads."""
    config = load_config(write_audit(folder, url, QUERIES))
    started = time.process_time()
    audit = prepare(config, "bench")
    reading_s = time.process_time() - started
    costs, before_s = {}, 0.0
    async with open_runner(audit) as runner:
        with closing(open_database(folder / "auditor.db")) as database:
            for part, stage in {
                "The bare loop": partial(bare.main, url, QUERIES, CONCURRENCY),
                "Filling in the request, limits, and reading the reply": partial(
                    for_each_query, audit, lambda query: runner.target.ask(query.values)
                ),
                "Judging, and making the trial": partial(
                    for_each_query, audit, partial(runner.trial, 0)
                ),
                "Drawing and counting": partial(whole_run, runner, None),
                "Storing in SQLite": partial(whole_run, runner, database),
            }.items():
                started = time.process_time()
                await stage()
                took_s = time.process_time() - started
                costs[part], before_s = took_s - before_s, took_s
    return costs | {"Reading the hold-out": reading_s, "In all": before_s + reading_s}


def report(url: str) -> None:
    rounds: dict[str, list[float]] = defaultdict(list)
    for _ in range(REPEATS):
        with tempfile.TemporaryDirectory() as folder:
            for part, cost_s in run_async(costs_s(url, Path(folder))).items():
                rounds[part].append(cost_s / QUERIES)
    print(f"{QUERIES:,} queries; medians of {REPEATS} rounds\n")
    print("| Part | CPU per query | In bare loops |\n|---|---|---|")
    for part, costs in rounds.items():
        shares = (cost / unit for cost, unit in zip(costs, rounds["The bare loop"], strict=True))
        print(f"| {part} | {median(costs) * 1e6:.0f} µs | {median(shares):.2f} |")


if __name__ == "__main__":
    gc.set_threshold(COLLECT_EVERY_OBJECTS)
    with running_target() as address:
        report(address)
