import json
import sqlite3
from contextlib import closing

import pytest
from aiohttp import web

from tests.support import numbered, on_sqlite, right, wrong_below


def record(project, answers, column="said", rows=None, *arguments):
    """Makes a run in which the numbered queries get these answers, and the rest right ones."""
    rows = rows or numbered(100)
    rows = [row | {column: answers.get(n, row["expected"])} for n, row in enumerate(rows)]
    project.configure({"type": "recorded", "answer": column}, rows)
    return str(project.standing("coverage", *arguments)["run"])


def saying(answer, *span):
    return dict.fromkeys(range(*span), answer)


def compare(project, *arguments):
    result = project.run("compare", "--json", *arguments)
    assert project.run("compare", *arguments).exit_code == result.exit_code
    return json.loads(result.stdout) | {"exit": result.exit_code}


def ask(project, server, reply, rows=None, **target):
    server.reply = reply
    project.configure({"url": server.url, "retries": 0, **target}, rows or numbered(100))
    return str(project.standing()["run"])


def failing_below(limit):
    return lambda seen: web.Response(status=400) if seen.number < limit else right(seen)


def test_two_answer_columns_are_paired_by_row(project):
    a = record(project, saying("Paris", 3), "old")
    b = record(project, saying("Rome", 2, 15), "new")
    found = compare(project, a, b)
    assert (found["state"], found["exit"], found["pairs"]) == ("worse", 3, 100)
    assert (found["worse"], found["better"], found["difference"]) == (12, 2, pytest.approx(0.1))
    assert found["p_value"] == pytest.approx(2 * (1 + 14 + 91) / 2**14)
    assert 0 < found["interval"][0] < 0.1 < found["interval"][1]
    flip = next(each for each in found["flipped"] if each["id"] == "q5")
    assert (flip["a"]["answer"], flip["b"]["answer"]) == ("fact 5", "Rome")
    assert compare(project, "bot") == compare(project, "bot@previous", f"bot@{b}") == found
    assert compare(project, a, "bot")["worse"] == 12
    assert [compare(project, b, a)[name] for name in ("state", "exit")] == ["better", 0]
    assert compare(project, a, b, "--level", "99%")["exit"] == 0


@pytest.mark.parametrize(
    ("wrong", "margin", "code"), [(0, "0.05", 0), (0, "0.01", 4), (8, "0.2", 0), (8, "0.1", 3)]
)
def test_a_margin_passes_only_what_is_shown_to_be_within_it(project, wrong, margin, code):
    record(project, {})
    record(project, saying("Rome", wrong))
    assert compare(project, "bot", "--margin", margin)["exit"] == code


def test_where_the_interval_and_the_test_differ_it_says_which_decides(project):
    record(project, {})
    record(project, saying("Rome", 5))
    found = compare(project, "bot")
    assert (found["exit"], found["p_value"]) == (0, pytest.approx(0.0625))
    assert found["interval"][0] > 0
    assert "The exact test decides" in found["notes"][0]


def test_declining_is_no_way_to_pass(project):
    a = record(project, saying("Rome", 10))
    half = record(project, saying("I don't know.", 50))
    mute = record(project, saying("I don't know.", 100))
    found = compare(project, a, half)
    assert (found["exit"], found["decided_by"], found["better"]) == (3, "correct_rate", 10)
    assert compare(project, a, half, "--rate", "falsification_rate")["exit"] == 0
    assert compare(project, a, mute, "--rate", "falsification_rate")["exit"] == 5


@pytest.mark.parametrize(("errors", "code"), [(2, 0), (12, 4), (30, 5), (100, 5)])
def test_dropped_errors_are_no_way_to_pass(project, serve, errors, code):
    server = serve(right)
    ask(project, server, right)
    ask(project, server, failing_below(errors))
    found = compare(project, "bot")
    assert found["exit"] == code
    if errors < 100:
        assert (found["pairs"], found["dropped"]["failed_in_b"]) == (100 - errors, errors)
        assert compare(project, "bot", "--rate", "error_rate")["exit"] == (3 if code else 0)


@pytest.mark.parametrize("margin", [(), ("--margin", "0.05")])
def test_errors_in_a_do_not_excuse_wrong_answers_in_b(project, serve, margin):
    server = serve(right)
    ask(project, server, failing_below(15))
    ask(project, server, wrong_below(15))
    found = compare(project, "bot", *margin)
    assert (found["exit"], found["worse"], found["dropped"]["failed_in_a"]) == (4, 0, 15)


