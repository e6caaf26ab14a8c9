import json
from functools import partial

import pytest

from auditor.replay.scheduled import claim
from tests.scheduling import down, ends
from tests.support import needs_model, numbered, right, wrong_below

ROWS = [row | {"topic": "fees" if n < 40 else "other"} for n, row in enumerate(numbered(120))]


@pytest.fixture(autouse=True)
def seeded_draws(monkeypatch):
    """A change point depends on the order drawn."""
    monkeypatch.setattr("tests.scheduling.claim", partial(claim, seed=1))


def explain(project, *arguments):
    found = json.loads(project.run("explain", "bot", "--json", *arguments).stdout)
    text = project.run("explain", "bot", *arguments)
    assert text.exit_code == 0
    assert " ".join(text.stdout.split()).startswith(" ".join(found["conclusion"]))
    assert max(map(len, text.stdout.splitlines())) <= 80
    return found


def sides(found, rate="falsification_rate"):
    return [found["rates"][rate][side]["k"] for side in ("before", "after")]


def versioned(reply, version):
    return lambda seen: reply(seen) | {"model": version}


def test_a_breach_is_explained_while_open_and_once_closed(bot):
    bot.configure(ROWS, {"version": "model"}, sample=120)
    bot.run(2, versioned(right, "v1"))
    [notice] = bot.run(2, versioned(wrong_below(40), "v2"))
    found = explain(bot.project, "--by", "topic")
    assert (found["incident"]["key"], found["changed"]) == (notice.key, True)
    assert (found["change"]["run"], sides(found)) == (3, [0, 40])
    assert [(v["from"], v["to"], v["run"]) for v in found["version_changes"]] == [("v1", "v2", 3)]
    assert [(s["slice"], s["share"]) for s in found["slices"]] == [("fees", 1), ("other", 0)]
    assert "topic=fees has 100.0%" in found["conclusion"][1]
    flip = next(each for each in found["flipped"] if each["id"] == "q7")
    assert flip["expected"] == ["fact 7"]
    assert (flip["before"]["answer"], flip["after"]["answer"]) == (
        "It is fact 7.",
        "Something else.",
    )

    for _ in range(2):
        bot.run(2, versioned(right, "v3"))
        found = explain(bot.project, "--incident", notice.key[:6])
        assert found["rates"]["falsification_rate"]["worse"] == 40
    assert found["incident"]["closed_at"]
    assert found["later_run"] == found["recovery_run"] == 5
    assert explain(bot.project, "--since", "6")["changed"] is False


def test_a_recovery_under_way_does_not_dilute_the_breach(bot):
    bot.configure(240, sample=60)
    bot.run(4)
    bot.run(4, wrong_below(160))
    bot.run(1, right)
    found = explain(bot.project)
    assert (found["incident"]["closed_at"], sides(found)[1]) == (None, 160)
    assert "improved since run 9" in found["conclusion"][1]


@pytest.mark.slow
def test_wrong_answers_that_give_way_to_declines_are_no_improvement(bot):
    bot.configure(240, sample=240)
    bot.run(2)
    bot.run(2, wrong_below(60))
    bot.run(4, lambda seen: {"answer": "I don't know."} if seen.number < 60 else right(seen))
    found = explain(bot.project)
    assert (found["recovery_run"], sides(found)) == (None, [0, 60])


@pytest.mark.slow
def test_a_lull_between_outages_is_no_improvement(bot):
    bot.configure(240, sample=120)
    for reply in [right, right, *[down, down, right] * 4, right, right]:
        bot.run(1, reply)
    found = explain(bot.project)
    assert (found["incident"]["closed_at"], found["recovery_run"]) == (None, None)


def test_hits_on_replays_are_no_good_news(bot):
    bot.configure(120, {"cache_hit": "cached"}, sample=120)
    bot.run(1, lambda seen: right(seen) | {"cached": False})
    bot.run(3, lambda seen: right(seen) | {"cached": True})
    said = bot.project.run("explain", "bot").stdout
    assert (said.startswith("The audit went blind"), "better" in said) == (True, False)


def test_a_breach_from_the_first_run_has_no_before(bot):
    bot.configure(ROWS, sample=120)
    bot.run(1, wrong_below(40))
    found = explain(bot.project)
    assert (found["before"], found["changed"], len(found["failing"])) == (None, False, 40)
    assert "since the first run" in found["conclusion"][0]


