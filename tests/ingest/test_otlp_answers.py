"""How the spans and events of a trace become one answer."""

import json

import pytest

from auditor.ingest.otlp import Piece, Textless, assemble, is_whole, read_logs
from auditor.model import MAX_PASSAGE_CHARS, MAX_PASSAGES, MAX_TOOL_CALLS, ToolCall
from tests.ingest.otlp_requests import (
    EPOCH_S,
    TRACE,
    answer_of,
    chat,
    log,
    pairs,
    pieces_of,
    request,
    said,
    span,
)

DETAILS = "gen_ai.client.inference.operation.details"
ROOT = span(9, during=(0, 10))


def inference(kind, given=None, returned=None, **more):
    values = {"input.value": given, "output.value": returned}
    texts = {
        key: each if isinstance(each, str) else json.dumps(each) for key, each in values.items()
    }
    return {"openinference.span.kind": kind} | {k: texts[k] for k in values if values[k]} | more


def logged(*records):
    return read_logs(request(records, is_json=False, is_logs=True), is_json=False)


def test_the_root_gives_the_time_and_the_latency():
    answer = answer_of(span(1, chat(id="r1"), 9), ROOT)
    assert (answer.id, answer.time, answer.latency_s) == (TRACE, EPOCH_S, 10)
    assert answer.aliases == ("r1", f"{1:016x}", f"{9:016x}")


def test_spans_that_say_nothing_give_no_piece_and_roots_are_not_telling():
    quiet = span(1, {"http.request.header.cookie": "x"}, 9)
    pieces = pieces_of(quiet, span(2, {"session.id": "s"}, 9), span(3, parent=8, flags=0x301))
    assert [(each.is_root, each.is_telling) for each in pieces] == [(False, False), (True, False)]
    assert assemble(pieces) is None and assemble([]) is None


@pytest.mark.parametrize(
    "attributes",
    [
        {"gen_ai.operation.name": "embeddings", "gen_ai.usage.input_tokens": 4},
        {"llm.request.type": "embedding", "gen_ai.prompt.0.content": "a"},
        {"ai.operationId": "ai.embed.doEmbed", "gen_ai.usage.output_tokens": 0},
        {"langfuse.observation.type": "embedding", "langfuse.observation.input": "a"},
        inference("EMBEDDING", "a", "b"),
    ],
)
def test_an_embedding_is_no_answer(attributes):
    assert answer_of(span(1, attributes)) is None


def test_the_root_says_what_was_asked_and_returned_despite_a_later_grader():
    answer = answer_of(
        span(1, chat("Context... Why?", "Because.", model="big"), 9),
        span(2, chat("Is this safe?", "SAFE", model="small"), 9, (3, 4)),
        span(9, inference("CHAIN", {"question": "Why?"}, {"answer": "Because."}), during=(0, 5)),
    )
    assert answer[1:3] == ("Why?", "Because.")
    assert (answer.version, answer.tokens) == ("big", 10)


def test_a_call_inside_a_guardrail_is_not_the_answer():
    grading = span(2, chat("Safe?", "SAFE"), 7, (4, 5)), span(3, inference("GUARDRAIL"), 9, (3, 6))
    assert answer_of(span(1, chat(), 9), *grading, ROOT)[1:3] == ("Why?", "Because.")


def test_a_chain_under_a_web_request_counts_and_a_step_beside_the_call_does_not():
    beside = span(2, inference("CHAIN", "docs", "formatted"), 9, (0, 1))
    assert answer_of(beside, span(1, chat(), 9), ROOT)[1:3] == ("Why?", "Because.")
    chain = span(3, inference("CHAIN", "Q", "A"), 9, (0.5, 3))
    assert answer_of(beside, span(1, chat(), 7), chain, ROOT)[1:3] == ("Q", "A")


def test_a_search_tells_the_question_in_a_stuffed_prompt_but_keywords_do_not():
    search = span(2, inference("RETRIEVER", "Why?", ["Doc."]), 9, (0, 0.5))
    stuffed = answer_of(search, span(1, chat("Use: Doc.\nQ: Why?"), 9), ROOT)
    assert (stuffed.query, stuffed.context) == ("Why?", ("Doc.",))
    assert answer_of(search, span(1, chat("Tell me. Why?"), 9), ROOT).query == "Tell me. Why?"


def test_a_cached_answer_needs_no_model_call():
    assert answer_of(span(1, inference("CHAIN", "Q", "A")))[1:3] == ("Q", "A")


def test_a_stream_that_the_root_could_not_record_is_not_the_answer():
    root = span(9, inference("CHAIN", "Q", "<generator object ask at 0x7f00>"), during=(0, 5))
    assert answer_of(span(1, chat(), 9), root).answer == "Because."


