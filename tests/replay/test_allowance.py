import json
import sqlite3
from contextlib import closing

import pytest
from aiohttp import web

from auditor.settings.units import parse_rate
from tests.daemons import Daemon
from tests.scheduling import ends
from tests.support import counts, numbered, on_sqlite, right, wait_until, wrong_below

CONTRACT = {"falsification_rate": {"max": 0.5}}
NO_QUOTA = {"error": {"type": "insufficient_quota", "code": "insufficient_quota", "message": "."}}


def grade(_):
    message = {"content": json.dumps({"verdict": "wrong", "reason": "Another fact."})}
    usage = {"prompt_tokens": 90, "completion_tokens": 10, "total_tokens": 100}
    return {"choices": [{"message": message, "finish_reason": "stop"}], "usage": usage}


def llm(server, **endpoint):
    url = server.url.replace("/ask", "/v1")
    return {"type": "llm", "endpoint": {"type": "openai", "url": url, "model": "m", **endpoint}}


def change_spending(project, assignment):
    with closing(sqlite3.connect(project.database)) as connection, connection:
        connection.execute(f"UPDATE spending SET {assignment}")


@on_sqlite
def test_the_cap_holds_across_runs_and_blinds_without_blaming_the_target(project, serve):
    server = serve(right)
    settings = {"daily_cap": {"requests": 130}, "contracts": CONTRACT}
    project.configure({"url": server.url}, numbered(50), **settings)
    first, second, third, fourth = (project.standing() for _ in range(4))
    assert [each["exit"] for each in (first, second, third, fourth)] == [0, 0, 5, 5]
    assert (len(server.seen), len(project.export())) == (130, 130)
    assert counts(third, "error_rate") == (0, 30)
    for standing in (third, fourth, project.standing("status")):
        assert (standing["state"], "daily cap: today's 130" in standing["reason"]) == (
            "blind",
            True,
        )
    change_spending(project, "day = day - 1")
    assert project.standing()["exit"] == 0


def test_processes_share_the_cap_and_a_kill_forgets_nothing(project, serve):
    server = serve(right)
    target = {"url": server.url, "rate_limit": "100/s"}
    project.configure(target, numbered(1000), daily_cap={"requests": 150})
    killed = project.fork("coverage")
    wait_until(lambda: len(server.seen) >= 10)
    killed.kill()
    assert [each.wait(60) for each in [project.fork("coverage") for _ in range(2)]] == [5, 5]
    assert 150 - 8 <= len(server.seen) <= 150


def test_retries_count(project, serve):
    server = serve(lambda _: web.Response(status=503, headers={"retry-after-ms": "1"}))
    project.configure({"url": server.url, "retries": 5}, numbered(9), daily_cap={"requests": 20})
    assert "daily cap" in project.standing()["reason"]
    assert len(server.seen) == 20


def test_tokens_are_capped_and_the_last_of_a_run_are_kept(project, serve):
    server = serve(lambda seen: right(seen) | {"used": 100})
    target = {"url": server.url, "tokens": "used", "concurrency": 1}
    project.configure(target, numbered(4), daily_cap={"tokens": 550})
    assert (project.standing()["tokens"], len(server.seen)) == (400, 4)
    assert "today's 550 tokens" in project.standing()["reason"]
    assert len(server.seen) == 6


@pytest.mark.parametrize(("cap", "asked"), [({"requests": 9}, (5, 4)), ({"tokens": 300}, (3, 3))])
def test_the_judge_spends_from_the_same_cap(project, serve, cap, asked):
    target, judge = serve(wrong_below(99)), serve(grade)
    settings = {"judge": llm(judge), "daily_cap": cap}
    project.configure({"url": target.url, "concurrency": 1}, numbered(5), **settings)
    standing = project.standing()
    assert (len(target.seen), len(judge.seen)) == asked
    assert (standing["state"], "daily cap" in standing["reason"]) == ("blind", True)
    assert counts(standing) == (asked[1], asked[1])


def test_a_cap_on_tokens_needs_them_reported(project, serve):
    settings = {"daily_cap": {"tokens": 500}}
    project.configure({"url": serve(right).url}, numbered(3), **settings)
    assert "daily_cap.tokens: nothing says how many tokens" in project.refusal()
    project.configure({"url": serve(right).url, "tokens": "misspelt"}, **settings)
    assert "didn't say how many tokens" in project.run("coverage").stderr


def test_without_a_store_the_cap_counts_the_run_alone(project, serve):
    server = serve(right)
    project.configure({"url": server.url}, numbered(20), daily_cap={"requests": 5})
    assert [project.standing("coverage", "--no-store")["exit"] for _ in range(2)] == [5, 5]
    assert len(server.seen) == 10


@pytest.mark.slow
@on_sqlite
def test_a_spent_cap_pages_once_as_blind_and_closes_the_next_day(bot):
    bot.configure(100, daily_cap={"requests": 350})
    (notice,) = bot.run(8)
    assert (notice.kind, "daily cap" in notice.reason) == ("blind", True)
    change_spending(bot.project, "day = day - 1")
    assert ends(bot.run(3)) == [("blind", "resolved")]


