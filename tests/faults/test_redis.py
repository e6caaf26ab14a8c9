"""A broker that fails. The daemon covers for a deaf worker, so these look at who asks."""

import json
import time
from contextlib import closing
from types import SimpleNamespace

import pytest

from tests.faults import faults
from tests.faults.checks import Checker
from tests.faults.cluster import open_cluster, wait
from tests.faults.relay import Relay

pytestmark = [pytest.mark.waits, pytest.mark.parametrize("engine", ["postgres"], indirect=True)]


def story(worker):
    """A library's own output, such as a traceback, is no JSON and fails here."""
    return [json.loads(line)["event"] for line in worker.log.read_text().splitlines()]


def worker_holding_a_message(cluster):
    """It has room for one run, and that run's answers are held back."""
    cluster.target.answers_until = 0
    worker = cluster.start("worker-1", "--runs", "1")
    cluster.start("daemon-1")
    wait(lambda: "worker-1" in cluster.target.asks)
    time.sleep(0.5)
    return worker


@pytest.mark.slow
def test_runs_go_on_while_redis_is_down_flushed_or_frozen(project, postgres, redis):
    with open_cluster(project, postgres=postgres, redis=redis) as cluster:
        with faults.redis_down(cluster):
            worker, daemon = cluster.start("worker-1", waits=False), cluster.start("daemon-1")
            wait(lambda: worker.events("broker_down"))
            cluster.wait_for_askers("daemon-1")
            assert daemon.metric("broker_up") == 0
        cluster.wait_for_askers("worker-1")
        with faults.redis_flushed(cluster):
            cluster.wait_for_askers("worker-1")
        assert story(worker)[:3] == ["broker_down", "broker_up", "started"]
        with faults.redis_frozen(cluster):
            cluster.wait_for_askers("daemon-1")
            cluster.settle()
        assert Checker(cluster).last_look() == []


@pytest.mark.slow
def test_a_worker_that_held_a_message_when_redis_died_comes_back(project, postgres, redis):
    with open_cluster(project, postgres=postgres, redis=redis) as cluster:
        worker = worker_holding_a_message(cluster)
        with faults.redis_down(cluster):
            cluster.target.answers_until = None
            wait(lambda: worker.events("broker_down"))
        cluster.wait_for_askers("worker-1")
        assert story(worker)[:3] == ["started", "broker_down", "broker_up"]


@pytest.mark.slow
@pytest.mark.parametrize("fault", [faults.redis_down, faults.redis_frozen])
def test_a_worker_that_holds_a_message_stops_without_redis(project, postgres, redis, fault):
    with open_cluster(project, postgres=postgres, redis=redis) as cluster:
        worker = worker_holding_a_message(cluster)
        with fault(cluster):
            worker.process.terminate()
            wait(lambda: worker.events("stopping"))
            cluster.target.answers_until = None
            assert worker.process.wait(40) == 0
        assert set(story(worker)) - {"broker_down"} == {"started", "stopping", "stopped"}


@pytest.mark.slow
def test_a_worker_comes_back_when_redis_is_replaced_without_a_word(project, postgres, redis):
    with closing(Relay(redis.port)) as relay:
        behind = SimpleNamespace(url=redis.url.replace(f":{redis.port}/", f":{relay.port}/"))
        with open_cluster(project, postgres=postgres, redis=behind) as cluster:
            worker = cluster.start("worker-1")
            with relay.cut():
                wait(lambda: worker.events("broker_down"))
            cluster.start("daemon-1")
            wait(lambda: "worker-1" in cluster.target.asks)
            assert story(worker)[:3] == ["started", "broker_down", "broker_up"]
