import json
from collections.abc import Mapping

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter

from auditor.errors import InputError
from auditor.ingest.log_files import RefusedRow, read_log
from auditor.ingest.records import Answer, Feedback
from auditor.model import ToolCall

ROW = '{"id": 1, "query": "q", "answer": "a"}\n'
PLAIN = Answer("1", "q", "a")
TYPES = {
    kind: TypeAdapter(tuple[*kind.__annotations__.values()])
    for kind in (Answer, Feedback, RefusedRow)
}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("logs")

    def read(name, text, columns=(), fields=None, **options):
        (path := folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return list(read_log(path, columns=columns, fields=fields or {}, **options))

    return read


def test_a_table_is_read_by_its_usual_names(read):
    text = (
        "Export\nID;Question;Response;Conversation ID;latencyMs;cached;context;tool_calls;error;"
        "Topic;expected;feedback\n"
        '1;q;a;s;250;yes;["p"];[{"name": "f"}];None;returns;wrong;down\n'
    )
    answer = PLAIN._replace(session="s", latency_s=0.25, cache_hit=True, context=("p",))
    answer = answer._replace(tool_calls=(ToolCall("f", {}),), columns={"topic": "returns"})
    assert read("a.csv", text, ["topic"]) == [answer, Feedback("1", True)]


def test_a_workbook_is_read(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["id", "prompt", "output", "cache_hit"])
    book.active.append([1, "q", "a", False])
    book.save(path := tmp_path / "a.xlsx")
    assert list(read_log(path, columns=(), fields={})) == [PLAIN._replace(cache_hit=False)]


def test_fields_records_and_slices_reach_into_json(read):
    row = {"in": {"text": "q"}, "out": {"n": 1}, "columns": {"plan": "pro", "other": 1}}
    text = json.dumps([{"id": "chat", "session_id": "s", "meta": {"v": 2}, "rows": [row, row]}])
    fields = {"query": "in.text", "answer": "out"}
    first, second = read("a.json", text, ["plan", "meta.v"], fields, records="[*].rows[*]")
    assert (first.query, first.answer, first.session) == ("q", '{"n": 1}', "s")
    assert first.columns == {"plan": "pro", "meta.v": "2"}
    assert first.id != second.id


def test_rows_with_no_id_keep_theirs_as_the_log_grows_and_gains_thumbs(read):
    before = read("a.csv", "query,answer\nq,a\nq,a\n")
    *after, feedback = read("b.csv", "query,answer,thumbs\nq,a,\nq,a,\nq,a,up\n")
    assert after[:2] == before
    assert len({answer.id for answer in after}) == 3
    assert feedback == Feedback(after[2].id, False)


def test_ids_and_thumbs_are_feedback_alone(read):
    text = "id,thumbs,comment\n1,down,slow\n2,,\n3,up,\n"
    assert read("a.csv", text) == [Feedback("1", True, "slow"), Feedback("3", False)]


def test_an_answer_counts_though_its_thumb_is_refused(read):
    answer, refused = read("a.csv", "id,query,answer,feedback\n1,q,a,secret\n")
    assert answer == PLAIN
    assert refused.place.endswith("a.csv:2")
    assert "secret" not in refused.problem


def test_a_broken_line_loses_only_itself(read):
    records = read("a.jsonl", '{"event": "start"}\n' + ROW + '{"id": 2, "qu\n' + ROW + "[cut")
    places = [each.place[-1] if isinstance(each, RefusedRow) else each for each in records]
    assert places == ["1", PLAIN, "3", PLAIN, "5"]


@pytest.mark.parametrize(
    ("name", "text", "options", "message"),
    [
        ("a.csv", "query,answer,response\nq,a,b", {}, "--field answer=COLUMN"),
        ("a.csv", "query,expected\nq,a", {}, "no answer column.*--field answer="),
        ("a.csv", "text,answer\nq,a", {}, "no query column.*--field query="),
        ("a.csv", "query,answer,answer\nq,a,b", {}, "two columns"),
        ("a.jsonl", ROW, {"fields": {"session": "user.id"}}, "no session column"),
        ("a.jsonl", ROW, {"fields": {"expected": "x"}}, "is no role"),
        ("a.jsonl", ROW, {"columns": ["query"]}, "metric labels"),
        ("a.jsonl", ROW, {"sheet": "x"}, "`--sheet`"),
        ("a.jsonl", ROW, {"encoding": "x"}, "--encoding: "),
        ("a.jsonl", ROW, {"records": "[["}, "--records: "),
        ("a.json", f'{{"rows": [{ROW.strip()}]}}', {}, r"--records 'rows\[\*\]'"),
        ("a.csv", b"query,answer\ncaf\xe9,a", {}, "a.csv:2.*`--encoding`"),
    ],
)
def test_a_fault_in_the_whole_file_names_its_remedy(read, name, text, options, message):
    with pytest.raises(InputError, match=message) as caught:
        read(name, text, **options)
    assert "holdout" not in str(caught.value)


PIECES = [*',;"\n[]{}:1\0', ROW, "1,q,a,", "down", '"context"', '"thumbs"', "null"]


@settings(max_examples=150)
@given(
    st.sampled_from(["a.csv", "a.jsonl", "a.json"]), st.lists(st.sampled_from(PIECES), max_size=12)
)
def test_any_file_is_refused_or_read_as_the_declared_types(read, name, pieces):
    start = "id,query,answer,tool_calls,thumbs\n" if name == "a.csv" else ROW
    try:
        records = read(name, start + "".join(pieces), ["topic"])
    except InputError as error:
        assert name in error.summary
    else:
        for record in records:
            plain = tuple(dict(v) if isinstance(v, Mapping) else v for v in record)
            assert TYPES[type(record)].validate_python(plain, strict=True) == plain