def test_a_slices_incident_is_about_that_slice(bot):
    bot.configure(ROWS, sample=120, contracts={"falsification_rate": {"max": 0.1, "by": "topic"}})
    bot.run(2)
    assert bot.run(2, wrong_below(30))
    found = explain(bot.project)
    assert found["conclusion"][0].startswith("falsification_rate for topic=fees rose")
    assert found["rates"]["falsification_rate"]["after"]["n"] == 40


def test_blindness_is_explained_by_its_errors(bot):
    bot.configure(40)
    bot.run(2)
    assert ends(bot.run(3, down)) == [("blind", "firing")]
    found = explain(bot.project)
    assert (found["change"]["run"], found["rate"]) == (3, "error_rate")
    [error] = found["errors"]
    assert (error["before"], error["after"]) == (0, found["after"]["queries"])
    assert "400" in error["example"]


def test_blindness_is_dated_from_when_the_failures_rose(bot):
    bot.configure(60, blind_after=1, max_errors=0.25)
    bot.run(2)
    notices = bot.run(3, lambda seen: down(seen) if seen.number < 12 else right(seen))
    notices += bot.run(1, lambda seen: down(seen) if seen.number < 18 else right(seen))
    assert ends(notices) == [("blind", "firing")]
    found = explain(bot.project)
    assert (found["change"]["run"], sides(found, "error_rate")) == (3, [0, 18])


def cover(bot, reply):
    bot.server.reply = reply
    return bot.project.standing()["run"]


@pytest.mark.slow
def test_coverage_runs_move_nothing_that_is_said_of_a_scheduled_audit(bot):
    def said():
        return json.loads(bot.project.run("explain", "--json").stdout)

    bot.configure(ROWS, {"version": "model"}, sample=120)
    bot.run(2, versioned(right, "v1"))
    cover(bot, staging := versioned(wrong_below(100), "staging"))
    assert (said()["changed"], said()["after"]["last_run"]) == (False, 2)
    bot.run(1, versioned(wrong_below(40), "v2"))
    found = said()
    assert (found["change"]["run"], sides(found)) == (4, [0, 40])
    assert [(each["from"], each["to"]) for each in found["version_changes"]] == [("v1", "v2")]
    cover(bot, versioned(right, "fixed"))
    assert said() == found
    assert ends(bot.run(4, versioned(right, "v3"))) == [("breach", "resolved")]
    found = said()
    cover(bot, staging)
    assert said() == found


@pytest.mark.slow
def test_a_small_regression_is_split_where_its_version_went_live_long_before_the_page(bot):
    bot.configure(1000, {"version": "model"})
    assert not bot.run(9, versioned(wrong_below(20), "v1"))
    assert not bot.run(5, versioned(wrong_below(75), "v2"))
    assert any(bot.run(1) for _ in range(20))
    found = explain(bot.project)
    assert (found["change"]["run"], found["change"]["by_version"]) == (10, True)
    assert [(v["version"], v["before"]) for v in found["versions"]] == [("v2", 0), ("v1", 900)]
    assert "version went from v1 to v2 in run 10" in found["conclusion"][1]


def test_a_version_that_came_before_the_regression_is_neither_used_nor_blamed(bot):
    bot.configure(240, {"version": "model"}, sample=60)
    bot.run(4, versioned(wrong_below(4), "v1"))
    bot.run(2, versioned(wrong_below(4), "v2"))
    assert bot.run(4, versioned(wrong_below(40), "v2"))
    found = explain(bot.project)
    assert (found["change"]["run"], found["change"]["by_version"]) == (7, False)
    assert [each["run"] for each in found["version_changes"]] == [5]
    assert "version" not in found["conclusion"][1]


@pytest.mark.slow
def test_a_change_since_the_close_comes_before_the_closed_incident(bot):
    bot.configure(ROWS, sample=120)
    bot.run(2)
    [notice] = bot.run(2, wrong_below(40))
    assert ends(bot.run(4, right)) == [("breach", "resolved")]
    bot.configure(sample=120, contracts={})
    bot.run(1)
    assert explain(bot.project)["incident"]["key"] == notice.key
    for _ in range(2):
        bot.run(1, wrong_below(72))
        found = explain(bot.project)
        assert (found["incident"], found["change"]["run"], sides(found)) == (None, 10, [0, 72])
    assert sides(explain(bot.project, "--incident", notice.key)) == [0, 40]


