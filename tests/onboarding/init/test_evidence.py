"""Where `init` finds passages, calls, tokens and the version. The replies are model-written."""

import json

import pytest
from aiohttp import web

from auditor.clients.reading import ReplyReader
from auditor.clients.stream import Stream
from auditor.clients.transport import Response
from auditor.onboarding.init import facts
from auditor.onboarding.init.answers import choose
from auditor.onboarding.init.evidence.calls import find_calls
from auditor.onboarding.init.evidence.nodes import nodes_in
from auditor.onboarding.init.evidence.passages import find_passages
from auditor.onboarding.init.evidence.tokens import find_tokens
from auditor.onboarding.init.shape import shape_of
from auditor.settings.targets import HttpSettings
from auditor.targets.pieces import PieceRules, Pieces
from tests.support import right
from tests.targets.protocols import WHOLE

Q, A = "How long do refunds take?", "Five days."
P = ["Refunds reach your card within five days.", "We take bikes back for 30 days, if unridden."]
OTHER = "Thanks for asking. I hope that this was of help to you, and do come back soon."
IN_OUT = {"prompt_tokens": 5, "completion_tokens": 4}
USAGE = IN_OUT | {"total_tokens": 9}
ARGS = {"id": 7}


def each(key="text", **beside):
    return [{**beside, key: text} for text in P]


def events(*documents):
    named = (d if isinstance(d, tuple) else ("message", d) for d in documents)
    return "".join(f"event: {name}\ndata: {json.dumps(d)}\n\n" for name, d in named).encode()


def response(reply):
    is_stream = isinstance(reply, bytes)
    kind = {"Content-Type": "text/event-stream" if is_stream else "application/json"}
    return Response(200, kind, reply if is_stream else json.dumps(reply).encode(), 1)


def read(reply, later=None):
    """Find the settings in one reply, and read it, or a later one, by them."""
    shape = shape_of(response(reply), Q)
    answer, nodes = choose(shape.candidates, lambda _: False), nodes_in([shape])
    guesses = {
        "context": find_passages(nodes, {answer.path}, {Q}),
        "tool_calls": find_calls(nodes, are_expected=False),
        "tokens": find_tokens(nodes),
    }
    settings = HttpSettings(
        type="http",
        url="http://127.0.0.1",
        answer=answer.path,
        stream=shape.stream and shape.stream | answer.stream,
        **facts.facts(shape.leaves, {}),
        **{key: guess.path for key, guess in guesses.items() if guess},
    )
    if not settings.stream:
        return ReplyReader(settings).read(later or reply, {})
    stream = Stream("sse", Pieces(PieceRules(settings, settings.stream)))
    stream.feed(reply)
    return stream.reply(response(reply))


def ai(content, **more):
    usage = {"input_tokens": 2, "output_tokens": 1, "total_tokens": 3}
    return {"type": "ai", "content": content, "tool_calls": [], "usage_metadata": usage} | more


def chat(**message):
    return {"choices": [{"index": 0, "message": {"role": "assistant", "content": A} | message}]}


