"""Daemons and workers that are killed or frozen."""

import random
import time

import pytest

from tests.faults import faults
from tests.faults.checks import Checker
from tests.faults.cluster import RUN_SIZE, open_cluster, wait

pytestmark = [pytest.mark.waits, pytest.mark.parametrize("engine", ["postgres"], indirect=True)]

ONE_SLOT = "every 1000d"
STORED = "SELECT count(*) FROM trials"
CHECKED = "SELECT count(*) FROM answer_texts WHERE position('{}' IN reasons) > 0"


def shared_metrics(daemon):
    lines = daemon.get("/metrics")[1].splitlines()
    return [line for line in lines if line.startswith("auditor_")]


def test_a_replica_finishes_the_run_of_one_that_is_killed_and_both_show_it(project, postgres):
    with open_cluster(project, ONE_SLOT, postgres=postgres) as cluster:
        checker, cluster.target.answers_until = Checker(cluster), 12
        cluster.start_all("daemon-1", "daemon-2")
        wait(lambda: cluster.value(STORED) == 12 and len(cluster.target.asks) == 16)
        (holder,) = set(cluster.target.asks)
        checker.look()
        with faults.killed(cluster, holder):
            cluster.target.answers_until = None
            cluster.next_asker(other_than=holder)
        cluster.members[holder].wait_for_start()
        wait(lambda: cluster.logged("notice_delivered"))

        assert cluster.read("SELECT status FROM runs") == [[("finished",)]]
        assert len(cluster.target.asks) == RUN_SIZE + 4  # Those in flight are asked again.
        one, other = map(shared_metrics, cluster.members.values())
        assert one == other and any("contract_paging" in line for line in one)
        assert (len(cluster.receiver.pages), checker.last_look()) == (1, [])


@pytest.mark.slow
def test_replicas_frozen_with_a_notice_and_in_a_write_are_replaced_and_fenced(project, postgres):
    """The one that is left has a wrong clock, too."""
    with open_cluster(project, postgres=postgres) as cluster:
        checker, target = Checker(cluster), cluster.target
        target.breaks_again, target.answers_until = False, 0
        cluster.start_all("daemon-1", "daemon-2")
        target.answers_until = None
        with faults.frozen_with_a_notice(cluster) as sender:
            target.answers_until = len(target.asks)
            holder = cluster.next_asker(other_than=sender)
            with faults.frozen_in_a_write(cluster, holder):
                target.answers_until = None  # It will wake to answers that it must not store.
                heir = cluster.start("daemon-3", clock_error_s=-40 * 86_400)
                wait(lambda: cluster.receiver.pages[-1].status == "resolved")
                checker.look()
        wait(lambda: "interrupted" in str(cluster.members[holder].events("run_ended")))
        cluster.settle()
        assert "behind the database's" in heir.events("clock_wrong")[0]["message"]
        assert checker.last_look() == []


@pytest.mark.slow
def test_the_batches_of_a_killed_and_a_frozen_worker_are_asked_by_another(project, postgres, redis):
    with open_cluster(project, ONE_SLOT, postgres=postgres, redis=redis) as cluster:
        checker, target = Checker(cluster), cluster.target
        target.answers_until = 6
        cluster.start_all("worker-1", "worker-2")
        daemon = cluster.start("daemon-1")
        wait(lambda: {"worker-1", "worker-2"} <= set(target.asks) and cluster.value(STORED) == 6)
        cluster.members["worker-1"].kill()
        with faults.frozen(cluster, "worker-2"):
            target.answers_until = None
            wait(lambda: daemon.events("notice_delivered"))
            checker.look()
        cluster.members["worker-2"].stop()
        assert (checker.trials, checker.last_look()) == (RUN_SIZE, [])


@pytest.mark.slow
def test_kills_at_random_moments_and_a_worker_frozen_in_a_write(project, postgres, redis):
    """Live traffic comes in throughout."""
    with open_cluster(project, postgres=postgres, redis=redis, live=True) as cluster:
        checker, chance = Checker(cluster), random.Random(7)
        cluster.target.breaks_again = cluster.senders.breaks_again = False
        cluster.senders.pause_s, cluster.constants = 0.1, {"auditor.store.live.jobs.LEASE_S": 3}
        cluster.start_all("worker-1", "daemon-1", "daemon-2")
        with faults.killed_in_an_intake(cluster, "daemon-1"):
            wait(lambda: cluster.value(CHECKED.format("worker-1")))
            wait(lambda: len({key for _, key, _ in cluster.receiver.live_pages}) == 3)
        cluster.members["daemon-1"].wait_for_start()
        with faults.frozen_in_a_write(cluster, "worker-1"):
            checker.look()
            for name in ("daemon-1", "daemon-2"):
                time.sleep(chance.uniform(0, 2))
                with faults.killed(cluster, name):
                    checker.look()
            cluster.wait_for_run()
            checker.look()
        cluster.settle()
        assert checker.last_look() == []
