"""Has each answer judged once: recalls verdicts, and shows a new judge the stored answers."""

import asyncio
import math
import random
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from auditor.clients.context import ClientContext
from auditor.contracts.rates import CACHE_HIT_RATE
from auditor.errors import AuditorError, Cause
from auditor.judges.identity import is_paid
from auditor.judges.judging import judge_observation
from auditor.judges.pool import JudgePool
from auditor.model import Failure, Place, Result, Trial, Verdict
from auditor.replay.allowance import Allowance
from auditor.replay.audit import Audit
from auditor.replay.edits import question_of
from auditor.replay.recollection import Recollection
from auditor.replay.redaction import is_whole, redacted
from auditor.replay.verdicts import Verdicts
from auditor.settings.secrets import Secrets
from auditor.store.audits import find_setup, read_audit
from auditor.store.database import Database, Transaction
from auditor.store.history import read_trials_at
from auditor.store.judgements import (
    read_unjudged,
    runs_of_unknown_judges,
    save_judged_again,
)
from auditor.store.writing import write

_PATIENCE_S = 20
_PER_SAVE = 32
_DOWN_AFTER = 3
_OF_ONE_ANSWER = (Cause.TOO_LARGE, Cause.NO_GRADE, Cause.TRUNCATED, Cause.EXCEPTION)
_CANT = Result(Verdict.ERROR, "it can't be judged again, so its earlier verdict stands")


def unseen_at(places: Iterable[Place], transaction: Transaction, audit: Audit) -> set[Place]:
    """Find those of these trials, and of the marked ones, that today's judge has yet to see."""
    verdicts = Verdicts(transaction, read_audit(transaction, audit.name).id, audit)
    verdicts.judged_again(places)
    return verdicts.unseen


def judges_firsts_again(audit: Audit) -> bool:
    """Say whether a new judge is shown the first asks too. A paid one is only if they may page."""
    return not is_paid(audit.judge) or any(
        each.first_ask and each.rate != CACHE_HIT_RATE for each in audit.contracts
    )


def unseen_in_window(transaction: Transaction, audit: Audit) -> set[Place]:
    """Find the stored answers that the standing counts, and that today's judge has yet to see."""
    stored, found = read_audit(transaction, audit.name), unseen_at((), transaction, audit)
    if setup := find_setup(transaction, stored.id, *audit.fingerprints):
        since = audit.window_start(time.time(), stored.reset_at)
        firsts = judges_firsts_again(audit)
        unseen = read_unjudged(transaction, setup, audit.judge_key, since=since, firsts=firsts)
        found |= {place for place, key in unseen if key in audit.queries}
    return found


async def judge_again(
    audit: Audit,
    database: Database,
    judges: JudgePool,
    *,
    find: Callable[[Transaction, Audit], set[Place]] = unseen_in_window,
    on_progress: Callable[[int, int], object] = lambda done, total: None,
    stop: asyncio.Event | None = None,
    within_s: float = math.inf,
) -> bool:
    """Judge the stored answers that `find` gives, and ask the target nothing.

    Return False if it ran out of time. Raises AuditorError if the judge can't be opened or is down.
    """
    deadline = time.monotonic() + within_s

    def look() -> set[Place]:
        with database.reading() as transaction:
            return find(transaction, audit)

    def look_again() -> list[Place]:
        with database.reading() as transaction:
            # Older setups may have had the same judge, and then only an upgrade would be paid for.
            spared = runs_of_unknown_judges(transaction, setup) if is_paid(audit.judge) else ()
            places = [place for place in find(transaction, audit) if place.run not in spared]
            marked = unseen_at((), transaction, audit)  # The corrected rate waits for these.
        random.shuffle(places)  # So that replicas seldom judge one answer at the same time.
        return sorted(places, key=lambda place: place not in marked)

    def read(places: Sequence[Place]) -> list[Trial]:
        with database.reading() as transaction:
            trials = (trial for _, trial in read_trials_at(transaction, places))
            return [*{(each.query.key, each.reply.answer): each for each in trials}.values()]

    async def judged(trial: Trial) -> Trial:
        if not is_whole(trial.reply.answer or ""):
            return trial._replace(result=_CANT)
        # The hold-out has the columns that the judge reads, and the stored query doesn't.
        query = audit.queries.get(trial.query.key) or asked.get(
            question_of(trial.query), trial.query
        )
        seen = trial.observation._replace(query=query._replace(key=trial.query.key))
        result = await judge_observation(judge, seen, recall)
        return trial._replace(result=redacted(0, seen, result, secrets).result)

    def save(trials: Sequence[Trial], transaction: Transaction) -> None:
        save_judged_again(transaction, audit_id, audit.judge_key, trials)

    if not await asyncio.to_thread(look):
        return True
    # This is where the verdicts that a paid judge gave before an upgrade become its own.
    setup = await write(database, audit.ensure_setup, _PATIENCE_S, about=audit.name)
    audit_id, places = setup.audit_id, await asyncio.to_thread(look_again)
    if not places:
        return True
    asked = {question_of(query): query for query in audit.queries.values()}
    recall = Recollection(database, audit_id, audit.judge_key).result
    secrets = Secrets(audit.config.folder)
    allowance = Allowance(audit.settings.daily_cap)
    meter = allowance.meter(audit.judge.paid_endpoint(), "judge_asked_at")
    context = ClientContext(audit.config.folder, secrets, meter=meter)
    counting = allowance.stored_in(database, audit_id, _PATIENCE_S)
    async with counting, judges.lend(audit.name, audit.judge, context) as judge:
        done, size = 0, _PER_SAVE
        while done < len(places):
            on_progress(done, len(places))
            if (stop and stop.is_set()) or (done and time.monotonic() > deadline):
                return False
            started = time.monotonic()
            stored = await asyncio.to_thread(read, places[done : done + size])
            kept, down = _sort_out(await asyncio.gather(*map(judged, stored)))
            await write(database, partial(save, kept), _PATIENCE_S, about=audit.name)
            if down:
                raise AuditorError(down.summary, down.quote)
            done += size
            # The rules are so quick that saving a few at a time would take most of the time.
            size = min(2 * size, 1024) if time.monotonic() - started < 0.5 else _PER_SAVE
    return True


def _sort_out(trials: Sequence[Trial]) -> tuple[list[Trial], Failure | None]:
    """Return the results to keep, and the failure that shows that the judge is down, if any.

    A failure that is one answer's own is noted, so that it is not paid for again and again.
    """
    kept = [each for each in trials if not each.result.failure]
    failures = [(each, each.result.failure) for each in trials if each.result.failure]
    works = len(failures) < _DOWN_AFTER or any(each.result.is_new for each in kept)
    down = None
    for trial, failure in failures:
        if works and (failure.cause in _OF_ONE_ANSWER or failure.http_status in (400, 413, 422)):
            kept.append(trial._replace(result=_CANT))
        elif not works or failure.cause.ends_run:
            down = failure
    return kept, down
