import csv
import io
import json

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from auditor.errors import InputError
from auditor.holdout import Needs, formats, load_holdout, rows
from auditor.settings.holdout import HoldoutSettings

CLEAN = 'id,question,answer\n1,"Where, please?",Oslo\n2,Café?,"two\nlines"\n'


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("h.csv", "\ufeff" + CLEAN),
        ("h.csv", CLEAN.replace("\n", "\r\n")),
        ("h.csv", CLEAN.replace("\n", "\r")),
        ("H.CSV", CLEAN.rstrip()),
        ("h.csv", 'id;question;answer\n1;Where, please?;Oslo\n2;Café?;"two\nlines"\n'),
        ("h.csv", 'sep=;\nid;question;answer\n1;Where, please?;Oslo\n2;Café?;"two\nlines"\n'),
        ("h.tsv", 'id\tquestion\tanswer\n1\tWhere, please?\tOslo\n2\tCafé?\t"two\nlines"\n'),
        ("h.csv", CLEAN.replace("id,question,answer", " ID,Question ,ANSWER")),
        ("h.csv", 'id, question, answer\n1, "Where, please?", Oslo \n2, Café?, "two\nlines"\n'),
        ("h.csv", "\n,,\n" + CLEAN.replace("Oslo\n", "Oslo,,\n\n , ,\n") + ",,\n\n"),
        ("h.csv", 'The "big; list, of 2026\n\nQuestion\n' + CLEAN),
        ("h.csv", CLEAN.replace("Oslo\n", "Oslo\nid,question,answer\n")),
        ("h.csv", ',answer,id,input,notes,\n0,Oslo,1,"Where, please?",x,\n1,"two\nlines",2,Café?'),
        (
            "h.jsonl",
            '\ufeff{"id": 1, "Prompt": "Where, please?", "ideal": ["Oslo"]}\r\n\r\n'
            '{"query": "Café?", "id": "2", "expected": "two\\nlines"}',
        ),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_queries(load, name, content):
    clean = load(CLEAN)
    assert [(q.id, q.text, q.references) for q in clean.queries] == [
        ("1", "Where, please?", ("Oslo",)),
        ("2", "Café?", ("two\nlines",)),
    ]
    assert load(content, name) == clean


def test_the_key_of_a_query_never_changes(load):
    assert load(CLEAN).queries[0].key == -8431221776590145026


def test_no_reference_is_mistaken_for_a_missing_one(load):
    cells = ["007", "NA", "null", "None", "1e3"]
    text = "query,expected\n" + "".join(f"q,{cell}\n" for cell in cells)
    assert [q.references for q in load(text).queries] == [(cell,) for cell in cells]
    values = ["0", "false", "2.50"]
    text = "".join(f'{{"query": "q", "expected": {value}}}\n' for value in values)
    assert [q.references for q in load(text, "h.jsonl").queries] == [(v,) for v in values]


def test_a_unicode_line_separator_stays_in_its_query(load):
    (query,) = load('{"query": "a\u2028b\x85c", "expected": "x"}\n', "h.jsonl").queries
    assert query.text == "a\u2028b\x85c"


def test_quotes_are_text_in_a_plain_tsv(load):
    queries = load(
        'query\texpected\n"Help" is by?\tThe Beatles\n"5 inch\tfloppy\n', "h.tsv"
    ).queries
    assert [query.text for query in queries] == ['"Help" is by?', '"5 inch']


def test_blank_references_and_repeated_rows_are_counted_in_warnings(load):
    loaded = load("query,expected\na,1\nb,\na,1\na,2\na,1\nc,\"['x', 'y']\"\n")
    assert [q.references for q in loaded.queries][:3] == [("1",), (), ("2",)]
    blank, repeated, rival, listed = loaded.warnings
    assert "another reference" in rival and "line 5" in rival
    assert "no reference" in blank and "1 in all, the first on line 3" in blank
    assert "count once (2 in all, the first on line 4" in repeated
    assert "holdout.separator" in listed


def test_a_query_asked_twice_under_two_ids_is_warned_of(load):
    loaded = load("id,query,expected\n1,a,x\n2,a,x\n")
    assert len(loaded.queries) == 2
    assert "overstates" in loaded.warnings[0]


def test_unanswerable_queries_are_marked_either_way(load):
    marked = load("query,expected,answerable\na,N/A,FALSE\nb,x,yes\nc,y,\n").queries
    assert [(q.answerable, q.references) for q in marked] == [(0, ()), (1, ("x",)), (1, ("y",))]
    (query,) = load('{"query": "a", "answers": [], "is_impossible": true}', "h.jsonl").queries
    assert query == marked[0]


def test_fields_take_names_and_paths_and_a_separator_splits_answers(load):
    row = {"q": {"text": "a"}, "answers": [{"text": "x; y"}, {"text": "z"}], "answer": "other"}
    fields = {"query": "q.text", "expected": "answers[*].text"}
    (query,) = load(json.dumps(row), "h.jsonl", fields=fields, separator=";").queries
    assert (query.text, query.references) == ("a", ("x", "y", "z"))


