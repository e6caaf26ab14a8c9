"""The default judge, with its real model, from `init` to `compare`."""

import csv
import json
import re

import pytest

from tests.support import needs_model, numbered, public_data, right


@pytest.mark.slow
@needs_model
def test_a_config_from_init_tells_right_replies_from_wrong_ones(project, serve):
    holdout = public_data("../support_answers.csv")
    with holdout.open(encoding="utf-8", newline="") as file:
        rows = {row["question"]: row for row in csv.DictReader(file)}

    def replying(column):
        return lambda seen: {"answer": rows[seen.body["question"]][column]}

    server = serve(replying("right_reply"))
    assert project.run("init", "--url", server.url, "--holdout", str(holdout)).exit_code == 0
    text = project.config.read_text()
    project.config.write_text(re.sub(r"(falsification_rate: \{max: )[\d.]+", r"\g<1>0.10", text))
    assert project.standing()["contracts"][0]["state"] in ("holding", "undecided")
    server.reply = replying("wrong_reply")
    assert project.standing()["contracts"][0]["state"] == "breached"
    compared = project.run("compare", "bot", "--json")
    assert (compared.exit_code, json.loads(compared.stdout)["state"]) == (3, "worse")


@pytest.mark.slow
@pytest.mark.parametrize("command", [["check"], ["coverage"], ["serve", "--listen", "127.0.0.1:0"]])
def test_with_no_model_and_no_network_it_stops_at_the_start(project, serve, dead_url, command):
    project.configure({"url": (server := serve(right)).url}, numbered(3), judge=None)
    offline = {"HF_HOME": str(project.folder / "empty"), "HF_ENDPOINT": dead_url}
    process = project.start(*command, env=offline)
    _, said = process.communicate(timeout=90)
    assert (process.returncode, server.seen) == (2, [])
    assert all(way in said for way in ("`model:`", "`judge: match`", "`llm` judge"))


@pytest.mark.slow
def test_an_audit_with_no_references_needs_no_model(project, serve, dead_url):
    project.configure({"url": serve(right).url}, [{"query": "question 1"}], judge=None)
    offline = {"HF_HOME": str(project.folder / "empty"), "HF_ENDPOINT": dead_url}
    assert project.start("coverage", "--allow-undecided", env=offline).wait(60) == 0
    assert not (project.folder / "empty").exists()
