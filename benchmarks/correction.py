"""How often the corrected interval holds the true rate, and what a contract then says.

Each seeded run makes a pool of answers, lets a simulated judge sort them into three sides, and
marks them as `auditor review` draws them. Then the target, or the judge, may change.

The interval covers if it holds the true rate after that change. A run that neither holds nor is
breached is undecided.
"""

import argparse
import random
from collections import Counter
from math import inf
from statistics import fmean
from typing import NamedTuple

from auditor.contracts.contract import Contract, State
from auditor.contracts.marking import allot
from auditor.contracts.rates import FALSIFICATION_RATE, Count
from auditor.contracts.reviews import SIDES, Review, Sample, side_of
from auditor.model import Expectation, Fixed, Outcome, Verdict
from auditor.review.sampler import Sampler

CONTRACT = Contract(FALSIFICATION_RATE, "max", 0.10)
VERDICTS = (Verdict.WRONG, Verdict.UNSURE, Verdict.CORRECT)


class Judge(NamedTuple):
    """The chances that it calls a wrong answer, and a right one, wrong, unsure and correct."""

    of_wrong: tuple[float, float, float]
    of_right: tuple[float, float, float]

    def __call__(self, is_wrong: bool, chance: random.Random) -> Verdict:
        return chance.choices(VERDICTS, self.of_wrong if is_wrong else self.of_right)[0]


HARSH = Judge((0.95, 0, 0.05), (0.12, 0, 0.88))
DOUBTING = Judge((0.70, 0.24, 0.06), (0.06, 0.20, 0.74))
EVASIVE = Judge((0.05, 0.90, 0.05), (0.06, 0.20, 0.74))
WEAK = Judge((0.30, 0.10, 0.60), (0.10, 0.10, 0.80))


class Case(NamedTuple):
    name: str
    judge: Judge
    then: float
    now: float
    all_new: bool = False
    judge_of_new: Judge | None = None
    """How the judge takes the changed answers, if they are of another kind."""
    new_judge: Judge | None = None
    doubted_only: bool = False
    """The regression befalls only answers that the judge doubted, and it goes on doubting them."""
    looks_every: int = 0
    """Marking stops at the first decision, which is looked for after this many marks."""
    picked: float = 0
    """The share of false rejects that people pick out and mark, before the draw and again after."""
    accepted: float = 0
    """The share of them that is given its answer as a reference, after the draw."""
    flagged: float = 0
    flags_marked: bool | None = None
    """Flags go to the rows that were marked wrong instead, or with False, only to unmarked ones."""


CASES = [
    Case("Two sides, same answers", HARSH, 0.03, 0.03),
    Case("Two sides, all answers new", HARSH, 0.03, 0.03, all_new=True),
    Case("Two sides, regression", HARSH, 0.03, 0.25),
    Case("Same answers", DOUBTING, 0.03, 0.03),
    Case("Same answers", DOUBTING, 0.11, 0.11),
    Case("All answers new", DOUBTING, 0.03, 0.03, all_new=True),
    Case("Regression", DOUBTING, 0.03, 0.11),
    Case("Regression", DOUBTING, 0.03, 0.25),
    Case("Regression, all answers new", DOUBTING, 0.03, 0.25, all_new=True),
    Case("Regression into `unsure`", DOUBTING, 0.03, 0.25, judge_of_new=EVASIVE),
    Case("Regression within `unsure`", DOUBTING, 0.03, 0.15, doubted_only=True),
    Case("Recovery", DOUBTING, 0.25, 0.03),
    Case("From two sides to three", HARSH, 0.03, 0.03, new_judge=DOUBTING),
    Case("From two sides to three, regression", HARSH, 0.03, 0.15, new_judge=DOUBTING),
    Case("Weak judge, same answers", WEAK, 0.11, 0.11),
    Case("Weak judge, regression", WEAK, 0.03, 0.11),
    Case("Weak judge, regression", WEAK, 0.03, 0.25),
    Case("Two sides; marking stops at a decision", HARSH, 0.105, 0.105, looks_every=10),
    Case("Marking stops at a decision", DOUBTING, 0.105, 0.105, looks_every=10),
    Case("Weak judge; marking stops at a decision", WEAK, 0.105, 0.105, looks_every=10),
    Case("Two sides; the queue, stopping at a decision", HARSH, 0.105, 0.105, looks_every=1),
    Case("The queue, stopping at a decision", DOUBTING, 0.105, 0.105, looks_every=1),
    Case("Two sides; false rejects are picked out", HARSH, 0.11, 0.11, picked=0.4),
    Case("Two sides; false rejects are accepted", HARSH, 0.11, 0.11, accepted=0.6),
    Case("Two sides; false rejects are flagged", HARSH, 0.11, 0.11, flagged=0.6),
    Case(
        "Two sides; the unmarked ones are flagged", HARSH, 0.11, 0.11, flagged=1, flags_marked=False
    ),
    Case("Two sides; rows marked wrong are flagged", HARSH, 0.2, 0.2, flags_marked=True),
]


