import json

import pytest

from tests.scheduling import down
from tests.support import needs_model, numbered, on_sqlite, right

CONTRACTS = {"falsification_rate": {"max": 0.05}, "i_dont_know_rate": {"max": 0.1}}
RECORDED = {"type": "recorded", "answer": "said", "confidence": "sure"}


def record(project, wrong, sure=lambda n: n, size=200, declined=(), target=RECORDED, **settings):
    """Of 200 queries, 4 wrong answers prove 5%."""
    rows = [
        row | {"said": "No." if n in wrong else "" if n in declined else f"fact {n}"}
        for n, row in enumerate(numbered(size))
    ]
    rows = [row | {"sure": sure(n), "half": "ab"[n >= 100]} for n, row in enumerate(rows)]
    project.configure(target, rows, **{"contracts": CONTRACTS} | settings)
    project.run("coverage")


def found(project, *flags):
    result = project.run("threshold", "bot", "--json", *flags)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def said(project, *flags, exit_code=0):
    result = project.run("threshold", "bot", *flags)
    assert result.exit_code == exit_code, result.output
    return " ".join(result.output.split())


def test_it_finds_the_lowest_cut_and_says_what_that_costs(project):
    record(project, range(0, 40, 2), lambda n: n / 8 - 30, declined=range(190, 200))
    project.run("coverage")
    result = found(project)
    assert (result["finding"], result["cut"], result["delta"]) == ("cut", 30 / 8 - 30, 0.05)
    assert (result["k"], result["n"], result["before"]["k"]) == (4, 200, 20)
    assert result["bound"] == pytest.approx(0.04518, abs=1e-5)
    assert (result["declined_share"], result["right_answers_lost"]) == (41 / 200, 15)
    assert [each["broken"] for each in result["contracts"]] == [False, True]
    text = said(project)
    assert "Answer only when confidence > -26.25" in text
    assert "Breaks i_dont_know_rate at most 10%, at 20.5%." in text
    assert "It costs 15 of 170 right answers." in text


def test_answers_that_tie_with_the_cut_are_declined_and_slices_are_checked(project):
    by_half = CONTRACTS | {"i_dont_know_rate": {"max": 0.3, "by": "half"}}
    record(project, range(10), lambda n: 1 if n < 50 else 2, contracts=by_half)
    result = found(project)
    assert (result["cut"], result["k"], result["declined_share"]) == (1, 0, 0.25)
    assert [(each["slice"], each["state"]) for each in result["contracts"]] == [
        (None, "holding"),
        ("a", "breached"),
        ("b", "holding"),
    ]


def test_flags_override_the_contract(project):
    record(project, range(20), contracts={"falsification_rate": {"max": 0.05, "level": 0.99}})
    assert (found(project)["delta"], found(project)["k"]) == (0.01, 3)
    assert found(project, "--delta", "5%")["k"] == 4
    result = found(project, "--max", "0.2")
    assert (result["finding"], result["cut"], result["k"]) == ("no_cut_needed", None, 20)
    assert "NO CUT NEEDED" in said(project, "--max", "0.2")


@pytest.mark.parametrize(
    "case", [{"wrong": range(190, 200)}, {"wrong": (), "declined": range(200)}]
)
def test_meeting_the_contract_with_no_right_answer_is_vacuous(project, case):
    record(project, **case)
    assert found(project)["finding"] == "vacuous"
    assert "VACUOUS" in said(project)


def test_an_answer_with_no_confidence_passes_every_cut(project):
    record(project, range(20), lambda n: "" if n < 3 else n)
    result = found(project)
    assert (result["cut"], result["k"], result["without_confidence"]) == (18, 4, 3)
    assert "2 wrong of 200: 3 had no confidence" in said(project, "--max", "3.5%", exit_code=2)


def test_errors_count_as_wrong(project, serve):
    def reply(seen):
        answer = {"answer": "No."} if seen.number < 20 else right(seen)
        return down(seen) if seen.number >= 197 else answer | {"sure": seen.number}

    target = {"url": serve(reply).url, "confidence": "sure"}
    project.configure(target, numbered(200), contracts=CONTRACTS)
    project.run("coverage")
    result = found(project)
    assert (result["cut"], result["k"], result["n"], result["failed"]) == (18, 1, 197, 3)
    assert result["bound"] == pytest.approx(0.04518, abs=1e-5)
    assert "3 ended in an error" in said(project, "--max", "3.5%", exit_code=2)
    assert "Failed trials, left out: 3." in said(project, "--online")


