"""Compares the trials before a change with those after: rates, slices and errors. No I/O."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from auditor.contracts.contract import Contract
from auditor.contracts.rates import FALSIFICATION_RATE, Count, count, has_failed, observe, rates_in
from auditor.model import Failure, Outcome, Place, Query, Slice, Trial
from auditor.stats.differences import fisher, newcombe
from auditor.stats.intervals import Interval
from auditor.store.spans import PastTrial
from auditor.studies.compare.pairing import Difference, differ_in_rates, pair

LEVEL = 0.99
"""The level of each test. Five rates or more are looked at, and chance must not make a story."""


class Shift(NamedTuple):
    """The change in one rate: that of the pairs if `is_paired`, else that of the two counts."""

    before: Count
    after: Count
    paired: Difference
    is_paired: bool
    difference: float | None
    interval: Interval | None
    is_significant: bool

    @property
    def is_worse(self) -> bool:
        return self.is_significant and ((self.difference or 0) > 0) == self.paired.event_is_bad


class SliceShift(NamedTuple):
    part: Slice
    before: Count
    after: Count
    new_failures: int
    share: float | None
    """Its share of the new failures in all of its column's slices."""
    share_of_queries: float


class VersionShare(NamedTuple):
    """The trials that reported one version."""

    version: str
    before: int
    after: int
    new_failures: int


class CauseShift(NamedTuple):
    cause: str
    before: int
    after: int
    example: str


def shifts(
    before: Sequence[PastTrial],
    after: Sequence[PastTrial],
    contracts: Sequence[Contract],
    also: str = FALSIFICATION_RATE,
) -> dict[str, Shift]:
    """Test for a change each rate that the trials have, and one more."""
    earlier, later = (Counter(seen.outcome for seen in side) for side in (before, after))
    rates = dict.fromkeys([*rates_in(earlier | later), also])
    paired = differ_in_rates(pair(before, after).pairs, rates, contracts, LEVEL, unsure=False)
    return {rate: _shift(count(rate, earlier), count(rate, later), paired[rate]) for rate in rates}


def unpaired(
    before: Sequence[PastTrial],
    after: Sequence[PastTrial],
    contracts: Sequence[Contract],
    rate: str,
) -> Shift:
    """Test one rate for a change, between sides that have no query in common."""
    earlier, later = (count(rate, Counter(s.outcome for s in side)) for side in (before, after))
    shift = _shift(earlier, later, differ_in_rates((), [rate], contracts, LEVEL)[rate])
    return shift._replace(is_significant=shift.is_significant and is_beyond_chance(earlier, later))


def is_beyond_chance(a: Count, b: Count) -> bool:
    """Apply Fisher's exact test. Beside a large side, an interval overrates a few events."""
    return 2 * min(fisher(a[:2], b[:2]), fisher(b[:2], a[:2])) < 1 - LEVEL


def _shift(before: Count, after: Count, paired: Difference) -> Shift:
    if not (before.n and after.n):
        return Shift(before, after, paired, False, None, None, False)
    low, high = newcombe(before[:2], after[:2], LEVEL)
    # The pairs say nothing of rows that only one side asked, which may be the whole story.
    if paired.is_significant or paired.pairs == before.n == after.n:
        return Shift(
            before, after, paired, True, paired.value, paired.interval, paired.is_significant
        )
    difference = after.k / after.n - before.k / before.n
    return Shift(before, after, paired, False, difference, (low, high), low > 0 or high < 0)


def new_failures(
    before: Sequence[PastTrial], after: Sequence[PastTrial], rate: str, bad: bool
) -> list[PastTrial]:
    """List the trials that went badly after, unless their query is known to have before."""
    old = {b.place for a, b in pair(before, after).pairs if observe(rate, a.outcome) is bad}
    return [s for s in after if observe(rate, s.outcome) is bad and s.place not in old]


def slice_shifts(
    before: Sequence[PastTrial],
    after: Sequence[PastTrial],
    failures: Sequence[PastTrial],
    rate: str,
    slices_of: Callable[[Query], Sequence[Slice]],
) -> list[SliceShift]:
    """Compare a rate in each slice. Sort by column, and then with the most new failures first."""

    def tallies(trials: Sequence[PastTrial]) -> dict[Slice, Counter[Outcome]]:
        by_slice = defaultdict[Slice, Counter[Outcome]](Counter)
        for seen in trials:
            for part in slices_of(seen.query):
                by_slice[part][seen.outcome] += 1
        return by_slice

    earlier, later, failing = tallies(before), tallies(after), tallies(failures)
    found = [
        SliceShift(
            part,
            count(rate, earlier[part]),
            count(rate, later[part]),
            failing[part].total(),
            failing[part].total() / len(failures) if failures else None,
            later[part].total() / len(after),
        )
        for part in later
    ]
    return sorted(found, key=lambda each: (each.part.column, -each.new_failures, each.part.value))


def version_shares(
    before: Sequence[PastTrial], after: Sequence[PastTrial], failures: Sequence[PastTrial]
) -> list[VersionShare]:
    """Count the trials of each version. Sort by most new failures, and then by most trials."""
    earlier, later, failing = (
        Counter(seen.version for seen in side if seen.version) for side in (before, after, failures)
    )
    found = (
        VersionShare(name, earlier[name], later[name], failing[name]) for name in later | earlier
    )
    return sorted(found, key=lambda each: (-each.new_failures, -each.after, -each.before))


def cause_of(failure: Failure) -> str:
    return failure.label


def causes(
    before: Sequence[PastTrial],
    after: Sequence[PastTrial],
    said: Mapping[Place, Trial],
    label: Callable[[Failure], str],
) -> list[CauseShift]:
    """Count the errors and judge failures by cause, with the commonest after first."""
    counts: tuple[Counter[str], Counter[str]] = Counter(), Counter()
    examples = {}
    for counted, side in zip(counts, (before, after), strict=True):
        for seen in reversed(side):
            if has_failed(seen.outcome) and (failure := said[seen.place].result.failure):
                counted[name := label(failure)] += 1
                examples[name] = str(failure)
    found = (
        CauseShift(name, counts[0][name], counts[1][name], text) for name, text in examples.items()
    )
    return sorted(found, key=lambda each: (-each.after, -each.before))
