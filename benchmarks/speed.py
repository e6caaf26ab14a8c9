"""CPU time and peak memory of `auditor coverage`, beside a bare aiohttp loop on the same target.

Each figure is of a whole process, from the operating system. The CPU per extra query is the
difference between a long run and a short one, which takes start-up out of both sides.

Every answer is one new sentence, which is the worst case for storing each text once. One in ten
declines, always in the same words, and one in 50 has a wrong figure, which `auto` settles without
its model. Each ratio is of two runs in a row, so the median ratio is not the ratio of the medians.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.bare import question

CONCURRENCY = 32
BASE_QUERIES = 200
RUNS = [("match", 20_000, 11), ("match", 200_000, 3), ("auto", 20_000, 5)]
"""A run's judge and its queries, and how many times it is made."""


class Cost(NamedTuple):
    cpu_s: float
    peak_mib: float


def measure(*arguments: object) -> tuple[Cost, bytes]:
    command = [sys.executable, "-m", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"{' '.join(command)} exited {process.returncode}")
    return Cost(usage.ru_utime + usage.ru_stime, in_mib(usage.ru_maxrss)), output


def in_mib(maxrss: int) -> float:
    return maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def run_bare(url: str, queries: int) -> Cost:
    return measure("benchmarks.bare", url, queries, CONCURRENCY)[0]


def write_audit(folder: Path, url: str, queries: int, judge: str = "match") -> Path:
    with (folder / "holdout.csv").open("w") as file:
        file.write("id,question,expected\n")
        file.writelines(f"q{n},{question(n)},depot {n}\n" for n in range(queries))
    target = {"type": "http", "url": url, "cache_hit": "cached", "concurrency": CONCURRENCY}
    contracts = {"falsification_rate": {"max": 0.1}}
    audit = {"holdout": "holdout.csv", "target": target, "judge": judge, "contracts": contracts}
    (folder / "auditor.yaml").write_text(json.dumps({"audits": {"bench": audit}}))
    return folder / "auditor.yaml"


def run_auditor(judge: str, url: str, queries: int) -> Cost:
    """Into a new database, with the hold-out read from its file and every answer judged."""
    with tempfile.TemporaryDirectory() as folder:
        config = write_audit(Path(folder), url, queries, judge)
        cost, output = measure("auditor", "coverage", "--json", "--config", config)
    wrong = json.loads(output)["audits"][0]["rates"]["falsification_rate"]
    if (wrong["k"], wrong["n"]) != (queries // 50, queries):
        raise SystemExit(f"the audit miscounted: {wrong}")
    return cost


def report(url: str) -> None:
    print(f"Concurrency {CONCURRENCY}; CPU per extra query; medians of interleaved runs")
    print("judge  queries   bare loop     auditor   ratio (range)       peak memory: bare, auditor")
    for judge, queries, repeats in RUNS:
        bare: list[Cost] = []
        ours: list[Cost] = []
        for _ in range(repeats):
            for costs, run in ((bare, run_bare), (ours, partial(run_auditor, judge))):
                short, long = run(url, BASE_QUERIES), run(url, queries)
                extra_s = (long.cpu_s - short.cpu_s) / (queries - BASE_QUERIES)
                costs.append(Cost(extra_s, long.peak_mib))
        ratios = [a.cpu_s / b.cpu_s for a, b in zip(ours, bare, strict=True)]
        (bare_s, bare_mib), (ours_s, ours_mib) = (
            map(median, zip(*c, strict=True)) for c in (bare, ours)
        )
        print(
            f"{judge:6} {queries:7,} {bare_s * 1e6:8.0f} µs {ours_s * 1e6:8.0f} µs   "
            f"{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})  "
            f"{bare_mib:.0f} MiB, {ours_mib:.0f} MiB",
            flush=True,
        )


@contextmanager
def running_target() -> Iterator[str]:
    command = [sys.executable, "-m", "benchmarks.target"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as target:
        try:
            assert target.stdout
            yield target.stdout.readline().strip()
        finally:
            target.terminate()


if __name__ == "__main__":
    with running_target() as address:
        report(address)
