"""Keeps what a judge has said of each answer to a query, so that it need say it only once."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa

from auditor.model import Place, Result, Trial, Verdict
from auditor.store.audits import Setup, update_audit
from auditor.store.database import Transaction
from auditor.store.dialect import chunks, upsert_into
from auditor.store.findings import evidence_text
from auditor.store.schema import judgements, latest, runs, trials
from auditor.store.text import key_of_text, storable
from auditor.store.totals import count_event, read_events

_PLACES_PER_STATEMENT = 500
_DEPENDS_ON_JUDGE = (
    (trials.c.answer_key.is_not(None) | trials.c.withheld)
    & ~(trials.c.abstained | trials.c.cut_short)
    & (trials.c.verdict != Verdict.ERROR)
)
_OF_OTHER_JUDGES = sa.select(runs.c.id).where(
    runs.c.judge.is_distinct_from(sa.bindparam("judge")),
    runs.c.id.in_(sa.bindparam("ids", expanding=True)),
)


def _by(judge: str | None) -> sa.ColumnElement[bool]:
    """Join trials to this judge's judgements of their answers."""
    same = (judgements.c[name] == trials.c[name] for name in ("answer_key", "query_key"))
    return sa.and_(*same, judgements.c.judge == judge)


def save_judgements(
    transaction: Transaction, audit_id: int, judge: str, judged: Iterable[Trial]
) -> None:
    """Keep the results of these trials."""
    said = ((t, judge, t.result.verdict, t.result.reason, t.result.turn) for t in judged)
    _save(transaction, audit_id, said)


def save_judged_again(
    transaction: Transaction, audit_id: int, judge: str, judged: Iterable[Trial]
) -> None:
    """Keep the results of trials that were stored earlier, and tell those who have read them."""
    save_judgements(transaction, audit_id, judge, judged)
    count_event(transaction, audit_id, f"judged_again_by_{judge}")
    update_audit(transaction, audit_id)


def times_judged_again(transaction: Transaction, audit_id: int, judge: str) -> float:
    return read_events(transaction, audit_id, f"judged_again_by_{judge}")


def save_findings(transaction: Transaction, audit_id: int, batch: Iterable[Trial]) -> None:
    """Keep the findings that a model has just given."""
    said = ((t, f.memo, f.grade, f.reason, f.turn) for t in batch for f in t.findings if f.memo)
    _save(transaction, audit_id, said)


def _save(
    transaction: Transaction, audit_id: int, said: Iterable[tuple[Trial, str, str, str, int | None]]
) -> None:
    """Keep what was said of each trial's answer, unless that is not stored."""
    rows = [
        {
            "answer_key": key_of_text(audit_id, storable(trial.reply.answer)),
            "query_key": trial.query.key,
            "judge": judge,
            "verdict": str(verdict),
            "reason": storable(reason),
            "turn": turn,
        }
        for trial, judge, verdict, reason, turn in said
        if trial.reply.answer is not None
    ]
    if rows:
        upsert = upsert_into(transaction.dialect.name, judgements).values(audit_id=audit_id)
        changes = {name: upsert.excluded[name] for name in ("verdict", "reason", "turn")}
        transaction.execute(
            upsert.on_conflict_do_update(index_elements=judgements.primary_key, set_=changes), rows
        )


class Judgement(NamedTuple):
    verdict: str
    """Or a check's grade."""
    reason: str
    turn: int | None


def read_judgement(
    transaction: Transaction, audit_id: int, judge: str, query_key: int, answer: str
) -> Judgement | None:
    """Read what a judge said of an answer. `error` only notes that a stored one got no verdict."""
    key = key_of_text(audit_id, storable(answer))
    found = sa.select(*judgements.c[Judgement._fields]).where(judgements.c.verdict != Verdict.ERROR)
    row = transaction.execute(
        found.filter_by(answer_key=key, query_key=query_key, judge=judge)
    ).first()
    return Judgement(*row) if row else None


def forget_judgements(transaction: Transaction, audit_id: int) -> None:
    transaction.execute(judgements.delete().filter_by(audit_id=audit_id))


