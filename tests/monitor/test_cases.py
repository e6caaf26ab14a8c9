"""What pages, and what doesn't, on scheduled runs against a server and under default settings."""

import random
import time

import pytest

from auditor.daemon.figures import read_figures
from auditor.notifiers.alertmanager import Alertmanager
from auditor.report.metrics import Health, render_metrics
from auditor.settings.notifiers import AlertmanagerSettings
from auditor.settings.secrets import Secrets
from auditor.store.browse import read_incident
from tests.scheduling import CONTRACT, down, ends
from tests.store.databases import execute
from tests.support import counts, numbered, right, wrong_below

PAGE, ALL_CLEAR = ("blind", "firing"), ("blind", "resolved")
BREACH, CLOSED = ("breach", "firing"), ("breach", "resolved")
FLAG = {"cache_hit": "cached"}


def declined(_):
    return {"answer": "I don't know."}


def either(chosen, reply, otherwise=right):
    return lambda seen: reply(seen) if chosen(seen.number) else otherwise(seen)


def at_random(share):
    """Chooses by the query and how often it has been asked, whatever order replies come in."""
    asked = {}

    def chosen(number):
        asked[number] = asked.get(number, 0) + 1
        return random.Random(f"{number} {asked[number]}").random() < share

    return chosen


def cache(model, keeps=lambda _: True):
    """A cache that only the audit's own queries fill. `model` is a list of the one in use."""
    stored = {}

    def reply(seen):
        if seen.number in stored and "no-cache" not in seen.request.headers.values():
            return stored[seen.number] | {"cached": True}
        answer = model[0](seen)
        if keeps(seen.number):
            stored[seen.number] = answer
        return answer | {"cached": False}

    return reply


def state(bot):
    return bot.standing().state


def was_recovered(bot, notice):
    with bot.database.reading() as transaction:
        return read_incident(transaction, notice.key).recovered


@pytest.mark.slow
@pytest.mark.parametrize("chosen", [at_random(0.2), lambda number: number % 100 < 12])
def test_partial_failures_page_once_and_close_when_they_stop(bot, chosen):
    bot.configure(300)
    assert bot.run(3) == []
    (page,) = bot.run(20, either(chosen, down))
    assert (page.kind, state(bot)) == ("blind", "blind")
    assert "failed, against a limit of 5%: status: HTTP 400" in page.reason
    assert page.k / page.n > 0.05
    assert ends(bot.run(12, right)) == [ALL_CLEAR]
    assert state(bot) == "holding"


@pytest.mark.slow
def test_a_target_that_is_down_two_runs_in_three_pages_once(bot):
    bot.configure(300)
    notices = [notice for reply in [down, down, right] * 8 for notice in bot.run(1, reply)]
    assert ends(notices) == [PAGE]
    assert notices[0].reason.endswith("It keeps coming back, in 6 or more of the last 8 runs.")
    said = " ".join(bot.project.run("status").stdout.split())
    assert (state(bot) != "blind", "It keeps coming back" in said) == (True, True)
    assert ends(bot.run(12, right)) == [ALL_CLEAR]


def test_one_outage_or_burst_pages_nobody_and_a_burst_in_each_run_does(bot):
    bot.configure(300, {"concurrency": 1})
    burst = either(lambda _: 0 < len(bot.server.seen) % 100 <= 15, down)
    assert bot.run(1, burst) + bot.run(1, right) + bot.run(1, down) + bot.run(2, right) == []
    bot.server.seen.clear()
    assert ends(bot.run(3, burst)) == [PAGE]


@pytest.mark.slow
@pytest.mark.parametrize(("most", "pages"), [(0.05, [BREACH]), (0.19, [])])
def test_a_contract_on_errors_takes_the_place_of_the_limit(bot, most, pages):
    bot.configure(300, contracts=CONTRACT | {"error_rate": {"max": most}})
    assert ends(bot.run(12, either(lambda number: number % 8 == 0, down))) == pages


def test_failures_in_one_slice_page_though_the_whole_has_few(bot):
    rows = [row | {"topic": "ab"[n < 40]} for n, row in enumerate(numbered(400))]
    bot.configure(rows, contracts={"falsification_rate": {"max": 0.1, "by": "topic"}}, sample=400)
    (page,) = bot.run(3, either(lambda number: number < 16, down))
    assert "queries for topic=b failed" in page.reason


