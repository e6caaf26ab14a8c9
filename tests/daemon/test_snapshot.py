import asyncio
import shutil
import subprocess
import threading
import time
from contextlib import closing

import pytest
from prometheus_client.parser import text_string_to_metric_families

from auditor.api.status import stored_standing
from auditor.daemon import snapshot as module
from auditor.daemon.adoption import Adoption
from auditor.daemon.events import Faults
from auditor.daemon.reload import LoadedConfig
from auditor.daemon.snapshot import Snapshot
from auditor.model import (
    BLINDNESS,
    Observation,
    Reply,
    Result,
    RunStatus,
    RunSummary,
    Trial,
    Verdict,
)
from auditor.monitor.pager import Pager
from auditor.replay import operations
from auditor.report.metrics import Health, render_metrics
from auditor.settings.config import load_config
from auditor.settings.units import DAY_S
from auditor.store.actions import Actor
from auditor.store.audits import read_audit
from auditor.store.database import open_database
from auditor.store.runs import end_run, start_run
from auditor.store.spending import Spending, save_spending
from auditor.store.trials import save_trials
from tests.support import numbered, on_both_databases, on_sqlite, require, wait_until

NAMES = [f"bot-{n}" for n in range(5)]
AUDIT = {
    "holdout": "holdout.csv",
    "target": {"type": "recorded", "answer": "id"},
    "contracts": {"falsification_rate": {"max": 0.05}},
    "judge": "match",
    "daily_cap": {"requests": 50},
    "labels": {"note": '\n# HELP a "b"\n# TYPE a gauge\n'},
}


class Replica:
    """A daemon's snapshot. Nothing is read in the background unless a test asks for it."""

    def __init__(self, project, database):
        self.project, self.database, self.faults = project, database, Faults()
        self.live = LoadedConfig(load_config(project.config), self.faults)
        asyncio.run(self.live.start())
        asyncio.run(Adoption(self.live, database).follow())
        self.snapshot = Snapshot(self.live, database, self.faults)
        self.snapshot.read()

    def close(self):
        self.snapshot.close()
        assert not self.faults.count

    def scrape(self, *wanted, after_s=0):
        asyncio.run(self.snapshot.refresh(wanted))
        health = Health(True, self.snapshot.database_up, None, 0, {}, {})
        self.text = render_metrics(self.snapshot.audits.values(), health, time.time() + after_s)
        return self

    def values(self, metric, **labels):
        return [
            sample.value
            for family in text_string_to_metric_families(self.text.decode())
            if f"auditor_{metric}".startswith(family.name)
            for sample in family.samples
            if labels.items() <= sample.labels.items()
        ]

    @property
    def sizes(self):
        return self.values("window_queries", rate="error_rate")

    def run(self, names, size, *, slot=None, ago_s=0):
        with self.database.writing() as transaction:
            for audit in map(self.live.audits.get, names):
                now, setup = time.time(), audit.ensure_setup(transaction)
                run = start_run(transaction, setup, seed=0, now=now, slot=slot)
                trials = [
                    Trial(
                        n, Observation(query, Reply("x"), now - ago_s, 0.1), Result(Verdict.CORRECT)
                    )
                    for n, query in enumerate(audit.holdout.queries[:size])
                ]
                save_trials(transaction, run, trials)
                end_run(transaction, run, RunSummary(RunStatus.FINISHED, now, size, 0, size, 0))

    def go_blind(self, name):
        terms = self.live.audits[name].terms
        with self.database.writing() as transaction:
            pager = Pager(transaction, terms, read_audit(transaction, name).id, "", time.time())
            pager.open(BLINDNESS, (), summary="Blind", reason="Down.", k=1, n=1)


@pytest.fixture
def replica(project):
    project.configure({}, numbered(4), top={"audits": dict.fromkeys(NAMES, AUDIT)})
    with (
        closing(open_database(project.database)) as database,
        closing(Replica(project, database)) as replica,
    ):
        yield replica


def hold_up(monkeypatch, name):
    """Makes the next call of that function hang, once it has read. Gives two events."""
    real, reached, release = getattr(module, name), threading.Event(), threading.Event()

    def slow(*arguments):
        found = real(*arguments)
        reached.set()
        assert release.wait(30)
        return found

    monkeypatch.setattr(module, name, slow)
    return reached, release


@on_both_databases
def test_a_slot_of_many_audits_is_read_in_the_background_and_gives_what_status_does(replica):
    replica.run(NAMES, 3, slot=1)
    assert replica.scrape().sizes == [0] * 5
    assert replica.scrape("bot-1").sizes == [0, 3, 0, 0, 0]

    asyncio.run(replica.snapshot.catch_up())
    now = time.time()
    for reading, *_ in replica.snapshot.audits.values():
        assert reading.standing(now) == stored_standing(reading.audit, replica.database, now)


def test_the_runs_of_a_few_audits_and_any_command_show_on_the_next_scrape(replica):
    replica.run(NAMES[:3], 1, slot=1)
    assert replica.scrape().sizes == [1, 1, 1, 0, 0]
    replica.run(NAMES, 2)
    assert replica.scrape().sizes == [2] * 5
    replica.run(NAMES, 3, slot=2)
    with replica.database.writing() as transaction:
        operations.reset(transaction, "bot-4", Actor("Ada", time.time()))
    assert replica.scrape().sizes == [2, 2, 2, 2, 0]


@on_both_databases
def test_an_incident_shows_at_once_with_its_figures_however_many_audits_lag(replica):
    replica.run(NAMES, 3, slot=1)
    replica.go_blind("bot-2")
    assert replica.scrape().values("audit_blind_paging") == [0, 0, 1, 0, 0]
    assert replica.sizes == [0, 0, 3, 0, 0]


