"""What live traffic costs: taking it in, the daemon's memory, and a run and a page at two sizes.

The daemon is `auditor serve` on SQLite, held to one core where the system allows that. It masks,
judges, runs two cheap checks, and assesses four contracts every second, all of which its CPU
includes. The control only parses the same bodies and inserts them.

Four senders post batches of 100, and each figure is the median of rounds of 20,000 answers.
benchmarks/traffic.py writes them.
"""

import argparse
import asyncio
import os
import re
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from itertools import islice
from pathlib import Path
from statistics import median

import aiohttp

from auditor.ingest.assessing import assess
from auditor.ingest.audit import prepare_live
from auditor.ingest.intake import Intake
from auditor.ingest.json_records import read_answers
from auditor.ingest.records import Feedback
from auditor.settings.config import load_config
from auditor.store.database import open_database
from benchmarks.scrape import MeteredDaemon, fetch, running, serving
from benchmarks.traffic import Record, as_json, as_otlp, brief, records

BATCH, SENDERS, ROUND = 100, 4, 20_000
CONFIG = """
audits:
  production:
    live: {}
    schedule: every 1s
    checks:
      speed: {type: latency, max: 2s}
      wording: {type: text, not_contains: [free gift]}
    contracts:
      i_dont_know_rate: [{max: 0.25}, {max: 0.3, by: plan}]
      complaint_rate: {max: 0.05}
      speed_failure_rate: {max: 0.05}
"""
_ANSWERS = "/api/v1/audits/production/answers"
WAYS: dict[str, tuple[str, str, Callable[[list[Record]], bytes]]] = {
    "JSON": (_ANSWERS, "application/json", as_json),
    "brief": (_ANSWERS, "application/json", lambda batch: as_json([*map(brief, batch)])),
    "OTLP": ("/v1/traces", "application/x-protobuf", as_otlp),
}


async def send(address: str, way: str, bodies: list[bytes]) -> None:
    path, kind, _ = WAYS[way]
    left = iter(bodies)
    async with aiohttp.ClientSession(headers={"Content-Type": kind}) as session:

        async def work() -> None:
            for body in left:
                async with session.post(f"http://{address}{path}", data=body) as response:
                    response.raise_for_status()
                    await response.read()

        await asyncio.gather(*(work() for _ in range(SENDERS)))


def wait_for_window(daemon: MeteredDaemon, answers: int) -> None:
    for _ in range(600):
        found = re.search(rb"\nauditor_live_window_answers\S+ (\S+)", fetch(daemon.address)[1])
        if found and float(found[1]) == answers:
            return
        time.sleep(0.1)
    raise SystemExit(f"the window never held {answers:,} answers")


def measure_intake(folder: Path, way: str, answers: int) -> None:
    """Send rounds to the daemon and to the control in turn."""
    (config := folder / "auditor.yaml").write_text(CONFIG)
    source, ours, bare, seconds = records(), [], [], []
    with ExitStack() as stack:
        daemon = stack.enter_context(serving(config))
        control = stack.enter_context(
            running("benchmarks.bare_intake", folder / "bare.db", log=folder / "bare.log")
        )
        assert control.stdin and control.stdout
        address = control.stdout.readline().strip()
        if hasattr(os, "sched_setaffinity"):
            for thread in Path(f"/proc/{daemon.process.pid}/task").iterdir():
                os.sched_setaffinity(int(thread.name), {max(os.sched_getaffinity(0))})

        def control_cpu_s() -> float:
            assert control.stdout
            print(file=control.stdin, flush=True)
            return float(control.stdout.readline())

        for sent in range(ROUND, answers + 1, ROUND):
            bodies = [WAYS[way][2]([*islice(source, BATCH)]) for _ in range(ROUND // BATCH)]
            began, cpu_s = time.perf_counter(), daemon.used().cpu_s
            asyncio.run(send(daemon.address, way, bodies))
            seconds.append(time.perf_counter() - began)
            wait_for_window(daemon, sent)
            ours.append(daemon.used().cpu_s - cpu_s)
            cpu_s = control_cpu_s()
            asyncio.run(send(address, way, bodies))
            bare.append(control_cpu_s() - cpu_s)
        fetch(daemon.address, "/audits/production")
        peak_mib = daemon.used().peak_mib
    ratios = [a / b for a, b in zip(ours, bare, strict=True)]
    print(
        f"{way:5}  {answers:9,}  {ROUND / median(seconds):7,.0f} a second"
        f"  {median(ours) / ROUND * 1e6:4.0f} µs  {median(bare) / ROUND * 1e6:4.0f} µs"
        f"  {median(ratios):4.1f} ({min(ratios):.1f} to {max(ratios):.1f})  {peak_mib:.0f} MiB",
        flush=True,
    )


def runs_of(folder: Path, answers: int, stack: ExitStack) -> Iterator[float]:
    """Fill a window, and then yield the CPU seconds of each run that takes 100 more."""
    (config := folder / "auditor.yaml").write_text(CONFIG.replace("every 1s", "every 1000d"))
    audit, source = prepare_live(load_config(config), "production"), records()
    database = stack.enter_context(closing(open_database(folder / "auditor.db")))

    async def take(many: int) -> None:
        intake, (batch, _) = Intake(audit, database), read_answers([*islice(source, many)])
        await intake.take_answers(batch)
        await intake.take_feedback([Feedback(each.id, True) for each in batch[::50]])

    def run() -> float:
        began = time.process_time()
        with database.writing() as transaction:
            assess(transaction, audit, time.time(), "", at_once=True)
        return time.process_time() - began

    for _ in range(answers // 10_000):
        asyncio.run(take(10_000))
        run()
    while True:
        asyncio.run(take(BATCH))
        yield run()


def measure_window(root: Path, sizes: tuple[int, int]) -> None:
    folders = [Path(tempfile.mkdtemp(dir=root)) for _ in sizes]
    costs: dict[str, list[tuple[float, ...]]] = {}
    with ExitStack() as stack:
        runs = [runs_of(folder, size, stack) for folder, size in zip(folders, sizes, strict=True)]
        costs["a run of 100"] = [tuple(1000 * next(each) for each in runs) for _ in range(30)]
    with ExitStack() as stack:
        daemons = [stack.enter_context(serving(each / "auditor.yaml")) for each in folders]
        for name, query in (("the page", ""), ("a slice's page", "?slice=plan%3Dclub")):
            path = f"/audits/production{query}"
            if not all(b"order" in fetch(each.address, path)[1] for each in daemons):
                raise SystemExit(f"{path} lists no answer")
            costs[name] = [tuple(fetch(d.address, path)[0] for d in daemons) for _ in range(30)]
    print(f"\n{'':16}{sizes[0]:>10,}{sizes[1]:>11,}  ratio")
    for name, pairs in costs.items():
        small, large = map(median, zip(*pairs, strict=True))
        print(f"{name:16}{small:7.1f} ms{large:8.1f} ms  {large / small:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--answers", type=int, default=1_000_000)
    parser.add_argument("--only", choices=[*WAYS, "window"])
    given = parser.parse_args()
    print("way      answers  taken in          CPU each, bare  ratio (range)     peak memory")
    for way in WAYS:
        answers = given.answers if way == "JSON" else max(ROUND, given.answers // 5)
        with tempfile.TemporaryDirectory() as folder:
            if given.only in (None, way):
                measure_intake(Path(folder), way, answers)
    with tempfile.TemporaryDirectory() as folder:
        if given.only in (None, "window"):
            measure_window(Path(folder), (10_000, given.answers))


if __name__ == "__main__":
    main()
