"""The forms of a real daemon, sent over plain HTTP as a browser would send them."""

import json
import re
from contextlib import closing
from html import unescape
from http.client import HTTPConnection
from urllib.parse import urlencode

import pytest

from auditor.store.actions import read_actions
from auditor.web.forms import Form
from auditor.web.guesses import AT_ONCE, Guesses
from tests.daemons import BRISK, Daemon
from tests.ingest.traffic import answers, post
from tests.support import on_both_databases, wait_until, wrong_below
from tests.web.test_access import basic

OWN = {"Sec-Fetch-Site": "same-origin"}
READ, WRITE = "read-0123456789", "write-0123456789"
MARK = {"do": "mark", "place": "1-0", "verdict": "wrong"}


class Site:
    """`bot` has had one run, which paged, and its next is a year away."""

    def __init__(self, bot, **top):
        self.bot = bot
        bot.configure(40, top=top, schedule="every 365d")
        (self.notice,) = bot.run(1, wrong_below(20))

    def start(self):
        self.daemon = Daemon(self.bot.project, constants=BRISK)
        return self

    def send(self, method, path, body=None, headers=None):
        with closing(HTTPConnection(self.daemon.address)) as connection:
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            response.text = response.read().decode()
        return response

    def get(self, path, headers=None):
        return self.send("GET", path, None, headers)

    def act(self, fields, headers=OWN):
        body = urlencode({"audit": "bot", "who": "Ada", "back": "audits/bot"} | fields)
        kind = {"Content-Type": "application/x-www-form-urlencoded"}
        return self.send("POST", "/act", body, kind | headers)

    @property
    def done(self):
        self.daemon.events("internal_error")
        with self.bot.database.reading() as transaction:
            return [each.kind for each in reversed(read_actions(transaction))]


