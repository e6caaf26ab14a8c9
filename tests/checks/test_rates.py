"""A check's rate has all that the five have: contracts, reports, storage, pages and marks."""

import csv
import json
from xml.etree import ElementTree

import pytest
from aiohttp import web

import auditor
from tests.checking import EVIDENCE, configure, grader, lookup, questions
from tests.scheduling import ends
from tests.support import counts, needs_model, numbered, on_both_databases, right
from tests.web.test_views import audit as audit_page
from tests.web.test_views import incident, words

RATE = "wording_failure_rate"
WORDING = {"wording": {"type": "text", "not_contains": "gift"}}
AUDIT = {"checks": WORDING, "contracts": {RATE: {"max": 0.1}}}


def gifts(below):
    def reply(seen):
        gift = " And a gift!" * (seen.number < below)
        sources = [{"text": f"<b>Article</b> {seen.number}{gift}"}]
        return {
            "answer": right(seen)["answer"] + gift,
            "sources": sources,
            "trace_id": f"t{seen.number}",
        }

    return reply


def schedule(bot, rows=60, **audit):
    rows = numbered(rows) if isinstance(rows, int) else rows
    bot.configure(rows, EVIDENCE, holdout="holdout.jsonl", **AUDIT | audit)


@on_both_databases
def test_a_check_needs_no_reference_and_its_evidence_is_stored(project, serve):
    configure(project, serve(gifts(20)), questions(60), **AUDIT)
    run, stored = project.standing(), project.standing("status")
    assert (run["exit"], counts(run, RATE), counts(stored, RATE)) == (3, (20, 60), (20, 60))
    assert counts(run, "cache_hit_rate") == (0, 0)
    trial = next(each for each in project.export() if each["id"] == "q3")
    assert trial["checks"] == {"wording": {"outcome": "fail", "reason": 'contains "gift"'}}
    assert (trial["context"], trial["kept"]) == (["<b>Article</b> 3 And a gift!"], {"trace": "t3"})


def test_every_report_shows_the_failing_answers_with_their_evidence(project, serve):
    configure(project, serve(gifts(20)), questions(60), **AUDIT)
    files = {kind: project.folder / f"report.{kind}" for kind in ("junit", "markdown", "html")}
    said = project.run("coverage", *(f"--{kind}={path}" for kind, path in files.items())).stdout
    for text in (said, *(path.read_text() for path in files.values())):
        assert "Answers that fail wording".lower() in text.lower()
        assert "Article" in text
        assert "0 of 0" not in text
    assert "<b>" not in files["html"].read_text()
    (case,) = ElementTree.parse(files["junit"]).iter("testcase")
    assert (case.get("name"), case[0].tag) == (f"{RATE} at most 10%", "failure")
    probed = project.run("probe", "bot", "--id", "q1").stdout
    assert all(each in probed for each in ("Article</b> 1", "trace: t1", 'fail: contains "gift"'))


def test_the_html_report_lists_errors(project, serve):
    configure(project, serve(lambda _: web.Response(status=400, text="No way")), numbered(3))
    project.run("coverage", "--html", str(path := project.folder / "report.html"))
    assert "No way" in path.read_text()


def test_an_audit_that_measured_nothing_is_not_holding(project, serve):
    configure(project, serve(right), questions(40))
    for found in (project.standing(), project.standing("status")):
        assert (found["state"], found["reason"][:20]) == ("undecided", "Nothing was measured")
    configure(project, serve(right), questions(40), checks=WORDING)
    assert project.standing()["state"] == "holding"


def test_a_judges_criteria_with_no_reference_point_to_the_rubric_check(project, serve):
    _, endpoint = grader(serve, str)
    judge = {"type": "llm", "endpoint": endpoint, "criteria": "Be kind"}
    configure(project, serve(right), questions(3), judge=judge)
    result = project.run("coverage")
    assert (result.exit_code, "make them a `rubric` check" in result.stderr) == (4, True)


def test_a_row_brings_a_check_changes_its_terms_or_turns_it_off(project, serve):
    rows = questions(4)
    rows[0]["checks"] = {"wording": False}
    rows[1]["checks"] = {"wording": {"contains": "fact 1"}}
    rows[2]["checks"] = json.dumps({"own": {"type": "text", "contains": "fact 9"}})
    rows[3]["checks"] = [{"type": "json"}]
    contracts = {"own_failure_rate": {"max": 0.5}}
    configure(project, serve(gifts(2)), rows, checks=WORDING, contracts=contracts)
    found = {t["id"]: [c["outcome"] for c in t["checks"].values()] for t in project.trials()}
    assert found == {  # wording, json, own
        "q0": ["skipped", "skipped", "skipped"],
        "q1": ["fail", "skipped", "skipped"],
        "q2": ["pass", "skipped", "fail"],
        "q3": ["pass", "fail", "skipped"],
    }


