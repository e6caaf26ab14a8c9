"""Live audits at the command line, and their costly checks."""

import json
import os
from unittest.mock import patch

import pytest

import auditor
from auditor.errors import InputError
from tests.daemons import BRISK, Daemon, Worker
from tests.ingest.traffic import DECLINED, answers, configure, mixed, post
from tests.support import counts, numbered, right, slow_on_postgres, wait_until

RUDE = """
import os

def check(seen):
    return {"outcome": "rude" not in seen["answer"], "reason": os.environ.get("WHO", "")}
"""
TONE = {"tone": {"type": "python", "function": "tone:check"}}


@slow_on_postgres
def test_a_log_is_taken_once_and_a_bad_row_loses_only_itself(project):
    configure(project, contracts={"i_dont_know_rate": {"max": 0.1}})
    rows = [f"2020-01-01,Question {n}?,{DECLINED if n % 2 else 'Yes.'},1" for n in range(200)]
    rows[7] = "2020-01-01,Question?,Yes.,soon"
    (log := project.folder / "log.csv").write_text("\n".join(["time,prompt,reply,latency", *rows]))
    first, again = (project.run("ingest", "bot", str(log), "--json") for _ in range(2))
    assert (first.exit_code, "log.csv:9" in first.stderr.replace(", line ", ":")) == (2, True)
    assert "199 answers are dated before the window" in first.stderr
    assert [json.loads(each.stdout)["stored"] for each in (first, again)] == [199, 0]
    standing = project.standing("status")
    assert (counts(standing, "error_rate"), standing["exit"]) == ((0, 199), 3)
    assert len(standing["incidents"]) == 1


def test_commands_that_ask_pass_a_live_audit_over_or_refuse_it(project, serve):
    project.write_holdout(numbered(40))
    target = {"type": "http", "url": serve(right).url}
    configure(
        project, None, {"old": {"holdout": "holdout.csv", "target": target, "judge": "match"}}
    )
    assert project.standing()["name"] == "old"
    both = json.loads(project.run("status", "--json").stdout)["audits"]
    assert [(each["name"], each["state"]) for each in both] == [
        ("bot", "undecided"),
        ("old", "holding"),
    ]
    assert "bot: config is valid" in project.run("check").stdout
    for command in ("coverage", "probe", "plan", "memorization"):
        result = project.run(command, "bot")
        assert (result.exit_code, "takes live traffic" in result.stderr) == (2, True), command
    assert "no live audit" in project.run("ingest", "old", "x.csv").stderr


@pytest.mark.parametrize(
    ("audit", "words"),
    [
        ({"holdout": "x.csv"}, "never pool"),
        ({"live": {"servce": "x"}}, "audits.bot.live.servce: unknown key. Did you mean `service`?"),
        ({"live": {"mask": ["name"]}}, "audits.bot.live.mask"),
        ({"checks": {"calls": "tools"}}, "no `expected_tools`"),
        ({"checks": {"speed": {"type": "latency"}}}, "Give it `max`."),
        ({"contracts": {"tone_failure_rate": {"max": 0.1}}}, "has no check"),
        ({"contracts": {"cache_hit_rate": {"min": 0.1, "count": "first_ask"}}}, "no first asks"),
        ({"checks": TONE, "store_answers": False}, "reads stored answers"),
    ],
)
def test_a_config_that_cannot_work_is_refused(project, audit, words):
    configure(project, **audit)
    assert words in project.refusal("check")


def test_only_a_live_audit_has_complaints(project, dead_url):
    project.configure({"url": dead_url}, numbered(3), contracts={"complaint_rate": {"max": 0.1}})
    assert "a `live` audit" in project.refusal("check")


def test_a_costly_check_takes_a_random_sample_of_a_log(project):
    (project.folder / "tone.py").write_text(RUDE)
    configure(project, checks=TONE, sample=60)
    log = project.folder / "log.json"
    log.write_text(json.dumps(answers(500) + answers(500, "How rude.")))
    assert project.run("ingest", "bot", str(log)).exit_code == 0
    k, n = counts(project.standing("status"), "tone_failure_rate")
    assert (n, 10 < k < 50) == (60, True)
    assert sum("tone" in row["checks"] for row in project.export()) == 60


@pytest.mark.slow
@pytest.mark.waits
@pytest.mark.parametrize("engine", ["postgres"], indirect=True)
def test_workers_run_the_costly_checks_and_the_daemon_does_without_them(project, redis):
    (project.folder / "tone.py").write_text(RUDE)
    contracts = {"tone_failure_rate": {"max": 0.05}}
    settings = {"checks": TONE, "contracts": contracts, "schedule": "every 1s", "sample": 40}
    configure(project, {"broker": redis.url}, **settings)
    with patch.dict(os.environ, WHO="the worker"):
        worker = Worker(project)
    with patch.dict(os.environ, WHO="the daemon"):
        # On a busy machine, a worker that loads the check outlasts the daemon's usual 3 s.
        patient = {"auditor.daemon.traffic._WAIT_FOR_WORKERS_S": 10}
        daemon = Daemon(project, constants=BRISK | patient)

    def checkers():
        return [row["checks"]["tone"]["reason"] for row in project.export() if row["checks"]]

    post(f"{daemon.url}/api/v1/audits/bot/answers", mixed(100, 1, {"answer": "How rude."}))
    wait_until(lambda: daemon.events("incident_opened"))
    assert checkers() == ["the worker"] * 40
    worker.stop()
    post(f"{daemon.url}/api/v1/audits/bot/answers", answers(5))
    wait_until(lambda: checkers().count("the daemon") == 5)


def test_python_reads_a_live_audits_standing(project):
    configure(project, contracts={"i_dont_know_rate": {"max": 0.25}})
    (log := project.folder / "log.json").write_text(json.dumps(answers(49) + answers(1, DECLINED)))
    project.run("ingest", "bot", str(log))
    report = auditor.status(config=project.config)
    assert (report.state, report.rates["i_dont_know_rate"].rate) == ("holding", 0.02)
    assert [each["answer"] for each in report.trials][-1] == DECLINED
    with pytest.raises(InputError, match="no pairs"):
        auditor.compare(report, auditor.status(config=project.config))


def test_a_costly_check_that_keeps_breaking_is_blind(project):
    (project.folder / "tone.py").write_text("def check(seen): raise KeyError")
    configure(project, checks=TONE, sample=40, contracts={"tone_failure_rate": {"max": 0.2}})
    (log := project.folder / "log.json").write_text(json.dumps(answers(3000)))
    project.run("ingest", "bot", str(log))
    standing = project.standing("status")
    assert (standing["state"], "on 40 of 40 answers" in standing["reason"]) == ("blind", True)


def test_ids_that_repeat_with_other_answers_are_no_quiet_loss(project):
    configure(project)
    rows = ["conversation_id,message_id,question,answer", "c1,1,a,b", "c2,1,c,d", "c1,1,a,b"]
    (log := project.folder / "log.csv").write_text("\n".join(rows))
    result = project.run("ingest", "bot", str(log))
    assert (result.exit_code, "--field id=COLUMN" in result.stderr) == (2, True)
    assert result.stdout.startswith("Answers stored: 1; there already: 1; rows refused: 1.")
