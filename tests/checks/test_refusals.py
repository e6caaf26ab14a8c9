"""Checks, turns and tools that make no sense are refused, with their place, before any request."""

import pytest

from tests.checking import configure, lookup
from tests.support import right

TEXT = {"type": "text", "contains": "a"}
TURNS = [{"query": "a", "expected": "b"}, {"query": "c"}]
SESSION = {"body": {"question": "{{query}}", "history": "{{history}}"}}


def refusal(project, serve, row=(), target=(), **audit):
    server = serve(right)
    row = dict(row)
    rows = [{"query": "first", "expected": "x"}, ({} if "turns" in row else {"query": "q"}) | row]
    configure(project, server, rows, target, **audit)
    said = project.refusal()
    assert not server.seen
    return said


@pytest.mark.parametrize(
    ("check", "target", "said"),
    [
        ("tools", {}, "checks.it: this check applies to no row. Give rows `expected_tools`"),
        ("tools", {"tool_calls": None}, "checks.it: nothing says where a reply's calls are"),
        ("grounded", {"context": None}, "checks.it: nothing says where the passages are"),
        ({"type": "tokens", "max": 5}, {}, "checks.it: nothing says how many tokens"),
        ({"type": "text"}, {}, "applies to no row. Give it `contains` or"),
        ({"type": "latency", "max": 2}, {}, "checks.it.max: `2` is not a duration"),
        ({"type": "text", "contain": "a"}, {}, "checks.it.contain: unknown key. Did you mean"),
        ({"type": "text", "regex": "("}, {}, "it is no regular expression"),
        ({"type": "speed"}, {}, "checks.it: `type: speed` is unknown"),
        (
            {"type": "json", "schema": {"type": "nope"}},
            {},
            "checks.it.schema: it is no JSON Schema",
        ),
        ({"type": "json", "schema": {"$ref": "http://127.0.0.1:1/s"}}, {}, "nothing is fetched"),
        ({"type": "json", "schema": "gone.json"}, {}, "gone.json: no such file"),
        ({"type": "rubric", "criteria": "Kind"}, {}, "checks.it.endpoint: this is required"),
        ({"type": "python", "function": "gone:check"}, {}, "checks.it: "),
    ],
)
def test_a_check_that_could_never_work_is_refused(project, serve, check, target, said):
    message = refusal(project, serve, target=target, checks={"it": check})
    assert said in message
    assert "auditor.yaml:" in message


@pytest.mark.parametrize("rate", ["wordng_failure_rate", "wording_rate"])
def test_an_unknown_rate_is_refused_with_the_nearest(project, serve, rate):
    said = refusal(project, serve, checks={"wording": TEXT}, contracts={rate: {"max": 0.1}})
    assert f"contracts.{rate}: unknown key. Did you mean `wording_failure_rate`?" in said


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ({"turns": "first, second"}, "`turns` is not JSON"),
        ({"turns": 3}, "`turns` is no list"),
        ({"turns": [3]}, "`turns[0]` is no object"),
        ({"turns": ["a", {"expected": "b"}]}, "`turns[1].query` is blank"),
        ({"turns": [{"query": "a", "expceted": "b"}]}, "`turns[0].expceted` is unknown"),
        ({"turns": TURNS, "expected": "b"}, "it has both `turns` and `expected`"),
        ({"turns": TURNS, "query": "b"}, "it has both `turns` and `query`"),
        ({"turns": ["a"] * 51}, "past the limit of 50 turns"),
        ({"turns": [{"query": "a", "expected_tools": 1}]}, "`turns[0].expected_tools` is no list"),
        ({"expected_tools": "[{'name': 'f'}]"}, "Write it with straight double quotes"),
        ({"expected_tools": [{"arguments": {}}]}, "`expected_tools[0]` names no tool"),
        ({"expected_tools": [{"name": "f", "argz": {}}]}, "has the key `argz`"),
        ({"expected_tools": [{"name": "f", "arguments": [1]}]}, "arguments` is no object"),
        ({"expected_tools": [lookup({"$any": []})]}, "has a faulty choice"),
        ({"expected_tools": [lookup(1)] * 65}, "past the limit of 64 calls"),
        ({"expected_tools": "[" * 5000}, "nests deeper than the limit"),
        ({"must_pass": "maybe"}, "`must_pass` must be true or false"),
        ({"checks": {"a b": TEXT}}, "`checks.a b`: rename it"),
        ({"checks": {"a": {"contains": "x"}}}, "the config has no such check"),
        ({"checks": {"a": {"type": "latency", "max": "soon"}}}, "`max`: `soon` is not a duration"),
        ({"checks": {"a": {"type": "python", "function": "os:system"}}}, "must be in the config"),
        ({"checks": {"a": {"type": "grounded", "endpoint": {}}}}, "a row can't set `endpoint`"),
        ({"checks": {"a": {"type": "json", "schema": "auditor.yaml"}}}, "`schema`: write keys"),
    ],
)
def test_a_malformed_row_is_refused_with_its_line(project, serve, row, said):
    message = refusal(project, serve, row, SESSION)
    assert said in message
    assert "holdout.jsonl:2" in message


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ({"turns": TURNS}, 'Put "{{history}}" or "{{uuid}}" in the request'),
        ({"must_pass": True}, "it must pass, and nothing could fail it"),
        ({"checks": {"a": {"type": "text"}}}, "a row's check `a` checks nothing"),
        ({"checks": {f"c{n}": TEXT for n in range(33)}}, "more than the limit of 32 checks"),
    ],
)
def test_a_row_that_the_audit_cant_measure_is_refused(project, serve, row, said):
    assert said in refusal(project, serve, row)


def test_a_column_called_turns_that_the_config_uses_otherwise_is_no_conversation(project, serve):
    project.write_holdout([{"turns": ["question 1", "And?"], "expected": "fact 1"}], "a.jsonl")
    holdout = {"path": "a.jsonl", "fields": {"query": "turns[0]"}}
    project.configure({"url": serve(right).url}, holdout=holdout)
    assert [trial["verdict"] for trial in project.trials()] == ["correct"]


def test_a_target_is_never_sent_what_a_row_expects(project, serve):
    rows = [{"query": "q", "expected_tools": []}]
    configure(project, serve(right), rows, {"body": {"q": "{{query}}", "x": "{{expected_tools}}"}})
    assert "which a target never sees" in project.refusal()


def test_expected_tools_that_nothing_checks_are_warned_of(project, serve):
    rows = [{"query": "question 1", "expected": "fact 1", "expected_tools": [lookup(1)]}]
    configure(project, serve(right), rows, {"tool_calls": None})
    assert "nothing checks its `expected_tools`" in project.run("coverage").stderr
