"""`compare` and `explain` beside a reserve, and the runs and incidents that come of spending it."""

import json
import time

import pytest

from auditor.notice import Notice
from auditor.store import incidents
from auditor.store.audits import read_audit
from tests.studies.test_compare import compare
from tests.studies.test_explain import explain
from tests.support import numbered, right, wrong_below

HOLDOUT = {"path": "holdout.csv", "reserve": 0.4}


@pytest.fixture
def reserved(bot):
    """The reserve's ids. Its rows, and no others, have the topic `secret`."""
    bot.project.write_holdout(numbered(120))
    bot.configure(holdout=HOLDOUT)
    ids = {query.id for query in bot.audit.holdout.reserve}
    rows = [row | {"topic": "secret" if row["id"] in ids else "open"} for row in numbered(120)]
    bot.project.write_holdout(rows)
    return ids


def spend(bot, reserved):
    bot.server.reply = lambda s: {"answer": "Rome"} if f"q{s.number}" in reserved else right(s)
    assert json.loads(bot.project.run("memorization", "bot", "--json").stdout)


def test_the_reserve_shows_only_once_it_is_spent(bot, reserved):
    project, exposed = bot.project, 120 - len(reserved)
    project.standing()
    project.standing()
    found = explain(project, "--by", "topic")
    assert (found["after"]["queries"], [s["slice"] for s in found["slices"]]) == (exposed, ["open"])
    assert compare(project, "1", "bot")["b"]["queries"] == exposed

    spend(bot, reserved)
    found = compare(project, "bot")
    assert (found["a"]["run"], found["b"]["run"], found["notes"][1:]) == (1, 2, [])
    assert compare(project, "1", "3")["b"]["kind"] == "memorization"
    assert compare(project, "1", "bot")["b"]["queries"] == 120
    found = explain(project)
    assert (found["changed"], found["later_run"], found["memorization_runs"]) == (False, 3, [])
    found = explain(project, "--since", "3", "--by", "topic")
    assert found["memorization_runs"] == [3]
    assert (found["slices"][0]["slice"], found["slices"][0]["share"]) == ("secret", 1)

    bot.server.reply = right
    project.standing()
    found = compare(project, "bot")
    assert (found["a"]["run"], found["b"]["run"], found["b"]["queries"]) == (2, 4, 120)
    assert explain(project)["rates"]["falsification_rate"]["better"] == len(reserved)


def test_a_memorization_incident_is_not_taken_for_blindness(bot):
    bot.configure(60, sample=60)
    bot.run(1, right)

    def page():
        words = {"summary": "It memorized.", "reason": "A gap.", "opened_at": "", "link": ""}
        notice = Notice(status="firing", kind="memorization", key="memo", audit="bot", **words)
        with bot.database.writing() as transaction:
            audit_id = read_audit(transaction, "bot").id
            incidents.insert(transaction, audit_id, notice, None, [], time.time() + 60)

    [breach] = bot.run(1, wrong_below(30))
    page()
    found = explain(bot.project)
    assert (found["incident"]["key"], found["also_open"][0]["key"]) == (breach.key, "memo")
    text = bot.project.run("explain").stdout
    assert ("memo on memorization" in text, "blind" in text) == (True, False)
    named = bot.project.run("explain", "--incident", "memo")
    assert (named.exit_code, "is a memorization incident" in named.stderr) == (2, True)