def test_the_cap_is_a_metric_and_a_warning(project, serve):
    project.configure({"url": serve(right).url}, numbered(40), daily_cap={"requests": 1000})
    assert "blind every day" in project.standing("check")["warnings"][0]
    daemon = Daemon(project)
    wait_until(lambda: daemon.events("run_ended"))
    assert daemon.metric("daily_cap_limit", unit="requests") == 1000
    assert daemon.metric("daily_cap_used", unit="requests") in (40, 80)


@on_sqlite
def test_the_rate_limit_spaces_requests_and_its_wait_is_not_the_targets(project, serve):
    project.configure({"url": serve(right).url, "rate_limit": "5/s", "timeout": "1s"}, numbered(8))
    trials = project.trials()
    assert {trial["verdict"] for trial in trials} == {"correct"}
    with closing(sqlite3.connect(project.database)) as connection:
        moments = [at for (at,) in connection.execute("SELECT asked_at FROM trials ORDER BY 1")]
    assert moments[-1] - moments[0] > 1  # Seven gaps of 0.2 s, less any delay of the first.


@on_sqlite
def test_the_rate_limit_spans_runs_but_not_a_clock_that_was_set_back(project, serve):
    server = serve(right)
    project.configure({"url": server.url, "rate_limit": "1/h"}, numbered(1))
    project.run("coverage")
    waiting = project.fork("coverage")
    with closing(sqlite3.connect(project.database)) as connection:
        wait_until(lambda: connection.execute("SELECT count(*) FROM runs").fetchone() == (2,))
    waiting.terminate()
    assert (waiting.wait(30), len(server.seen)) == (1, 1)
    change_spending(project, "target_asked_at = target_asked_at + 1e6")
    project.configure({"url": server.url, "rate_limit": "20/s"})
    assert (project.standing()["exit"], len(server.seen)) == (0, 2)


@pytest.mark.parametrize("whose", ["target", "judge"])
def test_a_spent_quota_ends_the_run_at_once(project, serve, whose):
    spent = serve(lambda _: web.json_response(NO_QUOTA, status=429))
    target = spent if whose == "target" else serve(wrong_below(999))
    project.configure({"url": target.url, "concurrency": 2}, numbered(200), judge=llm(spent))
    standing = project.standing()
    assert (standing["exit"], standing["last_run"]["status"]) == (5, "stopped")
    assert "quota" in standing["reason"] and len(spent.seen) <= 2
    assert counts(standing) == (0, 0)


def test_a_dead_judge_pages_however_few_answers_it_is_asked_about(bot, serve):
    judge = serve(lambda _: web.Response(status=401))
    bot.configure(100, judge=llm(judge) | {"ask": "unmatched"})
    (notice,) = bot.run(3, wrong_below(10))
    assert (notice.kind, "judge status: HTTP 401" in notice.reason) == ("blind", True)
    judge.reply = lambda seen: grade(seen) if len(judge.seen) % 2 else web.Response(status=401)
    assert bot.project.standing()["state"] == "undecided"


def test_a_spent_quota_pages_also_under_a_contract_on_errors(bot, serve):
    judge = serve(lambda _: web.json_response(NO_QUOTA, status=429))
    bot.configure(100, judge=llm(judge), contracts={"error_rate": {"max": 0.1}})
    assert ends(bot.run(3, wrong_below(100))) == [("blind", "firing")]


def test_a_stand_in_for_a_key_is_not_hidden_from_the_judge(project, serve):
    judge = serve(grade)
    target = {"url": serve(lambda _: {"answer": "There are none."}).url}
    project.configure(target, numbered(1), judge=llm(judge, api_key="none"))
    assert project.trials()[0]["answer"] in judge.seen[0].body["messages"][-1]["content"]
    assert "[secret]" not in str(judge.seen[0].body)


def test_a_dead_judge_stops_the_run_before_it_spends_the_target(project, serve):
    target, judge = serve(wrong_below(999)), serve(lambda _: web.Response(status=401))
    project.configure({"url": target.url}, numbered(500), judge=llm(judge))
    standing = project.standing()
    assert (standing["exit"], "judge status: HTTP 401" in standing["reason"]) == (5, True)
    assert len(target.seen) < 100


@pytest.mark.parametrize(
    ("text", "per_second"),
    [
        ("5/s", 5),
        ("60/m", 1),
        ("120 / min", 2),
        ("7200/hour", 2),
        ("10/30s", 1 / 3),
        ("0.5/s", 0.5),
    ],
)
def test_rates_as_people_write_them(text, per_second):
    assert parse_rate(text) == pytest.approx(per_second)


@pytest.mark.parametrize("text", [60, "0/s", "5/0s", "-1/s", "5/month", "fast", True])
def test_what_is_no_rate_is_refused(text):
    with pytest.raises(ValueError, match="like 5/s"):
        parse_rate(text)
