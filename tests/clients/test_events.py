import json
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from auditor.clients.events import Event, JsonLines, ServerSentEvents

LINE = st.text("a :é東😀\u2028\x85\ufeff", max_size=5)
ENDING = st.sampled_from(["\n", "\r", "\r\n"])
BOM = st.sampled_from(["", "\ufeff"])
CUTS = st.lists(st.integers(0, 120), max_size=40)


def parse(parser, data, cuts=()):
    chunks = (data[a:b] for a, b in pairwise([0, *sorted(cuts), None]))
    return [event for chunk in chunks for event in parser.feed(chunk)] + parser.finish()


@pytest.mark.parametrize(
    ("data", "events"),
    [
        (b"data:a\ndata:  b\ndata\n\n", [Event("", "a\n b\n")]),
        (b": ping\n\nid: 1\nretry: 5\nDATA: x\n\n", []),
        (b"event: a\ndata: 1\n\ndata: 2\r\r", [Event("a", "1"), Event("", "2")]),
        (b"event: end\n\n", [Event("end", "")]),
        (b"data: \xff\n\n", [Event("", "\ufffd")]),
        (b"data: 1\n\ndata: 2\n", [Event("", "1"), Event("", "2", whole=False)]),
    ],
)
def test_server_sent_events_follow_the_standard(data, events):
    assert parse(ServerSentEvents(), data) == events


@given(st.lists(st.tuples(LINE, st.lists(LINE, min_size=1, max_size=3))), ENDING, BOM, CUTS)
def test_events_come_out_as_they_went_in_wherever_the_chunks_end(events, ending, bom, cuts):
    lines = []
    for name, data in events:
        lines += [f"event: {name}", ": ping", *(f"data: {line}" for line in data), ""]
    stream = (bom + "".join(line + ending for line in lines)).encode()
    expected = [Event(name, "\n".join(data)) for name, data in events]
    assert parse(ServerSentEvents(), stream, cuts) == expected
    assert parse(ServerSentEvents(), stream, range(len(stream))) == expected


@given(st.lists(LINE), ENDING, BOM, CUTS)
def test_json_lines_come_out_as_they_went_in(texts, ending, bom, cuts):
    stream = bom + ending.join(json.dumps(text, ensure_ascii=False) for text in texts)
    assert [json.loads(e.data) for e in parse(JsonLines(), stream.encode(), cuts)] == texts


PARTS = [b"data:", b"event:", b" ", b"\r", b"\n", b"x", b"\xef\xbb\xbf", b"\xe6", b"\x9d", b"\xef"]


@given(st.sampled_from([ServerSentEvents, JsonLines]), st.lists(st.sampled_from(PARTS)), CUTS)
def test_even_nonsense_gives_the_same_events_wherever_the_chunks_end(parser, parts, cuts):
    assert parse(parser(), b"".join(parts), cuts) == parse(parser(), b"".join(parts))
