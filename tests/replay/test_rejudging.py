"""Each answer is judged once, and a changed judge sees the stored answers."""

import json
import sqlite3
from contextlib import closing

import pytest
from aiohttp import web

from auditor.judges import identity
from auditor.replay.audit import _hash, prepare
from auditor.settings.config import load_config
from auditor.settings.secrets import Secrets
from tests.daemons import Daemon
from tests.support import (
    counts,
    numbered,
    on_both_databases,
    right,
    slow_on_postgres,
    wait_until,
    wrong_below,
)

GRADER = """
import pathlib
from rules.words import WANTED

def grade(query, answer, references):
    with open("calls", "a") as calls:
        calls.write("x")
    return WANTED in answer
"""


def grades(verdict):
    content = json.dumps({"verdict": verdict, "reason": "So it seems."})
    choice = {"message": {"role": "assistant", "content": content}, "finish_reason": "stop"}
    return lambda _: {"choices": [choice], "usage": {"total_tokens": 100}}


def llm(model, **settings):
    url = f"http://127.0.0.1:{model.port}/v1"
    return {
        "type": "llm",
        "endpoint": {"type": "openai", "url": url, "model": "m", "retries": 0},
        **settings,
    }


@on_both_databases
def test_a_new_judge_sees_the_stored_answers_and_the_target_is_not_asked(project, serve, engine):
    target = serve(wrong_below(5))
    project.configure({"url": target.url}, numbered(40), judge="exact")
    assert counts(project.standing()) == (40, 40)
    project.configure({"url": target.url}, judge="match")
    standing = project.standing("status")
    assert (counts(standing), standing["judged_earlier"], len(target.seen)) == ((5, 40), 0, 40)
    assert standing["rates"]["falsification_rate"]["first_ask"]["k"] == 5
    # The history keeps what was said then, so a config with the old judge still finds its own.
    assert {trial["verdict"] for trial in project.export()} == {"wrong"}
    project.configure({"url": target.url}, judge="exact")
    assert counts(project.standing("status")) == (40, 40)


@slow_on_postgres
def test_a_model_is_asked_once_about_each_answer_to_a_query(project, serve, engine):
    target, model = serve(right), serve(grades("correct"))
    project.configure({"url": target.url}, numbered(20), judge=llm(model))
    assert project.standing()["judge"] == {"calls": 20, "tokens": 2000}
    assert "judge calls" not in project.run("coverage").stdout
    target.reply = wrong_below(3)
    assert "3 judge calls, 300 tokens" in project.run("coverage").stdout
    target.reply = right
    assert (counts(project.standing()), len(model.seen)) == ((0, 20), 23)
    model.reply = grades("wrong")
    project.configure({"url": target.url}, judge=llm(model, criteria="Be strict."))
    for _ in range(2):
        assert (counts(project.standing("status")), len(model.seen)) == ((20, 20), 43)
    project.run("reset", "bot")
    assert project.standing()["judge"]["calls"] == 20


def test_a_failure_is_not_remembered(project, serve):
    model = serve(lambda _: web.Response(status=500))
    project.configure({"url": serve(right).url}, numbered(5), judge=llm(model))
    assert project.standing()["state"] == "blind"
    model.reply = grades("correct")
    assert counts(project.standing(), "correct_rate") == (5, 5)


def test_a_judge_that_is_down_leaves_the_earlier_verdicts_and_says_so(project, serve):
    target, model = serve(wrong_below(5)), serve(lambda _: web.Response(status=500))
    project.configure({"url": target.url}, numbered(100))
    project.run("coverage")
    project.configure({"url": target.url}, judge=llm(model))
    result = project.run("status", "--json")
    (standing,) = json.loads(result.stdout)["audits"]
    assert (counts(standing), standing["judged_earlier"]) == ((5, 100), 100)
    assert len(model.seen) < 100
    assert "earlier judge's verdict" in " ".join(project.run("status").stdout.split())


def test_judging_again_keeps_to_the_daily_cap(project, serve):
    target, model = serve(right), serve(grades("wrong"))
    project.configure({"url": target.url}, numbered(50))
    project.run("coverage")
    project.configure({"url": target.url}, judge=llm(model), daily_cap={"requests": 10})
    for _ in range(2):
        standing = project.standing("status")
        assert (counts(standing), standing["judged_earlier"], len(model.seen)) == ((10, 50), 40, 10)


def test_an_edit_to_a_python_judge_or_to_what_it_imports_is_a_new_judge(project, serve):
    (project.folder / "rules").mkdir()
    (words := project.folder / "rules" / "words.py").write_text("WANTED = 'fact'")
    (project.folder / "grader.py").write_text(GRADER)
    judge = {"type": "python", "function": "grader:grade"}
    project.configure({"url": serve(wrong_below(2)).url}, numbered(10), judge=judge)
    assert counts(project.standing()) == counts(project.standing()) == (2, 10)
    (project.folder / "unused.py").write_text("WANTED = 'nothing'")
    assert counts(project.standing("status")) == (2, 10)
    assert (project.folder / "calls").read_text() == "x" * 10
    words.write_text("WANTED = 'Something'")
    assert counts(project.standing("status")) == (8, 10)


@pytest.mark.parametrize("paid", [False, True])
def test_our_own_upgrade_judges_again_unless_that_is_paid_for(project, serve, monkeypatch, paid):
    model = serve(grades("correct"))
    project.configure(
        {"url": serve(right).url}, numbered(10), judge=llm(model) if paid else "match"
    )
    project.run("coverage")
    monkeypatch.setattr(identity, "own_code", lambda: "a later release")
    assert ("has a new judge" in project.run("status").stderr) is not paid
    assert len(model.seen) == 10 * paid


