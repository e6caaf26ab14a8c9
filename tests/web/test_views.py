"""What the pages say of the kinds of trouble that the browser's tests don't meet."""

import csv
import re
import time

import pytest

from auditor.api.status import read_standing
from auditor.model import MEMORIZATION, Scope, Topic
from auditor.monitor.pager import Pager
from auditor.replay.operations import pause, reset
from auditor.stats.percent import percent
from auditor.store.actions import Actor
from auditor.store.audits import ensure_audit
from auditor.web import pages
from auditor.web.browse import find_incident, view_audit, view_incident
from auditor.web.listing import Filters
from auditor.web.parameters import read_choice
from tests.scheduling import down
from tests.support import numbered, right, wrong_below


def mute(_):
    return {"answer": "I don't know."}


def words(html):
    return " ".join(re.sub(r"<style.*?</style>|<[^>]+>", " ", html, flags=re.DOTALL).split())


def incident(bot, notice, explained=None):
    """The answers that its page lists, and the page."""
    with bot.database.reading() as transaction:
        record = find_incident(transaction, notice.key)
        view = view_incident(transaction, record, bot.audit, Filters(), time.time(), explained)
    return view.listing, pages.incident_page(view, bot.standing(), time.time())


def audit(bot, **parameters):
    now, choice = time.time(), read_choice(parameters, bot.audit)
    with bot.database.reading() as transaction:
        view = view_audit(transaction, read_standing(transaction, bot.audit, now), choice, now)
    return view.listing, pages.audit_page(bot.audit, choice, view, now)


def open_incident(bot, topic):
    with bot.database.writing() as transaction:
        pager = Pager(transaction, bot.audit.terms, ensure_audit(transaction, "bot"), "", bot.now)
        pager.open(topic, (), summary="bot has memorized its hold-out: right", reason="Why.")
    return pager.notices[0]


def test_memorization_has_its_title_in_the_alarm_and_in_the_list(bot):
    bot.configure(1)
    notice = open_incident(bot, MEMORIZATION)
    assert audit(bot)[1].count("Memorized hold-out") == 2
    assert "bot has memorized its hold-out" in words(incident(bot, notice)[1])


def test_an_incidents_title_spells_out_a_slices_control_characters(bot):
    bot.configure(1)
    notice = open_incident(bot, Topic.breach(Scope("correct_rate", "a\u202eb", "topic")))
    assert r"topic=a\u202eb · auditor</title>" in incident(bot, notice)[1]


def test_a_slices_incident_lists_that_slice_alone(bot):
    rows = [row | {"topic": n % 2} for n, row in enumerate(numbered(80))]
    bot.configure(rows, contracts={"correct_rate": {"min": 0.95, "by": "topic"}})
    even, odd = bot.run(1, wrong_below(20))
    bot.run(1, right)
    for notice, first in ((even, 0), (odd, 1)):
        listed = {answer.trial.query.id for answer in incident(bot, notice)[0].answers}
        assert listed == {f"q{n}" for n in range(first, 20, 2)}


@pytest.mark.parametrize(
    ("reply", "verdict", "title"),
    [(mute, "abstained", "Declined answers"), (down, "error", "Errors")],
)
def test_a_blind_audits_pages_list_what_blinds_it(bot, reply, verdict, title):
    bot.configure(30, blind_after=1)
    (notice,) = bot.run(1, reply)
    listing, page = incident(bot, notice)
    assert listing.verdicts == {verdict: 30}
    assert f"{title} in the window" in page and "lags behind the runs" in page
    assert "verdict=" not in re.search(r'href="([^"]*)">The audit now', page)[1]
    assert (audit(bot)[0].total, audit(bot, verdict="wrong")[0].total) == (30, 0)
    bot.run(1, right)
    assert "went blind Recovered" in words(incident(bot, notice)[1])


@pytest.mark.parametrize(
    ("flag", "said"), [({"cached": True}, "came from the cache"), ({}, "lacked the cache flag")]
)
def test_a_page_about_the_cache_calls_no_right_answer_a_failure(bot, flag, said):
    bot.configure(40, {"cache_hit": "cached"}, blind_after=1)
    bot.run(1, lambda seen: right(seen) | {"cached": False})
    (notice,) = bot.run(1, lambda seen: right(seen) | flag)
    page = words(incident(bot, notice)[1])
    assert f"40 of 40 of the whole audit\u2019s latest queries {said}" in page
    assert "fail" not in (page + notice.description()).lower()


def test_a_dead_judges_incident_has_no_plot_and_its_audit_opens_on_the_unjudged(bot, serve):
    endpoint = {"type": "openai", "url": serve(down).url, "model": "m", "retries": 0}
    bot.configure(10, blind_after=1, judge={"type": "llm", "endpoint": endpoint})
    (notice,) = bot.run(1, lambda seen: down(seen) if seen.number == 0 else {"answer": "Hm, so."})
    assert 'class="frame"' not in incident(bot, notice)[1]
    assert {answer.trial.result.verdict for answer in audit(bot)[0].answers} == {"unjudged"}


