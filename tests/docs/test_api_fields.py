"""The reference's tables of fields agree with real output: none is missing, and none is made up."""

import csv
import json
import re
import time
from dataclasses import replace
from types import SimpleNamespace

import pytest

from auditor.demo import clusters
from auditor.monitor.notices import drill
from auditor.notifiers import make_notifier
from auditor.settings.config import load_config
from auditor.web.parameters import read_choice
from docs.generate.api import EVENTS
from docs.generate.api.fields import TABLES
from docs.generate.api.routes import PARAMETERS
from tests.ingest.traffic import Service, answers
from tests.onboarding.drafting.conftest import drafter as drafter
from tests.onboarding.drafting.conftest import trusting as trusting
from tests.review.fixes.desk import Desk
from tests.support import ROOT, numbered, on_sqlite, right

pytestmark = on_sqlite

SECTIONS = {
    heading.lower().replace(" ", "-"): meanings
    for part in TABLES.values()
    for heading, meanings in part.items()
}
# The keys in these are users' names, and in the second set so is all below them.
BY_NAME = {"rates", "checks", "failed_checks", "errors", "marked_checks", "rows", "classes"}
FREE_FORM = {"sent", "kept", "arguments", "columns", "export", "environment", "target"}
FREE_FORM |= {"contracts", "left_out"}  # Where they are no lists.
FREE_FORM |= {"for_compare", "custom_details", "suggested", "topics", "carried"}


def keys_in(value, field=None):
    if isinstance(value, list):
        return {key for each in value for key in keys_in(each)}
    if not isinstance(value, dict) or field in FREE_FORM:
        return set()
    if field in BY_NAME:
        return keys_in([*value.values()])
    return {*value, *(key for name, each in value.items() for key in keys_in(each, name))}


def names_in(text):
    return set(re.findall(r"`(\w+)`", text))


def links_in(text):
    return [anchor for anchor in re.findall(r"\]\(#(.*?)\)", text) if anchor != "the-webhook"]


def rows_of(anchor):
    meanings = SECTIONS[anchor]
    return {
        name: meanings[names] for names in meanings.keys() - {"about"} for name in names.split()
    }


def reach_of(text, seen=()):
    """The fields that a meaning names, and those of the sections to which it links."""
    found = names_in(text)
    for anchor in {*links_in(text)} - {*seen}:
        found |= {*rows_of(anchor), *reach_of(" ".join(SECTIONS[anchor].values()), (*seen, anchor))}
    return found


def assert_describes(anchor, *samples):
    about, own = SECTIONS[anchor].get("about", ""), rows_of(anchor)
    rows = {k: v for other in links_in(about) for k, v in rows_of(other).items()} | own
    undocumented = set()
    for sample in samples:
        for field, value in sample.items():
            unknown = keys_in(value, field) - reach_of(rows[field]) if field in rows else {""}
            undocumented |= {f"{field}.{key}" for key in unknown}
    assert not undocumented, f"add these to `{anchor}` in docs/generate/api/fields.toml"
    unseen = own.keys() - {field for sample in samples for field in sample}
    unseen |= names_in(" ".join(own.values())) - keys_in([*samples])
    assert not unseen, f"`{anchor}` names fields that no output has"


def printed(project, *arguments):
    result = project.run(*arguments, "--json")
    assert result.stdout, result.stderr
    return json.loads(result.stdout)


