import pytest

from auditor.errors import AskError
from auditor.judges import unusable_reference
from tests.judging import judge, query_for, settings_for


@pytest.mark.parametrize(
    ("reference", "answer", "judgement"),
    [
        (r"\b(30|thirty) days", "Within 30 days.", ("correct", 'the pattern finds "30 days"')),
        (r"\b30 days", "Within 130 days.", ("wrong", "the pattern is not found")),
        ("Oslo", "oslo", ("wrong", "the pattern is not found")),
        ("^Oslo$", "<think>hm</think>\nOslo\n", ("correct", 'the pattern finds "Oslo"')),
        ("Oslo", "I have no information on Oslo.", ("abstained", "declined in words")),
        ("I don't know", "I don't know.", ("correct", 'the pattern finds "I don\'t know"')),
    ],
)
def test_the_reference_is_the_pattern(reference, answer, judgement):
    assert judge("regex", query_for(reference), answer)[:2] == judgement


def test_case_can_be_ignored():
    assert judge("regex", query_for("Oslo"), "OSLO", ignore_case=True).verdict == "correct"


@pytest.mark.parametrize(
    ("answer", "judgement"),
    [
        ("City: Bergen\nCity: OSLO.", ("correct", 'extracted "OSLO."')),
        ("City: Oslo\nCity: Bergen", ("wrong", 'extracted "Bergen", which is no reference')),
        ("City: near Oslo", ("wrong", 'extracted "near Oslo", which is no reference')),
        ("Oslo", ("wrong", "the pattern is not found")),
    ],
)
def test_a_group_extracts_the_last_answer(answer, judgement):
    assert judge("regex", query_for("(", "Oslo"), answer, pattern="City: (.*)")[:2] == judgement


def test_a_pattern_without_a_group_must_be_found():
    assert judge("regex", query_for("x"), "See KB-12", pattern=r"KB-\d+").verdict == "correct"
    assert judge("regex", query_for("x"), "x", pattern=r"KB-\d+").verdict == "wrong"


def test_a_catastrophic_pattern_fails_the_judge():
    with pytest.raises(AskError, match="timeout: the pattern needs over"):
        judge("regex", query_for("^(a|aa)+$"), "a" * 80 + "!", timeout="50ms")


@pytest.mark.parametrize(
    ("reference", "problem"),
    [("(Oslo", "missing )"), ("(a{999}){999}", "repeats multiply"), ("(" * 5000, "nested")],
)
def test_a_broken_pattern_is_unusable(reference, problem):
    assert problem in unusable_reference(settings_for("regex"), query_for(reference))
    assert unusable_reference(settings_for("regex", pattern="(.*)"), query_for(reference)) is None
