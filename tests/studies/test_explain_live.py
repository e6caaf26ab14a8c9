"""`auditor explain` on live traffic."""

import json
import re

import pytest

from auditor.ingest.marks import REST
from auditor.model import Finding, Grade, Verdict
from auditor.printable import timestamp
from auditor.store.live.forgetting import drop_answers, expire_texts
from auditor.store.live.jobs import finish_jobs, read_jobs
from auditor.store.live.marks import save_drawn
from auditor.store.marks import Given, save_marks
from auditor.studies.explain import live
from tests.ingest.conftest import service as service
from tests.ingest.traffic import DECLINED, answers, mixed
from tests.support import on_both_databases, slow_on_postgres

OF_REPLAYS = re.compile(r"hold-out|replay|flip|queries (got|count)|coverage|trial", re.I)
DECLINES = {"answer": DECLINED}


def explain(service, *arguments):
    result = service.project.run("explain", *arguments, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def printed(service, *arguments):
    said = service.project.run("explain", *arguments).output
    assert not OF_REPLAYS.search(said)
    return " ".join(said.split())


def counts(found, rate):
    sides = (found["rates"][rate][side] for side in ("before", "after"))
    return [(side["k"], side["n"]) for side in sides]


def by_plan(version, many=40):
    return [
        each | {"version": version, "columns": {"plan": plan, "lang": lang}}
        for plan, lang in (("free", "nb"), ("pro", "en"))
        for each in answers(many // 2)
    ]


def disliked_release(service):
    """From some time on, half of the free plan complains. Gives that time, and the page."""
    service.configure(
        contracts={"complaint_rate": {"max": 0.05}, "error_rate": {"max": 0.5, "by": "plan"}}
    )
    service.runs(6, lambda: by_plan("v1"))
    began, notices = timestamp(service.now, "seconds"), []
    for _ in range(8):
        sent = by_plan("v2")
        service.thumbs([each["id"] for each in sent[:20:2]], comment="Wrong \x1b[31mprice")
        notices += service.run(sent)
    return began, notices[0]


@slow_on_postgres
def test_it_dates_complaints_and_names_the_version_the_slices_and_the_comments(service):
    began, notice = disliked_release(service)

    found = explain(service, "--by", "lang")

    assert found["incident"]["key"] == notice.key
    what, clues = found["conclusion"]
    assert what == f"complaint_rate rose from 0.0% to 25.0% at about {began}."
    assert f"version went from v1 to v2 at {began}" in clues
    assert "lang=nb has 100.0% of the failures" in clues
    assert counts(found, "complaint_rate") == [(0, 240), (40, 160)]  # The newest have had no time.
    assert counts(found, "error_rate") == [(0, 240), (0, 320)]
    assert {(e["slice"], e["new_failures"]) for e in found["slices"] if e["by"] == "plan"} == {
        ("free", 40),
        ("pro", 0),
    }
    assert (found["failing"][0]["thumbs"], found["flipped"]) == ("down", [])
    said = printed(service, "--incident", notice.key[:8], "--show", "2")
    assert said.count(r"down: Wrong \x1b[31mprice") == 2
    assert "They have: lang, plan." in printed(service, "--by", "colour")


def test_counts_outlive_text_and_retention_is_owned_up_to(service):
    _, notice = disliked_release(service)
    with service.database.writing() as transaction:
        expire_texts(transaction, service.audit_id, service.now)
        drop_answers(transaction, service.audit_id, service.now, 50)

    found = explain(service)

    assert counts(found, "complaint_rate") == [(0, 160), (40, 160)]
    assert "`retention` has dropped older answers" in found["conclusion"][1]
    assert found["failing"][0]["query"] is None
    assert "expired, or was forgotten" in printed(service)
    with service.database.writing() as transaction:
        drop_answers(transaction, service.audit_id, service.now, 400)
    assert "what came before it is gone" in printed(service, "--incident", notice.key)


def test_feedback_that_has_not_come_yet_is_no_improvement(service):
    service.configure()
    for _ in range(8):
        sent = answers(50)
        service.thumbs([each["id"] for each in sent[::2]])
        service.run(sent)
    since = timestamp(service.now + 1, "seconds")
    service.runs(2, lambda: answers(100))

    assert not explain(service)["changed"]
    assert not explain(service, "--since", since)["changed"]
    service.runs(6)
    assert "complaint_rate fell from 50.0% to 0.0%" in printed(service, "--since", since)


def test_one_long_session_is_no_change(service):
    service.configure()
    service.runs(4, lambda: answers(50))
    service.run(answers(200, DECLINED, session="angry"))

    found = explain(service)

    assert not found["changed"]
    assert sum(k for k, _ in counts(found, "i_dont_know_rate")) == 1
    assert "Nothing changed significantly" in printed(service)


def test_one_decline_among_a_few_answers_is_no_change(service):
    service.configure()
    service.run(mixed(2000, 200, DECLINES))
    since = timestamp(service.now + 1, "seconds")
    service.run(mixed(8, 8, DECLINES))

    found = explain(service, "--since", since)

    assert counts(found, "i_dont_know_rate") == [(10, 2000), (1, 8)]
    assert not found["changed"]


@on_both_databases
def test_a_long_stretch_is_sampled_from_end_to_end(service, monkeypatch):
    monkeypatch.setattr(live, "SIDE_SAMPLE", 300)
    service.configure()
    service.run(answers(100))
    since = timestamp(service.now + 1, "seconds")
    service.run(answers(600, DECLINED))
    service.run(answers(600))

    found = explain(service, "--since", since)

    assert counts(found, "i_dont_know_rate")[1] == (pytest.approx(150, abs=25), 300)
    assert found == explain(service, "--since", since)


def test_a_change_within_one_log_is_found_where_it_is(service):
    service.configure(checks={"polite": {"type": "text", "not_contains": "idiot"}})
    service.run(answers(900) + mixed(100, 2, {"answer": "Idiot."}))

    found = explain(service)

    assert found["rate"] == "polite_failure_rate"
    assert counts(found, "polite_failure_rate") == [(0, 900), (50, 100)]


def test_errors_are_grouped_by_what_the_service_said(service):
    service.configure(contracts={"i_dont_know_rate": {"max": 0.5}})
    service.runs(3, lambda: mixed(50, 50, {"error": "too long"}))
    for run in range(4):
        service.run(mixed(50, 2, {"error": f"HTTP 503 after {run}.25 s, request f{run}a"}))

    found = explain(service)

    assert [(e["cause"], e["before"], e["after"]) for e in found["errors"]] == [
        ("HTTP 503 after # s, request #", 0, 100),
        ("too long", 3, 0),
    ]
    assert "100 of 200 answers failed with `HTTP 503" in printed(service)


@pytest.mark.slow
def test_a_slices_incident_is_of_that_slice_and_stops_short_of_its_recovery(service):
    service.configure(contracts={"i_dont_know_rate": {"max": 0.2, "by": "plan"}})
    service.runs(4, lambda: by_plan("v1", 100))
    notices = service.runs(3, lambda: [e | DECLINES for e in by_plan("v1", 100)[:40]])
    service.runs(12, lambda: by_plan("v1", 100))

    found = explain(service, "--incident", next(n.key for n in notices if n.slice))

    assert counts(found, "i_dont_know_rate") == [(0, 200), (120, 120)]
    assert "has improved since" in printed(service)


def test_a_costly_check_is_compared_on_the_answers_that_it_graded(service, monkeypatch):
    monkeypatch.setattr(live, "SIDE_SAMPLE", 40)
    (service.project.folder / "own_check.py").write_text("def check(**_):\n    return True\n")
    service.configure(checks={"own": {"type": "python", "function": "own_check:check"}}, sample=10)
    [check] = service.audit.costly_checks
    for grade in [Grade.PASS] * 3 + [Grade.FAIL] * 3:
        service.run(answers(200))
        finding = Finding(grade, "Why.", check=check.name, version=check.version)
        with service.database.writing() as transaction:
            drawn = read_jobs(transaction, service.audit_id)
            finish_jobs(transaction, service.audit_id, dict.fromkeys(drawn, (finding,)))
    service.run()

    assert counts(explain(service), "own_failure_rate") == [(0, 30), (30, 30)]


def test_a_page_on_marks_is_not_given_a_date(service):
    service.configure(contracts={"falsification_rate": {"max": 0.05}})
    service.runs(2, lambda: answers(100))
    drawn = {f"k{number}": (number, REST) for number in range(1, 200, 4)}
    with service.database.writing() as transaction:
        save_drawn(transaction, service.audit_id, drawn, [0, 0, 200], service.now)
        save_marks(
            transaction, service.audit_id, dict.fromkeys(drawn, Given(Verdict.WRONG, service.now))
        )
    (notice,) = service.runs(3)

    assert f"{notice.summary}. That rests on people's marks" in printed(service)


def test_silence_and_an_empty_audit_each_get_a_sentence(service):
    service.configure(contracts={"i_dont_know_rate": {"max": 0.5}})
    service.run()
    assert "bot has no assessed answers" in printed(service)
    (notice,) = service.run(after_s=4000) + service.runs(3)

    said = printed(service)

    assert "for a lack of traffic" in said
    assert "No answer has come in since" in said
    service.runs(4, lambda: answers(50))
    assert "Nothing changed" in printed(service)
    assert "The page closed at" in printed(service, "--incident", notice.key)
