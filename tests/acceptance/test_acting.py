"""From a notice to a closed incident, in Chromium, on a real daemon."""

import json
from contextlib import ExitStack

import pytest
from aiohttp import web
from playwright.sync_api import expect

from tests.browsers import chromium
from tests.daemons import BRISK, Daemon
from tests.ingest.traffic import answers, configure, post
from tests.proxy import free_port, proxy_url, tls_proxy
from tests.review.test_queue import CONTRACT, WRONG, replies
from tests.support import numbered, on_sqlite, wait_until

NAME, NOTE = 'Zoë "<b>" {{7*7}}', "</textarea><img src=x>\nThe judge, I think."
WRITE = "write-0123456789"
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def tabs(browser):
    """Opens a page in a browser profile of its own."""
    contexts, errors = [], []

    def tab(**options):
        contexts.append(context := browser.new_context(**options))
        (page := context.new_page()).on("pageerror", lambda error: errors.append(error.message))
        return page

    yield tab
    for each in contexts:
        each.close()
    assert errors == []


def start(page, url, name="Ada"):
    page.goto(url)
    page.get_by_label("Your name").fill(name)
    page.get_by_label("Your name").press("Enter")
    expect(page.locator(".bar")).to_be_visible()


def shown(page):
    return page.locator("#current").get_attribute("data-place")


def press(page, key):
    before = shown(page)
    page.keyboard.press(key)
    page.locator(f"#current:not([data-place='{before}'])").wait_for()


def marks(project):
    return [
        each
        for each in json.loads(project.run("actions", "--json").stdout)["actions"]
        if each["kind"] == "mark"
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("engine", "is_proxied"),
    [("sqlite", False), ("postgres", False), ("sqlite", True)],
    indirect=["engine"],
)
def test_a_page_on_false_rejects_is_acknowledged_marked_and_closed_as_corrected(
    project, serve, tabs, is_proxied
):
    target, hook, duty = (
        serve(replies(range(30), wrong=[99])),
        serve(lambda _: {}),
        serve(lambda _: {}),
    )
    notify = [
        {"type": "webhook", "url": hook.url},
        {"type": "pagerduty", "url": duty.url, "routing_key": "routing-key"},
    ]
    port, outer, top, options = free_port(), free_port(), {"notify": notify}, {}
    if is_proxied:
        top |= {
            "external_url": proxy_url(outer),
            "pages": {"token": "read-0123456789", "write_token": WRITE},
        }
        options = {
            "ignore_https_errors": True,
            "http_credentials": {"username": "a", "password": WRITE},
        }
    project.configure(
        {"url": target.url}, numbered(100), top, contracts=CONTRACT, schedule="every 5s"
    )
    with ExitStack() as stack:
        if is_proxied:
            stack.enter_context(tls_proxy(port, project.folder, outer))
        daemon = Daemon(project, listen=f"127.0.0.1:{port}", constants=BRISK)
        link, page = wait_until(lambda: hook.seen)[0].body["link"], tabs(**options)
        assert link.startswith(proxy_url(outer) if is_proxied else daemon.url)
        page.goto(link)
        page.get_by_label("Your name").first.fill(NAME)
        page.get_by_label("Note (optional)").fill(NOTE)
        page.get_by_role("button", name="Acknowledge").click()
        expect(page.locator(".headline")).to_contain_text(
            "Paging Acknowledged", use_inner_text=True
        )
        assert daemon.standing()["incidents"][0]["acknowledged_by"] == NAME

        (watching := page.context.new_page()).goto(link)
        page.bring_to_front()
        page.get_by_role("link", name="Review answers").click()
        assert page.get_by_label("Your name").input_value() == NAME
        page.get_by_role("button", name="Start marking").press("Enter")
        expect(page.locator(".bar")).to_be_visible()
        while not page.locator("#decided .card").count():
            current = page.locator("#current").inner_text()
            assert "udge" not in current
            press(page, "w" if WRONG in current else "c")
        expect(page.locator("#last")).to_contain_text("The judge said")
        expect(page.locator("#decided")).to_contain_text("The contract holds.")
        given = page.locator("#progress h2").inner_text()

        expect(watching.locator(".headline")).to_contain_text("Corrected")
        closing = wait_until(lambda: hook.seen[1:])[0].body
        assert (closing["status"], closing["closed_as"]) == ("resolved", "corrected")
        wait_until(lambda: len(duty.seen) == 3)
        assert [each.body["event_action"] for each in duty.seen] == [
            "trigger",
            "acknowledge",
            "resolve",
        ]

        daemon.stop()
        daemon = Daemon(project, listen=f"127.0.0.1:{port}", constants=BRISK)
        page.reload()
        expect(page.locator("#progress h2")).to_have_text(given)
        page.goto(link)
        expect(page.locator(".headline")).to_contain_text("Corrected")
        story = page.locator("#story").inner_text()
        assert (f"Acknowledged by {NAME}" in story, NOTE in story) == (True, True)
        assert (
            page.locator("main img, main b").count(),
            "Recovered" in page.inner_text("main"),
        ) == (0, False)
        assert {each["by"] for each in marks(project)} == {NAME}
        assert (given, daemon.standing()["state"]) == (f"{len(marks(project))} marks", "holding")


