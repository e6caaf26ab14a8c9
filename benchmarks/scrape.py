"""What a scrape of 200 audits takes, against as many plain gauges served by prometheus-client.

The two are scraped in turns: while the daemon is idle, and from a slot at which every audit runs
until the metrics show all those runs. Each audit has a full window and two contracts. Needs Linux.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from statistics import median, quantiles
from typing import Any, NamedTuple

from auditor.model import Observation, Reply, Result, RunStatus, RunSummary, Trial, Verdict
from auditor.replay.audit import prepare
from auditor.replay.operations import pause
from auditor.settings.config import load_config
from auditor.store.actions import Actor
from auditor.store.database import Database, locate, open_database
from auditor.store.runs import end_run, start_run
from auditor.store.survey import read_overviews
from auditor.store.trials import save_trials
from benchmarks.speed import in_mib, running_target, write_audit
from tests.servers import Postgres

QUERIES, SAMPLE, TURNS, QUIET_S, BETWEEN_TURNS_S = 1000, 100, 15, 15, 0.3
PAUSE_S, PATIENCE_S = 8, 300
CONTRACTS = {"falsification_rate": {"max": 0.1}, "i_dont_know_rate": {"max": 0.25}}


class Used(NamedTuple):
    cpu_s: float
    reading_s: float
    peak_mib: float


class MeteredDaemon(NamedTuple):
    process: "subprocess.Popen[str]"
    address: str
    log: Path

    def used(self) -> Used:
        assert self.process.stdin and self.process.stdout
        print("?", file=self.process.stdin, flush=True)
        cpu_s, reading_s, peak = self.process.stdout.readline().split()
        return Used(float(cpu_s), float(reading_s), in_mib(int(peak)))

    def runs(self) -> list[dict[str, Any]]:
        lines = self.log.read_text().split("\n")[:-1]
        return [json.loads(line) for line in lines if '"run_ended"' in line]


def write_config(folder: Path, url: str, audits: int, database: str) -> Path:
    path = write_audit(folder, url, QUERIES)
    target = {"type": "http", "url": url, "cache_hit": "cached", "timeout": "2m"}
    audit = {"target": target, "schedule": "every 365d", "contracts": CONTRACTS}
    named = {}
    for number in range(audits):
        shutil.copy(folder / "holdout.csv", folder / f"{number}.csv")
        named[f"bot-{number}"] = audit | {"holdout": f"{number}.csv"}
    path.write_text(json.dumps({"database": database, "audits": named}, indent=1))
    return path


def fill_windows(database: Database, path: Path) -> list[str]:
    config, now, holdout = load_config(path), time.time(), None
    reply = Reply("An answer.", cache_hit=False)
    right, wrong = Result(Verdict.CORRECT), Result(Verdict.WRONG)
    for name in config.settings.audits:
        audit = prepare(config, name, holdout)
        holdout = audit.holdout
        trials = [
            Trial(n, Observation(query, reply, now, 0.1), right if n % 50 else wrong)
            for n, query in enumerate(holdout.queries)
        ]
        with database.writing() as transaction:
            # Under any other judge, the daemon would spend the benchmark judging these again.
            setup = audit.ensure_setup(transaction)
            run = start_run(transaction, setup, seed=0, now=now, judge=audit.judge_key)
            save_trials(transaction, run, trials)
            end_run(transaction, run, RunSummary(RunStatus.FINISHED, now, QUERIES, 0, QUERIES, 0))
            pause(transaction, name, now + 86_400, Actor("benchmark", now))
    return list(config.settings.audits)


@contextmanager
def running(*arguments: object, log: Path) -> Iterator["subprocess.Popen[str]"]:
    command, pipe = [sys.executable, "-m", *map(str, arguments)], subprocess.PIPE
    with (
        log.open("w") as errors,
        subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=errors, text=True) as process,
    ):
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def serving(config: Path) -> Iterator[MeteredDaemon]:
    log = config.with_name("serve.log")
    options = "--config", config, "--listen", "127.0.0.1:0", "--log-format", "json"
    with running("benchmarks.metered", "serve", *options, log=log) as process:
        while not (found := re.search(r"listening on http://([\d.:]+)", log.read_text())):
            if process.poll() is not None:
                raise SystemExit(log.read_text())
            time.sleep(0.1)
        yield MeteredDaemon(process, found[1], log)


def fetch(address: str, path: str = "/metrics") -> tuple[float, bytes]:
    """Return the milliseconds that a request took, and its body. It asks for no compression."""
    with closing(HTTPConnection(address)) as connection:
        started = time.perf_counter()
        connection.request("GET", path)
        body = connection.getresponse().read()
        return 1000 * (time.perf_counter() - started), body


def trials_shown(exposition: bytes) -> float:
    return sum(map(float, re.findall(rb"\nauditor_trials_total\S+ (\S+)", exposition)))


def compare(label: str, ours: str, control: str, done: Callable[[int, bytes], bool]) -> None:
    turns: list[tuple[float, float]] = []
    while True:
        ms, body = fetch(ours)
        if b"internal_errors_total 0.0" not in body or b"database_up 1.0" not in body:
            raise SystemExit("the daemon logged an internal error, or lost its database")
        turns.append((ms, fetch(control)[0]))
        if done(len(turns), body) and len(turns) > 1:
            break
        time.sleep(BETWEEN_TURNS_S)
    cells = []
    for summary in (median, lambda ms: quantiles(ms, n=20, method="inclusive")[-1], max):
        ours_ms, control_ms = map(summary, zip(*turns, strict=True))
        cells.append(f"{ours_ms:.0f} / {control_ms:.0f} ms = {ours_ms / control_ms:.2f}")
    print(f"  {label}, {len(turns)} turns: median {cells[0]}; p95 {cells[1]}; worst {cells[2]}")


def watch_rest(daemon: MeteredDaemon) -> None:
    before = daemon.used()
    time.sleep(QUIET_S)
    after = daemon.used()
    print(
        f"  left alone: {(after.cpu_s - before.cpu_s) / QUIET_S:.1%} of a core, of which "
        f"{(after.reading_s - before.reading_s) / QUIET_S:.1%} to follow the standings"
    )


def set_off_runs(database: Database, daemon: MeteredDaemon, names: list[str]) -> None:
    """End every audit's pause at once. Their jobs began together, so they notice together."""
    with database.writing() as transaction:
        until = time.time() + PAUSE_S
        for name in names:
            pause(transaction, name, until, Actor("benchmark", time.time()))
    # A command is read at once. That is no part of a slot, so it is done with beforehand.
    fetch(daemon.address)
    while True:
        with database.reading() as transaction:
            if any(overview.last_slot for overview in read_overviews(transaction).values()):
                return
        time.sleep(0.1)


