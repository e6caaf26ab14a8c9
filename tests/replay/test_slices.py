import pytest

from auditor.replay.audit import paging_rule
from tests.daemons import Daemon
from tests.scheduling import down, ends
from tests.support import counts, numbered, right, wait_until

BY_TOPIC = {"falsification_rate": {"max": 0.05, "by": "topic"}}


def rows(size, topics=("billing", "returns", "배송")):
    return [row | {"Topic": topics[n % len(topics)]} for n, row in enumerate(numbered(size))]


def in_billing(answer):
    return lambda seen: {"answer": answer} if seen.number % 3 == 0 else right(seen)


def states(standing):
    return {contract["slice"]: contract["state"] for contract in standing["contracts"]}


def test_each_value_has_a_contract_and_the_worst_decides(project, serve):
    project.configure({"url": serve(in_billing("No.")).url}, rows(300), contracts=BY_TOPIC)
    for command in ("coverage", "status"):
        standing = project.standing(command)
        assert states(standing) == {"billing": "breached", "returns": "holding", "배송": "holding"}
        assert (standing["exit"], counts(standing)) == (3, (100, 300))
        assert "billing" in standing["reason"]
        measured = [
            (c["by"], c["measured"]["k"], c["measured"]["n"]) for c in standing["contracts"]
        ]
        assert measured == [("topic", 100, 100), ("topic", 0, 100), ("topic", 0, 100)]
    report = project.run("status").stdout
    assert "BREACHED  falsification_rate at most 5% by topic" in report
    assert "    breached  billing  100 of 100" in report
    assert "    holding   배송       0 of 100" in report


def test_a_slice_is_found_though_the_whole_holds(project, serve):
    server = serve(lambda seen: {"answer": "No."} if seen.number % 100 == 0 else right(seen))
    both = {"falsification_rate": [{"max": 0.05}, {"max": 0.08, "by": "topic"}]}
    project.configure({"url": server.url}, rows(1000, ["rare", *["usual"] * 19]), contracts=both)
    assert states(project.standing()) == {None: "holding", "rare": "breached", "usual": "holding"}


def test_moving_a_query_to_another_slice_keeps_its_trial(project, serve):
    project.configure({"url": serve(right).url}, rows(90), contracts=BY_TOPIC)
    project.run("coverage")
    project.write_holdout(rows(90, ["all", "all", ""]))
    contracts = project.standing("status")["contracts"]
    assert {c["slice"]: c["measured"]["n"] for c in contracts} == {"all": 60, "(blank)": 30}


@pytest.mark.slow
def test_one_slice_pages_and_recovers_alone(bot):
    bot.configure(rows(600), contracts=BY_TOPIC, sample=150)
    assert bot.run(5) == []
    (firing,) = bot.run(2, in_billing("No."))
    assert (firing.slice, firing.k) == ("billing", firing.n)
    assert firing.summary.startswith("bot: falsification_rate for topic=billing is 100.0%")
    assert {int(name[1:]) % 3 for name in firing.failing_ids} == {0}
    standing = bot.project.standing("status")
    assert [(c["paging"], c["measured"]["n"]) for c in standing["contracts"]][1:] == [
        (False, 200)
    ] * 2
    assert [each["slice"] for each in standing["incidents"]] == ["billing"]
    (resolved,) = bot.run(20, right)
    assert (resolved.status, resolved.key, resolved.slice) == ("resolved", firing.key, "billing")


@pytest.mark.slow
def test_a_slice_that_falls_mute_is_blind_and_its_page_stays_open(bot):
    bot.configure(rows(300), contracts=BY_TOPIC, sample=150)
    assert ends(bot.run(2, in_billing("No."))) == [("breach", "firing")]
    (blind,) = bot.run(14, in_billing("I don't know."))
    assert (blind.kind, "topic=billing" in blind.reason) == ("blind", True)
    standing = bot.project.standing("status")
    assert states(standing) == {"billing": "blind", "returns": "holding", "배송": "holding"}
    assert standing["contracts"][0]["paging"]


@pytest.mark.slow
def test_a_small_slice_that_always_fails_is_blind(bot):
    bot.configure(rows(400, ["billing", *["other"] * 9]), contracts=BY_TOPIC)
    assert bot.run(4) == []
    (blind,) = bot.run(8, lambda seen: right(seen) if seen.number % 10 else down(seen))
    assert (blind.kind, "topic=billing failed" in blind.reason) == ("blind", True)
    assert states(bot.project.standing()) == {"billing": "blind", "other": "holding"}


