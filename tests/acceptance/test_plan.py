import json

import pytest

from tests.scheduling import ends
from tests.support import numbered, on_sqlite, right, wrong_below

QUICK = ("--regression", "50%", "--repeats", "3")


def planned(project, *arguments):
    result = project.run("plan", "--json", *arguments)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)["audits"][0]["contracts"]


def said(project, *arguments):
    result = project.run("plan", *arguments)
    assert result.exit_code == 0, result.output
    assert max(map(len, result.stdout.splitlines())) <= 80
    return " ".join(result.stdout.split())


@pytest.mark.slow
def test_the_delays_agree_with_the_benchmark(project):
    flags = "--max 5% --expect 0.02 --queries 5000 --sample 100 --every 5m --false-page-every 30d"
    (contract,) = planned(project, *flags.split())
    documented = {0.075: (1_608, 36), 0.1: (550, 11), 0.2: (142, 3)}
    assert [each["rate"] for each in contract["regressions"]] == list(documented)
    for each in contract["regressions"]:
        trials, error = documented[each["rate"]]
        assert each["mean_error"]["trials"] < 0.06 * trials
        assert abs(each["mean"]["trials"] - trials) < 2 * (error + each["mean_error"]["trials"])
        assert each["mean"]["seconds"] == pytest.approx(3 * each["mean"]["trials"])
        assert each["median"]["runs"] <= each["p90"]["runs"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("terms", "runs"), [({}, 5), ({"page_when": "unproven", "confirm_runs": 3}, 3)]
)
def test_real_scheduled_runs_page_when_the_plan_says(bot, terms, runs):
    # From never wrong to always wrong, so that chance plays no part. 7 doesn't divide the pass.
    contract = {"max": 0.2, **terms}
    bot.configure(45, sample=7, schedule="every 1m", contracts={"falsification_rate": contract})
    bot.claim = lambda claim=bot.claim: claim(60)
    bot.run(15)
    (plan,) = planned(bot.project, "--expect", "0", "--regression", "100%", "--repeats", "20")
    waited = next(
        n for n in range(1, 20) if ("breach", "firing") in ends(bot.run(1, wrong_below(45)))
    )
    regression = plan["regressions"][0]
    assert regression["median"]["runs"] == waited == runs
    assert regression["median"] == {"trials": 7 * runs, "runs": runs, "seconds": 60 * runs}


@on_sqlite
def test_with_no_config_it_suggests_a_size_and_leaves_nothing_behind(project):
    project.database.unlink()
    text = said(project, "--max", "5%", "--expect", "2%", *QUICK)
    assert (
        "202 if the count comes out as expected 337 or more, for a chance of at least 80%" in text
    )
    assert "with 337 queries" in text
    assert list(project.folder.iterdir()) == []


@on_sqlite
def test_it_sends_nothing_and_creates_no_database(project, serve):
    server = serve(right)
    project.configure({"url": server.url}, numbered(100), contracts={"correct_rate": {"min": 0.9}})
    project.database.unlink()
    assert "true rate of 96% (a default;" in said(project, *QUICK)
    assert (server.seen, project.database.exists()) == ([], False)


def test_it_takes_the_measured_rate_unless_told_another(project, serve):
    contracts = {"falsification_rate": {"max": 0.05}, "error_rate": {"max": 0.1}}
    project.configure({"url": serve(wrong_below(2)).url}, numbered(80), contracts=contracts)
    project.run("coverage")
    only = ("--rate", "falsification_rate", *QUICK)
    assert "2.5% (as measured: 2 of 80)" in said(project, *only)
    (contract,) = planned(project, "--expect", "1%", *only)
    assert contract["expected"] == {"rate": 0.01, "source": "given"}
    assert contract["holdout"]["chance"]["holding"] == pytest.approx(0.99**80)
    refused = project.run("plan", "--rate", "correct_rate")
    assert (refused.exit_code, "no contract on correct_rate" in refused.stderr) == (2, True)


def test_slices_count_only_their_queries_with_a_reference(project, dead_url):
    topics = ["[red]\x1b[2J"] * 40 + ["b"] * 100 + ["c"] * 160
    rows = [row | {"topic": topic} for row, topic in zip(numbered(300), topics, strict=True)]
    rows[:15] = [row | {"expected": ""} for row in rows[:15]]
    contracts = {"falsification_rate": {"max": 0.05, "by": "topic"}}
    project.configure({"url": dead_url}, rows, contracts=contracts, schedule="0 9 * * *")
    smallest, typical = planned(project, *QUICK)
    assert (smallest["stands_for"], smallest["holdout"]["counted"]) == ("smallest", 25)
    assert smallest["regressions"][0]["note"].startswith("Never pages")
    assert (typical["slice"], typical["holdout"]["counted"]) == ("b", 100)
    median = typical["regressions"][0]["median"]
    assert median["seconds"] == median["runs"] * 86_400
    text = said(project, *QUICK)
    assert "[red]" in text
    assert "\x1b" not in text


@pytest.mark.parametrize(
    ("flags", "sentence"),
    [
        ("--max 5% --expect 5%", "is the threshold itself"),
        ("--min 95% --expect 0.9", "A true rate of 90% breaks it. Queries to show the breach"),
        ("--max 5% --expect 4.999999%", "over 1,000,000,000"),
        ("--max 5% --queries 40 --regression 10%", "always fail, it may never page"),
        ("--max 5% --queries 400 --regression 4%", "At 4%: may never page"),
    ],
)
def test_a_question_with_no_plain_figure_gets_a_sentence(project, flags, sentence):
    assert sentence in said(project, *flags.split(), *QUICK)


@pytest.mark.parametrize(
    ("flags", "sentence"),
    [
        ("--max 5", "write 0.05 or 5%"),
        ("--max 0", "strictly between 0 and 1"),
        ("--max 5% --expect nan", "'nan' is not a share"),
        ("--max 5% --regression 2,5%", "is not a share"),
        ("--max 5% --power 100%", "strictly between 0 and 1"),
        ("--max 5% --every 5", "--every: `5` is not a duration"),
        ("--max 5% --false-page-every often", "--false-page-every: `often` is not a duration"),
        ("--max 5% --min 1%", "either --max or --min"),
        ("--max 5% bot", "no audit"),
        ("--queries 100", "either --max or --min"),
        ("--expect 2%", "To plan with no config"),
    ],
)
def test_bad_values_get_a_sentence(project, flags, sentence):
    result = project.run("plan", *flags.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert sentence in result.stderr
