"""Finds where in an audit's history a change began."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

from auditor.contracts.blindness import why_blind
from auditor.contracts.contract import DEFAULT_MIN_QUERIES
from auditor.contracts.paging import Watch
from auditor.contracts.rates import CACHE_HIT_RATE, ERROR_RATE, RATES, observe
from auditor.model import Place, RunStatus, RunSummary, Scope
from auditor.replay.audit import Audit
from auditor.replay.verdicts import Verdicts
from auditor.stats.differences import likeliest_rise
from auditor.store.assessments import read_watches
from auditor.store.browse import StoredIncident
from auditor.store.database import Transaction
from auditor.store.retention import read_dropped
from auditor.store.runs import SCHEDULED
from auditor.store.spans import PastRun, PastTrial, read_backwards, read_runs
from auditor.studies.compare.pairing import event_is_bad, identity

ORIGIN = Place(0, 0)
_LEAST_SEARCHED_TRIALS = 10_000
LEAST_EVIDENCE = 9
"""The log-likelihood ratio that a step needs, since in a search some place always looks best."""


class Onset(NamedTuple):
    place: Place
    """The first trial of "after"."""
    basis: str
    """How it was found, such as `incident`, `search` or `last_run`."""


def _since(incident: StoredIncident) -> float | None:
    """Give the time at which an incident's notice says that it began, cut to the second."""
    since = incident.opening.since
    return datetime.fromisoformat(since).timestamp() if since else None


