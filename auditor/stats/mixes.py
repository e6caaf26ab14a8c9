"""Says when a target's version changed. One target may serve a steady mix of several.

A change is a move in a version's share that is far beyond chance, and large. So a release, a
canary, each large stage of a roll-out and a rollback are changes, and a steady mix is none, however
uneven.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from auditor.printable import one_line
from auditor.stats.stretches import steady_cuts

_LEAST_ODDS_RATIO = 3
"""A provider's shares drift. A smaller move, such as from 50% to 70%, is no change."""
_MOST_TESTED, _MOST_NAMED, _MOST_NAME_CHARS = 12, 3, 80


class Served(NamedTuple):
    """The versions that one run saw."""

    run: int
    replies: Mapping[str, int]
    first_at: Mapping[str, float]
    """When each was first seen in the run."""

    @property
    def began_at(self) -> float:
        return min(self.first_at.values())


class VersionChange(NamedTuple):
    run: int
    at: float
    before: str
    """A version, or a mix such as `95% v1 + 5% v2`."""
    after: str
    waning: frozenset[str]
    """The versions that lost share."""


def version_changes(runs: Sequence[Served], settled: int = 0) -> list[VersionChange]:
    """List the changes in the mix of versions. The runs and the changes are oldest first.

    `settled` is the index of a run at which a change is known. Only later ones are then listed.
    """
    cuts = [*_cuts(runs[:settled]), settled, *(settled + cut for cut in _cuts(runs[settled:]))]
    edges = sorted({0, *cuts, len(runs)})
    stretches = [runs[start:end] for start, end in pairwise(edges)]
    found, index = [], 1
    while index < len(stretches):
        before, own, *later = stretches[index - 1 : index + 2]
        passes = bool(later) and _is_passage(before, own, later[0])
        change = _change(before, own[0], later[0] if passes else own)
        if edges[index] > settled and change.before != change.after:
            found.append(change)
        index += 2 if passes else 1
    return found


def describe_mix(replies: Mapping[str, int], keeping: str | None = None) -> str:
    """Name the one version, or the commonest few and `keeping` with their shares."""
    counted = Counter(replies)
    if len(counted) == 1:
        return next(iter(counted))
    ranked = sorted(counted, key=lambda name: (-counted[name], name))
    named = [name for rank, name in enumerate(ranked) if rank < _MOST_NAMED or name == keeping]
    parts = [
        f"{min(max(counted[name] / counted.total(), 0.01), 0.99):.0%} "
        + one_line(name, _MOST_NAME_CHARS)
        for name in named
    ]
    return " + ".join(parts + ["others"] * (len(named) < len(ranked)))


def _mix(runs: Sequence[Served]) -> Counter[str]:
    mix: Counter[str] = Counter()
    for run in runs:
        mix.update(run.replies)
    return mix


def _cuts(runs: Sequence[Served]) -> list[int]:
    names = [name for name, _ in _mix(runs).most_common(_MOST_TESTED)]
    return steady_cuts(
        [[run.replies.get(name, 0) for run in runs] for name in names],
        [sum(run.replies.values()) for run in runs],
        least_odds_ratio=_LEAST_ODDS_RATIO,
    )


def _is_passage(before: Sequence[Served], own: Sequence[Served], after: Sequence[Served]) -> bool:
    """Whether a stretch is just the run during which one mix gave way to another."""
    old, seen, new = _mix(before), _mix(own), _mix(after)
    if len(own) > 1 or len(seen) == 1 or seen.keys() - old.keys() - new.keys():
        return False
    moves = _moves(old, new)
    riser = max(moves, key=moves.__getitem__)
    return old[riser] / old.total() < seen[riser] / seen.total() < new[riser] / new.total()


def _moves(old: Counter[str], new: Counter[str]) -> dict[str, float]:
    return {name: new[name] / new.total() - old[name] / old.total() for name in old | new}


def _change(before: Sequence[Served], first: Served, after: Sequence[Served]) -> VersionChange:
    """Describe the change from one stretch to another, which a cut puts at the run `first`."""
    # The runs beside a cut may hold a few replies from its other side.
    old, new = _mix(before[:-1] or before), _mix(after[1:] or after)
    if len(old | new) == 1:
        old, new = _mix(before), _mix(after)
    moves = _moves(old, new)
    riser, faller = max(moves, key=moves.__getitem__), min(moves, key=moves.__getitem__)
    run, at = first.run, first.began_at
    if riser not in old and (seen := [r for r in (before[-1], first) if riser in r.replies]):
        run, at = seen[0].run, seen[0].first_at[riser]
    waning = frozenset(name for name, move in moves.items() if move < 0)
    return VersionChange(run, at, describe_mix(old, faller), describe_mix(new, riser), waning)
