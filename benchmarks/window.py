"""What a run, a reading and a page cost with a million rows in the window, against ten thousand.

Each hold-out has been asked once, in runs of 100 that end now. SQL writes that first pass. Then the
daemon's own steps are timed in turns, by the CPU that they take in this process. Last, `auditor
serve` is started on each, for its memory and the time until it is ready. Needs Linux.
"""

import argparse
import asyncio
import json
import random
import re
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from auditor.daemon.figures import read_figures
from auditor.model import Observation, Reply, Result, RunStatus, Trial, Verdict
from auditor.replay.audit import Audit, prepare
from auditor.replay.keeper import Keeper
from auditor.replay.operations import adopt, pause, resume
from auditor.replay.run_log import RunLog
from auditor.replay.scheduled import Claim, assess, claim
from auditor.settings.config import load_config
from auditor.store import runs
from auditor.store.actions import Actor
from auditor.store.database import Database, Transaction, open_database
from auditor.store.dialect import insert_new
from auditor.store.schema import latest, queries, trials
from auditor.store.survey import read_overview
from auditor.store.trials import save_trials
from auditor.web import browse, pages
from auditor.web.parameters import read_choice
from benchmarks.scrape import fetch, serving

SAMPLE, PERIOD_S, TURNS, WRONG_SHARE = 100, 60, 60, 0.02
CONFIG = f"""
audits:
  bot:
    holdout: holdout.jsonl
    target: {{type: recorded, answer: said}}
    judge: match
    schedule: every {PERIOD_S}s
    window: 30d
    contracts:
      falsification_rate: [{{max: 0.05}}, {{max: 0.10, by: topic}}]
      i_dont_know_rate: {{max: 0.25}}
"""
RUN, SAVING, READING, PAGE = "Claim, draw and assess", "Save its trials", "Read figures", "The page"


def write_holdout(folder: Path, size: int) -> None:
    with (folder / "holdout.jsonl").open("w") as file:
        for n in range(size):
            row = {"query": f"What is the status of order {n}?", "expected": f"At depot {n}"}
            print(json.dumps(row | {"topic": f"topic {n % 5}", "said": "x"}), file=file)
    (folder / "auditor.yaml").write_text(CONFIG)


def verdict() -> Verdict:
    return Verdict.WRONG if random.random() < WRONG_SHARE else Verdict.CORRECT


