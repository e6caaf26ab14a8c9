"""The faults. Each is a context manager, and is mended when it is left."""

import signal
import time
from contextlib import contextmanager

from tests.faults.cluster import wait
from tests.faults.disk import filled

_SESSIONS = "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND"
_WAITING = _SESSIONS + " application_name = '{}' AND wait_event_type = 'Lock'"
_IN_A_WRITE = (
    _SESSIONS
    + """ application_name = '{}' AND state = 'idle in transaction'
    AND pid IN (SELECT pid FROM pg_locks WHERE locktype = 'advisory')"""
)


@contextmanager
def killed(cluster, name):
    cluster.members[name].kill()
    yield
    cluster.start(name, waits=False)


@contextmanager
def terminated(cluster, name):
    (process := cluster.members[name].process).terminate()
    yield
    assert process.wait(40) == 0, f"{name} did not stop cleanly"
    cluster.start(name, waits=False)


@contextmanager
def wrong_clock(cluster, name, error_s=-40 * 86_400):
    """By default, so far behind that its trials would be older than the window."""
    cluster.members[name].stop()
    cluster.start(name, clock_error_s=error_s)
    yield
    cluster.members[name].kill()
    cluster.start(name, waits=False)


@contextmanager
def _stopped(process):
    process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        process.send_signal(signal.SIGCONT)


def frozen(cluster, name):
    return _stopped(cluster.members[name].process)


@contextmanager
def frozen_in_a_write(cluster, name, table="runs"):
    """A lock of ours holds its write up for long enough to stop it there."""
    process = cluster.members[name].process

    def caught():
        with cluster.database.transaction() as transaction:
            transaction.exec_driver_sql(f"LOCK {table} IN EXCLUSIVE MODE")
            deadline = time.monotonic() + 2.5
            while not cluster.read(_WAITING.format(name))[0]:
                if time.monotonic() > deadline:
                    return False
                time.sleep(0.1)
            process.send_signal(signal.SIGSTOP)
        time.sleep(0.3)
        return cluster.read(_IN_A_WRITE.format(name))[0] or process.send_signal(signal.SIGCONT)

    wait(lambda: caught() or time.sleep(1))
    with _stopped(process):
        yield


def frozen_in_an_intake(cluster, name):
    """It has written some live answers, and not yet the other ids that they go by."""
    return frozen_in_a_write(cluster, name, "answer_aliases")


@contextmanager
def killed_in_an_intake(cluster, name):
    with frozen_in_an_intake(cluster, name):
        cluster.members[name].kill()
    yield
    cluster.start(name, waits=False)


@contextmanager
def frozen_with_a_notice(cluster):
    """Whichever daemon sends the next one never learns that it arrived. Gives its name."""
    senders = []

    def freeze(sender):
        if not senders:
            cluster.members[sender].process.send_signal(signal.SIGSTOP)
            senders.append(sender)

    cluster.receiver.on_request = freeze
    with frozen(cluster, name := wait(lambda: senders)[0]):
        yield name


@contextmanager
def postgres_down(cluster):
    cluster.postgres.stop()
    yield
    cluster.postgres.start()


@contextmanager
def connections_cut(cluster):
    cut = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name ~ '^[dw]'"
    for _ in range(10):
        cluster.postgres.execute(cut)
        time.sleep(0.1)
    yield


@contextmanager
def disk_full(cluster):
    """It begins once a process has found it so: a database has some room within its files."""

    def complaints():
        return sum(
            "disk space" in each["message"] for each in cluster.logged("auditor.store.writing")
        )

    def postgres_has_ended():
        return cluster.postgres and cluster.postgres.process.poll() is not None

    before = complaints()
    with filled(cluster.disk):
        wait(lambda: time.sleep(0.2) or complaints() > before or postgres_has_ended())
        yield
    if cluster.postgres:  # It ends if it can't write its log, and may be about to.
        cluster.postgres.stop()
        cluster.postgres.start()


@contextmanager
def redis_flushed(cluster):
    cluster.redis.execute("FLUSHALL")
    yield


@contextmanager
def redis_down(cluster):
    cluster.redis.stop()
    yield
    cluster.redis.start()


def redis_frozen(cluster):
    return _stopped(cluster.redis.process)


@contextmanager
def receiver_down(cluster):
    cluster.receiver.is_down = True
    yield
    cluster.receiver.is_down = False
