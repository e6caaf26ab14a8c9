"""What the pages say of live traffic, and how far they look into it."""

import html
import re
from itertools import chain
from urllib.parse import parse_qsl, urlsplit

import pytest

from auditor.errors import InputError
from auditor.ingest.status import take_live_reading
from auditor.model import Verdict
from auditor.notice import Notice
from auditor.store.live.arrivals import key_of
from auditor.store.live.forgetting import forget
from auditor.store.live.marks import save_drawn
from auditor.store.marks import Given, save_marks
from auditor.web import live_listing, pages
from auditor.web.browse import find_incident, view_audit, view_incident
from auditor.web.parameters import read_choice, read_filters
from tests.ingest.conftest import service as service
from tests.ingest.traffic import DECLINED, answers, mixed
from tests.support import on_both_databases
from tests.web.test_views import words

MARKUP = "<img src=x>{{7*7}}"
OF_REPLAYS = re.compile(r"hold-out|reference|unjudged|coverage|probe|flipped|0\.00 s", re.I)


def audit(service, **parameters):
    """The answers that its page lists, and the page."""
    with service.database.reading() as transaction:
        reading = take_live_reading(transaction, service.audit, service.now)
        choice = read_choice(parameters, reading.audit)
        view = view_audit(transaction, reading, choice, service.now)
    return view.listing, pages.audit_page(reading.audit, choice, view, service.now)


def incident(service, notice, *, in_config=True, explained=None, **parameters):
    own, standing = (service.audit, service.standing()) if in_config else (None, None)
    with service.database.reading() as transaction:
        record = find_incident(transaction, notice.key)
        filters = read_filters(parameters)
        view = view_incident(transaction, record, own, filters, service.now, explained)
    return view.listing, pages.incident_page(view, standing, service.now)


def walk(service, **parameters):
    """The ids on each page, following the links to older ones."""
    found = []
    while True:
        listing, page = audit(service, **parameters)
        found.append(ids(listing))
        if not (link := re.search(r'rel="next" href="([^"]+)"', page)):
            return found
        parameters = dict(parse_qsl(urlsplit(html.unescape(link[1])).query))


def ids(listing):
    return [each.trial.query.id for each in listing.answers]


def complaints(service):
    """Complaints about a third of the answers, and the page that they bring."""
    service.configure(contracts={"complaint_rate": {"max": 0.02}})
    sent = answers(90, columns={"plan": MARKUP})
    service.thumbs([each["id"] for each in sent[::3]], comment=f"Useless {MARKUP}")
    (notice,) = service.run(sent) + service.runs(7)
    return sent[::3], notice


def test_an_audit_with_no_traffic_says_where_to_send_it(service):
    service.configure(live={"service": "shop"})

    said = words(audit(service)[1])

    assert "/api/v1/audits/bot/answers" in said
    assert "service name shop" in said
    assert not OF_REPLAYS.search(said)
    assert "No answer yet" in pages.front_page([service.standing()], [], 0, stale_config=False)
    service.run(answers(1))
    assert "Where to send" not in audit(service)[1]


@on_both_databases
def test_complaints_are_preselected_plotted_and_shown_as_text(service):
    disliked, _ = complaints(service)

    listing, page = audit(service)

    assert (listing.filters.complained, listing.total) == (True, 30)
    assert [*chain(*walk(service))] == [each["id"] for each in disliked[::-1]]
    assert 'aria-label="complaint_rate from' in page
    assert "<img" not in page
    said = html.unescape(words(page))
    assert f"Useless {MARKUP}" in said
    assert f"plan = {MARKUP}" in said
    assert "Window 90 answers" in said
    assert not OF_REPLAYS.search(said)
    assert audit(service, verdict="all")[0].total == 90


