"""Asks a run's queries, several at a time, and gives up on a target or judge that keeps failing."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from itertools import count

from auditor.contracts.rates import Rate, has_failed
from auditor.errors import CapError, Cause, cause_of
from auditor.model import Query, RunStatus, Trial, Verdict
from auditor.replay.asking import Asker
from auditor.replay.audit import Audit
from auditor.replay.early_stop import EarlyStop
from auditor.replay.recorder import Recorder
from auditor.replay.run_log import RunLog

_ERRORS_IN_A_ROW = 30
_SLOW_CAUSES = ("unreachable", "timeout")
_FAILURES = (Verdict.ERROR, Verdict.UNJUDGED)


class Breaker:
    """Tells when asking more would only take time."""

    def __init__(self, audit: Audit) -> None:
        # A contract on errors needs enough of them to be decided.
        needed = [each.min_queries for each in audit.contracts if each.rate is Rate.ERROR]
        self._in_a_row = max([_ERRORS_IN_A_ROW, *needed])
        self._at_the_start = None if needed else max(3, audit.settings.target.concurrency)
        self._errors: set[int] = set()

    def trips(self, error: Trial, log: RunLog) -> bool:
        if not has_failed(error.outcome):
            return False
        if cause_of(error.reason) == Cause.QUOTA:
            return True
        if self._at_the_start and log.trials >= self._at_the_start:
            slow = sum(log.causes[cause] for cause in _SLOW_CAUSES)
            if slow == log.trials:
                return True
        # In the order drawn: quick errors come back in a bunch, ahead of slow answers.
        self._errors.add(error.position)
        after = next(p for p in count(error.position) if p not in self._errors)
        before = next(p for p in count(error.position, -1) if p not in self._errors)
        return after - before - 1 >= self._in_a_row


async def replay(
    audit: Audit,
    queries: Sequence[Query],
    asker: Asker,
    *,
    log: RunLog,
    stop: asyncio.Event,
    on_trial: Callable[[Trial], None] | None = None,
    recorder: Recorder | None = None,
    referee: EarlyStop | None = None,
    positions: Iterable[int] | None = None,
    lanes: asyncio.Semaphore | None = None,
    gives_up: bool = True,
) -> RunStatus:
    """Asks those at `positions`, or all. Queries still in flight when the run stops make no trial.

    The daily cap and the `referee` let them finish: the quickest alone would be no fair sample.
    Replays that overlap keep to one `concurrency` by sharing `lanes`.
    """
    draw = enumerate(queries) if positions is None else ((p, queries[p]) for p in positions)
    breaker = Breaker(audit)
    done = asyncio.Event()
    working = audit.settings.target.concurrency

    async def ask_in_turn() -> None:
        while (not referee or await referee.wants_more()) and (drawn := next(draw, None)):
            position, query = drawn
            trial = await asker.ask(position, query)
            log.add(trial)
            if on_trial:
                on_trial(trial)
            if recorder:
                recorder.add(trial)
            if referee:
                referee.add(trial)
            if trial.verdict in _FAILURES and gives_up and breaker.trips(trial, log):
                done.set()
            # The other replies that have come are judged first: like work costs less CPU when
            # done together. And a target that never waits would starve all other tasks.
            await asyncio.sleep(0)
            if recorder and not recorder.keeps_up.is_set():
                await recorder.keeps_up.wait()
            if log.halt or done.is_set() or stop.is_set():
                return

    async def work() -> None:
        nonlocal working
        try:
            async with lanes or nullcontext():
                await ask_in_turn()
        except CapError as error:
            log.halt = log.halt or str(error)
        if referee:
            referee.make_way()
        working -= 1
        if not working:
            done.set()

    async def watch() -> None:
        await stop.wait()
        done.set()

    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(job()) for job in (watch, *[work] * working)]
        await done.wait()
        for task in tasks:
            task.cancel()
    log.notes += asker.allowance.warnings()
    decided = referee and referee.decided_after and not working
    if (log.trials == len(queries) or decided) and not log.halt:
        return RunStatus.FINISHED
    return RunStatus.INTERRUPTED if stop.is_set() else RunStatus.STOPPED