@pytest.mark.slow
def test_a_breach_closes_and_pages_again_while_requests_fail_throughout(bot):
    bot.configure(300)
    fails = at_random(0.07)

    def breaches(runs, wrong):
        notices = bot.run(runs, either(fails, down, wrong_below(wrong)))
        return [each for each in ends(notices) if each[0] == "breach"]

    assert breaches(4, 60) + breaches(10, 0) + breaches(2, 180) == [BREACH, CLOSED, BREACH]


@pytest.mark.slow
@pytest.mark.parametrize(("first_failing", "closes"), [(0, False), (60, True)])
def test_new_failures_hold_a_breach_open_only_if_they_hide_what_was_wrong(
    bot, first_failing, closes
):
    bot.configure(300)
    assert ends(bot.run(1, wrong_below(60))) == [BREACH]
    failing = either(lambda number: first_failing <= number < first_failing + 60, down)
    assert ends(bot.run(15, failing)) == [PAGE, CLOSED][: 1 + closes]


def test_a_breach_pages_while_the_audit_is_blind_and_so_does_a_total_outage(bot):
    bot.configure(300)
    fails = at_random(0.3)
    assert ends(bot.run(5, either(fails, down))) == [PAGE]
    assert ends(bot.run(2, either(fails, down, wrong_below(150)))) == [BREACH]
    assert ends(bot.run(6, down)) == [PAGE]


@pytest.mark.slow
def test_a_breach_that_gets_clearly_worse_is_told_again_and_both_close_together(bot):
    bot.configure(300)
    (first,) = bot.run(6, wrong_below(45))
    (again,) = bot.run(6, wrong_below(210))
    assert (again.status, again.key != first.key, again.value > 0.6) == ("firing", True, True)
    assert ("clearly worse" in again.reason, first.repeat, again.repeat) == (True, 0, 1)
    assert again.reason.endswith(f"at {first.opened_at[:19]}Z, it was {first.value:.1%}.")
    assert "WORSE, and paged again" in bot.project.run("status").stdout
    figures = read_figures(bot.database, bot.audit, time.time()).figures
    scrape = render_metrics([figures], Health(True, True, None, 0, {}, {}), time.time()).decode()
    assert 'again{audit="bot",kind="breach",rate="falsification_rate",repeat="1"} 1' in scrape
    alertmanager = Alertmanager(
        AlertmanagerSettings(type="alertmanager", url=bot.server.url), Secrets(bot.project.folder)
    )
    labels = [alertmanager.body(each)[0]["labels"] for each in (first, again)]
    assert labels[1] == labels[0] | {"repeat": "1"} != labels[0]
    assert [each.key for each in bot.run(5, right)] == [first.key, again.key]


@pytest.mark.slow
@pytest.mark.parametrize("chosen", [at_random(0.85), lambda number: number < 60])
def test_declining_in_place_of_answering_is_no_recovery(bot, chosen):
    bot.configure(300)
    assert ends(bot.run(3, wrong_below(60))) == [BREACH]
    assert bot.run(16, either(chosen, declined)) == []
    assert (state(bot), "no recovery" in bot.standing().reason) == ("undecided", True)


def test_declining_that_a_contract_allows_closes_a_breach_but_not_as_recovered(bot):
    bot.configure(300, contracts=CONTRACT | {"i_dont_know_rate": {"max": 0.4}})
    bot.run(3, wrong_below(60))
    (closed,) = bot.run(6, either(lambda number: number < 60, declined))
    assert closed.reason.startswith("No recovery was measured: the target declines")
    assert not was_recovered(bot, closed)


@pytest.mark.slow
@pytest.mark.parametrize("wrong", [60, 0])
def test_a_raised_bound_closes_a_breach_as_recovered_only_if_the_old_one_is_met(bot, wrong):
    bot.configure(300)
    bot.run(3, wrong_below(60))
    bot.configure(contracts={"falsification_rate": {"max": 0.5}})
    (closed,) = bot.run(3, wrong_below(wrong))
    assert ("from 5% to 50%" in closed.reason, was_recovered(bot, closed)) == (wrong > 0, not wrong)


@pytest.mark.slow
@pytest.mark.parametrize("is_mended", [False, True])
def test_a_raised_limit_on_failures_is_a_recovery_only_if_the_old_one_is_met(bot, is_mended):
    bot.configure(300)
    assert ends(bot.run(6, either(lambda number: number % 8 == 0, down))) == [PAGE]
    bot.configure(contracts=CONTRACT | {"error_rate": {"max": 0.3}})
    (closed,) = bot.run(14, right if is_mended else None)
    assert ("from 5% to 30%" not in closed.reason) == was_recovered(bot, closed) == is_mended


