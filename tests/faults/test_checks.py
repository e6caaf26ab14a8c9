"""The checks would be worth nothing if they could not fail."""

import sqlite3
from contextlib import closing

import pytest

from tests.faults.checks import Checker
from tests.faults.cluster import open_cluster
from tests.support import on_sqlite

FIRST = "WHERE run_id = (SELECT min(run_id) FROM trials) AND position = 0"
DAMAGE = {
    "was lost or changed": f"DELETE FROM trials {FIRST}",
    "counts twice": "UPDATE trials SET query_key = 1",
    "totals differ": "UPDATE totals SET value = value + 1",
    "`latest` differs": "UPDATE latest SET run_id = 0",
    "blamed": f"UPDATE trials SET verdict = 'error' {FIRST}",
    "called blind": "UPDATE incidents SET kind = 'blind'",
    "wrong time": "UPDATE trials SET asked_at = 0",
    "after its end": "UPDATE runs SET ended_at = 1",
    "summary differs": "UPDATE runs SET trials = 1",
    "gave up": "UPDATE runs SET status = 'stopped'",
    "wasn't assessed": "DELETE FROM trend",
    "overlap": "UPDATE runs SET started_at = 0",
    "last word": "UPDATE incidents SET closed_at = NULL",
}

LIVE_DAMAGE = {
    "answer was lost": "DELETE FROM answers WHERE number = 1",
    "stored twice": "UPDATE answers SET key = 1 WHERE number = 1",
    "lost some text": "DELETE FROM answer_texts WHERE number = 1",
    "verdict is wrong": "UPDATE answers SET verdict = 'abstained'",
    "lost its session": "UPDATE answers SET session = NULL",
    "grade is wrong": "UPDATE answers SET sampled = replace(sampled, 'fail', 'pass')",
    "counters differ": "UPDATE totals SET value = value + 1 WHERE name = 'unjudged'",
    "called textless": "INSERT INTO totals SELECT id, 'textless', 1000 FROM audits",
    "took an answer twice": "UPDATE runs SET first_answer = 1",
    "session counts twice": "UPDATE answers SET counted = 1",
    "differs from a recount": "UPDATE audits SET ledger = replace(ledger, '0-1', '0-0')",
    "not on its answer": "UPDATE answers SET complained = NULL WHERE NOT complained",
    "count of feedback": "DELETE FROM totals WHERE name = 'thumbs_down'",
    "live page was lost": "UPDATE incidents SET key = key || 'x'",
    "no page, or two": "DELETE FROM incidents WHERE rate = 'complaint_rate'",
    "before its cause": "UPDATE incidents SET closed_at = opened_at",
}


@pytest.mark.slow
@pytest.mark.waits
@on_sqlite
def test_each_check_finds_its_damage(project):
    with (
        open_cluster(project, "every 1s", live=True) as cluster,
        closing(sqlite3.connect(project.database, isolation_level=None)) as stored,
        closing(sqlite3.connect(":memory:")) as sound,
    ):
        cluster.senders.pause_s = 0.1
        daemon = cluster.start("daemon-1")
        cluster.settle()
        stored.backup(sound)
        for words, statement in (DAMAGE | LIVE_DAMAGE).items():
            checker = Checker(cluster)
            assert checker.last_look() == []
            stored.execute(statement)
            assert words in str(checker.last_look())
            sound.backup(stored)

        cluster.target.asks.clear()
        cluster.target.breaches += 1
        cluster.receiver.pages.reverse()
        daemon.log.write_text("Traceback\n")
        cluster.receiver.live_pages.reverse()
        cluster.senders.refusals.append("400")
        cluster.members["worker-1"] = daemon
        found = str(Checker(cluster).last_look())
        for words in ("out of order", "refused for good", "no worker"):
            assert words in found
        for words in ("than requests", "no key", "before firing", "last word", "internal error"):
            assert words in found
