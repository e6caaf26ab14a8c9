"""How much sooner four workers finish a run than one, against a target that takes 200 ms.

A real daemon hands the run out through Redis, and all share one PostgreSQL. Each worker keeps the
default of 8 requests in flight. The time is the daemon's own, from claiming to having assessed.
"""

import asyncio
import statistics
import tempfile
from contextlib import closing
from pathlib import Path

from auditor.settings.server_url import ServerUrl
from tests.daemons import Daemon, Worker
from tests.servers import Postgres, Redis
from tests.support import Project, Server, numbered, right, wait_until

QUERIES, DELAY_S, REPEATS, PATIENCE_S = 1600, 0.2, 3, 300
ONE_SLOT = "every 1000d"


def time_a_run(workers: int, url: str, database: str, broker: str | None) -> float:
    with tempfile.TemporaryDirectory() as folder, closing(Project(Path(folder))) as project:
        project.database = ServerUrl(database)
        top = {"broker": broker}
        project.configure({"url": url}, numbered(QUERIES), top, schedule=ONE_SLOT, sample=QUERIES)
        for _ in range(workers):
            Worker(project)
        daemon = Daemon(project)
        (run,) = wait_until(lambda: daemon.events("run_ended"), PATIENCE_S)
    if (run["trials"], run["failed"]) != (QUERIES, 0):
        raise SystemExit(f"the run went wrong: {run}")
    return float(run["seconds"])


async def slowly(seen: object) -> object:
    await asyncio.sleep(DELAY_S)
    return right(seen)


def main() -> None:
    with closing(Postgres()) as postgres, closing(Server(slowly)) as target:

        def with_workers(workers: int) -> float:
            with closing(Redis()) as redis:
                return time_a_run(workers, target.url, postgres.create(), redis.url)

        alone = time_a_run(0, target.url, postgres.create(), None)
        turns = [(with_workers(1), with_workers(4)) for _ in range(REPEATS)]
    one, four = map(statistics.median, zip(*turns, strict=True))
    ratios = sorted(slow / quick for slow, quick in turns)
    print(
        f"A run of {QUERIES:,}: no broker {alone:.1f} s, one worker {one:.1f} s, four {four:.1f} s"
    )
    print(f"One over four: {statistics.median(ratios):.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f})")


if __name__ == "__main__":
    main()
