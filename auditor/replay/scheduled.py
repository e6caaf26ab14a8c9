"""Makes one scheduled run: claims its slot, asks the next queries of the pass, and decides."""

import math
import random
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum

from auditor.errors import Cause, InputError
from auditor.judges.pool import JudgePool
from auditor.model import Failure, Outcome, Place, Query, RunStatus, RunSummary, Trial
from auditor.monitor import assessment
from auditor.monitor.change import EndedRun
from auditor.monitor.window import Entry, Window
from auditor.notice import Notice
from auditor.replay.audit import Audit
from auditor.replay.batches import Broker, hand_out
from auditor.replay.pool import Pool
from auditor.replay.recorder import Recorder
from auditor.replay.run_log import RunLog
from auditor.replay.runner import open_runner
from auditor.replay.verdicts import Marks, Verdicts
from auditor.replay.window import HoldoutWindow
from auditor.settings.schedule import Cron
from auditor.store import runs
from auditor.store.audits import read_audit
from auditor.store.batches import read_draw, save_draw
from auditor.store.database import Database, Transaction
from auditor.store.dialect import clock
from auditor.store.history import read_drawn
from auditor.store.trials import read_passes
from auditor.store.writing import write


@dataclass(frozen=True, kw_only=True)
class Duty:
    """What a daemon gives each of its scheduled runs."""

    database: Database
    current: Callable[[str], Audit | None]
    """Looks an audit up as it now is: a contract that was removed in mid-run must not page."""
    own_url: str
    judges: JudgePool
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


def draw(
    queries: Sequence[Query], passes: Mapping[int, int], size: int, seed: int
) -> tuple[list[Query], int, bool]:
    """Draw random queries among those with the fewest passes, which makes shuffled passes.

    The place in a pass is thus kept by the trials themselves: it survives a crash, with no gap, and
    a query that is added joins the current pass. Also gives the number of passes that every query
    is taken to have had, and whether this run is a part of the first.
    """
    done = max(0, max((passes.get(query.key, 0) for query in queries), default=0) - 1)
    shuffled = random.Random(seed).sample(queries, len(queries))
    shuffled.sort(key=lambda query: max(passes.get(query.key, 0), done))
    return shuffled[:size], done, all(max(passes.get(q.key, 0), done) == 0 for q in shuffled[:1])


def claim(
    transaction: Transaction,
    audit: Audit,
    now: float,
    seed: int | None = None,
    *,
    just_back: bool = False,
) -> Claim | NoRun:
    """Take the latest slot, or its run if that has lost its process. Slots missed get no run."""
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
    passes = read_passes(transaction, setup)
    # A given seed still gives each run a shuffle of its own.
    chance = random if seed is None else random.Random(f"{seed} {sum(passes.values())}")
    seed = chance.getrandbits(32)
    pool = Pool(audit, transaction, setup.audit_id).take_in(transaction, now)
    queries, done, first_pass = draw(pool, passes, audit.run_size, seed)
    queries[:0] = audit.holdout.must_pass
    run = runs.start_run(transaction, setup, seed=seed, now=now, slot=slot, judge=audit.judge_key)
    run = run._replace(passes_done=done)
    keys = [query.key for query in queries]
    save_draw(transaction, run, keys, audit.limits, first_pass=first_pass)
    return Claim(run, queries, first_pass, Verdicts(transaction, setup.audit_id, audit).marks)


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
        return ended, assess(transaction, latest, claimed, outcomes, ended, duty.own_url)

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
) -> list[Notice]:
    """Hand the monitor the window, and the outcomes of the run that has ended, by position."""
    run, items = claimed.run, []
    for position, outcome in outcomes.items():
        # As the hold-out now is: a query may have been moved to another slice in mid-run.
        drawn = claimed.queries[position]
        query = audit.queries.get(drawn.key) or drawn._replace(slices=())
        if not query.must_pass or query.key in audit.queries:
            items.append((Place(run.id, position), query, outcome))
    window = HoldoutWindow(transaction, audit, run.setup, summary.ended_at)
    entries = window.revised(items)

    def first_asks() -> Iterator[Entry]:
        firsts = {first.place for first in window.firsts.values()}
        return (entry for entry in entries if entry.place in firsts)

    ended = EndedRun(run.id, summary, Window(audit.terms, entries, first_asks), claimed.first_pass)
    return assessment.assess(transaction, window, run, ended, audit.base_url(own_url))