@pytest.mark.parametrize("canary", [0, 45])
def test_a_version_that_served_part_of_a_run_is_blamed_only_for_its_own(bot, canary):
    bot.configure(ROWS, {"version": "model", "concurrency": 1})
    cover(bot, versioned(right, "v1"))
    replies = iter([versioned(wrong_below(120 if canary else 60), "v2")] * 45)
    rest = versioned(wrong_below(0 if canary else 60), "v1")
    bot.server.reply = lambda seen: next(replies, rest)(seen)
    bot.project.standing("coverage", "--seed", "1")
    found = explain(bot.project)
    counts = {each["version"]: (each["before"], each["after"]) for each in found["versions"]}
    assert counts == {"v1": (120, 75), "v2": (0, 45)}
    blame = "version v2 gave 45 of 120 replies and 45 of 45 new failures"
    assert blame in found["conclusion"][1] if canary else "version" not in found["conclusion"][1]
    assert "v1 and v2" in " ".join(bot.project.run("compare", "bot").stdout.split())
    assert "stayed" not in bot.project.run("explain").stdout


@pytest.mark.slow
def test_a_candidates_run_is_no_part_of_productions_story(bot, serve):
    bot.configure(ROWS, sample=120)
    bot.run(2, wrong_below(2))
    bot.project.configure({"url": serve(wrong_below(60)).url})
    bot.project.standing()
    bot.configure(sample=120)
    assert sides(explain(bot.project, "--since", "3")) == [2, 60]
    for _ in range(3):
        found = explain(bot.project)
        assert (found["changed"], found["setup_changed"], sides(found)) == (False, False, [2, 2])
        bot.run(1)
    assert sides(explain(bot.project, "--since", "4")) == [2, 2]


@pytest.mark.slow
@pytest.mark.parametrize("contract", [{"max": 0.05}, {"max": 0.9}])
def test_blind_runs_next_to_the_onset_are_no_part_of_before(bot, contract):
    bot.configure(ROWS, sample=120, contracts={"falsification_rate": contract})
    bot.run(2, wrong_below(2))
    bot.run(3, down)
    bot.run(1, lambda seen: down(seen) if seen.number % 3 == 2 else wrong_below(48)(seen))
    bot.run(4, wrong_below(48))
    found = explain(bot.project)
    assert (sides(found), found["before"]["last_run"]) == ([2, 48], 2)
    assert found["blind_runs"][:3] == [3, 4, 5]
    assert "blind in runs 3 to" in found["conclusion"][1]


def test_a_change_that_paged_nobody_is_found(bot):
    bot.configure(ROWS, contracts={}, sample=60)
    bot.run(4)
    bot.run(4, wrong_below(40))
    found = explain(bot.project)
    assert (found["change"]["run"], found["change"]["basis"], sides(found)) == (
        5,
        "search",
        [0, 40],
    )


def test_coverage_runs_alone_and_a_change_of_setup(project, serve):
    project.configure({"url": serve(wrong_below(2)).url}, ROWS)
    assert "no runs yet" in explain(project)["conclusion"][0]
    project.standing()
    assert "nothing before" in explain(project)["conclusion"][0]
    project.standing()
    assert explain(project)["conclusion"][0].startswith("Nothing changed significantly")
    project.configure({"url": serve(wrong_below(20)).url})
    for _ in range(2):
        project.standing()
        found = explain(project)
        assert (found["change"]["run"], found["setup_changed"], sides(found)) == (3, True, [2, 20])
        assert "setup changed" in found["conclusion"][1]


def test_older_editions_of_a_recorded_row_are_left_out(project):
    for wrong in (0, 3, 20):
        rows = [r | {"said": "\x1b[2J" if n < wrong else r["expected"]} for n, r in enumerate(ROWS)]
        project.configure({"type": "recorded", "answer": "said"}, rows)
        project.standing()
    found = explain(project)
    assert (found["before"]["queries"], sides(found), len(found["flipped"])) == (120, [3, 20], 17)
    assert "\\x1b[2J" in project.run("explain").stdout


@pytest.mark.slow
@needs_model
def test_the_demo_is_explained_without_a_config(project):
    database = ("--demo", "--database", str(project.database))
    project.run("coverage", "--sample", "40", *database)
    found = json.loads(project.run("explain", "--json", *database).stdout)
    assert (found["after"]["queries"], found["slices"][0]["by"]) == (40, "category")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["bots"], "It has: bot"),
        (["--incident", "abc"], "It has had none"),
        (["--since", "soon"], "no run or time"),
        (["--since", "2999-01-01"], "Its last is run 1"),
        (["--by", "colour"], "topic"),
    ],
)
def test_bad_questions_are_refused(project, serve, arguments, said):
    project.configure({"url": serve(right).url}, ROWS[:2])
    project.standing()
    result = project.run("explain", *arguments)
    assert result.exit_code == 2
    assert said in result.stderr
