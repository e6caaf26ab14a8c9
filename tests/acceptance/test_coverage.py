import asyncio
import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import counts, needs_model, numbered, on_sqlite, right, wait_until, wrong_below

CONTRACT = {"falsification_rate": {"max": 0.05}}


def test_200_declines_of_1000(project, serve):
    server = serve(lambda seen: {"answer": "I don't know."} if seen.number < 200 else right(seen))
    project.configure({"url": server.url}, numbered(1000))
    declined = project.standing()["rates"]["i_dont_know_rate"]
    assert declined["wilson"] == pytest.approx([0.17638, 0.22592], abs=5e-6)


@on_sqlite
def test_8_wrong_of_200_stay_8_of_200_however_often_they_are_asked(project, serve):
    server = serve(wrong_below(8))
    project.configure({"url": server.url}, numbered(200), contracts=CONTRACT)
    project.database.unlink()
    standings = [project.standing(command) for command in ["coverage"] * 3 + ["status"]]
    for standing in standings:
        wrong, (contract,) = standing["rates"]["falsification_rate"], standing["contracts"]
        assert (wrong["k"], wrong["n"], wrong["rate"]) == (8, 200, 0.04)
        assert wrong["posterior"] == {
            "alpha": 9,
            "beta": 193,
            "mean": pytest.approx(0.04455, abs=5e-6),
            "interval": pytest.approx([0.02068, 0.07691], abs=5e-6),
        }
        assert contract.pop("reason").startswith("Too close")
        assert contract.pop("measured").items() < wrong.items()
        assert contract == {
            "rate": "falsification_rate",
            "slice": None,
            "by": None,
            "max": 0.05,
            "count": "latest",
            "state": "undecided",
            "breach_probability": pytest.approx(0.3213, abs=5e-5),
            "corrected": False,
            "interval": wrong["posterior"]["interval"],
            "marks_to_settle": None,
            "paging": False,
        }
        assert (standing["state"], standing["exit"]) == ("undecided", 4)
    assert len(project.export()) == len(server.seen) == 600
    assert project.run("status", "--allow-undecided").exit_code == 0


@needs_model
def test_the_worst_audit_sets_the_exit_code(project, serve):
    project.write_holdout(numbered(100))
    audits = {
        name: {"holdout": "holdout.csv", "target": {"type": "http", "url": serve(reply).url}}
        | {"contracts": CONTRACT, "judge": "match"}
        for name, reply in [("bad", wrong_below(50)), ("blind", lambda _: {}), ("good", right)]
    }
    project.config.write_text(json.dumps({"audits": audits}))
    for names, code in [([], 3), (["good", "blind"], 5), (["good"], 0), (["other"], 2)]:
        assert project.run("coverage", *names).exit_code == code
        assert project.run("status", *names).exit_code == code


@on_sqlite
def test_every_command_works_before_any_trial_and_creates_no_database(project, serve):
    server = serve(right)
    project.configure({"url": server.url}, numbered(5), contracts=CONTRACT)
    project.database.unlink()
    standing = project.standing("status")
    empty = {
        "k": 0,
        "n": 0,
        "unsure": 0,
        "level": 0.95,
        "rate": None,
        "wilson": None,
        "posterior": None,
    }
    empty |= {"first_ask": dict(empty), "latest": dict(empty), "inflated": False}
    assert list(standing["rates"].values()) == [empty | {"corrected": None}] * 2 + [empty] * 3
    assert (standing["exit"], standing["contracts"][0]["breach_probability"]) == (4, None)
    assert "no run has ended yet" in project.run("status").stdout
    assert (project.export(), project.run("check").exit_code, server.seen) == ([], 0, [])
    project.run("probe", "bot")
    project.run("coverage", "--no-store")
    assert (len(server.seen), project.database.exists()) == (6, False)


def test_check_says_what_a_day_costs_and_how_many_queries_a_contract_needs(project, dead_url):
    contracts = {"falsification_rate": {"max": 0.01}, "i_dont_know_rate": {"max": 0.05}}
    project.configure({"url": dead_url}, numbered(200), contracts=contracts)
    outlook = project.standing("check")
    assert (outlook["queries_per_day"], outlook["exit"]) == (28_800, 0)
    (warning,) = outlook["warnings"]
    assert "needs 367 queries" in warning
    project.configure({"url": dead_url}, contracts=contracts, schedule="0 9 * * 1-5", sample=1)
    assert project.standing("check")["queries_per_day"] == pytest.approx(5 / 7)
    assert "Raise `sample`" in " ".join(project.run("check").stdout.split())


