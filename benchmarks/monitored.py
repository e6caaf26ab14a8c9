"""The daemon's whole monitor on a simulated target, with no database and no requests."""

import math
import random
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from auditor.contracts.contract import Contract
from auditor.contracts.paging import Move, Rule
from auditor.contracts.rates import RATES, count_declines, has_failed
from auditor.contracts.watch import Watch
from auditor.errors import Cause
from auditor.model import (
    Expectation,
    Failure,
    Outcome,
    Place,
    RunStatus,
    RunSummary,
    Scope,
    Topic,
    Verdict,
)
from auditor.monitor.assessment import decide
from auditor.monitor.change import Change, EndedRun
from auditor.monitor.memory import Memory
from auditor.monitor.terms import Terms, limits_on_failures
from auditor.monitor.window import Entry, Window, tally_of

_GIVES_UP_AFTER = 30
_ERROR = Outcome(Verdict.ERROR, Expectation.ANSWER)
_RIGHT = Outcome(Verdict.CORRECT, Expectation.ANSWER, False)
_FAILURE = Failure(Cause.STATUS, "status: HTTP 500")


@dataclass(frozen=True)
class Target:
    """The chance of each way in which a query may go."""

    wrong: float = 0
    failing: float = 0
    declining: float = 0
    cached: float = 0
    """That a query which has an answer already gets it again, from a cache."""
    cached_for: float = math.inf
    """How many runs the cache keeps an answer for."""
    down: float = 0
    """That a whole run fails."""
    is_fixed: bool = False
    """The same queries are always the wrong, the failing and the declined ones."""


class Monitored:
    """One audit, asked in shuffled passes."""

    def __init__(
        self, contract: Contract, rule: Rule, *, pool: int, sample: int = 100, seed: object = 0
    ) -> None:
        self.terms = Terms(
            audit="simulated",
            judge="match",
            rates=list(RATES),
            contracts={contract: rule},
            failures=limits_on_failures({contract: rule}, pool),
            warms_cache=True,
            guards_cache=True,
            runs_per_pass=pool // sample,
            max_errors=0.2,
            blind_after=3,
            notifiers=(),
            has_pages=False,
            runbook=None,
            labels={},
        )
        self.paging: dict[Topic, float | None] = {}
        self.chance, self.runs = random.Random(str(seed)), 0
        self._pool, self._sample = pool, sample
        self._lots = [self.chance.sample(range(pool), pool) for _ in range(3)]
        self._due: list[int] = []
        self._latest: dict[int, Entry] = {}
        self._cache: dict[int, Verdict] = {}
        self._cached_in: dict[int, int] = {}
        self._watches: dict[Scope, Watch] = {}
        self._memory = Memory()

    def edit(self, threshold: float) -> None:
        ((contract, rule),) = self.terms.contracts.items()
        self.terms = replace(self.terms, contracts={replace(contract, threshold=threshold): rule})

    def restart(self) -> None:
        """Pass all that is kept between runs through its stored form."""
        self._memory = Memory.from_json(self._memory.to_json())
        self._watches = {scope: Watch.from_json(w.to_json()) for scope, w in self._watches.items()}

    def run(self, target: Target) -> list[Change]:
        """Ask the target one run's queries."""
        if self.chance.random() < target.down:
            return self._assess(_GIVES_UP_AFTER, lambda _: _ERROR)
        return self._assess(self._sample, lambda key: self._reply(target, key))

    def run_failing(self, failed: Iterable[bool]) -> list[Change]:
        """Make one run in which these trials fail, and the others are right."""
        outcomes = (_ERROR if each else _RIGHT for each in failed)
        return self._assess(self._sample, lambda _: next(outcomes))

    def _reply(self, target: Target, key: int) -> Outcome:
        failing, declining, wrong = (
            lot[key] / self._pool if target.is_fixed else self.chance.random() for lot in self._lots
        )
        if failing < target.failing:
            return _ERROR
        is_kept = self.runs - self._cached_in.get(key, -math.inf) < target.cached_for
        if is_kept and self.chance.random() < target.cached:
            return Outcome(self._cache[key], Expectation.ANSWER, True)
        self._cached_in[key] = self.runs
        verdict = Verdict.WRONG if wrong < target.wrong else Verdict.CORRECT
        self._cache[key] = Verdict.ABSTAINED if declining < target.declining else verdict
        return Outcome(self._cache[key], Expectation.ANSWER, False)

    def _assess(self, trials: int, reply: Callable[[int], Outcome]) -> list[Change]:
        self.runs += 1
        new = []
        for position in range(trials):
            self._due = self._due or self.chance.sample(range(self._pool), self._pool)
            key = self._due.pop()
            outcome, place = reply(key), Place(self.runs, position)
            new.append(Entry(place, key, None, (), outcome, bool(outcome.cache_hit)))
        self._latest |= {each.key: each for each in new}
        failed = sum(has_failed(each.outcome) for each in new)
        declined, answerable, *_ = count_declines(tally_of(new))
        status = RunStatus.FINISHED if len(new) == self._sample else RunStatus.STOPPED
        summary = RunSummary(status, 0, len(new), failed, answerable, declined, _FAILURE)
        first_pass = self.runs <= self.terms.runs_per_pass
        window = Window(self.terms, self._latest.values(), tuple, self._watches, None, self._memory)
        run = EndedRun(self.runs, summary, Window(self.terms, new), first_pass)
        changes = decide(window, run, self.paging)
        self._watches = window.watches
        for each in changes:
            if each.transition.move is Move.CLOSES:
                del self.paging[each.topic]
            else:
                threshold = each.contract.threshold if each.contract else None
                self.paging[each.topic] = self.paging.get(each.topic, threshold)
        return changes
