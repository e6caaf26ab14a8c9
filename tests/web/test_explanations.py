"""What an incident's page shows of `explain`, and how that is kept."""

import html
import threading
from contextlib import nullcontext, suppress

import pytest

from auditor.model import MEMORIZATION
from auditor.store.live.arrivals import key_of
from auditor.store.live.forgetting import forget
from auditor.studies.explain.search import LostPastError
from auditor.web import explanations
from auditor.web.browse import find_incident
from auditor.web.explanations import Explanations
from tests.ingest.conftest import service as service
from tests.ingest.traffic import answers, mixed
from tests.support import numbered, on_both_databases, right, wait_until, wrong_below
from tests.web import test_live_pages as live
from tests.web.test_views import incident, open_incident, words


def record_of(subject, notice):
    with subject.database.reading() as transaction:
        return find_incident(transaction, notice.key)


def explained(subject, notice, kept=None):
    kept = kept or Explanations(subject.database, lambda _: nullcontext())
    return wait_until(lambda: kept.of(record_of(subject, notice), subject.audit))


def said(page):
    return html.unescape(words(page))


@pytest.fixture
def breach(bot):
    rows = [row | {"topic": "low" if n < 30 else "high"} for n, row in enumerate(numbered(90))]
    terms = {"falsification_rate": {"max": 0.05}, "error_rate": {"max": 0.5, "by": "topic"}}
    bot.configure(rows, {"version": "version"}, contracts=terms)
    bot.run(1, lambda seen: right(seen) | {"version": "v1"})
    (notice,) = bot.run(1, lambda seen: wrong_below(30)(seen) | {"version": "v2"})
    return notice


@pytest.fixture
def calls(monkeypatch):
    """The threads on which `explain` was called."""
    made, explain = [], explanations.explain

    def counted(*arguments):
        made.append(threading.current_thread())
        return explain(*arguments)

    monkeypatch.setattr(explanations, "explain", counted)
    return made


@on_both_databases
def test_a_page_shows_the_conclusion_the_slices_the_versions_and_the_flips(bot, breach):
    page = said(incident(bot, breach, explained(bot, breach))[1])

    printed = " ".join(bot.project.run("explain", "--incident", breach.key).stdout.split())
    for clue in ("rose from 0.0% to 33.3%", "30 queries got worse", "topic=low has 100.0% of"):
        assert clue in page and clue in printed
    assert "low 0 of 30 30 of 30 30 100.0%" in page
    assert "v2 0 90 30 v1 90 0 0" in page
    assert "Queries that got worse 5 of 30" in page
    assert page.count("After Wrong Something else.") == 5


def test_it_is_worked_out_aside_and_once_while_the_page_says_so(bot, breach, monkeypatch, calls):
    go, explain = threading.Event(), explanations.explain
    monkeypatch.setattr(explanations, "explain", lambda *given: go.wait(30) and explain(*given))
    kept, record = Explanations(bot.database, lambda _: nullcontext()), record_of(bot, breach)

    assert [kept.of(record, bot.audit) for _ in range(3)] == [None] * 3
    assert "are being compared" in incident(bot, breach)[1]
    go.set()

    assert explained(bot, breach, kept) is kept.of(record, bot.audit)
    assert len(calls) == 1 and threading.current_thread() not in calls


def test_it_is_made_again_as_it_ages_and_when_the_incident_closes(bot, breach, monkeypatch):
    kept = Explanations(bot.database, lambda _: nullcontext())
    first = explained(bot, breach, kept)
    monkeypatch.setattr(explanations, "FRESH_ONCE_CLOSED_S", 0)
    monkeypatch.setattr(explanations, "_REST_PER_S_OF_WORK", 0)
    assert bot.run(4, right)

    wait_until(lambda: "improved" in str(explained(bot, breach, kept).clues))
    second = explained(bot, breach, kept)

    wait_until(lambda: explained(bot, breach, kept).made_at > second.made_at > first.made_at)


def test_only_so_many_are_kept(bot, monkeypatch, calls):
    monkeypatch.setattr(explanations, "MOST_KEPT", 1)
    bot.configure(40, contracts={"falsification_rate": {"max": 0.05}, "correct_rate": {"min": 0.9}})
    one, other = bot.run(1, wrong_below(20))
    kept = Explanations(bot.database, lambda _: nullcontext())

    found = [explained(bot, each, kept) for each in (one, one, other, one)]

    assert len(calls) == 3
    assert "too little history" in incident(bot, one, found[0])[1]


def test_it_says_why_it_has_nothing_to_say(bot, breach, monkeypatch):
    kept = Explanations(bot.database, lambda _: nullcontext())
    assert "left the config" in kept.of(record_of(bot, breach), None)
    assert "no change in time" in explained(bot, open_incident(bot, MEMORIZATION))
    monkeypatch.setattr(explanations, "MOST_ROWS", 89)
    assert "too large to compare" in incident(bot, breach, explained(bot, breach))[1]


def test_a_failure_is_told_and_stops_no_later_explanation(bot, breach, monkeypatch):
    errors = [LostPastError("k", record_of(bot, breach), "`retention` took it"), ZeroDivisionError]

    def failing(*_):
        raise errors.pop()

    monkeypatch.setattr(explanations, "explain", failing)
    monkeypatch.setattr(explanations, "FRESH_S", 0)
    kept = Explanations(bot.database, lambda _: suppress(Exception))

    assert "internal error" in explained(bot, breach, kept)
    monkeypatch.setattr(explanations, "FRESH_S", 30)
    wait_until(lambda: "is gone: `retention` took it." in explained(bot, breach, kept))


@on_both_databases
def test_forgotten_text_leaves_the_cache_though_nobody_looks(service, monkeypatch, calls):
    service.configure(contracts={"error_rate": {"max": 0.05}})
    service.runs(3, lambda: answers(100))
    sent = mixed(100, 3, {"error": "no account for Zanzibar"})
    (notice,) = service.run(sent)
    page = said(live.incident(service, notice, explained=explained(service, notice))[1])
    assert "error_rate rose from 0.0% to" in page and "failed with no account for Zanzibar" in page
    assert not live.OF_REPLAYS.search(page)

    assert explanations.QUOTES_KEPT_S < 60
    monkeypatch.setattr(explanations, "QUOTES_KEPT_S", 0.5)
    kept = Explanations(service.database, lambda _: nullcontext())
    explained(service, notice, kept)
    with service.database.writing() as transaction:
        forget(transaction, service.audit_id, ids=[key_of(e["id"]) for e in sent], sessions=[])

    wait_until(lambda: "Zanzibar" not in repr(explained(service, notice, kept)))
    page = live.incident(service, notice, explained=explained(service, notice, kept))[1]
    assert "rose from" in page and "Zanzibar" not in page and len(calls) == 2
