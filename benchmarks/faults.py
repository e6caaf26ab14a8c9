"""Seeded faults against real daemons, workers, PostgreSQL and Redis. Exits 1 on a violation.

Four deployments run side by side, each with a replayed audit and a live one. The seed fixes which
faults come, and how long they last; what each process is doing at that moment is up to the machine.

Senders post answers, feedback and traces to any replica until they get a 2xx, and repeat some as if
the reply was lost. Live rates go bad until that is paged, and then good until it is resolved. These
must hold:
- No stored trial is lost or counted twice, and the target is never blamed.
- Each live answer that got a 2xx is stored once, and the window's counts equal a recount.
- Each regression opens one incident, whose page and resolution arrive in that order.
- Every worker goes back to work, no takeover lasts over 30 s, and nothing logs an internal error.

A trace that took longer to send than a daemon waits must still give its answer, but may lack its
passages, session and slice. A disk is filled only where a small one may be mounted in memory.
"""

import argparse
import random
import sys
import tempfile
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any, NamedTuple

from auditor.settings.server_url import ServerUrl
from tests.faults.chaos import Chaos
from tests.faults.cluster import open_cluster
from tests.faults.disk import small_disk
from tests.servers import Postgres, Redis
from tests.support import Project

SQLITE, REPLICAS, WORKERS = "one daemon on SQLite", "replicas", "replicas and workers"
MEMBERS = {
    SQLITE: ["daemon-1"],
    REPLICAS: ["daemon-1", "daemon-2"],
    WORKERS: ["daemon-1", "daemon-2", "worker-1", "worker-2"],
}
SHARES = [(WORKERS, 0.3), (WORKERS, 0.3), (REPLICAS, 0.24), (SQLITE, 0.16)]
"""The more parts a deployment has, the more faults it can have at once."""
LONGEST_TAKEOVER_S = 30
ROUNDS_TO_A_TAKEOVER = 3


class DeploymentReport(NamedTuple):
    faults: Counter[str]
    violations: list[str]
    takeovers_s: list[float]
    trials: int
    notices: int
    duplicates: int
    has_orphaned_alarm: bool
    traffic: Counter[str]


def deploy(stack: ExitStack, deployment: str) -> Any:
    project = Project(Path(stack.enter_context(tempfile.TemporaryDirectory())))
    disk, postgres, redis = stack.enter_context(small_disk()), None, None
    if deployment != SQLITE:
        postgres = stack.enter_context(closing(Postgres("max_wal_size=48MB", within=disk)))
        project.database = ServerUrl(postgres.create())
    elif disk:
        project.database = disk / "auditor.db"
    if deployment == WORKERS:
        redis = stack.enter_context(closing(Redis()))
    cluster = open_cluster(project, postgres=postgres, redis=redis, disk=disk, live=True)
    return stack.enter_context(cluster)


def traffic_of(senders: Any, checker: Any) -> Counter[str]:
    return Counter(
        {
            "Live answers stored": checker.answers,
            "Live answers with feedback": sum(bool(each.thumbs) for each in senders.sent),
            "Live answers checked by a daemon": checker.checked_by["daemon"],
            "Live answers checked by a worker": checker.checked_by["worker"],
            "Traces that were sent too slowly": sum(each.is_overdue for each in senders.sent),
            "Requests that failed and were sent again": senders.retries,
            **{f"Regressions of {rate}": len(own) for rate, own in senders.regressions.items()},
        }
    )


def endure(deployment: str, faults: int, seed: str) -> DeploymentReport:
    with ExitStack() as stack:
        cluster = deploy(stack, deployment)
        chaos = Chaos(cluster, random.Random(seed))
        try:
            cluster.start_all(*MEMBERS[deployment])
            rounds = 0
            while left := faults - chaos.counts.total():
                if deployment == REPLICAS and rounds % ROUNDS_TO_A_TAKEOVER == 0:
                    chaos.takeover()
                else:
                    chaos.round(left)
                rounds += 1
                print(f"{deployment}: {chaos.counts.total()} of {faults}", file=sys.stderr)
            cluster.settle()
            violations = chaos.checker.last_look()
        except AssertionError as error:
            traceback.print_exc()
            for member in cluster.members.values():
                print(*member.log.read_text().splitlines()[-8:], sep="\n", file=sys.stderr)
            violations = [*chaos.checker.violations, f"it did not recover: {error}"]
        if any(seconds > LONGEST_TAKEOVER_S for seconds in chaos.takeovers_s):
            violations.append(f"a takeover took over {LONGEST_TAKEOVER_S} s")
        return DeploymentReport(
            chaos.counts,
            [f"{deployment}: {each}" for each in violations],
            chaos.takeovers_s,
            chaos.checker.trials,
            cluster.receiver.notices,
            cluster.receiver.duplicates,
            cluster.has_orphaned_alarm,
            traffic_of(cluster.senders, chaos.checker.live),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if options.faults < 1:
        parser.error("--faults must be 1 or more.")
    shares = [int(options.faults * share) for _, share in SHARES]
    shares[0] += options.faults - sum(shares)
    seeds = [f"{options.seed} {number}" for number in range(len(SHARES))]
    with ProcessPoolExecutor(len(SHARES)) as pool:
        results = list(pool.map(endure, [name for name, _ in SHARES], shares, seeds))

    faults = sum((result.faults for result in results), Counter[str]())
    for kind, count in sorted(faults.items()):
        print(f"{count:5}  {kind}")
    print(f"{faults.total():5}  faults, with seed {options.seed}")
    with small_disk() as disk:
        if not disk:
            print("No disk was filled, as this user may not mount one.")
    print(f"Trials stored: {sum(result.trials for result in results):,}")
    for name in results[0].traffic:
        print(f"{name}: {sum(result.traffic[name] for result in results):,}")
    print(f"Notices delivered: {sum(result.notices for result in results):,}")
    print(f"Duplicate deliveries: {sum(result.duplicates for result in results):,}")
    if orphaned := sum(result.has_orphaned_alarm for result in results):
        print(f"Alarms that auditing has stopped, left open by a restart: {orphaned}")
    if takeovers_s := [seconds for result in results for seconds in result.takeovers_s]:
        print(f"Longest takeover: {max(takeovers_s):.1f} s, of {len(takeovers_s)}")
    violations = [each for result in results for each in result.violations]
    print(f"Violations: {len(violations)}", *violations, sep="\n  ")
    sys.exit(bool(violations))


if __name__ == "__main__":
    main()
