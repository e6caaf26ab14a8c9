"""A sorted table that never changes, and whose changed copies share all that they can with it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[Any]
"""A structured array. Its field `id` is a 64-bit integer that no two rows share."""

CHUNK_ROWS = 1024


class Chunk:
    """Holds at least one row, and at most twice `CHUNK_ROWS`."""

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self.start = int(rows["id"][0])

    @cached_property
    def span(self) -> tuple[float, float]:
        """The earliest and the latest time in its rows' field `at`."""
        times = self.rows["at"]
        return float(times.min()), float(times.max())


class Shelf:
    """Holds rows in the order of their ids, in chunks, so that a change copies only a few."""

    def __init__(self, row: np.dtype[Any], chunks: Sequence[Chunk] = ()) -> None:
        self.row, self.chunks = row, chunks
        self._starts = np.array([each.start for each in chunks], np.int64)

    @classmethod
    def of(cls, rows: Rows) -> "Shelf":
        return cls(rows.dtype, _chunks(rows))

    def joined(self, parts: Iterable[Rows]) -> Rows:
        """Join arrays of its kind of row, as bytes: numpy is slow to do it field by field."""
        return np.frombuffer(b"".join([each.data for each in parts]), self.row)

    def rows(self) -> Rows:
        return self.joined(each.rows for each in self.chunks)

    def find(self, ids: Iterable[int]) -> Rows:
        """Return the rows that have these ids, in order."""
        found = []
        for index, wanted in self._by_chunk(_in_order(ids)):
            rows = self.chunks[index].rows
            found.append(rows.take(_indices(rows, wanted)))
        return self.joined(found)

    def without(self, ids: Iterable[int]) -> "Shelf":
        """Return a copy that lacks the rows with these ids."""
        changed = {}
        for index, unwanted in self._by_chunk(_in_order(ids)):
            rows = self.chunks[index].rows
            stays = np.ones(len(rows), bool)
            stays[_indices(rows, unwanted)] = False
            changed[index] = [Chunk(left)] if len(left := rows.compress(stays)) else []
        return self._with(changed)

    def plus(self, new: Rows) -> "Shelf":
        """Return a copy that has these rows too, each in place of any that has its id."""
        if not self.chunks:
            return Shelf.of(new)
        new, changed, done = new.take(new["id"].argsort()), {}, 0
        for index, ids in self._by_chunk(new["id"]):
            rows, own = self.chunks[index].rows, new[done : (done := done + len(ids))]
            replaced = _indices(rows, ids)
            if len(replaced) == len(own):
                rows = np.frombuffer(bytearray(rows.data), self.row)
                rows.put(replaced, own)
                changed[index] = [Chunk(rows)]
            else:
                changed[index] = _chunks(self.joined((np.delete(rows, replaced), own)))
        return self._with(changed)

    def _by_chunk(self, ids: NDArray[np.int64]) -> Iterator[tuple[int, NDArray[np.int64]]]:
        """Split sorted ids by the index of the chunk in which each belongs."""
        if self.chunks:
            indices = (self._starts.searchsorted(ids, "right") - 1).clip(0)
            found = np.unique(indices, return_index=True, return_counts=True)
            for index, start, size in zip(*(each.tolist() for each in found), strict=True):
                yield index, ids[start : start + size]

    def _with(self, changed: dict[int, list[Chunk]]) -> "Shelf":
        chunks = [*self.chunks]
        for index in reversed(changed):
            chunks[index : index + 1] = changed[index]
        return Shelf(self.row, chunks) if changed else self


def _in_order(ids: Iterable[int]) -> NDArray[np.int64]:
    return np.sort(ids if isinstance(ids, np.ndarray) else np.fromiter(ids, np.int64))


def _indices(rows: Rows, ids: NDArray[np.int64]) -> NDArray[np.intp]:
    """Find where those of the ids are that the rows have."""
    known = rows["id"]
    at = known.searchsorted(ids)
    return np.compress(known.take(at, mode="clip") == ids, at)


def _chunks(rows: Rows) -> list[Chunk]:
    order = rows["id"].argsort(kind="stable")
    pieces = np.array_split(order, max(1, len(rows) // CHUNK_ROWS))
    return [Chunk(rows.take(each)) for each in pieces if len(each)]