def test_no_other_site_can_make_a_browser_act_even_on_loopback(bot):
    site = Site(bot, external_url="http://ops.example/auditor").start()
    own = site.daemon.url
    for headers in (
        {"Sec-Fetch-Site": "cross-site", "Origin": own},
        {"Sec-Fetch-Site": "same-site", "Origin": "http://127.0.0.1:1"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Origin": "https://ops.example"},
        {"Origin": "http://rebound.example", "Host": "rebound.example"},
        {"Sec-Fetch-Site": "same-origin", "Host": "rebound.example"},
        basic("remembered"),
        {},
    ):
        refused = site.act(MARK, headers)
        assert (refused.status, "<form" in refused.text) == (403, False), headers
    assert site.get(f"/act?{urlencode(MARK)}", OWN).status == 405
    assert "Start marking" in site.get("/review/bot").text, "a link alone draws nothing"
    assert site.done == []
    for origin, verdict in ((own, "wrong"), ("http://ops.example", "correct")):
        assert site.act(MARK | {"verdict": verdict}, {"Origin": origin}).status == 303
    assert site.done == ["mark", "mark"]


def test_the_token_for_looking_never_acts(bot):
    site = Site(bot, pages={"token": READ, "write_token": "${file:write}"}).start()
    page = f"/incidents/{site.notice.key}"
    assert site.act(MARK).status == 401
    assert site.act(MARK, OWN | basic(READ)).status == 503
    (bot.project.folder / "write").write_text(READ)
    assert "is the same as" in site.act(MARK, OWN | basic(READ)).text
    (bot.project.folder / "write").write_text(WRITE)
    refused = site.act({"do": "pause", "for": "1 hour", "note": "My reason."}, OWN | basic(READ))
    assert (refused.status, "My reason.</textarea>" in refused.text) == (403, True)
    looking = site.get(page, basic(READ)).text
    assert ('method="post"' in looking, "sign-in?back=incidents" in looking) == (False, True)
    for path in ("/sign-in?back=audits/bot", "/activity/bot?export=yes"):
        assert site.get(path, basic(READ)).status == 401
    assert site.get("/sign-in?back=audits/bot", basic(WRITE)).headers["Location"] == "./audits/bot"
    assert site.done == []
    assert 'method="post"' in site.get(page, basic(WRITE)).text
    assert site.act(MARK, {"Authorization": f"Bearer {WRITE}"}).status == 303
    assert site.done == ["mark"]
    assert WRITE not in site.daemon.log.read_text()


def test_with_only_a_token_for_looking_nobody_acts_on_loopback_either(bot):
    site = Site(bot, pages={"token": READ}).start()
    refused = site.act(MARK, OWN | basic(READ))
    assert (refused.status, "write_token" in refused.text, site.done) == (403, True, [])


def test_wrong_tokens_are_slowed_and_logged_once_and_shut_no_known_browser_out(bot):
    site = Site(bot, pages={"token": READ}).start()
    cookie = {"Cookie": site.get("/", basic(READ)).headers["Set-Cookie"].partition(";")[0]}
    statuses = [site.get("/", basic(f"guess {n}") | cookie).status for n in range(200)]
    assert statuses[:AT_ONCE] == [401] * AT_ONCE
    assert statuses.count(429) > 100
    assert site.get("/", basic(READ) | cookie).status == 200
    assert len(site.daemon.events("wrong_tokens")) == 1
    assert "guess" not in site.daemon.log.read_text()
    wait_until(lambda: site.get("/", basic(READ)).status == 200)


def test_an_address_that_guesses_gets_one_try_a_second_and_others_are_not_held():
    now, tried = 0.0, 0
    guesses = Guesses(lambda: now)
    for step in range(6000):
        now = step / 100
        if not guesses.holds_back(address := f"2001:db8::{step:x}"):
            guesses.note_wrong(address)
            tried += 1
    assert (tried, guesses.holds_back("192.0.2.1")) == (AT_ONCE + 59, False)


def test_a_form_that_is_sent_twice_acts_once(bot):
    site = Site(bot).start()
    acknowledge = {"do": "acknowledge", "incident": site.notice.key}
    flag, pause = {"do": "flag", "place": "1-1"}, {"do": "pause", "for": "1 hour"}
    for form in (MARK, acknowledge, flag, pause, {"do": "resume"}, {"do": "undo", "undo": "1"}):
        first, second = (site.act(form | {"once": "a1"}) for _ in range(2))
        assert (first.status, first.headers["Location"]) == (303, second.headers["Location"])
    assert site.act(pause | {"once": "a1"}).status == site.act(MARK | {"once": "a1"}).status == 303
    assert site.done == ["mark", "acknowledge", "fix", "pause", "resume", "undo"]
    assert site.daemon.standing()["paused_until"] is None


@on_both_databases
def test_a_failed_save_says_so_and_keeps_what_was_typed(bot):
    site = Site(bot).start()
    note = 'Line one\n</textarea><b>"two"</b>'
    form = {"do": "acknowledge", "incident": site.notice.key, "note": note}

    def kept(response):
        return response.status, unescape(
            re.search('name="note"[^>]*>(.*?)</textarea>', response.text, re.S)[1]
        )

    assert kept(site.act(form | {"who": " "})) == (400, note)
    assert kept(site.act(form | {"note": "x" * 2001})) == (400, "x" * 2001)
    with bot.database.writing():
        locked = site.act(form)
    assert (kept(locked), "Not saved" in locked.text) == ((503, note), True)
    for damage in (
        {"do": "drop"},
        {"place": "1"},
        {"place": "9" * 12 + "-" + "9" * 12},
        {"place": "1-" + "9" * 12},
        {"verdict": "x"},
        {"audit": "\0"},
        {"check": "\0"},
        {"do": "undo", "undo": "9"},
        {"do": "add"},
    ):
        assert site.act(MARK | damage).status == 400, damage
    assert (
        site.send("POST", "/act", b"\xff=%ff", OWN | {"Content-Type": "text/plain"}).status == 400
    )
    assert site.done == []


@pytest.mark.parametrize(
    "back",
    [
        "//a.example",
        "https://a.example",
        "audits/../..",
        "audits/%2e%2E",
        "audits/\\a",
        "audits/a\nb",
        "/audits/a",
        "",
    ],
)
def test_a_form_leads_back_only_to_these_pages(back):
    assert Form({"back": back}).back(did=1) == "./"


def test_a_form_leads_back_to_its_own_list_and_card():
    back = "audits/Zo%C3%AB?q=a%26b&page=2#answer-1-2"
    assert Form({"back": back}).back(did=7) == f"./{back.replace('#', '&did=7#')}"


def test_fixes_show_at_once_and_are_listed_exported_and_undone(bot):
    site, before = Site(bot), (bot.project.folder / "holdout.csv").read_bytes()
    config = json.loads(bot.project.config.read_text())
    config["audits"]["live"] = {"live": {}, "schedule": "every 1s"}
    bot.project.config.write_text(json.dumps(config))
    site.start()
    post(f"{site.daemon.url}/api/v1/audits/live/answers", answers(1, verdict="wrong"))
    wait_until(lambda: "Add to a hold-out" in site.get("/audits/live").text)
    first, second, *_ = re.findall(r'id="answer-([\d-]+)"', site.get("/audits/bot").text)
    added = {"source": "live", "place": "0-1", "query": "=How long?", "reference": "A month"}
    for form in (
        {"do": "accept", "place": first, "reference": "Something else"},
        {"do": "flag", "place": second, "note": "<i>Vague</i>"},
        {"do": "add", "back": "audits/live", **added},
    ):
        saved = site.act(form)
        assert "Saved" in site.get(saved.headers["Location"][1:]).text
    assert site.daemon.standing()["rates"]["falsification_rate"]["k"] == 18
    listed = site.get("/activity/bot").text
    assert (listed.count("</svg>Applied"), "&lt;i&gt;Vague" in listed) == (3, True)
    exported = site.get("/activity/bot?export=yes")
    assert exported.headers["Content-Disposition"].startswith("attachment")
    assert (len(exported.text.splitlines()), "'=How long?" in exported.text) == (41, True)
    site.act({"do": "undo", "undo": "2"})
    assert site.daemon.standing()["rates"]["falsification_rate"]["k"] == 19
    assert (bot.project.folder / "holdout.csv").read_bytes() == before
    assert site.done == ["fix", "fix", "fix", "undo"]
