import csv
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from auditor.errors import InputError
from auditor.holdout import Needs, rows
from tests.holdout.workbooks import workbook

CLEAN = "question,answer\nWhere?,Oslo\nWhen?,1972\n"
ROWS = [{"question": "Where?", "answer": "Oslo"}, {"Question ": "When?", "answer": 1972}]
LINES = "\n".join(map(json.dumps, ROWS))
QAS = [
    {"id": "a", "question": "Who?", "answers": [{"text": "Rollo"}] * 2, "is_impossible": False},
    {"id": "b", "question": "Why?", "answers": [], "is_impossible": True},
]
NESTED = {"data": [{"title": "Normans", "paragraphs": [{"qas": QAS, "context": "Rollo led."}]}]}
SQUAD = {"records": "data[*].paragraphs[*].qas[*]", "fields": {"expected": "answers[*].text"}}


@pytest.mark.parametrize("name", ["h.json", "H.JSON", "h.jsonl"])
@pytest.mark.parametrize(
    ("content", "records"),
    [
        (json.dumps(ROWS), None),
        ("\ufeff\n" + json.dumps([*ROWS, {}], indent=2).replace("\n", "\r\n"), None),
        (LINES, None),
        ("\n".join(json.dumps(row, indent=2) for row in ROWS), None),
        ("\n".join(json.dumps([row]) for row in ROWS), None),
        (json.dumps(ROWS), "$[*]"),
        (json.dumps({"rows": ROWS}), "rows"),
        (json.dumps({"rows": ROWS}, indent=1), "$.rows[*]"),
        (json.dumps(dict(zip("ab", ROWS, strict=True))), "[*]"),
        ('{"header": 1}\n' + "\n".join(json.dumps({"qas": [row]}) for row in ROWS), "qas"),
        (json.dumps({"id": "set", "prompt": "Be brief.", "target": "bot", "rows": ROWS}), "rows"),
    ],
    ids=range(11),
)
def test_json_however_it_is_laid_out_or_named_gives_the_same_queries(load, name, content, records):
    assert load(content, name, records=records) == load(CLEAN)


def test_a_row_inherits_its_ancestors_fields_without_copying_them(load):
    needs = Needs({"query", "context"}, slices=["title"])
    first, second = load(json.dumps(NESTED), "h.json", needs, **SQUAD).queries
    assert (first.id, first.references, first.slices) == ("a", ("Rollo",), (("title", "Normans"),))
    assert first.values == {"query": "Who?", "context": "Rollo led."}
    assert not second.answerable and second.values["context"] is first.values["context"]


def test_the_nearest_field_wins(load):
    group = {"Lang": "de", "answer": "x", "asks": [{"query": "a"}, {"query": "b", "lang": "fr"}]}
    text = json.dumps({"lang": "en", "reference": "a paper", "groups": [group]})
    queries = load(text, "h.json", Needs(slices=["lang"]), records="groups[*].asks").queries
    assert [(q.references, q.slices[0].value) for q in queries] == [(("x",), "de"), (("x",), "fr")]


@pytest.mark.parametrize("column", ["qas", "paragraphs", "data", "answers"])
def test_what_holds_the_references_is_never_sent(load, column):
    with pytest.raises(InputError, match=r"no column for the placeholder|is the reference"):
        load(json.dumps(NESTED), "h.json", Needs({column}), **SQUAD)


def test_nor_is_what_holds_other_rows(load):
    text = json.dumps({"dev": ROWS[:1], "test": ROWS[1:]})
    with pytest.raises(InputError, match=r"dev\[0\]: no column for the placeholder"):
        load(text, "h.json", Needs({"test"}), records="[*][*]")


def test_answers_may_be_an_object_of_lists(load):
    text = json.dumps([{"question": "q", "answers": {"text": ["a", "b"], "answer_start": [1, 2]}}])
    (query,) = load(text, "h.json", fields={"expected": "answers.text"}).queries
    assert query.references == ("a", "b")


@pytest.mark.parametrize("records", [None, "[*]"])
def test_values_stay_as_they_were_written(load, records):
    values = ["0", "false", "2.50", '"007"', '"NA"', '"null"', "null"]
    items = (f'{{"query": "a\u2028{n}", "expected": {v}}}' for n, v in enumerate(values))
    loaded = load(f"[{','.join(items)}]", "h.json", records=records)
    assert [q.references for q in loaded.queries] == [*((v.strip('"'),) for v in values[:-1]), ()]
    assert loaded.queries[0].text == "a\u20280"
    assert "1 in all, the first at [6]" in loaded.warnings[0]


def test_chat_messages_are_sent_whole_and_shown_as_text(load):
    system = {"role": "system", "content": "Be brief."}
    user = {"role": "user", "content": [{"type": "text", "text": "Who?"}, {"type": "image"}]}
    text = json.dumps([{"input": [system, user], "ideal": "A"}, {"input": [user], "ideal": "A"}])
    long, short = load(text, "h.json").queries
    assert (long.text, short.text) == ("system: Be brief.\nuser: Who? [image]", "Who? [image]")
    assert long.values == {"query": [system, user]}


