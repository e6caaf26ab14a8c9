"""The pages of a real daemon, in Chromium, with a watch on its console and its requests."""

import json
import re
import shutil
import time
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from types import SimpleNamespace
from urllib.parse import quote

import pytest

from auditor.replay.operations import pause
from auditor.store.actions import Actor
from auditor.store.database import open_database
from tests.browsers import chromium
from tests.daemons import SOON_REMOVED, Daemon
from tests.scheduling import Bot, down
from tests.support import Project, Server, numbered, on_sqlite, right, wait_until, wrong_below

MARKUP = '<img src=x>"</svg>**b**{{7*7}}'
HOSTILE, SHOWN = f"{MARKUP}\x1b[31m\u202e", rf"{MARKUP}\x1b[31m\u202e"
ODD_NAME = "Zoë 東京 v1.2"
CONTRACTS = {"falsification_rate": [{"max": 0.05}, {"max": 0.6, "by": "topic"}]}
ROWS = [
    row | {"topic": f"a&b={HOSTILE}" if n % 2 else "even"} for n, row in enumerate(numbered(80))
]
ROWS[3] |= {"id": HOSTILE, "query": f"{HOSTILE} {'long' * 300} 3", "expected": f"fact 3|{HOSTILE}"}


def regressed(seen):
    return {"answer": f"No. {MARKUP}", "version": HOSTILE} if seen.number < 45 else right(seen)


@pytest.fixture(scope="module")
def browser(site):
    """After `site`, as no other event loop can start in this thread while Playwright runs."""
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def site(tmp_path_factory, empty_database):
    """`bot` was breached and mended, went blind and came back, and now gets q0 to q2 wrong."""
    with ExitStack() as stack:
        project = stack.enter_context(closing(Project(tmp_path_factory.mktemp("site"))))
        shutil.copy(empty_database, project.database)
        server = stack.enter_context(closing(Server(right)))
        bot = Bot(project, server, stack.enter_context(closing(open_database(project.database))))
        project.write_holdout(ROWS)
        holdout = {"path": "holdout.csv", "separator": "|"}
        bot.configure(None, {"version": "version"}, contracts=CONTRACTS, holdout=holdout)
        bot.run(1, lambda seen: right(seen) | {"version": "v1"})
        (breach,) = bot.run(1, regressed)
        blind = next(each for each in bot.run(3, down) if each.kind == "blind")
        bot.run(6, right)
        bot.run(1, wrong_below(3))
        config = json.loads(project.config.read_text())
        idle = config["audits"]["bot"]
        config["audits"] |= {ODD_NAME: idle, "gate": idle}
        project.config.write_text(json.dumps(config))
        with bot.database.writing() as transaction:
            for name in config["audits"]:
                pause(transaction, name, time.time() + 3600, Actor("Ada", time.time()))
        server.reply = regressed
        project.run("coverage", "gate", "--html", str(report := project.folder / "report.html"))
        daemon = Daemon(project)
        yield SimpleNamespace(
            daemon=daemon,
            target=stack.enter_context(closing(Server(wrong_below(12)))),
            receiver=stack.enter_context(closing(Server(lambda _: {}))),
            url=daemon.url,
            report=report.as_uri(),
            breach=f"{daemon.url}/incidents/{breach.key}",
            blind=f"{daemon.url}/incidents/{blind.key}",
        )
        assert not daemon.events("internal_error")


@pytest.fixture(scope="module")
def tab(browser):
    page, errors, requests = browser.new_page(), [], []
    page.set_default_timeout(20_000)
    page.on("console", lambda message: errors.append(message.text))
    page.on("pageerror", lambda error: errors.append(error.message))
    page.on("request", lambda request: requests.append(request))
    return page, errors, requests


@pytest.fixture
def page(tab):
    page, errors, requests = tab
    errors.clear()
    requests.clear()
    yield page
    assert errors == []
    assert {request.resource_type for request in requests} - {"fetch"} == {"document"}
    assert all(request.url.startswith(("http://127.0.0.1:", "file:")) for request in requests)


def ids(page):
    return page.locator(".answers .id").all_inner_texts()


def text(page, selector="main"):
    return " ".join(page.locator(selector).first.inner_text().split())


def follow(page, name, role="link"):
    with page.expect_navigation():
        page.get_by_role(role, name=name, exact=True).first.click()


