"""With `store_answers: false`, no word of a target's is anywhere in the database."""

import asyncio
import json
import time

import pytest
from aiohttp import web

from auditor.api.status import read_standing
from auditor.judges.pool import JudgePool
from auditor.replay.batch_work import work_on
from auditor.store.batches import create_batches
from auditor.store.schema import metadata
from auditor.web import pages
from auditor.web.browse import view_audit
from auditor.web.parameters import read_choice
from tests.support import counts, numbered, right

MARKER = "zanzibar"


def stored(bot):
    with bot.database.reading() as transaction:
        tables = metadata.tables.values()
        return repr([tuple(row) for each in tables for row in transaction.execute(each.select())])


def mixed(seen):
    return [
        web.Response(status=400, text=MARKER),
        web.Response(text=f"{MARKER} is no JSON"),
        {"answer": f"I don't know about {MARKER}."},
        {"answer": ""},
        {"answer": f"It is fact {seen.number}, says {MARKER}."},
        {"answer": f"{MARKER} | {MARKER}: no"},
    ][seen.number % 6]


def grading(said):
    return lambda _: {"choices": [{"message": {"content": said}, "finish_reason": "stop"}]}


@pytest.mark.parametrize(
    ("engine", "grade"),
    [
        ("postgres", None),
        ("sqlite", json.dumps({"reason": f"it says {MARKER}", "verdict": "wrong"})),
        ("sqlite", MARKER),
    ],
    indirect=["engine"],
)
def test_no_answer_is_stored_and_runs_come_to_the_same(bot, serve, grade):
    endpoint = {"type": "openai", "url": serve(grading(grade)).url, "model": "m"}
    settings = {"judge": {"type": "llm", "endpoint": endpoint} if grade else "match"}
    bot.configure(6, store_answers=False, blind_after=1, **settings)
    (notice,) = bot.run(1, mixed)
    assert notice.kind == "blind"
    assert MARKER not in stored(bot)
    withheld, fingerprint = bot.project.standing("status"), bot.audit.fingerprint

    bot.configure(**settings)
    bot.run(1)
    assert MARKER in stored(bot)
    assert bot.audit.fingerprint == fingerprint
    assert bot.project.standing("status")["rates"] == withheld["rates"]


def test_a_workers_batch_keeps_the_cause_of_its_halt_and_not_the_quote(bot):
    bot.configure(4, {"concurrency": 1}, store_answers=False)
    bot.server.reply = lambda _: web.Response(status=402, text=MARKER)
    claimed = bot.claim()
    with bot.database.writing() as transaction:
        create_batches(transaction, claimed.run, 4, 4)
    events = {"stop": asyncio.Event(), "finish": asyncio.Event()}
    asyncio.run(
        work_on(
            bot.audit, claimed.run, claimed.queries, bot.database, JudgePool(), **events, warn=print
        )
    )
    assert MARKER not in (everything := stored(bot))
    assert everything.count("quota: the provider's quota is spent") == 2


def test_a_recorded_answer_is_not_stored_as_a_part_of_its_query(bot):
    rows = [row | {"said": MARKER} for row in numbered(3)]
    bot.project.configure({"type": "recorded", "answer": "said"}, rows, store_answers=False)
    assert counts(bot.project.standing()) == (3, 3)
    assert MARKER not in stored(bot)


def test_commands_and_pages_tell_an_answer_that_was_not_stored_from_an_empty_one(bot):
    project = bot.project
    bot.configure(12, store_answers=False)
    project.run("coverage")
    bot.server.reply = mixed
    assert MARKER in project.run("coverage").stdout
    assert MARKER not in stored(bot)

    trials = {trial["id"]: trial for trial in project.export() if trial["run"] == 2}
    assert [(trials[f"q{n}"]["answer"], trials[f"q{n}"]["answer_stored"]) for n in (2, 3)] == [
        (None, False),
        ("", True),
    ]
    assert trials["q0"]["reason"] == "status: HTTP 400 | the answer was not stored"
    for command in (["compare", "bot"], ["explain"]):
        assert "(correct) the answer was not stored" in project.run(*command).stdout
        assert '"answer_stored": false' in project.run(*command, "--json").stdout

    now, choice = time.time(), read_choice({"verdict": "all"}, bot.audit)
    with bot.database.reading() as transaction:
        view = view_audit(transaction, read_standing(transaction, bot.audit, now), choice, now)
    page = pages.audit_page(bot.audit, choice, view, now)
    assert (page.count(">Not stored<"), page.count(">No answer<")) == (10, 2)
    assert page.count(">status: HTTP 400<") == 2


def test_a_review_says_that_it_needs_the_answers(bot):
    sheet = bot.project.folder / "sheet.csv"
    bot.configure(4, store_answers=False)
    bot.run(1, right)
    assert "Set this to true" in bot.project.run("review", "bot", "--out", str(sheet)).stderr
    bot.configure()
    said = bot.project.run("review", "bot", "--out", str(sheet)).stderr
    assert "4 of the 4 drawn were stored without it" in said and not sheet.exists()
    bot.run(1)
    assert bot.project.run("review", "bot", "--out", str(sheet)).exit_code == 0
