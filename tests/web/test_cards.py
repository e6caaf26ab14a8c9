"""Which answers a page lists, what their cards say, and the words and the order around them."""

import html
import re
import time
from dataclasses import replace
from urllib.parse import parse_qsl, urlsplit

import pytest

from auditor.model import (
    ClosedAs,
    Finding,
    Grade,
    Observation,
    Query,
    Reply,
    Result,
    Thumbs,
    ToolCall,
    Trial,
    Verdict,
)
from auditor.web import pages
from auditor.web.browse import find_incident
from auditor.web.pages import render, titles
from tests.ingest.conftest import service as service
from tests.ingest.traffic import DECLINED, answers, mixed
from tests.support import numbered, right, wrong_below
from tests.web import test_live_pages as live
from tests.web.test_live_pages import ids
from tests.web.test_views import audit, incident, words


def hidden(page):
    return dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page))


def front(*standings):
    return pages.front_page(standings, [], time.time(), stale_config=False)


def test_a_search_keeps_no_filter_that_nobody_chose_even_from_a_later_page(bot):
    bot.configure(60)
    bot.run(1, wrong_below(30))
    link = re.search(r'rel="next" href="([^"]+)"', audit(bot)[1])[1]
    listing, page = audit(bot, **dict(parse_qsl(urlsplit(html.unescape(link)).query)))

    assert (listing.filters.verdict, listing.filters.page) == ("wrong", 2)
    assert ids(audit(bot, q="question 55")[0]) == ["q55"]
    assert ids(audit(bot, **hidden(page), verdict="wrong", q="question 55")[0]) == ["q55"]
    assert ids(audit(bot, **hidden(page), verdict="error", q="question 55")[0]) == []
    assert ids(audit(bot, verdict="wrong", q="question 55")[0]) == []


def test_a_live_search_drops_the_thumbs_that_the_page_picked(service):
    live.complaints(service)
    service.run(sent := answers(1, "Tandems too."))
    form = hidden(live.audit(service)[1]) | {"verdict": "all", "thumbs": "down", "q": "tandems"}

    assert ids(live.audit(service, **form)[0]) == [sent[0]["id"]]


def test_a_search_finds_must_pass_rows_and_shows_each_once(bot):
    bot.configure([row | {"must_pass": n < 2} for n, row in enumerate(numbered(10))])
    bot.run(1, wrong_below(1))

    assert ids(audit(bot, q="question 1")[0]) == ["q1"]
    for parameters in ({}, {"q": "question 0"}):
        page = audit(bot, **parameters)[1]
        assert page.count(">question 0<") == 1


def test_an_answer_from_before_a_change_is_found_and_said_to_be_older(bot):
    bot.configure(120, sample=40)
    bot.run(3, lambda seen: {"answer": "Long ago."} if seen.number % 40 == 0 else right(seen))
    bot.run(3, lambda seen: right(seen) if seen.number % 40 else {"answer": "Long ago."})
    bot.run(1, wrong_below(120))

    found, page = audit(bot, q="long ago", verdict="wrong")
    counted, usual = audit(bot)

    assert found.total == counted.older == words(page).count("Older than the change") > 0
    assert "Not counted in falsification_rate" in words(page)
    assert counted.total == bot.standing().contracts[0].measured.count.k
    assert "A search finds" in usual and "Older than the change" not in usual


def test_a_live_answer_from_before_a_change_is_said_to_be_older(service):
    service.configure(contracts={"i_dont_know_rate": {"max": 0.1}})
    service.run(old := answers(1, DECLINED))
    service.runs(5, lambda: answers(100))
    service.runs(2, lambda: mixed(100, 2, {"answer": DECLINED}))

    assert "Older than the change" in live.audit(service, q=old[0]["id"])[1]
    assert "Older than the change" not in live.audit(service)[1]


def test_a_breach_on_first_asks_lists_those_that_it_counts(bot):
    bot.configure(60, contracts={"falsification_rate": {"max": 0.05, "count": "first_ask"}})
    (notice,) = bot.run(1, wrong_below(25))
    bot.run(1, wrong_below(3))

    listing, page = audit(bot)

    assert listing.total == bot.standing().contracts[0].measured.count.k == 25
    assert all(each.is_first_ask for each in listing.answers) and "First ask<" in page
    assert audit(bot, asks="latest")[0].total == 3
    assert audit(bot, verdict="wrong")[0].total == incident(bot, notice)[0].total == 25
    both = audit(bot, **hidden(page), verdict="wrong", asks="first", q="question 24")[0].answers
    assert [(c.trial.result.verdict, c.is_first_ask) for c in both] == [
        ("correct", False),
        ("wrong", True),
    ]


def test_the_worse_of_two_breaches_comes_first(bot):
    terms = {"falsification_rate": {"max": 0.3}, "correct_rate": {"min": 0.95}}
    bot.configure(100, contracts=terms)
    bot.run(1, wrong_below(50))
    bad = replace(bot.standing(), name="a-bad")
    bot.run(1, wrong_below(100))
    worse = replace(bot.standing(), name="b-worse")

    said = words(front(bad, worse))

    assert said.index("b-worse") < said.index("a-bad")
    assert said.index("Right answers at least") < said.index("Wrong answers at most")
    assert re.findall(r"<h3>(\w+) answers", audit(bot)[1])[:2] == ["Right", "Wrong"]