@pytest.mark.slow
@pytest.mark.parametrize(
    ("reply", "said"),
    [(right, "no longer asks for the cache flag"), (declined, "the target still declines")],
)
def test_blindness_that_an_edit_of_the_config_ends_is_no_recovery(bot, reply, said):
    bot.configure(100, FLAG if reply is right else ())
    bot.run(1, lambda seen: right(seen) | {"cached": False})
    assert ends(bot.run(3, reply)) == [PAGE]
    bot.configure(contracts={"error_rate": {"max": 0.05}})
    (closed,) = bot.run(3)
    assert (ends([closed]), said in closed.reason) == ([ALL_CLEAR], True)
    assert not was_recovered(bot, closed)


@pytest.mark.slow
def test_a_cache_that_the_audit_warmed_is_no_recovery_and_no_proof(bot):
    contracts = CONTRACT | {"cache_hit_rate": {"min": 0.5, "false_page_every": "30d"}}
    bot.configure(300, FLAG, contracts=contracts)
    model = [right]
    assert ends(bot.run(3, cache(model))) == [BREACH]
    model[0] = wrong_below(300)
    (page,) = bot.run(15)
    assert (page.kind, "accept_cached" in page.reason, "bypass" in page.reason) == (
        "blind",
        True,
        True,
    )
    standing = bot.project.standing("status")
    assert [each["state"] for each in standing["contracts"]] == ["blind", "breached"]
    assert counts(standing, "cache_hit_rate") == (0, 300)

    bot.configure(None, FLAG | {"headers": {"Cache-Control": "no-cache"}}, contracts=contracts)
    notices = bot.run(3)
    assert ends(notices) == [BREACH, ALL_CLEAR]
    assert was_recovered(bot, notices[1])
    assert notices[0].rate == "falsification_rate"


@pytest.mark.slow
def test_a_cache_can_be_audited_on_purpose_and_check_says_so_beforehand(bot):
    bot.configure(100, FLAG)
    assert "accept_cached" in bot.project.run("check").stdout
    assert ends(bot.run(4, cache([right]))) == [PAGE]
    assert bot.project.standing()["state"] == "blind"
    bot.configure(None, FLAG, accept_cached=True)
    (closed,) = bot.run(3)
    assert ends([closed]) == [ALL_CLEAR]
    assert closed.reason.endswith("measured: the config now lets a cache's answers count.")
    assert not was_recovered(bot, closed)
    assert state(bot) == bot.project.standing()["state"] == "holding"
    assert "accept_cached" not in bot.project.run("check").stdout
    bot.configure(None, FLAG | {"headers": {"Cache-Control": "no-cache"}})
    assert "accept_cached" not in bot.project.run("check").stdout


def test_a_row_that_is_edited_brings_no_new_first_ask(bot):
    contracts = {"cache_hit_rate": {"min": 0.5}}
    bot.configure(100, FLAG, contracts=contracts)
    assert ends(bot.run(1, cache([right]))) == [BREACH]
    bot.configure(
        [row | {"id": f"new {row['id']}"} for row in numbered(110)], FLAG, contracts=contracts
    )
    assert bot.run(3) == []
    assert counts(bot.project.standing("status"), "cache_hit_rate") == (0, 10)


@pytest.mark.slow
def test_a_cache_whose_entries_expire_pages_once(bot):
    bot.configure(400, FLAG)
    assert ends([each for _ in range(3) for each in bot.run(8, cache([right]))]) == [PAGE]


@pytest.mark.slow
def test_old_answers_from_a_cache_dont_dilute_a_regression(bot):
    bot.configure(500, FLAG, sample=500)
    model = [right]
    assert bot.run(2, cache(model, keeps=lambda number: number >= 75)) == []
    model[0] = wrong_below(20)
    (page,) = bot.run(2)
    assert (page.kind, page.value > 0.2, state(bot)) == ("breach", True, "breached")


@pytest.mark.parametrize("paging", [{}, {"page_when": "unproven", "confirm_runs": 2}])
def test_running_out_of_first_asks_pages_nobody(bot, paging):
    contracts = {"cache_hit_rate": {"min": 0.5, **paging}}
    bot.configure(100, FLAG, contracts=contracts, window="1s")
    assert bot.run(1, lambda seen: right(seen) | {"cached": True}) == []
    time.sleep(1)
    assert bot.run(4) == []
    assert (state(bot), counts(bot.project.standing("status"), "cache_hit_rate")) == (
        "undecided",
        (0, 0),
    )


