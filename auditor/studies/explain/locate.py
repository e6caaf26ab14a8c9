"""Estimates the trial at which a rate began to get worse. No I/O.

The paging detector's change point won't do: it is where the rate passed the threshold for good,
which is later than where it left its earlier level.

It sets older changes aside, fits a step or a ramp from each run, and takes the median start. A
change of version dates the rise instead, if a rise in just its replies fits about as well.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from auditor.model import Place
from auditor.stats.differences import likeliest_rise
from auditor.stats.mixes import VersionChange
from auditor.stats.stretches import steady_cuts

_RAMPS = {1: 0.8, 3: 0.05, 6: 0.05, 12: 0.05, 24: 0.05}
"""The prior chance that a rise takes so many runs."""
_SETTLED_RUNS = 20
"""A level that lasted so long is the rate's earlier level, and no stage of the rise."""
_LEAST_EVIDENCE, _LEAST_WITH_VERSION, _LEAST_WITHIN_RUN = 4, 2, 6
"""Log-likelihood ratios. They are low, as the caller already has grounds to think of a rise."""
_VERSION_ALLOWANCE = 3
"""How much log-likelihood a change of version may lack beside the best fit, and still be taken."""

Floats = NDArray[np.float64]


class Mark(NamedTuple):
    """A trial that counts toward the rate."""

    place: Place
    query: int
    is_bad: bool
    version: str | None = None


class Rise(NamedTuple):
    place: Place
    by_version: bool
    """Whether a change of version accounts for it, and so dates it."""


def locate(marks: Sequence[Mark], changes: Iterable[VersionChange]) -> Rise | None:
    """Find where the latest rise in bad trials began, if they show one. They are oldest first."""
    if not marks:
        return None
    series = _Series(_since_earlier_level(marks))
    if len(series.runs) == 1:
        return series.within(0)
    fits = np.array([series.fit(series.ramps(width)) for width in _RAMPS])
    fits += np.log([*_RAMPS.values()])[:, None]
    dated = [found for change in changes if (found := series.by_version(change))]
    if dated and max(dated)[0] >= fits.max() - _VERSION_ALLOWANCE:
        return Rise(max(dated)[1], by_version=True)
    if series.evidence() < _LEAST_EVIDENCE:
        return series.within(len(series.runs) - 1)
    posterior = np.exp(fits - fits.max()).sum(axis=0).cumsum()
    median = 1 + int(np.searchsorted(posterior, posterior[-1] / 2))
    return series.within(median) or Rise(Place(int(series.runs[median]), 0), by_version=False)


def _since_earlier_level(marks: Sequence[Mark]) -> Sequence[Mark]:
    """Leave out older changes, such as the last incident, which would draw the estimate to them."""
    series = _Series(marks)
    k, n = series.k.sum(axis=0).astype(int), series.n.sum(axis=0).astype(int)
    stretches = [*pairwise([0, *steady_cuts([k.tolist()], n.tolist()), len(n)])]
    rates = [k[start:end].sum() / n[start:end].sum() for start, end in stretches]
    for index in range(len(stretches) - 2, 0, -1):
        start, end = stretches[index]
        is_level = end - start >= _SETTLED_RUNS or rates[index] < rates[index - 1]
        if is_level and rates[index] < rates[index + 1]:
            return marks[n[:start].sum() :]
    return marks


class _Series:
    """Trials counted by run, in three groups: a query's first, and the later ones by how it went.

    Where a query's answer is fixed, the first one to turn bad then dates a change by itself. The
    third group, of queries that were bad from the first, can't show a rise and is not fitted.
    """

    def __init__(self, marks: Sequence[Mark]) -> None:
        self._marks = marks
        first: dict[int, Mark] = {}
        firsts = (first.setdefault(mark.query, mark) for mark in marks)
        self._group = np.array(
            [0 if a is b else 1 + a.is_bad for a, b in zip(firsts, marks, strict=True)]
        )
        self._bad = np.array([mark.is_bad for mark in marks])
        self.runs, self._run = np.unique([mark.place.run for mark in marks], return_inverse=True)
        self.k, self.n = self._count(self._run, len(self.runs))

    def _count(self, column: NDArray[np.intp], columns: int) -> tuple[Floats, Floats]:
        k, n = np.zeros((2, 3, columns))
        np.add.at(k, (self._group, column), self._bad)
        np.add.at(n, (self._group, column), 1)
        return k, n

    def ramps(self, width: int) -> Floats:
        """Give how far a rise has come in each run, with a row for each start but the first run."""
        runs = np.arange(len(self.runs))
        progress: Floats = np.clip((runs - runs[1:, None] + 1) / width, 0, 1)
        return progress

    def fit(self, progress: Floats) -> Floats:
        return _fit(self.k[:2], self.n[:2], progress)

    def evidence(self) -> float:
        """Weigh the best step against no change, with the groups pooled."""
        return _evidence(self.k, self.n, self.ramps(1))

    def within(self, index: int) -> Rise | None:
        """Find a rise in the course of one run."""
        own = [self._marks[each] for each in np.flatnonzero(self._run == index).tolist()]
        step = likeliest_rise([mark.is_bad for mark in own], range(1, len(own)))
        if step is None or step.evidence < _LEAST_WITHIN_RUN:
            return None
        return Rise(own[step.place].place, by_version=False)

    def by_version(self, change: VersionChange) -> tuple[float, Place] | None:
        """Fit a rise in just the replies that a change brought. Give the fit, and the first one."""
        is_new = self.runs[self._run] >= change.run
        # A failure names no version, so where there are any, only the time can tell.
        if all(mark.version for mark, new in zip(self._marks, is_new, strict=True) if new):
            is_new &= [mark.version not in change.waning for mark in self._marks]
        if is_new.all() or not is_new.any():
            return None
        k, n = self._count(is_new.astype(np.intp), 2)
        if _evidence(k, n, step := np.array([[0.0, 1.0]])) < _LEAST_WITH_VERSION:
            return None
        first = self._marks[int(is_new.argmax())].place
        return float(_fit(k[:2], n[:2], step)[0]), first if first.run == change.run else Place(
            change.run, 0
        )


def _fit(k: Floats, n: Floats, progress: Floats) -> Floats:
    """Give the log-likelihood of each row's rise. Each group has its own rate before it.

    A rise turns one share of the good trials bad, in every group.
    """
    is_before = progress == 0
    pooled = (is_before @ k.sum(axis=0) + 0.5) / (is_before @ n.sum(axis=0) + 1)
    old = (k @ is_before.T + pooled) / (n @ is_before.T + 1)
    excess = (k @ ~is_before.T - old * (n @ ~is_before.T)).sum(axis=0)
    exposed = ((1 - old) * (n @ progress.T)).sum(axis=0)
    turned = np.maximum(excess, 0) / np.maximum(exposed, 1e-9)
    good = (1 - old)[:, :, None] * np.maximum(1 - turned[:, None] * progress, 1e-6)
    fits: Floats = (np.log1p(-good) * k[:, None] + np.log(good) * (n - k)[:, None]).sum(axis=(0, 2))
    return fits


def _evidence(k: Floats, n: Floats, steps: Floats) -> float:
    k, n = k.sum(axis=0, keepdims=True), n.sum(axis=0, keepdims=True)
    return float(_fit(k, n, steps).max() - _fit(k, n, 0 * steps[:1])[0])