def test_an_incident_keeps_its_evidence_and_says_when_the_text_is_gone(service):
    disliked, notice = complaints(service)
    with service.database.writing() as transaction:
        forget(transaction, service.audit_id, ids=[key_of(disliked[-1]["id"])], sessions=[])

    listing, page = incident(service, notice)

    assert listing.total == 30
    assert page.count("Its text has expired, or was forgotten.") == 1
    assert not OF_REPLAYS.search(words(page))
    assert incident(service, notice, in_config=False, q="useless")[0].total == 29
    assert "auditor probe" not in Notice.from_json(notice.to_json()).description()


def test_an_incident_on_silence_shows_no_answers(service):
    service.configure(contracts={"i_dont_know_rate": {"max": 0.5}})
    service.run(answers(50))
    (notice,) = service.run(after_s=4000) + service.runs(3)

    said = words(incident(service, notice)[1])

    assert "bot went quiet" in said
    assert "lack of traffic" in said


def test_a_slice_lists_its_own_answers_under_the_filter_that_shows_its_trouble(service):
    service.configure(contracts={"i_dont_know_rate": {"max": 0.1, "by": "plan"}})
    free = mixed(60, 2, {"answer": DECLINED})
    service.run([e | {"columns": {"plan": "free"}} for e in free] + answers(5, DECLINED))

    listing, _ = audit(service, slice="plan=free")

    assert (listing.filters.verdict, listing.total) == ("abstained", 30)
    assert ids(listing)[0] == free[-2]["id"]


@on_both_databases
def test_a_page_looks_only_so_far_and_its_links_reach_the_rest(service, monkeypatch):
    monkeypatch.setattr(live_listing, "FIRST_REACH", 50)
    monkeypatch.setattr(live_listing, "LATER_REACH", 100)
    service.configure()
    service.run(sent := mixed(200, 90, {"error": "boom"}))

    assert walk(service, verdict="error") == [[sent[at]["id"]] for at in (180, 90, 0)]
    assert "1 of 3, newest first, from the newest 50 answers" in words(
        audit(service, verdict="error")[1]
    )
    assert [*chain(*walk(service))] == [each["id"] for each in sent[::-1]]


@on_both_databases
def test_a_search_reads_the_newest_text_but_finds_an_id_or_a_session_anywhere(service, monkeypatch):
    monkeypatch.setattr(live_listing, "MOST_SEARCHED", 40)
    service.configure()
    talk, sent = answers(3, session="s1"), mixed(99, 70, {"query": "Any TANDEMS?"})
    service.run(talk + sent)

    assert walk(service, q="tandems") == [[sent[70]["id"]], [], [sent[0]["id"]]]
    assert "the text of the newest 40 of 100" in words(audit(service, q="tandems")[1])
    for name, named in (("s1", talk[::-1]), (sent[1]["id"], sent[1:2])):
        found = audit(service, q=name)[0].reach.named
        assert [each.trial.query.id for each in found] == [each["id"] for each in named]


def test_an_answer_that_a_person_marked_is_listed_under_the_mark(service):
    service.configure()
    service.run(sent := answers(30))
    with service.database.writing() as transaction:
        save_drawn(transaction, service.audit_id, {"k": (3, 0)}, [30, 0, 0], service.now)
        save_marks(transaction, service.audit_id, {"k": Given(Verdict.WRONG, service.now)})

    listing, page = audit(service)

    assert ids(listing) == [sent[2]["id"]]
    assert listing.verdicts == {"wrong": 1, "unjudged": 29}
    assert "a person marked it wrong" in page
    assert len([*chain(*walk(service, verdict="unjudged"))]) == 29


def test_text_that_was_never_stored_is_said_to_be_so(service):
    service.configure(store_answers=False)
    service.run(answers(1, latency_s=1.5))

    said = words(audit(service)[1])

    assert "Its text was not stored." in said
    assert "1.50 s" in said


@pytest.mark.parametrize("given", [{"before": "-1"}, {"before": "9" * 19}, {"thumbs": "up"}])
def test_a_bad_parameter_is_refused_by_name(given):
    with pytest.raises(InputError, match=next(iter(given))):
        read_filters(given)