def test_a_spent_caps_incident_has_no_plot(bot):
    bot.configure(10, blind_after=1, daily_cap={"requests": 15})
    (notice,) = bot.run(2, lambda seen: down(seen) if seen.number == 0 else right(seen))
    assert "daily cap" in notice.reason and 'class="frame"' not in incident(bot, notice)[1]
    assert audit(bot)[0].answers


def test_a_breach_by_refusals_opens_on_them_and_gives_its_lowest_rate(bot):
    bot.configure(40, contracts={"correct_rate": {"min": 0.9}})
    bot.run(1, right)
    (notice,) = bot.run(1, lambda seen: mute(seen) if seen.number < 30 else right(seen))
    listing, page = audit(bot)
    assert listing.filters.verdict == "abstained" and listing.total == 30
    assert f"Lowest {percent(notice.value)}" in page


def test_a_coverage_file_lists_refusals_only_where_they_are_the_trouble(bot):
    bot.configure(30)
    file = bot.project.folder / "report.html"
    for reply, listed in ((mute, 30), (lambda seen: right(seen) if seen.number else mute(seen), 0)):
        bot.server.reply = reply
        bot.project.run("coverage", "--no-store", "--html", str(file))
        assert words(file.read_text("utf-8")).count("Abstained") == listed


def test_an_incident_that_errors_left_unproven_says_so_and_lists_them(bot):
    terms = {"max": 0.15, "page_when": "unproven", "confirm_runs": 1}
    bot.configure(50, contracts={"falsification_rate": terms})
    (notice,) = bot.run(1, lambda seen: down(seen) if seen.number < 6 else right(seen))
    listing, page = incident(bot, notice)
    assert listing.verdicts == {"error": 6}
    assert "not if the 6 that failed had gone badly" in page


def test_a_cache_incident_marks_its_misses(bot):
    bot.configure(40, {"cache_hit": "cached"}, contracts={"cache_hit_rate": {"min": 0.9}})
    (notice,) = bot.run(1, lambda seen: right(seen) | {"cached": seen.number >= 15})
    listing, page = incident(bot, notice)
    assert words(page).count("Cache miss ") == listing.total > 0
    assert "badge holding" not in page


def test_a_blind_slices_page_alone_leads_to_the_incident(bot):
    rows = [row | {"topic": n % 2} for n, row in enumerate(numbered(60))]
    contracts = {"falsification_rate": {"max": 0.2, "by": "topic"}}
    bot.configure(rows, blind_after=1, contracts=contracts)
    (notice,) = bot.run(1, lambda seen: right(seen) if seen.number % 2 else mute(seen))
    alarm = f'class="alarm" href="../incidents/{notice.key}"'
    assert [alarm in audit(bot, slice=f"topic={n}")[1] for n in (0, 1)] == [True, False]


def test_a_rate_says_since_when_it_counts_while_that_leaves_answers_out(bot):
    bot.configure(120, sample=40)
    bot.run(3, right)
    bot.run(1, wrong_below(120))
    assert audit(bot)[1].count("Counted since the rate changed") == 1
    assert "Counted since" in pages.front_page([bot.standing()], [], 0, stale_config=False)
    bot.run(3)
    assert "Counted since" not in audit(bot)[1]


def test_neither_a_pause_nor_a_reset_passes_for_a_measurement(bot):
    bot.configure(40)
    (notice,) = bot.run(1, wrong_below(20))
    with bot.database.writing() as transaction:
        pause(transaction, "bot", time.time() + 3600, Actor("Ada", time.time()))
    said = words(incident(bot, notice)[1])
    assert re.search(r"Paused until .* Last measured .* Last run \d+ s ago", said)
    with bot.database.writing() as transaction:
        reset(transaction, "bot", Actor("Ada", time.time()))
    page = incident(bot, notice)[1]
    assert "over 5% Closed Someone ran" in words(page) and "badge holding" not in page


def test_an_audits_page_gives_the_corrected_rate(bot):
    bot.configure(40)
    bot.run(1, wrong_below(20))
    sheet = bot.project.folder / "sheet.csv"
    bot.project.run("review", "bot", "--out", str(sheet))
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = [row | {"your_verdict": "correct"} for row in csv.DictReader(file)]
    bot.project.write_holdout(rows, sheet.name)
    assert bot.project.run("review", "bot", "--read", str(sheet)).exit_code == 0
    corrected = percent(bot.standing().rates["falsification_rate"].corrected.rate)
    assert f"by marks: {corrected}" in audit(bot)[1]
