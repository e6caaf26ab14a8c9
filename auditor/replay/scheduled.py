"""Makes one scheduled run: claims its slot, asks the next queries of the pass, and decides.

Once a run's lease lapses, another daemon goes on with that run, and the first can write no more to
it. If the next slot has come by then, the run is interrupted: its trials count, but it decides
nothing.
"""

import math
import random
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum

from auditor.errors import Cause, InputError
from auditor.judges.pool import JudgePool
from auditor.model import Failure, Outcome, Place, Query, RunStatus, RunSummary, Trial
from auditor.monitor import assessment
from auditor.monitor.change import EndedRun
from auditor.notice import Notice
from auditor.replay.audit import Audit
from auditor.replay.batches import Broker, hand_out
from auditor.replay.keeper import Keeper
from auditor.replay.kept import Kept
from auditor.replay.kept_window import KeptWindow
from auditor.replay.pool import Pool
from auditor.replay.recorder import Recorder
from auditor.replay.run_log import RunLog
from auditor.replay.runner import open_runner
from auditor.replay.verdicts import Marks, Verdicts
from auditor.settings.schedule import Cron
from auditor.store import runs
from auditor.store.audits import read_audit
from auditor.store.batches import read_draw, save_draw
from auditor.store.database import Database, Transaction
from auditor.store.dialect import clock
from auditor.store.history import read_drawn
from auditor.store.writing import write


@dataclass(frozen=True, kw_only=True)
class Duty:
    """What a daemon gives each of its scheduled runs."""

    database: Database
    current: Callable[[str], Audit | None]
    """Looks an audit up as it now is: a contract that was removed in mid-run must not page."""
    own_url: str
    judges: JudgePool
    keeper: Keeper
    broker: Broker | None = None


class NoRun(Enum):
    NOT_DUE = "the slot has had its run, or the audit is paused"
    LEASED = "another run holds the lease; if its process is dead, that lapses soon"


@dataclass(frozen=True)
class Claim:
    """A run that this daemon holds the lease on, with the queries drawn for it."""

    run: runs.Run
    queries: Sequence[Query]
    first_pass: bool
    marks: Marks = field(default_factory=Marks)
    stored: Sequence[Trial] = ()
    """Those of a run that was taken over."""


def claim(
    transaction: Transaction,
    audit: Audit,
    now: float,
    seed: int | None = None,
    *,
    just_back: bool = False,
    kept: Kept | None = None,
) -> Claim | NoRun:
    """Take the latest slot, or its run if that has lost its process. Slots missed get no run.

    `kept` is the audit's window as it was at an earlier moment, which spares reading it whole.
    """
    setup = audit.ensure_setup(transaction, scheduled=True)
    stored, schedule = read_audit(transaction, audit.name), audit.settings.slots
    slot = schedule.latest_slot(now)
    if just_back and runs.is_leased(transaction, setup.audit_id):
        return NoRun.LEASED
    if taken_over := _take_over(transaction, audit, setup.audit_id, slot, now):
        return taken_over
    runs.interrupt_dead_runs(transaction, setup.audit_id, now)
    if runs.is_leased(transaction, setup.audit_id):
        return NoRun.LEASED
    # An interval starts at once. A cron names its times, so a new audit waits for the next.
    too_early = isinstance(schedule, Cron) and slot < (stored.scheduled_since or 0)
    paused = now < (stored.paused_until or 0)
    if too_early or paused or runs.is_slot_taken(transaction, setup.audit_id, slot):
        return NoRun.NOT_DUE
    window = KeptWindow(transaction, audit, setup, now, kept)
    exposure, this_pass = window.kept.exposure, window.kept.this_pass
    if not exposure.is_taken_in:
        Pool(audit, transaction, setup.audit_id).take_in(transaction, now)
    # A given seed still gives each run a shuffle of its own.
    chance = (
        random if seed is None else random.Random(f"{seed} {this_pass.done} {this_pass.left()}")
    )
    seed, done, first_pass = chance.getrandbits(32), this_pass.done, this_pass.is_first
    queries = this_pass.draw(audit.queries, audit.run_size, seed)
    queries[:0] = audit.holdout.must_pass
    run = runs.start_run(transaction, setup, seed=seed, now=now, slot=slot, judge=audit.judge_key)
    run = run._replace(passes_done=done)
    keys = [query.key for query in queries]
    save_draw(transaction, run, keys, audit.limits, first_pass=first_pass)
    return Claim(run, queries, first_pass, window.verdicts(transaction).marks)