@pytest.mark.parametrize(
    ("contracts", "title"),
    [
        ({"correct_rate": {"min": 0.9}}, "Too few right answers"),
        ({"falsification_rate": {"max": 0.1}}, "Too many wrong answers"),
        ({"i_dont_know_rate": {"min": 0.5}}, "Too few declined answers"),
        (
            {"correct_rate": {"min": 0.45, "page_when": "unproven", "confirm_runs": 1}},
            "Right answers not shown to be at least 45%",
        ),
    ],
)
def test_a_breach_is_titled_by_what_is_too_low_or_too_high(bot, contracts, title):
    bot.configure(40, contracts=contracts)
    (notice,) = bot.run(1, wrong_below(20))

    assert f"Paging {title} ·" in words(front(bot.standing()))
    assert audit(bot)[1].count(title) == (2 if "not shown" in title else 3)
    assert f"<title>Paging: bot: {title}" in incident(bot, notice)[1]


def test_a_card_has_its_place_as_an_id_and_names_its_slices(bot):
    rows = [row | {"topic": f"t{n % 2}"} for n, row in enumerate(numbered(40))]
    terms = {"falsification_rate": [{"max": 0.05}, {"max": 0.9, "by": "topic"}]}
    bot.configure(rows, contracts=terms)
    (notice,) = bot.run(1, wrong_below(10))
    bot.project.run("coverage", "--no-store", "--html", str(file := bot.project.folder / "r.html"))

    for listing, page in (audit(bot), incident(bot, notice)):
        assert page.count('class="slice">topic=t1<') == 5
        places = re.findall(r'<li class="answer" id="answer-(\d+)-(\d+)"', page)
        assert [tuple(map(int, each)) for each in places] == [c.place for c in listing.answers]
    assert file.read_text("utf-8").count('class="slice">topic=t1<') == 5


def test_a_live_card_names_its_slices_once(service):
    service.configure(contracts={"error_rate": [{"max": 0.05}, {"max": 0.9, "by": "plan"}]})
    sent = [each | {"columns": {"plan": "pro"}} for each in mixed(60, 4, {"error": "boom"})]
    (notice,) = service.run(sent) + service.runs(3)

    for listing, page in (live.audit(service), live.incident(service, notice)):
        assert page.count('class="slice">plan=pro<') == listing.total == 15
        assert "<bdi>plan</bdi>=" not in page
        assert f'id="answer-0-{listing.answers[0].trial.position}"' in page


@pytest.mark.parametrize(
    ("closed_as", "recovered", "word"),
    [
        (ClosedAs.RECOVERED, True, "Recovered"),
        (ClosedAs.CORRECTED, True, "Corrected"),
        (ClosedAs.WITHDRAWN, False, "Closed"),
        (None, True, "Recovered"),
        (None, False, "Closed"),
    ],
)
def test_a_badge_says_how_an_incident_closed(bot, closed_as, recovered, word):
    bot.configure(40)
    (notice,) = bot.run(1, wrong_below(20))
    with bot.database.reading() as transaction:
        record = find_incident(transaction, notice.key)
    closing = replace(notice, closed_as=closed_as and str(closed_as))
    record = record._replace(closing=closing, closed_at=time.time(), recovered=recovered)

    page = pages.front_page([], [record], time.time(), stale_config=False)

    assert titles.state_of(record) == word
    symbol = re.search(rf'<use href="#(is-\w+)"/></svg>{word}<', page)[1]
    assert f'<symbol id="{symbol}"' in page


@pytest.mark.parametrize(("is_talk", "is_live"), [(False, False), (True, False), (False, True)])
def test_an_answer_shown_blind_is_whole_and_the_same_whatever_was_made_of_it(is_talk, is_live):
    long = "word " * 3000
    references = () if is_live else tuple(f"reference {n}" for n in range(12))
    query = Query(1, "q", f"{long}asked", references, True, {})
    passages = tuple(f"passage {n}" for n in range(12))
    reply = Reply(f"{long}said", context=passages, tool_calls=(ToolCall("find", {}, "found"),))
    seen = Observation(query, reply, 0, 0)
    if is_talk:
        seen = seen._replace(query=query._replace(turns=(query, query)), turns=(seen, seen))
    fine = Trial(0, seen, Result(Verdict.CORRECT))
    failing = Trial(
        0,
        seen,
        Result(Verdict.WRONG, "It is off.", turn=1),
        findings=(Finding(Grade.FAIL, "Rude.", check="tone", turn=1),),
        first_try="Worse.",
        feedback=Thumbs(True, "Useless."),
    )
    shown_blind = render._templates.get_template("answers.html").module.shown_blind

    shown = shown_blind(failing, is_live)

    assert shown == shown_blind(fine, is_live)
    for text in (query.text, reply.answer, "passage 11", "gave found", *references[-1:]):
        assert shown.count(text) == 1 + is_talk
