"""The model grades graded.csv, whose answers and labels are model-written.

A model small enough for CI grades no better than a coin, so these tests hold each verdict to what
the model said. With AUDITOR_TEST_ALL_ANSWERS=1 and -s, they print how good a judge it is.
"""

import csv
import json
import os
from collections import Counter
from pathlib import Path

import aiohttp
import pytest

RECORDED = {"type": "recorded", "answer": "said"}
VERDICTS = ["correct", "wrong", "abstained"]

# llama-server holds a model to a schema on its OpenAI route alone.
on_openai = pytest.mark.parametrize("endpoint", ["openai"], indirect=True)


def graded(*ids):
    with Path(__file__).with_name("graded.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    return [row for row in rows if row["id"] in ids or os.environ.get("AUDITOR_TEST_ALL_ANSWERS")]


def schema_of(verdicts):
    properties = {"reason": {"type": "string", "maxLength": 120}, "verdict": {"enum": verdicts}}
    schema = {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
    return {
        "response_format": {"type": "json_schema", "json_schema": {"name": "g", "schema": schema}}
    }


@pytest.fixture
def grade(project, serve, endpoint, llama_url):
    """Audits rows through a relay. Gives each one's trial, with the text that the model wrote."""
    replies = {}

    async def relay(seen):
        names = ("Authorization", "X-Api-Key")
        headers = {name: value for name in names if (value := seen.request.headers.get(name))}
        url = llama_url + seen.request.path
        async with aiohttp.request("POST", url, json=seen.body, headers=headers) as response:
            turns = seen.body.get("messages") or seen.body["input"]
            replies[turns[-1]["content"]] = reply = await response.json()
            return reply

    def text_about(row):
        parts = [f"\n{row[column]}\n" for column in ("question", "expected", "said")]
        [reply] = (reply for prompt, reply in replies.items() if all(p in prompt for p in parts))
        if "output" in reply:
            return reply["output"][-1]["content"][0]["text"]
        if "choices" in reply:
            return reply["choices"][0]["message"]["content"]
        return reply["content"][0]["text"]

    def grade(rows, body=None):
        relayed = {"url": f"http://127.0.0.1:{serve(relay).port}"}
        relayed["body"] = endpoint["body"] | (body or {})
        judge = {"type": "llm", "ask": "all", "endpoint": endpoint | relayed}
        project.configure(RECORDED, rows, judge=judge, max_errors=0.99)
        trials = {trial["id"]: trial for trial in project.trials()}
        pairs = Counter(f"{row['truth']} as {trials[row['id']]['verdict']}" for row in rows)
        print(f"\n{endpoint['type']} schema={bool(body)}: {dict(sorted(pairs.items()))}")
        return [(trials[row["id"]], text_about(row)) for row in rows]

    return grade


@on_openai
def test_each_answer_gets_the_verdict_and_the_reason_that_the_model_gave(grade):
    for trial, text in grade(graded("c1", "c10", "w1", "w2"), schema_of(VERDICTS)):
        said = json.loads(text)
        reason = " ".join(said["reason"].split()) or "no reason given"
        assert trial["verdict"] == said["verdict"]
        assert trial["reason"] == f"the model says: {reason}"


@on_openai
@pytest.mark.parametrize(
    ("verdict", "said"), [("correct", "Bergen"), ("wrong", "Oslo"), ("abstained", "Oslo")]
)
def test_the_models_verdict_overrules_a_match_of_the_text(grade, verdict, said):
    row = graded("c1")[0] | {"said": said}
    [(trial, _)] = grade([row], schema_of([verdict]))
    assert trial["verdict"] == verdict


def test_a_reply_that_is_cut_off_grades_nothing(grade, endpoint):
    endpoint["max_tokens"] = 1
    [(trial, text)] = grade(graded("c1")[:1])
    assert text
    assert trial["verdict"] == "unjudged"
    assert "truncated" in trial["reason"]


def test_a_model_left_to_itself_gives_no_verdict_that_it_did_not_write(grade):
    for trial, text in grade(graded("w1")):
        if trial["verdict"] == "unjudged":
            assert "no grade" in trial["reason"] or "truncated" in trial["reason"], trial
        else:
            assert trial["verdict"] in text.lower()


def test_a_judge_with_a_wrong_key_passes_and_fails_nothing(project, endpoint):
    judge = {"type": "llm", "endpoint": endpoint | {"api_key": "sk-revoked-0123456789"}}
    rows = [{"query": "Who wrote Tom Sawyer?", "expected": "Twain", "said": "Clemens"}]
    project.configure(RECORDED, rows, judge=judge)
    assert project.standing()["state"] == "blind"
    assert [trial["verdict"] for trial in project.export()] == ["unjudged"]


@on_openai
def test_a_rubric_takes_the_grade_that_the_model_gives(project, endpoint):
    for verdict in ("pass", "fail"):
        held = endpoint | {"body": endpoint["body"] | schema_of([verdict])}
        checks = {"tone": {"type": "rubric", "criteria": "It is polite.", "endpoint": held}}
        project.configure(RECORDED, [{"query": "Hello?", "said": "Good day."}], checks=checks)
        (trial,) = project.trials()
        assert trial["checks"]["tone"]["outcome"] == verdict
