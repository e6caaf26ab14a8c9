from base64 import b64encode
from http.client import HTTPConnection

import pytest

from auditor.model import BLINDNESS
from auditor.monitor.pager import Pager
from auditor.replay.audit import prepare
from auditor.settings.address import Address
from auditor.settings.config import load_config
from auditor.store.audits import ensure_audit
from auditor.web.access import refusal
from tests.daemons import Daemon
from tests.support import numbered, right, wait_until

TOKEN = "sésame:0123456789"
LOCAL = {"Host": "127.0.0.1:19687"}


def basic(password):
    return {"Authorization": "Basic " + b64encode(f"anyone:{password}".encode()).decode()}


@pytest.fixture
def config(project, dead_url):
    def load(**top):
        project.configure({"url": dead_url}, numbered(1), top)
        return load_config(project.config)

    return load


def status(config, headers, hosts=("127.0.0.1",), **options):
    refused = refusal(config, [Address(host, 19687) for host in hosts], headers, **options)
    return refused.status if refused else 200


@pytest.mark.parametrize("hosts", [["0.0.0.0"], ["::"], ["192.0.2.7"], ["::1", "192.0.2.7"], []])
def test_beyond_loopback_the_pages_need_a_token(config, hosts):
    assert status(config(), LOCAL, hosts) == 403
    guarded = config(pages={"token": TOKEN})
    assert status(guarded, LOCAL, hosts) == 401
    assert status(guarded, {"Host": "auditor.example"} | basic(TOKEN), hosts) == 200


def test_only_the_whole_token_opens_them_on_loopback_too(config):
    guarded = config(pages={"token": TOKEN})
    assert status(guarded, {"Authorization": f"bearer {TOKEN}"}) == 200
    for header in ("", "Bearer", f"Bearer {TOKEN[:-1]}", f"Digest {TOKEN}", "Basic é", "Basic QQ"):
        assert status(guarded, LOCAL | {"Authorization": header}) == 401
    assert status(guarded, basic(TOKEN + "x")) == 401


def test_a_token_that_is_unset_or_empty_closes_them(config, monkeypatch):
    guarded = config(pages={"token": "${PAGES_TEST_TOKEN}"})
    assert status(guarded, LOCAL) == 503
    monkeypatch.setenv("PAGES_TEST_TOKEN", " ")
    assert status(guarded, LOCAL | basic("")) == 503


@pytest.mark.parametrize("off", [False, {"enabled": False, "token": TOKEN}])
def test_they_can_be_turned_off(config, off):
    assert status(config(pages=off), LOCAL | basic(TOKEN)) == 404


def test_with_no_token_only_a_loopback_name_is_answered(config):
    plain = config()
    for host in ("localhost", "LOCALHOST:8000", "127.0.0.1:1", "[::1]:19687"):
        assert status(plain, {"Host": host}) == 200
    for host in ("", "a.example", "localhost.a.example", "127.0.0.1.a.example", "a@localhost", "["):
        assert status(plain, {"Host": host}) == 403


def test_with_no_token_a_proxy_is_refused(config):
    proxied = config(external_url="http://localhost:8080/auditor")
    for name in ("Forwarded", "X-Forwarded-For", "x-forwarded-proto", "X-Real-IP", "Via"):
        assert status(proxied, LOCAL | {name: "x"}) == 403
    assert status(proxied, LOCAL, old_http=True) == 403
    assert status(proxied, {"Host": "localhost:8080"}) == 403
    assert status(proxied, LOCAL) == 200


@pytest.mark.parametrize(
    ("top", "base", "to_page"),
    [
        ({}, "http://127.0.0.1:1", True),
        ({"pages": False}, "http://127.0.0.1:1", False),
        ({"external_url": "https://box.example"}, "https://box.example", True),
        ({"pages": {"token": TOKEN}}, "https://box.example/prefix", True),
    ],
)
def test_a_notice_links_to_its_page_unless_the_pages_are_off(bot, config, top, base, to_page):
    terms = prepare(config(**top), "bot").terms
    with bot.database.writing() as transaction:
        pager = Pager(transaction, terms, ensure_audit(transaction, "bot"), base, 1)
        pager.open(BLINDNESS, (), summary="s", reason="r")
    (notice,) = pager.notices
    path = f"/incidents/{notice.key}" if to_page else "/api/v1/status?audit=bot"
    assert notice.link == base + path


def test_the_daemon_guards_every_page_and_nothing_else(project, serve):
    target = {"url": serve(right).url}
    project.configure(target, numbered(3))
    daemon = Daemon(project)

    def get(path, **headers):
        connection = HTTPConnection(daemon.address)
        connection.request("GET", path, headers=headers)
        with connection.getresponse() as response:
            response.text = response.read().decode()
        connection.close()
        return response

    paths = ("/", "/audits/bot", "/audits/none", "/incidents/none")
    assert [get(path).status for path in paths] == [200, 200, 404, 404]
    assert {get(path, Host="a.example").status for path in paths} == {403}
    assert "AUDITOR_PAGES_TOKEN" in get("/", Forwarded="for=x").text
    headers = get("/").headers
    assert headers["Content-Security-Policy"].startswith("default-src 'none'")
    assert (headers["Cache-Control"], headers["Referrer-Policy"]) == ("no-store", "same-origin")
    assert headers["X-Content-Type-Options"] == "nosniff"

    project.configure(target, top={"pages": {"token": "${file:token}"}})
    assert "pages.token" in wait_until(lambda: daemon.events("pages_off"))[0]["message"]
    assert project.standing("status")["name"] == "bot"
    for token in ("first-0123456789", "second-0123456789"):
        (project.folder / "token").write_text(token + "\n")
        assert get("/audits/bot", Authorization=f"Bearer {token}").status == 200
    assert {get(path, **basic("first-0123456789")).status for path in paths} == {401}
    assert get("/").headers["WWW-Authenticate"].startswith("Basic")
    for path in ("/metrics", "/healthz", "/readyz", "/api/v1/status"):
        assert get(path, Host="a.example").status == 200
    assert "0123456789" not in daemon.log.read_text()
