"""Files in the shapes that other evaluation tools keep."""

import asyncio
import csv
import io
import json
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from auditor.checks import text
from auditor.errors import InputError
from auditor.holdout import Needs
from auditor.holdout.foreign.literals import opened
from auditor.model import Grade, ToolCall
from auditor.settings.checks import RubricSettings

Q, OLD = "Capital of Peru?", "Cusco"
RUBRIC = RubricSettings(
    type="rubric", endpoint={"type": "openai", "url": "http://127.0.0.1:9/v1", "model": "m"}
)


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def table(*rows):
    writer = csv.DictWriter(out := io.StringIO(), rows[0])
    writer.writeheader()
    writer.writerows(rows)
    return out.getvalue()


def bedrock(query, *references):
    return {
        "prompt": {"content": [{"text": query}]},
        "referenceResponses": [{"content": [{"text": each}]} for each in references],
        "referenceContexts": [{"content": [{"text": "P"}]}],
        "output": {"text": OLD},
    }


def said(*texts, key="role", roles=("user", "assistant")):
    return [{key: roles[n % 2], "content": each} for n, each in enumerate(texts)]


def constructed(name, text):
    return {"lc": 1, "type": "constructor", "id": ["messages", name], "kwargs": {"content": text}}


FLAT = [
    {"question": Q, "answer": "Lima"},
    {"question": Q, "answer": "Lima", "context": "P", "category": "c"},
    {"question": Q, "answer": "Lima", "response": OLD, "rating": 1},
    {"question": Q, "expected": "Lima", "ground_truth": OLD},
    *(
        {"question": Q, "answer": OLD, "thumbs": "up", name: "Lima"}
        for name in ("ground_truth", "Ground Truth", "truth", "reference", "expected")
    ),
    {"question": Q, "answer": OLD, "contexts": ["P"], "ground_truths": ["Lima"]},
    {"user_input": Q, "response": OLD, "retrieved_contexts": ["P"], "reference": "Lima"},
    {"input": Q, "actual_output": OLD, "expected_output": "Lima", "expected_tools": None},
    {"query": Q, "response": OLD, "context": "P", "ground_truth": "Lima"},
    {"prompt": Q, "referenceResponse": "Lima", "modelResponses": [{"response": OLD}]},
    {"input_question": Q, "output_answer": "Lima"},
    {"input_question": Q, "output_answer": OLD, "output_ground_truth": "Lima", "output_n": 1},
    {"input_messages": json.dumps(said(Q)), "output_message": json.dumps(said(Q, "Lima")[1])},
    {"inputs.question": Q, "outputs.answer": "Lima", "dataset_id": "d"},
    {"inputs.question": Q, "outputs.answer": OLD, "reference.answer": "Lima", "error": ""},
    {"inputs.query": Q, "inputs.answer": OLD, "inputs.ground_truth": "Lima", "outputs.f1": 1},
    {"inputs": repr({"question": Q}), "outputs": repr({"answer": "Lima"})},
]
NESTED = [
    {"conversationTurns": [bedrock(Q, "Lima")]},
    {"inputs": {"question": Q, "locale": "en"}, "outputs": {"answer": "Lima", "source": "s"}},
    {"inputs": {"text": Q}, "outputs": {"label": "Lima"}, "metadata": {}},
    {"inputs": {"messages": said(Q)}, "outputs": {"message": said(Q, "Lima")[1]}},
    {
        "inputs": {"input": [{"type": "human", "data": {"content": Q}}]},
        "outputs": {"output": {"type": "ai", "data": {"content": "Lima"}}},
    },
    {"inputs": {"q": Q}, "outputs": {"answer": OLD}, "reference_outputs": {"answer": "Lima"}},
    {"messages": said(Q, OLD), "ground_truth": "Lima"},
    {
        "inputs": {"messages": [[constructed("HumanMessage", Q)]]},
        "outputs": {"output": constructed("AIMessage", "Lima")},
    },
]


@pytest.mark.parametrize("row", FLAT + NESTED, ids=str)
def test_each_shape_gives_the_query_that_our_own_would(load, row):
    ours = load(f"query,expected\n{Q},Lima\n").queries
    assert load(lines(row), "h.jsonl").queries == ours
    assert load(json.dumps([row], indent=1), "h.json").queries == ours
    if row in FLAT:
        assert load(table(row)).queries == ours


