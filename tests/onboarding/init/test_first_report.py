"""From a URL and a file to a first report, with the checks and conversations that the file has."""

import csv
import json
import re
from pathlib import Path

import pytest
from aiohttp import web

from auditor import demo
from auditor.demo.service import Faq
from auditor.replay.audit import prepare
from auditor.settings.config import load_config
from tests.support import Project, counts, needs_model, numbered, right

PASSAGE = "The records list fact 0, fact 1, fact 2 and fact 3."
CALL = {"name": "find", "arguments": {"id": 7}}


def write(rows):
    Path("h.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return {"holdout": "h.jsonl"}


@needs_model
def test_two_commands_audit_the_demo_with_its_calls_and_conversations(folder, serve):
    with Path(demo.__file__).with_name("holdout.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    talks, calling = (
        [r for r in rows if r[key].strip("[]")] for key in ("turns", "expected_tools")
    )
    Project(Path.cwd()).write_holdout(rows[:3] + calling[:2] + talks[:3])
    faq = Faq("current")
    server = serve(lambda seen: vars(faq.ask(seen.body["question"], seen.body.get("history", []))))
    result = folder.init(server.url)
    assert result.stdout.endswith("Next\n    auditor coverage\n"), result.output
    assert folder.saved["target"].items() >= {
        ("context", "sources[*].text"),
        ("tool_calls", "calls"),
        ("version", "index"),
    }
    assert folder.saved["target"]["body"]["history"] == "{{history}}"
    report = folder.run("coverage").stdout
    assert re.search(r"error_rate +0 of 8", report) and "tools_failure_rate" in report


@pytest.mark.parametrize(
    "names",
    [
        ("user_input", "reference", "response", "reference_contexts"),
        ("input", "expected_output", "actual_output", "context"),
    ],
    ids=["Ragas", "DeepEval"],
)
@needs_model
def test_two_commands_audit_with_another_tools_file(folder, serve, names):
    cells = ([f"question {n}", f"fact {n}", "An old answer.", [PASSAGE]] for n in range(3))
    made = folder.made(serve(right).url, **write(dict(zip(names, c, strict=True)) for c in cells))
    assert made["suggested"]["grounding"] == {"type": "grounded", "column": "context"}
    assert counts(folder.audit(), "correct_rate") == (3, 3)


def test_bounds_from_one_reply_are_comments_that_work_once_turned_on(folder, serve):
    reply = {"answer": '{"fact": 0}', "contexts": [PASSAGE], "usage": {"total_tokens": 120}}
    made = folder.made(serve(lambda _: reply).url, "--no-references")
    assert (made["checks"], list(made["contracts"])) == ([], ["i_dont_know_rate"])
    assert made["suggested"]["cost"] == {"type": "tokens", "max": 500}
    path = Path("auditor.yaml")
    path.write_text(re.sub(r"# (checks:|\w+: \{type|\w+_failure_rate)", r"\1", path.read_text()))
    audit = prepare(load_config(path), "bot")
    assert [each.name for each in audit.checks] == ["json", "grounding", "speed", "cost"]
    assert len(audit.contracts) == 5


def test_a_request_for_json_is_held_to_it(folder, serve):
    server, field = serve(lambda _: {"answer": '["fact 0"]'}), '{"type": "json_object"}'
    made = folder.made(server.url, "--field", f"response_format={field}", **write(numbered(80)))
    assert made["contracts"]["json_failure_rate"] == {"max": 0.05}


@pytest.mark.parametrize(
    ("size", "call", "warning", "has_contract"),
    [
        (80, CALL, None, True),
        (9, CALL, None, False),
        (80, {"name": "find", "argv": {"id": 7}}, "correct `tool_calls`", False),
        (80, None, "nothing checks its `expected_tools`", False),
    ],
)
def test_expected_tools_get_a_contract_if_they_are_read_and_enough(
    folder, serve, size, call, warning, has_contract
):
    plain, *rows = numbered(size)
    server = serve(lambda s: right(s) | ({"tools_used": [call]} if s.number and call else {}))
    made = folder.made(
        server.url, **write([plain, *(r | {"expected_tools": [CALL]} for r in rows)])
    )
    assert ("tools_failure_rate" in made["contracts"]) == has_contract
    assert warning in made["warnings"][0] if warning else made["checks"] == ["tools"]


def test_rows_that_only_bring_checks_need_no_flag(folder, serve):
    rows = [{"query": "question 0", "checks": {"words": {"type": "text", "contains": "fact"}}}]
    made = folder.made(serve(right).url, **write(rows))
    assert list(made["contracts"]) == ["i_dont_know_rate", "words_failure_rate"]


def test_a_row_that_must_make_a_call_names_the_flag_for_its_path(folder, serve):
    file = write([*numbered(1), numbered(2)[1] | {"expected_tools": [CALL], "must_pass": True}])
    url = serve(lambda seen: right(seen) | {"did": ["find"]}).url
    assert "--tool-calls" in folder.refused(url, code=2, **file)
    assert folder.made(url, "--tool-calls", "did", **file)["checks"] == ["tools"]


TALK = {"turns": [{"query": "I am Kim."}, {"query": "Who am I?", "expected": "Kim"}]}


def remembering(key):
    """Reply as a service that takes earlier turns by one key, and refuses the others."""
    sessions = {}

    def reply(seen):
        if seen.body.keys() - {"question", key}:
            return web.Response(status=422)
        given = seen.body.get(key, [])
        said = sessions.setdefault(given, []) if isinstance(given, str) else given
        said.append(seen.body["question"])
        echo = {key: "s1"} if key == "threadId" else {}
        return {"answer": "Kim." if "Kim" in str(said) else "Nobody."} | echo

    return reply


@pytest.mark.parametrize("key", ["chat_history", "session_id", "threadId"])
def test_the_key_for_earlier_turns_is_found_by_trial(folder, serve, key):
    made = folder.made(serve(remembering(key)).url, **write([TALK]))
    assert list(made["target"]["body"]) == ["question", key]


def test_conversations_are_refused_unless_a_key_is_seen_to_work(folder, serve):
    url, file = serve(remembering("before")).url, write([TALK])
    assert "--field 'KEY={{history}}'" in folder.refused(url, code=2, **file)
    assert folder.made(url, "--field", "before={{history}}", **file)["requests"] == 1
