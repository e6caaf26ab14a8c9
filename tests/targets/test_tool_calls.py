import pytest

from auditor.errors import Cause
from auditor.model import MAX_TOOL_CALLS, ToolCall
from tests.targets.asking import observed, sse, streaming
from tests.targets.calling import FORMS, TARGETS, chunks, saying
from tests.targets.protocols import anthropic, openai, responses, said

PARIS, ROME = {"city": "Paris"}, {"city": "Rome"}
TWO = [("a", "weather", PARIS), ("b", "weather", ROME)]
CALLS = (ToolCall("weather", PARIS, id="a"), ToolCall("weather", ROME, id="b"))


@pytest.fixture(params=[(p, stream) for p in TARGETS for stream in (False, True)], ids=str)
def hearing(request, serve):
    protocol, stream = request.param

    def hearing(*what, **how):
        return observed(serve(saying(protocol, *what, **how)), **TARGETS[protocol], stream=stream)

    return hearing


def test_parallel_calls_are_a_reply_and_the_text_beside_them_is_no_answer(hearing):
    seen = hearing("Let me check.", *TWO)
    assert (seen.failure, seen.reply.answer, seen.reply.abstained) == (None, None, False)
    assert (seen.reply.tool_calls, seen.reply.tokens) == (CALLS, 10)


def test_arguments_that_are_no_json_object_are_kept_as_text(hearing):
    bad = ['{"city": "Par', '{"n": NaN}', '{"n": 1e999}', "[1]"]
    seen = hearing("", *((f"c{n}", "f", text) for n, text in enumerate(["", *bad])))
    assert [call.arguments for call in seen.reply.tool_calls] == [{}, *bad]


def test_calls_cut_off_by_the_token_limit_are_an_error(hearing):
    seen = hearing("Let me check.", ("a", "weather", '{"ci'), cut=True)
    assert (seen.failure.cause, seen.reply.tokens) == (Cause.TRUNCATED, 10)


def test_calls_have_a_limit(hearing):
    calls = [(f"c{n}", "f", "") for n in range(MAX_TOOL_CALLS + 1)]
    assert len(hearing("", *calls[1:]).reply.tool_calls) == MAX_TOOL_CALLS
    assert "too large: the target made more than the limit of 64" in str(
        hearing("", *calls).failure
    )


@pytest.mark.parametrize("protocol", TARGETS)
def test_a_stream_is_dropped_as_soon_as_it_has_too_many_calls(serve, protocol):
    _, events = FORMS[protocol]("", [(f"c{n}", "f", "") for n in range(70)], False)
    server = serve(streaming(sse(*events[:-3]), then="hang"))
    assert observed(server, **TARGETS[protocol], stream=True).failure.cause is Cause.TOO_LARGE


def piece(arguments, name=None, **keys):
    return {"function": {"name": name, "arguments": arguments}, **keys}


A, B = '{"city": "Paris"}', '{"city": "Rome"}'
ODD_STREAMS = {
    "no index": [piece(A, "weather", id="a"), piece(B, "weather", id="b")],
    "no index or id": [piece(A, "weather"), piece(B, "weather")],
    "always index 0": [piece(A, "weather", index=0), piece(B, "weather", index=0, id="")],
    "one id for all": [piece(A, "weather", index=0, id="x"), piece(B, "weather", index=1, id="x")],
    "objects": [piece(PARIS, "weather", index=0), piece(ROME, "weather", index=1)],
    "fragments with no index": [
        *(piece("", "weather", id="a"), piece(A[:5]), piece(A[5:])),
        *(piece(B[:5], "weather", id="b"), piece(B[5:], id="")),
    ],
    "the name again and again": [
        *(piece(text, "weather", index=0) for text in (A[:5], A[5:], "")),
        piece(B, "weather", index=1),
    ],
    "a placeholder, and a summary": [
        *(piece(text, "weather", index=0, id="a") for text in ("{}", A[:5], A[5:], A)),
        piece(B, "weather", index=1, id="b"),
    ],
    "a name in pieces": [
        *(piece("", "wea", index=0, id="a"), piece(A, "ther", index=0)),
        piece(B, "weather", index=1),
    ],
}


@pytest.mark.parametrize("case", ODD_STREAMS)
def test_compatible_servers_stream_calls_in_their_own_ways(serve, case):
    events = chunks(*({"tool_calls": [each]} for each in ODD_STREAMS[case]), stop="stop")
    seen = observed(serve(streaming(sse(*events))), **TARGETS["openai"], stream=True)
    assert [call[:2] for call in seen.reply.tool_calls] == [call[:2] for call in CALLS]


def test_the_legacy_function_call_is_read(serve):
    whole = openai(None, "function_call", function_call={"name": "weather", "arguments": A})
    parts = [{"name": "weather", "arguments": ""}, {"arguments": A[:4]}, {"arguments": A[4:]}]
    events = streaming(sse(*chunks(*({"function_call": p} for p in parts), stop="function_call")))
    for reply, stream in ((lambda _: whole, False), (events, True)):
        seen = observed(serve(reply), **TARGETS["openai"], stream=stream)
        assert seen.reply.tool_calls == (ToolCall("weather", PARIS),)


@pytest.mark.parametrize("left_out", ["output_item.done", "output_item.added", "output_index"])
def test_a_responses_stream_needs_no_output_in_its_last_event(serve, left_out):
    whole, events = FORMS["responses"]("", TWO, False)
    events[-1]["response"] = whole | {"output": []}
    events = [
        {k: v for k, v in e.items() if k != left_out} for e in events if left_out not in e["type"]
    ]
    seen = observed(serve(streaming(sse(*events))), **TARGETS["responses"], stream=True)
    assert seen.reply.tool_calls == CALLS


def test_tools_that_the_server_ran_are_no_calls(serve):
    use = {"type": "server_tool_use", "id": "s", "name": "web_search", "input": {}}
    message = anthropic("") | {"content": [use, {"type": "text", "text": "Sunny"}]}
    ran = [
        {"type": "mcp_call", "name": "f", "arguments": "{}"},
        {"type": "function_call", "call_id": "a", "name": "f", "arguments": "{}"},
        {"type": "function_call_output", "call_id": "a", "output": "1"},
    ]
    for protocol, whole in (("anthropic", message), ("responses", responses(*ran, said("Sunny")))):
        reply = observed(serve(lambda _, whole=whole: whole), **TARGETS[protocol]).reply
        assert (reply.answer, reply.tool_calls) == ("Sunny", ())


@pytest.mark.parametrize(
    ("whole", "cause"),
    [
        (openai(None, "tool_calls", tool_calls=[piece(A, id="a")]), Cause.UNREADABLE),
        (openai(None, "tool_calls", tool_calls="weather"), Cause.NO_ANSWER),
        (openai(None, "error", tool_calls=[piece(A, "weather")]), Cause.NO_ANSWER),
    ],
)
def test_a_call_that_cannot_be_read_is_an_error(serve, whole, cause):
    assert observed(serve(lambda _: whole), **TARGETS["openai"]).failure.cause is cause
