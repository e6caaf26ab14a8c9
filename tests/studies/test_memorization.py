import asyncio
import json
import random
from contextlib import aclosing

import pytest

from auditor.judges.pool import JudgePool
from auditor.replay.run_log import RunLog
from auditor.store.audits import read_audit, update_audit
from auditor.studies.memorization.check import begin
from auditor.studies.memorization.scheduled import check_if_due
from tests.scheduling import down, ends
from tests.support import counts, needs_model, numbered, right

RESERVING = {"path": "holdout.csv", "reserve": 0.2}
WRONG = {"answer": "Something else."}


def honest(seen):
    return right(seen) if seen.number % 10 < 7 else WRONG


def learner():
    known = set()

    def reply(seen):
        was_known = seen.number in known
        known.add(seen.number)
        return right(seen) if was_known else honest(seen)

    return reply


def configure(project, server, rows, reserve=0.2, **audit):
    project.write_holdout(numbered(rows) if isinstance(rows, int) else rows)
    target = {"url": server.url, "retries": 0}
    project.configure(target, holdout=RESERVING | {"reserve": reserve}, **audit)


def check(project, *flags):
    result = project.run("memorization", "bot", "--json", "--seed", "1", *flags)
    assert result.stdout, result.stderr
    return json.loads(result.stdout) | {"exit": result.exit_code}


def refusal(project):
    result = project.run("memorization", "bot")
    assert (result.exit_code, result.stdout) == (2, "")
    return result.stderr


def sent(server, since=0):
    return {seen.number for seen in server.seen[since:]}


def test_no_other_run_asks_what_a_check_under_way_has_spent(bot):
    bot.project.write_holdout(numbered(200))
    bot.configure(holdout=RESERVING, sample=200)
    bot.run()
    with bot.database.writing() as transaction:
        spent = begin(transaction, bot.audit, None, 0.1, 1).reserved
    exposed = sent(bot.server)
    bot.run()
    bot.project.run("coverage")
    assert sent(bot.server) == exposed
    assert spent <= {query.key for query in bot.claim(60).queries}  # The check has died by then.


