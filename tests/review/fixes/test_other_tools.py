"""Fixes to hold-outs that other tools keep."""

import json

import pytest

from auditor.errors import InputError
from tests.holdout.test_other_tools import bedrock, lines, table

SHAPES = {
    "ragas": lambda q: {"question": q, "answer": "old", "ground_truths": ["x"]},
    "promptfoo": lambda q: {"question": q, "__expected": "x", "__expected1": "contains: x"},
    "variable": lambda q: {"body": q, "__expected": "x"},
    "langsmith": lambda q: {"inputs": json.dumps({"q": q}), "outputs": json.dumps({"a": "x"})},
    "exported": lambda q: {"input_question": q, "output_answer": "x"},
    "experiment": lambda q: {"inputs.q": q, "outputs.a": "old", "reference.a": "x"},
    "bedrock": lambda q: {"conversationTurns": [bedrock(q, "x")]},
}


@pytest.mark.parametrize(
    ("shape", "name"),
    [(s, n) for s in SHAPES for n in ("h.csv", "h.jsonl") if (s, n) != ("bedrock", "h.csv")],
)
def test_each_kind_of_fix_is_exported(desk, shape, name):
    rows = [{"id": each} | SHAPES[shape](f"{each}?") for each in "abc"]
    desk.configure((table if name == "h.csv" else lines)(*rows), name)
    desk.flag("a"), desk.accept("b", "y"), desk.add("When?", "3/4/2019"), desk.add("Who?", "Ana")

    exported = desk.put_in_place().decode()

    assert "a?" not in exported
    assert all(each in exported for each in ("b?", "c?", "also_accepted", "3/4/2019", "Ana"))


def test_an_answer_accepted_in_a_foreign_conversation_is_not_exported(desk):
    row = {"id": "a", "conversationTurns": [bedrock("A?", "x"), bedrock("B?", "x")]}
    desk.configure(lines(row), "h.jsonl", {"history": "{{history}}"})
    desk.accept("a", "y", turn=2)
    with pytest.raises(InputError, match="another tool's form"):
        desk.export()
