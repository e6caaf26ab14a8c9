import random

import pytest

from auditor.contracts.spells import Spells


def story(runs, blind_after=3, **options):
    """A character a run: `!` opens, `v` closes and `.` changes nothing."""
    spells, told = Spells(), ""
    for run in runs:
        was_on = spells.is_on
        spells = spells.after(blind=run == "b", blind_after=blind_after, **options)
        told += "." if spells.is_on == was_on else "!" if spells.is_on else "v"
    return told


def at_random(share, runs):
    chance = random.Random(1)
    return "".join("b" if chance.random() < share else "-" for _ in range(runs))


@pytest.mark.parametrize(
    ("blind_after", "runs", "expected"),
    [
        (3, "bb" + "-" * 30 + "bbbb----", "." * 34 + "!...v."),
        (1, "-bb--", ".!.v."),
        (9, "b" * 9, "." * 8 + "!"),
    ],
)
def test_one_outage_opens_and_closes_after_runs_in_a_row(blind_after, runs, expected):
    assert story(runs, blind_after) == expected


@pytest.mark.parametrize(
    "runs", ["bb-" * 100, "b-" * 100, ("b" + "-" * 9) * 100, at_random(0.3, 8_640)], ids=len
)
def test_outages_that_recur_page_once_and_close_when_they_stop(runs):
    assert story(runs).replace(".", "") == "!"
    assert story(runs + "-" * 100).replace(".", "") == "!v"


def test_a_rare_blind_run_never_pages():
    assert "!" not in story(at_random(0.01, 8_640))


def test_a_cause_that_comes_in_cycles_is_not_over_until_a_cycle_has_passed():
    assert story(("b" * 10 + "-" * 10) * 9, fewest_to_end=20).replace(".", "") == "!"
