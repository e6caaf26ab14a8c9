"""Decides when blind runs, in a row or now and then, add up to an incident, and when that ends.

One spell turns it on after `blind_after` runs, and as many clear ones turn it off. Shorter spells
turn it on through the score, and it then stays on until a clear streak is too long to be one of
their gaps. Outages that recur at random can still page twice, if the first passes for a single one.
"""

import math
from typing import NamedTuple

_LAPSES_PER_SPELL = 2
"""The rest of a spell is the same outage going on, and no sign that outages recur."""
_CLEAR_RUN_CREDIT = 0.08
_RECURRING_SCORE = 5
_CHANCE_OF_FALSE_END = 1e-4


class Spells(NamedTuple):
    """The recent runs that were blind for one cause."""

    is_on: bool = False
    streak: int = 0
    """The blind runs in a row, or if negative, the clear ones."""
    score: float = 0
    """A CUSUM of the lapses. It climbs while more than about one run in 14 is one."""
    lapses: int = 0
    """The first blind runs of each spell, since the score last left 0."""
    between: int = 0
    """The clear runs between those spells."""

    def after(self, *, blind: bool, blind_after: int, fewest_to_end: int = 0) -> "Spells":
        """Take in one run. `fewest_to_end` is for a cause that is known to come in cycles."""
        if blind:
            streak = max(self.streak, 0) + 1
            is_lapse = streak <= _LAPSES_PER_SPELL
            score = min(self.score + is_lapse, _RECURRING_SCORE)
            is_on = self.is_on or streak >= blind_after or score == _RECURRING_SCORE
            between = self.between - min(self.streak, 0) * bool(self.lapses)
            return Spells(is_on, streak, score, self.lapses + is_lapse, between)
        streak, score = min(self.streak, 0) - 1, max(self.score - _CLEAR_RUN_CREDIT, 0)
        is_on = self.is_on and -streak < max(blind_after, self._runs_to_end(fewest_to_end))
        return (
            self._replace(is_on=is_on, streak=streak, score=score) if is_on or score else Spells()
        )

    def _runs_to_end(self, fewest: int) -> float:
        """Return how many clear runs in a row would hardly come by chance between such spells."""
        if not self.between:
            return fewest if self.lapses else 0
        clear = self.between / (self.between + self.lapses)
        return max(fewest, math.log(_CHANCE_OF_FALSE_END) / math.log(clear))
