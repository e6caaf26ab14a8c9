"""The one run loop: ask, judge, redact, count and save. Every kind of run goes through it."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from contextlib import (
    AbstractAsyncContextManager,
    AsyncExitStack,
    aclosing,
    asynccontextmanager,
    nullcontext,
)
from dataclasses import dataclass

from auditor.clients.context import ClientContext, Meter, Target
from auditor.errors import CapError
from auditor.holdout.canary import SECRET
from auditor.judges import Judge
from auditor.judges.judging import Recall, judge_observation
from auditor.judges.pool import JudgePool
from auditor.model import Failure, Query, RunStatus, Trial
from auditor.replay.allowance import Allowance
from auditor.replay.asking import ask
from auditor.replay.audit import Audit
from auditor.replay.breaker import Breaker
from auditor.replay.early_stop import EarlyStop
from auditor.replay.recorder import Recorder
from auditor.replay.redaction import redacted
from auditor.replay.rejudging import recalling
from auditor.replay.run_log import RunLog
from auditor.settings.secrets import Secrets
from auditor.targets import TARGETS


@dataclass(frozen=True)
class Runner:
    """An audit's target and judge, open and ready for queries. `open_runner` makes one."""

    audit: Audit
    target: Target
    judge: Judge
    secrets: Secrets
    allowance: Allowance
    meter: Meter | None
    lanes: asyncio.Semaphore
    """Runs that overlap share these, and so keep to one `concurrency` together."""
    gives_up: bool = True
    """Whether it stops a run that keeps failing. A worker sees too little of the run to tell."""

    async def trial(self, position: int, query: Query, recall: Recall | None = None) -> Trial:
        """Ask one query and judge its answer. Raises CapError if it may not be asked."""
        observation = await ask(self.target, query, self.meter)
        result = await judge_observation(self.judge, observation, recall)
        return redacted(position, observation, result, self.secrets)

    async def run(
        self,
        queries: Sequence[Query],
        log: RunLog,
        *,
        recorder: Recorder | None = None,
        positions: Iterable[int] | None = None,
        early_stop: EarlyStop | None = None,
    ) -> RunStatus:
        """Ask the queries at `positions`, or all, and give each trial to the log and the recorder.

        Queries in flight when `log.stop` is set make no trial. The daily cap and `early_stop`
        let them finish, as the quickest alone would be no fair sample.
        """
        draw = enumerate(queries) if positions is None else ((p, queries[p]) for p in positions)
        breaker, done = Breaker(self.audit), asyncio.Event()
        working = self.audit.settings.target.concurrency
        counting: AbstractAsyncContextManager[None] = nullcontext()
        recall = None
        if recorder:
            database, audit_id = recorder.database, recorder.run.setup.audit_id
            counting = self.allowance.stored_in(database, audit_id, recorder.patience_s)
            recall = recalling(database, audit_id, self.audit)

        async def ask_in_turn() -> None:
            while (not early_stop or await early_stop.wants_more()) and (drawn := next(draw, None)):
                marked = log.add(trial := await self.trial(*drawn, recall))
                if recorder:
                    recorder.add(trial)
                if early_stop:
                    early_stop.add(marked)
                if self.gives_up and breaker.trips(trial, log):
                    done.set()
                # The other replies that have come are judged first: like work costs less CPU when
                # done together. And a target that never waits would starve all other tasks.
                await asyncio.sleep(0)
                if recorder and not recorder.keeps_up.is_set():
                    await recorder.keeps_up.wait()
                if log.halt or done.is_set() or log.stop.is_set():
                    return

        async def work() -> None:
            nonlocal working
            try:
                async with self.lanes:
                    await ask_in_turn()
            except CapError as error:
                log.halt = log.halt or Failure.of(error)
            if early_stop:
                early_stop.make_way()
            working -= 1
            if not working:
                done.set()

        async def watch() -> None:
            await log.stop.wait()
            done.set()

        async with counting, asyncio.TaskGroup() as group:
            tasks = [group.create_task(job()) for job in (watch, *[work] * working)]
            await done.wait()
            for task in tasks:
                task.cancel()
        log.notes += self.allowance.warnings()
        decided = early_stop and early_stop.decided_after and not working
        if (log.trials == len(queries) or decided) and not log.halt:
            return RunStatus.FINISHED
        return RunStatus.INTERRUPTED if log.stop.is_set() else RunStatus.STOPPED


@asynccontextmanager
async def open_runner(
    audit: Audit, judges: JudgePool | None = None, trace: Callable[[str, str], None] | None = None
) -> AsyncIterator[Runner]:
    """Open the target with its secrets read afresh, and borrow the judge. Nothing is sent yet."""
    settings, folder = audit.settings, audit.config.folder
    secrets, allowance = Secrets(folder), Allowance(settings.daily_cap)
    # A leaky target may offer a canary's code in any answer.
    planted = " ".join(each for canary in audit.holdout.canaries for each in canary.references)
    secrets.keep_codes(SECRET.findall(planted.lower()))
    meter = allowance.meter(settings.target, "target_asked_at")
    judge_meter = allowance.meter(settings.judge.paid_endpoint(), "judge_asked_at")
    async with AsyncExitStack() as stack:
        judges = judges or await stack.enter_async_context(aclosing(JudgePool()))
        with audit.config.document.blame("audits", audit.name, "target"):
            context = ClientContext(folder, secrets, trace, meter)
            opening = TARGETS[settings.target.type](settings.target, context)
            target = await stack.enter_async_context(opening)
        with audit.config.document.blame("audits", audit.name, "judge"):
            context = ClientContext(folder, secrets, meter=judge_meter)
            judge = await stack.enter_async_context(judges.lend(audit.name, audit.judge, context))
        lanes = asyncio.Semaphore(settings.target.concurrency)
        yield Runner(audit, target, judge, secrets, allowance, meter, lanes)
