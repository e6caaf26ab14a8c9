"""The `match` judge on public answers."""

import pytest

from benchmarks.controls import worked_arithmetic
from benchmarks.judges import JUDGES, agreement, share_accepted
from benchmarks.labelled import evouna, halves
from tests.support import public_data


@pytest.mark.slow
def test_it_agrees_with_people_on_the_held_out_half_of_evouna():
    _, held_out = halves(evouna(public_data("EVOUNA_NQ.json")))
    measured = agreement(JUDGES["match"], held_out)
    assert measured.overall >= 0.87
    assert measured.false_accepts <= 0.06


def test_substring_matching_gives_the_known_figure():
    whole = evouna(public_data("EVOUNA_NQ.json"))
    assert round(agreement(JUDGES["substring"], whole).overall, 3) == 0.812


def test_worked_arithmetic_gives_its_result_and_not_its_steps():
    results, steps = worked_arithmetic(public_data("gsm8k_test.jsonl"))
    assert share_accepted(JUDGES["match"], results[::5]) > 0.98
    assert share_accepted(JUDGES["match"], steps[::10]) < 0.02
