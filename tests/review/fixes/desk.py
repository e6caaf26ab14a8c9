"""Someone who fixes the hold-out of the audit `faq`, beside the live audit `bot`."""

import time

from auditor.model import Observation, Place, Reply, Result, RunStatus, RunSummary, Trial, Verdict
from auditor.replay.audit import prepare
from auditor.replay.fixing import as_fixed
from auditor.review import fixes
from auditor.settings.config import load_config
from auditor.store import runs
from auditor.store.actions import Actor, find_action, record_undoing
from auditor.store.live.arrivals import last_number
from auditor.store.trials import save_trials
from tests.ingest.traffic import answers
from tests.support import numbered


class Desk:
    def __init__(self, service, url):
        self.service, self.url = service, url
        self.project, self.database = service.project, service.database

    def configure(self, rows=None, holdout="holdout.csv", body=None, more=None, top=None, **faq):
        """`rows` may be their number, or the file's text or bytes."""
        self.path = self.project.folder / (holdout if isinstance(holdout, str) else holdout["path"])
        if isinstance(rows, str | bytes):
            self.path.write_bytes(rows.encode() if isinstance(rows, str) else rows)
        elif rows:
            self.project.write_holdout(
                numbered(rows) if isinstance(rows, int) else rows, self.path.name
            )
        body = {"question": "{{query}}", **(body or {})}
        target = {"type": "http", "url": self.url, "body": body}
        faq = {"holdout": holdout, "target": target, "judge": "match", **faq}
        others = {"faq": faq} | {name: faq | own for name, own in (more or {}).items()}
        self.service.configure(top=top, others=others)
        self.reload()

    def reload(self):
        self.audit = prepare(load_config(self.project.config), "faq")

    @property
    def fixed(self):
        with self.database.reading() as transaction:
            return as_fixed(transaction, self.audit)

    def row(self, id_):
        return next((each for each in self.fixed.holdout if each.id == id_), None)

    def trial(self, query, answer="Something else."):
        """Stores a wrong answer to a row, which may be named by its id, and gives its place."""
        query = self.row(query) if isinstance(query, str) else query
        trial = Trial(0, Observation(query, Reply(answer), 1, 0), Result(Verdict.WRONG))
        with self.database.writing() as transaction:
            setup, now = self.audit.ensure_setup(transaction), time.time()
            run = runs.start_run(transaction, setup, seed=0, now=now, judge=self.audit.judge_key)
            save_trials(transaction, run, [trial])
            runs.end_run(transaction, run, RunSummary(RunStatus.FINISHED, now, 1, 0, 1, 0))
        return Place(run.id, 0)

    def accept(self, row, reference, **options):
        return self._do(fixes.accept, self._place(row), reference, **options)

    def flag(self, row):
        return self._do(fixes.flag, self._place(row))

    def add(self, query, reference="A year.", *, answerable=True, **fields):
        self.service.send(answers(1, **{"query": query} | fields))
        with self.database.reading() as transaction:
            number = last_number(transaction, self.service.audit_id)
        given = self.service.audit, number, query, reference
        return self._do(fixes.add_query, *given, answerable=answerable)

    def undo(self, id_):
        with self.database.writing() as transaction:
            record_undoing(transaction, find_action(transaction, id=id_), Actor("Bo", time.time()))

    def listed(self):
        """Oldest first."""
        with self.database.reading() as transaction:
            return fixes.list_fixes(transaction, self.audit)[::-1]

    def states(self):
        return [str(each.state) for each in self.listed()]

    def export(self):
        with self.database.reading() as transaction:
            return fixes.export_fixed(transaction, self.audit)[1]

    def put_in_place(self):
        self.path.write_bytes(data := self.export())
        self.reload()
        return data

    def _place(self, row):
        return row if isinstance(row, Place) else self.trial(row)

    def _do(self, fix, *given, **options):
        with self.database.writing() as transaction:
            return fix(transaction, self.audit, *given, Actor("Ann", time.time(), "Why"), **options)
