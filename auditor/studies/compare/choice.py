"""Which of several candidates should replace a baseline. No I/O."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from auditor.contracts.rates import CORRECT_RATE, Unseen, observe
from auditor.model import Query
from auditor.studies.compare.candidates import (
    Mixture,
    OneSided,
    exponential_weights,
    one_sided_mcnemar,
)
from auditor.studies.compare.comparison import Comparison, Decision, why_mute
from auditor.studies.compare.pairing import Difference
from auditor.studies.compare.sides import Side


@dataclass(frozen=True)
class Candidate:
    comparison: Comparison
    """With the baseline, as if there were no other candidate."""
    among: int

    @property
    def name(self) -> str:
        return self.comparison.b_name

    @property
    def difference(self) -> Difference:
        return self.comparison.rates[self.comparison.rate]

    def test(self, rate: str, *, better: bool) -> OneSided:
        found = self.comparison.rates[rate]
        flips = len(found.better), len(found.worse)
        agree, disagree = flips if better else flips[::-1]
        return one_sided_mcnemar(agree, disagree, alpha=1 - found.level, candidates=self.among)

    @cached_property
    def decision(self) -> tuple[Decision, str, str]:
        """The checks against declining and errors stay uncorrected: correcting would relax them."""
        alone, rate, reason = self.comparison.decision
        if alone is not Decision.BLIND and (why := why_mute(self.comparison.b)):
            return Decision.BLIND, rate, f"{self.name} can't be judged. {why.reason}"
        if alone in (Decision.BLIND, Decision.UNDECIDED) or self.comparison.broken_rows:
            return alone, rate, reason
        if alone is Decision.NOT_WORSE:
            return Decision.UNDECIDED, rate, f"{self.name} is not proven better or worse on {rate}."
        better = alone is Decision.BETTER
        for each in [rate] if better else self.comparison.deciding:
            if self.test(each, better=better).is_proven:
                return alone, each, f"{self.name} is proven {alone} than A on {each}."
        said = f"{self.name} looks {alone} on {rate}, but 1 of {self.among} may by chance."
        return Decision.UNDECIDED, rate, said

    @property
    def state(self) -> Decision:
        return self.decision[0]

    def gain(self, rate: str) -> float:
        found = self.comparison.rates[rate]
        return (len(found.better) - len(found.worse)) / (found.pairs or 1)


@dataclass(frozen=True)
class Choice:
    baseline: Side
    sides: Sequence[Side]
    """Two or more."""
    chosen: str | None
    level: float

    @property
    def rate(self) -> str:
        return self.candidates[0].comparison.rate

    @property
    def alpha(self) -> float:
        return 1 - self.level

    @cached_property
    def candidates(self) -> list[Candidate]:
        return [
            Candidate(
                Comparison(self.baseline, side, self.chosen, self.level, b_name=f"B{number}"),
                len(self.sides),
            )
            for number, side in enumerate(self.sides, 1)
        ]

    @cached_property
    def proven(self) -> list[Candidate]:
        return [each for each in self.candidates if each.state is Decision.BETTER]

    @property
    def pick(self) -> Candidate | None:
        return max(
            self.proven, key=lambda c: (c.gain(self.rate), c.gain(CORRECT_RATE)), default=None
        )

    @property
    def decision(self) -> tuple[Decision, str]:
        if pick := self.pick:
            said = f"{pick.name} is proven better than A on {self.rate}"
            if rivals := [each.name for each in self.proven if each is not pick]:
                said += f", and gains no less than {', '.join(rivals)}, also proven better"
            return Decision.BETTER, f"{said}."
        states = {each.state for each in self.candidates}
        if states == {Decision.BLIND}:
            return Decision.BLIND, "No candidate can be judged against A."
        if states == {Decision.WORSE}:
            return Decision.WORSE, "Every candidate is proven worse than A."
        return Decision.UNDECIDED, f"No candidate is proven better than A on {self.rate}."

    @cached_property
    def mixture(self) -> Mixture | None:
        """Over the baseline's queries that have a reference and were put to any candidate.

        Whatever is not a right answer is a loss, a missing trial too. So no candidate gains by
        declining, failing or stopping early, and none is dropped for what it answered.
        """
        queries: dict[int, Query] = {}
        right: list[set[int]] = [set() for _ in self.candidates]
        for keys, candidate in zip(right, self.candidates, strict=True):
            for ours, theirs in candidate.comparison.pairing.pairs:
                if (seen := observe(CORRECT_RATE, theirs.outcome)) is not Unseen.IGNORED:
                    queries[ours.query.key] = ours.query
                if seen is True:
                    keys.add(ours.query.key)
        # The shuffle must start from an order that no answer affects, and a recorded one is keyed.
        rows = sorted(queries.values(), key=lambda q: (q.id or "", q.text, q.references, q.key))
        losses = [[query.key not in keys for keys in right] for query in rows]
        return exponential_weights(losses, self.alpha) if rows else None
