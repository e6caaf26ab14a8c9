"""What a live window counts."""

import random
from collections import Counter

import pytest
from sqlalchemy import event

from auditor.ingest import taking
from auditor.ingest.window import read_live_window
from auditor.model import Place
from auditor.replay import operations
from auditor.store.actions import Actor
from auditor.store.live import counting, feedback
from tests.ingest.traffic import DECLINED, answers, mixed
from tests.support import on_both_databases, on_sqlite, slow_on_postgres

BY_PLAN = {"i_dont_know_rate": {"max": 0.25, "by": "plan"}}


@on_both_databases
def test_each_rate_counts_its_answers_and_an_id_counts_once(service):
    service.configure(checks={"speed": {"type": "latency", "max": "2s"}})
    sent = [
        *answers(5, latency_s=1, cache_hit=True),
        *answers(3, DECLINED, latency_s=3, cache_hit=False),
        *answers(2, None, error="boom"),
        *answers(4, verdict="wrong", latency_s=0),
        *answers(6, verdict="correct"),
    ]
    assert (service.send(sent + sent[:2]), service.send(sent)) == (20, 0)
    service.thumbs([sent[0]["id"], sent[8]["id"]])
    service.run()
    assert {rate: each.count[:4] for rate, each in service.standing().rates.items()} == {
        "falsification_rate": (4, 10, 0, 0),
        "correct_rate": (6, 10, 0, 0),
        "i_dont_know_rate": (3, 18, 2, 0),
        "cache_hit_rate": (5, 8, 2, 0),
        "error_rate": (2, 20, 0, 0),
        "complaint_rate": (2, 20, 0, 0),
        "speed_failure_rate": (3, 18, 2, 6),
    }


@slow_on_postgres
def test_a_session_counts_once_by_any_of_its_answers_however_they_arrive(service):
    service.configure()
    for answer in (DECLINED, "Fine.", "Fine.", "Fine."):
        service.run(answers(1, answer, session=f"s{n}")[0] for n in range(800))
    k, n = service.count()
    assert n == 800
    assert k / n == pytest.approx(1 / 4, abs=0.05)
    assert service.standing().traffic[:2] == (3200, 800)


@on_both_databases
def test_feedback_may_come_first_or_late_by_any_id_and_the_latest_wins(service):
    service.configure(window="7d")
    early, late, changed = (answers(1, trace_id=f"t{n}")[0] for n in range(3))
    service.thumbs(["t0"])
    service.run([late, changed])
    service.thumbs([changed["id"]])
    service.run([early])
    assert service.count("complaint_rate") == (2, 3)
    service.run(after_s=3 * 86_400)
    service.thumbs([late["id"]], comment="Wrong.")
    service.thumbs(["t2"], down=False)
    service.run()
    assert service.count("complaint_rate") == (2, 3)
    assert [(row["thumbs"], row["comment"]) for row in service.project.export()] == [
        ("down", "Wrong."),
        ("up", None),
        ("down", None),
    ]


def test_older_feedback_that_waited_does_not_undo_newer(service, monkeypatch):
    monkeypatch.setattr(taking, "MOST_ANSWERS", 2)
    service.configure()
    sent = answers(5, trace_id="t")
    service.thumbs([sent[-1]["id"]])
    service.run()
    service.thumbs([sent[-1]["id"]], down=False)
    service.run(sent)
    assert service.count("complaint_rate") == (0, 5)


@pytest.mark.parametrize("time", [0, 1e9, 4e9, "never", "9999-01-01T00:00:00Z"])
def test_the_senders_clock_hides_nothing(service, time):
    service.configure()
    service.run(answers(3, DECLINED, time=time))
    assert service.count() == (3, 3)
    assert len(service.project.export()) == 3


def test_answers_age_out_and_a_longer_window_takes_them_back(service):
    service.configure(window="10m")
    service.run(answers(4, DECLINED), after_s=400)
    service.run(answers(6), after_s=400)
    assert service.count() == (0, 6)
    service.configure(window="1h")
    assert service.count() == (4, 10)
    service.run(after_s=7200)
    service.run(answers(1))
    assert service.count() == (0, 1)


def test_a_reset_starts_afresh_and_answers_during_a_pause_do_not_count(service):
    service.configure()
    service.run(answers(4, DECLINED))
    service.send(answers(2, DECLINED))
    with service.database.writing() as transaction:
        operations.reset(transaction, "bot", Actor("Ada", service.now + 1))
        operations.pause(transaction, "bot", service.now + 200, Actor("Ada", service.now + 1))
    assert service.count() == (0, 0)
    service.runs(4, lambda: answers(50, DECLINED))
    service.run(answers(7))
    assert service.count() == (0, 7)
    assert len(service.project.export()) == 213