def test_a_failure_is_an_error_unless_a_retry_succeeds():
    failed = span(1, chat(answer=None), 9, error="429")
    answer = answer_of(failed, ROOT)
    assert (answer.query, answer.answer, answer.error) == ("Why?", None, "429")
    assert is_whole(pieces_of(failed, ROOT))
    assert answer_of(failed, span(2, chat(), 9, (3, 4)), ROOT).error is None
    assert answer_of(span(2, chat(), 9), span(9, during=(0, 5), error="500")).error == "500"


def test_a_failed_call_waits_for_a_question_that_comes_as_a_log():
    pieces = pieces_of(span(1, chat(None, None), error="timeout"))
    assert not is_whole(pieces) and isinstance(assemble(pieces), Textless)
    pieces += logged(log("gen_ai.user.message", body={"content": "Why?"})).pieces
    assert is_whole(pieces) and assemble(pieces).error == "timeout"


def test_a_refusal_or_a_filter_abstains_and_an_empty_reply_is_kept():
    assert answer_of(span(1, chat(answer=None, finish_reasons=["content_filter"]))).abstained
    choice = {"message": {"role": "assistant", "content": None, "refusal": "No."}}
    refused = answer_of(span(1, inference("LLM", "Why?", {"choices": [choice]})))
    assert (refused.answer, refused.abstained) == ("No.", True)
    assert answer_of(span(1, chat(answer=""))).answer == ""


@pytest.mark.parametrize("parent", [2, 9])
def test_a_call_that_two_instrumentations_record_counts_once(parent):
    answer = answer_of(span(1, chat(), parent, (2, 3)), span(2, chat(), 9, (1, 4)), ROOT)
    assert (answer.answer, answer.tokens) == ("Because.", 5)


def test_a_long_chat_that_overflowed_the_attributes_is_read_from_the_whole_values():
    turns = [{"role": role, "content": f"{role} {n}"} for n in range(99) for role in ("ai", "user")]
    kept = {
        "llm.input_messages.1.message.role": "user",
        "llm.input_messages.1.message.content": "user 0",
    }
    response = {"id": "r", "model": "m", "choices": [{"message": {"content": "Last."}}]}
    answer = answer_of(span(1, inference("LLM", {"messages": turns}, response, **kept)))
    assert (answer.query, answer.answer, answer.version) == ("user 98", "Last.", "m")


def test_only_the_last_turns_tool_calls_count():
    def turn(question, number):
        use = {"type": "tool_use", "id": f"t{number}", "name": "find", "input": {"n": number}}
        result = {"type": "tool_result", "tool_use_id": f"t{number}", "content": "found"}
        contents = ("user", question), ("assistant", [use]), ("user", [result])
        return [{"role": role, "content": content} for role, content in contents]

    given = {"messages": turn("Old?", 1) + turn("New?", 2)}
    answer = answer_of(span(1, inference("LLM", given, "Done.")))
    assert (answer.query, answer.tool_calls) == (
        "New?",
        (ToolCall("find", {"n": 2}, "found", "t2"),),
    )


def test_a_tools_span_gives_the_result_and_a_lone_request_for_a_tool_is_no_answer():
    part = {"type": "tool_call", "id": "c", "name": "find", "arguments": {"n": 1}}
    asking = chat() | {"gen_ai.output.messages": [{"role": "assistant", "parts": [part]}]}
    tool = span(2, inference("TOOL", "1", "found", **{"tool.name": "find"}), 9, (2, 3))
    answer = answer_of(span(1, asking, 9), tool, span(3, chat(), 9, (3, 4)), ROOT)
    assert answer.tool_calls == (ToolCall("find", {"n": 1}, "found", "c"),)
    assert answer_of(span(1, asking)) is None


@pytest.mark.parametrize(
    ("attributes", "setting"),
    [
        (inference("LLM", "__REDACTED__", "Because."), "OPENINFERENCE_HIDE_INPUTS"),
        (inference("LLM", "Why?", "__REDACTED__"), "OPENINFERENCE_HIDE_OUTPUTS"),
        (inference("LLM", '{"messages": [{"role": "system", "content": "cut', "A"), "OPENINF"),
        (chat("redacted-by-litellm", "redacted-by-litellm"), "CAPTURE_MESSAGE_CONTENT"),
        ({"llm.request.type": "chat"}, "TRACELOOP_TRACE_CONTENT=true"),
        (chat(None, None) | {"gen_ai.is_streaming": False}, "TRACELOOP_TRACE_CONTENT=true"),
        ({"ai.operationId": "ai.streamText.doStream"}, "recordInputs"),
        ({"langfuse.observation.type": "generation"}, "capture_input"),
    ],
)
def test_a_call_without_text_names_its_clients_setting(attributes, setting):
    assert setting in answer_of(span(1, attributes)).remedy