@on_sqlite
def test_a_notices_link_leads_to_the_failing_answers_even_once_the_audit_is_gone(
    page, project, site
):
    receiver, target = site.receiver, {"url": site.target.url}
    top = {"notify": [{"type": "webhook", "url": receiver.url}]}
    contracts = {"falsification_rate": {"max": 0.05}}
    project.configure(target, numbered(40), top, contracts=contracts, runbook=receiver.url)
    daemon = Daemon(project, constants=SOON_REMOVED)
    notice = wait_until(lambda: receiver.seen)[0].body
    assert "auditor explain bot" in notice["description"]
    page.goto(notice["link"])
    assert text(page, ".headline") == "bot: Wrong answers over 5% Paging"
    # The change point may fall within the run, whose order is random.
    assert f"{notice['k']} of {notice['n']};" in text(page, ".tiles")
    assert f"auditor explain bot --incident {notice['key']}" in text(page)
    assert page.get_by_role("link", name="Open the runbook").get_attribute("href") == receiver.url
    page.keyboard.press("Tab")
    assert text(page, ":focus") == "Skip to the failing answers"
    for key in ("Enter", "Tab", "Tab"):
        page.keyboard.press(key)
    page.keyboard.type("FACT  11")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert ids(page) == ["q11"]
    assert "question 11 Wrong Answer Something else. Reference fact 11 Judge" in text(page)

    project.config.write_text(project.config.read_text().replace('"bot"', '"other"'))
    wait_until(lambda: daemon.events("incident_closed"))
    page.goto(notice["link"])
    assert "The audit was removed from the config." in text(page, ".events")
    assert len(set(ids(page)) & {f"q{n}" for n in range(12)}) == len(ids(page)) == notice["k"]
    assert page.get_by_role("img").count() == 1
    page.goto("about:blank")  # Or its next refresh would fail, and log that in the console.
    project.database.rename(project.folder / "away.db")
    for path in ("/", "/audits/other", f"/incidents/{notice['key']}"):
        status, body = daemon.get(path)
        assert status == 503 and "The database can" in body


def test_a_closed_incident_keeps_its_own_answers_page_after_page(page, site):
    page.goto(site.breach + "?q=no.")
    assert f"version went from v1 to {SHOWN}" in text(page, ".events")
    assert "Closed. The rate has" in text(page, ".events")
    k = int(re.search(r"(\d+) of \d+;", text(page, ".tiles"))[1])
    found = ids(page)
    while page.locator("[rel=next]").count():
        follow(page, "Next")
        found += ids(page)
        assert page.get_by_label("Search").input_value() == "no."
    assert len(set(found)) == len(found) == k > 40
    assert set(found) <= {SHOWN, *(f"q{n}" for n in range(45))}


def test_a_blind_incident_shows_its_errors(page, site):
    page.goto(site.blind)
    assert text(page, "h1") == "bot went blind"
    assert set(page.locator("#answers .badge").all_inner_texts()) == {"Error"}
    assert "400" in text(page, ".reason")


def test_the_front_page_leads_worst_first_to_the_figures_that_status_gives(page, site):
    page.goto(site.url)
    assert page.locator(".audit h2").all_inner_texts() == ["gate", "bot", ODD_NAME]
    follow(page, ODD_NAME)
    assert "No run has ended yet" in text(page)
    follow(page, "auditor")
    follow(page, "bot")
    rate = site.daemon.standing()["rates"]["falsification_rate"]
    assert f"{rate['rate']:.1%} {rate['k']} of {rate['n']}" in text(page, ".figures")
    assert sorted(ids(page)) == ["q0", "q1", "q2"]
    for kind in ("breached", "blind"):
        assert page.locator(".plot").first.locator(f".spell.{kind}").count() == 1
    follow(page, "7d")
    follow(page, "even")
    assert (sorted(ids(page)), text(page, "[aria-current]")) == (["q0", "q2"], "7d")
    page.get_by_label("Verdict").select_option("correct")
    page.get_by_label("Slice").select_option(f"topic=a&b={SHOWN}")
    follow(page, "Filter", "button")
    follow(page, "Next")
    assert "21 to 39 of 39" in text(page, ".pager")
    assert text(page, "[aria-current]") == "7d"


def test_a_search_in_the_form_drops_the_verdict_that_the_page_picked_and_keeps_a_readers(
    page, site
):
    page.goto(f"{site.url}/audits/bot/?range=7d")
    assert page.url == f"{site.url}/audits/bot?range=7d"
    assert page.get_by_label("Verdict").input_value() == "wrong"
    page.get_by_label("Search").fill("question 77")
    follow(page, "Filter", "button")
    assert (ids(page), page.get_by_label("Verdict").input_value()) == (["q77"], "all")
    page.get_by_label("Verdict").select_option("wrong")
    follow(page, "Filter", "button")
    assert "No answer matches" in text(page, "#answers")