@pytest.mark.parametrize("sign", ["thumbs", "Thumbs Up", "user_feedback", "rating", "contexts"])
def test_a_log_is_refused_until_the_settings_vouch_for_its_answers(load, sign):
    log = table({"question": Q, "answer": OLD, sign: "1"})
    with pytest.raises(InputError, match=f"beside `{sign}`.*log.*holdout.fields.expected"):
        load(log)
    assert load(log, fields={"expected": "answer"}).queries[0].references == (OLD,)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([{"question": Q, "answer": OLD, "human_answer": "Lima"}], "could each be"),
        ([{"question": Q, "answer": OLD, "target": "Lima"}], "could each be"),
        ([{"question": "A?", "answer": OLD}, FLAT[4]], ":1: it has only an `answer`"),
        ([FLAT[4], {"question": "A?", "answer": OLD}], ":2: it has only an `answer`"),
        ([NESTED[1] | {"run_type": "chain"}], "bot's own answers"),
        ([{"inputs": {"a": Q, "b": Q}}], "holdout.fields.query"),
        ([{"inputs": {"a": Q}, "outputs": {"a": "1", "b": "2"}}], "holdout.fields.expected"),
        ([{"scenario": "A refund", "turns": None}], "simulated user"),
        ([{"inputs.question": Q, "outputs.answer": OLD}], "no row has one"),
        ([{"input_question": Q, "output_text": OLD}], "no row has one"),
        ([{"user_input": f"[HumanMessage(content='{Q}')]"}], "to_jsonl"),
        ([{"conversationTurns": "x"}], "no list of turns"),
        ([{"conversationTurns": [{}]}], "query is blank"),
    ],
)
def test_an_ambiguous_file_gets_its_cause_and_remedy(load, rows, message):
    with pytest.raises(InputError, match=message):
        load(lines(*rows), "h.jsonl")


def test_an_old_answer_does_not_fill_a_blank_reference(load):
    found = load(f"question,answer,ground_truth\n{Q},{OLD},\nB?,x,b\n").queries
    assert [each.references for each in found] == [(), ("b",)]


@pytest.mark.parametrize(
    ("row", "column"),
    [
        (NESTED[0], "conversationTurns"),
        (NESTED[1], "outputs"),
        (FLAT[4], "ground_truth"),
        ({"input_question": Q, "output_answer": "Lima"}, "output_answer"),
        ({"inputs.query": Q, "inputs.ground_truth": "Lima"}, "inputs.ground_truth"),
        ({"inputs.query": Q, "inputs.ground_truth": "Lima"}, "ground_truth"),
        ({"inputs.query": Q, "reference.answer": "Lima"}, "reference.answer"),
        ({"question": Q, "__expected": "Lima"}, "__expected"),
    ],
)
def test_a_reference_is_neither_sent_nor_a_slice(load, row, column):
    for needs in (Needs(columns=("query", column)), Needs(slices=(column,))):
        with pytest.raises(InputError, match="the reference"):
            load(lines(row), "h.jsonl", needs)


@pytest.mark.parametrize(
    "row", [FLAT[9], FLAT[10], NESTED[0], {"inputs": {"question": Q, "context": ["P"]}}]
)
def test_passages_are_the_context(load, row):
    [query] = load(lines(row), "h.jsonl", Needs(for_judge=("context",))).queries
    assert query.for_judge == {"context": ["P"]}


@pytest.mark.parametrize(
    "row",
    [
        {"user_input": Q, "reference_tool_calls": [{"name": "find", "args": {"n": 7}}]},
        {
            "input": Q,
            "expected_tools": [
                {"name": "find", "description": "d", "output": None, "input_parameters": {"n": 7}}
            ],
        },
    ],
)
def test_expected_tools_keep_their_arguments(load, row):
    [query] = load(lines(row), "h.jsonl", Needs()).queries
    assert query.expected_tools == (ToolCall("find", {"n": 7}, None),)


def test_a_list_without_commas_is_not_joined_into_one_reference(load):
    assert load("question,ground_truths\nQ,['a' 'b']\n").queries[0].references == ("a", "b")


@given(st.lists(st.text("a '\"\\\n}{[,|é", min_size=1) | st.just("array(1, dtype=x)"), min_size=1))
def test_a_list_is_read_back_however_it_was_printed(texts):
    for printed in (json.dumps(texts), repr(texts), str(np.array(texts, dtype=object))):
        assert opened(printed) == texts


@pytest.mark.parametrize("cell", ["[1] See", "['a' ...]", "[print('x')]", "{'a'}", "['" * 9_999])
def test_what_is_no_plain_list_stays_text(cell):
    assert opened(cell) == cell


