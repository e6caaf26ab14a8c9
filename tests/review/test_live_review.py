"""`auditor review` on a live audit."""

import csv
import json
import random
import re
import time
from collections import Counter
from pathlib import Path

import pytest

from auditor.api.status import read_standing
from auditor.ingest.marks import drawn_from
from auditor.model import Verdict
from auditor.report.metrics import AuditFigures, Health, render_metrics
from auditor.stats.strata import shuffled
from auditor.store.live.marks import Mark
from auditor.store.totals import read_totals
from tests.ingest.traffic import FINE, answers
from tests.review import marking
from tests.support import on_both_databases, slow_on_postgres

BAD = "You have a year."
WRONG = {"falsification_rate": {"max": 0.1}}
POLITE = {"polite": {"type": "text", "not_contains": ["idiot"]}}


def traffic(service, *, wrong, many=1000, complaints=30, **settings):
    """The first answers are complained of and wrong, as are so many `wrong` others."""
    service.configure(**{"contracts": WRONG, "live": {"quiet_after": "1d"}} | settings)
    batch = answers(complaints + wrong, BAD) + answers(many - complaints - wrong)
    service.thumbs([each["id"] for each in batch[:complaints]], comment="=1+1 not true")
    assert service.run(batch) == []
    return batch


def draw(service, *flags, out="sheet.csv"):
    result = service.project.run("review", "bot", "--out", out, *flags)
    assert result.exit_code == 0, result.output
    with Path(out).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def mark(service, rows, *flags):
    with Path("marked.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, [*rows[0]])
        writer.writeheader()
        for row in rows:
            writer.writerow(row | {"your_verdict": "correct" if row["answer"] == FINE else "wrong"})
    result = service.project.run("review", "bot", "--read", "marked.csv", *flags)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout) if flags else result


def run_now(service):
    service.now = max(service.now, time.time())
    return service.run()


@slow_on_postgres
def test_marks_that_show_a_breach_page_at_the_next_run_with_a_weighted_count(service):
    traffic(service, wrong=300)
    found = mark(service, draw(service, "--seed", "1"), "--json")
    [page] = run_now(service)
    rate = found["audits"][0]["rates"]["falsification_rate"]
    assert (found["marked"], found["enough"]) == (100, True)
    assert (page.rate, page.k, page.n) == ("falsification_rate", rate["k"], rate["n"])
    assert page.k != int(page.k) and page.k == round(page.k, 2)
    assert page.interval[0] < 0.33 < page.interval[1] and len(page.failing_ids) == 5
    counted = f"{page.k} of {page.n}"
    assert counted in page.summary and counted in service.project.run("status").stdout
    with service.database.reading() as transaction:
        reading = read_standing(transaction, service.audit, service.now)
        figures = AuditFigures(reading, read_totals(transaction, service.audit_id), service.now)
    metrics = render_metrics([figures], Health(True, True, None, 0, {}, {}), service.now).decode()
    assert re.search(rf'window_events{{.*"falsification_rate".*}} {page.k}\n', metrics)
    assert service.runs(13, lambda: answers(5)) == [], "unmarked answers show no recovery"


def test_complaints_are_drawn_often_and_weigh_little_until_there_are_enough_marks(service):
    traffic(service, wrong=0, complaints=20)
    rows = draw(service, "--sample", "250")
    assert sum(row["answer"] == BAD for row in rows) == 20
    assert {row["user_comment"] for row in rows} == {"", "'=1+1 not true"}
    result = mark(service, rows)
    assert "There are enough marks" in result.stdout
    assert run_now(service) == []
    k, n = service.count("falsification_rate")
    assert k / n == pytest.approx(0.02, abs=1e-4)
    assert "There are enough marks" in service.project.run("review", "bot").stdout
    assert not Path("bot-review.csv").exists()
    service.now = time.time() - 120
    service.run(answers(1500), after_s=300)
    assert len(draw(service, out="later.csv")) == 100, "most of the window is newer than the marks"


def test_a_breach_too_slight_to_page_asks_for_more_marks(service):
    traffic(service, wrong=200, complaints=0)
    rows = draw(service, "--sample", "300")
    bad, fine = ([row for row in rows if row["answer"] == each] for each in (BAD, FINE))
    run_now(service)
    said = mark(service, bad[:17] + fine[:83]).stdout
    assert "it takes more marks to page" in said and "enough marks" not in said
    assert run_now(service) == []


