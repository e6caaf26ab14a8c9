"""An audit's runs as `explain` sees them, whether it is replayed or live."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from auditor.contracts.blindness import why_blind
from auditor.ingest.audit import AnyAudit
from auditor.model import Place, Query, RunStatus, RunSummary, Scope, Slice, Trial
from auditor.stats.mixes import VersionChange
from auditor.store.database import Transaction
from auditor.store.spans import PastRun, PastTrial
from auditor.studies.explain.contrast import Shift

ORIGIN = Place(0, 0)
MOST_SEARCHED_RUNS = 1_000

Sides = tuple[Sequence[PastTrial], Sequence[PastTrial]]


class Split(NamedTuple):
    """Where "before" and "after" lie. The first is from `floor` to `end`."""

    previous: PastRun | None
    floor: Place
    end: Place
    onset: Place
    last: PastRun


class History(ABC):
    """Some runs of an audit, and bounded reads of their trials.

    It begins after the runs that are `lost`: what retention leaves of a run is no fair sample.
    """

    is_live = False
    loss: str
    """Says what retention has dropped."""

    def __init__(
        self, transaction: Transaction, audit: AnyAudit, runs: Sequence[PastRun], dropped: int
    ) -> None:
        self._transaction, self.audit, self.dropped_through = transaction, audit, dropped
        self.lost = [run for run in runs if run.id <= dropped]
        self.runs = runs[len(self.lost) :]

    def leading_to(self, last: PastRun) -> list[PastRun]:
        """List the runs of `last`'s setup, up to and including it."""
        return [run for run in self.runs if run.setup_id == last.setup_id and run.id <= last.id]

    def has_lost(self, like: PastRun) -> bool:
        """Whether that run's setup had runs before these."""
        return any(run.setup_id == like.setup_id for run in self.lost)

    def within(self, trials: Sequence[PastTrial], part: Slice | None) -> Sequence[PastTrial]:
        return [seen for seen in trials if part in self.slices_of(seen.query)] if part else trials

    def is_blind(self, run: PastRun) -> bool:
        status, trials, failed = RunStatus(run.status), run.trials or 0, run.failed or 0
        ended = RunSummary(status, 0, trials, failed, 0, 0, judge_down=run.judge_down)
        return bool(why_blind(ended, {}, None, max_errors=self.audit.settings.max_errors))

    @abstractmethod
    def last(self, split: PastRun | None = None) -> PastRun:
        """Pick the run that ends "after"."""

    @abstractmethod
    def before(self, place: Place, last: PastRun) -> tuple[PastRun | None, list[PastRun]]:
        """Find the last run of "before", and the blind ones that were passed over to reach it."""

    @abstractmethod
    def usual_split(self, last: PastRun, floor: Place = ORIGIN) -> tuple[Place, str]:
        """Say where "after" begins if no change is found, and name that choice."""

    @abstractmethod
    def sides(self, split: Split, scope: Scope) -> Sides:
        """Read the trials before and after, for a rate. They may include other slices'."""

    @abstractmethod
    def shifts(self, split: Split, scope: Scope) -> dict[str, Shift]:
        """Test each rate for a change, within the scope's slice."""

    @abstractmethod
    def recent(self, last: PastRun, scope: Scope, after: Place = ORIGIN) -> Sequence[PastTrial]:
        """Read the trials in which to search for a change in a rate up to `last`, oldest first."""

    def settled(self, trials: Sequence[PastTrial], rate: str) -> Sequence[PastTrial]:
        """Leave out the trials whose part in a rate may yet change."""
        return trials

    @abstractmethod
    def version_changes(self, runs: Sequence[PastRun], around: int) -> list[VersionChange]:
        """List the changes of version in those of these runs that are near one, nearest first."""

    @abstractmethod
    def slices_of(self, query: Query) -> Sequence[Slice]: ...

    @abstractmethod
    def trials_at(self, places: Iterable[Place]) -> dict[Place, Trial]: ...

    @abstractmethod
    def moment_of(self, place: Place) -> float | None:
        """Return the time of the trial at a place."""
