"""Broken and oversized requests, and the replies that clients get."""

import json
import random

import pytest
from google.protobuf.empty_pb2 import Empty
from google.protobuf.unknown_fields import UnknownFieldSet
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceResponse
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceResponse

from auditor.errors import InputError
from auditor.ingest.otlp import (
    Piece,
    assemble,
    error_reply,
    is_whole,
    read_logs,
    read_traces,
    reply,
)
from auditor.ingest.records import Answer, TooLargeError
from tests.ingest.otlp_requests import around, chat, field, log, pairs, request, span

IDS = field(1, b"t" * 16) + field(2, b"s" * 8)
KINDS = [
    *({"gen_ai.operation.name": each} for each in ("chat", "execute_tool", "retrieval")),
    *({"openinference.span.kind": each} for each in ("LLM", "CHAIN", "TOOL", "RETRIEVER")),
    *({"langfuse.observation.type": each} for each in ("generation", "span", "tool", "guardrail")),
    *({"traceloop.span.kind": each} for each in ("workflow", "tool")),
    *({"ai.operationId": each} for each in ("ai.generateText.doGenerate", "ai.toolCall")),
    {"llm.request.type": "chat"},
]
NAMES = """
    gen_ai.input.messages gen_ai.output.messages gen_ai.usage.input_tokens gen_ai.response.id
    gen_ai.response.finish_reasons gen_ai.tool.call.arguments gen_ai.tool.call.result
    gen_ai.retrieval.documents gen_ai.prompt.0.content gen_ai.completion.0.content input.value
    output.value llm.input_messages.0.message.role retrieval.documents.0.document.content metadata
    langfuse.observation.input langfuse.observation.output langfuse.observation.usage_details
    traceloop.entity.input traceloop.entity.output ai.prompt ai.response.text ai.response.toolCalls
    ai.toolCall.args session.id error.type plan gen_ai.evaluation.name gen_ai.evaluation.score.value
"""
KEYS = "role content parts type text message messages choices tool_calls function name arguments id"
LEAVES = ["user", "assistant", "tool", "text", "tool_call", "tool_result", "thumbs", "", "\ud800\0"]
LEAVES += [None, True, -1, 7, 10**30, float("nan"), float("inf"), "{", '{"a": NaN}']
JSON = st.recursive(
    st.sampled_from(LEAVES),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner)
    ),
    max_leaves=8,
)

TOOL_CALL = {"type": "tool_call", "name": "f", "arguments": "[" * 6_000}


def attribute(name, value):
    return field(9, field(1, name.encode()) + field(2, field(1, json.dumps(value).encode())))


def check(batch):
    """Assert that whatever was read can be masked, stored and assembled."""
    masked = [piece.with_text(str.strip) for piece in batch.pieces]
    stored = json.dumps([each.to_fields() for each in masked], ensure_ascii=False, allow_nan=False)
    pieces = [Piece.from_fields(each) for each in json.loads(stored.encode())]
    assert pieces == masked
    answer = assemble(pieces)
    assert is_whole(pieces) == is_whole(pieces[::-1] * 2)
    if isinstance(answer, Answer):
        assert isinstance(answer.query, str) and len(answer.id) == 32
        assert answer.answer is None or answer.answer in [piece.answer for piece in pieces]
        assert json.dumps(answer, ensure_ascii=False, allow_nan=False).encode()
    return answer