@pytest.mark.parametrize(
    ("document", "path"),
    [
        (NESTED, "data[*].paragraphs[*].qas[*]"),
        (NESTED["data"], "[*].paragraphs[*].qas[*]"),
        ({"prompt": "Be brief.", "test set": ROWS}, '["test set"][*]'),
        ({"q1": ROWS[0], "q2": ROWS[1]}, "[*]"),
        (ROWS[0], "$"),
    ],
)
@pytest.mark.parametrize("records", [None, "misspelt"])
def test_the_path_that_would_work_is_suggested(load, document, path, records):
    with pytest.raises(InputError, match=r"holdout\.records") as refusal:
        load(json.dumps(document), "h.json", records=records)
    assert f"`records: {json.dumps(path)}`" in str(refusal.value)
    fields = SQUAD["fields"] if "qas" in path else {}
    assert load(json.dumps(document), "h.json", records=path, fields=fields).queries


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("[\n" + '{"query": "a"},\n' * 5 + '{"query" "a"}]', {}, r"h\.json:7: not valid JSON"),
        ('{"query": "a"}\n' * 6 + '{"query": "a",\n{}', {}, r"h\.json:7: not valid JSON"),
        (json.dumps([*ROWS, "text"]), {}, r"h\.json, \[2\]: not an object"),
        (json.dumps({"a": [*ROWS, None]}), {"records": "a[*]"}, r"a\[2\]: not an object"),
        (json.dumps(NESTED), {"records": "data[*].title"}, "matches what is not an object"),
        (json.dumps(NESTED), {"records": "data"}, r"data\[0\]: no query column.*paragraphs"),
        (json.dumps(NESTED), {"records": SQUAD["records"]}, r"fields.expected.*answers\[\*\].text"),
        (
            json.dumps(NESTED).replace("Why?", " "),
            SQUAD,
            r"h\.json, data\[0\]\.paragraphs\[0\]\.qas\[1\]: the query is blank",
        ),
        ('[{"query": "a", "expcted": "b"}]', {}, "need references.*found are: query, expcted"),
        ('{"query": {"0": "a"}, "answer": {"0": "b"}}', {}, "saved by column"),
        ('{"query": ["a", "b"], "answer": ["c", "d"]}', {}, "saved by column"),
        ('[{"query": "é"}]'.encode("cp1252"), {}, "holdout.encoding"),
        ("[" * 70 + "]" * 70, {}, "limit of 64 levels"),
        ("[" * 100_000, {}, "limit of 64 levels"),
        ("[]", {}, "holds no queries"),
        ("", {}, "holds no queries"),
    ],
    ids=range(16),
)
def test_bad_json_is_refused_with_its_place_and_a_remedy(load, content, options, message):
    with pytest.raises(InputError, match=message):
        load(content, "h.json", **options)


@pytest.mark.parametrize("records", [None, "[*]"])
def test_too_many_rows_are_refused(load, monkeypatch, records):
    monkeypatch.setattr(rows, "MAX_ROWS", 1)
    with pytest.raises(InputError, match="past the limit of 1 rows"):
        load(json.dumps(ROWS), "h.json", records=records)


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("h.csv", "private?,private\na,b,c\n", {}),
        ("h.csv", "private?,private\na,b\n", {}),
        ("h.csv", "query,answerable\na,private\n", {}),
        ("h.json", '[{"query": "a", "answer": {"private": 1}}]', {}),
        ("h.json", '{"private?": {"answer": "a"}}', {"records": "[*]"}),
        ("h.json", '{"private?": [{"query": "a"}]}', {}),
        ("h.xlsx", workbook([["private?", "private"], ["a", "b", "c"]]), {}),
    ],
    ids=range(7),
)
def test_no_refusal_puts_the_files_text_into_a_log(load, name, content, options):
    with pytest.raises(InputError) as refusal:
        load(content, name, **options)
    assert "private" not in refusal.value.summary.rpartition(name)[2]


CELLS = st.text('a0 ,;"\n\\é{[<&\u2028', min_size=1).filter(lambda text: text == text.strip())


@settings(max_examples=40)
@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=4, unique=True))
def test_the_same_rows_in_any_format_are_the_same_queries(load, pairs):
    table = [("query", "answer"), *pairs]
    csv.writer(text := io.StringIO()).writerows(table)
    objects = [dict(zip(table[0], pair, strict=True)) for pair in pairs]
    queries = load(text.getvalue()).queries
    assert [(q.text, *q.references) for q in queries] == pairs
    assert load(workbook(table), "h.xlsx").queries == queries
    assert load(json.dumps(objects, ensure_ascii=False), "h.json").queries == queries
    assert load("\n".join(map(json.dumps, objects)), "h.jsonl").queries == queries
    nested = [{"answer": answer, "asks": [{"query": query}]} for query, answer in pairs]
    assert load(json.dumps(nested), "h.json", records="[*].asks").queries == queries


KEYS = st.sampled_from(["query", "answer", "id", "a", "role", "content"])
DOCUMENTS = st.recursive(
    st.sampled_from([None, True, 1.5, "", "x"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)


@given(DOCUMENTS, st.sampled_from([None, "$", "a", "[*]", "$..*"]))
def test_any_json_gives_queries_or_a_message(load, document, records):
    try:
        outcome = load(json.dumps(document), "h.json", records=records).queries
    except InputError as error:
        outcome = "h.json" in str(error)
    assert outcome