# Each with what it has: passages, calls, tokens and a version.
SERVICES = {
    "LangChain's retrieval chain": (
        "p",
        {
            "output": {
                "input": Q,
                "chat_history": [{"type": "ai", "content": OTHER * 3}],
                "context": each("page_content", metadata={"source": "a.md"}, type="Document"),
                "answer": A,
            }
        },
    ),
    "LangChain's RetrievalQA": ("p", {"result": A, "source_documents": each("page_content")}),
    "LangChain's agent": (
        "c",
        {"output": A, "intermediate_steps": [[{"tool": "find", "tool_input": ARGS}, OTHER]]},
    ),
    "LangGraph": (
        "ctv",
        {
            "messages": [
                {"type": "human", "content": Q},
                ai("", tool_calls=[{"name": "find", "args": ARGS, "type": "tool_call"}]),
                ai("Let me see."),
                ai(A, response_metadata={"model_name": "m-1"}),
            ]
        },
    ),
    "LangServe's stream": (
        "p",
        events(
            ("data", {"context": each("page_content")}),
            *(("data", {"answer": piece}) for piece in (A[:3], A[3:])),
            ("end", None),
        ),
    ),
    "LlamaIndex": (
        "p",
        {"response": A, "source_nodes": [{"node": n, "score": 0.5} for n in each(id_="a1")]},
    ),
    "Haystack": (
        "ptv",
        {
            "answers": [
                {
                    "data": A,
                    "query": Q,
                    "documents": each("content", meta={"model": "embedder"}),
                    "meta": {"model": "m-1", "usage": USAGE},
                }
            ]
        },
    ),
    "Dify": (
        "pt",
        {
            "answer": A,
            "metadata": {"usage": USAGE, "retriever_resources": each("content", word_count=8)},
        },
    ),
    "Dify's stream": (
        "pct",
        events(
            {"event": "agent_thought", "id": "a", "tool": "", "tool_input": ""},
            *[{"event": "agent_thought", "id": "a", "tool": "find", "tool_input": '{"id": 7}'}] * 2,
            {"event": "node_finished", "data": {"total_tokens": 2}},
            {"event": "agent_message", "answer": A},
            {
                "event": "message_end",
                "metadata": {"usage": USAGE, "retriever_resources": each("content")},
            },
        ),
    ),
    "RAGFlow": (
        "p",
        {
            "code": 0,
            "data": {"answer": A, "prompt": OTHER * 3, "reference": {"chunks": each("content")}},
        },
    ),
    "chunks under their ids": (
        "p",
        {"answer": A, "reference": {"chunks": dict(zip(["20", "31"], each(), strict=True))}},
    ),
    "AnythingLLM": (
        "ptv",
        {
            "type": "textResponse",
            "textResponse": A,
            "sources": each(title="a.pdf", description=OTHER, token_count_estimate=70),
            "metrics": USAGE | {"model": "m-1"},
        },
    ),
    "Azure on your data": (
        "ptv",
        chat(context={"citations": each("content", title="Refunds"), "intent": json.dumps([OTHER])})
        | {"model": "m-1", "usage": USAGE},
    ),
    "Bedrock's knowledge base": (
        "p",
        {
            "output": {"text": A},
            "citations": [
                {
                    "generatedResponsePart": {"textResponsePart": {"text": OTHER * 3}},
                    "retrievedReferences": [{"content": content}],
                }
                for content in each()
            ],
        },
    ),
    "OpenAI's shape": (
        "ct",
        chat(tool_calls=[{"function": {"name": "find", "arguments": '{"id": 7}'}}])
        | {"usage": IN_OUT},
    ),
    "Anthropic's shape": (
        "pctv",
        {
            "model": "m-1",
            "content": [
                {"type": "text", "text": A, "citations": each("cited_text")},
                {"type": "tool_use", "id": "t", "name": "find", "input": ARGS},
            ],
            "usage": {"input_tokens": 2, "cache_read_input_tokens": 3, "output_tokens": 4},
        },
    ),
    "Gemini's shape": (
        "ctv",
        {
            "candidates": [
                {
                    "content": {
                        "parts": [{"text": A}, {"functionCall": {"name": "find", "args": ARGS}}]
                    }
                }
            ],
            "usageMetadata": {"promptTokenCount": 5, "totalTokenCount": 9},
            "modelVersion": "m-1",
        },
    ),
    "Ollama": ("tv", {"model": "m-1", "response": A, "prompt_eval_count": 5, "eval_count": 4}),
    "events that share a key": (
        "pct",
        events(
            *({"type": "sources", "content": text} for text in P),
            {"type": "tool_call", "name": "find", "arguments": ARGS},
            {"type": "token", "content": A},
            {"type": "done", "tokens": {"input": 5, "output": 4}},
        ),
    ),
    "tokens that no one event has": (
        "",
        events({"usage": IN_OUT}, {"text": A}, {"usage": {"completion_tokens": 40}}),
    ),
    "an event that is a list": ("p", events(("sources", each()), {"text": A})),
    "bare passages": ("p", {"answer": A, "contexts": P, "sources": ["a.md", "b.md"]}),
    "steps of several kinds": (
        "c",
        {"answer": A, "steps": [{"tool": None}, {"tool": "find", "input": ARGS}]},
    ),
}


