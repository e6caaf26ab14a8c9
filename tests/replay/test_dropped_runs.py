"""What retention leaves of a run is mostly failures, so no command takes a figure from it."""

import json
import time

from tests.support import right, wrong_below
from tests.sweeping import drop_old


def data(bot, *arguments):
    return json.loads(bot.project.run(*arguments, "--json").stdout)


def refusal(bot, *arguments):
    result = bot.project.run(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    return result.stderr


def test_an_incident_whose_start_is_dropped_is_not_explained_by_what_is_left(bot):
    bot.now -= 60  # Or its runs would start after their trials were asked.
    bot.configure(40)
    bot.run(2, right)
    (notice,) = bot.run(2, wrong_below(20))
    between = time.time()
    bot.run(2)
    drop_old(bot, between)

    found = data(bot, "explain")
    assert (found["incident"], found["also_open"][0]["key"]) == (None, notice.key)
    assert (found["dropped_through_run"], found["before"]["first_run"]) == (4, 5)
    assert found["rates"]["falsification_rate"]["before"]["rate"] == 0.5
    assert "so a change may be older" in found["conclusion"][1]
    assert notice.summary in refusal(bot, "explain", "--incident", notice.key)
    assert "dropped trials up to run 4" in refusal(bot, "explain", "--since", "3")
    assert data(bot, "explain", "--since", "5")["before"] is None

    for sides in (["3", "6"], ["6", "bot@3"], ["1", "6", "3"]):
        assert "of its trials to `retention`" in refusal(bot, "compare", *sides)
    # The first run is all first asks, so it is as old and still whole.
    assert bot.project.run("compare", "1", "6").exit_code == 3

    result = bot.project.run("export", "bot")
    assert "no fair sample" in result.stderr
    trials = bot.project.export()
    for trial in trials:
        assert trial["run_dropped"] == 40 - sum(each["run"] == trial["run"] for each in trials)


def test_an_incident_that_began_after_the_dropped_runs_is_explained_as_before(bot):
    bot.now -= 60  # Or its runs would start after their trials were asked.
    bot.configure(40)
    bot.run(2, right)
    between = time.time()
    bot.run(2)
    bot.run(2, wrong_below(20))
    before = data(bot, "explain")
    assert drop_old(bot, between) > 30
    after = data(bot, "explain")
    for field in ("incident", "change", "rates", "flipped"):
        assert after[field] == before[field]
    assert after["incident"] and after["dropped_through_run"] == 2


def test_another_setups_run_does_not_stand_in_for_a_past_that_is_dropped(bot):
    bot.configure(30, contracts={})
    bot.run(2, right)
    bot.configure(contracts={}, judge="exact")
    bot.run(1)
    bot.configure(contracts={})
    bot.run(1)
    drop_old(bot)
    found = data(bot, "explain")
    assert (found["before"], found["changed"], found["setup_changed"]) == (None, False, False)


def test_the_online_threshold_goes_by_whole_runs_or_by_first_asks(bot):
    bot.configure(40, {"confidence": "sure"})
    bot.run(3, lambda seen: wrong_below(10)(seen) | {"sure": seen.number / 40})
    bot.project.run(
        "review", "bot", "--out", str(bot.project.folder / "drawn.csv"), "--sample", "8"
    )
    between = time.time()
    bot.run(2)
    drop_old(bot, between)
    found = data(bot, "threshold", "bot", "--online")
    assert (found["before"]["k"], found["before"]["n"], found["dropped_through_run"]) == (20, 80, 3)
    assert "Runs up to 3 are left out" in bot.project.run("threshold", "bot", "--online").stdout

    contracts = {"falsification_rate": {"max": 0.05, "count": "first_ask"}}
    bot.configure(None, {"confidence": "sure"}, contracts=contracts)
    found = data(bot, "threshold", "bot", "--online")
    assert (found["before"]["n"], found["dropped_through_run"]) == (40, None)
