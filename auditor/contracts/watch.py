"""Defines what the paging of one contract carries from run to run."""

import json
from dataclasses import dataclass
from typing import Any, Self

from auditor.contracts.detector import Alternative, Detector
from auditor.contracts.rates import NO_TRIALS, Count
from auditor.contracts.unsure import Share
from auditor.model import Place


@dataclass(frozen=True)
class Watch:
    """One contract's state between runs."""

    cut: Place | None = None
    """The last change point: the window holds only the trials from here on."""
    basis: str = ""
    """The contract, rule and side that the fields below were built for."""
    detector: Detector = ()
    streak_runs: int = 0
    """How many runs in a row have left the window across."""
    streak_count: Count = NO_TRIALS
    """The trials of those runs."""
    doubts: int = 0
    """Recent incidents that closed on a close call. Each doubles the streak that the next needs."""
    quiet_runs: int = 0
    """Runs since the last incident closed, counted while there are doubts."""
    usual_unsure: Share | None = None
    judge: str = ""
    """The judge whose usual share of unsure answers that is."""
    second: Detector = ()
    """It looks for a regression behind a cache or, while an incident is open, past `worse_at`."""
    worse_at: float | None = None
    """The rate past which an open incident is clearly worse than it has been."""
    unconfirmed: bool = False
    """The window opened the incident, and the detector has yet to see what is wrong."""

    def usual_for(self, judge: str) -> Share | None:
        return self.usual_unsure if judge == self.judge else None

    def restarted(self, basis: str) -> "Watch":
        kept = ("usual_unsure", "judge", "unconfirmed")
        return Watch(self.cut, basis, **{name: getattr(self, name) for name in kept})

    def to_json(self) -> str:
        fields = vars(self) | {
            name: [each._asdict() for each in getattr(self, name)]
            for name in ("detector", "second")
        }
        return json.dumps(fields, allow_nan=False, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str) -> Self:
        """Read a stored watch. Unknown fields are ignored, and missing ones start afresh."""
        stored = json.loads(text)
        readers: dict[str, Any] = {
            "cut": Place._make,
            "detector": _detector,
            "second": _detector,
            "streak_count": lambda count: Count(*count),
            "usual_unsure": tuple,
        }
        known = ((name, stored.get(name)) for name in cls.__dataclass_fields__)
        return cls(**{k: readers[k](v) if k in readers else v for k, v in known if v is not None})


def _detector(stored: list[dict[str, Any]]) -> Detector:
    return tuple(Alternative(e["log_r"], e["log_c"], Place(*e["restart"])) for e in stored)