def test_another_column_with_the_same_values_is_another_contract(bot):
    table = [row | {"vip": "billing"} for row in rows(150)]
    bot.configure(table, contracts=BY_TOPIC, sample=150)
    bot.run(1, in_billing("No."))
    (closed,) = bot.configure(contracts={"falsification_rate": {"max": 0.05, "by": "vip"}})
    assert (closed.by, "was removed" in closed.reason) == ("topic", True)


@pytest.mark.slow
def test_a_run_that_misses_a_slice_adds_nothing_to_its_streak(bot):
    contracts = {"correct_rate": {"min": 0.5, "by": "topic", "page_when": "unproven"}}
    bot.configure(rows(200, ["rare", *["usual"] * 199]), contracts=contracts, sample=50)
    assert bot.run(16) == []


def test_a_dead_target_under_three_contracts_and_twenty_slices_is_one_incident(bot):
    contracts = {
        "falsification_rate": {"max": 0.05, "by": "topic"},
        "i_dont_know_rate": {"max": 0.3, "by": "topic"},
        "correct_rate": {"min": 0.6, "by": "topic"},
    }
    bot.configure(rows(1000, [f"t{n}" for n in range(20)]), contracts=contracts)
    assert len(bot.audit.contracts) == 60
    assert ends(bot.run(8, down)) == [("blind", "firing")]


def test_a_slice_that_leaves_the_holdout_has_its_page_closed(bot):
    bot.configure(rows(150), contracts=BY_TOPIC, sample=150)
    (firing,) = bot.run(1, in_billing("No."))
    assert bot.configure(rows(153), contracts=BY_TOPIC) == []
    (closed,) = bot.configure(rows(150, ["returns"]), contracts=BY_TOPIC)
    assert (closed.key, closed.status, closed.slice) == (firing.key, "resolved", "billing")


def test_the_slices_share_one_budget(bot):
    contracts = {"falsification_rate": {"max": 0.05, "by": "topic", "false_page_every": "1h"}}
    bot.configure(rows(300), contracts=contracts)
    rules = {paging_rule(bot.audit.settings, 100, each) for each in bot.audit.contracts}
    assert [rule.budget_trials for rule in rules] == [360_000]


def test_slices_reach_the_metrics_and_the_receiver_as_text(project, serve):
    odd, receiver = 'a "b" \\ <c>', serve(lambda _: {})
    top = {"notify": [{"type": "webhook", "url": receiver.url}]}
    target = {"url": serve(in_billing("No.")).url}
    project.configure(target, rows(150, [odd, "x", "y"]), top, contracts=BY_TOPIC, sample=150)
    daemon = Daemon(project)
    assert wait_until(lambda: receiver.seen)[0].body["slice"] == odd
    for name, paging in ((odd, 1), ("x", 0)):
        assert daemon.metric("contract_paging", slice=name) == paging
        assert daemon.metric("rate_ratio", slice=name) == paging
        assert daemon.metric("window_queries", slice=name) == 50


def test_check_warns_once_of_the_slices_that_are_too_small(project, dead_url):
    topics = ["tiny", *["small"] * 5, *["large"] * 14]
    project.configure({"url": dead_url}, rows(200, topics), contracts=BY_TOPIC)
    short, never = project.standing("check")["warnings"]
    assert "needs 71 queries" in short and "2 of its 3 slices have fewer: `tiny` has 10" in short
    assert "never find a breach in the 1 of them" in never and "without `by`" in never


@pytest.mark.parametrize(
    ("contract", "message"),
    [
        ([{"max": 0.1}, {"max": 0.2}], "falsification_rate: give a rate one contract, or a list"),
        ([], "give a rate one contract"),
        ([{"max": 0.1}, {"max": 2, "by": "topic"}], "falsification_rate.1.max: 2 must lie"),
        ({"max": 2, "by": "topic"}, "falsification_rate.max: 2 must lie"),
        ({"max": 0.1, "by": "topik"}, "topik"),
        ({"max": 0.1, "by": "id"}, "100"),
    ],
)
def test_bad_slices_are_refused(project, dead_url, contract, message):
    project.configure({"url": dead_url}, rows(101), contracts={"falsification_rate": contract})
    assert message in project.refusal()
