"""The history of an audit that replays a hold-out: each side has a query's latest trial."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate

from auditor.contracts.contract import DEFAULT_MIN_QUERIES
from auditor.contracts.rates import MUST_PASS_RATE
from auditor.errors import InputError
from auditor.holdout import Holdout, load_holdout
from auditor.holdout.overlay import lay_over
from auditor.model import Place, Query, Scope, Slice, Trial
from auditor.replay.audit import Audit, needs_of
from auditor.replay.verdicts import Verdicts
from auditor.stats.mixes import VersionChange, version_changes
from auditor.store.assessments import asked_at
from auditor.store.database import Transaction
from auditor.store.retention import read_dropped
from auditor.store.runs import MEMORIZATION, SCHEDULED
from auditor.store.spans import PastRun, PastTrial, read_backwards
from auditor.store.versions import read_served
from auditor.studies.compare.pairing import identity
from auditor.studies.explain import contrast
from auditor.studies.explain.history import MOST_SEARCHED_RUNS, ORIGIN, History, Sides, Split

_LEAST_SEARCHED_TRIALS = 20_000


class ReplayedHistory(History):
    """If its runs are all scheduled ones, no other run's trial is read."""

    audit: Audit

    def __init__(
        self, transaction: Transaction, audit: Audit, runs: Sequence[PastRun], by: Collection[str]
    ) -> None:
        dropped = read_dropped(transaction, audit_id=runs[0].audit_id)
        last_dropped = max((run.id for run in runs if run.id in dropped), default=0)
        super().__init__(transaction, audit, runs, last_dropped)
        self.loss = f"`retention` has dropped trials up to run {last_dropped}"
        self._kind = SCHEDULED if all(run.kind == SCHEDULED for run in runs) else None
        self._verdicts = Verdicts(transaction, runs[0].audit_id, audit)
        # A run under way has too few trials to stand for "now".
        self.runs = [run for run in self.runs if run.is_whole or run.trials] or self.runs
        # Any two passes' worth of trials hold one whole pass.
        self._reach = 2 * len(audit.queries) + DEFAULT_MIN_QUERIES
        self._searched = max(_LEAST_SEARCHED_TRIALS, 2 * self._reach)
        self._read = lru_cache(3)(self._read_backwards)  # Both sides, and what is searched.
        # Only trials are looked up in these, so a reserved query shows only once it is spent.
        rows: list[Query] = [*_sliced(audit, by)]
        self._by_key = {query.key: query.slices for query in rows if query.slices}
        self._by_identity = {identity(query): query.slices for query in rows if query.slices}

    def last(self, split: PastRun | None = None) -> PastRun:
        """Pick the run that ends "after".

        It is the current setup's last, if that has runs on both sides: a later one may be a
        candidate's.
        """
        runs = self.runs
        if split is None:
            # Its first asks of the reserve would pass for a change in the target.
            runs = [run for run in runs if run.kind != MEMORIZATION] or runs
        own = [run for run in runs if run.is_under(self.audit.fingerprints)]
        return own[-1] if own and own[0].id < (split or own[-1]).id <= own[-1].id else runs[-1]

    def before(self, place: Place, last: PastRun) -> tuple[PastRun | None, list[PastRun]]:
        own, earlier = self.leading_to(last), [run for run in self.runs if run.start < place]
        if self.has_lost(last) and own[0].start >= place:
            return None, []  # Its own past is gone, and another setup's would pass for a change.
        # Another setup's runs in between, such as a candidate's, are no part of the story.
        earlier = (
            [run for run in own if run.start < place]
            or [run for run in earlier if run.kind == last.kind]
            or earlier
        )
        if not earlier:
            return None, []
        earlier = [run for run in earlier if run.setup_id == earlier[-1].setup_id]
        # The first few trials of the split's own run must not shield the blind runs behind them.
        sighted = [run for run in earlier if run.id < place.run and not self.is_blind(run)]
        blind = [r for r in earlier if sighted and r.id > sighted[-1].id and self.is_blind(r)]
        # While an outage lasts, leaving out its first runs would date it too late.
        if not blind or all(self.is_blind(run) for run in own if run.id >= place.run):
            return earlier[-1], []
        return sighted[-1], blind

    def usual_split(self, last: PastRun, floor: Place = ORIGIN) -> tuple[Place, str]:
        return last.start, "last_run"

    def sides(self, split: Split, scope: Scope) -> Sides:
        (previous, floor, end, onset, last), must_pass = split, scope.rate == MUST_PASS_RATE
        before = self._latest(previous, floor, end, must_pass) if previous else []
        return before, self._latest(last, onset, Place(last.id + 1, 0), must_pass)

    def shifts(self, split: Split, scope: Scope) -> dict[str, contrast.Shift]:
        before, after = (self.within(side, scope.part) for side in self.sides(split, scope))
        return contrast.shifts(before, after, self.audit.contracts, scope.rate)

    def recent(self, last: PastRun, scope: Scope, after: Place = ORIGIN) -> Sequence[PastTrial]:
        start = max(after, self.leading_to(last)[-MOST_SEARCHED_RUNS:][0].start)
        return self._read(last, start, Place(last.id + 1, 0), self._searched)[::-1]

    def version_changes(self, runs: Sequence[PastRun], around: int) -> list[VersionChange]:
        near: list[int] = []
        earlier = [run for run in reversed(runs) if run.id < around]
        for side in (earlier, runs[len(earlier) :]):
            so_far = accumulate(run.trials or 0 for run in side)
            reach = 1 + sum(trials < self._searched for trials in so_far)
            near += [run.id for run in side[: min(reach, MOST_SEARCHED_RUNS // 2)]]
        changes = version_changes(read_served(self._transaction, near))
        return sorted(changes, key=lambda change: abs(change.run - around))

    def slices_of(self, query: Query) -> Sequence[Slice]:
        return self._by_key.get(query.key) or self._by_identity.get(identity(query), ())

    def trials_at(self, places: Iterable[Place]) -> dict[Place, Trial]:
        return dict(self._verdicts.trials_at(places))

    def moment_of(self, place: Place) -> float | None:
        return asked_at(self._transaction, place)

    def _latest(self, like: PastRun, start: Place, end: Place, must_pass: bool) -> list[PastTrial]:
        """Read the latest trial of each query between two places, under the setup of a run.

        It reads either the must-pass rows or all the others.
        """
        found: dict[int, PastTrial] = {}
        run_of: dict[object, int] = {}
        for seen in self._read(like, start, end, max(self._reach, like.trials or 0), must_pass):
            if (key := seen.query.key) not in found:
                newest = run_of.setdefault(identity(seen.query), seen.place.run)
                # Else it is an older edition of a row, such as one with another recorded answer.
                if newest == seen.place.run or key in self.audit.queries:
                    found[key] = seen
        return list(found.values())

    def _read_backwards(
        self, like: PastRun, start: Place, end: Place, most: int, must_pass: bool = False
    ) -> list[PastTrial]:
        start = max(start, Place(self.dropped_through + 1, 0))
        # The must-pass rows are in every run, beside those that make up a pass.
        most += most * len(self.audit.holdout.must_pass) // max(self.audit.run_size, 1)
        found = read_backwards(self._transaction, like.setup, start, end, most, self._kind)
        return self._verdicts.revised(s for s in found if s.query.must_pass == must_pass)


def _sliced(audit: Audit, by: Collection[str]) -> Holdout:
    """Return the hold-out, read again if it is to be sliced by more columns."""
    if not by:
        return audit.holdout
    needs, settings = needs_of(audit.settings), audit.settings.holdout
    needs, laid = replace(needs, slices={*by, *needs.slices}), audit.holdout.overlay
    try:
        return lay_over(load_holdout(settings, needs), laid.fixes, settings, needs, laid.left_out)
    except InputError as error:
        raise InputError(f"--by: {error}") from None