@pytest.mark.parametrize("ask", [{}, {"ask": "all"}, {"ask": "unmatched"}])
def test_a_paid_judges_window_from_an_older_format_is_kept_for_nothing(project, serve, ask):
    """There the judge was a part of the setup, and `ask` was `unmatched` by default."""
    target, model = serve(wrong_below(4)), serve(grades("wrong"))
    project.configure({"url": target.url}, numbered(10), judge=llm(model, **ask))
    before, calls = counts(project.standing()), len(model.seen)
    settings, secrets = (
        prepare(load_config(project.config), "bot").settings,
        Secrets(project.folder),
    )
    then = {"type": "llm", "endpoint": settings.judge.endpoint.setup(secrets)}
    then |= ask if ask == {"ask": "all"} else {}
    with closing(sqlite3.connect(project.database)) as database, database:
        fingerprint = _hash([settings.target.setup(secrets), then])
        database.execute("UPDATE setups SET asking = NULL, fingerprint = ?", [fingerprint])
        database.execute("UPDATE runs SET judge = NULL")
        database.execute("DELETE FROM judgements")
    standing = project.standing("status")
    assert (counts(standing), standing["judged_earlier"], len(model.seen)) == (before, 0, calls)
    project.configure({"url": target.url}, judge="match")
    assert counts(project.standing("status")) == (4, 10)


def test_an_answer_stored_without_its_secret_is_not_judged_again(project, serve, monkeypatch):
    monkeypatch.setenv("SITE", "help.bikeshop.example")
    server = serve(lambda _: {"answer": "help.bikeshop.example"})
    target = {"url": server.url, "headers": {"Site": "${SITE}"}}
    project.configure(target, [{"query": "Where?", "expected": "help.bikeshop.example"}])
    assert project.trials()[0]["answer"] == "${SITE}"
    project.configure(target, judge="exact")
    assert counts(project.standing("status"), "correct_rate") == (1, 1)


def test_compare_gives_both_runs_one_judge(project, serve):
    target = serve(wrong_below(5))
    project.configure({"url": target.url}, numbered(100), judge="exact")
    project.run("coverage")
    target.reply = wrong_below(30)
    project.configure({"url": target.url}, judge="match")
    project.run("coverage")
    found = json.loads(project.run("compare", "bot", "--json").stdout)
    assert (found["state"], found["worse"], found["better"]) == ("worse", 25, 0)
    assert found["flipped"][0]["a"]["verdict"] == "correct"


@pytest.mark.waits
def test_the_daemon_takes_up_a_new_judge_between_runs(project, serve):
    target = serve(wrong_below(5))
    project.configure({"url": target.url}, numbered(40), judge="exact", schedule="every 365d")
    daemon = Daemon(project)
    wait_until(lambda: counts(daemon.standing()) == (40, 40))
    project.configure({"url": target.url}, judge="match", schedule="every 365d")
    wait_until(lambda: counts(daemon.standing()) == (5, 40))
    assert len(target.seen) == 40
    assert "wrong (5)" in daemon.get("/audits/bot")[1]


def test_a_judge_that_fails_for_a_while_replaces_no_verdict(project, serve):
    target = serve(wrong_below(40))
    project.configure({"url": target.url}, numbered(100))
    project.run("coverage")
    source = "import os\ndef grade(q, a, r):\n    os.stat('up')\n    return True\n"
    (project.folder / "grader.py").write_text(source)
    project.configure({"url": target.url}, judge={"type": "python", "function": "grader:grade"})
    assert counts(project.standing("status")) == (40, 100)
    (project.folder / "up").touch()
    assert counts(project.standing("status")) == (0, 100)


def test_one_answer_that_the_judge_refuses_holds_up_no_other_and_is_paid_for_once(project, serve):
    def grade(seen):
        refuses = "fact 7." in seen.body["messages"][-1]["content"]
        return web.Response(status=400) if refuses else grades("wrong")(seen)

    target, model = serve(right), serve(grade)
    project.configure({"url": target.url}, numbered(100))
    project.run("coverage")
    project.configure({"url": target.url}, judge=llm(model))
    standing, calls = project.standing("status"), len(model.seen)
    assert (counts(standing), standing["judged_earlier"]) == ((99, 100), 1)
    assert (project.standing("status"), len(model.seen)) == (standing, calls)


def test_compare_does_not_pass_on_answers_that_it_cannot_judge_again(project, serve):
    target = serve(lambda seen: {"answer": f"It is fact {seen.number}, in ${{HOME}}."})
    project.configure({"url": target.url}, numbered(100), judge="exact")
    project.run("coverage")
    target.reply = wrong_below(40)
    project.configure({"url": target.url}, judge="match")
    project.run("coverage")
    assert project.run("compare", "bot").exit_code == 4


def test_an_upgrade_pays_for_no_run_under_an_earlier_setup(project, serve):
    target, model = serve(right), serve(grades("correct"))
    project.configure({"url": target.url}, numbered(40), judge=llm(model))
    project.run("coverage")
    with closing(sqlite3.connect(project.database)) as database, database:
        database.executescript("UPDATE runs SET judge = NULL; DELETE FROM judgements")
    target.reply = lambda seen: {"answer": f"Fact {seen.number}"}
    project.configure({"url": target.url, "abstained": "declined"}, judge=llm(model))
    project.run("coverage")
    assert (project.run("compare", "bot").exit_code, len(model.seen)) == (4, 80)
