"""A service that sends its live traffic to whichever replica is up, and knows what it has sent."""

import json
import os
import random
import threading
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from http.client import HTTPException
from uuid import uuid4

from auditor.store.live.pieces import QUIET_AFTER_ROOT_S
from tests.ingest import otlp_requests as otlp
from tests.ingest.traffic import DECLINED, FINE, post

AUDIT, WINDOW_S = "live", 180
DECLINES, COMPLAINTS, FAILURES = "i_dont_know_rate", "complaint_rate", "own_failure_rate"
PASSAGE = "Bikes can be returned within 30 days."
CHECK = """\
import os

def check(seen):
    return not seen["query"].endswith("!"), os.environ["NAME_TOKEN"]
"""
"""Its reason names the process that ran it."""

_RETRIED = 429, 502, 503, 504
_TIMEOUT_S, _SHUN_S = 10, 2
_LOST_REPLIES = 0.15


def live_audit(schedule):
    bound = {"max": 0.2, "confirm_runs": 1}
    return {
        "live": {"feedback_delay": "1s"},
        "schedule": schedule,
        "window": f"{WINDOW_S}s",
        "sample": 60,
        "checks": {"own": {"type": "python", "function": "own_check:check", "timeout": "2m"}},
        "contracts": dict.fromkeys((DECLINES, COMPLAINTS, FAILURES), bound)
        | {"error_rate": {"max": 0.5, "by": "plan"}},
    }


@dataclass
class Regression:
    began_at: float
    mended_at: float | None = None


@dataclass
class Sent:
    id: str
    session: str | None
    plan: str
    declines: bool
    complains: bool
    fails: bool
    trace_began_at: float | None = None
    accepted_at: float | None = None
    thumbs: str | None = None
    """The last that got a 2xx."""

    @property
    def is_overdue(self):
        """Its trace took so long to send that a daemon may have stopped waiting for the rest."""
        began_at, ended_at = self.trace_began_at, self.accepted_at or time.time()
        return bool(began_at) and ended_at - began_at > QUIET_AFTER_ROOT_S

    @property
    def query(self):
        return "How long!" if self.fails else "How long?"

    @property
    def answer(self):
        return DECLINED if self.declines else FINE

    @property
    def response_id(self):
        return f"reply-{self.id}"


