"""What the two databases would do differently, if they were let."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from auditor.contracts.rates import Count
from auditor.model import Observation, Query, Reply, Result, RunStatus, Scope, Trial, Verdict
from auditor.store import audits, browse, history, runs, schema, trend, trials
from auditor.store.database import open_database
from auditor.store.totals import read_totals
from tests.support import numbered, on_both_databases

pytestmark = on_both_databases

ODD = "a\0b\ud83d"
STORED = "a\\u0000b\\ud83d"


@pytest.fixture
def database(project):
    with closing(open_database(project.database)) as database:
        yield database


def test_saving_is_idempotent_and_a_later_run_wins_whatever_the_clock_says(database):
    query = Query(1, None, "q", ("a",), True, {"query": "q"})
    with database.writing() as transaction:
        setup = audits.ensure_setup(transaction, "bot", "f")
        first, second = (runs.start_run(transaction, setup, seed=0, now=100) for _ in range(2))
        for run, verdict, asked_at in [(second, Verdict.WRONG, 5), (first, Verdict.CORRECT, 9)] * 2:
            trial = Trial(0, Observation(query, Reply("a"), asked_at, 0), Result(verdict))
            trials.save_trials(transaction, run, [trial])
        ((_, latest, *_),) = trials.read_latest(transaction, setup, since=0)
        assert latest == "wrong"
        for run in (first, second):
            assert len(list(history.read_trials(transaction, run.id))) == 1
        assert sum(read_totals(transaction, setup.audit_id).trials.values()) == 2


def test_a_nul_and_half_a_surrogate_pair_are_stored_wherever_they_turn_up(bot):
    rows = [
        row | {"id": row["id"] + ODD, "query": ODD + row["query"], "topic": ODD}
        for row in numbered(30)
    ]
    contracts = {"falsification_rate": {"max": 0.05, "by": "topic"}}
    settings = {"holdout": "holdout.jsonl", "contracts": contracts, "labels": {"team": "a\0b"}}
    bot.configure(rows, {"version": "model"}, **settings)
    notices = bot.run(2, lambda _: {"answer": ODD, "model": ODD})

    trial = min(bot.project.export(), key=lambda trial: trial["id"])
    assert (trial["id"], trial["query"]) == (f"q0{STORED}", f"{STORED}question 0")
    assert trial["answer"] == STORED and "b" in trial["version"]
    assert "a\\x00b\\ud83d" in [notice.slice for notice in notices]
    with bot.database.reading() as transaction:
        assert [browse.read_incident(transaction, n.key).opening for n in notices] == notices
        assert browse.read_incident(transaction, ODD) is None
    assert all(each["paging"] for each in bot.project.standing("status")["contracts"])
    assert bot.project.run("compare", "bot", "\udcff@last").exit_code == 2


def test_the_trend_compares_counts_whose_products_pass_32_bits(database):
    scope, now = Scope("falsification_rate"), time.time()
    with database.writing() as transaction:
        setup = audits.ensure_setup(transaction, "bot", "f")
        for k in (500_000, 400_000, 600_000, 450_000):
            run = runs.start_run(transaction, setup, seed=0, now=now)
            ended = {"status": RunStatus.FINISHED, "ended_at": now}
            transaction.execute(schema.runs.update().values(ended))
            trend.save_trend(transaction, run, {scope: Count(k, 1_000_000)})
        found = trend.read_trend(transaction, setup.audit_id, None, now - 9, now + 9, now)
    (bucket,) = found[scope, runs.COVERAGE]
    assert (bucket.low.k, bucket.high.k, bucket.last.k) == (400_000, 600_000, 450_000)


def test_writers_that_read_first_lose_no_update(database):
    def count(about):
        for _ in range(10):
            with database.writing(about) as transaction:
                audit_id = audits.ensure_audit(transaction, "bot")
                at = audits.read_audit(transaction, "bot").reset_at or 0
                time.sleep(0.001)
                audits.update_audit(transaction, audit_id, reset_at=at + 1)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(count, ["bot", "bot", "bot", None]))
    with database.reading() as transaction:
        assert audits.read_audit(transaction, "bot").reset_at == 40


def test_a_reader_sees_one_moment(database):
    with database.reading() as reader:
        with database.writing() as writer:
            audits.ensure_audit(writer, "bot")
        assert audits.read_audit(reader, "bot").id == 0