def test_the_window_starts_at_the_change_point_and_online_starts_at_the_first_confidence(bot):
    bot.configure(300, sample=100)
    bot.run(3, lambda seen: right(seen) | {"sure": 1})
    bot.configure(300, {"confidence": "sure"}, sample=100)
    assert "no stored answer has a number at `sure`" in said(bot.project, exit_code=2)
    assert "no stored answer has a number" in said(bot.project, "--online", exit_code=2)
    bot.run(1)
    bot.run(1, lambda seen: (right(seen) if seen.number % 2 else {"answer": "No."}) | {"sure": 0})
    window = bot.project.standing("status")["rates"]["falsification_rate"]
    before = found(bot.project)["before"]
    assert (before["k"], before["n"]) == (window["k"], window["n"])
    assert window["n"] < 150
    assert found(bot.project, "--online")["n"] == 200


def test_online_counts_every_trial_of_the_current_setup(project):
    record(project, (), target=RECORDED | {"abstained": {"path": "half", "in": ["c"]}})
    record(project, range(60))
    project.run("coverage", "--seed", "1")
    result = found(project, "--online", "--step", "0.1")
    assert (result["n"], result["before"]["k"], result["delta"]) == (400, 120, None)
    assert result["rate"] <= result["bound"] == pytest.approx(0.05 + 1.1 / 40)
    assert result["declined_share"] == (120 - result["k"] + result["right_answers_lost"]) / 400
    assert "over 400 stored trials" in said(project, "--online")
    assert "VACUOUS" in said(project, "--online", "--step", "0.001")


@on_sqlite
def test_each_thing_that_is_missing_is_named(project):
    record(project, (), size=58, target=RECORDED | {"confidence": None}, contracts={})
    assert "Set the target's `confidence`" in said(project, exit_code=2)
    project.configure(RECORDED, judge={"type": "exact"})
    assert "give --max" in said(project, exit_code=2)
    assert "Run `auditor coverage` first" in said(project, "--max", "5%", exit_code=2)
    project.run("coverage")
    assert "58 counted, and even with no wrong answer it takes 59 or more" in said(
        project, "--max", "5%", exit_code=2
    )
    project.database.unlink()
    assert "there is no database" in said(project, "--max", "5%", exit_code=2)
    assert not project.database.exists()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--max 5", "strictly between 0 and 1"),
        ("--online --delta 0.1", "Leave out --delta"),
        ("--step 0.1", "--step is for --online"),
    ],
)
def test_bad_flags_are_refused(project, flags, message):
    assert message in said(project, *flags.split(), exit_code=2)


@pytest.mark.slow
@needs_model
def test_the_demo_needs_no_config(project, monkeypatch):
    monkeypatch.setenv("AUDITOR_DEMO_URL", "")
    flags = ["--demo", "--json", "--max", "5%", "--database", str(project.database)]
    result = json.loads(project.run("threshold", *flags).stdout)
    assert result["finding"] == "cut"
    assert result["rate"] < result["bound"] <= 0.05 < result["before"]["rate"]


def test_a_contract_on_first_asks_is_not_met_by_replays(project, serve):
    server = serve(
        lambda s: ({"answer": "No."} if s.number < 20 else right(s)) | {"sure": s.number}
    )
    contracts = CONTRACTS | {"falsification_rate": {"max": 0.05, "count": "first_ask"}}
    target = {"url": server.url, "confidence": "sure"}
    project.configure(target, numbered(200), contracts=contracts)
    project.run("coverage")
    server.reply = lambda seen: right(seen) | {"sure": 999}
    project.run("coverage")
    result = found(project)
    assert (result["first_ask"], result["cut"], result["before"]["k"]) == (True, 15, 20)
    assert [each["measured"] for each in result["contracts"]] == [4 / 200, 0]
    assert "Only first asks count" in said(project)
    online = found(project, "--online")
    assert (online["n"], online["before"]["k"], len(online["contracts"])) == (200, 20, 1)

    project.configure(target | {"abstained": "declined"}, contracts=contracts)
    project.run("coverage")
    for flags in ([], ["--online"]):
        assert "Add new rows" in said(project, *flags, exit_code=2)


def test_online_a_late_burst_that_passed_the_cut_is_no_all_clear(bot):
    bot.configure(240, {"confidence": "sure"}, sample=40)
    bot.run(5, lambda seen: right(seen) | {"sure": 0})
    assert found(bot.project, "--online")["finding"] == "no_cut_needed"
    bot.run(1, lambda _: {"answer": "No.", "sure": 1})
    result = found(bot.project, "--online")
    assert (result["finding"], result["k"], result["cut"]) == ("cut", 40, 0)
    assert "16.7% answered wrongly under a moving cut: over" in said(bot.project, "--online")


def test_online_a_target_that_always_declines_is_vacuous(project):
    record(project, (), declined=range(200))
    assert "VACUOUS" in (text := said(project, "--online"))
    assert "No right answer is left" in text


def test_a_bound_is_never_rounded_down(project):
    record(project, range(20))
    assert "at most 4.519% of queries" in said(project)  # 4.5181...
    assert "could exceed 22.17%" in said(project, "--online", "--step", "0.03")  # 22.166...
