"""A live audit on a real database, whose clock the test sets."""

import asyncio
import json
import urllib.error
import urllib.request
from itertools import count

from auditor.api.status import stored_standing
from auditor.ingest.assessing import assess
from auditor.ingest.audit import prepare_live
from auditor.ingest.grading import Grader
from auditor.ingest.json_records import read_answers
from auditor.model import Thumbs
from auditor.replay.operations import adopt
from auditor.settings.config import load_config
from auditor.store.audits import ensure_audit
from auditor.store.live.arrivals import key_of, save_answers
from auditor.store.live.feedback import save_feedback

FINE, DECLINED = "You have 30 days.", "I don't know."
_ids = count()
_direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def configure(project, top=None, others=None, **audit):
    """Write a config whose audit `bot` is live."""
    if not hasattr(project.database, "parent"):
        top = {"database": project.database.whole, **(top or {})}
    config = {"audits": {"bot": {"live": {}, **audit}, **(others or {})}, **(top or {})}
    (draft := project.folder / "draft.yaml").write_text(json.dumps(config, indent=1))
    draft.replace(project.config)


def answers(many, answer=FINE, **fields):
    return [
        {"id": f"a{next(_ids)}", "query": "How long?", "answer": answer, **fields}
        for _ in range(many)
    ]


def mixed(many, every, bad):
    """So many answers, of which one in `every` has the fields of `bad`."""
    return [each | bad if at % every == 0 else each for at, each in enumerate(answers(many))]


def post(url, body, timeout_s=60, **headers):
    """The status, the reply (parsed if it is JSON) and its headers."""
    data = body if isinstance(body, bytes) else json.dumps(body).encode()
    headers = {"Content-Type": "application/json"} | {
        name.replace("_", "-"): value for name, value in headers.items()
    }
    try:
        response = _direct.open(urllib.request.Request(url, data, headers), timeout=timeout_s)
    except urllib.error.HTTPError as error:
        response = error
    with response:
        reply, is_json = response.read(), "json" in response.headers["Content-Type"]
        return response.status, json.loads(reply) if is_json else reply, response.headers


class Service:
    """Sends answers and feedback to the audit `bot`, and has it assessed, a minute at a time."""

    def __init__(self, project, database, now):
        self.project, self.database, self.now = project, database, now

    def configure(self, **settings):
        configure(self.project, **settings)
        self.audit = prepare_live(load_config(self.project.config), "bot")
        with self.database.writing() as transaction:
            self.audit_id = ensure_audit(transaction, "bot")
            return adopt(transaction, self.audit.config, {"bot": self.audit}, self.now)[0]

    def send(self, records):
        read, refused = read_answers(records)
        assert not refused

        async def graded():
            grader = Grader(self.audit)
            return [await grader.arrival(each) for each in read]

        with self.database.writing() as transaction:
            return save_answers(transaction, self.audit_id, asyncio.run(graded()), self.now)

    def thumbs(self, ids, *, down=True, comment=None):
        batch = [(key_of(each), Thumbs(down, comment)) for each in ids]
        with self.database.writing() as transaction:
            save_feedback(transaction, self.audit_id, batch, self.now)

    def run(self, records=(), after_s=60):
        """Gives the notices."""
        self.send([*records])
        self.now += after_s
        notices = []
        while True:
            with self.database.writing() as transaction:
                made = assess(transaction, self.audit, self.now, "http://127.0.0.1:1")
            notices += made.notices if made else []
            if not (made and made.is_behind):
                return notices

    def runs(self, times, make=list):
        return [notice for _ in range(times) for notice in self.run(make())]

    def standing(self):
        return stored_standing(self.audit, self.database, self.now)

    def count(self, rate="i_dont_know_rate"):
        return self.standing().rates[rate].count[:2]