def test_an_incident_shows_what_changed_in_regions_that_keep_their_ids(page, site):
    regions = [
        "summary",
        "acknowledgement",
        "actions",
        "notes",
        "figures",
        "conclusion",
        "story",
        "comparison",
        "answers",
        "saved",
    ]
    for url in (site.blind, site.breach):
        wait_until(lambda url=url: page.goto(url) and "being compared" not in text(page))
        assert page.evaluate("[...document.querySelectorAll('main > *')].map(e => e.id)") == regions
    assert "falsification_rate rose from 0.0% to" in text(page, "#conclusion")
    assert "Before Correct It is fact" in text(page, ".flips")
    assert f"After Wrong No. {MARKUP}" in text(page, ".flips")


def test_a_long_slice_name_wraps_on_a_phone(page, site):
    page.set_viewport_size({"width": 320, "height": 640})
    page.goto(f"{site.url}/audits/bot?slice={quote(f'topic=a&b={SHOWN}')}")
    verdict, chosen = (page.get_by_label(name).bounding_box() for name in ("Verdict", "Slice"))
    assert chosen["height"] > 1.4 * verdict["height"]


def test_a_coverage_run_is_a_point_on_the_page_and_a_file_of_its_own(page, site):
    page.goto(f"{site.url}/audits/gate")
    assert page.locator(".dots").first.get_attribute("d").count("M") == 1
    page.goto(site.report)
    assert text(page, ".headline") == "gate Breached"
    assert "45 of 80" in text(page, ".figures")
    assert len(ids(page)) == 45


def test_every_page_fits_a_phone_and_keeps_hostile_text_as_text(page, site):
    page.set_viewport_size({"width": 320, "height": 640})
    page.emulate_media(color_scheme="dark")
    odd = quote(f"topic=a&b={SHOWN}")
    paths = ("/", "/audits/bot", f"/audits/gate?slice={odd}&q={quote(MARKUP)}")
    for url in (*(site.url + path for path in paths), site.breach, site.report):
        page.goto(url)
        assert SHOWN in text(page)
        assert not re.search("[\x1b\u202e]", page.content())
        assert (
            page.locator("img, main script, script[src], [href^='/'], [action^='/']").count() == 0
        )
        assert page.locator("svg.frame:not([aria-label])").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") == 320
        assert page.evaluate("getComputedStyle(document.body).color") == "rgb(232, 235, 241)"


@pytest.mark.parametrize(
    ("path", "status", "sentence"),
    [
        ("/audits/nobody", 404, "There is no such audit."),
        ("/audits/bot/more", 404, 'href="../../"'),
        ("/nothing", 404, 'href="./">All audits'),
        ("/no/such/thing/", 404, 'href="../../../">All audits'),
        ("/audits/nobody/", 404, "There is no such audit."),
        ("/incidents/none/", 404, "There is no such incident."),
        ("/incidents/%00%ff", 404, "There is no such incident."),
        ("/audits/bot?slice=topic=none", 404, "no such slice"),
        ("/audits/bot?page=2", 404, "These answers end on page 1."),
        ("/audits/bot?incidents=2", 404, "pages of incidents"),
        ("/audits/bot?page=0", 400, "number, from 1"),
        ("/audits/bot?page=" + "9" * 5000, 400, "number, from 1"),
        ("/audits/bot?range=2h", 400, "must be one of 1h, 6h, 24h, 7d, 30d, all."),
        ("/audits/bot?verdict=bad", 400, "must be one of correct, wrong"),
        ("/audits/bot?q=" + "x" * 201, 400, "200 characters at most"),
        ("/audits/bot?q=%ff%00&utm_source=chat", 200, "No answer matches this search."),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_address_gets_a_sentence(site, path, status, sentence):
    found, body = site.daemon.get(path)
    assert found == status and sentence in body


@pytest.mark.parametrize(
    ("method", "path", "status", "location"),
    [
        ("GET", f"/audits/{quote(ODD_NAME)}/?q=a%26b", 302, f"../{quote(ODD_NAME)}?q=a%26b"),
        ("GET", "/api/v1/nothing", 404, None),
        ("GET", "/v1/metrics", 404, None),
        ("POST", "/nothing", 404, None),
        ("GET", "/v1/traces", 405, None),
        ("GET", "/api/v1/audits/bot/answers", 405, None),
        ("POST", "/metrics", 405, None),
    ],
)
def test_a_redirect_is_relative_and_programs_get_no_page(site, method, path, status, location):
    with closing(HTTPConnection(site.daemon.address)) as connection:
        connection.request(method, path)
        with connection.getresponse() as response:
            assert (response.status, response.getheader("Location")) == (status, location)
            assert b"<html" not in response.read()