@on_sqlite
def test_an_incident_shows_while_a_window_is_slow_to_read_and_once_the_database_is_away(
    replica, monkeypatch
):
    reached, release = hold_up(monkeypatch, "read_figures")
    replica.run(["bot-0"], 3)

    async def leave_a_read_hanging():
        request = asyncio.create_task(replica.snapshot.refresh())
        await asyncio.to_thread(reached.wait)
        replica.go_blind("bot-2")
        second = asyncio.create_task(replica.snapshot.refresh())
        async with asyncio.timeout(20):
            while not replica.snapshot.audits["bot-2"].reading.overview.incidents:
                await asyncio.sleep(0.01)
        replica.project.database.rename(replica.project.folder / "away")
        release.set()
        await asyncio.gather(request, second)

    asyncio.run(leave_a_read_hanging())
    assert replica.scrape().values("audit_blind_paging") == [0, 0, 1, 0, 0]
    assert replica.values("database_up") == [0]
    (replica.project.folder / "away").rename(replica.project.database)
    assert replica.scrape().values("database_up") == [1]


@on_sqlite
def test_an_incident_is_kept_though_no_scrape_saw_it_before_the_database_went_away(replica):
    replica.go_blind("bot-2")
    asyncio.run(replica.snapshot.watch())
    wait_until(lambda: replica.snapshot.audits["bot-2"].reading.overview.incidents)
    replica.project.database.rename(replica.project.folder / "away")
    assert replica.scrape().values("audit_blind_paging") == [0, 0, 1, 0, 0]


def test_a_database_that_hangs_is_not_up(replica, monkeypatch):
    answers, read_overviews = threading.Event(), module.read_overviews
    monkeypatch.setattr(
        module, "read_overviews", lambda each: answers.wait(30) and read_overviews(each)
    )
    monkeypatch.setattr(module, "_LONGEST_WAIT_S", 0.1)
    with monkeypatch.context() as patch:
        patch.setattr(module, "_HUNG_AFTER_S", 0.05)
        assert replica.scrape().values("database_up") == [0]
    answers.set()


def test_a_scrape_does_not_settle_for_a_survey_that_began_before_it(replica, monkeypatch):
    reached, release = hold_up(monkeypatch, "read_overviews")

    async def overlap():
        first = asyncio.create_task(replica.snapshot.refresh())
        await asyncio.to_thread(reached.wait)
        replica.go_blind("bot-2")
        asyncio.get_running_loop().call_soon(release.set)
        await replica.snapshot.refresh()
        assert replica.snapshot.audits["bot-2"].reading.overview.incidents
        await first

    asyncio.run(overlap())


def test_what_depends_on_the_time_is_right_with_no_change_in_the_database(replica):
    with replica.database.writing() as transaction:
        operations.pause(transaction, "bot-0", time.time() + 1000, Actor("Ada", time.time()))
        today = Spending(int(time.time() // DAY_S), requests=7)
        save_spending(transaction, read_audit(transaction, "bot-0").id, today)

    def shown(after_s):
        names = "audit_paused", "audit_overdue", "daily_cap_used"
        replica.scrape(after_s=after_s)
        return [replica.values(name, audit="bot-0")[0] for name in names]

    assert shown(0) == [1, 0, 7]
    assert shown(1100)[:2] == [0, 0]
    assert shown(DAY_S) == [0, 1, 0]
    assert replica.values("audit_state", state="blind") == [1] * 5


def test_a_trial_leaves_the_window_by_age_and_nothing_is_read_until_then(replica, monkeypatch):
    replica.run(["bot-0"], 2, ago_s=30 * DAY_S - 100)
    assert replica.scrape().sizes[0] == 2
    now = time.time()
    with monkeypatch.context() as patch:
        patch.setattr(module, "read_figures", None)
        patch.setattr(time, "time", lambda: now + 90)
        assert replica.scrape().sizes[0] == 2
    monkeypatch.setattr(time, "time", lambda: now + 101)
    assert replica.scrape().sizes[0] == 0


def test_a_reload_reads_only_the_audits_that_changed(replica):
    before = {name: each.totals for name, each in replica.snapshot.audits.items()}
    stricter = AUDIT | {"contracts": {"falsification_rate": {"max": 0.01}}}
    audits = dict.fromkeys(NAMES[:3], AUDIT) | {"bot-3": stricter}
    replica.project.configure({}, top={"audits": audits})
    replica.live.config = load_config(replica.project.config)
    asyncio.run(replica.live.start())
    assert replica.scrape().values("contract_threshold_ratio") == [0.05, 0.05, 0.05, 0.01]
    kept = [each.totals is before[name] for name, each in replica.snapshot.audits.items()]
    assert kept == [True, True, True, False]


@on_both_databases
def test_a_replica_that_has_been_up_gives_the_same_valid_metrics_as_a_new_one(replica):
    replica.run(NAMES[1:], 3)
    replica.scrape()
    with replica.database.writing() as transaction:
        today = Spending(int(time.time() // DAY_S), requests=7)
        save_spending(transaction, read_audit(transaction, "bot-1").id, today)
    with closing(Replica(replica.project, replica.database)) as new:
        old, new = (each.scrape().text.split(b"# HELP process_")[0] for each in (replica, new))
    assert old == new
    assert replica.values("daily_cap_used", unit="requests") == [0, 7, 0, 0, 0]
    assert replica.values("audit_info", label_note=AUDIT["labels"]["note"]) == [1] * 5
    promtool = require(shutil.which("promtool"), "promtool")
    checked = subprocess.run([promtool, "check", "metrics"], input=old, capture_output=True)
    assert (checked.returncode, checked.stderr) == (0, b"")