def watch_runs(daemon: MeteredDaemon, control: str, audits: int) -> None:
    """Scrapes until the metrics show a run of each audit."""
    before, started, ended = daemon.used(), time.monotonic(), []

    def all_shown(_: int, body: bytes) -> bool:
        if time.monotonic() - started > PATIENCE_S:
            raise SystemExit("the metrics never showed every run")
        if len(runs := daemon.runs()) < audits:
            return False
        ended.append(time.monotonic())
        return trials_shown(body) == audits * QUERIES + sum(run["trials"] for run in runs)

    compare("runs going", daemon.address, control, all_shown)
    after = daemon.used()
    cpu_ms, reading_ms = (1000 * (after[i] - before[i]) / audits for i in (0, 1))
    print(
        f"  {audits} runs took {ended[0] - started:.0f} s, and all showed "
        f"{ended[-1] - ended[0]:.0f} s later; {sum(run['failed'] for run in daemon.runs())} trials "
        f"failed. Peak memory {after.peak_mib:.0f} MiB\n"
        f"  CPU per run of {SAMPLE} queries, with these scrapes: {cpu_ms:.0f} ms, of which "
        f"{reading_ms:.0f} ms to read standings, mostly in the background"
    )


def measure(folder: Path, url: str, audits: int, location: str) -> None:
    with ExitStack() as stack:
        database = stack.enter_context(closing(open_database(locate(location, folder))))
        names = fill_windows(database, write_config(folder, url, audits, location))
        with serving(write_config(folder, url, 1, location)) as alone:
            least = alone.used()
        daemon = stack.enter_context(serving(write_config(folder, url, audits, location)))
        start = daemon.used()
        print(
            f"  start: {start.cpu_s:.1f} s of CPU and {start.peak_mib:.0f} MiB, which is "
            f"{1000 * (start.cpu_s - least.cpu_s) / (audits - 1):.0f} ms and "
            f"{(start.peak_mib - least.peak_mib) / (audits - 1):.2f} MiB for each further audit"
        )
        (series := folder / "series").write_bytes(fetch(daemon.address)[1])
        gauges = stack.enter_context(running("benchmarks.gauges", series, log=folder / "log"))
        assert gauges.stdout
        control = gauges.stdout.readline().strip()
        counts = {fetch(each)[1].count(b"\nauditor_") for each in (daemon.address, control)}
        if len(counts) > 1:
            raise SystemExit(f"the two serve different numbers of series: {counts}")
        compare(f"idle, {min(counts):,} series", daemon.address, control, lambda n, _: n >= TURNS)
        for path in ("/", "/api/v1/status"):
            print(f"  {path}: {median(fetch(daemon.address, path)[0] for _ in range(3)):.0f} ms")
        watch_rest(daemon)
        set_off_runs(database, daemon, names)
        watch_runs(daemon, control, audits)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--audits", type=int, default=200)
    parser.add_argument("--only", choices=["sqlite", "postgres"])
    arguments = parser.parse_args()
    for engine in [arguments.only] if arguments.only else ["sqlite", "postgres"]:
        print(f"{arguments.audits} audits on {engine}; times are auditor / plain gauges")
        with ExitStack() as stack:
            location = "auditor.db"
            if engine == "postgres":
                location = stack.enter_context(closing(Postgres())).create()
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            measure(folder, stack.enter_context(running_target()), arguments.audits, location)


if __name__ == "__main__":
    main()
