from pathlib import Path

import pytest

from auditor.judges.identity import as_released
from auditor.settings.config import load_config
from auditor.settings.secrets import Secrets
from tests.judging import query_for, settings_for

RECORDED = {"type": "recorded", "answer": "said"}
ENDPOINT = {"type": "openai", "url": "http://127.0.0.1:9/v1", "model": "m"}


def setup(kind, **settings):
    return settings_for(kind, **settings).setup(Secrets(Path()))


def rows(*references, **columns):
    return [{"query": f"Q{n}", "expected": r, **columns} for n, r in enumerate(references)]


@pytest.mark.parametrize(
    ("judge", "expected"),
    [("match", {}), ({}, {}), ({"type": "match"}, {}), ({"type": "exact"}, {"type": "exact"})],
)
def test_released_configs_keep_their_setup(project, judge, expected):
    project.configure(RECORDED, judge=judge)
    loaded = load_config(project.config).settings.audits["bot"].judge
    assert expected in as_released(loaded, loaded.setup(Secrets(project.folder)))


def test_the_setup_holds_what_changes_verdicts_and_no_limit_or_secret():
    limited = ENDPOINT | {"api_key": "sk-secret", "timeout": "5s", "concurrency": 1}
    assert setup("llm", endpoint=ENDPOINT) == setup("llm", endpoint=limited, max_answer_chars=9)
    assert setup("llm", endpoint=ENDPOINT) != setup("llm", endpoint=ENDPOINT | {"model": "n"})
    assert setup("llm", endpoint=ENDPOINT) != setup("llm", endpoint=ENDPOINT, criteria="Be kind.")
    assert setup("python", function="a:b", timeout="1s") == {"type": "python", "function": "a:b"}
    assert setup("number", tolerance="1%") == {"type": "number", "relative": "1/100"}
    assert setup("number", tolerance=0) == setup("number")
    assert setup("auto", decline_phrases=["pass"]) == {"decline_phrases": ["pass"]}
    knowing = settings_for("choice").knowing([query_for("a"), query_for("b")])
    assert knowing.setup(Secrets(Path())) == {"type": "choice"}


@pytest.mark.parametrize(
    ("judge", "message"),
    [
        ("numbers", "`type: numbers` is unknown"),
        ({"tolerance": 1}, "unknown key"),
        ({"decline_phrases": [" "]}, "decline_phrases"),
        ({"type": "number", "tolerance": -1}, "`-1` is no tolerance"),
        ({"type": "choice", "choices": ["a", "A"]}, "are the same"),
        ({"type": "choice", "choices": ["a", "b"], "column": "c"}, "either `choices` or `column`"),
        ({"type": "regex", "pattern": "(a"}, "missing ) at position 2"),
        ({"type": "python", "function": "grade.py:f"}, "is not `module:function`"),
        ("llm", "endpoint: this is required"),
        ({"type": "llm", "endpoint": ENDPOINT | {"system": "Hi"}}, "in `criteria`"),
        ({"type": "llm", "endpoint": ENDPOINT, "criteria": "{{answer}}"}, "remove the {{"),
    ],
)
def test_a_bad_judge_is_refused_with_the_remedy(project, judge, message):
    project.configure(RECORDED, rows("1", said="1"), judge=judge)
    assert message in project.refusal("check")


def test_an_unusable_reference_is_refused_before_any_request(project, serve):
    server = serve(lambda _: {"answer": "1"})
    project.configure({"url": server.url}, rows("1", "many"), judge="number")
    assert "no single number" in project.refusal()
    assert not server.seen


def test_the_hold_outs_references_are_the_default_offer(project):
    project.configure(RECORDED, rows("Pro", "Pro Plus", said="Pro Plus"), judge="choice")
    assert {t["query"]: t["verdict"] for t in project.trials()} == {"Q0": "wrong", "Q1": "correct"}


def test_choices_come_from_a_column_of_the_hold_out(project):
    holdout = rows("Pro", "B", "Pro Plus", plans="Basic|Pro|Pro Plus", said="Pro Plus")
    project.configure(RECORDED, holdout, judge={"type": "choice", "column": "plans"})
    verdicts = {trial["query"]: trial["verdict"] for trial in project.trials()}
    assert verdicts == {"Q0": "wrong", "Q1": "wrong", "Q2": "correct"}