@on_both_databases
def test_a_draw_takes_only_counted_answers_with_text_and_no_verdict_or_mark(service):
    service.configure(contracts=WRONG, checks=POLITE)
    plain, gone = answers(6, context=["The policy."]) + answers(2, "You idiot."), answers(1)
    others = answers(3, verdict="wrong") + answers(2, error="down") + answers(4, session="s")
    service.run(plain + gone + others)
    service.project.run("forget", "--id", gone[0]["id"])
    rows = draw(service)
    assert [*rows[0]][3:] == ["answer", "your_verdict", "passages", "user_comment"]
    assert len(rows) == 9 and {row["id"] for row in rows} > {each["id"] for each in plain}
    assert Counter(row["passages"] for row in rows)["The policy."] == 6
    mark(service, rows[:4])
    assert {row["id"] for row in draw(service, out="rest.csv")} == {r["id"] for r in rows[4:]}
    counts = json.loads(service.project.run("review", "bot", "--json").stdout)
    assert counts["failed_checks"] == sum("idiot" in row["answer"] for row in rows[4:])


def test_a_seed_repeats_a_draw_and_an_answer_marked_in_two_sheets_counts_once(service):
    traffic(service, wrong=0, complaints=0, many=300)
    one, two, other = (draw(service, "--seed", s, out=f"{n}.csv") for n, s in enumerate("112"))
    assert [r["id"] for r in one] == [r["id"] for r in two] != [r["id"] for r in other]
    mark(service, one), mark(service, two)
    assert service.count("falsification_rate") == (0, 100)


def test_a_few_marks_leave_a_breach_in_the_service_s_own_verdicts_as_it_is(service):
    service.configure(contracts=WRONG)
    service.run(answers(40, verdict="wrong") + answers(60, verdict="correct") + answers(900))
    mark(service, draw(service)[:3])
    assert service.count("falsification_rate") == (40, 100)


def test_marks_on_a_sample_from_before_a_reset_get_a_warning(service):
    traffic(service, wrong=0, many=100)
    rows = draw(service)
    assert service.project.run("reset", "bot").exit_code == 0
    assert "count toward no rate" in mark(service, rows).stderr


def test_what_cannot_be_reviewed_is_refused_with_the_reason(service):
    def refusal(*flags):
        result = service.project.run("review", "bot", *flags)
        assert result.exit_code == 2
        return result.stderr

    service.configure(checks=POLITE)
    assert "It has: polite" in refusal("--check", "rude")
    assert "the window holds no answer" in refusal()
    service.run(answers(3, verdict="correct"))
    assert "has the service's verdict" in refusal()
    service.configure(store_answers=False)
    assert "needs the answers' text" in refusal()
    service.run(answers(3))
    service.configure()
    assert "no text left" in refusal()


def test_each_answer_is_drawn_once_and_as_likely_at_any_point():
    chance = random.Random(0)
    orders = [[*shuffled(10, chance)] for _ in range(3000)]
    assert all(sorted(each) == [*range(10)] for each in orders)
    assert all(
        240 < times < 360 for at in zip(*orders, strict=True) for times in Counter(at).values()
    )


def test_a_draw_that_reaches_back_past_a_change_says_nothing_of_the_answers_since():
    old, new = ([Mark(n, at, 2, (0, 0, 9), Verdict.WRONG) for n in (at, 9)] for at in (1, 6))
    assert drawn_from(old + new, 5) == new


@pytest.mark.parametrize("traffic", marking.TRAFFIC.values(), ids=marking.TRAFFIC)
def test_the_weighted_interval_covers_the_rate_and_its_estimate_is_unbiased(traffic):
    covered, mean = marking.after(traffic, [50, 50], runs=300)
    assert covered >= 0.91, "a plain sample of 100 at 10% gives 93.6%, and 300 runs add noise"
    assert mean == pytest.approx(traffic.rate, abs=0.005)


def test_draws_from_before_and_after_a_regression_keep_their_own_weights():
    estimate, truth = marking.across_a_change(runs=200)
    assert estimate == pytest.approx(truth, abs=0.004)


def test_a_stratum_with_no_marks_may_be_all_wrong():
    traffic = marking.TRAFFIC["common complaints, mostly wrong"]
    marks = [Mark(n, 0, 2, traffic.sizes, Verdict.CORRECT) for n in range(100)]
    low, high = marking.at(0.1).interval(traffic.count(marks))
    assert low < 0.01 and high > 0.25


def test_a_look_after_every_mark_seldom_pages_at_the_threshold():
    traffic = marking.TRAFFIC["common complaints, mostly wrong"]
    assert marking.watched(traffic, traffic.rate, runs=40, marks=100)[0] <= 0.025
    assert marking.watched(traffic, traffic.rate / 8, runs=3, marks=100)[0] == 1