class Senders:
    """Each rate is bad until that is paged, good until the page is resolved, and so on."""

    def __init__(self):
        self.token = uuid4().hex
        self.sent = []
        self.regressions = {r: [Regression(time.time())] for r in (DECLINES, COMPLAINTS, FAILURES)}
        self.breaks_again = True
        self.pause_s = 0.5
        """The mean time between a sender's batches."""
        self.thumbs_accepted, self.thumbs_tried = Counter(), Counter()
        self.retries = 0
        self.refusals = []
        """The replies after which a client would drop its data."""
        self._members, self._shunned_until = {}, {}
        self._threads, self._lock = [], threading.Lock()
        self._finish, self._abandon = threading.Event(), threading.Event()

    def hear(self, rate, status):
        own = self.regressions.get(rate, [])
        if own and status == "firing":
            own[-1].mended_at = own[-1].mended_at or time.time()
        elif own and self.breaks_again:
            own.append(Regression(time.time()))

    def start(self, members):
        self._members = members
        for send, size in ((self._send_json, 9), (self._send_traces, 6)):
            self._threads.append(threading.Thread(target=self._keep_sending, args=(send, size)))
            self._threads[-1].start()

    def finish(self):
        """Ends once all that was begun has been accepted. Says whether it has."""
        self._finish.set()
        return not any(thread.is_alive() for thread in self._threads)

    def close(self):
        self._finish.set()
        self._abandon.set()
        for thread in self._threads:
            thread.join()

    def _keep_sending(self, send, size):
        chance, session = random.Random(size), None
        with suppress(InterruptedError):
            while not self._finish.wait(chance.uniform(0, 2 * self.pause_s)):
                # One session lies within a batch, and one goes on in the next.
                own, last, session = uuid4().hex, session, uuid4().hex
                sessions = [last, own, own, *[None] * (size - 4), session]
                self.sent += (batch := [self._make(*each) for each in enumerate(sessions)])
                if is_early := chance.random() < 0.3:
                    self._send_feedback(batch, chance)
                send(batch, chance)
                for each in batch:
                    each.accepted_at = time.time()
                if not is_early:
                    self._send_feedback(batch, chance)

    def _make(self, place, session):
        """Two in three are bad in a regression. If all were, it could pass for a second one."""
        bad = (place % 3 > 0 and not own[-1].mended_at for own in self.regressions.values())
        return Sent(uuid4().hex, session, ("free", "pro")[place % 2], *bad)

    def _send_json(self, batch, chance):
        records = [
            {
                **{name: getattr(each, name) for name in ("id", "query", "answer", "session")},
                "response_id": each.response_id,
                "context": [PASSAGE],
                "columns": {"plan": each.plan},
            }
            for each in batch
        ]
        self._deliver(f"/api/v1/audits/{AUDIT}/answers", json.dumps(records).encode(), chance)

    def _send_traces(self, batch, chance):
        """Children come before their root, and the text comes as logs at any time."""
        children, roots, logs = zip(*map(_trace, batch), strict=True)
        requests = [("traces", [span for each in children for span in each]), ("traces", roots)]
        requests.insert(chance.randrange(3), ("logs", logs))
        for each in batch:
            each.trace_began_at = time.time()
        for signal, records in requests:
            is_json = chance.random() < 0.5
            body = otlp.request(records, is_json=is_json, is_logs=signal == "logs")
            kind = "application/json" if is_json else "application/x-protobuf"
            self._deliver(f"/v1/{signal}", body, chance, kind)

    def _send_feedback(self, batch, chance):
        """Some of those who complain have given a thumb up first."""
        complaining = [each for each in batch if each.complains]
        # A request that timed out may yet be stored, after its successor: nobody can order those.
        if self._send_thumbs(batch[:2], "up", chance):
            self._send_thumbs(complaining, "down", chance)
        else:
            self._send_thumbs([e for e in complaining if e not in batch[:2]], "down", chance)

    def _send_thumbs(self, batch, thumbs, chance):
        if not batch:
            return True
        records = [{"id": chance.choice([e.id, e.response_id]), "thumbs": thumbs} for e in batch]
        path, body = f"/api/v1/audits/{AUDIT}/feedback", json.dumps(records).encode()
        accepted, tried = self._deliver(path, body, chance)
        with self._lock:
            self.thumbs_accepted[thumbs] += accepted * len(batch)
            self.thumbs_tried[thumbs] += tried * len(batch)
        for each in batch:
            each.thumbs = thumbs
        return accepted == tried

    def _deliver(self, path, body, chance, kind="application/json"):
        """Posts until a 2xx, and at times again as if that was lost. Counts 2xx and attempts."""
        accepted = tried = 0
        while not accepted or chance.random() < _LOST_REPLIES:
            if self._abandon.is_set():
                raise InterruptedError
            if not (urls := self._replicas()):
                time.sleep(0.2)
                continue
            url, tried = chance.choice(urls), tried + 1
            headers = {"Content_Type": kind, "Authorization": f"Bearer {self.token}"}
            try:
                status, reply, _ = post(url + path, body, timeout_s=_TIMEOUT_S, **headers)
            except (OSError, HTTPException):
                status, reply = 503, None
            if status in _RETRIED:
                self._shunned_until[url] = time.monotonic() + _SHUN_S
                self.retries += 1
                continue
            # OTLP's reply to a request that was taken whole is empty.
            if status != 200 or (reply and ("/api/" not in path or reply["refused"])):
                self.refusals.append(f"{status} {reply}")
            accepted += 1
        return accepted, tried

    def _replicas(self):
        """Those that listen, and have not just failed. A dead one's port is no longer ours."""
        urls = []
        for name, member in [*self._members.items()]:
            with suppress(ProcessLookupError, IndexError, AssertionError):
                os.kill(member.process.pid, 0)
                urls += [member.url] if name.startswith("daemon") else []
        return [url for url in urls if self._shunned_until.get(url, 0) < time.monotonic()]


def _trace(sent):
    """Gives the children of its root, the root, and the log event that has its text."""
    own = {"traceId": sent.id}
    root, call, search = (int(sent.id[:12], 16) * 4 + number for number in (1, 2, 3))
    found = {"openinference.span.kind": "RETRIEVER"}
    found |= {"retrieval.documents.0.document.content": PASSAGE}
    about = {"plan": sent.plan} | ({"session.id": sent.session} if sent.session else {})
    text = otlp.chat(sent.query, sent.answer, id=sent.response_id)
    return (
        [
            otlp.span(search, found, root, (1, 2), **own),
            otlp.span(call, otlp.chat(None, None, id=sent.response_id), root, (2, 3), **own),
        ],
        otlp.span(root, about, during=(0, 4), **own),
        otlp.log("gen_ai.client.inference.operation.details", text, number=call, **own),
    )