def test_a_recorded_answer_is_not_taken_for_the_reference(load):
    needs = Needs({"query", "answer"}, recorded=True, references=True)
    (query,) = load("question,Answer,expected\na,said,true\n", needs=needs).queries
    assert (query.references, query.values) == (("true",), {"query": "a", "answer": "said"})


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_must_be_named(load, encoding):
    with pytest.raises(InputError, match=r"h\.csv:\d: not UTF-8.*`holdout.encoding`"):
        load(CLEAN.encode(encoding))
    assert load(CLEAN.encode(encoding), encoding=encoding) == load(CLEAN)


GOOD_LINE = '{"query": "a", "expected": "b"}\n'


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("h.csv", CLEAN + "3,a,b,c\n", {}, r"h\.csv:5: more filled cells.*quotes"),
        ("h.csv", "query,expected,\na,b,c\n", {}, r"h\.csv:2: more filled cells"),
        ("h.csv", CLEAN + '3,"open,b\n4,c,d\n', {}, r"h\.csv:5: a double quote isn't closed"),
        ("h.csv", CLEAN + "3,,b\n", {}, r"h\.csv:5: the query is blank"),
        ("h.csv", "query,expcted\na,b\n", {}, "need references.*found are: query, expcted"),
        ("h.csv", "query,expected\na,\n", {}, "need references"),
        ("h.csv", "Title\nfrage;antwort\na;b\n", {}, "no query column.*frage, antwort"),
        ("h.csv", "query,Prompt,answer\na,b,c\n", {}, "`query` and `Prompt`.*fields.query"),
        ("h.csv", "query,answer,answer\na,b,c\n", {}, "could each be.*fields.expected"),
        ("h.csv", "query,answer,answerable\na,b,maybe\n", {}, "2: `answerable` must.*`maybe`"),
        ("h.csv", CLEAN.encode("utf-16-le").replace(b"\xe9", b"e"), {}, "holdout.encoding"),
        ("h.tsv", 'query\tanswer\n"Hi\ta\nq\tb\n12"\tc\n', {}, r"h\.tsv:2: a double quote opens"),
        ("h.csv", "", {}, "holds no queries"),
        ("h.csv", "query,expected\n", {}, "holds no queries"),
        ("h.csv", CLEAN, {"fields": {"expected": "gold"}}, "nothing matches.*`gold`.*id, question"),
        ("h.csv", CLEAN, {"needs": Needs({"context"})}, r"placeholder \{\{context\}\}.*id, q"),
        ("h.csv", CLEAN, {"needs": Needs({"Answer"})}, "is the reference"),
        ("h.csv", CLEAN, {"needs": Needs({"expected"})}, "is the reference"),
        ("h.csv", CLEAN, {"needs": Needs({"said"}, recorded=True)}, "the target's `said`"),
        (
            "h.jsonl",
            '{"query": "a", "Gold": {"text": "b"}}',
            {"needs": Needs({"gold"}), "fields": {"expected": "Gold.text"}},
            "is the reference",
        ),
        ("h.jsonl", GOOD_LINE * 6 + '{"query": "a",\n', {}, r"h\.jsonl:7: not valid JSON"),
        ("h.jsonl", GOOD_LINE + "[1]\n", {}, r"2, \[0\]: not an object"),
        ("h.jsonl", '{"query": "a", "answers": [{"text": "b"}]}', {}, "fields.expected"),
        ("h.jsonl", '{"query": ' + "[" * 70 + "]" * 70 + "}", {}, "limit of 64 levels"),
        ("h.jsonl", '{"query": ' + "[" * 100_000, {}, "limit of 64 levels"),
        ("h.jsonl", '{"query": ' + "9" * 5000 + "}", {}, "too many digits"),
        ("h.csv", "query,expected\n" + "x" * 4_000_001, {}, "limit of 4,000,000"),
        ("h.pdf", CLEAN, {}, "Save it as .csv"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_place_and_a_remedy(load, name, content, options, message):
    with pytest.raises(InputError, match=message):
        load(content, name, **options)


def test_too_many_rows_are_refused(load, monkeypatch):
    monkeypatch.setattr(formats, "MAX_ROWS", 3)
    monkeypatch.setattr(rows, "MAX_ROWS", 3)
    assert load("query,expected\n" + "a,b\n\n" * 3).queries
    with pytest.raises(InputError, match=r"h\.csv: past the limit of 3 rows"):
        load("query,expected\n" + "a,b\n" * 4)


def test_too_large_a_file_is_refused_unread(tmp_path):
    with (tmp_path / "h.csv").open("wb") as file:
        file.truncate(300 * 2**20)
    with pytest.raises(InputError, match="limit of 256 MiB"):
        load_holdout(HoldoutSettings(path=tmp_path / "h.csv"), Needs())


CELLS = st.text('ab ,;\t|"\n\\é\u2028', min_size=1).filter(lambda text: text == text.strip())


@given(
    st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=5, unique=True), st.sampled_from(",;\t")
)
def test_whatever_a_csv_writer_wrote_is_read_back(load, pairs, delimiter):
    assume(delimiter != "\t" or not any("\t" in a + b and "\n" in a + b for a, b in pairs))
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([("query", "expected"), *pairs])
    assert [(q.text, *q.references) for q in load(text.getvalue()).queries] == pairs
