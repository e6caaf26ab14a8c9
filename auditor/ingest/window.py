"""Reads a live audit's window, one answer of each session, at a cost that its size doesn't set."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property, reduce
from itertools import islice

from auditor.contracts.blindness import MUTE_MIN_QUERIES, BlindCause, Blindness
from auditor.contracts.contract import Contract
from auditor.contracts.rates import (
    JUDGED_RATES,
    Count,
    Tally,
    Unseen,
    check_of,
    count_declines,
    has_failed,
    observe,
)
from auditor.ingest.audit import FINGERPRINT, LiveAudit
from auditor.ingest.ledger import Ledger
from auditor.ingest.marks import check_samples, drawn_from, marked_count, with_mark
from auditor.model import (
    Expectation,
    Outcome,
    Place,
    RunStatus,
    RunSummary,
    Scope,
    Slice,
    Trial,
    Verdict,
)
from auditor.monitor.memory import Memory
from auditor.monitor.window import Entry, Which, Window, tally_of
from auditor.printable import timestamp
from auditor.stats.strata import shuffled
from auditor.store.assessments import read_memory, read_watches
from auditor.store.audits import Setup, StoredAudit, find_setup, read_audit
from auditor.store.database import Transaction
from auditor.store.live import counting
from auditor.store.live.arrivals import read_slices
from auditor.store.live.counting import Counted, Kind
from auditor.store.live.marks import THE_ANSWER, Mark, read_marks
from auditor.store.live.pieces import read_textless
from auditor.store.live.said import SERVICE_FAILED, read_answers

_NEWEST, _NEWEST_AMONG = 2_000, 50_000
"""The newest entries are so many, out of so many answers at most: a session may have no end."""
_MOST_EVIDENCE = 500
_RECENT = 100
_TRIED_AT_ONCE, _RARE_ONE_IN = 500, 1_000
_FEWEST_IN_AN_OUTAGE = 5


def read_ledger(transaction: Transaction, audit: LiveAudit, row: StoredAudit, now: float) -> Ledger:
    """Read an audit's ledger, and let out of it what has grown old since it was written."""
    ledger = Ledger.from_json(counting.read_ledger(transaction, row.id))
    since = audit.window_start(now, row.reset_at)
    ledger.slide(transaction, row.id, audit.settings.window, since, now)
    if (row.reset_at or 0) != ledger.reset_at:
        ledger.reset_at, ledger.had_verdicts = row.reset_at or 0, False
    return ledger


