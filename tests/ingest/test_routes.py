"""A real daemon's routes for live traffic."""

import base64
import gzip
import json
import socket
import sqlite3
import threading
from contextlib import closing

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from benchmarks.traffic import as_otlp
from tests.daemons import BRISK, Daemon, fetch
from tests.ingest.traffic import DECLINED, answers, configure, post
from tests.support import on_sqlite, public_data, slow_on_postgres, wait_until

pytestmark = pytest.mark.waits

ANSWERS, FEEDBACK = "/api/v1/audits/bot/answers", "/api/v1/audits/bot/feedback"
PROTOBUF = "application/x-protobuf"
SOON_ENDED = BRISK | {
    "auditor.store.live.pieces.QUIET_AFTER_ROOT_S": 1,
    "auditor.store.live.pieces.QUIET_S": 1,
}


def start(project, top=None, others=None, *, listen="127.0.0.1:0", constants=BRISK, **audit):
    configure(project, top, others, schedule="every 1s", **audit)
    return Daemon(project, listen=listen, constants=constants)


def traced(number, answer="Fine.", query="Hello?"):
    fields = {"latency_s": 1, "tokens": 5, "version": "v", "columns": {"plan": "pro"}}
    said = {"query": query, "answer": answer, "session": f"s{number}"}
    return {"id": f"{number:08x}".ljust(32, "a"), **said, **fields}


@slow_on_postgres
def test_answers_and_feedback_page_a_webhook_and_show_in_the_metrics(project, serve):
    hook = serve(lambda _: {})
    notify = {"notify": [{"type": "webhook", "url": hook.url}]}
    daemon = start(project, notify, contracts={"complaint_rate": {"max": 0.02}})
    sent = answers(200, latency_s=0.3) + answers(1)
    status, reply, _ = post(daemon.url + ANSWERS, [*sent, {"id": "x"}, sent[0]])
    assert (status, reply["accepted"], reply["duplicates"]) == (200, 202, 1)
    assert [each["index"] for each in reply["refused"]] == [201]
    thumbs = [{"id": each["id"], "thumbs": "down"} for each in sent[:67]]
    assert post(daemon.url + FEEDBACK, thumbs)[:2] == (200, {"accepted": 67, "refused": []})
    page = wait_until(lambda: hook.seen)[0].body
    assert (page["rate"], page["k"], page["n"]) == ("complaint_rate", 67, 201)
    assert daemon.metric("rate_ratio", rate="complaint_rate") == pytest.approx(1 / 3)
    assert daemon.metric("contract_paging", rate="complaint_rate") == 1
    assert daemon.metric("trials_total", verdict="unjudged") == 201
    assert daemon.metric("trial_latency_seconds_count") == 200
    assert daemon.metric("live_feedback_total", thumbs="down") == 67
    assert daemon.metric("live_refused_records_total") == 1
    assert project.standing("status")["exit"] == 3


@slow_on_postgres
def test_what_got_a_2xx_is_there_after_a_kill(project):
    daemon, accepted = start(project), []

    def send():
        try:
            while post(daemon.url + ANSWERS, batch := answers(20))[0] == 200:
                accepted.extend(each["id"] for each in batch)
        except OSError:
            pass

    senders = [threading.Thread(target=send) for _ in range(3)]
    for each in senders:
        each.start()
    wait_until(lambda: len(accepted) > 500)
    daemon.kill()
    for each in senders:
        each.join()
    stored = [row["id"] for row in project.export()]
    assert len(stored) == len(set(stored))
    assert set(accepted) <= set(stored)


def test_bad_bodies_are_refused_and_say_why(project):
    daemon = start(project)
    url, zipped = daemon.url + ANSWERS, {"Content_Encoding": "gzip"}
    for body, headers, status, words in [
        (b"{oops", {}, 400, "JSON"),
        (b"[" * 100_000, {}, 400, "deep"),
        (b"[" + b"[]," * 3_000_000 + b"[]]", {}, 413, ""),
        (gzip.compress(b" " * 2**27), zipped, 413, "16 MiB"),
        (b"not gzip", zipped, 400, "gzip"),
    ]:
        got, reply, _ = post(url, body, **headers)
        assert (got, words in reply["error"]) == (status, True), reply
    assert post(url, [{"id": 1}])[0] == 400
    assert post(url.replace("/bot/", "/other/"), [])[0] == 404
    assert post(url, gzip.compress(json.dumps(answers(2)).encode()), **zipped)[1]["accepted"] == 2
    status, reply, headers = post(daemon.url + "/v1/traces", b"\xff\xff", Content_Type=PROTOBUF)
    assert (status, headers["Content-Type"], reply[:1]) == (400, PROTOBUF, b"\x12")
    with socket.create_connection(daemon.address.split(":")) as sender:
        head = f"POST {ANSWERS} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {2**30}\r\n\r\n"
        sender.sendall(head.encode())
        assert b" 413 " in sender.recv(100), "before any of the body has come"
    assert len(project.export()) == 2


