"""Brings a ledger up to date with the answers, the feedback and the grades that have come."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from auditor.contracts.rates import COMPLAINT_RATE
from auditor.ingest.audit import LiveAudit
from auditor.ingest.ledger import Ledger
from auditor.model import Place
from auditor.store.assessments import asked_at
from auditor.store.database import Transaction
from auditor.store.live import counting, jobs, taking
from auditor.store.live.arrivals import last_number
from auditor.store.live.counting import Counted
from auditor.store.live.feedback import apply_feedback, match_feedback

_CHECKED_KEPT = 1_000
MOST_ANSWERS = 20_000
"""In one run. If more have come, another follows at once, with room for other writers between."""


@dataclass(frozen=True)
class Taker:
    """Takes each step of that, within a transaction that holds the audit's lock."""

    transaction: Transaction
    audit: LiveAudit
    audit_id: int
    ledger: Ledger
    now: float

    def skip(self, *, until: float, paused_until: float | None) -> None:
        """Leave out the new answers that are older than the window, or came during a pause."""
        transaction, ledger = self.transaction, self.ledger
        waiting = range(ledger.taken + 1, last_number(transaction, self.audit_id) + 1)
        since = max(until, paused_until or 0)
        first = counting.first_since(transaction, self.audit_id, waiting, since, math.inf)
        if first > waiting.start:
            taking.leave_out(transaction, self.audit_id, range(waiting.start, first))
            ledger.floor = first if ledger.floor > ledger.taken else ledger.floor
            ledger.taken = first - 1

    def take_new(self) -> range:
        ledger, last = self.ledger, last_number(self.transaction, self.audit_id)
        new = range(ledger.taken + 1, min(last, ledger.taken + MOST_ANSWERS) + 1)
        self._choose_in_sessions(new)
        ledger.take(self.transaction, self.audit_id, new)
        ledger.is_behind = ledger.taken < last
        if new:
            ledger.last_answer_at = self._received_at(new[-1])
        return new

    def _choose_in_sessions(self, new: range) -> None:
        """Let the answer with the lowest hash of its id stand for each session.

        That is a draw among all its answers so far, whatever their outcomes.
        """
        lowest: dict[int, taking.InSession] = {}
        for each in taking.read_in_sessions(self.transaction, self.audit_id, new):
            lowest[each.session] = min(each, lowest.get(each.session, each))
        old = taking.read_chosen(self.transaction, self.audit_id, [*lowest], self.ledger.floor)
        replacing = [each for each in lowest.values() if each < old.get(each.session, each)]
        with self._changing(replaced := [old[each.session].number for each in replacing]):
            self._update(replaced, counted=False)
        self._update([each.number for each in replacing], counted=True)
        first = [each.number for session, each in lowest.items() if session not in old]
        self._update(first, counted=True, leads=True)

    def take_feedback(self, new: range) -> None:
        matches, has_more = match_feedback(self.transaction, self.audit_id, new)
        with self._changing([*{each.number for each in matches}]):
            apply_feedback(self.transaction, self.audit_id, matches)
        self.ledger.is_behind |= has_more

    def leads(self, new: range) -> list[Counted]:
        if found := counting.read_leads(self.transaction, self.audit_id, new):
            self.ledger.heard_at = self._received_at(found[-1].number)
        return found

    def mature(self) -> list[Counted]:
        """List the answers whose feedback has now had its time to arrive."""
        ledger, ripe_before = self.ledger, self.now - self.audit.settings.feedback_delay_s
        waiting = range(max(ledger.matured + 1, ledger.floor), ledger.taken + 1)
        most = waiting[:MOST_ANSWERS]
        stop = counting.first_since(self.transaction, self.audit_id, most, ripe_before, self.now)
        ledger.matured = stop - 1
        ledger.is_behind |= stop == most.stop < waiting.stop
        if COMPLAINT_RATE not in self.audit.settings.contracts:
            return []
        return counting.read_leads(self.transaction, self.audit_id, range(most.start, stop))

    def take_sample(self) -> list[Counted]:
        """Count the costly checks' sample once all of it is graded, and then draw the next."""
        transaction, audit_id, ledger = self.transaction, self.audit_id, self.ledger
        graded = jobs.read_jobs(transaction, audit_id)
        if self.audit.costly_checks and None in graded.values():
            return []
        done = [number for number, grades in graded.items() if grades]
        with self._changing(done):
            for grades in {graded[number] for number in done}:
                self._update([each for each in done if graded[each] == grades], sampled=grades)
        ledger.checked = [*ledger.checked, *sorted(done)][-_CHECKED_KEPT:]
        jobs.drop_jobs(transaction, audit_id)
        since = range(max(ledger.drawn + 1, ledger.floor), ledger.taken + 1)
        most = self.audit.settings.sample
        drawn = self.audit.costly_checks and counting.draw_numbers(
            transaction, audit_id, since, most
        )
        jobs.add_jobs(transaction, audit_id, drawn or ())
        ledger.drawn, ledger.drawn_at = ledger.taken, self.now if drawn else 0
        current = [each for each in done if each in ledger.numbers]
        return counting.read_counted(transaction, audit_id, current, leading=True)

    @contextmanager
    def _changing(self, numbers: Sequence[int]) -> Iterator[None]:
        """Keep the ledger in step with a change to these answers."""
        before = counting.read_counted(self.transaction, self.audit_id, numbers)
        yield
        self.ledger.replace(before, counting.read_counted(self.transaction, self.audit_id, numbers))

    def _update(self, numbers: Sequence[int], **values: object) -> None:
        taking.update_answers(self.transaction, self.audit_id, numbers, **values)

    def _received_at(self, number: int) -> float:
        return asked_at(self.transaction, Place(0, number), self.audit_id) or self.now
