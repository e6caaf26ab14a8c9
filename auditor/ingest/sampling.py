"""Runs the costly checks on the live answers that were drawn for them, in a daemon or a worker."""

import asyncio
from contextlib import AsyncExitStack
from functools import partial

from auditor.checks.checking import check_observation
from auditor.errors import InputError
from auditor.ingest.audit import LiveAudit
from auditor.ingest.intake import Intake
from auditor.model import Finding, Grade, Trial
from auditor.replay.allowance import Allowance
from auditor.replay.redaction import keep
from auditor.replay.runner import open_checks
from auditor.settings.secrets import Secrets
from auditor.store.audits import read_audit
from auditor.store.database import Transaction
from auditor.store.dialect import clock
from auditor.store.live import jobs
from auditor.store.live.said import read_answers

_AT_ONCE = 4
_PATIENCE_S = 10


async def try_checks(audit: LiveAudit) -> None:
    """Raise InputError if a costly check can't be opened. Nothing is sent."""
    async with AsyncExitStack() as stack:
        secrets = Secrets(audit.config.folder)
        await open_checks(audit, audit.costly_checks, (), stack, secrets, Allowance(None))


async def waiting_jobs(intake: Intake) -> int:
    """Count the drawn answers that nobody has taken."""

    def read() -> int:
        with intake.database.reading() as transaction:
            audit_id = read_audit(transaction, intake.audit.name).id
            return len(jobs.free_jobs(transaction, audit_id, clock(transaction)))

    return await asyncio.to_thread(read)


async def check_sample(intake: Intake, stop: asyncio.Event, *, is_worker: bool = False) -> None:
    """Check drawn answers until none is free.

    If a check can't be opened, a worker raises InputError, and leaves the answers to others.
    A daemon has nobody to leave them to, and finds them unsure.
    """
    audit, broken = intake.audit, ""
    secrets, allowance = Secrets(audit.config.folder), Allowance(audit.settings.daily_cap)

    def lease(transaction: Transaction, audit_id: int) -> tuple[int, dict[int, Trial | None]]:
        numbers = jobs.lease_jobs(transaction, audit_id, _AT_ONCE, clock(transaction))
        found = {p.position: trial for p, trial in read_answers(transaction, audit_id, numbers)}
        return audit_id, {number: found.get(number) for number in numbers}

    async def findings_on(trial: Trial | None) -> tuple[Finding, ...]:
        if trial and not trial.withheld and not broken:
            found = await check_observation(opened, trial.observation)
        else:
            same = Finding(Grade.UNSURE, broken) if broken else Finding(Grade.EXEMPT)
            found = tuple(
                same._replace(check=c.name, version=c.version) for c in audit.costly_checks
            )
        return tuple(e._replace(reason=keep(intake.grader.clean(e.reason), secrets)) for e in found)

    async with AsyncExitStack() as stack:
        try:
            opened = await open_checks(audit, audit.costly_checks, (), stack, secrets, allowance)
        except InputError as error:
            if is_worker:
                raise
            broken = f"the check broke: {error.summary}"
        while not stop.is_set():
            audit_id, trials = await intake.write(lease)
            if not trials:
                return
            async with allowance.stored_in(intake.database, audit_id, _PATIENCE_S):
                found = await asyncio.gather(*map(findings_on, trials.values()))
            await intake.write(
                partial(jobs.finish_jobs, done=dict(zip(trials, found, strict=True)))
            )