def test_more_than_the_daemon_can_hold_gets_429_and_later_gets_in(project):
    daemon = start(project, constants=BRISK | {"auditor.web.bodies.BUDGET_BYTES": 100_000})
    with socket.create_connection(daemon.address.split(":")) as slow:
        head = f"POST {ANSWERS} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n["
        slow.sendall(head.encode())
        wait_until(lambda: post(daemon.url + ANSWERS, [])[0] == 429)
        assert post(daemon.url + ANSWERS, answers(1))[2]["Retry-After"] == "2"
    wait_until(lambda: post(daemon.url + ANSWERS, [])[0] == 200)
    assert project.export() == []


@on_sqlite
def test_a_database_that_is_away_gets_503(project):
    daemon = start(project, constants=BRISK | {"auditor.daemon.serve.BUSY_TIMEOUT_S": 0.3})
    batch = answers(3)
    with closing(sqlite3.connect(project.database, isolation_level=None, timeout=30)) as other:
        other.execute("BEGIN IMMEDIATE")
        status, _, headers = post(daemon.url + ANSWERS, batch)
    assert (status, headers["Retry-After"]) == (503, "2")
    assert post(daemon.url + ANSWERS, batch)[1] == {"accepted": 3, "duplicates": 0, "refused": []}


def test_with_no_token_only_a_program_on_this_machine_may_send(project):
    daemon = start(project)
    for headers in (
        {"Origin": "https://example.com", "Content_Type": "text/plain"},
        {"Origin": "null"},
        {"Host": "rebound.example"},
        {"X_Forwarded_For": "203.0.113.7"},
    ):
        for path in (ANSWERS, FEEDBACK, "/v1/traces", "/api/public/scores"):
            assert post(daemon.url + path, answers(1), **headers)[0] == 403
    assert project.export() == []
    assert post(daemon.url + ANSWERS, answers(1), Sec_Fetch_Mode="cors")[0] == 200, "as Node sends"


def test_the_senders_token_is_their_own(project, monkeypatch):
    monkeypatch.setenv("SENDING", "sender-secret")
    (project.folder / "token").write_text("reader-secret")
    daemon = start(
        project, {"ingest": {"token": "${SENDING}"}, "pages": {"token": "${file:token}"}}
    )
    basic = "Basic " + base64.b64encode(b"pk:sender-secret").decode()
    offered = ["", "Bearer reader-secret", "Bearer sender-secret", basic]
    got = [post(daemon.url + ANSWERS, answers(1), Authorization=each)[0] for each in offered]
    assert got == [401, 401, 200, 200]

    def page_with(token, path="/"):
        with socket.create_connection(daemon.address.split(":")) as reader:
            head = (
                f"GET {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n\r\n"
            )
            reader.sendall(head.encode())
            return int(reader.recv(100).split()[1])

    assert (page_with("reader-secret"), page_with("sender-secret")) == (200, 401)
    keys_check = "/api/public/projects"
    assert [page_with(f"{who}-secret", keys_check) for who in ("reader", "sender")] == [401, 200]
    (project.folder / "token").write_text("sender-secret")
    assert page_with("sender-secret") == 503
    assert "secret" not in daemon.log.read_text() + fetch(daemon.url + "/metrics")[1]


