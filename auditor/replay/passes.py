"""Draws a scheduled run's queries, so that runs go through the hold-out in shuffled passes.

The place in a pass is kept by the trials themselves: it survives a crash, with no gap, and a query
that is added joins the current pass.
"""

import random
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from auditor.model import Query
from auditor.replay.shelf import Rows, Shelf

_KEY = np.dtype([("id", "i8")])


class Pass(NamedTuple):
    pool: Sequence[Query]
    members: Shelf
    """The pool's keys."""
    done: int
    """The number of passes that every query is taken to have had."""
    due: Shelf
    """The keys of those that have had no more."""

    @classmethod
    def of(cls, pool: Sequence[Query], asked: Rows) -> "Pass":
        """Find the pass that a pool is in, from the `passes` of every query that has been asked."""
        keys = np.fromiter((query.key for query in pool), np.int64, len(pool))
        members = Shelf.of(keys.view(_KEY))
        asked = asked.compress(np.isin(asked["id"], keys, assume_unique=True))
        done = max(0, int(asked["passes"].max(initial=0)) - 1)
        return cls(pool, members, done, members.without(asked["id"][asked["passes"] > done]))

    def after(self, pool: Sequence[Query], asked: Rows) -> "Pass | None":
        """Move on by queries that have been asked. None if it is another pool, or a new pass."""
        begun = self.members.find(asked["id"][asked["passes"] > self.done + 1])
        if pool is not self.pool or len(begun):
            return None
        return self._replace(due=self.due.without(asked["id"][asked["passes"] > self.done]))

    @property
    def is_first(self) -> bool:
        return self.done == 0 and (bool(self.due.chunks) or not self.pool)

    def left(self) -> int:
        return sum(len(each.rows) for each in self.due.chunks)

    def draw(self, queries: Mapping[int, Query], size: int, seed: int) -> list[Query]:
        """Draw random queries among those that are due, and if they are too few, then others."""
        chance, chunks = random.Random(seed), self.due.chunks
        starts = [0, *accumulate(len(each.rows) for each in chunks)]
        keys = []
        for number in chance.sample(range(starts[-1]), min(size, starts[-1])):
            index = bisect_right(starts, number) - 1
            keys.append(int(chunks[index].rows["id"][number - starts[index]]))
        drawn = [queries[key] for key in keys]
        if len(drawn) < size:
            taken, others = {*keys}, chance.sample(self.pool, min(size, len(self.pool)))
            drawn += [query for query in others if query.key not in taken]
        return drawn[:size]
