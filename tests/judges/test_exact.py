import json

import pytest

from auditor.model import Verdict
from tests.judging import judge, judge_all, query_for
from tests.support import public_data


@pytest.mark.parametrize(
    ("reference", "answer", "correct"),
    [
        ("The Beatles", " beatles! ", True),
        ("New  York", "new\nyork", True),
        ("U.S.", "US", True),
        ("A", "a", True),
        ("*", "*", True),
        ("I don't know", "I don't know.", True),
        ("Oslo", "It is Oslo", False),
        ("two", "2", False),
        ("A", "the", False),
        ("A+", "A-", False),
        ("*", "?", False),
    ],
)
def test_the_whole_answer_is_compared(reference: str, answer: str, correct: bool) -> None:
    assert (judge("exact", query_for(reference), answer).verdict is Verdict.CORRECT) == correct


def test_dpr_gets_its_published_score() -> None:
    rows = map(json.loads, public_data("NQ_DPR.jsonl").read_bytes().splitlines())
    judged = judge_all("exact", [(query_for(*row["answer"]), row["prediction"]) for row in rows])
    results = [each.verdict is Verdict.CORRECT for each in judged]
    assert (sum(results), len(results)) == (1477, 3610)
