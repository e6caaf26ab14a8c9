"""An audit's runs as `explain` sees them, and bounded reads of their trials."""

from collections.abc import Sequence
from itertools import accumulate

from auditor.contracts.blindness import why_blind
from auditor.contracts.contract import DEFAULT_MIN_QUERIES
from auditor.model import Place, RunStatus, RunSummary
from auditor.replay.audit import Audit
from auditor.replay.verdicts import Verdicts
from auditor.stats.mixes import VersionChange, version_changes
from auditor.store.database import Transaction
from auditor.store.retention import read_dropped
from auditor.store.runs import MEMORIZATION, SCHEDULED
from auditor.store.spans import PastRun, PastTrial, read_backwards
from auditor.store.versions import read_served
from auditor.studies.compare.pairing import identity

ORIGIN = Place(0, 0)
_LEAST_SEARCHED_TRIALS, _MOST_SEARCHED_RUNS = 20_000, 1_000


class History:
    """Some runs of an audit. If they are all scheduled ones, no other run's trial is read.

    It begins after the runs that are `lost`: what retention leaves of a run is mostly failures.
    """

    def __init__(self, transaction: Transaction, audit: Audit, runs: Sequence[PastRun]) -> None:
        self._transaction, self.audit = transaction, audit
        self._kind = SCHEDULED if all(run.kind == SCHEDULED for run in runs) else None
        self.verdicts = Verdicts(transaction, runs[0].audit_id, audit)
        dropped = read_dropped(transaction, audit_id=runs[0].audit_id)
        self.dropped_through = max((run.id for run in runs if run.id in dropped), default=0)
        self.lost = [run for run in runs if run.id <= self.dropped_through]
        runs = runs[len(self.lost) :]
        # A run under way has too few trials to stand for "now".
        self.runs = [run for run in runs if run.is_whole or run.trials] or runs
        # Any two passes' worth of trials hold one whole pass.
        self._reach = 2 * len(audit.queries) + DEFAULT_MIN_QUERIES
        self._searched = max(_LEAST_SEARCHED_TRIALS, 2 * self._reach)

    def leading_to(self, last: PastRun) -> list[PastRun]:
        """List the runs of `last`'s setup, up to and including it."""
        return [run for run in self.runs if run.setup_id == last.setup_id and run.id <= last.id]

    def has_lost(self, like: PastRun) -> bool:
        """Whether that run's setup had runs before these."""
        return any(run.setup_id == like.setup_id for run in self.lost)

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
        """Find the last run of "before", and the blind ones that were passed over to reach it."""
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

    def latest(
        self, like: PastRun, start: Place, end: Place, *, must_pass: bool = False
    ) -> list[PastTrial]:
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

    def recent(self, last: PastRun, after: Place = ORIGIN) -> list[PastTrial]:
        """Read the trials in which to search for a change up to `last`, oldest first."""
        start = max(after, self.leading_to(last)[-_MOST_SEARCHED_RUNS:][0].start)
        return self._read(last, start, Place(last.id + 1, 0), self._searched)[::-1]

    def version_changes(self, runs: Sequence[PastRun], around: int) -> list[VersionChange]:
        """List the changes of version in those of these runs that are near one, nearest first."""
        near: list[int] = []
        earlier = [run for run in reversed(runs) if run.id < around]
        for side in (earlier, runs[len(earlier) :]):
            so_far = accumulate(run.trials or 0 for run in side)
            reach = 1 + sum(trials < self._searched for trials in so_far)
            near += [run.id for run in side[: min(reach, _MOST_SEARCHED_RUNS // 2)]]
        changes = version_changes(read_served(self._transaction, near))
        return sorted(changes, key=lambda change: abs(change.run - around))

    def _read(
        self, like: PastRun, start: Place, end: Place, most: int, must_pass: bool = False
    ) -> list[PastTrial]:
        start = max(start, Place(self.dropped_through + 1, 0))
        # The must-pass rows are in every run, beside those that make up a pass.
        most += most * len(self.audit.holdout.must_pass) // max(self.audit.run_size, 1)
        found = read_backwards(self._transaction, like.setup, start, end, most, self._kind)
        return self.verdicts.revised(s for s in found if s.query.must_pass == must_pass)

    def is_blind(self, run: PastRun) -> bool:
        status, trials, failed = RunStatus(run.status), run.trials or 0, run.failed or 0
        ended = RunSummary(status, 0, trials, failed, 0, 0, judge_down=run.judge_down)
        return bool(why_blind(ended, {}, None, max_errors=self.audit.settings.max_errors))
