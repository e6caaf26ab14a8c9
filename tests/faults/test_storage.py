"""A database that restarts, hangs or runs out of room, and a receiver that is down."""

import time
from contextlib import ExitStack, closing

import pytest

from auditor.settings.server_url import ServerUrl
from tests.daemons import SOON_STALLED
from tests.faults import faults
from tests.faults.checks import Checker
from tests.faults.cluster import RUN_SIZE, open_cluster, wait
from tests.faults.disk import small_disk
from tests.servers import Postgres, find_postgres
from tests.support import Project, require

pytestmark = pytest.mark.waits


@pytest.fixture
def disk():
    with small_disk() as disk:
        yield disk


@pytest.mark.slow
def test_postgresql_restarts_in_mid_run_and_then_fills_its_disk(tmp_path, disk):
    require(find_postgres(), "PostgreSQL")
    with ExitStack() as stack:
        postgres = stack.enter_context(closing(Postgres("fsync=off", within=disk)))
        project = Project(tmp_path)
        project.database = ServerUrl(postgres.url())
        cluster = stack.enter_context(open_cluster(project, postgres=postgres, disk=disk))
        checker, cluster.target.answers_until = Checker(cluster), 12
        daemon = cluster.start("daemon-1")
        wait(lambda: cluster.value("SELECT count(*) FROM trials") == 12)
        checker.look()
        with faults.postgres_down(cluster):
            cluster.target.answers_until = None
            wait(lambda: len(cluster.target.asks) == RUN_SIZE)
            assert (daemon.metric("database_up"), daemon.get("/healthz")[0]) == (0, 200)
        cluster.wait_for_run()
        if disk:
            with faults.disk_full(cluster):
                pass
        cluster.settle()
        assert checker.last_look() == []
        assert checker.trials == len(cluster.target.asks)


@pytest.mark.slow
def test_postgresql_hangs_and_the_daemons_say_so_and_can_be_stopped(tmp_path):
    require(find_postgres(), "PostgreSQL")
    with closing(Postgres("fsync=off")) as postgres, ExitStack() as stack:
        project = Project(tmp_path)
        project.database = ServerUrl(postgres.url())
        cluster = stack.enter_context(open_cluster(project, "every 1s", postgres=postgres))
        stays, leaves = cluster.start("daemon-1"), cluster.start("daemon-2")
        with postgres.frozen():
            time.sleep(1.5)  # Until each has a read under way.
            leaves.process.terminate()
            wait(lambda: stays.events("database_down"))
            assert (stays.metric("database_up"), stays.get("/readyz")[0]) == (0, 503)
            assert leaves.process.wait(30) == 1 and leaves.events("stop_forced")
            wait(lambda: "firing" in cluster.receiver.alarms)
        wait(lambda: stays.events("database_up"))
        assert (stays.metric("database_up"), len(stays.events("database_down"))) == (1, 1)
        wait(lambda: cluster.receiver.alarms[-1] == "resolved")


@pytest.mark.slow
def test_on_a_full_disk_a_waiting_page_and_the_alarm_reach_a_receiver_that_was_down(project, disk):
    if not disk:
        pytest.skip("this user may not mount a small disk")
    project.database = disk / "auditor.db"
    with open_cluster(project, "every 1s", disk=disk) as cluster:
        checker = Checker(cluster)
        cluster.receiver.is_down = True
        daemon = cluster.start("daemon-1", constants=SOON_STALLED)
        wait(lambda: daemon.events("notice_failed"))
        checker.look()
        with faults.disk_full(cluster):
            assert (daemon.metric("database_up"), daemon.metric("contract_paging")) == (0, 1)
            wait(lambda: any(each["audit"] == "*" for each in daemon.events("notice_failed")))
            cluster.receiver.is_down = False
            wait(lambda: cluster.receiver.pages and cluster.receiver.alarms[-1:] == ["firing"])
        cluster.settle()
        assert checker.last_look() == []
        assert checker.trials == len(cluster.target.asks)
        assert not cluster.receiver.duplicates
