"""Holds trials in the order of their places, with tallies that follow each change."""

import math
import threading
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from auditor.model import Outcome, Place, Slice
from auditor.replay.shelf import Rows, Shelf

T = TypeVar("T", bound=Hashable)

_POSITION_BITS = 26
_MOST_TALLIED_ONE_BY_ONE = 20_000
ROW = np.dtype(
    [("id", "i8"), ("key", "i8"), ("at", "f8"), ("bits", "i8"), ("parts", "i4"), ("facts", "i4")]
)
"""A trial: its place, its query's key, when it was asked, its confidence's cost, and two codes."""
BIT = 2**48
"""The unit of a row's `bits`. Integers can be added and taken away for ever, with no drift."""


def id_of(place: Place) -> int:
    """Pack a place into one integer, which sorts as places do."""
    return (place.run << _POSITION_BITS) + place.position


def place_of(row_id: int) -> Place:
    return Place(*divmod(row_id, 1 << _POSITION_BITS))


class Facts(NamedTuple):
    """All that any figure depends on of one trial. Many trials have the same."""

    outcome: Outcome
    unseen: bool
    """Today's judge has yet to be shown it."""
    stale: bool = False
    warmed: bool = False
    is_probability: bool | None = None
    """Whether its confidence is one, if it has a confidence."""
    first: Outcome | None = None
    """That of its query's first ask, if the two can be compared."""
    replayed: bool = False
    erred: bool = False
    first_unseen: bool = False


class Codes(Generic[T]):
    """Numbers values. It only grows, so every copy of a ledger, in any thread, can share it."""

    def __init__(self) -> None:
        self.values: list[T] = []
        self._codes: dict[T, int] = {}
        self._lock = threading.Lock()

    def of(self, value: T) -> int:
        if (code := self._codes.get(value)) is None:
            with self._lock:
                if value not in self._codes:
                    self.values.append(value)
                code = self._codes.setdefault(value, len(self.values) - 1)
        return code


@dataclass
class Sums:
    by_code: Counter[int]
    bits: int


Stretch = tuple[Place | None, Slice | None]
"""The trials from a change point on, in one slice or in all."""


class Ledger:
    """Holds trials of any age, and counts those asked `since` a time. It never changes."""

    def __init__(
        self,
        shelf: Shelf,
        since: float,
        parts: Codes[tuple[Slice | None, ...]],
        facts: Codes[Facts],
    ) -> None:
        self.shelf, self.since, self.parts, self.facts = shelf, since, parts, facts
        self._sums: dict[Stretch, Sums] = {}

    def after(
        self, gone: Rows, new: Rows, since: float, stretches: Collection[Stretch]
    ) -> "Ledger":
        """Return a copy with rows replaced and another start, and these stretches' sums ready."""
        shelf = self.shelf.without(gone["id"][~np.isin(gone["id"], new["id"])]).plus(new)
        after = Ledger(shelf, since, self.parts, self.facts)
        # A clock that is set back brings trials into the window again.
        changes = [
            (self._asked_between(*sorted((self.since, since))), 1 if since < self.since else -1),
            (gone.compress(gone["at"] >= since), -1),
            (new.compress(new["at"] >= since), 1),
        ]
        if sum(len(rows) for rows, _ in changes) <= _MOST_TALLIED_ONE_BY_ONE:
            for each in stretches:
                if sums := self._sums.get(each):
                    after._sums[each] = Sums(+sums.by_code, sums.bits)
            after._tally(changes)
        for each in stretches:
            after.sums(*each)
        return after

    def sums(self, cut: Place | None, part: Slice | None) -> Sums:
        if (cut, part) not in self._sums:
            codes, bits = [np.empty(0, "i4")], 0
            for rows in self.newest(cut, part):
                codes.append(rows["facts"].copy())
                bits += int(rows["bits"].sum())
            counts = enumerate(np.bincount(np.concatenate(codes)).tolist())
            self._sums[cut, part] = Sums(Counter({code: n for code, n in counts if n}), bits)
        return self._sums[cut, part]

    def tally(self, cut: Place | None, part: Slice | None) -> Iterator[tuple[Facts, int]]:
        """Say how many trials of a stretch have each set of facts."""
        by_code = self.sums(cut, part).by_code
        return ((self.facts.values[code], n) for code, n in sorted(by_code.items()) if n)

    def newest(self, cut: Place | None, part: Slice | None) -> Iterator[Rows]:
        """Yield a stretch's rows in batches. The newest batch comes first, its oldest row first."""
        is_in_part = np.array([part in each for each in self.parts.values], bool)
        start = id_of(cut) if cut else -math.inf
        for chunk in reversed(self.shelf.chunks):
            rows, (earliest, latest) = chunk.rows, chunk.span
            if latest >= self.since:
                wanted = is_in_part.take(rows["parts"])
                if earliest < self.since or chunk.start < start:
                    wanted &= (rows["at"] >= self.since) & (rows["id"] >= start)
                yield rows.compress(wanted)
            if chunk.start <= start:
                return

    def find(self, ids: Iterable[int]) -> Rows:
        """Return those of these rows that count."""
        rows = self.shelf.find(ids)
        return rows.compress(rows["at"] >= self.since)

    def oldest_at(self) -> float:
        """Return when the oldest trial that counts was asked, or infinity if none does."""
        found = math.inf
        for chunk in self.shelf.chunks:
            earliest, latest = chunk.span
            if earliest < found and latest >= self.since:
                times = chunk.rows["at"]
                found = min(found, float(times[times >= self.since].min()))
        return found

    def _asked_between(self, start: float, end: float) -> Rows:
        near = (c.rows for c in self.shelf.chunks if c.span[0] < end and c.span[1] >= start)
        return self.shelf.joined(r.compress((r["at"] >= start) & (r["at"] < end)) for r in near)

    def _tally(self, changes: Iterable[tuple[Rows, int]]) -> None:
        """Add rows to the sums, or take them away. Nobody else may have this ledger yet."""
        by_part = defaultdict(list)
        for (cut, part), sums in self._sums.items():
            by_part[part].append((id_of(cut) if cut else -math.inf, sums))
        for rows, sign in changes:
            for row_id, _, _, bits, parts, facts in rows.tolist():
                for part in self.parts.values[parts]:
                    for start, sums in by_part[part]:
                        if row_id >= start:
                            sums.by_code[facts] += sign
                            sums.bits += sign * bits
