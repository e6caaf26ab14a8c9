"""Plans a review: on which sides marks settle most, and about how many it will take."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from auditor.contracts.contract import DEFAULT_LEVEL, Contract
from auditor.contracts.rates import FALSIFICATION_RATE, RATES, Tally, check_of, tally_as_judged
from auditor.contracts.reviews import ENOUGH_ON_A_SIDE, REST, SIDES, WRONG, Sample, side_of
from auditor.model import Verdict
from auditor.stats.correction import Baseline, Stratum, correct
from auditor.stats.intervals import Beta, Interval

_SIZES_TRIED = (20, 40, 60, 80, 100, 150, 200, 300, 400, 600, 1000, 2000)
_DRAWS_FOR_A_GUESS = 800
_JEFFREYS = Beta(0.5, 0.5)


def allot(sides: Sequence[Stratum], marks: int) -> list[int]:
    """Give each mark its side, so that marking may stop at any one of them.

    The sides take turns until each has enough. Then each mark goes where it takes most off the
    variance, which is Neyman's allocation.
    """
    more, order = [0] * len(sides), []

    def gain(side: int) -> tuple[float, float]:
        each = sides[side]
        sampled, left = each.sampled + more[side], each.size - each.marked - more[side]
        share = (each.sampled_events + 1 + (side != REST)) / (
            each.sampled + 4 + 20 * (side == REST)
        )
        # The others' variance falls as 1 / marks, and the answer itself is settled.
        return -min(sampled, ENOUGH_ON_A_SIDE), share * (1 - share) * (
            left / (sampled + 1) + 1
        ) ** 2

    for _ in range(min(marks, sum(each.size - each.marked for each in sides))):
        room = (side for side, each in enumerate(sides) if each.marked + more[side] < each.size)
        order.append(side := max(room, key=gain))
        more[side] += 1
    return order


def marks_to_settle(contract: Contract, sample: Sample, tally: Tally) -> int | None:
    """Guess how many more marks would decide a contract, if they are like the verdicts so far.

    Return 0 if no number would, and None if it is decided or marks are not what it lacks.
    """
    if check_of(rate := contract.rate):
        # A check is unsure where it broke, and the remedy for that is no mark.
        own, judged = sample.checks.get(rate), replace(contract, rate=FALSIFICATION_RATE)
        return marks_to_settle(judged, own, tally_as_judged(rate, tally)) if own else None
    counted = sample.count_for(contract, tally)
    if (
        not (counted.unsure or counted.corrected)
        or counted.n < contract.min_queries
        or contract.is_decided(counted)
    ):
        return None
    if not contract.is_correctable:
        return counted.unsure or None
    sample, is_bad = sample.to_build_on, RATES[contract.rate].event_is_bad
    sides, strata = (sample.strata(rate, tally) for rate in (FALSIFICATION_RATE, contract.rate))
    wrong, unsure, rest = (each.size / counted.n for each in sides)
    baseline = sample.baseline if sample.is_enough else Baseline((wrong, unsure, rest), counted.n)
    guess = wrong / (wrong + rest) if wrong + rest else 0
    order = allot(sides, _SIZES_TRIED[-1])

    def settles(size: int) -> bool:
        more = [order[:size].count(side) for side in SIDES]
        marked = _with_marks(sides, more, (1, guess, 0))
        if any(s.sampled < ENOUGH_ON_A_SIDE and s.marked < s.size for s in marked):
            return False
        events = marked
        if not is_bad:
            left = max(1, sides[REST].size - sides[REST].marked)
            declined = round(more[REST] * (strata[3].size - strata[3].marked) / left)
            more = [*more[:REST], more[REST] - declined, declined]
            events = _with_marks(strata, more, (0, 1 - guess, 1, 0))
        found = correct(events, marked, baseline, is_bad=is_bad, draws=_DRAWS_FOR_A_GUESS)
        return contract.is_decided(counted._replace(corrected=found._replace(in_force=True)))

    sizes = sorted({min(size, len(order)) for size in _SIZES_TRIED})
    return [*sizes, 0][bisect_left(sizes, True, key=settles)]


def _with_marks(
    strata: Sequence[Stratum], more: Sequence[int], guesses: Sequence[float]
) -> tuple[Stratum, ...]:
    """Add marks to each stratum that are like those it has, or else like the guess."""

    def grown(old: Stratum, marks: int, guess: float) -> Stratum:
        events = marks * (old.share if old.sampled else guess)
        sampled = old.sampled_events + events, old.sampled + marks
        return Stratum(*sampled, old.size, old.marked_events + events, old.marked + marks)

    return tuple(map(grown, strata, more, guesses))


class Figure(NamedTuple):
    rate: float
    interval: Interval
    level: float = DEFAULT_LEVEL


class Proportion(NamedTuple):
    k: int
    n: int


class Reviewed(NamedTuple):
    """What people's marks say of the judge."""

    judged_wrong: Proportion
    """Of the reviews on this side, those that people marked wrong; likewise for the next two."""
    judged_unsure: Proportion
    rest: Proportion
    standing: int
    """The answers being counted whose verdict is a mark."""
    agreement: Figure | None
    """On whether an answer is wrong, where the judge was not unsure."""


def summarise(sample: Sample, tally: Tally) -> Reviewed | None:
    if not sample.reviews:
        return None
    import numpy as np

    marks: list[list[bool]] = [[], [], []]
    for each in sample.reviews:
        marks[side_of(each.outcome) or 0].append(each.outcome.verdict is Verdict.WRONG)
    wrong, _, rest = sides = sample.strata(FALSIFICATION_RATE, tally)
    agreement = None
    # As the sides were at the draw: a regression changes their sizes, and not the judge.
    then = sample.baseline.shares if wrong.sampled or rest.sampled else (0, 0, 0)
    if then[WRONG] + then[REST] and all(
        sides[side].sampled or not then[side] for side in (WRONG, REST)
    ):
        random, f = np.random.default_rng(0), then[WRONG] / (then[WRONG] + then[REST])
        a, b = (random.beta(*_JEFFREYS.after(*each[:2]), 8000) for each in (wrong, rest))
        low, high = np.quantile(f * a + (1 - f) * (1 - b), [0.025, 0.975]).tolist()
        point = f * wrong.share + (1 - f) * (1 - rest.share)
        agreement = Figure(point, (min(low, point), max(high, point)))
    a_side, u_side, r_side = (Proportion(sum(each), len(each)) for each in marks)
    standing = sum(each.marked + each.picked for each in sides)
    return Reviewed(a_side, u_side, r_side, standing, agreement)
