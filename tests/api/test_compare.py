"""`auditor.compare`, on reports and on stored runs."""

import json

import pytest

import auditor
from tests.support import numbered, wrong_below


def run(wrong, **keywords):
    def bot(query):
        number = int(query.split()[-1])
        return "Something else." if number < wrong else f"It is fact {number}."

    return auditor.coverage(holdout=numbered(100), judge="match", target=bot, **keywords)


def test_reports_are_compared_with_no_database():
    before, after = run(5), run(25)
    found = auditor.compare(before, after)
    data = found.to_dict()
    assert (found.state, data["worse"], data["better"], data["pairs"]) == ("worse", 20, 0, 100)
    assert data["p_value"] == pytest.approx(2 * 0.5**20)
    assert {each["id"] for each in data["flipped"]} == {f"q{n}" for n in range(5, 25)}
    assert (data["b"]["run"], data["flipped"][0]["b"]["run"]) == (None, None)
    with pytest.raises(AssertionError, match=r"(?s)WORSE.*Something else"):
        found.assert_not_worse()
    auditor.compare(after, before).assert_not_worse()
    with pytest.raises(auditor.InputError, match=r"^sides: "):
        auditor.compare(before, before)
    lenient = auditor.coverage(holdout=numbered(100), target=str, judge=lambda *_: True)
    with pytest.raises(auditor.InputError, match=r"^sides: .*different judges"):
        auditor.compare(before, lenient)


def test_the_best_of_several_candidates_is_picked():
    found = auditor.compare(run(40), run(38), run(2), rate="correct_rate")
    assert (found.state, found.to_dict()["pick"]) == ("better", "B2")
    assert "see below" not in str(found)


def test_runs_with_one_id_in_two_databases_are_not_the_same_trials(tmp_path):
    a, b = (run(wrong, database=tmp_path / f"{wrong}.db", seed=0) for wrong in (5, 25))
    assert a.run == b.run
    assert auditor.compare(a, b).to_dict()["worse"] == 20


def test_a_window_that_holds_the_runs_own_trials_is_no_evidence(project, serve):
    project.configure({"url": serve(wrong_below(5)).url}, numbered(100))
    report = auditor.coverage(config=project.config, database=project.database)
    found = auditor.compare(report, auditor.status(config=project.config))
    assert (found.state, found.to_dict()["dropped"]["same_trial"]) == ("undecided", 100)


def test_stored_runs_compare_as_the_command_and_their_reports_do(project, serve):
    server = serve(wrong_below(5))
    project.configure({"url": server.url}, numbered(100), top={"database": "auditor.db"})
    before = auditor.coverage(config=project.config)
    server.reply = wrong_below(25)
    after = auditor.coverage(config=project.config)
    printed = json.loads(project.run("compare", "bot", "--json").stdout)
    assert printed["state"] == "worse"
    assert auditor.compare("bot", config=project.config).to_dict() == printed
    assert auditor.compare(before.run, after.run, database=project.database).to_dict() == printed
    assert auditor.compare(before, after).to_dict() == printed
