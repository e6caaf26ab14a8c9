"""When a change of version is named, in seeded runs."""

import random
from collections import Counter

import pytest

from auditor.stats.mixes import Served, version_changes


def history(*spells, size=100, seed=0):
    """Each spell is a number of runs, and the weight of each version in them."""
    draw = random.Random(seed).choices
    mixes = [mix for runs, mix in spells for _ in range(runs)]
    drawn = [Counter(draw([*mix], [*mix.values()], k=size)) for mix in mixes]
    return [Served(run, replies, dict.fromkeys(replies, run)) for run, replies in enumerate(drawn)]


def named(*spells, **options):
    return [(c.run, c.before, c.after) for c in version_changes(history(*spells, **options))]


@pytest.mark.parametrize("size", [1, 10, 100])
@pytest.mark.parametrize("weights", [(1, 1), (95, 5), (999, 1), (5, 3, 1, 1), [1] * 200])
def test_a_steady_mix_is_no_change(weights, size):
    mix = {f"v{number}": weight for number, weight in enumerate(weights)}
    for seed in range(10):
        assert named((2 + 5 * seed, mix), size=size, seed=seed) == []


def test_a_slight_drift_is_no_change():
    assert named((20, {"a": 5, "b": 5}), (20, {"a": 6, "b": 4})) == []


@pytest.mark.parametrize("size", [10, 100])
def test_a_brief_release_and_its_rollback_are_both_named(size):
    found = named((20, {"a": 1}), (1, {"b": 1}), (20, {"a": 1}), size=size)
    assert found == [(20, "a", "b"), (21, "b", "a")]


@pytest.mark.parametrize("share", [3, 50, 97])
def test_a_change_in_the_course_of_a_run_is_named_once(share):
    passage = {"a": 100 - share, "b": share}
    assert named((5, {"a": 1}), (1, passage), (5, {"b": 1})) == [(5, "a", "b")]


@pytest.mark.parametrize(
    ("old", "new", "leader"),
    [
        ({"a": 1}, {"a": 95, "b": 5}, "a"),
        ({"a": 95, "b": 5}, {"a": 5, "b": 95}, "b"),
        ({"a": 2, "b": 1}, {"c": 2, "d": 1}, "c"),
        ({"a": 2, "b": 1}, {"a": 2, "c": 1}, "a"),
    ],
)
def test_a_change_of_mix_is_named_with_its_shares(old, new, leader):
    [(run, _, after)] = named((20, old), (10, new))
    shares = dict(part.split("% ")[::-1] for part in after.split(" + "))
    assert (run, next(iter(shares)), shares.keys()) == (20, leader, new.keys())
    assert int(shares[leader]) == pytest.approx(100 * new[leader] / sum(new.values()), abs=4)
