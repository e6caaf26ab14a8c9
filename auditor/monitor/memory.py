"""Defines what the monitor remembers of an audit's incidents, which outlive a change of setup."""

import json
from dataclasses import dataclass, field
from typing import Self

from auditor.contracts.must_pass import RowWatch
from auditor.contracts.recovery import Fault
from auditor.contracts.spells import Spells
from auditor.model import Scope


@dataclass
class Memory:
    setup: int = 0
    """The setup that last ran."""
    has_seen_flag: bool = False
    """A reply to that setup has said whether it came from a cache."""
    spells: dict[str, Spells] = field(default_factory=dict)
    """By the kind of blindness."""
    failing: set[Scope] = field(default_factory=set)
    """Where the rate of failures is past its limit."""
    limits: dict[Scope, float] = field(default_factory=dict)
    """The limits on failures when the blind incident opened."""
    faults: dict[Scope, Fault] = field(default_factory=dict)
    """One for each open breach."""
    versions: dict[str, str] = field(default_factory=dict)
    """By rate, the version that each check had when its breach opened."""
    rows: dict[int, RowWatch] = field(default_factory=dict)
    """The must-pass rows that have not passed lately, by their keys."""

    def take_up(self, setup: int) -> None:
        """Forget how the trouble came and went under another setup, but not that there is some."""
        if setup != self.setup:
            self.setup, self.has_seen_flag = setup, False
            self.spells = {kind: Spells(*each[:2]) for kind, each in self.spells.items()}

    def to_json(self) -> str:
        pairs: dict[str, object] = {
            "limits": [*self.limits.items()],
            "faults": [*self.faults.items()],
        }
        pairs["rows"] = [*self.rows.items()]
        return json.dumps(vars(self) | pairs | {"failing": [*self.failing]}, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str | None) -> Self:
        if not text:
            return cls()
        stored = json.loads(text)
        return cls(
            stored["setup"],
            stored["has_seen_flag"],
            {kind: Spells(*each) for kind, each in stored["spells"].items()},
            {Scope(*each) for each in stored["failing"]},
            {Scope(*scope): limit for scope, limit in stored["limits"]},
            {Scope(*scope): Fault(*fault) for scope, fault in stored["faults"]},
            stored.get("versions", {}),
            {key: RowWatch(Spells(*s), n) for key, (s, n) in stored.get("rows", ())},
        )
