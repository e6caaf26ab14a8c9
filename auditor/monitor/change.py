"""Defines what the monitor is shown of a run, and what it decides. Neither needs a database."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import NamedTuple

from auditor.contracts.blindness import Blindness
from auditor.contracts.contract import Contract
from auditor.contracts.must_pass import MUST_PASS, RowStanding
from auditor.contracts.paging import Rule, Step, Transition
from auditor.contracts.rates import Unseen, observe
from auditor.model import BLINDNESS, ClosedAs, Place, RunStatus, RunSummary, Topic
from auditor.monitor.window import Window

_SHORTEST_BURST = 8


@dataclass(frozen=True)
class EndedRun:
    id: int
    summary: RunSummary
    new: Window
    """Its own observations."""
    first_pass: bool
    """With this, a breach pages without waiting for more runs to confirm it."""

    @property
    def start(self) -> Place:
        return Place(self.id, 0)

    def seen_by(self, contract: Contract, *, before_marks: bool = False) -> list[bool | Unseen]:
        """List how each trial counts toward a contract, by its position."""
        counted = {e.place.position: e.outcome for e in self.new.entries_for(contract, None)}
        seen: list[bool | Unseen] = [Unseen.IGNORED] * (max(counted, default=-1) + 1)
        for position, outcome in counted.items():
            seen[position] = observe(
                contract.rate, outcome.before_marks if before_marks else outcome
            )
        return seen

    def bears_on(self, contract: Contract) -> bool:
        """Say whether anything counted toward a contract. If not, it is no run in its streak."""
        seen = (observe(contract.rate, e.outcome) for e in self.new.entries(part=contract.slice))
        return any(each not in (Unseen.FAILED, Unseen.IGNORED) for each in seen)

    def step(self, window: Window, contract: Contract, rule: Rule, *, is_open: bool) -> Step:
        """Say what it shows of one contract."""
        count = partial(window.count_for, contract)
        return Step(contract, rule, is_open, self.id, self.seen_by(contract), count)

    def is_outage(self, limit: Contract) -> bool:
        """Say whether its failures came as one burst, which is one event and not many."""
        summary, seen = self.summary, [e for e in self.seen_by(limit) if e is not Unseen.IGNORED]
        is_all = all(seen) if seen else summary.failed == summary.trials
        return summary.status is RunStatus.STOPPED or is_all or has_burst(seen, limit)


def has_burst(seen: Sequence[bool | Unseen], limit: Contract) -> bool:
    burst = max((len([*each]) for failed, each in groupby(seen) if failed is True), default=0)
    return burst >= max(_SHORTEST_BURST, limit.threshold * len(seen))


Paging = Mapping[Topic, float | None]
"""The open incidents, each with the threshold at which it opened if it is a breach."""


class Change(NamedTuple):
    """An incident opens, is told again or closes."""

    transition: Transition
    contract: Contract | None = None
    """None if it is about blindness, or must-pass rows."""
    blindness: Blindness | None = None
    closed_as: ClosedAs = ClosedAs.RECOVERED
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
        return self._replace(transition=transition, closed_as=ClosedAs.WITHDRAWN)
