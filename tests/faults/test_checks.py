"""The checks would be worth nothing if they could not fail."""

import sqlite3
from contextlib import closing

import pytest

from tests.faults.checks import Checker
from tests.faults.cluster import open_cluster
from tests.support import on_sqlite

FIRST = "WHERE run_id = 1 AND position = 0"
DAMAGE = {
    "was lost or changed": f"DELETE FROM trials {FIRST}",
    "counts twice": "UPDATE trials SET query_key = 1",
    "totals differ": "UPDATE totals SET value = value + 1",
    "`latest` differs": "UPDATE latest SET run_id = 1",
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


@pytest.mark.waits
@on_sqlite
def test_each_check_finds_its_damage(project):
    with (
        open_cluster(project, "every 1s") as cluster,
        closing(sqlite3.connect(project.database, isolation_level=None)) as stored,
        closing(sqlite3.connect(":memory:")) as sound,
    ):
        daemon = cluster.start("daemon-1")
        cluster.settle()
        stored.backup(sound)
        for words, statement in DAMAGE.items():
            checker = Checker(cluster)
            assert checker.last_look() == []
            stored.execute(statement)
            assert words in str(checker.last_look())
            sound.backup(stored)

        cluster.target.asks.clear()
        cluster.target.breaches += 1
        cluster.receiver.pages.reverse()
        daemon.log.write_text("Traceback\n")
        found = str(Checker(cluster).last_look())
        for words in ("than requests", "no key", "before firing", "last word", "internal error"):
            assert words in found