def runs_of_other_judges(transaction: Transaction, ids: Sequence[int], judge: str) -> set[int]:
    return {
        run
        for chunk in chunks(ids)
        for run in transaction.scalars(_OF_OTHER_JUDGES, {"judge": judge, "ids": chunk})
    }


def runs_of_unknown_judges(transaction: Transaction, setup: Setup) -> set[int]:
    """Return the audit's runs under its other setups that are too old to name their judge."""
    found = sa.select(runs.c.id).filter_by(audit_id=setup.audit_id, judge=None)
    return set(transaction.scalars(found.where(runs.c.setup_id != setup.id)))


def read_answers_at(
    transaction: Transaction, places: Iterable[Place], judge: str | None
) -> Iterator[tuple[Place, bytes | None, bool, Result | None]]:
    """Read each trial's answer's key, whether its verdict depends on the judge, and this one's."""
    columns = trials.c.answer_key, _DEPENDS_ON_JUDGE, *judgements.c[Judgement._fields]
    found = sa.select(*columns).select_from(trials.outerjoin(judgements, _by(judge)))
    for place, (key, depends, verdict, reason, turn) in _read_at(transaction, found, places):
        result = Result(Verdict(verdict), reason, turn=turn) if verdict else None
        yield place, key, bool(depends), result


def read_seen_at(
    transaction: Transaction, places: Iterable[Place]
) -> Iterator[tuple[Place, bytes]]:
    """Read the keys of each trial's answer and evidence, joined, unless those were withheld."""
    found = sa.select(trials.c.answer_key, trials.c.evidence_key).where(~trials.c.withheld)
    for place, (answer, evidence) in _read_at(transaction, found, places):
        yield place, (answer or b"") + (evidence or b"")


def _read_at(
    transaction: Transaction, found: sa.Select[Any], places: Iterable[Place]
) -> Iterator[tuple[Place, list[Any]]]:
    """Select from the trials at these places, in few statements however many runs they are of."""
    ordered = sorted(places)
    for at in range(0, len(ordered), _PLACES_PER_STATEMENT):
        # SQLite looks rows up by a join with their keys, but not by a list of pairs after IN.
        pairs = ",".join(f"({r:d},{p:d})" for r, p in ordered[at : at + _PLACES_PER_STATEMENT])
        columns = sa.column("column1", sa.BigInteger), sa.column("column2", sa.Integer)
        run, position = sa.text(f"VALUES {pairs}").columns(*columns).subquery().c
        these = found.add_columns(run, position)
        these = these.where(trials.c.run_id == run, trials.c.position == position)
        # No two of these statements are alike, so they would only push others out of the cache.
        rows = transaction.execute(these, execution_options={"compiled_cache": None})
        yield from ((Place(*row[-2:]), [*row[:-2]]) for row in rows.all())


def seen_key(audit_id: int, trial: Trial) -> bytes:
    """Return what `read_seen_at` will, once a trial is stored."""
    texts = trial.reply.answer, evidence_text(trial.observation)
    return b"".join(key_of_text(audit_id, storable(each)) for each in texts if each is not None)


def read_unjudged(
    transaction: Transaction, setup: Setup, judge: str, *, since: float, firsts: bool
) -> list[tuple[Place, int]]:
    """List the window's answers that only another judge has seen, each with its query's key."""
    current = (latest.c.setup_id == setup.id) & (latest.c.asked_at >= since)
    counted = sa.union(
        sa.select(latest.c.run_id, latest.c.position).where(current),
        sa.select(latest.c.first_run_id, latest.c.first_position).where(
            current, sa.literal(firsts)
        ),
    ).subquery()
    at = (trials.c.run_id == counted.c.run_id) & (trials.c.position == counted.c.position)
    rows = transaction.execute(
        sa.select(counted, trials.c.query_key)
        .select_from(counted.join(runs, runs.c.id == counted.c.run_id).join(trials, at))
        .where(runs.c.judge.is_distinct_from(judge), _DEPENDS_ON_JUDGE, ~trials.c.withheld)
        .where(~sa.exists().where(_by(judge)))
    )
    return [(Place(run, position), key) for run, position, key in rows]
