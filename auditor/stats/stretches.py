"""Cuts a series of counts, one for each run, into stretches within which the rate is steady."""

import math
from collections.abc import Sequence
from typing import NamedTuple

_LEAST_EVIDENCE = 10
"""The log-likelihood ratio that a cut needs, beyond the log of the number of cuts tried."""


class _Cut(NamedTuple):
    evidence: float
    places: tuple[int, ...]


def steady_cuts(
    series: Sequence[Sequence[int]], sizes: Sequence[int], *, least_odds_ratio: float = 1
) -> list[int]:
    """List the runs at which the rate of any series moved. Each has a run's k, of `sizes` > 0.

    This is circular binary segmentation: it tries a spell in the middle as well as a step, so a
    brief change that was undone is found too. Time and memory grow with the square of the runs.
    """
    if len(sizes) < 2:
        return []
    found = (_likeliest_cut(counts, sizes, least_odds_ratio) for counts in series)
    best = max(filter(None, found), default=None)
    if best is None or best.evidence < _LEAST_EVIDENCE + math.log(len(series)):
        return []
    cuts = []
    for start, end in zip((0, *best.places), (*best.places, len(sizes)), strict=True):
        part = [counts[start:end] for counts in series]
        within = steady_cuts(part, sizes[start:end], least_odds_ratio=least_odds_ratio)
        cuts += [start, *(start + cut for cut in within)]
    return cuts[1:]


def _likeliest_cut(
    counts: Sequence[int], sizes: Sequence[int], least_odds_ratio: float
) -> _Cut | None:
    """Find the spell of runs whose rate differs most surely from that of the others."""
    import numpy as np  # Here, so that commands which never need it don't pay for its memory.

    runs, all_k, all_n = len(sizes), sum(counts), sum(sizes)
    if all_k in (0, all_n):
        return None
    starts, ends = (each + 1 for each in np.triu_indices(runs, 1))
    k, n = (sums[ends - 1] - sums[starts - 1] for sums in (np.cumsum(counts), np.cumsum(sizes)))
    seen = np.array([k, n - k, all_k - k, all_n - all_k - n + k])
    expected = np.array([n, n, all_n - n, all_n - n]) / all_n
    expected *= np.array([all_k, all_n - all_k] * 2)[:, None]
    evidence = (seen * np.log(np.maximum(seen, 1) / expected)).sum(axis=0)
    evidence -= np.where(ends < runs, 2, 1) * math.log(runs - 1)
    best = evidence.argmax()
    a, b, c, d = seen[:, best].tolist()
    if max(a * d, b * c) < least_odds_ratio * min(a * d, b * c):
        return None
    places = int(starts[best]), int(ends[best])
    return _Cut(float(evidence[best]), tuple(each for each in places if each < runs))
