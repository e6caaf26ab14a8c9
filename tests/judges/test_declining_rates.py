"""The shares that `benchmarks.refusals` measures."""

from benchmarks.refusals import declined, diver_accepted, mtrag, written
from tests.support import public_data


def test_most_wordy_refusals_are_caught_and_few_answers_with_them():
    refusals, answers = written("declines", held_out=True), written("answers", held_out=True)
    assert declined(refusals) >= 0.7 * len(refusals)
    assert declined(answers) <= 0.1 * len(answers)


def test_almost_no_real_answer_is_taken_for_a_refusal():
    turns = mtrag(public_data("mtrag_human_evaluations.json"), "ANSWERABLE", by_people=True)
    for answers in (turns, diver_accepted(public_data("diver_qa.csv"))):
        assert declined(answers) <= 0.01 * len(answers)