@on_both_databases
def test_endless_slice_values_share_one_slice_and_make_room_as_they_age(service):
    service.configure(contracts=BY_PLAN, window="1h")
    service.run(answers(1, columns={"plan": f"p{n}"})[0] for n in range(300))
    sizes = {c.contract.slice.value: c.measured.count.n for c in service.standing().contracts}
    assert (len(sizes), sizes["(other)"], sizes["p0"]) == (100, 201, 1)
    service.run(after_s=4000)
    service.run(answers(2, columns={"plan": "new"}) + answers(1))
    sizes = {c.contract.slice.value: c.measured.count.n for c in service.standing().contracts}
    assert sizes == {"new": 2, "(blank)": 1}
    with service.database.reading() as transaction:
        watches = read_live_window(transaction, service.audit, service.now).watches
    assert {scope.slice for scope in watches} == {None, "new", "(blank)"}


def test_a_changed_check_counts_only_the_answers_that_it_graded(service):
    service.configure(checks={"gift": {"type": "text", "not_contains": "days"}})
    service.run(answers(3))
    service.configure(checks={"gift": {"type": "text", "not_contains": "gift"}})
    service.run(answers(2))
    assert (service.count("gift_failure_rate"), service.count()) == ((0, 2), (0, 5))


@on_both_databases
def test_feedback_that_finds_no_answer_is_bounded(service, monkeypatch):
    monkeypatch.setattr(feedback, "MOST_WAITING", 10)
    service.configure()
    service.thumbs([f"x{n}" for n in range(25)])
    service.run()
    with service.database.writing() as transaction:
        assert feedback.drop_unmatched(transaction, service.audit_id, 0) == 15
    service.run({"id": f"x{n}", "query": "q", "answer": "a"} for n in range(10, 20))
    assert service.count("complaint_rate") == (5, 10)
    with service.database.writing() as transaction:
        assert feedback.drop_unmatched(transaction, service.audit_id, service.now) == 5


@pytest.mark.slow
@on_both_databases
def test_the_running_counts_are_those_of_a_fresh_count(service, monkeypatch):
    monkeypatch.setattr(taking, "MOST_ANSWERS", 70)
    contracts = {
        "i_dont_know_rate": [{"max": 0.2}, {"max": 0.2, "by": "plan"}],
        "complaint_rate": {"max": 0.05},
    }
    service.configure(contracts=contracts, window="12m")
    chance, ids, cuts = random.Random(1), [], set()
    for step in range(45):
        batch = mixed(chance.randrange(120), (2, 50)[step // 8 % 2], {"answer": DECLINED})
        for each in batch:
            each["columns"] = {"plan": chance.choice("ab")}
            each["session"] = chance.choice([None, f"s{step + chance.randrange(60)}"])
        ids += [each["id"] for each in batch]
        service.thumbs(chance.choices(ids or ["x"], k=12), down=chance.random() < 0.7)
        service.run(batch, after_s=chance.choice([60, 60, 200]))
        with service.database.reading() as transaction:
            window = read_live_window(transaction, service.audit, service.now + 30)
            for contract in window.audit.contracts:
                cut = window.cut(contract.scope) or Place(0, 0)
                numbers = range(max(cut.position, window.ledger.floor), window.ledger.taken + 1)
                fresh, part = Counter(), window.slice_ids[contract.slice]
                for _, kind, times in counting.count_kinds(transaction, 1, numbers, part):
                    fresh[kind] += times
                assert window.kinds(cut, contract.slice) == fresh
                cuts.add(cut)
    assert len(cuts) > 4


@pytest.mark.slow
@on_sqlite
def test_a_run_and_a_reading_take_no_more_of_the_database_as_the_window_grows(service, monkeypatch):
    monkeypatch.setattr("auditor.ingest.window._NEWEST", 100)
    monkeypatch.setattr("auditor.ingest.window._NEWEST_AMONG", 500)
    (service.project.folder / "tone.py").write_text("def check(seen): return True")
    contracts = BY_PLAN | {"complaint_rate": {"max": 0.5}, "tone_failure_rate": {"max": 0.5}}
    service.configure(
        contracts=contracts, checks={"tone": {"type": "python", "function": "tone:check"}}
    )
    steps = []

    def traffic(many):
        batch = [
            each | {"session": each["id"], "trace_id": f"t{each['id']}"} for each in answers(many)
        ]
        service.thumbs([*(each["id"] for each in batch[::5]), "nobody"])
        return batch

    def steps_with(more):
        service.run(traffic(more))
        service.runs(6)
        service.send(traffic(100))
        steps.clear()
        service.run()
        service.standing()
        return len(steps)

    @event.listens_for(service.database.driver.engine, "checkout")
    def count_steps(connection, *_):
        connection.set_progress_handler(lambda: steps.append(1), 100)

    assert 0.8 < steps_with(600) / steps_with(6000) < 1.25
