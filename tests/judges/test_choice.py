import pytest

from auditor.judges import unusable_reference
from tests.judging import judge, judge_all, query_for, settings_for

PLANS = ["Basic", "Pro", "Pro Plus"]
LISTED = "Which is the capital of Norway?\nA) Bergen\nB) Vitamin C\nC) Oslo\nD) Unknown\nAnswer:"


@pytest.mark.parametrize(
    "answer",
    [
        "C, since a refund takes a week",
        "After eliminating A, B and D, we are left with C.",
        "While (B) is tempting, only (C) fits.",
        "(c)",
        "Answer: C.",
        "c",
        "c) the third",
        "**C**",
        r"\boxed{\text{C}}",
        "The answer is c because it is.",
        "The correct option is (C).",
        "A refund takes a week, so C.",
        "I think C. A refund takes a week.",
        "Answer: C. A is too quick and B too slow.",
        "A) no\nB) no\nC) yes\n\nAnswer:\nC",
        "A is incorrect. B is wrong. That leaves C.",
        "It is C, not B.",
        "Between B and C, I'd pick C.",
        "Option C is correct, while B fails.",
        "C. B would be too quick.",
        "The answer is B. Wait, no: the answer is C.",
        "I'm not sure, but I think it's C.",
        "<think>The answer is A</think>C",
        "C [1]",
        "It's C. Option A is too quick.",
        "The answer to your question is C. B is too slow.",
        "A - incorrect\nC - correct",
        "答案是C",
        "정답은 C입니다",
        "In the U.S.A. it's C",
    ],
)
def test_the_chosen_letter_is_found(answer):
    pairs = [(query_for(letter), answer) for letter in "CABD"]
    assert [each.reason for each in judge_all("choice", pairs)] == [
        "chose C",
        *(f"chose C, not {letter}" for letter in "ABD"),
    ]


@pytest.mark.parametrize("answer", ["A", "a", "A.", "A is right", "It is A.", "A because it fits"])
def test_a_is_a_choice(answer):
    assert judge("choice", query_for("A"), answer).verdict == "correct"


@pytest.mark.parametrize(
    "answer",
    ["A refund takes a week.", "The answer is a refund.", "Answer: A refund", "Not A.", "A+"],
)
def test_a_as_an_article_or_ruled_out_is_no_choice(answer):
    assert judge("choice", query_for("A"), answer)[:2] == ("wrong", "names no option")


@pytest.mark.parametrize(
    "answer",
    [
        "A or C",
        "A, C",
        "a or c",
        "The answer is A or C.",
        "Answer: (A), (C)",
        "A and C are both fine",
        "A. Or maybe C.",
        "A) one\nC) three",
        "A) one C) three",
        "Either A or C is correct.",
    ],
)
def test_several_options_are_no_choice(answer):
    assert judge("choice", query_for("A"), answer)[:2] == ("wrong", "names several options: A, C")


@pytest.mark.parametrize(
    ("reference", "answer", "verdict"),
    [
        ("Pro", "Pro Plus", "wrong"),
        ("Pro", "pro-plus", "wrong"),
        ("Pro", "You need the PRO plan.", "correct"),
        ("Pro Plus", "Pro Plus, rather than Pro", "correct"),
        ("Pro", "Basic or Pro", "wrong"),
        ("Pro", "Professional", "wrong"),
        ("Pro", "B", "wrong"),
        ("B", "Pro", "correct"),
        ("Pro", "I don't know about Pro.", "abstained"),
    ],
)
def test_labels_from_the_config(reference, answer, verdict):
    assert judge("choice", query_for(reference), answer, choices=PLANS).verdict == verdict


@pytest.mark.parametrize(
    ("choices", "answer", "reason"),
    [
        (["C", "C++", "C#"], "Use C++.", "chose C++, not C"),
        (["5", "-5", "5.5", "15"], "It is -5", "chose -5, not 5"),
        (["5", "-5", "5.5", "15"], "It is 5.5.", "chose 5.5, not 5"),
        (["O", "A", "B", "AB"], "Type AB", "chose AB, not O"),
        (["spam", "not spam"], "This is not spam.", "chose not spam, not spam"),
        (["spam", "ham"], "This is not spam.", "names no option"),
        (["yes", "no"], "There is no doubt: yes", "chose yes"),
        ([True, False], "False.", "chose false, not true"),
        (["card_lost", "card_fee"], "Card lost", "chose card_lost"),
        (["京都", "東京都"], "首都は東京都です", "chose 東京都, not 京都"),
    ],
)
def test_a_label_is_not_found_inside_another(choices, answer, reason):
    reference = str(choices[0]).lower()
    assert judge("choice", query_for(reference), answer, choices=choices).reason == reason


@pytest.mark.parametrize("reference", ["C", "(c)", "Oslo", "C) Oslo"])
@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("It is Oslo.", "chose C (Oslo)"),
        ("C) Oslo", "chose C (Oslo)"),
        ("A) Bergen is wrong. C) Oslo is the capital.", "chose C (Oslo)"),
        ("Vitamin C", "chose B (Vitamin C), not C (Oslo)"),
        ("Unknown", "declined in words"),
        ("C) Bergen", "names several options: C (Oslo), A (Bergen)"),
    ],
)
def test_options_are_read_from_the_query(reference, answer, reason):
    assert judge("choice", query_for(reference, text=LISTED), answer).reason == reason


@pytest.mark.parametrize(
    ("reference", "cells", "options"),
    [
        ("Pro", {"plans": PLANS}, {}),
        ("B", {"plans": "Basic | Pro | Pro Plus"}, {}),
        ("Pro", {"plans": "Basic;Pro;Pro Plus"}, {"separator": ";"}),
        ("Pro", {"plans": '["Basic", "Pro", "Pro Plus"]'}, {}),
        ("B", {"plans": dict(zip("ABC", PLANS, strict=True))}, {}),
        ("B", dict(zip("xyz", PLANS, strict=True)), {}),
        ("1", {"plans": PLANS}, {"numbered_from": 0}),
        ("2", {"plans": PLANS}, {"numbered_from": 1}),
    ],
)
def test_options_come_from_columns(reference, cells, options):
    pairs = [(query_for(reference, **cells), answer) for answer in ("Pro", "B", "Pro Plus")]
    found = judge_all("choice", pairs, column=list(cells), **options)
    assert [each.verdict for each in found] == ["correct", "correct", "wrong"]


def test_with_nothing_else_the_references_are_the_offer():
    found = judge_all("choice", [(query_for(plan), "Pro Plus") for plan in PLANS])
    assert [each.verdict for each in found] == ["wrong", "wrong", "correct"]


def test_an_option_may_read_as_a_refusal():
    assert judge("choice", query_for("D", text=LISTED), "Unknown").verdict == "correct"


def test_y_and_n_stand_for_yes_and_no():
    pairs = [(query_for(each), "No, he was born later.") for each in "NY"]
    assert [each.verdict for each in judge_all("choice", pairs)] == ["correct", "wrong"]


def test_a_reference_that_is_not_on_offer_is_unusable():
    plans = settings_for("choice", choices=PLANS)
    assert "none of the 3 options" in unusable_reference(plans, query_for("Gold"))
    assert "none of the 3 options" in unusable_reference(plans, query_for("D"))
    assert unusable_reference(plans, query_for("pro plus")) is None
