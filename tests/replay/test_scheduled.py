from collections import Counter

import pytest

from auditor.replay.audit import paging_rule
from auditor.replay.operations import adopt
from auditor.replay.scheduled import NoRun
from auditor.settings.config import load_config
from auditor.store.outbox import Mailbox, read_backlog
from tests.scheduling import CONTRACT, down, ends
from tests.support import counts, right, wrong_below


def test_each_query_is_asked_once_a_pass_in_a_new_order(bot):
    bot.configure(50, sample=20)
    bot.run(5)
    asked = [trial["id"] for trial in bot.project.export()]
    assert len(set(asked[:50])) == len(set(asked[50:])) == 50
    assert asked[:50] != asked[50:]


def test_coverage_and_new_rows_leave_the_pass_in_its_place(bot):
    bot.configure(30, sample=10)
    bot.run(4)
    bot.project.run("coverage")
    bot.configure(40, sample=10)
    bot.run(3)
    asked = Counter(t["id"] for t in bot.project.export() if t["run_kind"] == "scheduled")
    assert asked == {f"q{n}": 2 if n < 30 else 1 for n in range(40)}


def test_a_slot_has_one_run_and_an_audit_one_at_a_time(bot):
    bot.configure(10)
    first = bot.claim()
    assert bot.claim() is NoRun.LEASED
    bot.perform(first)
    assert bot.claim(-1) is NoRun.NOT_DUE
    assert bot.perform(bot.claim(3600))[0].trials == 10
    assert bot.claim(0) is NoRun.NOT_DUE


def test_a_run_that_lost_its_lease_stores_and_decides_nothing(bot):
    bot.configure(100)
    bot.server.reply = wrong_below(100)
    frozen, successor = bot.claim(), bot.claim(11)
    summary, notices = bot.perform(frozen)
    assert (summary.status, notices) == ("interrupted", [])
    assert bot.project.export() == []
    assert ends(bot.perform(successor)[1]) == [("breach", "firing")]


def test_a_new_cron_waits_for_its_time_and_a_missed_one_is_made_up_once(bot):
    bot.configure(10, schedule="0 9 29 2 *")
    assert bot.claim(0) is NoRun.NOT_DUE
    bot.perform(bot.claim(9 * 365 * 86_400))
    assert bot.claim(0) is NoRun.NOT_DUE


def test_a_notice_says_what_broke_by_how_much_since_when_and_where_to_look(bot):
    bot.configure(2000, {"version": "v"}, labels={"team": "help"}, runbook="https://wiki.example/b")
    assert bot.run(3, lambda seen: right(seen) | {"v": "1.0"}) == []
    (notice,) = bot.run(1, lambda _: {"answer": "Wrong.", "v": "2.0"})
    assert (notice.audit, notice.rate, notice.k, notice.n) == (
        "bot",
        "falsification_rate",
        100,
        100,
    )
    assert notice.summary.startswith("bot: falsification_rate is 100.0% (100 of 100; 95% interval")
    assert notice.since[:19] == bot.project.export()[300]["asked_at"][:19]
    assert len(notice.failing_ids) == 5
    for part in (
        "from 1.0 to 2.0",
        f"/incidents/{notice.key}",
        "wiki.example/b",
        "team=help",
        "auditor explain bot",
    ):
        assert part in notice.description()
    standing = bot.project.standing("status")
    assert (counts(standing), standing["contracts"][0]["paging"]) == ((100, 100), True)
    assert counts(standing, "error_rate") == (0, 400)
    assert "PAGING since" in bot.project.run("status").stdout


def test_a_dead_target_under_three_contracts_is_one_blind_incident(bot):
    contracts = CONTRACT | {"correct_rate": {"min": 0.8}, "i_dont_know_rate": {"max": 0.2}}
    bot.configure(1000, contracts=contracts)
    assert bot.run(2, down) + bot.run(1, right) + bot.run(2, down) == []
    (opened,) = bot.run(6)
    assert (opened.kind, "HTTP 400" in opened.reason) == ("blind", True)
    assert "confidential" not in opened.to_json() + bot.standing().reason
    assert bot.run(3, right) == []  # It has come back once before.
    (closed,) = bot.run(3)
    assert (closed.status, closed.key) == ("resolved", opened.key)


@pytest.mark.slow
@pytest.mark.parametrize("silence", [down, lambda _: {"answer": None}])
def test_missing_data_never_closes_a_breach(bot, silence):
    bot.configure(200)
    assert ends(bot.run(1, wrong_below(100))) == [("breach", "firing")]
    assert ends(bot.run(20, silence)) == [("blind", "firing")]
    assert ends(bot.run(14, wrong_below(100))) == [("blind", "resolved")]


def test_a_mute_target_pages_even_with_a_small_sample(bot):
    bot.configure(100, sample=10)
    assert ends(bot.run(5, lambda _: {"answer": None})) == [("blind", "firing")]


def test_a_contract_on_errors_pages_as_a_breach(bot):
    bot.configure(200, contracts={"error_rate": {"max": 0.05}})
    assert ends(bot.run(5, down)) == [("breach", "firing")]


def test_a_token_file_that_vanishes_pages_as_blind(bot):
    bot.configure(10, {"headers": {"X-Token": "${file:token}"}})
    (notice,) = bot.run(3)
    assert (notice.kind, "token: no such file" in notice.reason) == ("blind", True)


def test_a_fault_of_our_own_pages_as_blind(bot, monkeypatch):
    monkeypatch.setattr("auditor.judges.verdict.without_reasoning", None)
    bot.configure(10)
    for _ in range(3):
        with pytest.raises(ExceptionGroup):
            bot.run()
    assert [incident.topic.kind for incident in bot.standing().incidents] == ["blind"]