def _take_over(
    transaction: Transaction, audit: Audit, audit_id: int, slot: float, now: float
) -> Claim | None:
    run_id = runs.lapsed_run(transaction, audit_id, slot, now)
    if not (run_id and (left := read_draw(transaction, run_id)) and (queries := audit.drawn(left))):
        return None
    run = runs.take_over(transaction, left.run, now, audit.judge_key)
    stored = read_drawn(transaction, run.id, queries, range(len(queries)))
    return Claim(
        run, queries, left.first_pass, Verdicts(transaction, audit_id, audit).marks, stored
    )


async def perform(
    audit: Audit, claimed: Claim, log: RunLog, duty: Duty
) -> tuple[RunSummary, list[Notice]]:
    """Ask a claimed run's queries and assess them, waiting for the database as long as it takes.

    A run that `log.stop` cuts short is left for another daemon, or the next start, to go on with.
    """
    run, queries, database = claimed.run, claimed.queries, duty.database
    outcomes: dict[int, Outcome] = {}
    log.planned, log.marks, bug = len(queries), claimed.marks, None
    log.listeners.append(lambda trial: outcomes.__setitem__(trial.position, trial.outcome))

    async with Recorder(database, audit, run, log) as recorder:
        try:
            if duty.broker:
                status = await hand_out(recorder, queries, duty.broker, duty.judges)
            else:
                for trial in claimed.stored:
                    log.add(trial)
                left = [position for position in range(len(queries)) if position not in outcomes]
                async with open_runner(audit, duty.judges) as runner:
                    status = await runner.run(queries, log, recorder=recorder, positions=left)
            summary = log.summary(status, time.time())
        except Exception as error:  # A token file has gone, say: a blind run, which pages.
            bug = None if isinstance(error, InputError) else error
            said = error.summary if isinstance(error, InputError) else "an internal error"
            summary = log.summary(RunStatus.STOPPED, time.time())
            summary = summary._replace(failure=Failure(Cause.OTHER, said))

    if not log.stop.is_set():
        async with Recorder(database, audit, run, log):  # It renews the lease meanwhile.
            try:
                await duty.keeper.catch_up(lambda: duty.current(audit.name))
            except Exception as error:  # The run must still end, and page.
                bug = bug or error

    def end(transaction: Transaction) -> tuple[RunSummary, list[Notice]]:
        ended, latest = summary._replace(ended_at=clock(transaction)), duty.current(audit.name)
        if not runs.renew_lease(transaction, run):
            return ended._replace(status=RunStatus.INTERRUPTED), []
        if not (latest and latest.judges_like(audit)):
            ended = ended._replace(status=RunStatus.INTERRUPTED)
        elif ended.status is RunStatus.INTERRUPTED and log.stop.is_set():
            runs.release_lease(transaction, run)
            return ended, []
        runs.end_run(transaction, run, ended)
        if latest is None or ended.status is RunStatus.INTERRUPTED:
            return ended, []
        kept = duty.keeper.last(audit.name)
        return ended, assess(transaction, latest, claimed, outcomes, ended, duty.own_url, kept)

    def landed(transaction: Transaction, result: tuple[RunSummary, list[Notice]]) -> bool:
        return runs.status_of(transaction, run) is result[0].status

    result = await write(database, end, math.inf, about=audit.name, landed=landed)
    if bug:
        raise bug
    return result


def assess(
    transaction: Transaction,
    audit: Audit,
    claimed: Claim,
    outcomes: Mapping[int, Outcome],
    summary: RunSummary,
    own_url: str,
    kept: Kept | None = None,
) -> list[Notice]:
    """Hand the monitor the window, and the outcomes of the run that has ended, by position."""
    run, items = claimed.run, []
    for position, outcome in outcomes.items():
        # As the hold-out now is: a query may have been moved to another slice in mid-run.
        drawn = claimed.queries[position]
        query = audit.queries.get(drawn.key) or drawn._replace(slices=())
        is_fixed = query.key in audit.holdout.overlay.versions
        if query.key in audit.queries or not (query.must_pass or is_fixed):
            items.append((Place(run.id, position), query, outcome))
    window = KeptWindow(transaction, audit, run.setup, summary.ended_at, kept)
    ended = EndedRun(run.id, summary, window.of_run(transaction, items), claimed.first_pass)
    return assessment.assess(transaction, window, run, ended, audit.base_url(own_url))
