"""Hands drawn answers out one at a time, so that people who mark at once get different ones."""

import random
from collections.abc import Callable
from contextlib import AbstractContextManager

from auditor.errors import InputError
from auditor.ingest.audit import LiveAudit
from auditor.model import Place, Verdict
from auditor.review.answers import Answers
from auditor.review.sampler import Draw, NothingLeftError, Sampler, markable_checks
from auditor.store import queue
from auditor.store.actions import Actor
from auditor.store.marks import save_marks
from auditor.store.queue import Waiting

HELD_FOR_S = 600
"""After this, an answer that someone was given and has not marked goes to the next person."""
FRESH_FOR_S = 3600
"""An older draw may be of a window that has moved on, and is handed out no more."""
_LIVE_FRESH_FOR_S = 600
"""Marks on live answers lapse with their draw, and tell only of the traffic before it."""
_KEPT_FOR_S = 86_400
_MOST_DRAWS = 10


class Queue:
    """An audit's queue for its verdicts or for one check, as one browser, the `holder`, has it."""

    def __init__(self, answers: Answers, check: str | None, holder: str, now: float) -> None:
        self._answers, self._check, self._holder, self._now = answers, check, holder, now
        self._transaction, self._audit_id = answers.transaction, answers.stored.id

    def current(self) -> Waiting | None:
        """Return the answer that the holder was given last, while it can still be marked."""
        newest = next((each for each in self._own_first() if each.holder == self._holder), None)
        if not (newest and self._is_open(newest)):
            return None
        return None if self._answers.why_unmarkable(newest.place, self._check) else newest

    def skipped(self) -> int:
        """Count the answers that someone has skipped, and nobody has marked."""
        return sum(bool(each.skipped_by) for each in self._waiting())

    def mark(self, place: Place, verdict: Verdict, actor: Actor) -> int | None:
        """Mark an answer that the queue showed. If it waits no longer, this is a second thought."""
        if why := self._answers.why_unmarkable(place, self._check):
            raise InputError(f"{why} Skip it for the next.")
        key = next((each.key for each in self._own_first() if each.place == place), None)
        return self._answers.mark(place, self._check, verdict, actor, key)

    def skip(self, place: Place) -> None:
        for each in self._waiting():
            if each.place == place:
                queue.skip(self._transaction, each.key, self._holder)

    def advance(self) -> bool:
        """Give the holder an answer. Return False if it takes a new draw.

        A drawn answer that someone has picked out keeps their mark, which then counts as drawn.
        """
        for each in filter(self._is_free, self._own_first()):
            earlier = self._answers.given(each.place, self._check)
            is_sampled = not all(picked for _, picked in earlier)
            if is_sampled or self._answers.why_unmarkable(each.place, self._check):
                queue.drop(self._transaction, each.key)
            elif earlier:
                save_marks(self._transaction, self._audit_id, {each.key: earlier[-1][0]})
            else:
                queue.hold(self._transaction, each.key, self._holder, self._now)
                return True
        return False

    def draw(self) -> tuple[Sampler, Draw]:
        """Draw more answers. It only reads, so it holds up no run. Raises NothingLeftError."""
        sampler = self._answers.sampler(self._check, self._now)
        return sampler, sampler.next_draw(sampler.batch, random.Random(), self._places())

    def add(self, sampler: Sampler, draw: Draw) -> None:
        """Queue a draw, less what someone else has drawn meanwhile."""
        queue.drop_older(self._transaction, self._audit_id, self._now - _KEPT_FOR_S)
        taken = self._places()
        if cases := {
            key: case for key, case in draw.cases.items() if case.entry.place not in taken
        }:
            sampler.save(self._transaction, draw._replace(cases=cases), self._now)
            queue.add(self._transaction, self._audit_id, self._check, cases, self._now)

    def _waiting(self) -> list[Waiting]:
        """List the answers that were drawn under today's judge or check, and since any reset."""
        audit, since = self._answers.audit, self._answers.stored.reset_at or 0
        judge = None if isinstance(audit, LiveAudit) else audit.judge_key
        grader = markable_checks(audit).get(self._check) if self._check else judge
        found = queue.read_waiting(self._transaction, self._audit_id, self._check)
        return [each for each in found if each.grader == grader and each.drawn_at >= since]

    def _own_first(self) -> list[Waiting]:
        """List the holder's own answers, the last given first, and then the others as drawn."""
        return sorted(
            self._waiting(), key=lambda e: -(e.held_at or 0) if e.holder == self._holder else 0
        )

    def _places(self) -> set[Place]:
        return {each.place for each in self._waiting() if self._is_open(each)}

    def _is_free(self, each: Waiting) -> bool:
        is_taken = self._is_held(each) and each.holder != self._holder
        return self._is_open(each) and not is_taken and self._holder not in each.skipped_by

    def _is_open(self, each: Waiting) -> bool:
        audit, fresh_s = self._answers.audit, float(FRESH_FOR_S)
        if isinstance(audit, LiveAudit) and not self._check:
            fresh_s = min(_LIVE_FRESH_FOR_S, audit.settings.window / 4)
        return each.drawn_at > self._now - fresh_s or (
            self._is_held(each) and each.drawn_at > self._now - 2 * fresh_s
        )

    def _is_held(self, each: Waiting) -> bool:
        return bool(each.holder) and (each.held_at or 0) > self._now - HELD_FOR_S


Opener = Callable[[], AbstractContextManager[Queue]]


def give_next(reading: Opener, writing: Opener) -> None:
    """See that the holder has an answer, and draw more if need be. Raises NothingLeftError."""
    with writing() as line:
        if line.advance():
            return
    for _ in range(_MOST_DRAWS):
        with reading() as line:
            drawn = line.draw()
        with writing() as line:
            line.add(*drawn)
            if line.advance():
                return
    raise NothingLeftError(
        "Each answer that was drawn has a mark already, or was stored without its text. Try again."
    )
