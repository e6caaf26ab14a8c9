"""Seeded rounds of faults that overlap, each followed by the checks."""

import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from typing import NamedTuple

from auditor.errors import StoreError
from tests.faults import faults
from tests.faults.checks import Checker
from tests.faults.cluster import wait

_MOST_AT_ONCE = 4
_BRIEFLY, _A_WHILE, _PAST_A_LEASE, _PAST_A_CLAIM = (0, 1), (1, 5), (11, 13), (16, 18)


class Fault(NamedTuple):
    kind: str
    begin: Callable
    lasts_s: tuple[float, float]
    victims: set[str]
    """No two faults of a round share one."""
    waits: bool = False
    """It waits for its moment, so nothing may be broken before it."""


def possible_faults(cluster):
    """By kind."""
    found = {}

    def add(kind, begin, lasts_s, *victims, waits=False):
        victims = {*victims, "the first place"} if waits else set(victims)
        found.setdefault(kind, []).append(Fault(kind, begin, lasts_s, victims, waits))

    for name in cluster.members:
        role, on = name.partition("-")[0], partial(partial, name=name)
        add(f"{role} killed", on(faults.killed), _BRIEFLY, name)
        add(f"{role} frozen", on(faults.frozen), _PAST_A_LEASE, name)
        add(f"{role} sent SIGTERM", on(faults.terminated), _BRIEFLY, name, waits=True)
        if cluster.postgres:
            in_a_write = on(faults.frozen_in_a_write)
            add(f"{role} frozen in a write", in_a_write, _PAST_A_CLAIM, name, waits=True)
            add(f"{role} with a wrong clock", on(faults.wrong_clock), (4, 6), name, waits=True)
        if cluster.postgres and cluster.senders and role == "daemon":
            frozen, killed = on(faults.frozen_in_an_intake), on(faults.killed_in_an_intake)
            add("daemon frozen while storing traffic", frozen, _PAST_A_CLAIM, name, waits=True)
            add("daemon killed while storing traffic", killed, _BRIEFLY, name, waits=True)
    daemons = [name for name in cluster.members if name.startswith("daemon")]
    sending = faults.frozen_with_a_notice
    add("daemon frozen with a notice", sending, _PAST_A_CLAIM, *daemons, waits=True)
    add("receiver down", faults.receiver_down, (4, 10), "receiver")
    if cluster.disk:
        whose = "PostgreSQL" if cluster.postgres else "SQLite"
        add(f"{whose}'s disk full", faults.disk_full, _A_WHILE, "database", waits=True)
    if cluster.postgres:
        add("PostgreSQL restarted", faults.postgres_down, (0, 12), "database")
        add("PostgreSQL's connections cut", faults.connections_cut, _BRIEFLY, "database")
    if cluster.redis:
        add("Redis flushed", faults.redis_flushed, _BRIEFLY, "redis")
        add("Redis down", faults.redis_down, _A_WHILE, "redis")
        add("Redis frozen", faults.redis_frozen, (3, 8), "redis")
    return found


class Chaos:
    def __init__(self, cluster, chance):
        self.checker = Checker(cluster)
        self.counts = Counter()
        self.takeovers_s = []
        self._cluster, self._chance = cluster, chance

    def round(self, most):
        """The kinds that have come least often come first."""
        possible, chosen = possible_faults(self._cluster), []
        for kind in sorted(
            possible, key=lambda kind: self.counts[kind] + 2 * self._chance.random()
        ):
            fault = self._chance.choice(possible[kind])
            if not any(fault.victims & other.victims for other in chosen):
                chosen.append(fault)
        self.inflict(chosen[: min(most, _MOST_AT_ONCE)])

    def inflict(self, chosen):
        ends = []
        with ExitStack() as all_faults:
            for fault in sorted(chosen, key=lambda fault: not fault.waits):
                time.sleep(self._chance.uniform(0, 1))
                self._glance()
                one = all_faults.enter_context(ExitStack())
                one.enter_context(fault.begin(self._cluster))
                ends.append((time.monotonic() + self._chance.uniform(*fault.lasts_s), one))
                self.counts[fault.kind] += 1
            for end, one in sorted(ends, key=lambda each: each[0]):
                time.sleep(max(0, end - time.monotonic()))
                self._glance()
                one.close()
        self._recover()

    def takeover(self):
        """Kills the daemon that is asking, and nothing else. For a cluster with no worker."""
        with faults.killed(self._cluster, name := self._cluster.next_asker()):
            began = time.monotonic()
            self._cluster.next_asker(other_than=name)
            self.takeovers_s.append(time.monotonic() - began)
        self.counts["daemon killed in mid-run, and left dead"] += 1
        self._recover()

    def _glance(self):
        with suppress(StoreError):
            self.checker.look()

    def _recover(self):
        for name, member in self._cluster.members.items():
            wait(lambda member=member: member.events("started") or member.process.poll())
            if member.process.poll() is not None:
                # One that is started without its database exits, for its supervisor to try again.
                assert not member.events("started"), f"{name} ended by itself"
                self._cluster.start(name)
        # The daemons cover for a deaf worker, so no other check would find one.
        self._cluster.wait_for_askers(*(n for n in self._cluster.members if n.startswith("worker")))
        self.checker.look()
        if self.checker.live:
            self.checker.live.look()