def test_events_with_the_same_time_give_the_last_question():
    events = [log("gen_ai.user.message", body={"content": text}) for text in ("Z?", "M?", "A?")]
    choices = [
        log("gen_ai.choice", body={"index": n, "message": {"content": f"No. {n}"}}) for n in (0, 1)
    ]
    pieces = logged(*events, *choices).pieces
    assert not is_whole(pieces)
    assert assemble(pieces[::-1])[1:3] == ("A?", "No. 0")


def test_text_in_a_spans_events_is_read():
    events = [{"name": DETAILS, "attributes": pairs(chat())}]
    assert answer_of(span(1, chat(None, None), events=events))[1:3] == ("Why?", "Because.")


def test_an_event_without_a_trace_is_an_answer_if_it_has_both_halves():
    whole = [log(DETAILS, chat(id=name), traceId="", spanId="") for name in "ab"]
    half = log("gen_ai.user.message", body={"content": "Why?"}, traceId="")
    records = *whole, log("", body="an ordinary line", traceId=""), half
    batch = logged(*records)
    assert [each.at for each in batch.refused] == [3] and batch == logged(*records)
    assert len({assemble([each]).id for each in batch.pieces if is_whole([each])}) == 2


@pytest.mark.parametrize(
    "attributes",
    [
        {"plan": "pro"},
        {"langfuse.trace.metadata.plan": "pro"},
        {"traceloop.association.properties.plan": "pro"},
        {"ai.telemetry.metadata.plan": "pro"},
        {"metadata": '{"plan": "pro", "key": "SECRET"}'},
    ],
)
def test_a_column_comes_from_any_span_before_the_resource(attributes):
    spans = span(1, chat() | attributes | {"other": "SECRET"}, 9), ROOT
    pieces = pieces_of(*spans, columns=["plan", "zone", "x"], resource={"plan": "free", "zone": 3})
    assert assemble(pieces).columns == {"plan": "pro", "zone": "3"}
    assert "SECRET" not in repr(pieces)


def test_with_text_reaches_all_of_the_users_text():
    given = {"to": ["jo"], "phone": 4155550123, "n": 2}
    spans = (
        span(2, inference("RETRIEVER", "jo", ["jo"]), 9),
        span(3, inference("TOOL", given, "jo", **{"tool.name": "mail"}), 9),
        span(1, chat("jo", "jo") | {"a": "jo"}, 9, (3, 4), error="jo"),
    )
    pieces = pieces_of(*spans, columns="ab", resource={"b": "jo"})
    masked = [piece.with_text(lambda _: '"x') for piece in pieces]
    assert "jo" not in json.dumps([piece.to_fields() for piece in masked])
    assert assemble(masked).tool_calls[0].arguments == {"to": ['"x'], "phone": '"x', "n": 2}


def test_the_stored_form_is_compact_and_ignores_later_fields():
    fields = {"service": "", "trace": TRACE, "kind": "model", "query": "", "tokens": 0}
    assert Piece.from_fields(fields | {"later": 1}).to_fields() == fields


def test_an_answer_is_bounded():
    long = "x" * 200_000
    searches = [
        span(10 + n, inference("RETRIEVER", "q", [f"{n} {m}" for m in range(70)]), 9)
        for n in (0, 1)
    ]
    tools = [span(20 + n, inference("TOOL", {"n": n}, "r"), 9, name="t") for n in range(70)]
    call = chat(long, long, id=long) | {"session.id": long}
    answer = answer_of(*searches, *tools, span(1, call, 9), ROOT)
    assert (len(answer.context), len(answer.tool_calls)) == (MAX_PASSAGES, MAX_TOOL_CALLS)
    assert (len(answer.query), len(answer.session), len(answer.aliases[0])) == (100_000, 64, 64)
    search = span(2, inference("RETRIEVER", "q", [f"{n}{long}" for n in range(7)]))
    assert sum(map(len, pieces_of(search)[0].context)) == MAX_PASSAGE_CHARS


def test_an_image_is_an_empty_question_and_reasoning_is_not_the_answer():
    reply = said("assistant", "A bike.")
    reply["parts"].insert(0, {"type": "reasoning", "content": "Hmm."})
    messages = {
        "gen_ai.input.messages": [{"role": "user", "parts": [{"type": "blob", "content": "AAAA"}]}],
        "gen_ai.output.messages": [reply],
    }
    assert answer_of(span(1, messages))[1:3] == ("", "A bike.")
