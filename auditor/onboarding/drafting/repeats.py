"""Keeps one row of several that ask nearly the same."""

from collections import Counter

from auditor.judges.normalise import fold
from auditor.onboarding.drafting.rows import Drafted, Drop
from auditor.onboarding.drafting.wording import YES_OR_NO, gist, likeness

_ALIKE = 0.6
_ALIKE_UNANSWERABLE = 0.7


class DistinctRows:
    def __init__(self, dropped: Counter[Drop]) -> None:
        self.rows: list[Drafted] = []
        self._dropped = dropped
        self._ambiguous: set[frozenset[str]] = set()

    def add(self, row: Drafted) -> None:
        """Keep a row, or count why not. Of two with one question and two answers, neither stays."""
        asked = gist(row.question)
        if asked in self._ambiguous:
            self._dropped[Drop.AMBIGUOUS] += 1
        elif any(_repeats(row, other) for other in self.rows):
            self._dropped[Drop.DUPLICATE] += 1
        elif rival := next((each for each in self.rows if gist(each.question) == asked), None):
            self.rows.remove(rival)
            self._ambiguous.add(asked)
            self._dropped[Drop.AMBIGUOUS] += 2
        else:
            self.rows.append(row)


def _repeats(row: Drafted, other: Drafted) -> bool:
    near = likeness(gist(row.question), gist(other.question))
    if row.reference is None or other.reference is None:
        return near >= _ALIKE_UNANSWERABLE
    is_same_fact = row.section == other.section and row.passage == other.passage
    if not (is_same_fact or near >= _ALIKE):
        return False
    ours, theirs = gist(row.reference), gist(other.reference)
    if is_same_fact and any(
        YES_OR_NO.match(fold(each)) for each in (row.reference, other.reference)
    ):
        return True
    return ours <= theirs or theirs <= ours
