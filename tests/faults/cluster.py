"""Daemons and workers on one database, with the target and the receiver that they talk to."""

import asyncio
import json
import os
import time
from contextlib import closing, contextmanager, suppress
from typing import NamedTuple
from unittest.mock import patch

from aiohttp import web

from auditor.store.database import open_database
from auditor.store.live.jobs import LEASE_S
from auditor.store.live.pieces import QUIET_S
from tests.daemons import Daemon, Worker
from tests.faults.senders import AUDIT, CHECK, Senders, live_audit
from tests.support import ROOT, Server, numbered, right, wait_until

RUN_SIZE = 32
PATIENCE_S = 90
REPLAYED = "audit_id = (SELECT id FROM audits WHERE name = 'bot')"
_SET_CLOCK = "import time; real = time.time; time.time = lambda: real() + {}"


class FlippingTarget:
    """Wrong until that is paged, right until the page is resolved, and so on.

    So the number of breaches is known without asking auditor.
    """

    def __init__(self):
        self.is_wrong, self.breaches = True, 1
        self.breaks_again = True
        self.asks = []
        """Who sent each request."""
        self.answers_until = None
        """The requests after so many get no answer for as long as this is set."""

    async def reply(self, seen):
        self.asks.append(seen.request.headers["X-Name"])
        number = len(self.asks)
        await asyncio.sleep(0.05)
        while self.answers_until is not None and number > self.answers_until:
            await asyncio.sleep(0.05)
        return {"answer": "Something else."} if self.is_wrong else right(seen)

    def hear(self, status):
        self.is_wrong = status == "resolved" and self.breaks_again
        self.breaches += self.is_wrong


class Heard(NamedTuple):
    kind: str
    key: str
    status: str


class Receiver:
    def __init__(self, on_news, on_live_news):
        self.pages, self.live_pages = [], []
        self.alarms = []
        """The statuses of the notices that auditing has stopped, which a long fault brings."""
        self.last_alarm_from = None
        """The name of the daemon that sent the last of those, and when."""
        self.is_down = False
        self.refused = 0
        self.on_request = lambda sender: None
        self._on_news, self._on_live_news = on_news, on_live_news

    def reply(self, seen):
        if seen.body["audit"] != "*":
            self.on_request(seen.request.headers["X-Name"])
        if self.is_down:
            self.refused += 1
            return web.Response(status=503)
        if seen.body["audit"] == "*":
            self.last_alarm_from = seen.request.headers["X-Name"], time.monotonic()
            self.alarms.append(seen.body["status"])
            return {}
        page = Heard(*(seen.body[field] for field in Heard._fields))
        if seen.body["audit"] == AUDIT:
            if page not in self.live_pages:
                self._on_live_news(seen.body["rate"], page.status)
            self.live_pages.append(page)
            return {}
        if page not in self.pages:
            self._on_news(page.status)
        self.pages.append(page)
        return {}

    @property
    def notices(self):
        return len({*self.pages, *self.live_pages})

    @property
    def duplicates(self):
        return len(self.pages) + len(self.live_pages) - self.notices


