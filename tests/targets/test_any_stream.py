"""From a stream's bytes to its reply. test_events.py covers the step from bytes to events."""

import json
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from auditor.clients.stream import Stream
from auditor.clients.transport import Response
from auditor.errors import AskError
from auditor.settings.targets import HttpSettings
from auditor.targets.pieces import PieceRules, Pieces

KINDS = st.sampled_from(["sse", "ndjson"])
FRAMES = {"sse": b"data: %b\n\n", "ndjson": b"%b\n"}
CUTS = st.lists(st.integers(0, 150), max_size=8)


def outcome(data, cuts, stream, **target):
    """Fed as the transport feeds it: up to the chunk that ends the stream."""
    target = HttpSettings(type="http", url="http://127.0.0.1/", stream=stream, **target)
    reader = Stream(stream["format"], Pieces(PieceRules(target, target.stream)))
    any(reader.feed(data[a:b]) for a, b in pairwise([0, *sorted(cuts), None]))
    try:
        return reader.reply(Response(200, {}, b"".join(reader.chunks), 1))
    except AskError as error:
        return error.cause


@settings(max_examples=25)
@given(KINDS, st.lists(st.text(), max_size=3), st.sampled_from([b"\n", b"\r", b"\r\n"]), CUTS)
def test_the_pieces_make_the_answer_and_a_part_of_them_never_does(kind, pieces, ending, cuts):
    events = [*({"answer": piece} for piece in ["é😀", *pieces]), {"done": True}]
    lines = (json.dumps(event, ensure_ascii=False).encode() for event in events)
    data = b"".join(FRAMES[kind] % line for line in lines).replace(b"\n", ending)
    stream = {"format": kind, "done": "done"}
    for each in (cuts, range(len(data))):
        assert outcome(data, each, stream).answer == "é😀" + "".join(pieces)
    for cut in cuts:
        if cut < len(data.rstrip()):
            assert outcome(data[:cut], [], stream) in ("truncated", "unreadable")


KEYS = st.sampled_from(["answer", "done", "type", "event", "error", "code", "n", "finish_reason"])
DOCUMENTS = st.recursive(
    st.sampled_from([None, True, -1, 1e999, 10**400, "", "x", "error", "length", "\ud83d"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=4,
)
EVENTS = st.dictionaries(KEYS, DOCUMENTS, max_size=3).map(lambda each: json.dumps(each).encode())
PARTS = [b"[DONE]", b"event: done\n", b"\r", b"\xef\xbb", b'{"', b"[" * 2000, b"9" * 5000]
NOISE = st.sampled_from(PARTS) | st.binary(max_size=4)
SETTINGS = [
    {},
    {"answer": "$"},
    {"tokens": "n", "version": "type", "confidence": "code"},
    {"error": "error", "abstained": "n", "cache_hit": {"path": "code", "in": ["x"]}},
]


@settings(max_examples=30)
@given(KINDS, st.lists(st.tuples(EVENTS | NOISE, st.booleans()), max_size=4), CUTS, st.booleans())
def test_any_bytes_give_one_reply_or_error_wherever_the_chunks_end(kind, parts, cuts, needs_done):
    data = b"".join(part if bare else FRAMES[kind] % part for part, bare in parts)
    stream = {"format": kind, "done": "done" if needs_done else None}
    for target in SETTINGS:
        assert outcome(data, cuts, stream, **target) == outcome(data, [], stream, **target)
