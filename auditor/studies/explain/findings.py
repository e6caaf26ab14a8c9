"""What `explain` finds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from auditor.contracts.rates import CACHE_HIT_RATE, FALSIFICATION_RATE
from auditor.ingest.audit import AnyAudit, LiveAudit
from auditor.model import Place, Slice, Trial
from auditor.stats.mixes import VersionChange
from auditor.store.browse import StoredIncident
from auditor.store.spans import PastRun, PastTrial
from auditor.studies.explain.contrast import CauseShift, Shift, SliceShift, VersionShare
from auditor.studies.explain.onset import Onset
from auditor.studies.explain.sources import SourceShift


def is_own_doing(audit: AnyAudit, rate: str) -> bool:
    """Say whether the audit's replays move a rate, so that a change is neither good nor bad."""
    if isinstance(audit, LiveAudit):
        return False
    settings = audit.settings
    return rate == CACHE_HIT_RATE and settings.warms_cache and rate not in settings.contracts


@dataclass(frozen=True)
class Explanation:
    """An audit's trials "before" and "after" the onset of a change, and how they differ."""

    audit: AnyAudit
    shifts: Mapping[str, Shift]
    rate: str = FALSIFICATION_RATE
    """The rate that the flips and the slices are about."""
    incident: StoredIncident | None = None
    also_open: Sequence[StoredIncident] = ()
    onset: Onset | None = None
    """None if there are no runs, or the incident is about a lack of traffic."""
    began_at: float = 0
    previous: PastRun | None = None
    """The last run of "before"."""
    blind: Sequence[PastRun] = ()
    """The blind runs between that and the onset, which are no part of "before"."""
    last: PastRun | None = None
    later: PastRun | None = None
    """The first run past "after": one of a recovery, or of another setup."""
    recovery_run: int | None = None
    reserve_runs: Sequence[int] = ()
    """The memorization runs with trials in "after"."""
    dropped_through: int | None = None
    """The last run that has lost trials to retention. It and all before it are left out."""
    before: Sequence[PastTrial] = ()
    after: Sequence[PastTrial] = ()
    part: Slice | None = None
    """A slice's incident: the rates and the flips are that slice's."""
    new_failures: Sequence[PastTrial] = ()
    examples: Sequence[PastTrial] = ()
    """Those of them whose text was read."""
    slices: Sequence[SliceShift] = ()
    causes: Sequence[CauseShift] = ()
    versions: Sequence[VersionChange] = ()
    version_shares: Sequence[VersionShare] = ()
    sources: SourceShift | None = None
    said: Mapping[Place, Trial] = field(default_factory=dict)

    @property
    def is_live(self) -> bool:
        return isinstance(self.audit, LiveAudit)

    @property
    def noun(self) -> str:
        """What its sides consist of."""
        return "answers" if self.is_live else "queries"

    @property
    def failures(self) -> str:
        """What its `new_failures` are called. No live answer has an earlier self."""
        return "failures" if self.is_live else "new failures"

    @property
    def changed(self) -> bool:
        return any(shift.is_significant for shift in self.shifts.values())

    @property
    def shift(self) -> Shift:
        """The change in the rate that it is about."""
        return self.shifts[self.rate]

    @property
    def setup_changed(self) -> bool:
        return bool(self.previous and self.last and self.previous.setup_id != self.last.setup_id)