class Cluster:
    """A process whose name starts with `worker` is one. `postgres` is None on SQLite."""

    def __init__(self, project, target, receiver, database, *, postgres, redis, disk):
        self.project, self.target, self.receiver = project, target, receiver
        self.database, self.postgres, self.redis, self.disk = database, postgres, redis, disk
        self.began_at = time.time()
        self.members, self._started_at = {}, {}
        self.all_members = []
        self.constants = {}
        """New values for the product's, in each process that is forked from now on."""
        self.senders = None
        """Of live traffic, if it has any."""

    def start(self, name, *own_flags, clock_error_s=0, **options):
        environment, flags = {"NAME_TOKEN": name}, ["--database", str(self.project.database)]
        if self.postgres:
            flags[1] = f"{self.project.database.whole}?application_name={name}"
        if clock_error_s:
            (site := self.project.folder / name).mkdir(exist_ok=True)
            (site / "sitecustomize.py").write_text(_SET_CLOCK.format(clock_error_s))
            environment["PYTHONPATH"] = os.pathsep.join([str(site), str(ROOT)])
        options.setdefault("constants", self.constants)
        self._started_at[name] = time.monotonic()
        kind = Worker if name.startswith("worker") else Daemon
        with patch.dict(os.environ, environment):
            member = kind(self.project, *flags, *own_flags, forked=not clock_error_s, **options)
        self.members[name] = member
        self.all_members.append(member)
        return member

    def start_all(self, *names):
        for member in [self.start(name, waits=False) for name in names]:
            member.wait_for_start()

    def read(self, *queries):
        """The rows of each, as of one moment."""
        with self.database.reading() as transaction:
            return [list(map(tuple, transaction.exec_driver_sql(each))) for each in queries]

    def value(self, query):
        return self.read(query)[0][0][0]

    def logged(self, event):
        return [each for member in self.all_members for each in member.events(event)]

    def next_asker(self, *, other_than=None):
        since = len(self.target.asks)
        return wait(lambda: [name for name in self.target.asks[since:] if name != other_than])[-1]

    def wait_for_askers(self, *names):
        self.wait_for_run()  # A worker needs no message to go on with the run that it has.
        since = len(self.target.asks)
        wait(lambda: set(names) <= set(self.target.asks[since:]))

    def wait_for_run(self):
        """One that hasn't finished yet."""
        query = f"SELECT count(*) FROM runs WHERE status = 'finished' AND {REPLAYED}"
        before = self.value(query)
        wait(lambda: time.sleep(0.15) or self.value(query) > before)

    def settle(self):
        """Waits until the last breach has been paged and resolved, and stops the processes."""
        self.target.breaks_again = False
        if self.senders:
            self._settle_traffic()
        waiting = "SELECT count(*) FROM outbox WHERE delivered_at IS NULL"
        wait(lambda: len(set(self.receiver.pages)) >= 2 * self.target.breaches)
        wait(lambda: not self.value(waiting))
        if not (self.senders and self.has_orphaned_alarm):
            wait(lambda: self.receiver.alarms[-1:] != ["firing"])
        for member in self.members.values():
            member.process.terminate()
        for member in self.members.values():
            assert member.process.wait(40) == 0, member.log.read_text()

    @property
    def has_orphaned_alarm(self):
        """An alarm is kept in memory, so one for late runs stays open if its daemon is replaced."""
        if self.receiver.alarms[-1:] != ["firing"]:
            return False
        name, at = self.receiver.last_alarm_from
        return at < self._started_at[name]

    def _settle_traffic(self):
        senders, heard = self.senders, self.receiver.live_pages
        senders.breaks_again = False

        def is_mended():
            return len(set(heard)) >= 2 * sum(map(len, senders.regressions.values()))

        with suppress(AssertionError):  # The checks say what is missing.
            # Answers that a killed process was checking wait out its lease.
            wait_until(is_mended, 2 * (PATIENCE_S + LEASE_S))
        wait(senders.finish)
        if any(each.is_overdue for each in senders.sent):
            pieces = "SELECT count(*) FROM trace_pieces"
            wait_until(lambda: not self.value(pieces), PATIENCE_S + QUIET_S)
        runs = f"SELECT count(*) FROM runs WHERE NOT {REPLAYED}"
        before = self.value(runs)
        wait(lambda: self.value(runs) >= before + 2)  # The first may have been under way.


def wait(condition):
    return wait_until(condition, PATIENCE_S)


@contextmanager
def open_cluster(project, schedule="every 2s", *, postgres=None, redis=None, disk=None, live=False):
    target, senders = FlippingTarget(), Senders()
    receiver = Receiver(target.hear, senders.hear)
    with (
        closing(Server(target.reply)) as asked,
        closing(Server(receiver.reply)) as paged,
        closing(open_database(project.database)) as database,
        closing(project),
        closing(senders),
    ):
        # Named as a secret is, or each process would have a setup of its own.
        signed = {"headers": {"X-Name": "${NAME_TOKEN}"}}
        notify = [{"type": "webhook", "url": paged.url, **signed}]
        project.configure(
            {"url": asked.url, "retries": 0, "concurrency": 4, "timeout": "2m", **signed},
            numbered(RUN_SIZE),
            {"notify": notify, "broker": redis and redis.url},
            schedule=schedule,
            contracts={"falsification_rate": {"max": 0.2, "confirm_runs": 1}},
            blind_after=1,
        )
        cluster = Cluster(
            project, target, receiver, database, postgres=postgres, redis=redis, disk=disk
        )
        if live:
            config = json.loads(project.config.read_text()) | {"ingest": {"token": senders.token}}
            config["audits"][AUDIT] = live_audit(schedule)
            project.config.write_text(json.dumps(config))
            (project.folder / "own_check.py").write_text(CHECK)
            cluster.senders = senders
            senders.start(cluster.members)
        yield cluster
