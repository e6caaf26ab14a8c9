"""A database of each released format opens, whole."""

import sqlite3
import time
from contextlib import closing

from auditor.audit.prepare import prepare
from auditor.settings.config import load_config
from auditor.store.upgrade import upgrade
from tests.support import counts, numbered, right

NOTICE = (
    '{"status": "firing", "kind": "breach", "key": "k1", "audit": "bot", "slice": null, '
    '"rate": "falsification_rate", "summary": "s", "reason": "r", "opened_at": "t", "link": "l"}'
)


def test_format_0001(project, serve):
    contracts = {"falsification_rate": {"max": 0.05}}
    project.configure({"url": serve(right).url}, numbered(1), contracts=contracts)
    audit = prepare(load_config(project.config), "bot")
    key, now = audit.holdout.queries[0].key, time.time()
    rows = {
        "audits": (1, "bot", None, None, now, None, None, 0, 1),
        "setups": (1, 1, audit.fingerprint),
        "queries": (1, key, "q0", "question 0", '["fact 0"]', True, None),
        "runs": (1, 1, 1, "scheduled", 0, 1, "finished", now, now, now, 1, 0, 1, 0, None, None),
        "trials": (1, 0, key, now, "wrong", "why", "No.", None, None, None, 7, 1, 0.1),
        "latest": (1, key, 1, 0, now, "wrong", None, 1),
        "watches": (1, "falsification_rate", "", '{"cut": [1, 0]}'),
        "history": (1, "falsification_rate", "", 1, 1),
        "totals": (1, "wrong", 1),
        "incidents": ("k1", 1, "breach", "falsification_rate", now, None, NOTICE, None),
        "outbox": (1, "k1", "webhook", "firing", now, None, None),
    }
    project.database.unlink()
    upgrade(project.database, "0001")
    with closing(sqlite3.connect(project.database)) as connection, connection:
        for table, row in rows.items():
            connection.execute(f"INSERT INTO {table} VALUES ({','.join('?' * len(row))})", row)

    standing = project.standing("status")
    assert (counts(standing), standing["contracts"][0]["paging"]) == ((1, 1), True)
    assert [trial["answer"] for trial in project.export()] == ["No."]
    with closing(sqlite3.connect(project.database)) as connection:
        for table, row in rows.items():
            (kept,) = connection.execute(f"SELECT * FROM {table}")
            assert kept[: len(row)] == row
    assert project.run("review", "bot", "--out", str(project.folder / "r.csv")).exit_code == 0
