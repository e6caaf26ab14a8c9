"""Reads stretches of an audit's history, by run id and position, so never the whole of it."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import sqlalchemy as sa

from auditor.model import Outcome, Place, Query, RunStatus, Verdict
from auditor.notice import Notice
from auditor.store.audits import Setup
from auditor.store.database import Transaction
from auditor.store.schema import audits, incidents, queries, runs, setups, trials
from auditor.store.text import storable

_POSITIONS_PER_STATEMENT = 500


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
    failure: str | None
    version: str | None

    @property
    def setup(self) -> Setup:
        return Setup(self.audit_id, self.setup_id)

    @property
    def start(self) -> Place:
        return Place(self.id, 0)

    @property
    def is_whole(self) -> bool:
        """It came to its own end, even if that was to give up on the target."""
        return self.status in (RunStatus.FINISHED, RunStatus.STOPPED)


class PastTrial(NamedTuple):
    """A stored trial, without its answer."""

    mark: Place
    query: Query
    outcome: Outcome
    asked_at: float = 0
    version: str | None = None


class StoredWords(NamedTuple):
    answer: str | None
    reason: str
    version: str | None


class PastIncident(NamedTuple):
    opening: Notice
    opened_at: float
    closed_at: float | None


_RUNS = sa.select(
    runs.c.id,
    audits.c.name,
    runs.c.audit_id,
    runs.c.setup_id,
    setups.c.fingerprint,
    *(runs.c[name] for name in PastRun._fields[5:]),
).select_from(runs.join(setups).join(audits, audits.c.id == runs.c.audit_id))


def read_runs(transaction: Transaction, audit: str) -> list[PastRun]:
    """Oldest first, under any setup."""
    rows = transaction.execute(_RUNS.where(audits.c.name == storable(audit)).order_by(runs.c.id))
    return [PastRun(*row) for row in rows]


def read_run(transaction: Transaction, run_id: int) -> PastRun | None:
    row = transaction.execute(_RUNS.where(runs.c.id == run_id)).first()
    return PastRun(*row) if row else None


def read_backwards(
    transaction: Transaction, setup: Setup, start: Place, end: Place, most: int | None = None
) -> Iterator[PastTrial]:
    """A setup's trials from `start` up to but not including `end`, newest first."""
    own = sa.select(runs.c.id).filter_by(setup_id=setup.id)
    place = sa.tuple_(trials.c.run_id, trials.c.position)
    newest = (
        sa.select(*trials.c["run_id", "position", "verdict", "cache_hit", "asked_at", "version"])
        .add_columns(trials.c.query_key)
        .where(trials.c.run_id.in_(own.where(runs.c.id.between(start.run, end.run))))
        .where(place >= tuple(start), place < tuple(end))
        .order_by(trials.c.run_id.desc(), trials.c.position.desc())
        .limit(most)
        .subquery()
    )
    asked = (queries.c.audit_id == setup.audit_id) & (queries.c.key == newest.c.query_key)
    rows = transaction.execute(
        sa.select(newest, *queries.c["file_id", "text", "expected", "answerable", "sent"])
        .join(queries, asked)
        .order_by(newest.c.run_id.desc(), newest.c.position.desc())
    )
    known: dict[int, Query] = {}
    for run, position, verdict, hit, at, version, key, *row in rows:
        if (query := known.get(key)) is None:
            file_id, text, expected, answerable, sent = row
            values = json.loads(sent) if sent else {"query": text}
            references = tuple(json.loads(expected))
            query = known[key] = Query(key, file_id, text, references, answerable, values)
        outcome = Outcome(Verdict(verdict), query.expects, hit)
        yield PastTrial(Place(run, position), query, outcome, at, version)


def read_said(transaction: Transaction, marks: Iterable[Place]) -> dict[Place, StoredWords]:
    by_run = defaultdict(list)
    for run, position in marks:
        by_run[run].append(position)
    said = {}
    for run, positions in by_run.items():
        of_run = sa.select(*trials.c["position", *StoredWords._fields]).where(
            trials.c.run_id == run
        )
        for first in range(0, len(positions), _POSITIONS_PER_STATEMENT):
            these = trials.c.position.in_(positions[first : first + _POSITIONS_PER_STATEMENT])
            for position, *words in transaction.execute(of_run.where(these)):
                said[Place(run, position)] = StoredWords(*words)
    return said


def read_incidents(transaction: Transaction, audit: str) -> list[PastIncident]:
    """Oldest first."""
    rows = transaction.execute(
        sa.select(*incidents.c["opening", "opened_at", "closed_at"])
        .join(audits)
        .where(audits.c.name == audit)
        .order_by(incidents.c.opened_at, incidents.c.key)
    )
    return [PastIncident(Notice.from_json(opening), *times) for opening, *times in rows]
