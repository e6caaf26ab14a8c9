"""What must hold of live traffic after any fault: the tables against what the senders know."""

import json
from collections import Counter, defaultdict
from typing import NamedTuple

from auditor.ingest.ledger import Ledger
from auditor.store.live.arrivals import key_of
from auditor.store.live.counting import outcome_of
from tests.faults.senders import AUDIT, PASSAGE, WINDOW_S

_OWN = f"audit_id = (SELECT id FROM audits WHERE name = '{AUDIT}')"
_QUERIES = (
    """SELECT number, key, session, received_at, counted, verdict, complained, sampled, slices,
    said, reasons FROM answers LEFT JOIN answer_texts USING (audit_id, number) ORDER BY number""",
    f"SELECT ledger FROM audits WHERE name = '{AUDIT}'",
    f"SELECT name, value FROM totals WHERE {_OWN}",
    f"SELECT first_answer, trials FROM runs WHERE {_OWN} ORDER BY id",
    "SELECT id, value FROM slice_values",
    f"SELECT rate, key, opened_at, closed_at FROM incidents WHERE {_OWN} ORDER BY opened_at",
)


class Row(NamedTuple):
    number: int
    key: int
    session: int | None
    received_at: float
    counted: bool
    verdict: str
    complained: bool | None
    sampled: str | None
    slices: str | None
    said: str | None
    reasons: str | None

    @property
    def slice_id(self):
        return int((self.slices or "0").strip(","))


class LiveChecker:
    """`require(violation, holds)` is told of each check."""

    def __init__(self, cluster, require):
        self._cluster, self._senders, self._require = cluster, cluster.senders, require
        self.answers = 0
        self.checked_by = Counter()
        """The answers that each kind of process has given the costly check."""

    def look(self, *, is_last=False):
        due = (each for each in [*self._senders.sent] if is_last or not each.is_overdue)
        accepted = {key_of(each.id) for each in due if each.accepted_at}
        rows, [[ledger]], totals, runs, slices, incidents = self._cluster.read(*_QUERIES)
        rows, ledger, totals = [*map(Row._make, rows)], Ledger.from_json(ledger), dict(totals)
        sent = {key_of(each.id): each for each in [*self._senders.sent]}
        keys, self.answers = {row.key for row in rows}, len(rows)
        self._require("an accepted answer was lost", accepted <= keys)
        self._require("an answer was stored twice", len(keys) == len(rows) and keys <= sent.keys())
        self._require("a sender was refused for good", not self._senders.refusals)
        pairs, plans = [(row, sent[row.key]) for row in rows if row.key in sent], dict(slices)
        self._check_answers(pairs, plans)
        self._check_counters(pairs, totals, runs, ledger)
        self._check_sessions(rows, ledger)
        self._check_window(pairs, plans, ledger)
        if is_last:
            self._check_feedback(pairs, Counter(totals))
            self._check_pages(incidents)
            has_workers = any(name.startswith("worker") for name in self._cluster.members)
            self._require("no worker ran the check", self.checked_by["worker"] or not has_workers)

    def _check_answers(self, pairs, plans):
        require, self.checked_by = self._require, Counter()
        for row, sent in pairs:
            texts = sent.query, sent.answer, "" if sent.is_overdue else PASSAGE
            require("an answer lost some text", all(each in (row.said or "") for each in texts))
            verdict = "abstained" if sent.declines else "unjudged"
            require("an answer's verdict is wrong", row.verdict == verdict)
            due = sent.session and key_of(sent.session), sent.plan
            is_placed = sent.is_overdue or (row.session, plans.get(row.slice_id)) == due
            require("an answer lost its session or its slice", is_placed)
            if row.sampled:
                grade = "fail" if sent.fails else "pass"
                require("the check's grade is wrong", _grade(f"---unjudged {row.sampled}") == grade)
                self.checked_by[json.loads(row.reasons or "{}").get("own", "").split("-")[0]] += 1

    def _check_counters(self, pairs, totals, runs, ledger):
        declined = sum(sent.declines for _, sent in pairs)
        counters = totals.get("abstained", 0), totals.get("unjudged", 0)
        self._require("the counters differ", counters == (declined, len(pairs) - declined))
        overdue = sum(each.is_overdue for each in [*self._senders.sent])
        self._require("a trace was called textless", totals.get("textless", 0) <= overdue)
        taken = [number for first, many in runs for number in range(first, first + many)]
        self._require("runs took an answer twice, or never", taken == [*range(1, ledger.taken + 1)])

    def _check_sessions(self, rows, ledger):
        """A session that began before the window may have left it with its chosen answer."""
        sessions = defaultdict(list)
        for row in rows[: ledger.taken]:
            sessions[row.session or row.key].append(row)
        for own in sessions.values():
            chosen = sum(row.counted for row in own if row.number >= ledger.floor)
            allowed = {1} if own[0].number >= ledger.floor else {0, 1}
            self._require("a session counts twice, or never", chosen in allowed)

    def _check_window(self, pairs, plans, ledger):
        since = ledger.assessed_at - WINDOW_S
        window = [(r, s) for r, s in pairs[: ledger.taken] if r.received_at >= since and r.counted]
        for start, slice_id in {(0, 0), *((0, each) for each in plans), *ledger.counts}:
            kept = Counter()
            for kind, times in ledger.counts.get((start, slice_id), {}).items():
                outcome = outcome_of(kind)
                kept[outcome.verdict == "abstained", outcome.complained, _grade(kind)] += times
            recount = Counter(
                (sent.declines, bool(row.complained), row.sampled and ("pass", "fail")[sent.fails])
                for row, sent in window
                if row.number >= start and slice_id in (0, row.slice_id)
            )
            self._require("the window differs from a recount", kept == recount)

    def _check_feedback(self, pairs, totals):
        due = {"down": True, "up": False, None: None}
        applied = all(row.complained == due[sent.thumbs] for row, sent in pairs)
        self._require("accepted feedback is not on its answer", applied)
        least, most = self._senders.thumbs_accepted, self._senders.thumbs_tried
        counted = (least[each] <= totals[f"thumbs_{each}"] <= most[each] for each in ("up", "down"))
        self._require("the count of feedback is off", all(counted))

    def _check_pages(self, incidents):
        require, heard = self._require, defaultdict(list)
        for _, key, status in self._cluster.receiver.live_pages:
            heard[key].append(status)
        ends = {key: (statuses[0], statuses[-1]) for key, statuses in heard.items()}
        due = {key: ("firing", "resolved") for _, key, _, _ in incidents}
        require("a live page was lost, or came out of order", ends == due)
        regressions = self._senders.regressions
        once = Counter(row[0] for row in incidents) == {r: len(e) for r, e in regressions.items()}
        require("a regression has no page, or two", once)
        for rate, own in regressions.items():
            times = (row[2:] for row in incidents if row[0] == rate)
            for each, (opened_at, closed_at) in zip(own, times, strict=False):
                in_order = each.began_at < opened_at < (each.mended_at or 0) < (closed_at or 0)
                require("a live page opened or closed before its cause", in_order)


def _grade(kind):
    return next((each.grade for each in outcome_of(kind).checks), None)
