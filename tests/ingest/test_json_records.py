import math
from collections.abc import Mapping

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter

from auditor.errors import InputError
from auditor.ingest.json_records import USUAL_NAMES, read_answers, read_feedback
from auditor.ingest.records import Answer, Feedback, TooLargeError
from auditor.model import MAX_PASSAGE_CHARS, MAX_PASSAGES, MAX_TOOL_CALLS, ToolCall, Verdict

PLAIN = {"id": "1", "query": "q", "answer": "a"}
NOON = 1_704_110_400
CALL = {"id": "c", "type": "function", "function": {"name": "find", "arguments": '{"n": 1}'}}


def read(**fields):
    (answer,), _ = read_answers([PLAIN | fields])
    return answer


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"unknown": [1]}, {}),
        ({"id": 7}, {"id": "7"}),
        ({"id": 7.0}, {"id": "7"}),
        ({"id": None, "response_id": "r"}, {"id": "r"}),
        ({"query": None, "Question": "why"}, {"query": "why"}),
        ({"question": "other"}, {}),
        ({"query": [{"role": "user", "content": "hi"}]}, {"query": "hi"}),
        ({"answer": {"role": "assistant", "content": "hi"}}, {"answer": "hi"}),
        ({"answer": 0}, {"answer": "0"}),
        ({"answer": ""}, {"answer": ""}),
        ({"time": "2024-01-01T13:00:00+01:00"}, {"time": NOON}),
        ({"time": "2024-01-01 12:00:00"}, {"time": NOON}),
        ({"time": NOON * 1000}, {"time": NOON}),
        ({"timestamp": str(NOON)}, {"time": NOON}),
        ({"time": "0001-01-01T00:00:00+05:00"}, {}),
        ({"time": 9e10}, {}),
        ({"time": "yesterday"}, {}),
        ({"sessionId": 5}, {"session": "5"}),
        ({"session": ""}, {}),
        ({"context": "p"}, {"context": ("p",)}),
        ({"context": ["p", {"text": "r", "score": 1}, None]}, {"context": ("p", "r")}),
        ({"cachehit": False}, {"cache_hit": False}),
        ({"cache_hit": "HIT"}, {"cache_hit": True}),
        ({"latency": 2}, {"latency_s": 2}),
        ({"latency": "250 ms"}, {"latency_s": 0.25}),
        ({"latency_ms": "1,250.0"}, {"latency_s": 1.25}),
        ({"latency_s": "0,85"}, {"latency_s": 0.85}),
        ({"latency_s": "1.250"}, {"latency_s": 1.25}),
        ({"tokens": "1.200"}, {"tokens": 1200}),
        ({"tokens": {"prompt_tokens": 1, "total_tokens": 3}}, {"tokens": 3}),
        ({"usage": {"input_tokens": 1, "output_tokens": 3}}, {"tokens": 4}),
        ({"error": False}, {}),
        ({"error": True}, {"error": "the service reported an error"}),
        ({"answer": None, "error": {"message": "down"}}, {"answer": None, "error": "down"}),
        ({"verdict": "Incorrect"}, {"verdict": Verdict.WRONG}),
        ({"verdict": "I don't know"}, {"verdict": Verdict.ABSTAINED}),
        ({"verdict": "unsure"}, {}),
        ({"abstained": True}, {"abstained": True}),
        ({"trace_id": "t", "response_id": "r"}, {"aliases": ("t", "r")}),
        ({"columns": {"a": 1, "b": True, "c": None}}, {"columns": {"a": "1", "b": "true"}}),
        (
            {"answer": None, "tool_calls": [CALL | {"result": "ok"}]},
            {"answer": None, "tool_calls": (ToolCall("find", {"n": 1}, "ok", "c"),)},
        ),
    ],
)
def test_a_field_is_read_wherever_its_meaning_is_clear(fields, expected):
    assert read(**fields) == Answer("1", "q", "a")._replace(**expected)


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("id", None),
        ("id", True),
        ("id", "secret" * 50),
        ("query", None),
        ("answer", None),
        ("answer", {"secret": 1}),
        ("cache_hit", "secret"),
        ("latency_s", math.inf),
        ("latency_s", math.nan),
        ("latency_s", -1),
        ("latency_s", 10**400),
        ("latency_s", "1,250"),
        ("tokens", 2**31),
        ("tokens", {"input": 2**30, "output": 2**30}),
        ("tokens", {"secret": 1}),
        ("tool_calls", [{"arguments": "secret"}]),
        ("verdict", "secret"),
        ("columns", "secret"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_bad_record_is_refused_by_its_index_and_field(field, value):
    answers, (refused,) = read_answers([PLAIN, PLAIN | {field: value}, PLAIN])
    assert (len(answers), refused.at) == (2, 1)
    assert f"`{field}`" in refused.problem
    assert "secret" not in refused.problem


def test_excess_evidence_is_cut():
    answer = read(context=["p"] * 500, tool_calls=[CALL] * 500)
    assert (len(answer.context), len(answer.tool_calls)) == (MAX_PASSAGES, MAX_TOOL_CALLS)
    assert sum(map(len, read(context=["p" * 300_000] * 3).context)) == MAX_PASSAGE_CHARS


def test_arguments_that_would_inflate_are_refused():
    with pytest.raises(TooLargeError):
        read(tool_calls=[{"name": "f", "arguments": "[" + "[]," * 500_000 + "0]"}])


@pytest.mark.parametrize("reader", [read_answers, read_feedback])
def test_a_batch_is_a_short_list_or_one_object(reader):
    assert len(reader(PLAIN | {"thumbs": "up"})[0]) == 1
    assert [each.at for each in reader([1, None])[1]] == [0, 1]
    with pytest.raises(InputError, match="no list"):
        reader("text")
    with pytest.raises(TooLargeError):
        reader([PLAIN] * 10_001)


def test_thumbs_are_read_and_a_star_rating_is_not_guessed():
    thumbs = ["UP", "👍🏽", 1, "Down", "👎", "thumbs-down", -1, 0, 4, None]
    taken, refused = read_feedback([{"id": 1, "thumbs": t, "comment": "c"} for t in thumbs])
    assert taken == [Feedback("1", False, "c")] * 3 + [Feedback("1", True, "c")] * 5
    assert [each.at for each in refused] == [8, 9]


KEYS = st.sampled_from([*USUAL_NAMES, "name", "function", "role", "content", "text", "total"])
LEAVES = (
    st.none() | st.booleans() | st.integers() | st.floats() | st.text("10,.e- ms{a", max_size=8)
)
VALUES = st.recursive(
    LEAVES, lambda v: st.lists(v, max_size=2) | st.dictionaries(KEYS, v, max_size=3), max_leaves=4
)
ANSWERS, FEEDBACK = (
    TypeAdapter(list[tuple[*kind.__annotations__.values()]]) for kind in (Answer, Feedback)
)


@settings(max_examples=150)
@given(VALUES)
def test_any_value_in_any_field_is_refused_or_read_as_its_declared_type(value):
    batch = [PLAIN | {"thumbs": "up", role: value} for role in USUAL_NAMES]
    for reader, declared in ((read_answers, ANSWERS), (read_feedback, FEEDBACK)):
        taken, refused = reader(batch)
        assert len(taken) + len(refused) == len(batch)
        plain = [tuple(dict(v) if isinstance(v, Mapping) else v for v in each) for each in taken]
        assert declared.validate_python(plain, strict=True) == plain
