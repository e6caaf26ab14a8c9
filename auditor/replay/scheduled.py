"""One scheduled run: claim its slot, ask the next queries of the pass, and decide."""

import asyncio
import math
import random
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum

from auditor.errors import InputError, without_quote
from auditor.model import Query, RunStatus, RunSummary, Trial
from auditor.monitor.assessment import Assessment, Drawn
from auditor.notice import Notice
from auditor.replay.asking import open_asker
from auditor.replay.audit import Audit
from auditor.replay.batches import Broker, hand_out
from auditor.replay.pool import Pool
from auditor.replay.recorder import Recorder, recording, write
from auditor.replay.run_log import RunLog
from auditor.replay.runner import replay
from auditor.settings.schedule import Cron
from auditor.store import runs
from auditor.store.audits import read_audit
from auditor.store.batches import read_draw, save_draw
from auditor.store.database import Database, Transaction
from auditor.store.dialect import clock
from auditor.store.trials import read_passes, read_trials


class NoRun(Enum):
    NOT_DUE = "the slot has had its run, or the audit is paused"
    LEASED = "another run holds the lease; if its process is dead, that lapses soon"


@dataclass(frozen=True)
class Claim:
    run: runs.Run
    queries: Sequence[Query]
    first_pass: bool
    stored: Sequence[Trial] = ()
    """Those of a run that was taken over."""


def draw(
    queries: Sequence[Query], passes: Mapping[int, int], size: int, seed: int
) -> tuple[list[Query], int, bool]:
    """Random queries among those with the fewest passes, which makes shuffled passes.

    The place in a pass is thus kept by the trials themselves: it survives a crash, with no gap, and
    a query that is added joins the current pass. Also gives the number of passes that every query
    is taken to have had, and whether this run is a part of the first.
    """
    done = max(0, max((passes.get(query.key, 0) for query in queries), default=0) - 1)
    shuffled = random.Random(seed).sample(queries, len(queries))
    shuffled.sort(key=lambda query: max(passes.get(query.key, 0), done))
    return shuffled[:size], done, max(passes.get(shuffled[0].key, 0), done) == 0


def claim(
    transaction: Transaction,
    audit: Audit,
    now: float,
    seed: int | None = None,
    *,
    just_back: bool = False,
) -> Claim | NoRun:
    """Takes the latest slot, or its run if that has lost its process. Slots missed get no run."""
    setup = audit.ensure_setup(transaction)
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
    seed = random.Random(None if seed is None else f"{seed} {sum(passes.values())}").getrandbits(32)
    pool = Pool(audit, transaction, setup.audit_id).take_in(transaction, now)
    queries, done, first_pass = draw(pool, passes, audit.run_size, seed)
    run = runs.start_run(transaction, setup, seed=seed, now=now, slot=slot)
    run = run._replace(passes_done=done)
    keys = [query.key for query in queries]
    save_draw(transaction, run, keys, audit.limits, first_pass=first_pass)
    return Claim(run, queries, first_pass)


def _take_over(
    transaction: Transaction, audit: Audit, audit_id: int, slot: float, now: float
) -> Claim | None:
    run_id = runs.lapsed_run(transaction, audit_id, slot, now)
    if not (run_id and (left := read_draw(transaction, run_id)) and (queries := audit.drawn(left))):
        return None
    run = runs.take_over(transaction, left.run, now)
    stored = read_trials(transaction, run, queries, range(len(queries)))
    return Claim(run, queries, left.first_pass, stored)


async def perform(
    audit: Audit,
    claimed: Claim,
    database: Database,
    *,
    log: RunLog,
    current: Callable[[], Audit | None],
    base_url: str,
    stop: asyncio.Event,
    broker: Broker | None = None,
) -> tuple[RunSummary, list[Notice]]:
    """Waits for the database for as long as it takes. Sets `stop` if the lease is lost.

    A run that `stop` cuts short is left for another daemon, or the next start, to go on with.
    `current` gives the audit as it now is: a contract removed in mid-run must not page.
    """
    run, queries = claimed.run, claimed.queries
    drawn: list[Drawn] = [(query.key, None) for query in queries]
    bug = None

    def note(trial: Trial) -> None:
        drawn[trial.position] = trial.query.key, trial.outcome

    async def ask_here(recorder: Recorder) -> RunStatus:
        for trial in claimed.stored:
            log.add(trial)
            note(trial)
        left = [position for position, (_, outcome) in enumerate(drawn) if outcome is None]
        async with (
            open_asker(audit) as asker,
            asker.allowance.stored_in(database, run.setup.audit_id, math.inf),
        ):
            return await replay(
                audit,
                queries,
                asker,
                log=log,
                stop=stop,
                on_trial=note,
                recorder=recorder,
                positions=left,
            )

    async with recording(database, audit, run, len(queries), math.inf, stop.set) as recorder:
        try:
            status = await (
                hand_out(audit, run, queries, database, broker, log=log, on_trial=note, stop=stop)
                if broker
                else ask_here(recorder)
            )
            summary = log.summary(status, time.time())
        except Exception as error:  # A token file has gone, say: a blind run, which pages.
            bug = None if isinstance(error, InputError) else error
            failure = "an internal error" if bug else without_quote(str(error))
            summary = log.summary(RunStatus.STOPPED, time.time())._replace(failure=failure)

    def end(transaction: Transaction) -> tuple[RunSummary, list[Notice]]:
        ended, latest = summary._replace(ended_at=clock(transaction)), current()
        if not runs.renew_lease(transaction, run):
            return ended._replace(status=RunStatus.INTERRUPTED), []
        if not (latest and latest.fingerprint == audit.fingerprint):
            ended = ended._replace(status=RunStatus.INTERRUPTED)
        elif ended.status is RunStatus.INTERRUPTED and stop.is_set():
            runs.release_lease(transaction, run)
            return ended, []
        runs.end_run(transaction, run, ended)
        if latest is None or ended.status is RunStatus.INTERRUPTED:
            return ended, []
        assessment = Assessment(transaction, latest, run, ended, base_url)
        return ended, assessment.decide(drawn, first_pass=claimed.first_pass)

    def landed(transaction: Transaction, result: tuple[RunSummary, list[Notice]]) -> bool:
        return runs.status_of(transaction, run) is result[0].status

    result = await write(database, end, math.inf, about=audit.name, landed=landed)
    if bug:
        raise bug
    return result