class LiveWindow(Window):
    """Use it within its transaction. Its `audit` has a contract for each slice that has come."""

    def __init__(
        self,
        transaction: Transaction,
        audit: LiveAudit,
        stored: StoredAudit,
        setup: Setup,
        ledger: Ledger,
        now: float,
    ) -> None:
        self.stored, self.setup, self.ledger = stored, setup, ledger
        self._transaction, self._now = transaction, now
        slices = read_slices(transaction, stored.id).items()
        self.slices = {id_: part for id_, part in slices if part.column in audit.settings.sliced_by}
        self.slice_ids: dict[Slice | None, int] = {None: 0} | {p: i for i, p in self.slices.items()}
        self.audit = audit.with_slices(self.slices.values())
        self.since = audit.window_start(now, stored.reset_at)
        self.outcome: Callable[[Kind], Outcome] = cache(self._under_todays_checks)
        self._parts = cache(self._slices_of)
        memory = Memory.from_json(read_memory(transaction, stored.id))
        current = {THE_ANSWER, *((each.name, each.version) for each in audit.checks)}
        marks = read_marks(transaction, stored.id, since=self.since)
        self._all_marks = [each for each in marks if each.about in current]
        self.marks = [m for m in self._all_marks if m.about == THE_ANSWER and not m.picked]
        """Those that measure the answers. A draw counts for as long as an answer does."""
        sample = check_samples(self._all_marks, ledger.numbers)
        super().__init__(
            self.audit.terms, (), tuple, read_watches(transaction, setup), sample, memory
        )

    def kinds(self, cut: Place | None, part: Slice | None) -> Counter[Kind]:
        stretch = cut.position if cut else 0, self.slice_ids[part]
        return +self.ledger.count(self._transaction, self.stored.id, stretch)

    def tally_since(self, cut: Place | None, part: Slice | None, which: Which = "latest") -> Tally:
        if (key := (cut, part, which)) not in self._tallies:
            self._tallies[key] = tally = Counter[Outcome]()
            for kind, times in self.kinds(cut, part).items():
                tally[self.outcome(kind)] += times
            for each in self.marked(cut, part):
                tally[self.outcome(each.kind)] -= 1
                tally[self._as_counted(each)] += 1
            self._tallies[key] = +tally
        return self._tallies[key]

    def marked(self, cut: Place | None, part: Slice | None) -> Iterator[Counted]:
        """Yield the answers that stand for their sessions, and have a mark."""
        since = (each for each in self._marked if not cut or each.number >= cut.position)
        return (each for each in since if part in (None, *self._parts(each.slices)))

    def as_marked(self, answer: Counted) -> Outcome:
        return reduce(with_mark, self._marks_on.get(answer.number, ()), self.outcome(answer.kind))

    def _as_counted(self, answer: Counted) -> Outcome:
        """Leave unjudged an answer with no verdict of the service's: its mark counts by weight."""
        own = self.outcome(answer.kind)
        if answer.number not in self._marks_on:
            return own
        marked = self.as_marked(answer)
        return marked if own.expects is Expectation.ANSWER else own._replace(checks=marked.checks)

    @cached_property
    def _marks_on(self) -> dict[int, list[Mark]]:
        found: dict[int, list[Mark]] = {}
        for each in self._all_marks:
            found.setdefault(each.number, []).append(each)
        return found

    @cached_property
    def _marked(self) -> list[Counted]:
        numbers = [each for each in self._marks_on if each in self.ledger.numbers]
        return counting.read_counted(self._transaction, self.stored.id, numbers)

    def draw(
        self, cut: Place | None, is_wanted: Callable[[Outcome], bool], chance: random.Random
    ) -> Iterator[Entry]:
        """Yield only answers whose text is there. Common ones are found by trying numbers."""
        kinds = {k: n for k, n in self.kinds(cut, None).items() if is_wanted(self.outcome(k))}
        numbers = self._numbers_since(cut)
        order = (numbers[at] for at in shuffled(len(numbers), chance))
        tries: Iterable[Sequence[int]] = iter(lambda: [*islice(order, _TRIED_AT_ONCE)], [])
        if sum(kinds.values()) * _RARE_ONE_IN < len(numbers):
            tries = [numbers]
        for some in tries if kinds else ():
            found = counting.read_drawable(self._transaction, self.stored.id, some, kinds)
            chance.shuffle(found)
            yield from (each for each in self.entries_of(found) if is_wanted(each.outcome))

    def count(self, rate: str) -> Count:
        if rate not in JUDGED_RATES:
            return super().count(rate)
        return marked_count(rate, self.tally(rate), self.marks_since(self.cut(Scope(rate))))

    def count_for(self, contract: Contract, cut: Place | None) -> Count:
        if not self.is_marked(contract):
            return super().count_for(contract, cut)
        return marked_count(contract.rate, self.tally_since(cut, None), self.marks_since(cut))

    def is_marked(self, contract: Contract) -> bool:
        return contract.rate in JUDGED_RATES and contract.is_correctable and bool(self.marks)

    def bad_marks(self, rate: str) -> int:
        marks = read_marks(self._transaction, self.stored.id, since=0)
        return sum(m.about[0] == check_of(rate) and m.marked is not Verdict.CORRECT for m in marks)

    def marks_since(self, cut: Place | None) -> list[Mark]:
        return drawn_from(self.marks, cut.position) if cut else self.marks

    def newest(self, part: Slice | None = None) -> Iterator[Entry]:
        return self._newest_entries.entries(part=part)

    def newest_checked(self, check: str, most: int, part: Slice | None = None) -> Tally:
        is_costly = any(each.name == check for each in self.audit.costly_checks)
        among = (self._newest_sampled if is_costly else self._newest_entries).entries(part=part)
        return tally_of(islice((each for each in among if each.outcome.graded_by(check)), most))

    def entries(
        self, cut: Place | None = None, part: Slice | None = None, *, first_ask: bool = False
    ) -> Iterator[Entry]:
        """Yield the newest entries since a place, as evidence."""
        newest = self._newest_entries.entries(cut, part)
        return self._with_ids([*islice(newest, _MOST_EVIDENCE)])

    def entries_for(self, contract: Contract, cut: Place | None) -> Iterator[Entry]:
        """Yield the newest entries that speak against a contract, or may, as evidence."""
        fine = contract.bound == "min", Unseen.IGNORED

        def is_against(outcome: Outcome) -> bool:
            return observe(contract.rate, outcome) not in fine

        found = self.entries_of(self.find(cut, contract.slice, is_against, _MOST_EVIDENCE))
        for mark in self.marks_since(cut) if self.is_marked(contract) else ():
            if is_against(outcome := Outcome(mark.marked, Expectation.ANSWER)):
                found.append(Entry(Place(0, mark.number), mark.number, None, (), outcome))
        return self._with_ids([*{each.place: each for each in found}.values()])

    def find(
        self,
        cut: Place | None,
        part: Slice | None,
        is_wanted: Callable[[Outcome], bool],
        most: int,
        skip: int = 0,
    ) -> Sequence[Counted]:
        """List the newest answers that have some outcomes."""
        kinds = {k: n for k, n in self.kinds(cut, part).items() if is_wanted(self.outcome(k))}
        return counting.read_newest(
            self._transaction,
            self.stored.id,
            self._numbers_since(cut),
            max(0, min(most, sum(kinds.values()) - skip)),  # Or it would look for more to the end.
            kinds=kinds,
            slice_id=self.slice_ids[part],
            skip=skip,
        )

    def trials_at(self, places: Iterable[Place]) -> Iterator[tuple[Place, Trial]]:
        """Read the answers at these places, oldest first."""
        return read_answers(self._transaction, self.stored.id, (each.position for each in places))

    def entries_of(self, answers: Iterable[Counted]) -> list[Entry]:
        parts, outcome = self._parts, self._as_counted
        return [
            Entry(Place(0, a.number), a.number, None, parts(a.slices), outcome(a)) for a in answers
        ]

    def recent(self) -> RunSummary:
        """Sum up the newest answers as a run. A real one may have too few to show anything."""
        tally = self.newest_tally(_RECENT)
        answers = sum(tally.values())
        failed = sum(times for each, times in tally.items() if has_failed(each))
        if answers < (_FEWEST_IN_AN_OUTAGE if failed == answers else MUTE_MIN_QUERIES):
            failed = 0
        declined, replies, *_ = count_declines(tally)
        counts = answers, failed, replies, declined
        return RunSummary(RunStatus.FINISHED, self._now, *counts, SERVICE_FAILED)

    def lapses(self, contract: Contract | None) -> list[Blindness]:
        found, quiet_s = [*self._silence], self.audit.settings.live.quiet_after
        ledger, rate = self.ledger, contract.rate if contract else ""
        is_costly = any(rate.startswith(f"{c.name}_failure") for c in self.audit.costly_checks)
        if is_costly and 0 < ledger.drawn_at < self._now - quiet_s:
            since = timestamp(ledger.drawn_at, "seconds")
            said = f"The answers that were drawn for the costly checks at {since} still wait."
            found.append(Blindness(BlindCause.CHECK, f"{said} Lower `sample`, or add workers."))
        is_judged = rate in JUDGED_RATES and ledger.had_verdicts
        if (
            is_judged
            and self.kinds(None, None)
            and not self.count(rate).n
            and not self._has_verdicts
        ):
            said = "The service has stopped sending `verdict`: no answer in the window has one."
            found.append(Blindness(BlindCause.JUDGE, f"{said} If it should, run `auditor reset`."))
        return found

    @cached_property
    def textless(self) -> str | None:
        """The remedy, if traces have lately come with no text."""
        since = max(self._now - self.audit.settings.live.quiet_after, self.stored.reset_at or 0)
        return read_textless(self._transaction, self.stored.id, since=since)

    @property
    def _has_verdicts(self) -> bool:
        return any(each.expects is Expectation.ANSWER for each in self.tally_since(None, None))

    @cached_property
    def _silence(self) -> list[Blindness]:
        stored, heard_at = self.stored, self.ledger.heard_at
        if self.textless and not self.kinds(None, None):
            return [Blindness(BlindCause.QUIET, f"Traces come with no text. {self.textless}")]
        moments = heard_at, stored.scheduled_since, stored.paused_until, stored.reset_at
        since = max(filter(None, moments), default=self._now)
        if self._now - since <= self.audit.settings.live.quiet_after:
            return []
        remedy = self.textless or (
            "Check that the service is up and sends its traffic here, or raise `live.quiet_after`."
        )
        what = "answer"
        if next(self.newest(), None) and self.ledger.last_answer_at > since:
            what, remedy = "new session", "Give each conversation a `session` of its own."
        said = f"No {what} has come in since {timestamp(since, 'seconds')}. {remedy}"
        return [Blindness(BlindCause.QUIET, said)]

    @cached_property
    def _newest_entries(self) -> Window:
        numbers = self.ledger.numbers[-_NEWEST_AMONG:]
        found = counting.read_newest(self._transaction, self.stored.id, numbers, _NEWEST)
        return Window(self.terms, self.entries_of(found))

    @cached_property
    def _newest_sampled(self) -> Window:
        numbers = [each for each in self.ledger.checked if each in self.ledger.numbers]
        found = counting.read_counted(self._transaction, self.stored.id, numbers)[::-1]
        return Window(self.terms, self.entries_of(found))

    def _numbers_since(self, cut: Place | None) -> range:
        return range(max(self.ledger.floor, cut.position if cut else 0), self.ledger.taken + 1)

    def _with_ids(self, entries: Sequence[Entry]) -> Iterator[Entry]:
        ids = {place: trial.query.id for place, trial in self.trials_at(e.place for e in entries)}
        return (each._replace(id=ids.get(each.place)) for each in entries)

    def _under_todays_checks(self, kind: Kind) -> Outcome:
        outcome, own = counting.outcome_of(kind), {(c.name, c.version) for c in self.audit.checks}
        return outcome._replace(checks=tuple(each for each in outcome.checks if each[:2] in own))

    def _slices_of(self, ids: str | None) -> tuple[Slice, ...]:
        return tuple(self.slices[each] for each in counting.slice_ids(ids) if each in self.slices)


def read_live_window(transaction: Transaction, audit: LiveAudit, now: float) -> LiveWindow:
    """Read the window as the last assessment left it. It is empty before the first."""
    stored = read_audit(transaction, audit.name)
    setup = find_setup(transaction, stored.id, FINGERPRINT) or Setup(stored.id, 0)
    ledger = read_ledger(transaction, audit, stored, now)
    return LiveWindow(transaction, audit, stored, setup, ledger, now)