@pytest.mark.parametrize("service", SERVICES)
def test_what_a_service_sends_is_read_and_nothing_else(service):
    has, document = SERVICES[service]
    reply = read(document)
    assert (reply.answer, list(reply.context)) == (A, P * ("p" in has))
    assert [(c.name, c.arguments) for c in reply.tool_calls] == [("find", ARGS)] * ("c" in has)
    assert reply.tokens == (9 if "t" in has else None)
    assert reply.version == ("m-1" if "v" in has else None)


@pytest.mark.parametrize(
    "beside",
    [
        {"sources": ["Refunds and returns", "How to send a bike back to us."]},
        {"citations": ["https://shop.example/help/refunds-and-returns. See there.", "a/b.pdf"]},
        {"sources": [{"title": OTHER, "url": "https://shop.example", "text": "Refund policy"}]},
        {"references": [{"text": "Can I get my money back after thirty days?"}]},
        {"suggested_questions": [OTHER], "related_articles": each(), "followups": each()},
        {"history": each(), "context": each("content", role="assistant")},
        {"context": [{"question": Q, "answer": OTHER}]},
        {"context": [1, 2, 3], "documents": 4, "source": OTHER},
        {"citations": each(start=0, end=9)},
        {"tools": [{"name": "find", "parameters": {}}], "calls": [], "max_tokens": 9},
        {"calls": [{"phone": "555"}], "usage": {"prompt_tokens": 5}},
        {"rewrite": {"total_tokens": 2}, "writing": {"total_tokens": 7}},
    ],
)
def test_look_alikes_are_passed_over(beside):
    reply = read({"answer": A} | beside)
    assert (reply.context, reply.tool_calls, reply.tokens) == ((), (), None)


@pytest.mark.parametrize(
    ("key", "later", "passages"),
    [
        ("sources", each("content", title=OTHER), P),
        ("sources", ["https://shop.example", {"title": OTHER}], []),
        ("contexts", P, P),
        ("source_nodes", [{"node": node} for node in each()], P),
    ],
)
def test_an_empty_list_gives_a_path_that_takes_only_passages(key, later, passages):
    assert list(read({"answer": A, key: []}, {"answer": A, key: later}).context) == passages


def test_after_an_empty_list_another_query_shows_what_it_holds(folder, serve):
    nodes = [{"document": document} for document in each("body")]
    server = serve(lambda seen: right(seen) | {"hits": nodes * seen.number})
    made = folder.made(server.url)
    assert (made["target"]["context"], made["requests"]) == ("hits[*].document.body", 2)
    server.reply = lambda seen: right(seen) | {"hits": []}
    assert "it was empty" in " ".join(folder.init(server.url, "-c", "b.yaml").stdout.split())
    assert len(server.seen) == 5


def test_passages_that_would_make_errors_are_not_set(folder, serve):
    made = folder.made(serve(lambda seen: right(seen) | {"sources": each() * 51}).url)
    assert "context" not in made["target"] and "`context` is not set" in made["warnings"][0]


def test_a_models_endpoint_has_its_passages_found_too(folder, serve):
    reply = WHOLE["openai"]("It is fact 0.")
    reply["choices"][0]["message"]["context"] = {"citations": each("content")}
    url = serve(lambda _: web.json_response(reply)).url
    target = folder.made(url.replace("ask", "openai/deployments/m-1/chat/completions"))["target"]
    assert (target["type"], target["model"]) == ("openai", "m-1")
    assert target["context"] == "choices[0].message.context.citations[*].content"
