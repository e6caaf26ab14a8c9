"""Where in an audit's history a change began."""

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
from auditor.stats.differences import likeliest_rise
from auditor.store.assessments import read_watches
from auditor.store.browse import StoredIncident
from auditor.store.database import Transaction
from auditor.store.runs import SCHEDULED
from auditor.store.spans import PastRun, PastTrial, read_backwards
from auditor.studies.compare.pairing import event_is_bad, identity

ORIGIN = Place(0, 0)
_LEAST_SEARCHED_TRIALS = 10_000
LEAST_EVIDENCE = 9
"""For a step that was searched for, as a log-likelihood ratio: some place always looks best."""


class Onset(NamedTuple):
    mark: Place
    """The first trial of "after"."""
    basis: str


def _since(incident: StoredIncident) -> float | None:
    """Cut to the second."""
    since = incident.opening.since
    return datetime.fromisoformat(since).timestamp() if since else None


class History:
    """An audit's runs, and bounded reads of their trials.

    It begins after the runs that are `lost`: what retention leaves of a run is mostly failures.
    """

    def __init__(
        self,
        transaction: Transaction,
        audit: Audit,
        runs: Sequence[PastRun],
        lost: Sequence[PastRun],
    ) -> None:
        self._origin = Place(lost[-1].id + 1, 0) if lost else ORIGIN
        self._lost_setups = {run.setup_id for run in lost}
        self._transaction = transaction
        self.audit = audit
        self.runs = runs
        # Only trials are looked up here, so a reserved query plays no part until it is spent.
        self._current = {q.key: q for q in (*audit.holdout.queries, *audit.holdout.reserve)}
        # Any two passes' worth of trials hold one whole pass.
        self._reach = 2 * len(self._current) + DEFAULT_MIN_QUERIES

    def latest(self, like: PastRun, start: Place, end: Place) -> list[PastTrial]:
        """The latest trial of each query between two marks, under the setup of a run."""
        found: dict[int, PastTrial] = {}
        run_of: dict[object, int] = {}
        reach = max(self._reach, like.trials or 0)
        for seen in self._read(like, start, end, reach):
            if (key := seen.query.key) not in found:
                newest = run_of.setdefault(identity(seen.query), seen.mark.run)
                # Else it is an older edition of a row, such as one with another recorded answer.
                if newest == seen.mark.run or key in self._current:
                    found[key] = seen
        return list(found.values())

    def opening_run(self, incident: StoredIncident) -> PastRun:
        ended = [r for r in self.runs if r.kind == SCHEDULED and r.ended_at == incident.opened_at]
        return (ended or self.runs)[-1]

    def has_lost(self, like: PastRun) -> bool:
        """Whether that run's setup had runs before these."""
        return like.setup_id in self._lost_setups

    def reaches(self, incident: StoredIncident) -> bool:
        """Whether the incident began within these runs."""
        since = _since(incident)
        began_by = incident.opened_at if since is None else min(since + 1, incident.opened_at)
        return self._origin == ORIGIN or began_by > self.runs[0].started_at

    def of_incident(self, incident: StoredIncident) -> Onset:
        notice, last = incident.opening, self.opening_run(incident)
        own = [run for run in self.runs if run.setup_id == last.setup_id and run.id <= last.id]
        since = _since(incident)
        if not (scope := notice.topic.scope):
            blind = [r for r in own if r.kind == SCHEDULED and r.started_at >= (since or 0)]
            return Onset((blind or [last])[-self.audit.settings.blind_after :][0].start, "incident")
        mark = None
        if since and incident.closed_at is None:
            mark = read_watches(self._transaction, last.setup).get(scope, Watch()).cut
        if mark is None and since:
            mark = self._at_second(scope, own, since)
        if mark is None:
            recent = self._recent(last)
            step = self._step(recent, scope, notice.bound == "max")
            if step and step[0] >= LEAST_EVIDENCE:
                return Onset(step[1], "search")
            if recent and recent[0].mark.run > own[0].id:
                return Onset(last.start, "last_run")
        # A detector that starts in a breach puts its change point among the first few trials.
        if mark is None or self._is_near_start(last, mark):
            return Onset(own[0].start, "first_run")
        return Onset(mark, "incident")

    def recovery(self, incident: StoredIncident, last: PastRun) -> int | None:
        """The run, between the one that paged and `last`, from which things clearly got better."""
        notice, trials = incident.opening, self._recent(last, self.opening_run(incident).start)
        scope = notice.topic.scope or Scope(ERROR_RATE)
        step = self._step(trials, scope, notice.bound == "min", by_run=True)
        return step[1].run if step and step[0] >= LEAST_EVIDENCE else None

    def candidates(self, last: PastRun, now: float, floor: Place) -> Iterator[Onset]:
        """With no incident: the places past `floor` worth a look, the most telling first."""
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
        if (step := max(filter(None, steps), default=None)) and step[0] >= LEAST_EVIDENCE:
            yield Onset(step[1], "search")
        if last.kind == SCHEDULED:
            yield Onset(last.start, "last_run")
        first = next(run for run in self.runs if run.setup_id == last.setup_id)
        is_recent = first.started_at >= now - self.audit.settings.window
        if is_recent and first.start > max(floor, self.runs[0].start):
            yield Onset(first.start, "setup")

    def before(self, onset: Onset, last: PastRun) -> tuple[PastRun | None, list[PastRun]]:
        """The last run of "before", and the blind ones that were passed over to reach it."""
        earlier = [run for run in self.runs if run.start < onset.mark]
        own = [run for run in self.runs if run.setup_id == last.setup_id and run.id <= last.id]
        if self.has_lost(last) and own[0].start >= onset.mark:
            return None, []  # Its own past is gone, and another setup's would pass for a change.
        # Another setup's runs in between, such as a candidate's, are no part of the story.
        earlier = (
            [run for run in own if run.start < onset.mark]
            or [run for run in earlier if run.kind == last.kind]
            or earlier
        )
        if not earlier:
            return None, []
        earlier = [run for run in earlier if run.setup_id == earlier[-1].setup_id]
        # The first few trials of the onset's own run must not shield the blind runs behind them.
        sighted = [run for run in earlier if run.id < onset.mark.run and not self._is_blind(run)]
        blind = [r for r in earlier if sighted and r.id > sighted[-1].id and self._is_blind(r)]
        # While an outage lasts, leaving out its first runs would date it too late.
        if not blind or all(self._is_blind(run) for run in own if run.id >= onset.mark.run):
            return earlier[-1], []
        return sighted[-1], blind

    def _read(self, like: PastRun, start: Place, end: Place, most: int) -> Iterator[PastTrial]:
        return read_backwards(self._transaction, like.setup, max(start, self._origin), end, most)

    def _is_blind(self, run: PastRun) -> bool:
        summary = RunSummary(
            RunStatus(run.status),
            0,
            run.trials or 0,
            run.failed or 0,
            0,
            0,
            judge_down=run.judge_down,
        )
        return bool(why_blind(summary, {}, None, max_errors=self.audit.settings.max_errors))

    def _is_near_start(self, like: PastRun, mark: Place) -> bool:
        earlier = self._read(like, ORIGIN, mark, DEFAULT_MIN_QUERIES)
        return len(list(earlier)) < DEFAULT_MIN_QUERIES

    def _at_second(self, scope: Scope, own: Sequence[PastRun], since: float) -> Place | None:
        """A closed incident keeps its change point only as a time, cut to the second."""
        near = [r for r in own if r.started_at < since + 1 and (r.ended_at or 0) >= since]
        if not near:
            return None
        trials = self._recent(own[-1], after=own[max(0, own.index(near[0]) - 3)].start)
        within = [seen.mark for seen in trials if since <= seen.asked_at < since + 1]
        if not within:
            return near[0].start
        bad = event_is_bad(scope.rate, self.audit.contracts)
        step = self._step(trials, scope, bad, among=set(within))
        return step[1] if step and step[0] >= LEAST_EVIDENCE / 2 else within[0]

    def _recent(self, last: PastRun, after: Place = ORIGIN) -> list[PastTrial]:
        """Oldest first."""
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
        """The likeliest place from which more trials were `bad`, with the evidence for it."""
        rate = scope.rate
        if part := scope.part:
            keys = {key for key, query in self._current.items() if part in query.slices}
            trials = [seen for seen in trials if seen.query.key in keys]
        events = {outcome: observe(rate, outcome) for outcome in {seen.outcome for seen in trials}}
        trials = [seen for seen in trials if isinstance(events[seen.outcome], bool)]
        places = [
            place
            for place, (earlier, seen) in enumerate(pairwise(trials), 1)
            if not (by_run and earlier.mark.run == seen.mark.run)
            and (among is None or seen.mark in among)
        ]
        step = likeliest_rise([events[seen.outcome] is bad for seen in trials], places)
        if step is None:
            return None
        mark = trials[step.place].mark
        return step.evidence, Place(mark.run, 0) if by_run else mark
