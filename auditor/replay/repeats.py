"""Tells which of a coverage run's trials ask a query again, and how its first ask had gone."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from auditor.contracts.first_asks import FirstAsks
from auditor.model import Grades, Outcome, Slice, Trial, Verdict
from auditor.store.first_asks import First

_Kept = tuple[Verdict, bool | None, bool, Grades]


class Repeats:
    def __init__(self, firsts: Iterable[tuple[int, First | None]] = ()) -> None:
        shared: dict[_Kept | None, _Kept | None] = {}  # The hold-out may be large.
        self._firsts: dict[int, _Kept | None] = {}
        for key, first in firsts:
            kept = (first.verdict, first.cache_hit, first.erred, first.checks) if first else None
            self._firsts[key] = shared.setdefault(kept, kept)
        self.tallies: dict[Slice | None, Counter[Outcome]] = defaultdict(Counter)
        self._pairs: Counter[tuple[Outcome, Outcome]] = Counter()
        self._erred = 0

    def is_replay(self, key: int) -> bool:
        first = self._firsts.get(key)
        return first[0] is not Verdict.ERROR if first else key in self._firsts

    def add(self, trial: Trial) -> None:
        if (key := trial.query.key) not in self._firsts or trial.query.must_pass:
            return
        outcome = trial.outcome
        if not self.is_replay(key):
            self._erred += outcome.verdict is not Verdict.ERROR
            return
        for part in (None, *trial.query.slices):
            self.tallies[part][outcome] += 1
        if first := self._firsts[key]:
            verdict, cache_hit, erred, grades = first
            self._pairs[Outcome(verdict, outcome.expects, cache_hit, None, grades), outcome] += 1
            self._erred += erred

    def first_asks(self, tally: Counter[Outcome]) -> FirstAsks:
        """Pair each outcome in the whole run's tally with that of its query's first ask."""
        new = tally - self.tallies[None]
        erred = sum(n for outcome, n in new.items() if outcome.verdict is Verdict.ERROR)
        pairs = self._pairs + Counter({(outcome, outcome): n for outcome, n in new.items()})
        return FirstAsks(pairs, self._pairs.total(), self._erred + erred)