@pytest.mark.slow
def test_coverage_pages_nobody(bot):
    bot.configure(2000)
    bot.server.reply = wrong_below(800)
    bot.project.run("coverage")
    assert bot.run(14, right) == []
    standing = bot.project.standing("status")
    assert (standing["state"], standing["incidents"]) == ("holding", [])


def test_a_breach_outlives_a_new_setup_and_closes_with_its_contract(bot):
    bot.configure(100)
    (opened,) = bot.run(1, wrong_below(100))
    assert bot.configure(judge="exact") + bot.run() == []
    (closed,) = bot.configure(contracts={})
    assert (closed.key, closed.k, "removed" in closed.reason) == (opened.key, None, True)


def test_another_config_on_the_database_leaves_a_page_alone_until_told(bot, dead_url):
    bot.configure(100, top={"notify": [{"type": "webhook", "url": dead_url, "name": "webhook"}]})
    bot.run(1, wrong_below(100))
    path = bot.project.folder / "other.yaml"
    path.write_text(bot.project.config.read_text().replace('"bot"', '"other"'))
    mailbox = Mailbox.of(other := load_config(path), "webhook")
    with bot.database.writing() as transaction:
        assert adopt(transaction, other, {"other": bot.audit}, bot.now) == (
            [],
            {"bot": str(bot.project.config)},
        )
        assert read_backlog(transaction, mailbox) is None
    assert "Closed the page" in bot.project.run("reset", "bot", "-c", str(path)).stdout
    with bot.database.reading() as transaction:
        assert read_backlog(transaction, mailbox).notices == 2


@pytest.mark.parametrize("contracts", [{}, {"falsification_rate": {"max": 0.9}}])
def test_a_contract_that_is_removed_or_loosened_in_mid_run_does_not_page(bot, contracts):
    bot.configure(100)
    bot.server.reply, as_begun, claimed = wrong_below(50), bot.audit, bot.claim()
    bot.configure(contracts=contracts)
    assert bot.perform(claimed, as_begun)[1] == []


def test_a_contract_that_is_put_back_has_its_change_point(bot):
    bot.configure(2000)
    bot.run(3)
    bot.run(1, wrong_below(2000))
    bot.configure(contracts={})
    bot.run()
    bot.configure()
    assert bot.standing().rates["falsification_rate"].count.n == 200


@pytest.mark.slow
def test_a_mute_target_closes_nothing_even_with_a_small_sample(bot):
    bot.configure(1000, sample=25)
    assert ends(bot.run(10, wrong_below(500))) == [("breach", "firing")]
    assert ends(bot.run(20, lambda _: {"answer": None})) == [("blind", "firing")]


def test_notices_go_to_those_that_match_and_to_one_added_later(bot, dead_url):
    matches = {"a": {}, "b": {"kind": "blind"}, "c": {"audit": ["other"]}, "d": {"audit": "bot"}}
    notify = [
        {"type": "webhook", "url": dead_url, "name": n, "match": m} for n, m in matches.items()
    ]

    def waiting():
        with bot.database.reading() as transaction:
            return [
                (read_backlog(transaction, Mailbox(name, "", ["bot"])) or [0])[0]
                for name in matches
            ]

    bot.configure(100, top={"notify": notify[:3]})
    bot.run(2, wrong_below(100))
    assert waiting() == [1, 0, 0, 0]
    bot.configure(top={"notify": notify})
    bot.run(2)
    assert waiting() == [1, 0, 0, 1]
    bot.project.run("reset", "bot")
    assert waiting() == [2, 0, 0, 2]


def test_a_reset_empties_the_window_keeps_the_history_and_pages_again_if_nothing_was_fixed(bot):
    bot.configure(100)
    (first,) = bot.run(1, wrong_below(20))
    assert "Closed the page" in bot.project.run("reset", "bot").stdout
    standing = bot.project.standing("status")
    assert (counts(standing), standing["incidents"], len(bot.project.export())) == ((0, 0), [], 100)
    (second,) = bot.run()
    assert second.key != first.key


def test_an_audit_that_stops_running_is_blind_unless_it_is_paused(bot):
    bot.configure(100, schedule="every 5m")
    bot.run()
    assert [bot.standing(after_s).state for after_s in (890, 910)] == ["holding", "blind"]
    assert bot.project.run("pause", "bot", "--for", "2h").exit_code == 0
    assert bot.claim(600) is NoRun.NOT_DUE
    assert [bot.standing(7200 + after_s).state for after_s in (890, 910)] == ["holding", "blind"]
    assert "is resumed" in bot.project.run("resume", "bot").stdout
    assert "was not paused" in bot.project.run("resume", "bot").stdout
    assert bot.perform(bot.claim(0))[0].trials == 100


@pytest.mark.parametrize(
    "arguments", ["pause bot --for 2", "pause bot", "reset nobody", "resume x"]
)
def test_a_mistyped_operation_is_refused(bot, arguments):
    bot.configure(1)
    assert bot.project.run(*arguments.split()).exit_code == 2


def test_the_budget_is_the_trials_scheduled_in_its_period(bot):
    contracts = {"falsification_rate": {"max": 0.05, "false_page_every": "30d"}}
    bot.configure(150, contracts=contracts, schedule="every 5m")
    audit = bot.audit
    assert paging_rule(audit.settings, audit.run_size, audit.contracts[0]).budget_trials == 864_000
