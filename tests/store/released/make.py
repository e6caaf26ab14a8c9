"""Has the release that wrote format 0004 (commit 33e343d) write a history on each database.

    PYTHONPATH=CHECKOUT python tests/store/released/make.py

CHECKOUT is a checkout of that commit, and everything imported here is its own. For each database,
this writes a dump and what the release printed of it. test_released.py reads them.
"""

import asyncio
import csv
import json
import os
import shutil
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing
from pathlib import Path
from unittest import mock

from auditor.audit.operations import adopt
from auditor.audit.prepare import prepare
from auditor.audit.run_log import RunLog
from auditor.audit.scheduled import claim, perform
from auditor.audit.scheduled_check import check_if_due

from auditor.settings.config import load_config
from auditor.settings.server_url import ServerUrl
from auditor.store.database import open_database
from auditor.store.runs import release_lease
from tests.servers import Postgres, find_postgres
from tests.support import Project

HERE = Path(__file__).parent
OWN_URL = "http://127.0.0.1:1"


class Release:
    """It runs as the daemon does, but delivers nothing, so every notice is left waiting."""

    def __init__(self, project, database):
        self.project, self.database = project, database
        config = load_config(project.config)
        self.audits = {name: prepare(config, name) for name in config.settings.audits}
        self.hours_back = dict.fromkeys(self.audits, 4)
        with database.writing() as transaction:
            adopt(transaction, config, self.audits, time.time() - 5 * 3600)

    def command(self, *arguments):
        result = self.project.run(*arguments)
        assert result.stdout, result.stderr
        return result.stdout

    def claim(self, name):
        self.hours_back[name] -= 1
        now = time.time() - 3600 * self.hours_back[name]
        with self.database.writing() as transaction:
            return claim(transaction, self.audits[name], now)

    def run(self, name, *moods):
        for mood in moods:
            (self.project.folder / "mood").write_text(mood)
            audit, claimed = self.audits[name], self.claim(name)
            asyncio.run(perform(audit, claimed, self.database, log=RunLog(), **self._duty(name)))

    def check_memorization(self, name):
        for _ in range(2):  # The first slot is passed over.
            time.sleep(1)
            asyncio.run(check_if_due(self.audits[name], self.database, **self._duty(name)))

    def review(self, name):
        sheet = self.project.folder / "sheet.csv"
        self.command("review", name, "--out", str(sheet), "--sample", "4")
        with sheet.open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.DictReader(file))
        marked = [row | {"your_verdict": "wrong"} for row in rows[:-1]]
        self.project.write_holdout(marked, sheet.name)
        self.command("review", name, "--read", str(sheet))

    def stop_in_mid_run(self, name):
        claimed = self.claim(name)
        with self.database.writing() as transaction:
            release_lease(transaction, claimed.run)

    def _duty(self, name):
        return {"current": lambda: self.audits[name], "base_url": OWN_URL, "stop": asyncio.Event()}


def write_history(release):
    release.run("breached", "healthy", "wrong", "wrong")
    release.review("breached")
    release.run("blinded", "ungradable", "healthy", "faulty")
    release.run("private", "wrong")
    release.command("reset", "private")
    release.run("private", "faulty")
    release.run("learned", "cramming")
    release.check_memorization("learned")
    release.stop_in_mid_run("breached")


def dump(location):
    if isinstance(location, Path):
        with closing(sqlite3.connect(location)) as connection:
            return list(connection.iterdump())
    command = [find_postgres() / "pg_dump", "--no-owner", "--rows-per-insert=1000", location.whole]
    lines = subprocess.check_output(command, text=True).splitlines()
    return [line for line in lines if line and not line.startswith(("--", "\\", "SET "))]


def make(engine, url=None):
    with tempfile.TemporaryDirectory() as folder:
        project = Project(Path(shutil.copytree(HERE / "project", folder, dirs_exist_ok=True)))
        if url:
            project.database = ServerUrl(url)
            project.config.write_text(f"database: {url}\n{project.config.read_text()}")
        with closing(open_database(project.database)) as database:
            write_history(release := Release(project, database))
        with mock.patch("time.time", return_value=(now := time.time())):
            status = {"at": now, "printed": json.loads(release.command("status", "--json"))}
        files = {
            "sql": "\n".join(dump(project.database)) + "\n",
            "status.json": json.dumps(status) + "\n",
            "export.jsonl": "".join(release.command("export", name) for name in release.audits),
        }
        for ending, text in files.items():
            (HERE / f"{engine}.{ending}").write_text(text.replace(folder, "/PROJECT"), "utf-8")


if __name__ == "__main__":
    os.environ["HOOK_URL"] = OWN_URL
    make("sqlite")
    with closing(Postgres()) as server:
        make("postgres", server.create())
