"""A stored answer can be judged again by another judge, without asking the target."""

import asyncio

import pytest
from aiohttp import web

from auditor.clients.context import ClientContext
from auditor.judges import JUDGES
from auditor.judges.judging import judge_observation
from auditor.settings.secrets import Secrets
from auditor.store.history import read_trials
from tests.support import on_both_databases

REPLIES = [
    {"answer": "fact 0"},
    {"answer": "It is fact 1."},
    {"answer": "Something else."},
    {"answer": "I don't know."},
    {"answer": ""},
    {"answer": "fact 5", "declined": True},
    {"answer": "It is fact 6, and", "finish_reason": "length"},
    {"answer": "Well, it is", "finish_reason": "length"},
    None,
]


def reply(seen):
    said = REPLIES[seen.number]
    return {"declined": False} | said if said else web.Response(status=400, text="Bad.")


def stored_run(bot, judge):
    bot.configure(len(REPLIES), {"abstained": "declined"}, judge=judge)
    bot.perform(claimed := bot.claim())
    with bot.database.reading() as transaction:
        return sorted(read_trials(transaction, claimed.run.id), key=lambda trial: trial.query.id)


def judged_again(audit, trials):
    async def run():
        context = ClientContext(audit.config.folder, Secrets(audit.config.folder))
        async with JUDGES[audit.judge.type](audit.judge, context) as judge:
            return [await judge_observation(judge, trial.observation) for trial in trials]

    return asyncio.run(run())


@on_both_databases
@pytest.mark.parametrize(("first", "second"), [("exact", "match"), ("match", "exact")])
def test_judging_stored_answers_gives_what_a_fresh_run_gives(bot, first, second):
    bot.server.reply = reply
    old, fresh = stored_run(bot, first), stored_run(bot, second)
    bot.server.seen.clear()
    again = judged_again(bot.audit, old)
    assert bot.server.seen == []
    assert again == [trial.result for trial in fresh]
    pairs = zip(old, again, strict=True)
    assert [t.query.id for t, result in pairs if t.result.verdict != result.verdict] == ["q1", "q6"]


def test_an_answer_on_which_the_judge_failed_gets_a_verdict_from_the_next(bot):
    (bot.project.folder / "grader.py").write_text("def grade(*_):\n    raise KeyError\n")
    bot.server.reply = reply
    old = stored_run(bot, {"type": "python", "function": "grader:grade"})
    assert [trial.result.verdict for trial in old[:3]] == ["unjudged"] * 3
    fresh = stored_run(bot, "match")
    assert judged_again(bot.audit, old) == [trial.result for trial in fresh]
