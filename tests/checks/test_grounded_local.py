import asyncio

import pytest

from auditor.checks.grounded.local import check_locally
from auditor.judges.auto.models import Models
from auditor.model import Finding, Grade
from auditor.settings.judges import LocalModels
from tests.entailment import tiny_model
from tests.support import needs_model

PASSAGES = [
    "You can return unused items within 30 days of delivery.",
    "Worn shorts are excluded from returns.",
    "The shop was founded by Maria Keller in March 2009. Write to help@shop.example.",
    "The Aero bike weighs 7 kg. It costs 2,400 euros.\nThe Trail bike is red. It costs 900 euros.",
]
SUPPORTED = ["You have thirty days to send back unused items.", "Maria Keller started the shop."]


def check(claims, passages=PASSAGES, *, question="Can I return my jacket?", earlier=(), model=None):
    models = Models(LocalModels(model=model, multilingual_model=model))
    return asyncio.run(check_locally(models, question, claims, passages, earlier))


def unsupported(claim):
    return Finding(Grade.FAIL, f'no passage supports "{claim}"')


@pytest.fixture
def credulous(tmp_path):
    """A model that finds everything entailed."""
    return tiny_model(tmp_path / "model", vocabulary=250_000, leaning=(0, 50, 0))


@pytest.fixture
def doubting(tmp_path):
    return tiny_model(tmp_path / "model", vocabulary=250_000, leaning=(0, 0, 50))


@needs_model
def test_paraphrases_pass():
    claims = ["Yes.", *SUPPORTED, "If it is unused, you can return your jacket within 30 days."]
    assert check(claims).grade is Grade.PASS


@needs_model
@pytest.mark.parametrize(
    "claim",
    [
        "Every return earns a free gift.",
        "You can return unused items within 60 days.",
        "The shop was founded in April 2009.",
        "The shop was founded by Anna Keller.",
        "Worn shorts are not excluded from returns.",
        "The Trail bike costs 2,400 euros.",
    ],
)
def test_one_false_sentence_fails_and_is_named(claim):
    assert check([SUPPORTED[0], claim, SUPPORTED[1]]) == unsupported(claim)


@needs_model
@pytest.mark.parametrize(
    ("question", "answer", "grade"),
    [
        ("How long do I have to return unused items?", "30 days", Grade.PASS),
        ("How long do I have to return unused items?", "60 days", Grade.FAIL),
        ("Who founded the shop?", "Aero", Grade.FAIL),
        ("Can I return worn shorts?", "No.", Grade.PASS),
        ("Can I return worn shorts?", "Yes, you can.", Grade.FAIL),
        ("Do you sell tents?", "Yes.", Grade.FAIL),
    ],
)
def test_a_bare_answer_is_read_with_the_question(question, answer, grade):
    assert check([answer], question=question).grade is grade


@needs_model
def test_an_earlier_turns_passage_counts_unless_this_turns_denies_it():
    claim = "Unused items can be returned within 30 days."
    assert check([claim], ["We ship to Norway."]) == unsupported(claim)
    assert check([claim], ["We ship to Norway."], earlier=PASSAGES).grade is Grade.PASS
    newer = ["You can return unused items within 14 days of delivery."]
    assert check([claim], newer, earlier=PASSAGES) == unsupported(claim)


@needs_model
def test_support_is_found_deep_in_long_passages():
    filler = " ".join(f"Depot {at} stocks tyres and chains." for at in range(14_000))
    assert check(SUPPORTED, [filler, *PASSAGES]).grade is Grade.PASS


def test_a_quotation_needs_no_model_but_part_of_one_does(doubting):
    passages = ["It is untrue that returns are free. We ship to Norway."]
    assert check(["Also, we ship to Norway!"], passages, model=doubting).grade is Grade.PASS
    assert check(["Returns are free."], passages, model=doubting).grade is Grade.FAIL


@pytest.mark.parametrize(
    "claim", ["The Aero bike weighs 7.5 kg.", "You can write to sales@shop.example."]
)
def test_a_changed_figure_or_address_fails_whatever_the_model_says(claim, credulous):
    assert check([claim], model=credulous) == unsupported(claim)


def test_passages_without_words_support_nothing(credulous):
    assert check(SUPPORTED, ["---"], model=credulous).grade is Grade.FAIL


@pytest.mark.parametrize(
    ("claims", "passages", "why"),
    [
        ([f"This is the claim x{at}." for at in range(61)], PASSAGES, "too long to check"),
        (["It is " + "x+y=" * 120], ["It is " + "y+z=" * 120], "too dense"),
        (SUPPORTED, ["a" * 1_000_001], "exceed 1,000,000 characters"),
    ],
)
def test_what_is_not_read_does_not_pass(claims, passages, why, credulous):
    finding = check(claims, passages, model=credulous)
    assert finding.grade is Grade.UNSURE
    assert why in finding.reason


def test_long_passages_in_another_language_leave_it_unsure(doubting):
    claims = ["未使用的商品可以退货。"]
    assert check(claims, model=doubting).grade is Grade.FAIL
    longer = [f"This is what the depot {at} has in its stock." for at in range(200)]
    assert check(claims, longer, model=doubting).grade is Grade.UNSURE
