"""What an audit's page costs at a million stored trials, against ten thousand.

Both histories have one hold-out, and a run of 100 trials every five minutes up to now. They are
written through the store's own functions, and the pages are fetched from `auditor serve`.

Each figure is the median of 40 requests, which go to the two daemons in turns.
"""

import argparse
import json
import random
import statistics
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path

from auditor.model import Observation, Query, Reply, Result, RunStatus, Trial, Verdict
from auditor.replay.audit import prepare
from auditor.replay.kept_window import KeptWindow
from auditor.replay.operations import adopt, pause
from auditor.replay.run_log import RunLog
from auditor.replay.scheduled import Claim, assess
from auditor.settings.config import load_config
from auditor.store.actions import Actor
from auditor.store.audits import ensure_setup
from auditor.store.database import open_database
from auditor.store.runs import end_run, start_run
from auditor.store.trials import save_trials
from auditor.web.browse import RANGES_S
from auditor.web.listing import ALL
from benchmarks.scrape import MeteredDaemon, fetch, serving

QUERIES, SAMPLE, PERIOD_S, REQUESTS = 1000, 100, 300, 40
# The audit is paused, so nothing is ever sent to its target.
CONFIG = """
audits:
  bot:
    holdout: holdout.jsonl
    target: {type: recorded, answer: said}
    contracts:
      falsification_rate: [{max: 0.05}, {max: 0.10, by: topic}]
      i_dont_know_rate: {max: 0.25}
"""


def trial(position: int, query: Query, wrong_share: float, at: float, run: int) -> Trial:
    shares = {Verdict.WRONG: wrong_share, Verdict.ABSTAINED: 0.1, Verdict.ERROR: 0.005}
    shares[Verdict.CORRECT] = 1 - sum(shares.values())
    (verdict,) = random.choices(list(shares), list(shares.values()))
    reply = Reply("An answer.", cache_hit=random.random() < 0.5, version=f"v{run // 500}")
    return Trial(position, Observation(query, reply, at, 0.1), Result(verdict, "a reason"))


def write_history(folder: Path, runs: int) -> None:
    """The target has a bad hour in every 500 runs, which pages."""
    random.seed(0)
    rows = (
        {"query": f"question {n}", "expected": f"fact {n}", "topic": f"topic {n % 5}", "said": "x"}
        for n in range(QUERIES)
    )
    (folder / "holdout.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    (folder / "auditor.yaml").write_text(CONFIG)
    audit = prepare(load_config(folder / "auditor.yaml"), "bot")
    first = time.time() - runs * PERIOD_S
    with closing(open_database(folder / "auditor.db")) as database, database.writing() as writing:
        adopt(writing, audit.config, {"bot": audit}, first)
        setup, kept = ensure_setup(writing, "bot", audit.fingerprint), None
        for index in range(runs):
            at, start, log = first + index * PERIOD_S, index * SAMPLE % QUERIES, RunLog()
            share = 0.3 if 40 <= index % 500 < 52 else 0.025
            queries = audit.holdout.queries[start : start + SAMPLE]
            trials = [trial(n, query, share, at, index) for n, query in enumerate(queries)]
            for each in trials:
                log.add(each)
            run = start_run(writing, setup, seed=0, now=at, slot=at, judge=audit.judge_key)
            save_trials(writing, run, trials)
            end_run(writing, run, summary := log.summary(RunStatus.FINISHED, at + 10))
            outcomes = {each.position: each.outcome for each in trials}
            kept = KeptWindow(writing, audit, setup, summary.ended_at, kept).kept
            claimed = Claim(run, queries, first_pass=False)
            assess(writing, audit, claimed, outcomes, summary, "", kept)
        pause(writing, "bot", time.time() + 86_400, Actor("benchmark", time.time()))


def fetch_ms(daemon: MeteredDaemon, path: str) -> float:
    ms, body = fetch(daemon.address, path)
    if b'class="rate"' not in body:
        raise SystemExit(f"{path} gave no plot")
    return ms


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=10_000, help="in the longer history")
    sizes = parser.parse_args().runs, 100
    with ExitStack() as stack:
        folders = [Path(stack.enter_context(tempfile.TemporaryDirectory())) for _ in sizes]
        for folder, runs in zip(folders, sizes, strict=True):
            write_history(folder, runs)
        daemons = [stack.enter_context(serving(folder / "auditor.yaml")) for folder in folders]
        print(f"| Page | {sizes[1] * SAMPLE:,} trials | {sizes[0] * SAMPLE:,} trials | Ratio |")
        others = "slice=topic=topic+1&range=all", "verdict=all&q=fact+7"
        for query in (*(f"range={name}" for name in (*RANGES_S, ALL)), *others):
            # In turns, so that whatever else the machine does slows both alike.
            turns = [
                [fetch_ms(each, f"/audits/bot?{query}") for each in daemons]
                for _ in range(REQUESTS)
            ]
            large, small = map(statistics.median, zip(*turns, strict=True))
            print(f"| `{query}` | {small:.0f} ms | {large:.0f} ms | {large / small:.2f} |")


if __name__ == "__main__":
    main()
