"""Defines what the monitor is shown of a run, and what it decides. Neither needs a database."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from auditor.contracts.blindness import Blindness
from auditor.contracts.contract import Contract
from auditor.contracts.must_pass import MUST_PASS, RowStanding
from auditor.contracts.paging import Transition
from auditor.contracts.rates import Unseen, observe
from auditor.model import BLINDNESS, RunSummary, Topic
from auditor.monitor.window import Window


class EndedRun(NamedTuple):
    id: int
    summary: RunSummary
    new: Window
    """Its own observations."""
    first_pass: bool
    """With this, a breach pages without waiting for more runs to confirm it."""

    def seen_by(self, contract: Contract, *, before_marks: bool = False) -> list[bool | Unseen]:
        """List how each trial counts toward a contract, by its position."""
        counted = {e.place.position: e.outcome for e in self.new.entries_for(contract, None)}
        seen: list[bool | Unseen] = [Unseen.IGNORED] * (max(counted, default=-1) + 1)
        for position, outcome in counted.items():
            seen[position] = observe(
                contract.rate, outcome.before_marks if before_marks else outcome
            )
        return seen


Paging = Mapping[Topic, float | None]
"""The open incidents, each with the threshold at which it opened if it is a breach."""


class Change(NamedTuple):
    """An incident opens, is told again or closes."""

    transition: Transition
    contract: Contract | None = None
    """None if it is about blindness, or must-pass rows."""
    blindness: Blindness | None = None
    recovered: bool = True
    """False if it closes though what was wrong is not right again."""
    runs: int = 1
    """How many of the latest runs the blindness spans, if no trial marks its start."""
    rows: Sequence[RowStanding] | None = None
    """The must-pass rows that are failing, if it is about those."""

    @property
    def topic(self) -> Topic:
        if self.rows is not None:
            return MUST_PASS
        return Topic.breach(self.contract.scope) if self.contract else BLINDNESS

    def without_recovery(self, why: str) -> "Change":
        """Return this close, saying why it is no recovery."""
        transition = self.transition._replace(reason=f"No recovery was measured: {why}")
        return self._replace(transition=transition, recovered=False)