def test_a_contract_on_cache_hits_needs_the_flag(project, dead_url):
    project.configure({"url": dead_url}, numbered(1), contracts={"cache_hit_rate": {"min": 0.5}})
    assert "Set the target's `cache_hit`" in project.refusal()


def test_probe_shows_one_exchange(project, serve, dead_url):
    server = serve(right)
    project.configure({"url": server.url}, numbered(5))
    shown = project.run("probe", "bot", "--id", "q3").stdout
    for part in ('{"question": "question 3"}', '{"answer": "It is fact 3."}', "Verdict: correct"):
        assert part in shown
    own = json.loads(project.run("probe", "bot", "--query", "new 9", "--json").stdout)
    assert (own["answer"], own["verdict"], len(server.seen)) == ("It is fact 9.", "unjudged", 2)
    project.configure({"url": dead_url})
    failed = project.run("probe", "bot", "--json")
    assert (failed.exit_code, json.loads(failed.stdout)["attempts"]) == (1, 1)


@pytest.fixture
def stuck(project, serve):
    """A run that has had 40 answers, and waits for more."""
    server = serve(lambda seen: right(seen) if len(server.seen) <= 40 else asyncio.sleep(600))
    project.configure({"url": server.url}, numbered(100), contracts=CONTRACT)
    process = project.fork("coverage")
    wait_until(lambda: len(server.seen) == 48)
    return process


@pytest.mark.parametrize("sign", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_keeps_and_reports_the_trials_so_far(project, stuck, sign):
    stuck.send_signal(sign)
    report, errors = stuck.communicate(timeout=30)
    assert (stuck.returncode, "Traceback" in errors) == (1, False)
    assert "interrupted after 40 of 100" in report
    assert [trial["run_status"] for trial in project.export()] == ["interrupted"] * 40


def test_trials_are_stored_as_they_come(project, stuck):
    wait_until(lambda: len(project.export()) == 40)
    stuck.kill()
    assert counts(project.standing("status")) == (0, 40)


@pytest.mark.slow
@on_sqlite
@needs_model
def test_the_demo_holds_and_gives_the_same_rates_twice(project):
    project.database.unlink()
    first, second = (project.standing("coverage", "--demo") for _ in range(2))
    assert (first["exit"], first["rates"]) == (0, second["rates"])
    assert counts(first)[1] > 1000
    for rate in ("falsification_rate", "i_dont_know_rate", "tools_failure_rate"):
        assert first["rates"][rate]["k"]
    assert counts(first, "cache_hit_rate") == (0, 1084)
    assert not list(project.folder.iterdir())


def test_help_imports_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "auditor", "--help"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "click" in imported
    assert not [name for name in ("scipy", "sqlalchemy", "aiohttp", "pydantic") if name in imported]


@pytest.mark.parametrize("reply", [{"answer": None}, {}])
@pytest.mark.parametrize("whole_run_first", [False, True])
def test_an_interrupted_run_clears_no_blindness(project, serve, reply, whole_run_first):
    server = serve(lambda _: reply)
    contracts = CONTRACT if reply else {}
    project.configure({"url": server.url}, numbered(200), contracts=contracts)
    if whole_run_first:
        project.run("coverage")
    server.seen.clear()
    later = (
        right
        if whole_run_first
        else lambda seen: reply if reply or seen.number % 2 else right(seen)
    )
    server.reply = lambda seen: later(seen) if len(server.seen) <= 100 else asyncio.sleep(600)
    process = project.fork("coverage", "--seed", "1")
    wait_until(lambda: len(server.seen) == 108)
    process.send_signal(signal.SIGINT)
    process.communicate(timeout=30)
    assert project.standing("status")["state"] == "blind"


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("command", ["coverage", "export bot"])
def test_a_full_disk_under_the_output_is_one_line(project, serve, command):
    project.configure({"url": serve(right).url}, numbered(3))
    project.run("coverage")
    with Path("/dev/full").open("w") as full:
        process = project.start(*command.split(), stdout=full)
    assert process.communicate()[1] == "error: the output: No space left on device.\n"
    assert process.returncode == 1
