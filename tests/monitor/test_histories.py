"""The whole monitor, through random histories whose shares stay clear of every threshold."""

import random
from collections import Counter

import pytest

from auditor.contracts.contract import Contract
from auditor.contracts.paging import Move, Rule
from auditor.contracts.rates import FALSIFICATION_RATE
from auditor.model import BLINDNESS, Scope, Topic
from benchmarks.monitored import Monitored, Target
from tests.support import seeds

CONTRACT = Contract(FALSIFICATION_RATE, "max", 0.05)
BREACH = Topic.breach(Scope(FALSIFICATION_RATE))
RULES = (Rule(), Rule(budget_trials=864_000))
SETTLING_RUNS, STEADY_RUNS = 45, 25


def any_target(chance, is_fixed):
    return Target(
        wrong=chance.choice([0, 0.01, 0.01, 0.3, 0.7]),
        failing=chance.choice([0, 0, 0.01, 0.01, 0.12, 0.3]),
        declining=chance.choice([0, 0, 0, 0.3]),
        cached=chance.choice([0, 0, 0, 0.3, 1]),
        down=chance.choice([0] * 6 + [0.6, 1]),
        is_fixed=is_fixed,
    )


def play(audit, target, runs, chance):
    """Gives what changed, in order."""
    changes = []
    for _ in range(runs):
        if chance.random() < 0.1:
            audit.restart()
        changes += audit.run(target)
    return changes


def check_history(seed):
    chance = random.Random(seed)
    audit = Monitored(CONTRACT, chance.choice(RULES), pool=chance.choice([200, 400]), seed=seed)
    is_fixed = chance.random() < 0.5
    for _ in range(4):
        target, was_open = any_target(chance, is_fixed), BREACH in audit.paging
        if chance.random() < 0.3:
            audit.edit(chance.choice([0.04, 0.05, 0.08]))
        settling = play(audit, target, SETTLING_RUNS, chance)
        steady = play(audit, target, STEADY_RUNS, chance)
        story = seed, target, [(str(c.topic), c.transition[:2]) for c in settling + steady]

        opened = Counter(c.topic for c in settling + steady if c.transition.move is Move.OPENS)
        assert opened[BREACH] <= 1, story
        # Outages at random may begin just as a single one does, with clear runs after it.
        assert opened[BLINDNESS] <= (2 if 0 < target.down < 1 else 1), story
        early, late = (
            [c.topic for c in each if c.transition.move is not Move.CLOSES]
            for each in (settling, steady)
        )
        assert all((early + late).count(topic) == 1 for topic in late), story

        sees_model = target.down < 1 and target.cached < 1
        cant_vouch = not sees_model or target.down or target.failing > 0.05
        assert (BLINDNESS in audit.paging) == bool(cant_vouch), story
        if target.wrong > 0.05 if sees_model else was_open:
            assert BREACH in audit.paging, story
        elif sees_model and not target.declining and not (is_fixed and target.failing > 0.05):
            assert BREACH not in audit.paging, story


@seeds(12, quick=2)
def test_a_lasting_fault_ends_open_a_recovery_closed_and_a_steady_state_pages_once(seed):
    check_history(seed)


@pytest.mark.slow
@pytest.mark.parametrize("lifetime", [25, 35, 45])
def test_one_regression_behind_a_cache_that_expires_pages_once_for_each(lifetime):
    audit = Monitored(CONTRACT, Rule(), pool=1_000, seed=lifetime)
    changes = [
        each
        for wrong, runs in ((0.01, 40), (0.3, 160))
        for _ in range(runs)
        for each in audit.run(Target(wrong=wrong, cached=1, cached_for=lifetime))
    ]
    assert [(each.topic, each.transition.move) for each in changes] == [
        (BLINDNESS, Move.OPENS),
        (BREACH, Move.OPENS),
    ]