def test_traces_go_to_the_audit_of_their_service(project):
    others = {"shop": {"live": {"service": "bikeshop"}, "schedule": "every 1s"}}
    daemon = start(project, None, others)
    body = as_otlp([traced(1), traced(2, DECLINED)])
    assert post(daemon.url + "/v1/traces", body, Content_Type=PROTOBUF)[:2] == (200, b"")
    post(daemon.url + "/v1/traces", body, Content_Type=PROTOBUF)
    other = as_otlp([traced(3)]).replace(b"bikeshop", b"helpdesk")
    post(daemon.url + "/v1/traces", other, Content_Type=PROTOBUF)
    wait_until(lambda: daemon.metric("window_queries", audit="shop", rate="error_rate") == 2)
    assert daemon.metric("window_events", audit="shop", rate="i_dont_know_rate") == 1
    assert [row["session"] for row in project.export()] == ["s3"]


def test_a_service_that_no_audit_takes_is_told_so(project):
    daemon = start(project, live={"service": "helpdesk"})
    status, reply, _ = post(daemon.url + "/v1/traces", as_otlp([traced(1)]), Content_Type=PROTOBUF)
    assert (status, b"No audit takes the service `bikeshop`" in reply) == (200, True)
    assert daemon.events("traffic_refused")


@slow_on_postgres
def test_a_trace_in_pieces_waits_masked_and_one_that_never_ends_counts(project):
    def part(record, which):
        request = ExportTraceServiceRequest.FromString(as_otlp([record]))
        del request.resource_spans[0].scope_spans[0].spans[1 - which]
        return request.SerializeToString()

    checks = {"leak": {"type": "text", "not_regex": r"\S+@\S+"}}
    daemon = start(project, checks=checks, constants=SOON_ENDED)
    whole, endless = traced(1, "Write to ann@example.com."), traced(2)
    for body in (part(whole, 0), part(whole, 1), part(endless, 0)):
        assert post(daemon.url + "/v1/traces", body, Content_Type=PROTOBUF)[0] == 200
    wait_until(lambda: len(project.export()) == 2)
    first, second = project.export()
    assert (first["answer"], first["session"]) == ("Write to [email].", "s1")
    assert [row["checks"]["leak"]["outcome"] for row in (first, second)] == ["fail", "pass"]
    for file in project.folder.glob("auditor.db*"):
        assert b"ann@" not in file.read_bytes()


def test_every_capture_becomes_its_answer_or_names_the_setting(project):
    captures = public_data("README.md").parents[1] / "otlp"
    daemon, with_text = start(project, constants=SOON_ENDED), 0
    for file in sorted(captures.glob("*/*"), reverse=True):
        kind = "application/json" if file.suffix == ".json" else PROTOBUF
        headers = {"Content_Encoding": "gzip"} if file.suffix == ".gz" else {}
        signal = file.name.split(".")[1]
        path = "/api/public/scores" if signal == "scores" else f"/v1/{signal}"
        assert post(daemon.url + path, file.read_bytes(), Content_Type=kind, **headers)[0] == 200
        with_text += signal == "traces" and not file.parent.name.endswith("default")
    wait_until(lambda: daemon.metric("live_window_answers") == with_text)
    rows = project.export()
    assert {(row["query"], row["answer"]) for row in rows} == {
        ("How long do I have to return a bike?", "You have 30 days."),
        ("Where is order A17?", "Order A17 has shipped."),
    }
    assert [row["thumbs"] for row in rows if row["thumbs"]] == ["down"]
    wait_until(lambda: daemon.metric("live_textless_traces_total") >= 2)
    assert "CAPTURE_MESSAGE_CONTENT" in " ".join(daemon.standing()["live"]["notes"])


def test_an_answer_may_bring_its_thumbs_and_its_slice_and_a_score_counts_for_one_audit(project):
    others = {"other": {"live": {}, "schedule": "every 1s"}}
    daemon = start(project, None, others, contracts={"error_rate": {"max": 0.5, "by": "topic"}})
    sent = answers(3, topic="returns", thumbs="down") + answers(2, topic="sizes")
    assert post(daemon.url + ANSWERS, {"answers": sent})[1]["accepted"] == 5
    post(daemon.url + FEEDBACK, [{"id": sent[3]["id"], "thumbs": 0}])
    post(
        daemon.url + "/api/public/scores", {"traceId": sent[4]["id"], "name": "thumbs", "value": 0}
    )
    wait_until(lambda: daemon.metric("window_events", audit="bot", rate="complaint_rate") == 5)
    assert daemon.metric("window_queries", slice="returns") == 3
    counted = (
        daemon.metric("live_feedback_total", audit=a, thumbs="down") for a in ("bot", "other")
    )
    assert [*counted] == [5, 0]
