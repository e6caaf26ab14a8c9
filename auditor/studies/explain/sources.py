"""Tells whether the answers that began to fail drew on other passages than before. No I/O."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from auditor.model import Place, Trial
from auditor.stats.differences import newcombe
from auditor.studies.compare.pairing import Pair
from auditor.studies.explain.contrast import LEVEL

_PASSAGES_LISTED = 3


class SourceShift(NamedTuple):
    failing: int
    """The queries that got worse, and have passages on either side."""
    failing_changed: int
    others: int
    others_changed: int
    reordered: int
    """The failing answers that have the same passages in another order."""
    gained: Sequence[tuple[str, int]]
    """The passages that are new to most of the failing answers, each with its count."""
    lost: Sequence[tuple[str, int]]

    @property
    def is_telling(self) -> bool:
        """Whether most failing answers' passages changed, and clearly more than the others'."""
        failing, others = (self.failing_changed, self.failing), (self.others_changed, self.others)
        is_most = 2 * self.failing_changed > self.failing
        return is_most and (not self.others_changed or newcombe(others, failing, LEVEL)[0] > 0)


def to_read(pairs: Sequence[Pair]) -> set[Place]:
    """Name the trials whose passages may differ from their partner's."""
    return {seen.place for a, b in pairs if a.evidence != b.evidence for seen in (a, b)}


def source_shift(
    pairs: Sequence[Pair], worse: Sequence[Pair], said: Mapping[Place, Trial]
) -> SourceShift | None:
    """Compare the passages within each pair, in any order. None if no failing answer has any."""
    failing = {b.place for _, b in worse}
    counts: Counter[tuple[bool, bool]] = Counter()
    gained: Counter[str] = Counter()
    lost: Counter[str] = Counter()
    reordered = 0
    for a, b in pairs:
        if a.place not in said or b.place not in said:
            counts[False, False] += bool(b.evidence)
            continue
        trials = said[a.place], said[b.place]
        was, now = ([p for seen in t.observation.parts for p in seen.reply.context] for t in trials)
        old, new = set(was), set(now)
        if (old or new) and not any(t.withheld or t.observation.failure for t in trials):
            counts[b.place in failing, old != new] += 1
            if b.place in failing:
                reordered += old == new and was != now
                gained.update(sorted(new - old))
                lost.update(sorted(old - new))
    if not (total := counts[True, True] + counts[True, False]):
        return None
    others = counts[False, True] + counts[False, False], counts[False, True]
    listed = gained.most_common(_PASSAGES_LISTED), lost.most_common(_PASSAGES_LISTED)
    return SourceShift(total, counts[True, True], *others, reordered, *listed)
