import json
from dataclasses import replace

import pytest

from auditor.contracts.contract import Contract
from auditor.contracts.detector import Alternative
from auditor.contracts.paging import Move, Rule, Step
from auditor.contracts.rates import CORRECT_RATE, FALSIFICATION_RATE, Count, Unseen
from auditor.contracts.watch import Watch
from auditor.model import Place

WRONG = Contract(FALSIFICATION_RATE, "max", 0.05)
RIGHT = Contract(CORRECT_RATE, "min", 0.95)
BUDGET = Rule(budget_trials=864_000)
UNPROVEN = Rule(confirm_runs=3, page_when="unproven")
DEFAULT = Rule()
_SIGNS = {Move.OPENS: "!", Move.WORSENS: "^", Move.CLOSES: "v"}


def spread(bad, size=100, *, as_=True):
    """A run with `bad` bad trials, evenly spaced, the last trial among them."""
    return [as_ if (i + 1) * bad // size > i * bad // size else False for i in range(size)]


class Audit:
    """Asks a pool in turn, and passes the watch through its stored form after each run."""

    def __init__(self, contract=WRONG, rule=DEFAULT, *, pool=1_000, is_open=False):
        self.contract, self.rule, self.pool, self.is_open = contract, rule, pool, is_open
        self.watch, self.change = Watch(), None
        self.trials, self.runs, self.hidden = [], 0, 0

    def window(self, cut):
        seen = [each for mark, each in self.trials[-self.pool :] if not cut or mark >= cut]
        k = seen.count(True)
        return Count(k, k + seen.count(False), seen.count(Unseen.FAILED))

    def store(self, bad):
        """A run that joins the window without being fed, as a blind one does."""
        flip = {True: False, False: True} if self.contract.bound == "min" else {}
        seen = [flip.get(each, each) for each in (spread(bad) if isinstance(bad, int) else bad)]
        self.runs += 1
        self.trials += [(Place(self.runs, position), each) for position, each in enumerate(seen)]
        return seen

    def play(self, *runs):
        """Returns a character a run: `!` opens, `^` tells again, `v` closes, `.` does nothing."""
        story = ""
        for bad in runs:
            first_pass = len(self.trials) < self.pool
            seen = self.store(bad)
            facts = self.is_open, self.runs, seen, self.window, first_pass
            step = Step(self.contract, self.rule, *facts, hidden=lambda _: self.hidden)
            watch, change = step.advance(self.watch)
            self.watch = Watch.from_json(watch.to_json())
            assert self.watch == watch
            story += _SIGNS[change.move] if change else "."
            if change:
                self.is_open, self.change = change.move is not Move.CLOSES, change
        return story

    def until_change(self, bad):
        """How many such runs it takes for the incident to open or close."""
        return next(runs for runs in range(1, 300) if self.play(bad) != ".")


@pytest.fixture(params=[WRONG, RIGHT], ids=["max", "min"])
def contract(request):
    return request.param


@pytest.mark.parametrize("rule", [DEFAULT, BUDGET])
def test_a_regression_pages_once_and_restarts_the_window_and_so_does_the_recovery(contract, rule):
    audit = Audit(contract, rule, pool=5_000)
    assert audit.play(*[1] * 50) == "." * 50
    assert audit.play([False] * 40 + [True] * 10 + spread(20, 50), 40, 40) == "!.."
    assert audit.watch.cut == audit.change.since == Place(51, 40)
    assert audit.play(0, 0, 0, 0, 0) == "..v.."
    assert audit.watch.cut == audit.change.since == Place(54, 0)
    assert audit.watch.doubts == 0


def test_a_trip_on_too_few_queries_waits_for_the_next_run(contract):
    audit = Audit(contract, BUDGET)
    assert audit.play(0, [False] * 85 + [True] * 15) == ".."
    assert audit.watch.cut is None
    assert audit.play(20) == "!"
    assert audit.change.since == Place(2, 85)


def test_a_trip_that_the_window_does_not_bear_out_only_resets_the_detector():
    audit = Audit(rule=BUDGET)
    audit.window = lambda cut: Count(5, 100)
    assert audit.play(50) == "."
    assert (audit.watch.detector, audit.watch.cut) == ((), None)


def test_a_trip_opens_without_a_cut_if_only_the_whole_window_is_breached():
    audit = Audit(rule=BUDGET)
    audit.window = lambda cut: Count(3, 40) if cut else Count(100, 1_000)
    assert audit.play(50) == "!"
    assert (audit.change.since, audit.watch.cut) == (None, None)


def test_a_brief_burst_does_not_page():
    audit = Audit()
    audit.play(*[1] * 10)
    assert audit.play([False] * 55 + [True] * 8 + [False] * 37, 1, 1) == "..."


def test_a_breach_in_the_first_pass_pages_at_once_unless_there_is_a_budget(contract):
    assert Audit(contract).play(11, 2) == "!."
    assert Audit(contract, BUDGET).play(11, 2) == ".."


def test_a_later_breach_pages_after_confirm_runs_in_a_row_unless_there_is_a_budget(contract):
    runs = (2, 11, 11, 2, 11, 11, 11, 2)
    assert Audit(contract, Rule(3), pool=100).play(*runs) == "......!."
    assert Audit(contract, Rule(3, 10**6), pool=100).play(*runs) == "........"


def test_the_interval_wobbles_around_the_threshold_for_ten_runs_and_pages_once():
    audit = Audit(pool=100)
    story, breached = "", []
    for bad in [11, 4] * 5:
        story += audit.play(bad)
        breached.append(WRONG.is_breached(audit.window(None)))
    assert breached == [True, False] * 5
    assert story == "!........."


@pytest.mark.parametrize("budget", [None, 864_000])
def test_an_incident_closes_after_confirm_runs_in_a_row_within_the_bound(contract, budget):
    audit = Audit(contract, Rule(3, budget), pool=100, is_open=True)
    assert audit.play(4, 4, 6, 4, 4, 4, 4) == ".....v."
    assert (audit.change.since, audit.watch.cut) == (None, None)


@pytest.mark.parametrize("rule", [Rule(3), UNPROVEN])
def test_a_window_filled_by_a_mute_target_does_not_close_an_incident(rule):
    audit = Audit(rule=rule, pool=5_000, is_open=True)
    for _ in range(50):
        audit.store(0)
    assert "v" not in audit.play(*[20] * 20)


@pytest.mark.parametrize("rule", [Rule(3), UNPROVEN])
def test_runs_that_say_nothing_of_the_rate_do_not_close_an_incident(rule):
    audit = Audit(rule=rule, is_open=True)
    audit.store(0)
    assert audit.play(*[[Unseen.IGNORED] * 10] * 5, []) == "......"


def test_an_incident_stays_open_for_what_may_be_hidden_and_not_for_any_failure(contract):
    audit, failing = Audit(contract, Rule(5), is_open=True), spread(10, as_=Unseen.FAILED)
    audit.hidden = 0.1
    assert audit.play(*[failing] * 21) == "." * 21
    audit.hidden = 0
    assert audit.play(failing, failing, failing) == "..v"


@pytest.mark.parametrize("rule", [DEFAULT, BUDGET, UNPROVEN])
def test_an_open_incident_is_told_again_each_time_that_it_gets_clearly_worse(contract, rule):
    audit = Audit(contract, rule)
    assert audit.play(*[12] * 20).count("!") == 1
    assert audit.play(*[15] * 20) == "." * 20
    assert audit.play(*[60] * 20) == "^" + "." * 19
    assert Place(40, 95) < audit.change.since == audit.watch.cut < Place(41, 5)
    assert audit.play(*[100] * 20) == "^" + "." * 19


def test_a_slow_decline_and_a_relapse_before_the_close_are_worse_too():
    audit = Audit(pool=200, is_open=True)
    assert "^" in audit.play(*range(10, 50))
    assert "v" not in audit.play(*[7] * 20)
    assert "^" in audit.play(*[40] * 5)


@pytest.mark.parametrize("unseen", list(Unseen))
def test_unseen_trials_open_nothing_and_keep_their_positions(contract, unseen):
    audit = Audit(contract)
    assert audit.play(*[spread(19, as_=unseen)] * 20) == "." * 20
    assert audit.play([unseen] * 10 + [True] * 40) == "!"
    assert audit.change.since == Place(21, 10)


def test_each_close_call_doubles_the_streak_that_closes_the_next_incident_up_to_eight_times():
    audit = Audit(rule=Rule(2), pool=100)
    runs_to_close = []
    for _ in range(5):
        assert audit.play(50) == "!"
        runs_to_close.append(audit.until_change(4))
    assert runs_to_close == [2, 4, 8, 16, 16]
    assert audit.play(50, 0, 0, 0) == "!..v"
    assert audit.play(50, 4, 4) == "!.v"


def test_a_clear_recovery_is_no_close_call():
    assert Audit(rule=Rule(2), pool=100).play(*[50, 1, 1] * 3) == "!.v" * 3


@pytest.mark.parametrize(("quiet_runs", "runs_to_close"), [(99, 2), (101, 1)])
def test_a_close_call_is_forgotten_after_a_quiet_spell(quiet_runs, runs_to_close):
    audit = Audit(rule=Rule(1), pool=100)
    assert audit.play(50, 4, *[2] * quiet_runs, 50) == "!v" + "." * quiet_runs + "!"
    assert audit.until_change(4) == runs_to_close


def test_unproven_opens_on_runs_that_do_not_hold_and_closes_on_runs_that_do(contract):
    audit = Audit(contract, UNPROVEN, pool=100)
    assert audit.play(3, 3, 0, 3, 3, 3, 3) == ".....!."
    assert audit.play(0, 0, 3, 0, 0, 0, 0) == ".....v."


def test_unproven_opens_on_too_few_queries():
    assert Audit(rule=UNPROVEN, pool=10).play(*[[False] * 10] * 4) == "..!."


def test_unproven_always_waits_for_its_streak_but_not_for_old_trials_to_leave(contract):
    audit = Audit(contract, UNPROVEN, pool=5_000)
    audit.play(*[0] * 50)
    assert audit.play(30, 30, 30) == "..!"
    assert audit.watch.cut.run == 51
    assert audit.play(0, 0, 0, 0, 0) == "....v"


@pytest.mark.parametrize(
    "edit",
    [
        {"contract": replace(WRONG, threshold=0.051)},
        {"contract": replace(WRONG, level=0.9)},
        {"contract": replace(WRONG, min_queries=31)},
        {"rule": Rule(confirm_runs=13)},
        {"rule": BUDGET},
        {"is_open": True},
    ],
)
def test_a_changed_contract_rule_or_incident_resets_all_but_the_cut(edit):
    used, fresh = Audit(pool=100), Audit(pool=100)
    used.watch = fresh.watch = Watch(cut=Place(1, 5))
    used.play(0, 11, 11)
    assert used.watch.streak_runs == 2
    used.watch = replace(used.watch, doubts=2)
    fresh.trials, fresh.runs = list(used.trials), used.runs
    for audit in (used, fresh):
        vars(audit).update(edit)
        audit.play(11)
    assert used.watch == fresh.watch
    assert used.watch.cut == Place(1, 5)


def test_an_equal_rule_resets_nothing():
    audit = Audit(rule=Rule(budget_trials=864_000))
    audit.play(15)
    audit.rule = Rule(budget_trials=864_000.0)
    assert audit.play(15) == "!"


def test_a_quiet_contract_with_a_budget_never_counts_the_window():
    audit = Audit(rule=BUDGET)
    audit.window = lambda cut: pytest.fail("counted")
    audit.play(2, 2, 2)


def test_a_stored_watch_stays_readable():
    stored = {
        "cut": [3, 7],
        "basis": "falsification_rate max breached open 0.05 0.95 1 1 30 12 0",
        "detector": [{"log_r": 1.5, "log_c": -0.5, "restart": [4, 0], "added": 1}] * 6,
        "streak_runs": 2,
        "streak_count": [8, 199, 1],
        "doubts": 1,
        "quiet_runs": 9,
        "added": {},
    }
    audit = Audit(is_open=True)
    audit.watch, audit.runs = Watch.from_json(json.dumps(stored)), 5
    detector = (Alternative(1.5, -0.5, Place(4, 0)),) * 6
    assert audit.watch == Watch(Place(3, 7), stored["basis"], detector, 2, Count(8, 199, 1), 1, 9)
    audit.play(4)
    assert audit.watch.streak_runs == 3


def test_a_fresh_watch_is_strict_json_and_missing_fields_start_afresh():
    json.loads(Watch().to_json(), parse_constant=pytest.fail)
    assert Watch.from_json(Watch().to_json()) == Watch.from_json("{}") == Watch()
