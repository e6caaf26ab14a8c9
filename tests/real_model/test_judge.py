"""The model grades graded.csv, whose answers and labels are model-written.

These tests check the plumbing, and print (with -s) how good a judge the model is.
"""

import csv
from collections import Counter
from pathlib import Path

import pytest

GRADED = Path(__file__).with_name("graded.csv")
RECORDED = {"type": "recorded", "answer": "said"}
SCHEMA = {
    "type": "object",
    "properties": {
        "reason": {"type": "string", "maxLength": 120},
        "verdict": {"enum": ["correct", "wrong", "abstained"]},
    },
    "required": ["reason", "verdict"],
    "additionalProperties": False,
}
FORCING = {
    "openai": {
        "response_format": {"type": "json_schema", "json_schema": {"name": "g", "schema": SCHEMA}}
    },
    "anthropic": {"output_config": {"format": {"type": "json_schema", "schema": SCHEMA}}},
}


@pytest.mark.parametrize("forced", [False, True], ids=["free", "schema"])
def test_each_answer_gets_a_grade_with_its_reason_or_is_unjudged(
    project, endpoint, model_file, forced
):
    endpoint["body"] |= FORCING[endpoint["type"]] if forced else {}
    judge = {"type": "llm", "ask": "all", "endpoint": endpoint}
    project.configure(RECORDED, holdout=str(GRADED), judge=judge, max_errors=0.99)
    trials = project.trials()
    with GRADED.open(newline="") as file:
        truth = {row["id"]: row["truth"] for row in csv.DictReader(file)}
    pairs = Counter(f"{truth[trial['id']]} as {trial['verdict']}" for trial in trials)
    print(f"\n{model_file.name} {endpoint['type']} schema={forced}: {dict(sorted(pairs.items()))}")

    assert len(trials) == len(truth)
    for trial in trials:
        if trial["verdict"] == "unjudged":
            # llama-server holds a model to a schema on its OpenAI route alone.
            assert not (forced and endpoint["type"] == "openai"), trial
            assert "no grade" in trial["reason"] or "truncated" in trial["reason"], trial
        else:
            assert trial["reason"].startswith("the model says"), trial


def test_a_judge_with_a_wrong_key_passes_and_fails_nothing(project, endpoint):
    judge = {"type": "llm", "endpoint": endpoint | {"api_key": "sk-revoked-0123456789"}}
    rows = [{"query": "Who wrote Tom Sawyer?", "expected": "Twain", "said": "Clemens"}]
    project.configure(RECORDED, rows, judge=judge)
    assert project.standing()["state"] == "blind"
    assert [trial["verdict"] for trial in project.export()] == ["unjudged"]