def test_a_target_that_learns_what_it_is_asked_is_found_memorizing(project, serve):
    configure(project, server := serve(learner()), 1500)
    project.standing()
    exposed = sent(server)
    assert 250 < 1500 - len(exposed) < 350

    found = check(project, "--sample", "100")
    assert (found["finding"], found["exit"], found["spent"]) == ("memorizing", 3, 100)
    assert found["remaining"] == 1500 - len(exposed) - 100
    assert found["exposed"]["rate"] == 1 and 0 < found["interval"][0] < 0.3 < found["interval"][1]
    is_new = [seen.number not in exposed for seen in server.seen[len(exposed) :]]
    assert sum(is_new) == 100 and 30 < sum(is_new[: len(is_new) // 2]) < 70  # Interleaved.
    reserve = project.standing("status")["reserve"]
    assert (reserve["remaining"], reserve["last_check"]["finding"]) == (
        found["remaining"],
        "memorizing",
    )


def test_spent_queries_become_exposed_and_a_spent_reserve_says_what_it_needs(project, serve):
    configure(project, server := serve(honest), 300)
    assert "Run `auditor coverage` first" in refusal(project) and not server.seen
    project.standing()
    hidden = min(set(range(300)) - sent(server))
    found = check(project, "--margin", "30%")
    assert (found["finding"], found["exit"], found["remaining"]) == ("generalizing", 0, 0)
    assert counts(project.standing()) == (90, 300)
    assert project.run("probe", "bot", "--id", f"q{hidden}").exit_code == 0
    assert "Add new rows" in refusal(project)


def test_nothing_ordinary_reveals_the_reserve(bot):
    configure(project := bot.project, server := bot.server, 200)
    project.standing("coverage", "--no-store")
    exposed = sent(server)
    hidden = min(set(range(200)) - exposed)
    bot.configure(holdout=RESERVING, sample=200)
    bot.run(2)
    project.standing()
    for flags in (["--id", f"q{hidden}"], ["--query", f"Question  {hidden}?"]):
        assert "in the reserve" in project.run("probe", "bot", *flags).stderr
    assert sent(server) == exposed and len(exposed) < 180
    assert {trial["id"] for trial in project.export()} == {f"q{n}" for n in exposed}


def test_the_reserve_is_stable_when_rows_are_added_moved_or_renumbered(project, serve):
    configure(project, server := serve(right), 150)
    project.standing()
    before, asked = sent(server), len(server.seen)
    rows = [row | {"id": f"new-{row['id']}"} for row in numbered(250)]
    random.Random(0).shuffle(rows)
    configure(project, server, rows)
    project.standing()
    assert sent(server, asked) & set(range(150)) == before


def test_only_queries_never_sent_are_eligible_even_after_an_edit(project, serve):
    configure(project, server := serve(right), 100, reserve=0)
    assert "has no reserve" in refusal(project)
    project.standing()
    rows = [row | {"query": row["query"].title(), "id": ""} for row in numbered(100)]
    configure(project, server, rows)
    assert project.standing("status")["reserve"]["remaining"] == 0
    assert counts(project.standing()) == (0, 100)


def test_harder_new_rows_are_not_taken_for_memorizing(project, serve):
    server = serve(lambda seen: right(seen) if seen.number < 300 else WRONG)
    for size in (300, 600):
        configure(project, server, size)
        project.standing()
        found = check(project)
        assert found["difference"] == 0 and found["reserved"]["n"] > 40


def test_a_new_import_waits_until_its_exposed_rows_have_been_sent(project, serve):
    server = serve(lambda seen: right(seen) if seen.number < 100 else WRONG)
    for size in (60, 100):
        configure(project, server, size)
        project.standing()
    configure(project, server, 300)
    found = check(project)
    assert (found["difference"], max(sent(server))) == (0, 99) and found["remaining"] > 20


def test_rows_memorized_before_there_was_a_reserve_are_no_all_clear(project, serve):
    server = serve(lambda seen: right(seen) if seen.number < 200 else honest(seen))
    for size, reserve in ((200, 0), (600, 0.2)):
        configure(project, server, size, reserve)
        project.standing()
    found = check(project, "--margin", "30%")
    assert (found["finding"], found["others"]["n"]) == ("undecided", 200)
    assert project.standing("status")["reserve"]["last_check"]["reason"] == found["reason"]


def test_two_audits_of_one_target_cannot_spend_the_same_queries(project, serve):
    configure(project, serve(learner()), 150)
    config = json.loads(project.config.read_text())
    config["audits"]["twin"] = config["audits"]["bot"] | {"judge": "exact"}
    project.config.write_text(json.dumps(config))
    project.standing()
    assert "never sent" in project.run("memorization", "twin").stdout
    assert "is spent" in refusal(project)


def test_a_check_that_the_daily_cap_would_cut_off_spends_nothing(project, serve):
    configure(project, serve(right), 150, daily_cap={"requests": 160})
    project.standing()
    assert "today's cap leaves" in refusal(project)


def test_an_error_does_not_quote_a_reserved_query(project, serve):
    rows = [row | {"expected": "many" if n == 1 else "7"} for n, row in enumerate(numbered(50))]
    configure(project, serve(right), rows, judge="number")
    message = project.refusal("check")
    assert "id q1" in message and "question 1" not in message


def test_a_dead_target_is_blind_and_spends_little(project, serve):
    configure(project, server := serve(right), 500)
    project.standing()
    reserved, server.reply = 500 - len(server.seen), down
    found = check(project)
    assert (found["finding"], found["blind"], found["exit"]) == ("undecided", True, 5)
    assert found["remaining"] + len(sent(server)) <= 500 and found["remaining"] > reserved - 20
    assert project.standing("status")["reserve"]["last_check"] is None


def test_the_schedule_pages_once_and_resolves(bot):
    terms = {"schedule": "every 1d", "sample": 40, "margin": 0.2}
    bot.project.write_holdout(numbered(700))
    bot.configure(holdout=RESERVING, sample=300, memorization=terms, contracts={})

    async def check_now():
        async with aclosing(JudgePool()) as judges:
            return await check_if_due(bot.audit, RunLog(), bot.duty(judges))

    def take_slot(*, next_day=True):
        with bot.database.writing() as transaction:
            if next_day:
                update_audit(transaction, read_audit(transaction, "bot").id, memorization_slot=1)
        return asyncio.run(check_now())

    assert take_slot(next_day=False) is None
    bot.run()
    known = sent(bot.server)
    bot.server.reply = lambda seen: right(seen) if seen.number in known else WRONG
    found, (firing,) = take_slot()
    assert (firing.kind, firing.rate, found.spent) == ("memorization", None, 40)
    assert take_slot(next_day=False) is None
    assert take_slot()[1] == []
    assert [each["kind"] for each in bot.project.standing("status")["incidents"]] == [firing.kind]
    bot.server.reply = right
    notices = take_slot()[1]
    assert ends(notices) == [("memorization", "resolved")] and notices[0].key == firing.key


@pytest.mark.slow
@pytest.mark.parametrize(("name", "finding"), [("memorizing",) * 2, ("honest", "generalizing")])
@needs_model
def test_the_demo_shows_both(project, name, finding):
    result = project.run("memorization", "--demo", name)
    assert result.stdout.startswith(f"{name}: {finding.upper()}")