@settings(
    max_examples=150,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(st.lists(JSON, min_size=1, max_size=4), st.integers(0, 2**32))
def test_any_value_in_any_attribute_is_read_without_loss_of_the_batch(values, seed):
    choose = random.Random(seed).choice
    values += [json.dumps(each) for each in values]
    spans = [
        span(n, {name: choose(values) for name in NAMES.split() if choose((0, 1))} | choose(KINDS))
        | {"parentSpanId": f"{choose(range(5)):016x}"}
        for n in range(1, 5)
    ]
    batch = read_traces(request(spans, is_json=True), is_json=True, columns=["plan"])
    assert all("score" in each.problem or "feedback" in each.problem for each in batch.refused)
    check(batch)
    events = ("gen_ai.user.message", "gen_ai.tool.message", "gen_ai.choice")
    logs = [log(name, body=choose(values)) for name in events]
    check(read_logs(request(logs, is_json=True, is_logs=True), is_json=True))


@pytest.mark.parametrize("is_json", [True, False])
@pytest.mark.parametrize("read", [read_traces, read_logs])
def test_mutated_bytes_are_read_or_refused(read, is_json):
    if read is read_logs:
        records = [log("", chat()), log("gen_ai.choice", body={"message": {"content": "A"}})]
    else:
        records = [span(1, chat(), 2, events=[{"attributes": pairs({"a": [1.5]})}]), span(2)]
    whole = request(records, is_json=is_json, is_logs=read is read_logs)
    rng, outcomes = random.Random(16), set()
    for _ in range(1_500):
        body = bytearray(whole)
        at = rng.randrange(len(body))
        body[at : at + rng.choice((0, 1, 1, 1, 9))] = rng.randbytes(rng.choice((0, 1, 1, 1)))
        try:
            outcomes.add(type(check(read(bytes(body), is_json=is_json))))
        except InputError:
            outcomes.add(InputError)
    assert {Answer, InputError} <= outcomes


def test_any_field_of_the_wrong_type_is_read_or_refused():
    records = [span(1, chat() | {"a": [{"b": 1}]}, error="x", events=[{"name": "e"}], flags=1)]
    whole, outcomes = json.loads(request(records, is_json=True)), set()

    def spoil(owner):
        for key in list(owner) if isinstance(owner, dict) else range(len(owner)):
            right = owner[key]
            for owner[key] in (None, True, -1, 1e308, float("nan"), "x", [], [[]], {}, {"a": 1}):
                try:
                    batch = read_traces(json.dumps(whole).encode(), is_json=True)
                    outcomes.add("refused" if batch.refused else type(check(batch)))
                except InputError:
                    outcomes.add(InputError)
            owner[key] = right
            if isinstance(right, dict | list):
                spoil(right)

    spoil(whole)
    assert {Answer, InputError, "refused"} <= outcomes


@pytest.mark.parametrize("is_json", [True, False])
def test_a_span_without_a_valid_id_is_refused_by_its_index(is_json):
    spans = [span(1, chat(), traceId=each) for each in ("00" * 16, "ab" * 16, "ab", "")]
    batch = read_traces(request(spans, is_json=is_json), is_json=is_json)
    assert ([each.at for each in batch.refused], len(batch.pieces)) == ([0, 2, 3], 1)


def test_a_span_that_is_corrupt_or_nests_too_deep_does_not_lose_its_batch():
    value = b""
    for _ in range(500):
        value = field(5, field(1, value))
    deep, not_utf8 = IDS + field(9, field(2, value)), IDS + field(5, b"\xff")
    batch = read_traces(around(deep, not_utf8, IDS), is_json=False)
    assert ([each.at for each in batch.refused], len(batch.pieces)) == ([0, 1], 1)


@pytest.mark.parametrize(
    ("body", "is_json"),
    [
        (b'{"resourceSpans": []}', False),
        (around(IDS)[:-1], False),
        (around(IDS), True),
        (b"[" * 100_000, True),
        (b"[]", True),
        (b'{"resourceLogs": []}', True),
    ],
    ids=range(6),
)
def test_a_body_that_is_no_export_request_is_an_input_error(body, is_json):
    with pytest.raises(InputError):
        read_traces(body, is_json=is_json)


def test_an_empty_request_is_an_empty_batch():
    assert read_traces(b"", is_json=False) == read_logs(b"{}", is_json=True) == ([], [], [])


@pytest.mark.parametrize(
    "build",
    [
        lambda: field(1, field(2, field(2, b"") * 4_000_000)),
        lambda: around(IDS + field(9, b"") * 4_000_000),
        lambda: around(*[IDS + field(11, b"") * 100_000] * 40),
        lambda: around(*[IDS + field(9, field(2, field(5, field(1, b"") * 100_000)))] * 40),
        lambda: around(*[IDS + attribute("gen_ai.input.messages", [{}] * 70_000)] * 10),
        lambda: around(*[IDS + attribute("gen_ai.output.messages", [TOOL_CALL])] * 70),
    ],
    ids=["spans", "attributes", "events", "values", "embedded", "arguments"],
)
def test_a_body_that_would_inflate_is_too_large(build):
    with pytest.raises(TooLargeError):
        read_traces(build(), is_json=False)


def test_replies_are_in_the_encoding_of_the_request():
    assert [reply("logs", 0, "", is_json=each) for each in (True, False)] == [b"{}", b""]
    partly = {"rejectedSpans": "2", "errorMessage": "é"}
    assert json.loads(reply("traces", 2, "é", is_json=True)) == {"partialSuccess": partly}
    spans = ExportTraceServiceResponse.FromString(reply("traces", 2, "é", is_json=False))
    assert spans.partial_success.rejected_spans == 2
    logs = ExportLogsServiceResponse.FromString(reply("logs", 0, "é", is_json=False))
    assert logs.partial_success.error_message == "é"
    assert json.loads(error_reply("No.", is_json=True)) == {"message": "No."}
    (message,) = UnknownFieldSet(Empty.FromString(error_reply("No.", is_json=False)))
    assert (message.field_number, message.data) == (2, b"No.")