def write_marks(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        ids = [row["review_id"] for row in csv.DictReader(file)]
    path.write_text("review_id,your_verdict\n" + "".join(f"{each},wrong\n" for each in ids))


def telling(version, wrong_below):
    def reply(seen):
        if seen.number == 50 and wrong_below > 2:
            return {"nothing": "to read"}
        is_wrong = seen.number < wrong_below
        said = {"answer": "Something else."} if is_wrong else right(seen)
        calls = [{"name": "find", "arguments": {"id": 7}}]
        passages = [f"Article {version if is_wrong else 0}"]
        return said | {"sure": 0.9 - is_wrong / 2, "v": version, "found": passages, "calls": calls}

    return reply


@pytest.fixture(autouse=True)
def in_the_project(project, monkeypatch):
    monkeypatch.chdir(project.folder)


@pytest.fixture
def service(project, bot):
    return Service(project, bot.database, time.time() // 60 * 60 - 3599)


def regress(project, bot):
    """Stores a good run, and then two bad ones that page. The rows are of every kind."""
    call = {"name": "find", "arguments": {"id": 7}, "result": "found"}
    turns = [{"query": "question 1"}, {"query": "question 0", "expected": "fact 0"}]
    turns[1]["expected_tools"] = [call]
    rows = [row | {"half": "ab"[n % 2]} for n, row in enumerate(numbered(100))]
    rows += [{"id": "talk", "turns": turns, "must_pass": True}]
    rows += [{"id": "vital", "query": "question 19", "expected": "fact 19", "must_pass": True}]
    project.write_holdout(rows, "holdout.jsonl")
    reading = {"confidence": "sure", "version": "v", "context": "found", "tool_calls": "calls"}
    bot.configure(
        target=reading | {"body": {"question": "{{query}}", "session": "{{uuid}}"}},
        holdout={"path": "holdout.jsonl", "reserve": 0.2},
        checks={"wording": {"type": "text", "contains": "fact"}},
        contracts={"falsification_rate": {"max": 0.1}, "correct_rate": {"min": 0.5, "by": "half"}},
    )
    bot.now -= 60
    bot.run(1, telling("1", 2))
    bot.run(2, telling("2", 40))


def test_runs_and_their_trials(project, bot):
    regress(project, bot)
    assert_describes("coverage---json", *printed(project, "coverage")["audits"])
    assert_describes("exported-trials", *project.export())
    assert_describes("probe---json", printed(project, "probe", "bot"))
    assert_describes("compare---json", two := printed(project, "compare", "1", "2"))
    assert_describes("a-difference", *two["rates"].values())
    assert_describes("several-candidates", printed(project, "compare", "2", "1", "3"))
    assert_describes("threshold---json", printed(project, "threshold", "bot"))
    bounds = [
        printed(project, "bounds", *line.split())
        for line in (
            "finite --hypotheses 9 --audit bot",
            "vc --weights 9",
            "pac-bayes --risk 0 --kl 1 --samples 9",
            "scaling --parameters 9",
        )
    ]
    assert_describes("bounds---json", *bounds)


def test_the_standing_and_what_people_do_about_it(project, bot, service):
    regress(project, bot)
    explained = [printed(project, "explain"), printed(project, "explain", "--since", "2")]
    assert_describes("memorization---json", printed(project, "memorization", "bot"))
    reviews = [printed(project, "review", "bot", "--sample", "100")]
    write_marks(project.folder / "bot-review.csv")
    reviews.append(printed(project, "review", "bot", "--read", "bot-review.csv"))
    [standing] = printed(project, "status")["audits"]
    assert_describes("a-rate", *standing["rates"].values())
    assert_describes("a-contract", *standing["contracts"])
    assert_describes("actions---json", printed(project, "actions"))

    service.now = time.time()
    service.configure(contracts={"complaint_rate": {"max": 0.05}})
    service.run(answers(50))
    service.run(disliked := answers(50))
    service.thumbs([each["id"] for each in disliked])
    service.runs(6)
    assert_describes("the-standing", standing, *printed(project, "status")["audits"])
    assert_describes("explain---json", *explained, printed(project, "explain"))
    assert_describes("review---json", *reviews, printed(project, "review", "bot", "--out", "l.csv"))


def test_live_traffic_and_fixes(project, service, dead_url):
    judge = {"type": "llm", "endpoint": {"type": "openai", "url": dead_url, "model": "grader"}}
    (desk := Desk(service, dead_url)).configure(3, judge=judge)
    assert_describes("check---json", *printed(project, "check")["audits"])
    project.write_holdout([*answers(1, thumbs="down"), *answers(1, thumbs="3")], "log.jsonl")
    assert_describes("ingest---json", printed(project, "ingest", "bot", "log.jsonl"))
    assert_describes("live-answers", *project.export())
    assert_describes("promote---json", printed(project, "promote", "bot", "--to", "faq"))
    desk.flag("q1")
    assert_describes("fixes---json", printed(project, "fixes", "faq"))
    assert_describes("forget---json", printed(project, "forget", "--id", "a"))


def test_first_configs_and_holdouts(project, serve, drafter):
    assert_describes("draft---json", printed(project, *drafter.arguments("--price", "1/1")))
    url = serve(lambda _: {"answer": "4.95 euros"}).url
    project.write_holdout([{"query": "What is postage?", "expected": "4.95 euros"}], "own.csv")
    made = printed(project, "init", "--url", url, "--holdout", "own.csv", "-c", "own.yaml")
    assert_describes("init---json", made, printed(project, "init", "--live", "-c", "live.yaml"))
    provider = {"id": url, "config": {"body": {"question": "{{prompt}}"}}}
    asserts = [{"type": "contains", "value": "euros"}, {"type": "javascript", "value": "true"}]
    tests = [{"vars": {"q": "What is postage?"}, "assert": asserts}]
    suite = {"prompts": ["{{q}}"], "providers": [provider], "tests": tests}
    (project.folder / "suite.json").write_text(json.dumps(suite))
    imported = printed(project, "import", "promptfoo", "suite.json")
    assert_describes("import-promptfoo---json", imported)


def test_plans(project):
    flags = "--queries", "200", "--repeats", "2", "--regression", "0.5"
    bounds = ("--max", "0.05"), ("--min", "0.9")
    plans = [printed(project, "plan", *bound, *flags)["audits"][0] for bound in bounds]
    assert plans[0].keys() == names_in(SECTIONS["plan---json"]["about"])
    assert_describes("plan---json", *(each["contracts"][0] for each in plans))


def test_canaries_and_bits(project, bot, monkeypatch):
    bot.configure(3)
    bot.server.reply = lambda _: {"answer": "No."}
    minted = printed(project, "canary", "mint", "--count", "1")
    asked = printed(project, "canary", "ask", "bot", "--file", minted["file"])
    assert_describes("canary---json", minted, asked)
    project.write_holdout([{"x": n, "label": n % 2} for n in range(9)], "labelled.csv")
    learner = "tests.studies.bits.learners:Frequencies"
    monkeypatch.setattr(clusters, "STEPS", 1)
    own = printed(project, "bits", "labelled.csv", "--learner", learner)
    assert_describes("bits---json", own, printed(project, "bits", "--demo"))


def test_copies_of_the_database(project, monkeypatch):
    monkeypatch.setattr("auditor.store.copy.copy_history", lambda *_: {"trials": 0})
    copied = printed(project, "db", "copy", "auditor.db", "postgresql://127.0.0.1:1/unused")
    assert_describes("db---json", copied, printed(project, "db", "backup", "auditor.db", "b.db"))


def test_notices(project, serve):
    url = serve(lambda _: {}).url
    kinds = [{"type": kind, "url": url} for kind in ("alertmanager", "pagerduty", "slack")]
    kinds[1]["routing_key"] = "0" * 32
    project.configure({"url": url}, numbered(1), {"notify": kinds})
    assert_describes("notify---json", printed(project, "notify", "--test"))
    config = load_config(project.config)
    every = {"audit": "*", "rate": "error_rate", "slice": "a", "repeat": 1, "runbook": url}
    notice = replace(drill(url, 0), **every)
    [alert], event, message = (
        make_notifier(config, n).body(notice) for n in config.settings.notify
    )
    assert_describes("alertmanager", alert)
    assert_describes("pagerduty", event)
    assert_describes("slack", message)


def test_the_parameters_of_a_page():
    read = set()

    class Query(dict):
        def get(self, name, default=None):
            read.add(name)
            return default

    read_choice(Query(), SimpleNamespace(contracts=[]))
    assert read == PARAMETERS.keys()


def test_the_daemon_logs_each_event_that_is_listed():
    source = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("auditor/**/*.py"))
    assert not [event for event in " ".join(EVENTS).split() if f'"{event}"' not in source]