class Pool:
    """The latest answer to each query: whether it is truly wrong, its verdict and any mark."""

    def __init__(self, size: int, rate: float, judge: Judge, chance: random.Random) -> None:
        self._chance = chance
        self.wrong = [chance.random() < rate for _ in range(size)]
        self.verdicts = [judge(each, chance) for each in self.wrong]
        self.marked: dict[int, Review] = {}
        self.picked: set[int] = set()
        self.flagged: set[int] = set()
        self._queue: list[tuple[int, Review]] = []

    def outcome(self, query: int) -> Outcome:
        review = self.marked.get(query)
        if review and not review.changed:
            return review.outcome._replace(judged=self.verdicts[query])
        if query in self.picked:
            return Outcome(Verdict.CORRECT, Expectation.ANSWER, None, Verdict.WRONG, picked=True)
        return Outcome(self.verdicts[query], Expectation.ANSWER)

    def tally(self) -> Counter[Outcome]:
        return Counter(self.outcome(q) for q in range(len(self.wrong)) if q not in self.flagged)

    def count(self) -> Count:
        return Sample([*self.marked.values()]).count(FALSIFICATION_RATE, self.tally())

    def mark(self, marks: int) -> None:
        """Mark a sheet, or with 1, the next answer in the queue."""
        if not self._queue:
            self._queue = self._draw(Sampler.batch if marks == 1 else marks)
            if marks == 1:
                self._chance.shuffle(self._queue)
        self.marked.update(self._queue[:marks])
        del self._queue[:marks]

    def _draw(self, marks: int) -> list[tuple[int, Review]]:
        sides = Sample([*self.marked.values()]).strata(FALSIFICATION_RATE, self.tally())
        sizes, at = (sides[0].size, sides[1].size, sides[2].size), len(self.marked)
        left = [q for q in range(len(self.wrong)) if q not in self.marked]
        self._chance.shuffle(left)
        on = [[q for q in left if side_of(self.outcome(q)) == side] for side in SIDES]
        drawn = []
        for side in allot(sides, marks):
            query = on[side].pop()
            mark = Verdict.WRONG if self.wrong[query] else Verdict.CORRECT
            outcome = Outcome(mark, Expectation.ANSWER, None, self.verdicts[query])
            drawn.append((query, Review(at, "first", side, sizes, outcome, changed=False)))
        return drawn

    def false_rejects(self, share: float) -> set[int]:
        rejected = (q for q, verdict in enumerate(self.verdicts) if verdict is Verdict.WRONG)
        return {
            q for q in rejected if share and not self.wrong[q] and self._chance.random() < share
        }

    def fix(self, case: Case) -> None:
        self.picked |= self.false_rejects(case.picked)
        accepted, self.flagged = self.false_rejects(case.accepted), self.false_rejects(case.flagged)
        if case.flags_marked is not None:
            suspects = (
                (q for q in self.marked if self.wrong[q])
                if case.flags_marked
                else self.flagged - {*self.marked}
            )
            self.flagged = {*suspects}
        for query in accepted:
            self.verdicts[query] = Verdict.CORRECT
        fixes = [
            Fixed(
                inf, Verdict.WRONG if q in accepted else self.verdicts[q], str(q), q in self.flagged
            )
            for q in accepted | self.flagged
        ]
        sampled = {*map(str, self.marked)}
        self.marked = {q: each.after(fixes, sampled, {}) for q, each in self.marked.items()}

    def change(self, case: Case) -> None:
        judge, chance = case.new_judge or case.judge, self._chance
        for query, was in enumerate(self.wrong):
            review = self.marked.get(query)
            if case.new_judge:
                self.verdicts[query] = judge(was, chance)
                if review:
                    outcome = review.outcome._replace(judged=self.verdicts[query])
                    review = self.marked[query] = review._replace(outcome=outcome)
            flips = (
                (case.then - case.now) / case.then
                if was
                else (case.now - case.then) / (1 - case.then)
            )
            if case.doubted_only and not was:
                flips *= (self.verdicts[query] is Verdict.UNSURE) / judge.of_right[1]
            now = chance.random() < case.now if case.all_new else was != (chance.random() < flips)
            if case.all_new or now != was:
                self.wrong[query] = now
                if not case.doubted_only:
                    self.verdicts[query] = (case.judge_of_new or judge)(now, chance)
                if review:
                    self.marked[query] = review._replace(changed=True)


class Shares(NamedTuple):
    covers: float
    holding: float
    breached: float
    marks: float


def simulate(case: Case, *, runs: int, size: int = 1000, marks: int = 200) -> Shares:
    results = []
    for seed in range(runs):
        pool = Pool(size, case.then, case.judge, random.Random(f"{case.name} {seed}"))
        pool.picked = pool.false_rejects(case.picked)
        pool.mark(case.looks_every or marks)
        while case.looks_every and len(pool.marked) < 2 * marks:
            if CONTRACT.follows_marks(count := pool.count()) and CONTRACT.is_decided(count):
                break
            pool.mark(case.looks_every)
        pool.change(case)
        pool.fix(case)
        count = pool.count()
        (low, high), (state, _) = CONTRACT.interval(count), CONTRACT.decide(count)
        truth = (case.now * size - sum(pool.wrong[q] for q in pool.flagged)) / count.n
        states = state is State.HOLDING, state is State.BREACHED
        results.append((low <= truth <= high, *states, len(pool.marked)))
    return Shares(*map(fmean, zip(*results, strict=True)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=300)
    runs = parser.parse_args().runs
    print(f"1,000 queries, `max: 0.10`, {runs} runs a row, and a third of that for the queue\n")
    print("| Case | True rate | Marks | Covers | Holding | Breached |\n|---|---|---|---|---|---|")
    for case in CASES:
        # The queue looks after every mark, which takes far longer.
        own_runs = runs // 3 if case.looks_every == 1 else runs
        covers, holding, breached, marks = simulate(case, runs=own_runs)
        rates = " to ".join(f"{100 * rate:g}%" for rate in dict.fromkeys((case.then, case.now)))
        shares = " | ".join(f"{share:.1%}" for share in (covers, holding, breached))
        print(f"| {case.name} | {rates} | {marks:.0f} | {shares} |", flush=True)


if __name__ == "__main__":
    main()
