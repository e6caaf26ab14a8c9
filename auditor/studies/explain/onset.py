"""Finds where in an audit's history a change began."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

from auditor.contracts.contract import DEFAULT_MIN_QUERIES
from auditor.contracts.rates import (
    CACHE_HIT_RATE,
    CORRECT_RATE,
    ERROR_RATE,
    FALSIFICATION_RATE,
    MUST_PASS_RATE,
    has_failed,
    observe,
)
from auditor.model import Place, Scope
from auditor.stats.differences import Step, likeliest_rise
from auditor.store.browse import StoredIncident
from auditor.store.runs import SCHEDULED
from auditor.store.spans import PastRun, PastTrial
from auditor.studies.compare.pairing import event_is_bad
from auditor.studies.explain.history import History
from auditor.studies.explain.locate import Mark, locate

LEAST_EVIDENCE = 9
"""The log-likelihood ratio that a step needs, since in a search some place always looks best."""
_TELLING_FAILURES = 0.05
"""With fewer failures than this, an audit went blind for some other reason."""


class Onset(NamedTuple):
    place: Place
    """The first trial of "after"."""
    basis: str
    """How it was found, such as `incident`, `search` or `last_run`."""
    by_version: bool | None = None
    """Whether a change of version accounts for the rise, if the place is an estimate of one."""


def opening_run(history: History, incident: StoredIncident) -> PastRun:
    return ([run for run in history.runs if run.ended_at == incident.opened_at] or history.runs)[-1]


def of_incident(history: History, incident: StoredIncident) -> Onset | None:
    """Find where the change behind an incident began, unless that was in a run that is lost."""
    notice, last = incident.opening, opening_run(history, incident)
    # It is cut to the second.
    since = datetime.fromisoformat(notice.since).timestamp() if notice.since else None
    began_by = incident.opened_at if since is None else min(since + 1, incident.opened_at)
    if history.lost and began_by <= history.runs[0].started_at:
        return None
    if not (scope := notice.topic.scope):
        return _of_blindness(history, last, since or 0)
    if scope.rate == MUST_PASS_RATE:
        return Onset(last.start, "last_run")
    trials, first = history.recent(last), history.leading_to(last)[0]
    found = _located(history, last, _marks(history, trials, scope, notice.bound == "max"))
    if not found and since and (later := [s.place for s in trials if s.asked_at >= since]):
        found = Onset(later[0], "incident")
    if trials and trials[0].place.run > first.id:
        return found or Onset(last.start, "last_run")
    if found and sum(seen.place < found.place for seen in trials) >= DEFAULT_MIN_QUERIES:
        return found
    return Onset(first.start, "first_run")


def _of_blindness(history: History, last: PastRun, since: float) -> Onset:
    """Find the first blind run, or the rise in failures that led to it, if that came earlier."""
    blind = [run for run in history.leading_to(last) if run.started_at >= since] or [last]
    onset = Onset(blind[-history.audit.settings.blind_after :][0].start, "incident")
    marks = [
        Mark(seen.place, seen.query.key, has_failed(seen.outcome), seen.version)
        for seen in history.recent(last)
    ]
    own = [mark.is_bad for mark in marks if mark.place >= onset.place]
    rise = sum(own) > _TELLING_FAILURES * len(own) and _located(history, last, marks)
    return rise if rise and rise.place < onset.place else onset


def recovery(history: History, incident: StoredIncident, last: PastRun) -> int | None:
    """Find the run, between the one that paged and `last`, from which things got better."""
    notice, opening = incident.opening, opening_run(history, incident)
    # A lull between outages is no recovery.
    if not (notice.rate or incident.closed_at):
        blind = (history.is_blind(run) for run in history.leading_to(last) if run.id >= opening.id)
        if any(second and not first for first, second in pairwise(blind)):
            return None
    scope, good = notice.topic.scope or Scope(ERROR_RATE), notice.bound == "min"
    # A wrong answer that gives way to a decline is not mended.
    if (scope.rate, notice.bound) == (FALSIFICATION_RATE, "max"):
        scope, good = scope._replace(rate=CORRECT_RATE), True
    marks = _marks(history, history.recent(last, opening.start), scope, good)
    return marks[step.place].place.run if (step := _step(marks)) else None


def candidates(history: History, last: PastRun, now: float, floor: Place) -> Iterator[Onset]:
    """Yield the places past `floor` where a change may have begun, the most telling first."""
    audit, trials = history.audit, history.recent(last, floor)
    if last.kind != SCHEDULED:
        yield Onset(last.start, "last_run")
    rates = (
        _marks(history, trials, Scope(rate), event_is_bad(rate, audit.contracts))
        for rate in audit.terms.rates
        # Replays move that rate by themselves, and would drown out the others.
        if rate != CACHE_HIT_RATE or rate in audit.settings.contracts
    )
    if steps := [(step, marks) for marks in rates if (step := _step(marks))]:
        step, marks = max(steps, key=lambda each: each[0])
        if found := _located(history, last, marks):
            yield found._replace(basis="search")
        yield Onset(Place(marks[step.place].place.run, 0), "search")
    if last.kind == SCHEDULED:
        yield Onset(last.start, "last_run")
    first = history.leading_to(last)[0]
    is_recent = first.started_at >= now - audit.settings.window
    if is_recent and first.start > max(floor, history.runs[0].start):
        yield Onset(first.start, "setup")


def _marks(history: History, trials: Sequence[PastTrial], scope: Scope, bad: bool) -> list[Mark]:
    """Keep the trials that count toward a rate. `bad` is the outcome whose rise is looked for."""
    if part := scope.part:
        keys = {key for key, query in history.audit.queries.items() if part in query.slices}
        trials = [seen for seen in trials if seen.query.key in keys]
    return [
        Mark(seen.place, seen.query.key, event is bad, seen.version)
        for seen in trials
        if isinstance(event := observe(scope.rate, seen.outcome), bool)
    ]


def _located(history: History, last: PastRun, marks: Sequence[Mark]) -> Onset | None:
    rise = locate(marks, history.version_changes(history.leading_to(last), last.id))
    return Onset(rise.place, "incident", rise.by_version) if rise else None


def _step(marks: Sequence[Mark]) -> Step | None:
    """Find the likeliest run from which more trials were bad, if the evidence is strong."""
    starts = [i for i, (a, b) in enumerate(pairwise(marks), 1) if a.place.run != b.place.run]
    step = likeliest_rise([mark.is_bad for mark in marks], starts)
    return step if step and step.evidence >= LEAST_EVIDENCE else None