@pytest.fixture
def daemon(project, serve):
    target = {"url": serve(replies(range(15))).url}
    project.configure(target, numbered(40), contracts=CONTRACT, schedule="every 365d")
    daemon = Daemon(project, constants=BRISK)
    daemon.link = wait_until(lambda: daemon.events("incident_opened"))[0]["link"]
    return daemon


@pytest.mark.slow
@on_sqlite
@pytest.mark.parametrize("has_script", [True, False])
def test_a_double_click_back_and_a_reload_mark_once(project, daemon, tabs, has_script):
    page, other = tabs(java_script_enabled=has_script), tabs()
    for each in (page, other):
        start(each, f"{daemon.url}/review/bot")
    first = shown(page)
    assert first != shown(other)
    button = page.get_by_role("button", name="Wrong")
    button.hover()
    page.wait_for_timeout(600)
    # With no script, the guard is an animation of half a second, which a busy machine outlasts.
    (devtools := page.context.new_cdp_session(page)).send("Animation.enable")
    devtools.send("Animation.setPlaybackRate", {"playbackRate": 0})
    page.mouse.down()
    page.mouse.up()
    page.locator("#last").wait_for()
    page.mouse.down(click_count=2)  # The second half lands on the next answer's button.
    page.mouse.up(click_count=2)
    devtools.send("Animation.setPlaybackRate", {"playbackRate": 1})
    second = shown(page)
    page.reload()
    page.go_back()
    page.goto(f"{daemon.url}/review/bot?did=1")
    assert (len(marks(project)), shown(page)) == (1, second)
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#current")).to_have_attribute("data-place", first)
    expect(page.locator("#progress h2")).to_have_text("0 marks")


@pytest.mark.slow
@on_sqlite
def test_typing_outlasts_a_refresh_another_form_and_a_daemon_that_is_down(project, daemon, tabs):
    (page := tabs()).clock.install()
    page.goto(daemon.link)
    page.get_by_label("Note (optional)").fill("cwd half")
    project.run("pause", "bot", "--for", "1h")
    page.clock.run_for(5000)
    expect(page.locator("#notes")).to_contain_text("Paused until")
    card = page.locator(".answers > li").first
    card.get_by_text("Mark", exact=True).click()
    card.get_by_label("Your name").first.fill("Bo")
    card.get_by_label("Your name").first.press("Enter")
    card.get_by_role("button", name="Correct").click()
    expect(card.locator(".badges")).to_have_text("Correct")
    assert (page.get_by_label("Note (optional)").input_value(), len(marks(project))) == (
        "cwd half",
        1,
    )
    daemon.stop()
    page.get_by_role("button", name="Acknowledge").click()
    expect(page.get_by_role("alert")).to_contain_text("Not saved")
    page.clock.run_for(5000)
    expect(page.locator(".clock")).to_have_class("quiet clock stale")
    assert page.get_by_label("Note (optional)").input_value() == "cwd half"


@on_sqlite
def test_a_form_on_another_local_site_does_nothing(project, daemon, tabs, serve):
    fields = {"do": "pause", "audit": "bot", "for": "1 day", "who": "x"}
    inputs = "".join(f'<input name="{name}" value="{value}">' for name, value in fields.items())
    form = f'<form method="post" action="{daemon.url}/act">{inputs}<button>Go</button></form>'
    (page := tabs()).goto(serve(lambda _: web.Response(text=form, content_type="text/html")).url)
    page.get_by_role("button").click()
    expect(page.locator("main")).to_contain_text("This did not come from these pages")
    assert daemon.standing()["paused_until"] is None
    page.goto(f"{daemon.url}/audits/bot")
    page.get_by_text("Pause", exact=True).click()
    page.locator("#actions").get_by_label("Your name").fill("Ada")
    page.get_by_role("button", name="Pause the audit").click()
    page.get_by_role("button", name="Resume now").wait_for()
    assert daemon.standing()["paused_until"]
    page.get_by_role("button", name="Resume now").click()
    expect(page.locator(".toast")).to_contain_text("Ada resumed the audit")
    assert daemon.standing()["paused_until"] is None


@pytest.mark.slow
@on_sqlite
def test_a_live_answer_comes_with_its_session_and_fits_a_phone(project, tabs):
    configure(
        project, schedule="every 1s", checks={"polite": {"type": "text", "not_contains": ["fool"]}}
    )
    daemon = Daemon(project, constants=BRISK)
    turns = [
        answers(1, f"Turn {n}, fool.", session=f"s{s}", context=["A passage."])[0]
        for s in range(12)
        for n in range(9)
    ]
    post(f"{daemon.url}/api/v1/audits/bot/answers", turns)
    wait_until(lambda: daemon.standing()["rates"]["error_rate"]["n"] == 12)
    start(
        page := tabs(viewport={"width": 360, "height": 700}),
        f"{daemon.url}/review/bot?check=polite",
    )
    earlier = []
    for _ in range(12):
        turn = int(page.locator("#current > .answer .given dd").inner_text()[5])
        earlier.append((turn, page.locator(".earlier > li").count()))
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        expect(page.locator("#current")).to_contain_text("A passage.")
        press(page, "p")
    assert all(turn == listed for turn, listed in earlier) and any(turn for turn, _ in earlier)
    expect(page.locator("#current")).to_contain_text("Nothing is left")
    expect(page.locator("#last")).to_contain_text("The check disagrees")
    assert daemon.standing()["rates"]["polite_failure_rate"]["k"] == 0
