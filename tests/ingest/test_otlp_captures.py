"""Requests captured from real clients read as their README says."""

import gzip
import json
import random

import pytest

from auditor.ingest.otlp import (
    Piece,
    Textless,
    assemble,
    is_whole,
    read_logs,
    read_scores,
    read_traces,
)
from auditor.ingest.records import Feedback
from tests.skips import NO_DATA
from tests.support import ROOT

FOLDER = ROOT.parent / "shared" / "otlp"
pytestmark = pytest.mark.skipif(not FOLDER.is_dir(), reason=f"needs the captures, and {NO_DATA}")

CAPTURES = sorted(f"{path.parent.name}/{path.name}" for path in FOLDER.glob("*/*.traces.*"))
WITH_TEXT = [name for name in CAPTURES if "-default/" not in name] or ["absent"]
PASSAGES = "Bikes can be returned within 30 days.\nHelmets are excluded from returns."


def pieces_in(name):
    pieces = []
    for path, read in (name, read_traces), (name.replace(".traces.", ".logs."), read_logs):
        if (FOLDER / path).exists():
            body = (FOLDER / path).read_bytes()
            body = gzip.decompress(body) if path.endswith(".gz") else body
            batch = read(body, is_json=path.endswith(".json"))
            assert (batch.refused, batch.feedback) == ([], [])
            pieces += batch.pieces
    return pieces


@pytest.mark.parametrize("name", WITH_TEXT)
def test_a_capture_reads_as_its_scenario(name):
    pieces = pieces_in(name)
    answer = assemble(pieces)
    if "/tool." in name:
        assert (answer.query, answer.answer) == ("Where is order A17?", "Order A17 has shipped.")
        calls = [call[:3] for call in answer.tool_calls]
        assert (calls, answer.tokens) == ([("order_status", {"order_id": "A17"}, "shipped")], 56)
    else:
        assert answer.query == "How long do I have to return a bike?"
        assert (answer.answer, answer.tool_calls, answer.tokens) == ("You have 30 days.", (), 28)
    has_retrieval = "langchain/" in name or name.startswith("langfuse/rag")
    assert "\n".join(answer.context) == (PASSAGES if has_retrieval else "")
    has_session = "langchain/" in name or name.startswith(("langfuse", "openinference"))
    assert answer.session == ("s-42" if has_session else None)
    assert (answer.version, answer.error, answer.abstained) == ("fake-1-2026", None, False)
    assert 0 < answer.latency_s < 1
    assert {piece.trace for piece in pieces} == {answer.id}
    assert name.startswith("vercel") or {piece.service for piece in pieces} == {"bikeshop"}
    assert name.startswith("langfuse") or answer.aliases[0].startswith("chatcmpl-")
    # Langfuse doesn't export the root of its tool scenario, which isn't one of its own spans.
    assert is_whole(pieces) != name.startswith("langfuse/tool")


@pytest.mark.parametrize("name", WITH_TEXT)
def test_stored_shuffled_and_repeated_pieces_give_the_same_answer(name):
    pieces = pieces_in(name)
    stored = json.dumps([piece.to_fields() for piece in pieces])
    assert "support bot" not in stored and "Answer from" not in stored
    again = [Piece.from_fields(fields) for fields in json.loads(stored)] * 2
    random.Random(name).shuffle(again)
    assert assemble(again) == assemble(pieces)


@pytest.mark.parametrize(("client", "value"), [("genai", "=SPAN_ONLY"), ("v2", "=true")])
def test_a_capture_without_text_names_the_setting(client, value):
    pieces = pieces_in(f"{client}-default/chat.traces.pb")
    textless = assemble(pieces)
    assert isinstance(textless, Textless) and not is_whole(pieces)
    assert "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT" + value in textless.remedy
    assert "logs exporter" in textless.remedy


def test_langfuses_thumbs_down_names_its_trace():
    trace = assemble(pieces_in("langfuse/rag.traces.pb.gz")).id
    found = read_scores((FOLDER / "langfuse/rag.scores.json").read_bytes())
    assert found == ([Feedback(trace, True, "thumbs down")], [], {"message": "Accepted"})
