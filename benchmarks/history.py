"""What assessing a run costs at ten million stored trials, against a hundred thousand.

Both histories have one hold-out, and a run of 100 trials every five minutes. The newest runs are
made by the product. SQL copies the first of them back in time, with their summaries and windows.
The whole of a run's work in the database is timed: claiming it, saving its trials and assessing it.

First it measures the disk that a replayed trial takes, as its answer is repeated or new.
"""

import argparse
import json
import random
import statistics
import string
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from auditor.model import Observation, Reply, Result, RunStatus, Trial, Verdict
from auditor.replay.audit import Audit, prepare
from auditor.replay.keeper import Keeper
from auditor.replay.operations import adopt
from auditor.replay.run_log import RunLog
from auditor.replay.scheduled import Claim, assess, claim
from auditor.settings.config import load_config
from auditor.settings.server_url import ServerUrl
from auditor.store.database import Database, Location, open_database
from auditor.store.runs import end_run, start_run
from auditor.store.schema import runs, trials
from auditor.store.trials import save_trials
from tests.servers import Postgres

QUERIES, SAMPLE, PERIOD_S, TIMED_RUNS = 5000, 100, 300, 200
ENGINES = "SQLite", "PostgreSQL"
FIRST_PASS = QUERIES // SAMPLE
CONFIG = """
audits:
  bot:
    holdout: holdout.jsonl
    target: {type: recorded, answer: said}
    contracts:
      falsification_rate: {max: 0.05}
      i_dont_know_rate: {max: 0.25}
"""
ANSWER = Reply("That order is waiting at its depot, and should reach you this week.")
REPLAYED_QUERIES, REPLAYS = 1000, 50


def prose(chars: int, seed: object) -> str:
    """Make up words, which PostgreSQL can't compress."""
    return "".join(random.Random(str(seed)).choices(string.ascii_lowercase + " " * 5, k=chars))


ANSWERS: dict[str, Callable[[int, int], str]] = {
    "The same 2 KB as last time": lambda key, replay: prose(2048, key),
    "A new sentence": lambda key, replay: prose(67, (key, replay)),
    "A new 2 KB": lambda key, replay: prose(2048, (key, replay)),
}


