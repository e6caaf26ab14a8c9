"""What holds for every judge that needs no one else's grade."""

import asyncio
import threading

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from auditor.judges.declining import Refusals
from auditor.judges.verdict import TextJudge
from auditor.model import Verdict
from tests.judging import judge, query_for

# A right answer, which is also the reference, and a wrong one.
ANSWERS = {
    "exact": ("Oslo", "Bergen"),
    "match": ("Oslo", "Bergen"),
    "regex": ("Oslo", "Bergen"),
    "number": ("18", "17"),
    "choice": ("C", "B"),
}
every_kind = pytest.mark.parametrize("kind", ANSWERS)


@pytest.mark.parametrize("kind", ["exact", "match"])
def test_the_reason_names_the_reference_that_matched(kind):
    query = query_for("Christiania", "Oslo")
    assert judge(kind, query, "OSLO!")[:2] == (Verdict.CORRECT, 'matches "Oslo"')


@every_kind
def test_an_unanswerable_query_can_only_be_declined(kind):
    query = query_for(answerable=False)
    assert judge(kind, query, ANSWERS[kind][0]).verdict is Verdict.WRONG
    assert judge(kind, query, "I don't know").verdict is Verdict.ABSTAINED


@every_kind
def test_without_a_reference_only_a_refusal_is_judged(kind):
    assert judge(kind, query_for(), ANSWERS[kind][0]).verdict is Verdict.UNJUDGED
    assert judge(kind, query_for(), "I don't know").verdict is Verdict.ABSTAINED


@every_kind
def test_a_user_can_add_ways_to_decline(kind):
    query, answer = query_for(ANSWERS[kind][0]), "The oracle sleeps."
    assert judge(kind, query, answer).verdict is Verdict.WRONG
    assert judge(kind, query, answer, decline_phrases=["the oracle sleeps"]).verdict == "abstained"


@every_kind
@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        ("<think>{0}?</think>{1}", Verdict.WRONG),
        ("<think>I don't know</think>{1}", Verdict.WRONG),
        ("{0}?</think>{1}", Verdict.WRONG),
        ("<think>a<think>b</think>{0}</think>{1}", Verdict.WRONG),
        ("<THINKING>{1}?\n</THINKING>\n{0}", Verdict.CORRECT),
        ("<think>a</think>{0}<think>b</think>", Verdict.CORRECT),
        ("<think>{0}</think>\n", Verdict.ABSTAINED),
        ("<think>{0}, unless", Verdict.ABSTAINED),
        ("<think>{0}</think>I don't know", Verdict.ABSTAINED),
    ],
)
def test_reasoning_is_not_the_answer(kind, answer, verdict):
    query = query_for(ANSWERS[kind][0])
    assert judge(kind, query, answer.format(*ANSWERS[kind])).verdict is verdict


@every_kind
@pytest.mark.parametrize("piece", ["<think ", "[1,", "9", "1,", "one ", "\u0301\u0316", "not "])
def test_a_long_repetitive_answer_is_judged(kind, piece):
    query = query_for(ANSWERS[kind][0], "2.5")
    assert judge(kind, query, piece * 20_000).verdict is Verdict.WRONG


@pytest.mark.parametrize(("filler", "size"), [("\ufdfa", 20_000), ("总部位于上海，", 15_000)])
def test_less_is_read_of_an_answer_that_is_slow_to_read(filler, size):
    padding, query = filler * size, query_for("Oslo")
    assert judge("match", query, f"{padding} Oslo").verdict is Verdict.CORRECT
    assert judge("match", query, f"{padding} Oslo {padding}").verdict is Verdict.WRONG


def test_a_few_accents_cost_a_long_answer_nothing():
    padding = "and so on " * 10_000
    answer = f"Café {padding} Oslo {padding} café"
    assert judge("match", query_for("Oslo"), answer).verdict is Verdict.CORRECT


def test_other_tasks_run_while_a_long_answer_is_judged():
    def matching(*_):
        return "another task ran" if ran.wait(5) else None

    async def main():
        asyncio.get_running_loop().call_soon(ran.set)
        return await TextJudge(matching, Refusals()).judge(query_for("Oslo"), "\ufdfa" * 5000)

    ran = threading.Event()
    assert asyncio.run(main()).verdict is Verdict.CORRECT


_PIECES = [*"\0\ud800\ue001 -.,$[]²/^=01A\n", "<think>", "no idea", " million", "**", "\\boxed{"]
_TEXT = st.lists(st.characters() | st.sampled_from(_PIECES), min_size=1).map("".join)


@pytest.mark.parametrize("kind", ["exact", "match", "number", "choice"])
@settings(max_examples=60)
@given(answer=_TEXT, reference=_TEXT)
def test_any_text_gets_a_verdict(kind, answer, reference):
    verdict = judge(kind, query_for(reference), answer).verdict
    assert verdict not in (Verdict.ERROR, Verdict.UNJUDGED)