@pytest.mark.parametrize(
    "row",
    [
        {"input": Q, "retrieval_context": OLD, "context": "P|R"},
        {"input": Q, "retrieval_context": "P|R", "context": None},
        {"input": Q, "retrieval_context": ["deepeval_source=a.md,deepeval_context=P", "R"]},
        {"turns": json.dumps(said(Q, OLD)), "expected_outcome": "", "context": "P|R"},
        {"user_input": Q, "reference_contexts": "[]", "retrieved_contexts": "['P'\n 'R']"},
        {"inputs.question": Q, "inputs.context": "['P', 'R']"},
        {"input_question": Q, "input_context": '["P", "R"]'},
    ],
)
def test_passages_in_one_cell_are_told_apart(load, row):
    for file in ((lines(row), "h.jsonl"), (table(row), "h.csv")):
        [query] = load(*file, Needs(for_judge=("context",))).queries
        assert query.for_judge == {"context": ["P", "R"]}


def test_a_context_of_ours_or_one_that_is_sent_stays_whole(load):
    row = {"input": Q, "context": "a|b"}
    [ours] = load(table(row), needs=Needs(for_judge=("context",))).queries
    file = table(row | {"retrieval_context": ""})
    [sent] = load(file, needs=Needs(columns=("query", "context"))).queries
    assert ours.for_judge["context"] == sent.values["context"] == "a|b"


def test_bedrocks_retrieved_passages_stand_in_for_chosen_ones(load):
    found = {"retrievedPassages": {"retrievalResults": [{"content": {"text": "R"}}]}}
    turn = bedrock(Q, "Lima") | {"referenceContexts": [], "output": {"text": OLD, **found}}
    file = lines({"conversationTurns": [turn]})
    assert load(file, "h.jsonl", Needs(for_judge=("context",))).queries[0].for_judge == {
        "context": ["R"]
    }


@pytest.mark.parametrize(
    "row",
    [
        {"turns": said("A?", OLD, "B?", OLD), "expected_outcome": "It helps"},
        {"turns": "user: A? [retrieval_context: P]|assistant: x|user: B?", "scenario": "s"},
        {"user_input": said("A?", OLD, "B?", key="type", roles=("human", "ai")), "reference": "r"},
        {"conversation": {"messages": said("A?", OLD, "B?", OLD)}},
        {
            "user_input": "[{'content': 'A?', 'type': 'human'}\n {'content': '', 'tool_calls': "
            "array([{'name': 'f'}],\n dtype=object), 'type': 'ai'} "
            "{'content': 'B?', 'type': 'human'}]"
        },
    ],
)
def test_a_transcript_gives_the_users_turns_and_no_reference(load, row):
    [query] = load(lines(row), "h.jsonl", Needs()).queries
    assert [(each.text, each.references) for each in query.turns] == [("A?", ()), ("B?", ())]


def test_an_outcome_is_a_rubrics_criteria_or_else_warned_of(load):
    file = lines({"turns": said("A?", OLD, "B?"), "expected_outcome": "It helps"})
    assert "`rubric` check" in load(file, "h.jsonl", Needs()).warnings[0]
    [query] = load(file, "h.jsonl", Needs(checks={"good": RUBRIC})).queries
    assert query.turns[1].checks["good"].criteria == "It helps"


def test_each_bedrock_turn_has_its_own_reference(load):
    row = {"conversationTurns": [bedrock("A?"), bedrock("B?", "b")]}
    assert [each.references for each in load(lines(row), "h.jsonl").queries[0].turns] == [
        (),
        ("b",),
    ]


def asserting(load, *assertions, needs=None, **settings):
    cells = {f"__expected{n or ''}": each for n, each in enumerate(assertions)}
    return load(table({"question": Q, "city": "Lima", **cells}), needs=needs or Needs(), **settings)


