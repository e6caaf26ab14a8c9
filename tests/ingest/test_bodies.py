import gzip
import json
import math
import tracemalloc
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from auditor.errors import InputError
from auditor.ingest.bodies import MAX_BODY_BYTES, inflate, parse_json
from auditor.ingest.records import TooLargeError

TEXT = b"".join(b"%d," % (n**3) for n in range(10_000))
ZIPPED = gzip.compress(TEXT)


@pytest.mark.parametrize(
    ("encoding", "body"),
    [
        ("", TEXT),
        ("identity", TEXT),
        (" GZip", ZIPPED),
        ("gzip", gzip.compress(TEXT[:9]) + gzip.compress(b"") + gzip.compress(TEXT[9:])),
        ("deflate", zlib.compress(TEXT)),
        ("deflate", zlib.compress(TEXT, wbits=-15)),
    ],
    ids=["none", "identity", "gzip", "members", "zlib", "raw"],
)
def test_each_encoding_is_undone(encoding, body):
    assert inflate(body, encoding) == TEXT


@pytest.mark.parametrize(
    ("encoding", "body"),
    [("gzip", ZIPPED[:-1]), ("gzip", ZIPPED + b"x"), ("gzip", b""), ("gzip", TEXT), ("br", b"")],
    ids=["cut", "trailing", "empty", "plain", "unknown"],
)
def test_a_body_that_is_not_as_declared_is_refused(encoding, body):
    with pytest.raises(InputError, match="Content-Encoding"):
        inflate(body, encoding)


def test_inflating_stops_at_the_limit():
    part = gzip.compress(bytes(MAX_BODY_BYTES // 4), 1)
    assert len(inflate(part * 4, "gzip")) == MAX_BODY_BYTES
    tracemalloc.start()
    try:
        with pytest.raises(TooLargeError):
            inflate(part * 200, "gzip")
        assert tracemalloc.get_traced_memory()[1] < 3 * MAX_BODY_BYTES
    finally:
        tracemalloc.stop()


def test_endless_empty_members_are_refused():
    with pytest.raises(TooLargeError, match="parts"):
        inflate(gzip.compress(b"") * 10_001, "gzip")


def test_many_values_are_refused_and_the_same_marks_in_a_string_are_not():
    lists = "[" + "[]," * 500_000 + "[]]"
    with pytest.raises(TooLargeError):
        parse_json('["\\\\",' + lists + "]")
    assert parse_json(json.dumps(['"', lists])) == ['"', lists]


def test_deep_nesting_and_huge_numbers_are_refused():
    with pytest.raises(InputError, match="too deeply"):
        parse_json("[" * 5000 + "]" * 5000)
    with pytest.raises(InputError, match="long numbers"):
        parse_json("9" * 100_000)


def test_bad_json_is_placed_and_not_quoted():
    with pytest.raises(InputError, match="line 2 column 2") as caught:
        parse_json('{"a":\n secret}')
    assert "secret" not in str(caught.value)


def test_a_byte_order_mark_nan_and_half_an_emoji_are_read():
    nan, *texts = parse_json('\ufeff[NaN, "a\\ud83d", "\\ude00\\ud83d\\ude00", "\\\\ud83d"]')
    assert math.isnan(nan)
    assert texts == ["a\ufffd", "\ufffd😀", "\\ud83d"]


@given(st.lists(st.sampled_from([*'[]{}",:\\ 1-.é', "\\ud83d", "null", '"a"'])).map("".join))
def test_what_is_parsed_is_what_the_standard_library_reads(text):
    try:
        expected = json.loads(text.replace("\\ud83d", "\\ufffd"))
    except ValueError:
        with pytest.raises(InputError):
            parse_json(text)
    else:
        assert parse_json(text) == expected or "\\\\ud83d" in text


@given(st.integers(0, len(ZIPPED) - 1), st.binary(min_size=1, max_size=4))
def test_damaged_gzip_is_refused_or_whole(at, damage):
    try:
        assert inflate(ZIPPED[:at] + damage + ZIPPED[at + 1 :], "gzip") == TEXT
    except InputError as error:
        assert "gzip" in error.summary
