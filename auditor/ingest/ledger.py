"""Keeps a live window's counts from one assessment to the next, so that none reads it whole."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Self

from auditor.settings.live import KEEP_TEXT_S
from auditor.store.database import Transaction
from auditor.store.live.counting import Counted, Kind, count_kinds, first_since, slice_ids

Stretch = tuple[int, int]
"""The number of a change point and the id of a slice. With 0, it takes them all."""


@dataclass
class Ledger:
    """The window is the answers from `floor` through `taken`, by their numbers."""

    floor: int = 1
    taken: int = 0
    matured: int = 0
    """The last answer whose feedback the detector has waited for."""
    drawn: int = 0
    """The last answer that has had its chance of the costly checks."""
    drawn_at: float = 0
    checked: list[int] = field(default_factory=list)
    """The newest answers that those have graded, which are far apart in heavy traffic."""
    assessed_at: float = 0
    heard_at: float = 0
    """When a session last began."""
    last_answer_at: float = 0
    is_behind: bool = False
    """More had come in than one assessment takes."""
    had_verdicts: bool = False
    reset_at: float = 0
    window_s: float = 0
    keep_text_s: float = KEEP_TEXT_S
    """It is kept here, so that the text of an audit that has left the config still expires."""
    counts: dict[Stretch, Counter[Kind]] = field(default_factory=dict)
    """Of every slice over the whole window, and of the stretches that have been asked for."""

    def __post_init__(self) -> None:
        self._asked: set[Stretch] = set()

    @property
    def numbers(self) -> range:
        return range(self.floor, self.taken + 1)

    def count(self, transaction: Transaction, audit_id: int, stretch: Stretch) -> Counter[Kind]:
        """Count a stretch. One that is new costs the answers since its change point, once."""
        start, slice_id = stretch
        if start <= self.floor:
            return self.counts.get((0, slice_id), Counter())
        self._asked.add(stretch)
        if stretch not in self.counts:
            self.counts[stretch] = found = Counter[Kind]()
            numbers = range(start, self.taken + 1)
            for _, kind, times in count_kinds(transaction, audit_id, numbers, slice_id):
                found[kind] += times
        return self.counts[stretch]

    def take(self, transaction: Transaction, audit_id: int, numbers: range) -> None:
        self._shift(transaction, audit_id, numbers, 1)
        self.taken = max(self.taken, numbers.stop - 1)

    def slide(
        self, transaction: Transaction, audit_id: int, window_s: float, since: float, now: float
    ) -> None:
        """Let out the answers that came in before a time, or let some back into a longer window."""
        start = 1 if window_s > self.window_s else self.floor
        floor = first_since(transaction, audit_id, range(start, self.taken + 1), since, now)
        if floor > self.taken:
            self.counts.clear()
        elif floor < self.floor:
            self.counts = {key: each for key, each in self.counts.items() if not key[0]}
            self._shift(transaction, audit_id, range(floor, self.floor), 1)
        else:
            self._shift(transaction, audit_id, range(self.floor, floor), -1)
        self.floor, self.window_s = floor, window_s

    def replace(self, before: Iterable[Counted], after: Iterable[Counted]) -> None:
        """Take in a change to some answers, if they are in the window."""
        for answers, times in ((before, -1), (after, 1)):
            for each in answers:
                if each.number in self.numbers:
                    self._add(self._starts_up_to(each.number), each.slices, each.kind, times)

    def _shift(self, transaction: Transaction, audit_id: int, numbers: range, sign: int) -> None:
        inside = sorted({start for start, _ in self.counts if start in numbers[1:]})
        for first, stop in pairwise([numbers.start, *inside, numbers.stop]):
            starts = self._starts_up_to(first)
            for slices, kind, times in count_kinds(transaction, audit_id, range(first, stop)):
                self._add(starts, slices, kind, sign * times)

    def _starts_up_to(self, number: int) -> set[int]:
        return {start for start, _ in self.counts if 0 < start <= number}

    def _add(self, starts: set[int], slices: str | None, kind: Kind, times: int) -> None:
        for slice_id in (0, *slice_ids(slices)):
            self.counts.setdefault((0, slice_id), Counter())[kind] += times
            for start in starts:
                if (start, slice_id) in self.counts:
                    self.counts[start, slice_id][kind] += times

    def to_json(self) -> str:
        """Write it, without the stretches that nobody has asked for since it was read."""
        kept = ((key, +each) for key, each in self.counts.items())
        counts = [(*key, each) for key, each in kept if key in self._asked or (each and not key[0])]
        fields = {name: getattr(self, name) for name in self.__dataclass_fields__}
        return json.dumps(fields | {"counts": counts}, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str | None) -> Self:
        stored = json.loads(text or "{}")
        counts = {(start, id_): Counter(each) for start, id_, each in stored.pop("counts", ())}
        known = {name: each for name, each in stored.items() if name in cls.__dataclass_fields__}
        return cls(**known, counts=counts)