class History:
    """An audit's runs, and bounded reads of their trials.

    It begins after the runs that are `lost`: what retention leaves of a run is mostly failures.
    """

    def __init__(self, transaction: Transaction, audit: Audit) -> None:
        self._transaction, self.audit = transaction, audit
        runs = read_runs(transaction, audit.name)
        self.verdicts = Verdicts(transaction, runs[0].audit_id if runs else 0, audit)
        dropped = read_dropped(transaction, audit_id=runs[0].audit_id) if runs else {}
        self.dropped_through = max(dropped, default=0)
        self.lost = [run for run in runs if run.id <= self.dropped_through]
        runs = runs[len(self.lost) :]
        # A run under way has too few trials to stand for "now".
        self.runs = [run for run in runs if run.is_whole or run.trials] or runs
        self._origin = Place(self.lost[-1].id + 1, 0) if self.lost else ORIGIN
        # Any two passes' worth of trials hold one whole pass.
        self._reach = 2 * len(audit.queries) + DEFAULT_MIN_QUERIES

    def leading_to(self, last: PastRun) -> list[PastRun]:
        """List the runs of `last`'s setup, up to and including it."""
        return [run for run in self.runs if run.setup_id == last.setup_id and run.id <= last.id]

    def latest(self, like: PastRun, start: Place, end: Place) -> list[PastTrial]:
        """Read the latest trial of each query between two places, under the setup of a run."""
        found: dict[int, PastTrial] = {}
        run_of: dict[object, int] = {}
        reach = max(self._reach, like.trials or 0)
        for seen in self._read(like, start, end, reach):
            if (key := seen.query.key) not in found:
                newest = run_of.setdefault(identity(seen.query), seen.place.run)
                # Else it is an older edition of a row, such as one with another recorded answer.
                if newest == seen.place.run or key in self.audit.queries:
                    found[key] = seen
        return list(found.values())

    def opening_run(self, incident: StoredIncident) -> PastRun:
        ended = [r for r in self.runs if r.kind == SCHEDULED and r.ended_at == incident.opened_at]
        return (ended or self.runs)[-1]

    def has_lost(self, like: PastRun) -> bool:
        """Whether that run's setup had runs before these."""
        return any(run.setup_id == like.setup_id for run in self.lost)

    def reaches(self, incident: StoredIncident) -> bool:
        """Whether the incident began within these runs."""
        since = _since(incident)
        began_by = incident.opened_at if since is None else min(since + 1, incident.opened_at)
        return self._origin == ORIGIN or began_by > self.runs[0].started_at

    def of_incident(self, incident: StoredIncident) -> Onset:
        """Find where the change behind an incident began."""
        notice, last = incident.opening, self.opening_run(incident)
        own, since = self.leading_to(last), _since(incident)
        if not (scope := notice.topic.scope):
            blind = [r for r in own if r.kind == SCHEDULED and r.started_at >= (since or 0)]
            return Onset((blind or [last])[-self.audit.settings.blind_after :][0].start, "incident")
        place = None
        if since and incident.closed_at is None:
            place = read_watches(self._transaction, last.setup).get(scope, Watch()).cut
        if place is None and since:
            place = self._at_second(scope, own, since)
        if place is None:
            recent = self._recent(last)
            if step := self._step(recent, scope, notice.bound == "max"):
                return Onset(step[1], "search")
            if recent and recent[0].place.run > own[0].id:
                return Onset(last.start, "last_run")
        # A detector that starts in a breach puts its change point among the first few trials.
        if place is None or self._is_near_start(last, place):
            return Onset(own[0].start, "first_run")
        return Onset(place, "incident")

    def recovery(self, incident: StoredIncident, last: PastRun) -> int | None:
        """Find the run, between the one that paged and `last`, from which things got better."""
        notice, trials = incident.opening, self._recent(last, self.opening_run(incident).start)
        scope = notice.topic.scope or Scope(ERROR_RATE)
        step = self._step(trials, scope, notice.bound == "min", by_run=True)
        return step[1].run if step else None

    def candidates(self, last: PastRun, now: float, floor: Place) -> Iterator[Onset]:
        """Yield the places past `floor` where a change may have begun, the most telling first."""
        cuts = [w.cut for w in read_watches(self._transaction, last.setup).values() if w.cut]
        if cuts and max(cuts) > max(floor, self._origin):
            yield Onset(max(cuts), "change_point")
        if last.kind != SCHEDULED:
            yield Onset(last.start, "last_run")
        recent = self._recent(last, floor)
        steps = [
            self._step(recent, Scope(rate), event_is_bad(rate, self.audit.contracts), by_run=True)
            for rate in RATES
            # Replays move that rate by themselves, and would drown out the others.
            if rate != CACHE_HIT_RATE or rate in self.audit.settings.contracts
        ]
        if step := max(filter(None, steps), default=None):
            yield Onset(step[1], "search")
        if last.kind == SCHEDULED:
            yield Onset(last.start, "last_run")
        first = next(run for run in self.runs if run.setup_id == last.setup_id)
        is_recent = first.started_at >= now - self.audit.settings.window
        if is_recent and first.start > max(floor, self.runs[0].start):
            yield Onset(first.start, "setup")

    def before(self, onset: Onset, last: PastRun) -> tuple[PastRun | None, list[PastRun]]:
        """Find the last run of "before", and the blind ones that were passed over to reach it."""
        own, earlier = self.leading_to(last), [run for run in self.runs if run.start < onset.place]
        if self.has_lost(last) and own[0].start >= onset.place:
            return None, []  # Its own past is gone, and another setup's would pass for a change.
        # Another setup's runs in between, such as a candidate's, are no part of the story.
        earlier = (
            [run for run in own if run.start < onset.place]
            or [run for run in earlier if run.kind == last.kind]
            or earlier
        )
        if not earlier:
            return None, []
        earlier = [run for run in earlier if run.setup_id == earlier[-1].setup_id]
        # The first few trials of the onset's own run must not shield the blind runs behind them.
        sighted = [run for run in earlier if run.id < onset.place.run and not self._is_blind(run)]
        blind = [r for r in earlier if sighted and r.id > sighted[-1].id and self._is_blind(r)]
        # While an outage lasts, leaving out its first runs would date it too late.
        if not blind or all(self._is_blind(run) for run in own if run.id >= onset.place.run):
            return earlier[-1], []
        return sighted[-1], blind

    def _read(self, like: PastRun, start: Place, end: Place, most: int) -> list[PastTrial]:
        start = max(start, self._origin)
        return self.verdicts.revised(
            read_backwards(self._transaction, like.setup, start, end, most)
        )

    def _is_blind(self, run: PastRun) -> bool:
        status, trials, failed = RunStatus(run.status), run.trials or 0, run.failed or 0
        ended = RunSummary(status, 0, trials, failed, 0, 0, judge_down=run.judge_down)
        return bool(why_blind(ended, {}, None, max_errors=self.audit.settings.max_errors))

    def _is_near_start(self, like: PastRun, place: Place) -> bool:
        earlier = self._read(like, ORIGIN, place, DEFAULT_MIN_QUERIES)
        return len(list(earlier)) < DEFAULT_MIN_QUERIES

    def _at_second(self, scope: Scope, own: Sequence[PastRun], since: float) -> Place | None:
        """Find a closed incident's change point, which it keeps only as a time in seconds."""
        near = [r for r in own if r.started_at < since + 1 and (r.ended_at or 0) >= since]
        if not near:
            return None
        trials = self._recent(own[-1], after=own[max(0, own.index(near[0]) - 3)].start)
        within = [seen.place for seen in trials if since <= seen.asked_at < since + 1]
        if not within:
            return near[0].start
        bad = event_is_bad(scope.rate, self.audit.contracts)
        step = self._step(trials, scope, bad, among=set(within))
        return step[1] if step else within[0]

    def _recent(self, last: PastRun, after: Place = ORIGIN) -> list[PastTrial]:
        """Read the latest trials of `last`'s setup, oldest first."""
        most, end = max(_LEAST_SEARCHED_TRIALS, 2 * self._reach), Place(last.id + 1, 0)
        return list(self._read(last, after, end, most))[::-1]

    def _step(
        self,
        trials: Sequence[PastTrial],
        scope: Scope,
        bad: bool,
        *,
        by_run: bool = False,
        among: set[Place] | None = None,
    ) -> tuple[float, Place] | None:
        """Find the likeliest place from which more trials were `bad`, and the evidence for it.

        Returns None if the evidence is too weak.
        """
        if part := scope.part:
            keys = {key for key, query in self.audit.queries.items() if part in query.slices}
            trials = [seen for seen in trials if seen.query.key in keys]
        events = {each: observe(scope.rate, each) for each in {seen.outcome for seen in trials}}
        trials = [seen for seen in trials if isinstance(events[seen.outcome], bool)]
        starts = [
            index
            for index, (earlier, seen) in enumerate(pairwise(trials), 1)
            if not (by_run and earlier.place.run == seen.place.run)
            and (among is None or seen.place in among)
        ]
        step = likeliest_rise([events[seen.outcome] is bad for seen in trials], starts)
        # Among the few places that are given, the best is less likely to be a fluke.
        if step is None or step.evidence < LEAST_EVIDENCE / (2 if among else 1):
            return None
        place = trials[step.place].place
        return step.evidence, Place(place.run, 0) if by_run else place
