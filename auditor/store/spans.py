"""Reads stretches of an audit's history, by run id and position, so never the whole of it."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

import sqlalchemy as sa

from auditor.model import Failure, Outcome, Place, Query, RunStatus, Trial, Verdict
from auditor.store.audits import Setup
from auditor.store.database import Transaction
from auditor.store.findings import read_grades
from auditor.store.history import QUERY_COLUMNS, stored_query, stretches
from auditor.store.runs import stored_failure
from auditor.store.schema import audits, queries, runs, setups, trials
from auditor.store.text import storable


class PastRun(NamedTuple):
    id: int
    audit: str
    audit_id: int
    setup_id: int
    fingerprint: str
    kind: str
    status: str
    started_at: float
    ended_at: float | None
    trials: int | None
    failed: int | None
    judge_down: bool | None
    version: str | None
    lease_until: float
    judge: str | None
    asking: str | None
    """The name of its setup today, if that is not the `fingerprint` of an older format."""
    first_answer: int | None
    """Only a live audit's run has one."""
    failure: Failure | None

    @property
    def answers(self) -> range:
        """The numbers of the live answers that it took."""
        return range(first := self.first_answer or 0, first + (self.trials or 0) * bool(first))

    @property
    def setup(self) -> Setup:
        return Setup(self.audit_id, self.setup_id)

    @property
    def start(self) -> Place:
        return Place(self.id, 0)

    @property
    def is_whole(self) -> bool:
        """Whether it came to its own end, even if that was to give up on the target."""
        return self.status in (RunStatus.FINISHED, RunStatus.STOPPED)

    def is_under(self, fingerprints: Collection[str]) -> bool:
        return (self.asking or self.fingerprint) in fingerprints


class PastTrial(NamedTuple):
    """A stored trial, without its answer."""

    place: Place
    query: Query
    outcome: Outcome
    asked_at: float = 0
    version: str | None = None
    latency_s: float | None = None
    tokens: int | None = None
    evidence: bytes | None = None
    """The key of its passages and tool calls."""

    @classmethod
    def of(cls, place: Place, trial: Trial) -> "PastTrial":
        query, reply, asked_at, latency_s = trial.observation[:4]
        return cls(place, query, trial.outcome, asked_at, reply.version, latency_s, reply.tokens)


_RUNS = sa.select(
    runs, audits.c.name.label("audit"), *setups.c["fingerprint", "asking"]
).select_from(runs.join(setups).join(audits, audits.c.id == runs.c.audit_id))


def read_runs(transaction: Transaction, audit: str) -> list[PastRun]:
    """Read an audit's runs under any setup, oldest first."""
    rows = transaction.execute(_RUNS.where(audits.c.name == storable(audit)).order_by(runs.c.id))
    return [_past_run(row) for row in rows]


def read_run(transaction: Transaction, run_id: int) -> PastRun | None:
    row = transaction.execute(_RUNS.where(runs.c.id == run_id)).first()
    return _past_run(row) if row else None


def _past_run(row: sa.Row[Any]) -> PastRun:
    return PastRun._make([*(getattr(row, n) for n in PastRun._fields[:-1]), stored_failure(row)])


def read_backwards(
    transaction: Transaction,
    setup: Setup,
    start: Place,
    end: Place,
    most: int | None = None,
    kind: str | None = None,
) -> Iterator[PastTrial]:
    """Read a setup's trials from `start` up to but not including `end`, newest first.

    With a `kind`, it reads only those of such runs.
    """
    own = sa.select(runs.c.id).filter_by(setup_id=setup.id, **({"kind": kind} if kind else {}))
    place = sa.tuple_(trials.c.run_id, trials.c.position)
    newest = (
        sa.select(*trials.c["run_id", "position", "verdict", "cache_hit", "asked_at", "version"])
        .add_columns(*trials.c["query_key", "checks", "latency_s", "tokens", "evidence_key"])
        .where(trials.c.run_id.in_(own.where(runs.c.id.between(start.run, end.run))))
        .where(place >= tuple(start), place < tuple(end))
        .order_by(trials.c.run_id.desc(), trials.c.position.desc())
        .limit(most)
        .subquery()
    )
    asked = (queries.c.audit_id == setup.audit_id) & (queries.c.key == newest.c.query_key)
    rows = transaction.execute(
        sa.select(newest, *QUERY_COLUMNS)
        .join(queries, asked)
        .order_by(newest.c.run_id.desc(), newest.c.position.desc())
    )
    known: dict[int, Query] = {}
    for row in rows:
        run, position, verdict, hit, at, version, key, grades = row[:8]
        if (query := known.get(key)) is None:
            query = known[key] = stored_query(row)
        outcome = Outcome(Verdict(verdict), query.expects, hit, None, read_grades(grades))
        yield PastTrial(Place(run, position), query, outcome, at, version, *row[8:11])


def read_costs_at(
    transaction: Transaction, places: Iterable[Place]
) -> dict[Place, tuple[float, int | None]]:
    """Read the latency and the tokens of the trials at these places."""
    found = sa.select(*trials.c["position", "latency_s", "tokens"])
    return {
        Place(run, position): (latency_s, tokens)
        for run, positions in stretches(places)
        for position, latency_s, tokens in transaction.execute(
            found.where(trials.c.run_id == run, trials.c.position.in_(positions))
        )
    }