def test_a_check_has_the_slices_that_it_reaches(project, serve):
    rows = [row | {"topic": "ab"[n < 40]} for n, row in enumerate(questions(80))]
    rows.append({"query": "question 99", "topic": "c", "checks": {"wording": False}})
    configure(
        project,
        serve(gifts(20)),
        rows,
        checks=WORDING,
        contracts={RATE: {"max": 0.1, "by": "topic"}},
    )
    assert {c["slice"]: c["state"] for c in project.standing()["contracts"]} == {
        "a": "holding",
        "b": "breached",
    }


def test_editing_a_check_drops_its_grades_and_nothing_else(project, serve):
    server, rows = serve(gifts(20)), numbered(60)
    rows[0]["checks"] = {"wording": {"contains": "fact"}}
    configure(project, server, rows, **AUDIT)
    project.standing()
    configure(
        project,
        server,
        rows,
        **AUDIT | {"checks": {"wording": {"type": "text", "not_contains": "pen"}}},
    )
    stored = project.standing("status")
    assert (counts(stored, RATE), counts(stored), stored["state"]) == ((0, 0), (0, 60), "undecided")


def test_secrets_reach_neither_the_database_nor_a_report(project, serve, monkeypatch):
    monkeypatch.setenv("KEY", key := "sk-very/secret-1")
    call = {"name": "pay", "arguments": {"note": [key], "card": {"api_key": "hunter22"}}}
    reply = {
        "answer": "ok",
        "sources": [{"text": f"see {key}"}],
        "calls": [call],
        "trace_id": {"a": key},
    }
    turns = [{"query": "a", "expected_tools": [{"name": "pay", "arguments": {"note": 1}}]}, "b"]
    target = {"headers": {"X-Api-Key": "${KEY}", "X-Session": "{{uuid}}"}}
    configure(project, serve(lambda _: reply), [{"turns": turns}, turns[0]], target)
    said = project.run("coverage").output + project.run("coverage", "--json").output
    stored = b"".join(path.read_bytes() for path in project.folder.glob("auditor.db*"))
    for text in (said, json.dumps(project.export()), stored.decode(errors="replace")):
        assert "see ${KEY}" in text
        assert not any(each in text for each in (key, "hunter22"))


def test_without_answers_no_passage_or_call_is_stored(project, serve):
    reply = {
        "answer": "gift AAA",
        "sources": [{"text": "BBB"}],
        "calls": [lookup("CCC")],
        "trace_id": "t",
    }
    rows = [{"query": "q", "expected_tools": [lookup(1)]}, {"turns": ["a", "b"]}]
    target = {"headers": {"X-Session": "{{uuid}}"}}
    configure(project, serve(lambda _: reply), rows, target, checks=WORDING, store_answers=False)
    trials = project.trials()
    assert [(t["checks"]["wording"]["outcome"], t["kept"]) for t in trials] == [
        ("fail", {"trace": "t"})
    ] * 2
    stored = b"".join(path.read_bytes() for path in project.folder.glob("auditor.db*"))
    assert not any(each in stored for each in (b"AAA", b"BBB", b"CCC"))


def test_a_regression_pages_with_its_evidence_and_recovers(bot):
    schedule(bot)
    assert not bot.run(2, gifts(0))
    (page,) = bot.run(2, gifts(30))
    assert (page.kind, page.rate, page.k) == ("breach", RATE, 30)
    listing, html = incident(bot, page)
    assert listing.total == 30
    assert all(each in words(html) for each in ("Fails wording", "And a gift!", "trace t"))
    assert "&lt;b&gt;Article" in html
    assert audit_page(bot)[0].filters.check == "wording"
    assert audit_page(bot, check="wording", q="article</b> 17")[0].total == 1
    (closed,) = bot.run(3, gifts(0))
    assert closed.reason == "The rate has come back within its bound."


def test_a_check_that_was_relaxed_closes_its_page_as_no_recovery(bot):
    schedule(bot)
    bot.run(1, gifts(30))
    schedule(bot, checks={"wording": {"type": "text", "not_contains": "pen"}})
    (closed,) = bot.run(3)
    assert closed.reason.startswith("No recovery was measured: the check was changed")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("check", "reply", "said"),
    [
        ({"type": "tokens", "max": 9}, {"answer": "a"}, "broke or was unsure on 60 of 60"),
        ({"type": "text", "not_contains": "x"}, {"calls": [lookup(1)]}, "nothing to check in 60"),
        ({"type": "text", "not_contains": "x"}, {"answer": "I don't know."}, "declined 60 of 60"),
    ],
)
def test_a_check_that_stops_measuring_pages_as_blind(bot, check, reply, said):
    target = EVIDENCE | {"tokens": "used"}
    bot.configure(questions(60), target, **AUDIT | {"checks": {"wording": check}})
    assert not bot.run(2, lambda _: {"answer": "a", "used": 1})
    (page,) = bot.run(3, lambda _: reply)
    assert page.kind == "blind"
    assert said in page.reason
    assert incident(bot, page)[0].total == 60
    assert (bot.standing().state, bot.project.standing()["state"]) == ("blind", "blind")
    assert ends(bot.run(4, lambda _: {"answer": "a", "used": 1})) == [("blind", "resolved")]


