"""When a live audit pages, and when it stops."""

from dataclasses import replace

import pytest

from benchmarks.live_paging import Simulation
from tests.ingest.traffic import DECLINED, answers, mixed
from tests.scheduling import ends
from tests.support import on_both_databases

DECLINES = {"i_dont_know_rate": {"max": 0.25}}
COMPLAINTS = {"complaint_rate": {"max": 0.02}}
PAGED, MENDED = [("breach", "firing")], [("breach", "resolved")]
BLIND, SEES = [("blind", "firing")], [("blind", "resolved")]


def declining(every, many=60):
    return lambda: mixed(many, every, {"answer": DECLINED})


@on_both_databases
def test_a_regression_pages_once_with_its_answers_and_a_recovery_closes_it(service):
    service.configure(contracts=DECLINES)
    assert service.runs(10, declining(10)) == []
    began = service.now
    [page] = service.runs(8, declining(2))
    assert (page.rate, page.value, len(page.failing_ids)) == ("i_dont_know_rate", 0.5, 5)
    [held] = service.standing().contracts
    assert (held.state, held.since) == ("breached", began)
    assert ends(service.runs(6, declining(10))) == MENDED
    assert service.standing().state == "holding"


def test_a_slice_pages_by_itself(service):
    service.configure(contracts={"i_dont_know_rate": {"max": 0.25, "by": "plan"}})

    def traffic():
        return answers(200, columns={"plan": "free"}) + answers(
            20, DECLINED, columns={"plan": "pro"}
        )

    [page] = service.runs(4, traffic)
    assert (page.by, page.slice) == ("plan", "pro")
    assert service.configure(contracts={"i_dont_know_rate": {"max": 0.3, "by": "plan"}}) == []
    assert ends(service.configure(contracts=DECLINES)) == MENDED


def complain(service, every, many=100):
    batch = answers(many)
    service.thumbs([each["id"] for each in batch[::every]])
    return batch


@pytest.mark.slow
def test_complaints_page_and_recover_behind_a_long_quiet_window(service):
    service.configure(contracts=COMPLAINTS)
    assert service.run(answers(8000)) + service.runs(6, lambda: complain(service, 100)) == []
    assert service.runs(4, lambda: complain(service, 5)) == [], "its feedback may yet change"
    assert ends(service.runs(3, lambda: complain(service, 5))) == PAGED
    assert ends(service.runs(22, lambda: answers(100))) == MENDED


@pytest.mark.slow
def test_complaints_that_come_too_late_for_the_detector_page_and_are_not_called_mended(service):
    service.configure(contracts=COMPLAINTS)
    batch = answers(1000)
    assert service.run(batch) + service.runs(8, lambda: answers(10)) == []
    service.thumbs([each["id"] for each in batch[::3]])
    assert ends(service.run()) == PAGED
    assert service.runs(25, lambda: answers(150)) == []
    assert service.standing().state == "breached"


def test_a_fault_in_later_turns_alone_pages(service):
    service.configure(contracts=DECLINES)

    def turn(answer):
        return [answers(1, answer, session=f"s{n}")[0] for n in range(300)]

    assert service.run(turn("Fine.")) == []
    assert ends(service.run(turn(DECLINED)) + service.run(turn(DECLINED))) == PAGED


def test_the_services_verdicts_page_and_their_end_is_no_all_clear(service):
    service.configure(contracts={"falsification_rate": {"max": 0.05}}, window="5m")
    assert service.runs(2, lambda: answers(100, verdict="correct")) == []
    assert service.standing().state == "holding"
    [blind] = service.runs(9, lambda: answers(50))
    assert "stopped sending `verdict`" in blind.reason
    notices = service.runs(4, lambda: answers(50, verdict="wrong"))
    assert ends(notices) == PAGED + SEES


def test_no_traffic_is_blind_after_a_while(service):
    service.configure(contracts=DECLINES, live={"quiet_after": "10m"})
    assert service.standing().state == "undecided"
    assert service.run(answers(100)) + service.runs(9) == []
    assert service.standing().state == "holding"
    [page] = service.runs(10)
    assert page.reason.startswith("No answer has come in since")
    assert service.standing().state == "blind"
    assert ends(service.runs(5, lambda: answers(1))) == SEES


def test_one_endless_session_is_no_all_clear(service):
    service.configure(contracts=DECLINES, live={"quiet_after": "3m"})
    [page] = service.runs(8, lambda: answers(20, session="default"))
    assert "a `session` of its own" in page.reason


@pytest.mark.slow
def test_an_outage_pages_once_and_stray_errors_in_thin_traffic_never(service):
    service.configure(contracts=DECLINES)
    service.run(answers(100))
    for minute in range(100):
        failing = {"error": "boom"} if minute % 30 == 0 else {}
        assert service.run(answers(minute % 2 == 0, **failing)) == []
        assert service.standing().state == "holding"
    assert ends(service.runs(8, lambda: answers(50, None, error="boom"))) == BLIND
    assert ends(service.runs(8, lambda: answers(200))) == SEES


def test_scattered_errors_page_once(service):
    service.configure(contracts=DECLINES)
    assert ends(service.runs(20, lambda: mixed(100, 8, {"error": "boom"}))) == BLIND


def test_a_check_that_has_nothing_to_go_on_is_blind(service):
    checks = {"speed": {"type": "latency", "max": "2s"}}
    service.configure(checks=checks, contracts={"speed_failure_rate": {"max": 0.05}})
    [page] = service.runs(4, lambda: answers(50))
    assert (page.kind, "`speed`" in page.reason) == ("blind", True)


@pytest.mark.slow
def test_in_simulation_sessions_keep_the_budget_which_counting_every_answer_would_break():
    simulation = Simulation(10_000, days=8, budget_days=1, period_s=300)
    careless = replace(simulation, heeds_sessions=False)
    assert len([*simulation.pages(0)]) <= 8 < len([*careless.pages(0)])