@pytest.mark.slow
@pytest.mark.parametrize("contracts", [CONTRACT, {"cache_hit_rate": {"max": 0.5}}])
def test_a_cache_flag_that_vanishes_pages_once(bot, contracts):
    bot.configure(200, FLAG, contracts=contracts)
    assert bot.run(2, lambda seen: right(seen) | {"cached": False}) == []
    (page,) = bot.run(6, right)
    assert (page.kind, "lack the `cache_hit` flag" in page.reason) == ("blind", True)
    assert state(bot) == "blind"


@pytest.mark.parametrize("model", ["production", "staging"])
def test_a_run_from_outside_never_moves_the_daemons_standing(bot, monkeypatch, model):
    monkeypatch.setenv("MODEL", "production")
    target = FLAG | {"body": {"question": "{{query}}", "model": "${MODEL}"}}
    bot.configure(400, target)
    bot.run(2, healthy := lambda seen: right(seen) | {"cached": False})
    before = bot.project.standing("status")
    with monkeypatch.context() as staging:
        staging.setenv("MODEL", model)
        bot.server.reply = either(
            lambda n: n % 3, lambda _: {"answer": "No.", "cached": True}, down
        )
        assert bot.project.standing()["state"] == "blind"
    assert bot.project.standing("status") == before
    assert bot.run(4, healthy) == []


@pytest.mark.parametrize(
    ("body", "counted"),
    [({"model": "${VALUE}"}, 0), ({"api_key": "${VALUE}"}, 100), ({"who": "${VALUE_TOKEN}"}, 100)],
)
def test_the_value_of_a_variable_is_part_of_the_setup_unless_it_is_a_secret(
    bot, monkeypatch, body, counted
):
    for value in ("first value", "second value"):
        monkeypatch.setenv("VALUE", value)
        monkeypatch.setenv("VALUE_TOKEN", value)
        bot.configure(100, {"body": {"question": "{{query}}", **body}})
        bot.run(value == "first value")
    assert counts(bot.project.standing("status")) == (0, counted)


def test_a_released_setup_with_a_variable_keeps_its_window_whatever_runs_first(bot, monkeypatch):
    monkeypatch.setenv("MODEL", "production")
    target = {"body": {"question": "{{query}}", "model": "${MODEL}"}}
    bot.configure(400, target | {"url": "http://127.0.0.1:1/"})
    assert bot.audit.fingerprints[0] == "35f7f82261892fb4", "as format 0004's release named it"
    bot.configure(400, target)
    bot.run(2, right)
    released = f"fingerprint = '{bot.audit.fingerprints[0]}', asking = NULL"
    execute(bot.project.database, f"UPDATE setups SET {released}")
    assert counts(bot.project.standing("status")) == (0, 200)
    with monkeypatch.context() as staging:
        staging.setenv("MODEL", "staging")
        bot.server.reply = wrong_below(400)
        assert counts(bot.project.standing()) == (400, 400)
    assert bot.run(1, right) == []
    assert counts(bot.project.standing("status")) == (0, 300)
    monkeypatch.setenv("MODEL", "next")
    assert counts(bot.project.standing("status")) == (0, 0)


def test_the_daemons_failures_dont_show_in_another_setup(bot):
    bot.configure(100)
    assert ends(bot.run(3, either(lambda number: number % 6 == 0, down))) == [PAGE]
    bot.configure(None, {"headers": {"Stage": "test"}})
    bot.server.reply = either(lambda number: number % 16 == 0, down)
    bot.project.run("coverage")
    assert state(bot) == "undecided"


def test_the_standing_follows_the_newest_run_after_the_clock_has_been_ahead(bot, monkeypatch):
    bot.configure(100)
    bot.run()
    with monkeypatch.context() as ahead:
        ahead.setattr(time, "time", lambda now=time.time: now() + 40 * 86_400)
        bot.server.reply = down
        bot.perform(bot.claim(40 * 86_400))
    bot.now -= 40 * 86_400
    assert bot.run(1, right) == []
    assert (state(bot), bot.standing().last_run.failed) == ("holding", 0)
    assert ends(bot.run(1, wrong_below(50))) == [BREACH]
