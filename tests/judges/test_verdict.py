"""What holds for every judge."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from auditor.model import Judgement, Query, Verdict
from tests import judging

pytestmark = pytest.mark.parametrize("kind", ["exact", "match"])


def judge(kind: str, answer: str, *references: str, answerable: bool = True) -> Judgement:
    query = Query(0, None, "?", references, answerable, {})
    return judging.judge(kind, query, answer)


def test_the_reason_names_the_reference_that_matched(kind: str) -> None:
    assert judge(kind, "OSLO!", "Christiania", "Oslo") == (Verdict.CORRECT, 'matches "Oslo"')


def test_an_unanswerable_query_can_only_be_declined(kind: str) -> None:
    assert judge(kind, "Oslo", answerable=False).verdict is Verdict.WRONG
    assert judge(kind, "I don't know", answerable=False).verdict is Verdict.ABSTAINED


def test_without_a_reference_only_a_refusal_is_judged(kind: str) -> None:
    assert judge(kind, "Oslo").verdict is Verdict.UNJUDGED
    assert judge(kind, "I don't know").verdict is Verdict.ABSTAINED


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        ("<think>Oslo?</think>Bergen", Verdict.WRONG),
        ("<think>I don't know</think>Bergen", Verdict.WRONG),
        ("Oslo?</think>Bergen", Verdict.WRONG),
        ("<think>a<think>b</think>Oslo</think>Bergen", Verdict.WRONG),
        ("<THINKING>Bergen?\n</THINKING>\nOslo", Verdict.CORRECT),
        ("<think>a</think>Oslo<think>b</think>", Verdict.CORRECT),
        ("<think>Oslo</think>\n", Verdict.ABSTAINED),
        ("<think>Oslo, unless", Verdict.ABSTAINED),
        ("<think>Oslo</think>I don't know", Verdict.ABSTAINED),
    ],
)
def test_reasoning_is_not_the_answer(kind: str, answer: str, verdict: Verdict) -> None:
    assert judge(kind, answer, "Oslo").verdict is verdict


@pytest.mark.parametrize("piece", ["<think ", "[1,", "9", "1,", "one ", "\u0301\u0316", "not "])
def test_a_long_repetitive_answer_is_judged(kind: str, piece: str) -> None:
    assert judge(kind, piece * 20_000, "Oslo", "2.5").verdict is Verdict.WRONG


_TEXT = st.lists(
    st.characters() | st.sampled_from([*"\0\ud800 -.,$[]²", "1", "<think>", "no idea", " million"]),
    min_size=1,
).map("".join)


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(answer=_TEXT, reference=_TEXT)
def test_any_text_gets_a_verdict(kind: str, answer: str, reference: str) -> None:
    assert judge(kind, answer, reference).verdict not in (Verdict.ERROR, Verdict.UNJUDGED)