class History:
    def __init__(self, audit: Audit, database: Database, stored_trials: int) -> None:
        self._audit, self._database, self._keeper = audit, database, Keeper(database)
        self._now = time.time() - (2 * FIRST_PASS + TIMED_RUNS + 1) * PERIOD_S
        with database.writing() as transaction:
            adopt(transaction, audit.config, {"bot": audit}, self._now)
        for _ in range(FIRST_PASS):
            self.run()
        self._copy_back(stored_trials // QUERIES - 2)
        for _ in range(FIRST_PASS):
            self.run()
        with database.reading() as transaction:
            found = transaction.exec_driver_sql("SELECT count(*) FROM trials").scalar()
        if found != stored_trials:
            raise SystemExit(f"the history has {found} trials, not {stored_trials}")

    def run(self) -> tuple[float, float]:
        """The seconds that assessing took, and those of all three transactions."""
        self._now += PERIOD_S
        audit, now, log = self._audit, self._now, RunLog()
        with self._keeper.reading(audit, now):  # As a daemon does after each run, for its scrapes.
            kept = self._keeper.last("bot")
        started = time.perf_counter()
        with self._database.writing("bot") as transaction:
            claimed = claim(transaction, audit, now, kept=kept)
        assert isinstance(claimed, Claim)
        verdicts = random.choices([Verdict.CORRECT, Verdict.WRONG], [0.98, 0.02], k=SAMPLE)
        made = [
            Trial(n, Observation(query, ANSWER, now, 0.1), Result(verdicts[n], "a reason"))
            for n, query in enumerate(claimed.queries)
        ]
        for trial in made:
            log.add(trial)
        with self._database.writing("bot") as transaction:
            save_trials(transaction, claimed.run, made)
        saved = time.perf_counter()
        with self._database.writing("bot") as transaction:
            end_run(transaction, claimed.run, summary := log.summary(RunStatus.FINISHED, now + 10))
            outcomes = {each.position: each.outcome for each in made}
            assess(transaction, audit, claimed, outcomes, summary, "", kept)
        ended = time.perf_counter()
        return ended - saved, ended - started

    def _copy_back(self, copies: int) -> None:
        """Copies of the first pass, with ids below its own."""
        times = ("slot", "started_at", "ended_at", "asked_at")
        for table, key in ((runs, "id"), (trials, "run_id")):
            steps = {key: FIRST_PASS} | dict.fromkeys(times, FIRST_PASS * PERIOD_S)
            names = table.columns.keys()
            values = ", ".join(f"{n} - back * {steps[n]}" if n in steps else n for n in names)
            for back in range(copies, 0, -1):
                with self._database.writing() as transaction:
                    transaction.exec_driver_sql(
                        f"INSERT INTO {table.name} ({', '.join(names)}) SELECT {values} "
                        f"FROM {table.name}, (SELECT {back} AS back) AS copy WHERE {key} > 0"
                    )


@contextmanager
def new_databases(engine: str, number: int) -> Iterator[list[Database]]:
    with ExitStack() as stack:
        locations: list[Location]
        if engine == "SQLite":
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            locations = [Path(folder, f"{n}.db") for n in range(number)]
        else:
            server = stack.enter_context(closing(Postgres()))
            locations = [ServerUrl(server.create()) for _ in range(number)]
        yield [stack.enter_context(closing(open_database(each))) for each in locations]


def bytes_used(database: Database) -> tuple[int, int]:
    """Measure all the tables, and that of the runs, with their indexes."""
    if isinstance(database.location, Path):
        tables = "SELECT tbl_name, pgsize FROM dbstat JOIN sqlite_master USING (name)"
    else:
        tables = "SELECT relname, pg_total_relation_size(relid) FROM pg_stat_user_tables"
    sums = f"SELECT sum(size), sum(size) FILTER (WHERE name = '{runs.name}') FROM sizes"
    with database.reading() as transaction:
        whole, lasting = transaction.exec_driver_sql(
            f"WITH sizes (name, size) AS ({tables}) {sums}"
        ).one()
    return int(whole), int(lasting)


def bytes_a_replay(audit: Audit, database: Database, answer: Callable[[int, int], str]) -> float:
    """Measure what each trial adds to a database, once every query has been asked."""
    queries, used = audit.holdout.queries[:REPLAYED_QUERIES], []
    for replay in range(1 + REPLAYS):
        for start in range(0, len(queries), SAMPLE):
            seen = [
                Observation(query, Reply(answer(query.key, replay)), time.time(), 0.1)
                for query in queries[start : start + SAMPLE]
            ]
            made = [Trial(*each, Result(Verdict.CORRECT, "a reason")) for each in enumerate(seen)]
            with database.writing("bot") as transaction:
                run = start_run(
                    transaction, audit.ensure_setup(transaction), seed=0, now=time.time()
                )
                save_trials(transaction, run, made)
        if replay in (0, REPLAYS):
            used.append(bytes_used(database)[0])
    return (used[1] - used[0]) / (REPLAYS * len(queries))


def print_replay_costs(engine: str, audit: Audit) -> None:
    with new_databases(engine, len(ANSWERS)) as databases:
        for (name, answer), database in zip(ANSWERS.items(), databases, strict=True):
            cost = bytes_a_replay(audit, database, answer)
            print(f"{engine}: {name}: {cost:,.0f} bytes a trial", flush=True)


def space_used(database: Database, stored_trials: int) -> str:
    whole, lasting = bytes_used(database)
    return (
        f"{whole / stored_trials:.0f} bytes a trial in all, of which "
        f"{lasting * SAMPLE / stored_trials:.0f} bytes a run outlast retention"
    )


def compare(engine: str, audit: Audit, sizes: tuple[int, int]) -> None:
    with new_databases(engine, len(sizes)) as databases:
        histories = [History(audit, *each) for each in zip(databases, sizes, strict=True)]
        # In turns, so that whatever else the machine does slows both alike.
        turns = [[each.run() for each in histories] for _ in range(TIMED_RUNS)]
        for part, name in enumerate(("assessing", "the whole run")):
            short, long = (
                1000 * statistics.median(t[side][part] for t in turns) for side in (0, 1)
            )
            print(f"| {engine}, {name} | {short:.1f} ms | {long:.1f} ms | {long / short:.2f} |")
        print(f"  ({space_used(databases[1], sizes[1] + TIMED_RUNS * SAMPLE)})", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=10_000_000, help="in the longer history")
    parser.add_argument("--disk-only", action="store_true", help="leave out the timing")
    arguments = parser.parse_args()
    sizes = 100_000, arguments.trials
    random.seed(0)
    with tempfile.TemporaryDirectory() as name:
        rows = ({"query": f"question {n}", "expected": "x", "said": "x"} for n in range(QUERIES))
        Path(name, "holdout.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        Path(name, "auditor.yaml").write_text(CONFIG)
        audit = prepare(load_config(Path(name, "auditor.yaml")), "bot")
        for engine in ENGINES:
            print_replay_costs(engine, audit)
        if arguments.disk_only:
            return
        print(
            f"| Median of {TIMED_RUNS} runs | {sizes[0]:,} trials | {sizes[1]:,} trials | Ratio |"
        )
        for engine in ENGINES:
            compare(engine, audit, sizes)


if __name__ == "__main__":
    main()