@pytest.mark.parametrize(
    ("assertion", "passes", "fails"),
    [
        ("contains: Lima", "It is Lima.", "it is lima"),
        ("contains:{{city}}", "It is Lima.", "{{city}}"),
        ("icontains: Lima", "LIMA", OLD),
        ("not-contains: Lima", "lima", "Lima"),
        ("not-icontains: Lima", OLD, "lima"),
        ("contains-all: a.b, c", "c a.b", "axb c"),
        ('contains-any: "1,000", c', "1,000", "000"),
        ("icontains-any: x, lima", "Lima", OLD),
        ("not-contains-all: a, b", "a", "b\na"),
        ("not-contains-any: a, b", "c", "b"),
        ("starts-with: Lima", "Lima it is", "It is Lima"),
        (r"regex: \d{4}", "In 1535", "In 15"),
        ("not-equals: Lima", "Lima!", "Lima"),
        ("equals: Lima", "Lima", "It is Lima"),
        ("Note: Lima", "Note: Lima", "Lima"),
    ],
)
def test_an_assertion_passes_what_promptfoo_would(load, monkeypatch, assertion, passes, fails):
    [query] = asserting(load, assertion).queries
    monkeypatch.setattr(text, "is_rightly_silent", lambda _: False)
    monkeypatch.setattr(text, "text_of", lambda seen: seen.answer)
    found = (
        asyncio.run(text.check(query.checks["assertions"], SimpleNamespace(answer=each), ()))
        for each in (passes, fails)
    )
    assert [each.grade for each in found] == [Grade.PASS, Grade.FAIL]


def test_several_assertions_give_references_and_checks(load):
    cells = "Lima", "similar(0.8): Lima city", "is-json", "latency(500)", "llm-rubric: Is kind"
    [query] = asserting(load, *cells, needs=Needs(checks={"good": RUBRIC})).queries
    assert query.references == ("Lima", "Lima city")
    assert query.checks.keys() == {"assertions", "is_json", "in_time", "good"}
    assert query.checks["in_time"].max == 0.5


@pytest.mark.parametrize("fields", [{}, {"expected": "__expected"}])
@pytest.mark.parametrize(
    "assertion",
    [
        *("javascript: output.length < 9", "fn:true", "python: True", "file://check.py"),
        *("equals: file://a.txt", "llm-rubric: Is kind", "not-similar: x", "regex: (", "is-sql"),
        *("levenshtein(3): Lima", "{{ city | upper }}", "contains:"),
    ],
)
def test_an_assertion_that_cannot_be_carried_is_warned_of_and_unchecked(load, assertion, fields):
    holdout = asserting(load, assertion, fields=fields)
    [query] = holdout.queries
    assert query.references == ()
    assert query.checks["assertions"].model_fields_set == {"type", "not_imported"}
    assert "left out" in holdout.warnings[0]


def test_the_only_variable_is_the_query(load):
    assert load(f"body,__description,__expected\n{Q},d,Lima\n").queries[0].text == Q
    with pytest.raises(InputError, match=r"holdout\.fields\.query"):
        load(f"language,body,__expected\nFrench,{Q},Lima\n")


def test_bare_values_in_a_named_column_keep_their_keys(load):
    found = asserting(load, "Lima", fields={"expected": "__expected"}).queries
    assert found[0].key == load(f"query,expected\n{Q},Lima\n").queries[0].key


def test_an_answer_beside_assertions_is_no_reference(load):
    [query] = load(f"question,answer,__expected\n{Q},{OLD},contains: Lima\n", needs=Needs()).queries
    assert (query.references, query.checks["assertions"].regex) == ((), ["(?#contains: Lima)Lima"])


@pytest.mark.parametrize("before", ["", "Here is your file:\n\n"])
@pytest.mark.parametrize(
    ("name", "body"),
    [("h.csv", table(FLAT[0])), ("h.jsonl", lines(FLAT[0])), ("h.json", lines([FLAT[0]]))],
)
def test_a_fence_is_named(load, before, name, body):
    with pytest.raises(InputError, match=r":\d: this is a Markdown code fence"):
        load(f"{before}```{name[2:]}\n{body}```\nEnjoy, friend, enjoy!\n", name)


def test_a_fence_inside_a_cell_is_text(load):
    assert load(table({"query": "Fix:\n```\nx\n```", "expected": "y"})).queries


def test_a_list_of_promptfoos_tests_loads_with_its_assertions(project):
    tests = [
        {"vars": {"question": Q}, "assert": [{"type": "equals", "value": "Lima"}]},
        {
            "vars": {"question": "And Chile?"},
            "assert": [{"type": "icontains", "value": "santiago"}],
        },
    ]
    (project.folder / "tests.json").write_text(json.dumps(tests))
    project.configure({"type": "command", "command": ["echo", "Lima"]}, holdout="tests.json")
    found = {
        trial["query"]: (trial["expected"], trial["checks"]["assertions"]["outcome"])
        for trial in project.trials()
    }
    assert found == {Q: (["Lima"], "pass"), "And Chile?": ([], "fail")}