@pytest.mark.parametrize(("wrong", "margin"), [(0, ("--margin", "0.02")), (200, ())])
def test_equal_builds_with_a_few_errors_each_pass(project, serve, wrong, margin):
    server, every = serve(right), 25 if wrong else 100
    for unlucky in (1, 2):

        def reply(seen, unlucky=unlucky):
            fails = seen.number % every == unlucky
            return web.Response(status=400) if fails else wrong_below(wrong)(seen)

        ask(project, server, reply, numbered(400))
    found = compare(project, "bot", *margin)
    assert (found["exit"], found["dropped"]["failed"]) == (0, 800 // every)


@pytest.mark.parametrize(
    ("reworded", "answer", "margin", "code"),
    [
        (60, "Rome", (), 4),
        (20, "Rome", ("--margin", "0.2"), 4),
        (20, "I don't know.", (), 4),
        (60, None, ("--margin", "0.2"), 4),
        (60, None, (), 0),
        (20, None, ("--margin", "0.2"), 0),
    ],
)
def test_rewording_rows_is_no_way_to_pass(project, reworded, answer, margin, code):
    record(project, {})
    rows = numbered(100)
    rows[:reworded] = [row | {"query": f"Tell me: {row['query']}"} for row in rows[:reworded]]
    record(project, saying(answer, reworded) if answer else {}, "said", rows)
    found = compare(project, "bot", *margin)
    assert (found["exit"], found["unpaired"]["b"], found["worse"]) == (code, reworded, 0)


def test_the_margin_holds_for_correct_rate_too(project):
    record(project, saying("I don't know.", 6))
    record(project, saying("I don't know.", 6, 15))
    found = compare(project, "bot", "--margin", "0.05")
    assert (found["exit"], found["decided_by"]) == (4, "correct_rate")
    assert found["interval"][1] < 0.05 < -found["rates"]["correct_rate"]["interval"][0]
    assert compare(project, "bot", "--margin", "0.05", "--rate", "falsification_rate")["exit"] == 0


@pytest.mark.parametrize("status", ["interrupted", "running"])
@on_sqlite
def test_an_unfinished_run_is_neither_passed_nor_passed_over(project, status):
    *_, cut = (record(project, {}) for _ in range(3))
    with closing(sqlite3.connect(project.database)) as database, database:
        database.execute("UPDATE runs SET status = ? WHERE id = ?", (status, cut))
    for sides in (["bot"], ["1", cut], ["1", "bot@last"]):
        found = compare(project, *sides)
        assert (found["exit"], found["b"]["run"]) == (4, 3)
        assert "unfinished" in found["reason"]


def test_the_shorthand_passes_over_a_daemons_runs(bot):
    bot.configure(40, sample=40)
    bot.run(2)
    assert compare(bot.project, "bot")["b"]["kind"] == "scheduled"
    for reply in (right, wrong_below(20)):
        bot.server.reply = reply
        bot.project.standing()
        bot.run(2, right)
    found = compare(bot.project, "bot")
    assert (found["exit"], found["a"]["run"], found["b"]["run"]) == (3, 3, 6)
    assert "`coverage` runs" in found["notes"][0]


def test_answers_from_a_cache_are_no_way_to_pass(project, serve):
    server = serve(right)
    for hit in (False, True):
        ask(project, server, lambda seen, hit=hit: right(seen) | {"hit": hit}, cache_hit="hit")
    assert compare(project, "bot")["exit"] == 5
    project.configure({"url": server.url, "cache_hit": "hit"}, accept_cached=True)
    assert compare(project, "bot")["exit"] == 0


def test_too_few_pairs_is_no_pass(project):
    a = record(project, {}, "said", numbered(80)[:40])
    b = record(project, {}, "said", numbered(80)[40:])
    found = compare(project, a, b)
    assert (found["exit"], found["interval"], found["unpaired"]) == (4, None, {"a": 40, "b": 40})
    found = compare(project, "bot", b)
    assert (found["exit"], found["dropped"]["same_trial"]) == (4, 40)


def test_rows_that_differ_only_in_context_keep_their_own_partners(project, serve):
    rows = [
        {"query": "question 1", "expected": "fact 1", "context": n, "hint": n % 2}
        for n in range(40)
    ]

    def reply(seen):
        return wrong_below(int(seen.body["context"]) // 15)(seen)

    server, body = serve(reply), {"question": "{{query}}", "context": "{{context}}"}
    ask(project, server, reply, rows, body=body)
    ask(project, server, reply, rows, body=body | {"hint": "{{hint}}"})
    for sides in (["bot"], ["1", "bot"]):
        found = compare(project, *sides)
        assert (found["pairs"], found["rate_b"], found["flipped"]) == (40, 0.25, [])
    ask(project, server, right, rows)
    assert compare(project, "bot")["unpaired"] == {"a": 40, "b": 1}


def test_the_window_of_the_previous_setup(project, serve):
    ask(project, serve(right), right)
    ask(project, serve(right), wrong_below(9))
    assert compare(project, "bot@previous-setup", "bot")["worse"] == 9


def test_the_previous_setup_is_the_daemons_and_not_a_candidates(bot, serve):
    bot.configure(40)
    bot.run(1, right)
    bot.project.configure({"url": serve(wrong_below(9)).url})
    bot.project.standing()
    bot.configure(None, {"url": serve(wrong_below(9)).url})
    bot.run(1)
    assert compare(bot.project, "bot@previous-setup", "bot")["worse"] == 9


def test_a_side_names_every_version_that_it_saw(bot):
    bot.configure(40, {"version": "model"})
    bot.run(2, lambda seen: right(seen) | {"model": "ab"[seen.number % 2]})
    found = compare(bot.project, "bot")
    assert found["a"]["version"] == found["b"]["version"] == "a and b"


def test_an_answer_stays_text(project):
    record(project, {})
    record(project, {0: "\x1b[2J[bold]Rome[/bold]"})
    assert "(wrong) \\x1b[2J[bold]Rome[/bold]" in project.run("compare", "bot").stdout


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["bot"], "no previous run"),
        (["1"], "two sides"),
        (["1", "bot@last"], "the same trials"),
        (["1", "7"], "no run 7"),
        (["1", "9" * 30], "has no audit"),
        (["1", "bot@first"], "AUDIT@last"),
        (["bots"], "It has: bot"),
        (["bot", "--level", "nan"], "between 0 and 1"),
        (["bot", "--level", "0.05"], "For p < 0.05, write 0.95"),
        (["bot", "--level", "0.9999999999999999"], "from 0.5 to 0.999999"),
        (["bot", "--margin", "2"], "write 0.05 or 5%"),
    ],
)
def test_bad_sides_are_refused(project, arguments, said):
    record(project, {}, "said", numbered(2))
    result = project.run("compare", *arguments)
    assert result.exit_code == 2
    assert said in result.stderr
