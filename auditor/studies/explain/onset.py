"""Finds where in an audit's history a change began.

An onset's `basis` says where "after" begins:
- `incident`: where the rate left its earlier level, or else at the time in the page. For blindness,
  it is the first blind run, or the rise in failures that led to it.
- `first_run`: at the setup's first run, since the breach is as old as the setup.
- `search`: at a step for the worse, for which there is strong evidence.
- `last_run`: at the last run. After scheduled runs, `search` is tried first.
- `setup`: at the setup's first run, if that is within the window.
- `recovery`: after a closed outage, if the target came back worse.
- `since`: where the user said.
"""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

from auditor.contracts.blindness import BlindCause
from auditor.contracts.contract import DEFAULT_MIN_QUERIES
from auditor.contracts.rates import (
    CACHE_HIT_RATE,
    COMPLAINT_RATE,
    CORRECT_RATE,
    ERROR_RATE,
    FALSIFICATION_RATE,
    I_DONT_KNOW_RATE,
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
        if history.is_live and incident.cause is BlindCause.DECLINING:
            scope = Scope(I_DONT_KNOW_RATE)
            marks = _marks(history, history.recent(last, scope), scope, True)
            if found := _located(history, last, marks):
                return found
        return _of_blindness(history, last, since or 0)
    if scope.rate == MUST_PASS_RATE:
        return Onset(last.start, "last_run")
    trials, first = history.recent(last, scope), history.leading_to(last)[0]
    found = _located(history, last, _marks(history, trials, scope, notice.bound == "max"))
    if not found and since and (later := [s.place for s in trials if s.asked_at >= since]):
        found = Onset(later[0], "incident")
    if trials and trials[0].place.run > first.id:
        return found or Onset(*history.usual_split(last))
    if found and sum(seen.place < found.place for seen in trials) >= DEFAULT_MIN_QUERIES:
        return found
    return Onset(first.start, "first_run")


def _of_blindness(history: History, last: PastRun, since: float) -> Onset:
    """Find the first blind run, or the rise in failures that led to it, if that came earlier."""
    blind = [run for run in history.leading_to(last) if run.started_at >= since] or [last]
    onset = Onset(blind[-history.audit.settings.blind_after :][0].start, "incident")
    marks = [
        Mark(seen.place, seen.query.key, has_failed(seen.outcome), seen.version)
        for seen in history.recent(last, Scope(ERROR_RATE))
    ]
    own = [mark.is_bad for mark in marks if mark.place >= onset.place]
    rise = sum(own) > _TELLING_FAILURES * len(own) and _located(history, last, marks)
    # A live audit is blind by its newest answers, whichever runs took them.
    return rise if rise and (rise.place < onset.place or history.is_live) else onset


def recovery(history: History, incident: StoredIncident, onset: Onset, last: PastRun) -> int | None:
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
    # Complaints page only after their delay, by when the service may be mended already.
    start = onset.place if scope.rate == COMPLAINT_RATE else opening.start
    trials = history.settled(history.recent(last, scope, start), scope.rate)
    marks = _marks(history, trials, scope, good)
    return marks[step.place].place.run if (step := _step(marks)) else None


def candidates(history: History, last: PastRun, now: float, floor: Place) -> Iterator[Onset]:
    """Yield the places past `floor` where a change may have begun, the most telling first."""
    audit, usual = history.audit, Onset(*history.usual_split(last, floor))
    if last.kind != SCHEDULED:
        yield usual
    rates = (
        _marks(history, history.recent(last, s, floor), s, event_is_bad(s.rate, audit.contracts))
        for s in map(Scope, audit.terms.rates)
        # Replays move that rate by themselves, and would drown out the others.
        if s.rate != CACHE_HIT_RATE or s.rate in audit.settings.contracts or history.is_live
    )
    if steps := [(step, marks) for marks in rates if (step := _step(marks, history.is_live))]:
        step, marks = max(steps, key=lambda each: each[0])
        if found := _located(history, last, marks):
            yield found._replace(basis="search")
        place = marks[step.place].place
        yield Onset(place if history.is_live else Place(place.run, 0), "search")
    if last.kind == SCHEDULED:
        yield usual
    first = history.leading_to(last)[0]
    is_recent = first.started_at >= now - audit.settings.window
    if is_recent and first.start > max(floor, history.runs[0].start):
        yield Onset(first.start, "setup")


def _marks(history: History, trials: Sequence[PastTrial], scope: Scope, bad: bool) -> list[Mark]:
    """Keep the trials that count toward a rate. `bad` is the outcome whose rise is looked for."""
    return [
        Mark(seen.place, seen.query.key, event is bad, seen.version)
        for seen in history.within(trials, scope.part)
        if isinstance(event := observe(scope.rate, seen.outcome), bool)
    ]


def _located(history: History, last: PastRun, marks: Sequence[Mark]) -> Onset | None:
    rise = locate(marks, history.version_changes(history.leading_to(last), last.id))
    return Onset(rise.place, "incident", rise.by_version) if rise else None


def _step(marks: Sequence[Mark], in_runs: bool = False) -> Step | None:
    """Find the likeliest run from which more trials were bad, if the evidence is strong.

    It looks `in_runs` too where one may take in a whole log.
    """
    pairs = enumerate(pairwise(marks), 1)
    starts = [i for i, (a, b) in pairs if in_runs or a.place.run != b.place.run]
    step = likeliest_rise([mark.is_bad for mark in marks], starts)
    return step if step and step.evidence >= LEAST_EVIDENCE else None
