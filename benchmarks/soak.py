"""Whether the daemon's memory, and its time to assess a run, stay flat over 2,000 runs.

The whole daemon runs in this process, with its slots so close that one run follows another, while
it is scraped. Its target is in another process. The machine's speed drifts over minutes, so each
assessment is set against a fixed piece of work that is timed right after it.
"""

import asyncio
import resource
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path
from statistics import median
from typing import Any
from unittest.mock import patch

import aiohttp
import uvloop
from aiohttp import web

from auditor.daemon.serve import serve
from auditor.notice import Notice
from auditor.replay.scheduled import assess
from auditor.settings.address import Address
from auditor.settings.config import load_config
from auditor.settings.schedule import Every
from auditor.store.database import open_database
from benchmarks.speed import in_mib, running_target, write_audit

RUNS = 2000
POOL = 5000
BLOCK = 250

samples: list[tuple[float, float, float]] = []
"""For each run: the CPU seconds spent assessing it, that over the yardstick's, and the peak MiB."""


def yardstick_s() -> float:
    started = time.thread_time()
    Counter((number % 5, str(number % 7)) for number in range(4 * POOL))
    return time.thread_time() - started


def timed_assess(*arguments: Any) -> list[Notice]:
    started = time.thread_time()
    notices = assess(*arguments)
    spent_s = time.thread_time() - started
    peak = in_mib(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
    samples.append((spent_s, spent_s / yardstick_s(), peak))
    return notices


async def soak(config_path: Path) -> None:
    stop, ready = asyncio.Event(), asyncio.Future[Address]()
    with closing(open_database(config_path.with_name("soak.db"))) as database:
        parts = load_config(config_path), database, Address("127.0.0.1", 0), web.Application()
        daemon = asyncio.create_task(serve(*parts, stop=stop, on_ready=ready.set_result))
        async with aiohttp.ClientSession(f"http://{await ready}", raise_for_status=True) as session:
            while len(samples) < RUNS:
                async with session.get("/metrics") as response:
                    if "auditor_internal_errors_total 0.0" not in await response.text():
                        raise SystemExit("the daemon logged an internal error")
                await asyncio.sleep(0.5)
        stop.set()
        await daemon


def main() -> None:
    with (
        running_target() as url,
        tempfile.TemporaryDirectory() as folder,
        patch("auditor.replay.scheduled.assess", timed_assess),
        patch("auditor.settings.audits.parse_schedule", return_value=Every(0.02)),
    ):
        uvloop.run(soak(write_audit(Path(folder), url, POOL)))
        stored_bytes = Path(folder, "soak.db").stat().st_size
    print(f"A pool of {POOL:,}, 100 queries a run")
    print("         runs  assessing (median)  yardsticks  peak memory")
    blocks = []
    for start in range(0, RUNS, BLOCK):
        times, ratios, peaks = zip(*samples[start : start + BLOCK], strict=True)
        blocks.append((median(ratios), peaks[-1]))
        runs = f"{start + 1:5} to {start + BLOCK:4}"
        print(f"{runs} {median(times) * 1000:16.1f} ms {median(ratios):11.2f} {peaks[-1]:8.1f} MiB")
    time_ratio, memory_ratio = (
        last / first for first, last in zip(blocks[0], blocks[-1], strict=True)
    )
    print(f"Last block over first: time {time_ratio:.2f}, memory {memory_ratio:.2f}")
    print(f"The database holds {stored_bytes / len(samples) / 100:.0f} bytes a trial")


if __name__ == "__main__":
    main()