@pytest.mark.slow
def test_marks_correct_a_checks_rate_and_not_the_judges(project, serve):
    server = serve(gifts(60))
    configure(project, server, numbered(400), **AUDIT)
    assert project.standing()["state"] == "breached"
    sheet = project.folder / "sheet.csv"
    project.run("review", "bot", "--check", "wording", "--out", str(sheet), "--sample", "200")
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert {row["judge_verdict"] for row in rows} == {"pass", "fail"}
    assert all("Article" in row["evidence"] for row in rows)
    for row in rows:  # Only the first four gifts were not allowed.
        row["your_verdict"] = "fail" if int(row["id"][1:]) < 4 else "pass"
    with sheet.open("w", newline="") as file:
        (writer := csv.DictWriter(file, list(rows[0]))).writeheader()
        writer.writerows(rows)
    assert "warning" not in project.run("review", "bot", "--read", str(sheet)).stderr
    for found in (project.standing("status"), project.standing()):
        assert (found["state"], found["contracts"][0]["corrected"]) == ("holding", True)
        assert found["rates"][RATE]["corrected"]["rate"] < 0.03
        assert (found["review"], counts(found)) == (None, (0, 400))
    # A mark is on an answer together with its passages.
    server.reply = lambda seen: gifts(60)(seen) | {"sources": []}
    assert counts(project.standing(), RATE) == (60, 400)


def test_latency_takes_no_marks(project, serve):
    configure(
        project, serve(right), numbered(2), checks={"speed": {"type": "latency", "max": "9s"}}
    )
    project.standing()
    assert (
        "no check `speed` that people can mark"
        in project.run("review", "bot", "--check", "speed").stderr
    )


def test_the_python_api_takes_a_function_as_a_check():
    report = auditor.coverage(
        holdout=questions(40),
        target=lambda query: query.upper(),
        checks={"loud": lambda seen: not seen["answer"].isupper()},
        contracts={"loud_failure_rate": {"max": 0.1}},
    )
    assert (report.state, report.rates["loud_failure_rate"].k) == ("breached", 40)
    assert report.trials[0]["checks"]["loud"]["outcome"] == "fail"


def test_check_counts_each_turn_and_each_call_to_a_model(project, serve):
    _, endpoint = grader(serve, str)
    rows = [{"turns": [f"a{n}", "b", "c"], "must_pass": n < 2} for n in range(12)]
    checks = {"tone": {"type": "rubric", "criteria": "Kind", "endpoint": endpoint}}
    target = {"headers": {"X-Session": "{{uuid}}"}}
    configure(project, serve(right), rows, target, checks=checks, sample=5, schedule="every 1d")
    outlook = project.standing("check")
    assert (outlook["queries_per_day"], outlook["judge"]["calls_per_run"]) == (21, 21)
    assert (outlook["must_pass"], outlook["checks"]) == (2, {"tone": 12})


@needs_model
def test_check_warns_if_the_local_model_cant_keep_up(project, serve):
    configure(project, serve(right), questions(9), checks={"it": "grounded"}, schedule="every 5s")
    assert "a run has 9, which may take longer" in project.standing("check")["warnings"][0]


def test_a_value_under_a_credentials_name_is_hidden_in_any_form(project, serve):
    (project.folder / "own.py").write_text(
        "def check(seen): return False, repr(seen['tool_calls'])"
    )
    calls = [
        {"name": "a", "arguments": {"creds": {"api_key": ["hunter1"]}, "password": 77331}},
        {"name": "b", "arguments": '{"city": "Rome", "password":"hunter2'},
    ]
    reply = {"answer": "ok", "calls": calls, "sources": [{"text": {"meta": {"token": "hunter3"}}}]}
    checks = {"own": {"type": "python", "function": "own:check"}}
    configure(project, serve(lambda _: reply), questions(1), checks=checks)
    (trial,) = project.trials()
    said = json.dumps([trial[name] for name in ("context", "tool_calls", "checks")])
    assert "Rome" in said
    assert not any(each in said for each in ("hunter", "77331"))
