"""Has each answer judged once: recalls verdicts, and shows a new judge the stored answers."""

import asyncio
import math
import random
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from auditor.clients.context import ClientContext
from auditor.errors import AuditorError, Cause, StoreError
from auditor.judges.judging import Recall, judge_observation
from auditor.judges.pool import JudgePool
from auditor.model import Failure, Place, Query, Result, Trial
from auditor.replay.allowance import Allowance
from auditor.replay.audit import Audit
from auditor.replay.redaction import is_whole, redacted
from auditor.replay.verdicts import Verdicts
from auditor.settings.secrets import Secrets
from auditor.store.audits import find_setup, read_audit, update_audit
from auditor.store.database import Database, Transaction
from auditor.store.history import read_trials_at
from auditor.store.judgements import read_judgement, read_unjudged, save_judgements
from auditor.store.reviews import read_marks
from auditor.store.writing import write

_RECALL_WITHIN_S = 2
_PATIENCE_S = 20
_PER_SAVE = 32
_LASTING = (Cause.TOO_LARGE, Cause.NO_GRADE, Cause.TRUNCATED, Cause.EXCEPTION)
"""The failures that have to do with one answer, so that the judge can go on to the next."""


def recalling(database: Database, audit_id: int, audit: Audit) -> Recall:
    """Return the look-up of stored judgements. If the database is away, there are none."""

    def read(query: Query, answer: str) -> Result | None:
        with database.reading() as transaction:
            return read_judgement(transaction, audit_id, audit.judge_key, query.key, answer)

    async def recall(query: Query, answer: str) -> Result | None:
        if is_whole(answer) and not database.writes_fail:
            with suppress(StoreError, TimeoutError):
                return await asyncio.wait_for(
                    asyncio.to_thread(read, query, answer), _RECALL_WITHIN_S
                )
        return None

    return recall


def unjudged_in_window(transaction: Transaction, audit: Audit) -> list[Place]:
    """List the stored answers that the standing counts, and that today's judge hasn't seen."""
    stored = read_audit(transaction, audit.name)
    if not (setup := find_setup(transaction, stored.id, *audit.fingerprints)):
        return []
    since = max(time.time() - audit.settings.window, stored.reset_at or 0)
    found = read_unjudged(transaction, setup, audit.judge_key, since=since)
    return [place for place, key in found if key in audit.queries]


def unjudged_at(places: Iterable[Place], transaction: Transaction, audit: Audit) -> list[Place]:
    """List those of these trials that have another judge's verdict, and none from today's."""
    verdicts = Verdicts(transaction, read_audit(transaction, audit.name).id, audit)
    return [
        place
        for place, trial in verdicts.trials_at(places)
        if place in verdicts.stale and not trial.withheld
    ]


def unjudged_marked(transaction: Transaction, audit: Audit) -> list[Place]:
    marks = read_marks(transaction, read_audit(transaction, audit.name).id)
    return unjudged_at(
        (each.place for each in marks if each.query.key in audit.queries), transaction, audit
    )


async def judge_again(
    audit: Audit,
    database: Database,
    judges: JudgePool,
    *,
    find: Callable[[Transaction, Audit], Sequence[Place]] = unjudged_in_window,
    on_progress: Callable[[int, int], object] = lambda done, total: None,
    stop: asyncio.Event | None = None,
    within_s: float = math.inf,
) -> bool:
    """Judge the stored answers that `find` lists, and ask the target nothing.

    Return whether none is left. Raises AuditorError if the judge can't be opened or is down.
    """
    deadline = time.monotonic() + within_s

    def look() -> Sequence[Place]:
        with database.reading() as transaction:
            return find(transaction, audit)

    def begin(transaction: Transaction) -> tuple[int, list[Place]]:
        # This is where the verdicts that a paid judge gave before an upgrade become its own.
        audit_id = audit.ensure_setup(transaction).audit_id
        return audit_id, [*find(transaction, audit)]

    def read(places: Sequence[Place]) -> list[Trial]:
        with database.reading() as transaction:
            trials = (trial for _, trial in read_trials_at(transaction, places))
            return [*{(each.query.key, each.reply.answer): each for each in trials}.values()]

    async def judged(trial: Trial) -> Trial:
        if not is_whole(trial.reply.answer or ""):  # It is not what the target said.
            return trial._replace(result=trial.result._replace(failure=None))
        seen = trial.observation._replace(query=audit.queries.get(trial.query.key, trial.query))
        return redacted(0, seen, await judge_observation(judge, seen, recall), secrets)

    def save(transaction: Transaction) -> None:
        save_judgements(transaction, audit_id, audit.judge_key, kept)
        update_audit(transaction, audit_id)

    if not await asyncio.to_thread(look):
        return True
    audit_id, places = await write(database, begin, _PATIENCE_S, about=audit.name)
    if not places:
        return True
    random.shuffle(places)  # So that replicas seldom judge one answer at the same time.
    recall, secrets = recalling(database, audit_id, audit), Secrets(audit.config.folder)
    allowance = Allowance(audit.settings.daily_cap)
    meter = allowance.meter(audit.judge.paid_endpoint(), "judge_asked_at")
    lending = judges.lend(
        audit.name, audit.judge, ClientContext(audit.config.folder, secrets, meter=meter)
    )
    async with allowance.stored_in(database, audit_id, _PATIENCE_S), lending as judge:
        done, size = 0, _PER_SAVE
        while done < len(places):
            on_progress(done, len(places))
            if (stop and stop.is_set()) or (done and time.monotonic() > deadline):
                return False
            started, stored = (
                time.monotonic(),
                await asyncio.to_thread(read, places[done : done + size]),
            )
            made = await asyncio.gather(*map(judged, stored))
            down = [each.result.failure for each in made if _is_down(each.result.failure)]
            kept = [each for each in made if not _is_down(each.result.failure)]
            await write(database, save, _PATIENCE_S, about=audit.name)
            if down and down[0]:
                raise AuditorError(down[0].summary, down[0].quote)
            done += size
            size = min(2 * size, 1024) if time.monotonic() - started < 0.5 else _PER_SAVE
    return True


def _is_down(failure: Failure | None) -> bool:
    return failure is not None and failure.cause not in _LASTING