def write_first_pass(transaction: Transaction, audit: Audit) -> None:
    """Store a trial of each query, as `save_trials` would in many times as long."""
    order = random.sample(audit.holdout.queries, len(audit.holdout.queries))
    at = time.time() - (len(order) // SAMPLE + TURNS + 2) * PERIOD_S
    adopt(transaction, audit.config, {"bot": audit}, at)
    setup = audit.ensure_setup(transaction, scheduled=True)
    for start in range(0, len(order), SAMPLE):
        at, drawn = at + PERIOD_S, order[start : start + SAMPLE]
        run = runs.start_run(transaction, setup, seed=0, now=at, slot=at, judge=audit.judge_key)
        asked = [(run.id, n, query.key, at, str(verdict())) for n, query in enumerate(drawn)]
        rest = *[None] * 6, False, False, False, *[None] * 4, 1, 0.1, None, None
        insert_new(transaction, trials, [(*each, *rest) for each in asked])
        texts = [(q.key, None, q.text, json.dumps(q.references), True, None, None) for q in drawn]
        insert_new(transaction, queries, [(setup.audit_id, *each) for each in texts])
        runs.end_run(transaction, run, RunLog().summary(RunStatus.FINISHED, at))
    copied = ["run_id", "position", "asked_at", "verdict"]
    transaction.exec_driver_sql(
        f"INSERT INTO {latest.name} (setup_id, query_key, passes, first_erred, "
        f"{', '.join([*copied, *(f'first_{name}' for name in copied)])}) "
        f"SELECT {setup.id}, query_key, 1, false, {', '.join(copied * 2)} FROM trials ORDER BY 2"
    )


class Subject:
    """One audit, taken through the steps that a daemon takes it through."""

    def __init__(self, audit: Audit, database: Database) -> None:
        self.audit, self.database, self.keeper = audit, database, Keeper(database)
        self.cpu_s: dict[str, list[float]] = defaultdict(list)
        with database.writing() as transaction:
            resume(transaction, "bot", Actor("benchmark", 0))
            self.now = read_overview(transaction, "bot").last_slot or 0
        began = time.process_time()
        read_figures(database, audit, self.now, self.keeper)
        self.first_reading_s = time.process_time() - began

    @contextmanager
    def timed(self, step: str) -> Iterator[None]:
        began = time.process_time()
        yield
        self.cpu_s[step][-1] += time.process_time() - began

    async def take_turn(self) -> None:
        self.now += PERIOD_S
        audit, database, keeper, now = self.audit, self.database, self.keeper, self.now
        for step in (RUN, SAVING, READING, PAGE):
            self.cpu_s[step].append(0)
        with self.timed(RUN):
            if window := await keeper.catch_up(lambda: audit):
                window.has_unseen(firsts=True)
            await keeper.catch_up(lambda: audit)
            with database.writing("bot") as transaction:
                claimed = claim(transaction, audit, now, kept=keeper.last("bot"))
        assert isinstance(claimed, Claim)
        log = RunLog()
        seen = (Observation(query, Reply("An answer."), now, 0.1) for query in claimed.queries)
        made = [Trial(*each, Result(verdict(), "a reason")) for each in enumerate(seen)]
        for trial in made:
            log.add(trial)
        with self.timed(SAVING), database.writing("bot") as transaction:
            save_trials(transaction, claimed.run, made, audit.judge_key)
        with self.timed(RUN):
            await keeper.catch_up(lambda: audit)
            with database.writing("bot") as transaction:
                runs.end_run(transaction, claimed.run, end := log.summary(RunStatus.FINISHED, now))
                outcomes = {each.position: each.outcome for each in made}
                assess(transaction, audit, claimed, outcomes, end, "", keeper.last("bot"))
        with self.timed(READING):
            reading = read_figures(database, audit, now, keeper).figures.reading
        with self.timed(PAGE), database.reading() as transaction:
            choice = read_choice({"range": "1h"}, audit)
            view = browse.view_audit(transaction, reading, choice, now)
            pages.audit_page(audit, choice, view, now)
        if (counted := sum(view.listing.verdicts.values())) != len(audit.holdout.queries):
            raise SystemExit(f"the window holds {counted:,} rows, and not the whole hold-out")


def subject_in(folder: Path, size: int, stack: ExitStack) -> Subject:
    if is_new := not folder.exists():
        folder.mkdir(parents=True)
        write_holdout(folder, size)
    audit = prepare(load_config(folder / "auditor.yaml"), "bot")
    database = stack.enter_context(closing(open_database(folder / "auditor.db")))
    if is_new:
        with database.writing() as transaction:
            write_first_pass(transaction, audit)
    return Subject(audit, database)


def print_row(name: str, unit: str, small: float, large: float) -> None:
    print(
        f"| {name} | {small:,.1f} {unit} | {large:,.1f} {unit} | {large / small:.2f} |", flush=True
    )


async def compare_steps(folders: dict[int, Path]) -> None:
    with ExitStack() as stack:
        subjects = [subject_in(folder, size, stack) for size, folder in folders.items()]
        # In turns, so that whatever else the machine does slows both alike.
        for _ in range(TURNS):
            for subject in subjects:
                await subject.take_turn()
        for step in subjects[0].cpu_s:
            print_row(step, "ms", *(1000 * statistics.median(e.cpu_s[step]) for e in subjects))
        print_row("The first reading", "s", *(each.first_reading_s for each in subjects))
        for subject in subjects:
            with subject.database.writing() as transaction:
                pause(transaction, "bot", time.time() + 86_400, Actor("benchmark", time.time()))


def compare_daemons(folders: dict[int, Path]) -> None:
    used = []
    for folder in folders.values():
        with serving(folder / "auditor.yaml") as daemon:
            fetch(daemon.address, "/audits/bot")
            # The peak that a process reports of itself starts from that of its parent.
            status = Path(f"/proc/{daemon.process.pid}/status").read_text()
            kib = dict(re.findall(r"(VmHWM|VmRSS):\s+(\d+)", status))
            used.append((daemon.used().cpu_s, int(kib["VmRSS"]) / 1024, int(kib["VmHWM"]) / 1024))
    names = ("A daemon's start", "s"), ("Its memory", "MiB"), ("Its peak memory", "MiB")
    for name, figures in zip(names, zip(*used, strict=True), strict=True):
        print_row(*name, *figures)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000, help="in the larger hold-out")
    parser.add_argument("--folder", type=Path, help="keep the databases there, or reuse them")
    arguments = parser.parse_args()
    random.seed(0)
    with tempfile.TemporaryDirectory() as name:
        folders = {n: Path(arguments.folder or name, str(n)) for n in (10_000, arguments.rows)}
        print(f"| CPU | 10,000 rows | {arguments.rows:,} rows | Ratio |")
        asyncio.run(compare_steps(folders))
        compare_daemons(folders)


if __name__ == "__main__":
    main()
