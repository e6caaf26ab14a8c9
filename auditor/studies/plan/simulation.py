"""Simulates scheduled runs on numbered queries, with the real paging rule and no I/O.

Answers vary independently between asks, none is an error, and every reply has its cache flag. It
leaves out blindness, `daily_cap` and `rate_limit`.
"""

from copy import copy
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from auditor.contracts.contract import Contract
from auditor.contracts.paging import Move, Rule, Step
from auditor.contracts.rates import Count, Unseen
from auditor.contracts.watch import Watch
from auditor.model import Place

Trials = NDArray[np.bool_]
"""True where a trial is an event of the rate: a bad one, under a `max` contract."""


@dataclass(frozen=True)
class SimulatedHoldout:
    """A hold-out and how it is drawn, as one contract sees it."""

    queries: int
    sample: int
    """At most `queries`."""
    counted: int
    """The queries that count toward its rate, in its slice if it has one."""
    window_runs: int
    """How many runs a trial stays in the window for, its own included."""

    @property
    def most_in_window(self) -> int:
        return min(self.counted, self.window_runs * self.sample)

    @property
    def usual_in_window(self) -> int:
        return min(self.counted, self.window_runs * self.sample * self.counted // self.queries)


class SimulatedAudit:
    """One contract's window and incident, run after run. The lowest queries are counted."""

    def __init__(self, contract: Contract, rule: Rule, holdout: SimulatedHoldout) -> None:
        self.contract, self.rule, self.holdout, self.watch = contract, rule, holdout, Watch()
        self.is_open = False
        self.runs = 0
        self._shuffler = np.random.default_rng(0)
        self._order = np.arange(holdout.queries)
        self._due = self._order[:0]
        self._latest_trial = np.full(holdout.counted, -1)
        self._latest_event = np.zeros(holdout.counted, dtype=bool)

    def skip_first_pass(self, rate: float, rng: np.random.Generator) -> None:
        """Fill the window at once, however many runs that would take. It feeds no detector."""
        holdout = self.holdout
        self.runs = -(-holdout.queries // holdout.sample)
        ages = rng.choice(holdout.queries, holdout.counted, replace=False)
        self._latest_trial = self.runs * holdout.sample - 1 - ages
        self._latest_event = rng.random(holdout.counted) < rate

    def fork(self, rng: np.random.Generator) -> Self:
        """Return a copy that goes its own way, in its own order."""
        fork = copy(self)
        fork._shuffler, fork._due = rng, rng.permutation(self._due)
        fork._latest_trial = self._latest_trial.copy()
        fork._latest_event = self._latest_event.copy()
        return fork

    def window(self, cut: Place | None) -> Count:
        oldest = max(0, self.runs - self.holdout.window_runs) * self.holdout.sample
        start = cut.run * self.holdout.sample + cut.position if cut else 0
        kept = self._latest_trial >= max(oldest, start)
        return Count(int(np.count_nonzero(kept & self._latest_event)), int(np.count_nonzero(kept)))

    def end_run(self, events: Trials, /) -> None:
        """Play one run. `events` has an entry for each query drawn, whether it counts or not."""
        run, drawn, queries = self.runs, self.runs * self.holdout.sample, self._draw()
        self.runs += 1
        if queries.min() >= self.holdout.counted:
            return
        positions = np.flatnonzero(queries < self.holdout.counted)
        self._latest_trial[queries[positions]] = drawn + positions
        self._latest_event[queries[positions]] = events[positions]
        seen = np.full(len(queries), Unseen.IGNORED, dtype=object)
        seen[positions] = events[positions]
        first_pass = drawn < self.holdout.queries
        step = Step(
            self.contract, self.rule, self.is_open, run, seen.tolist(), self.window, first_pass
        )
        self.watch, change = step.advance(self.watch)
        if change:
            self.is_open = change.move is not Move.CLOSES

    def _draw(self) -> NDArray[np.int_]:
        """Draw a run's queries in shuffled passes. A run that spans two asks no query twice."""
        queries, self._due = self._due[: self.holdout.sample], self._due[self.holdout.sample :]
        if lacking := self.holdout.sample - len(queries):
            self._order = self._shuffler.permutation(self._order)
            free = np.ones(self.holdout.queries, dtype=bool)
            free[queries] = False
            picks = np.flatnonzero(free[self._order])[:lacking]
            self._due = np.delete(self._order, picks)
            return np.concatenate((queries, self._order[picks]))
        return queries
