"""Draws a rate in its credible band over time, as the places and paths of an SVG.

A range is cut into stretches, and each is drawn through its lowest and its highest run. So one
run's spike always shows, while a gap that is shorter than a stretch may not.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from auditor.contracts.contract import DEFAULT_LEVEL, DEFAULT_PRIOR, Contract
from auditor.model import Scope
from auditor.store.runs import SCHEDULED
from auditor.store.trend import Bucket, Point
from auditor.web.browse import Timeline
from auditor.web.pages.axes import Scale, Tick, share_axis, time_axis
from auditor.web.pages.markers import Marker, change_markers, incident_markers

_GAP_PERIODS = 1.5
_LEAST_TOP = 0.01


class Value(NamedTuple):
    at: float
    rate: float
    low: float
    high: float


class Plot(NamedTuple):
    """Holds what a plot shows. Paths are in a box of 100 by 100, with y upward."""

    timeline: Timeline
    level: float
    times: list[Tick]
    shares: list[Tick]
    line: str
    band: str
    dots: str
    """Runs with no neighbour, and `coverage` runs. Each has a whisker in place of the band."""
    whiskers: str
    threshold: float | None
    incidents: list[Marker]
    changes: list[Marker]
    lowest: Value
    highest: Value
    last: Value


def plot(timeline: Timeline, scope: Scope, contract: Contract | None) -> Plot | None:
    """Plot a rate, or return None if no run in that time measured it."""
    level, prior = (contract.level, contract.prior) if contract else (DEFAULT_LEVEL, DEFAULT_PRIOR)

    def measured(points: Iterable[Point]) -> list[Value]:
        return [Value(at, k / n, *prior.after(k, n).interval(level)) for at, k, n in points]

    scheduled = timeline.trend.get((scope, SCHEDULED), [])
    stretches = [measured(_points(each)) for each in _unbroken(scheduled, timeline.period_s)]
    alone = measured(_points(timeline.trend.get((scope, "coverage"), [])))
    alone += [each[0] for each in stretches if len(each) == 1]
    stretches = [each for each in stretches if len(each) > 1]
    if not (values := alone + [value for each in stretches for value in each]):
        return None
    x, times = time_axis(timeline.since, timeline.until)
    y, shares = _rate_axis(values, contract)
    line = band = ""
    for stretch in stretches:
        moments, *columns = zip(*stretch, strict=True)
        places = x.spelt(moments)
        rates, lows, highs = (
            list(map(" ".join, zip(places, y.spelt(column), strict=True))) for column in columns
        )
        line += f"M{' '.join(rates)}"
        band += f"M{' '.join(highs + lows[::-1])}Z"
    return Plot(
        timeline,
        level,
        times,
        shares,
        line,
        band,
        dots="".join(f"M{x(v.at)} {y(v.rate)}h0" for v in alone),
        whiskers="".join(f"M{x(v.at)} {y.within(v.low)}V{y.within(v.high)}" for v in alone),
        threshold=y(contract.threshold) if contract else None,
        incidents=incident_markers(timeline, scope, x),
        changes=change_markers(timeline, x),
        lowest=min(values, key=lambda value: value.rate),
        highest=max(values, key=lambda value: value.rate),
        last=max(values),
    )


def _unbroken(buckets: Sequence[Bucket], period_s: float | None) -> list[list[Bucket]]:
    """Split the buckets wherever a run was missed, or counted nothing."""
    waits_s = [after.began_at - before.last.at for before, after in pairwise(buckets)]
    longest_s = _GAP_PERIODS * (period_s or max(1, median(waits_s or [0])))
    stretches = [[bucket] for bucket in buckets[:1]]
    for bucket, wait_s in zip(buckets[1:], waits_s, strict=True):
        if wait_s > longest_s:
            stretches.append([])
        stretches[-1].append(bucket)
    return stretches


def _points(buckets: Sequence[Bucket]) -> list[Point]:
    extremes = {point for bucket in buckets for point in (bucket.low, bucket.high)}
    return sorted(extremes | {bucket.last for bucket in buckets[-1:]})


def _rate_axis(values: Sequence[Value], contract: Contract | None) -> tuple[Scale, list[Tick]]:
    """Make an axis that holds every rate and the threshold. A wide band may run off it."""
    shown = [value.rate for value in values] + ([contract.threshold] if contract else [])
    usual_low, usual_high = median(v.low for v in values), median(v.high for v in values)
    low, high = min(*shown, usual_low), max(*shown, usual_high, _LEAST_TOP)
    room = (high - low) / 2
    low = max(low - room, min(low, *(value.low for value in values)))
    high = min(high + room, max(high + room / 4, *(value.high for value in values)))
    return share_axis(low - room / 4 if contract and low > high / 2 else 0, high)
