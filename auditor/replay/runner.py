"""The one run loop: ask, judge, check, redact, count and save. Every run goes through it."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from contextlib import (
    AbstractAsyncContextManager,
    AsyncExitStack,
    aclosing,
    asynccontextmanager,
    nullcontext,
    suppress,
)
from dataclasses import dataclass

from auditor.checks import CHECKS
from auditor.checks.base import Check
from auditor.checks.checking import NamedCheck, check_observation
from auditor.clients.context import ClientContext, Meter, Target
from auditor.contracts.contract import State
from auditor.contracts.must_pass import decide_row
from auditor.errors import CapError
from auditor.holdout.canary import SECRET
from auditor.judges import Judge
from auditor.judges.judging import judge_observation
from auditor.judges.pool import JudgePool
from auditor.model import Failure, Finding, Query, RunStatus, Trial
from auditor.replay.allowance import Allowance
from auditor.replay.asking import ask
from auditor.replay.audit import Audit
from auditor.replay.base import BaseAudit
from auditor.replay.breaker import Breaker
from auditor.replay.early_stop import EarlyStop
from auditor.replay.recollection import Recollection
from auditor.replay.recorder import Recorder
from auditor.replay.redaction import keep, redacted
from auditor.replay.run_log import RunLog
from auditor.settings.secrets import Secrets
from auditor.targets import TARGETS


@dataclass(frozen=True)
class Runner:
    """An audit's target, judge and checks, open and ready for queries. `open_runner` makes one."""

    audit: Audit
    target: Target
    judge: Judge
    checks: Sequence[tuple[NamedCheck, Check]]
    secrets: Secrets
    allowance: Allowance
    meter: Meter | None
    lanes: asyncio.Semaphore
    """Runs that overlap share these, and so keep to one `concurrency` together."""
    gives_up: bool = True
    """Whether it stops a run that keeps failing. A worker sees too little of the run to tell."""

    async def trial(self, position: int, query: Query, known: Recollection | None = None) -> Trial:
        """Ask one query, and judge and check it. Raises CapError if it may not be asked."""
        seen = await ask(self.target, query, self.meter)
        result = await judge_observation(self.judge, seen, known.result if known else None)
        findings: tuple[Finding, ...] = ()
        if self.checks:
            findings = await check_observation(self.checks, seen, known.finding if known else None)
        return redacted(position, seen, result, self.secrets, findings)

    async def _second_try(self, first: Trial, known: Recollection | None) -> Trial:
        """Ask a must-pass row again if it didn't pass, so that one slip pages nobody."""
        state, reason = decide_row(first.outcome)
        if state is not State.HOLDING:
            with suppress(CapError):
                again = await self.trial(first.position, first.query, known)
                # An error shows nothing, and must not wipe out a failure.
                if decide_row(again.outcome)[0] is not State.BLIND or state is State.BLIND:
                    said = first.reply.answer or first.result.reason
                    return again._replace(first_try=f"It {reason}: {keep(said, self.secrets)}")
        return first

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
        known = None
        may_page = recorder and recorder.run.passes_done is not None
        if recorder:
            database, audit_id = recorder.database, recorder.run.setup.audit_id
            counting = self.allowance.stored_in(database, audit_id, recorder.patience_s)
            known = Recollection(database, audit_id, self.audit.judge_key)

        async def ask_in_turn() -> None:
            while (not early_stop or await early_stop.wants_more()) and (drawn := next(draw, None)):
                trial = await self.trial(*drawn, known)
                if may_page and trial.query.must_pass:
                    trial = await self._second_try(trial, known)
                marked = log.add(trial)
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
        checks = await open_checks(
            audit, audit.checks, audit.judge.queries, stack, secrets, allowance
        )
        lanes = asyncio.Semaphore(settings.target.concurrency)
        yield Runner(audit, target, judge, checks, secrets, allowance, meter, lanes)


async def open_checks(
    audit: BaseAudit,
    checks: Iterable[NamedCheck],
    queries: Sequence[Query],
    stack: AsyncExitStack,
    secrets: Secrets,
    allowance: Allowance,
) -> list[tuple[NamedCheck, Check]]:
    """Open some of an audit's checks, which reads their secrets and models. Raises InputError."""
    opened = []
    for named in checks:
        with audit.config.document.blame("audits", audit.name, "checks", named.name):
            meter = allowance.meter(named.settings.paid_endpoint(), "judge_asked_at")
            context = ClientContext(audit.config.folder, secrets, meter=meter)
            opening = CHECKS[named.settings.type](named.settings, context, queries)
            opened.append((named, await stack.enter_async_context(opening)))
    return opened
