"""The history of a live audit: each side is a fair sample of its answers, one for each session.

Here an answer's place is its number within the run that took it in. Its id is its number, so that
no two are paired.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from itertools import dropwhile
from operator import attrgetter
from random import Random

from auditor.contracts.contract import DEFAULT_MIN_QUERIES
from auditor.contracts.rates import COMPLAINT_RATE, ERROR_RATE, rate_of
from auditor.errors import InputError
from auditor.ingest.audit import LiveAudit
from auditor.ingest.grading import slice_value
from auditor.model import Failure, Outcome, Place, Query, Scope, Slice, Trial
from auditor.printable import one_line, timestamp
from auditor.stats.mixes import VersionChange, version_changes
from auditor.store.assessments import asked_at
from auditor.store.browse import StoredIncident
from auditor.store.database import Transaction
from auditor.store.live import looking
from auditor.store.live.arrivals import read_slices
from auditor.store.live.counting import Kind, outcome_of, slice_ids
from auditor.store.live.said import read_answers
from auditor.store.spans import PastRun, PastTrial
from auditor.store.versions import read_served
from auditor.studies.explain.contrast import Shift, unpaired
from auditor.studies.explain.history import MOST_SEARCHED_RUNS, ORIGIN, History, Sides, Split

MOST_EXAMPLES = 200
SIDE_SAMPLE, BAND_SAMPLE = 10_000, 2_000
"""About how many answers are drawn for a side, and for each band of runs that is searched."""
_MOST_DRAWS = 10
"""A draw is repeated while too few of its answers count, as with long sessions or a small slice."""
_TEXT_GONE = "(text gone)"
_VARYING = re.compile(r"\b(?![1-5]\d\d\b(?!\.\d))[\w.-]*\d[\w-]*")
"""A word with a digit, such as an id or a time, unless it may be an HTTP status."""


def error_of(failure: Failure) -> str:
    """Name an error by what the service said of it, without what differs from one to the next."""
    return _VARYING.sub("#", one_line(failure.quote, 80)) or "(no message stored)"


class LiveHistory(History):
    audit: LiveAudit
    is_live = True

    def __init__(
        self,
        transaction: Transaction,
        audit: LiveAudit,
        runs: Sequence[PastRun],
        by: Collection[str],
        incidents: Sequence[StoredIncident],
    ) -> None:
        self._audit_id = runs[0].audit_id
        first = looking.first_number(transaction, self._audit_id)
        lost = [run for run in runs if run.answers and run.answers.start < first]
        super().__init__(transaction, audit, runs, lost[-1].id if lost else 0)
        until = timestamp(lost[-1].started_at if lost else 0, "seconds")
        self.loss = f"`retention` has dropped answers from before {until}"
        self.runs = [*dropwhile(lambda run: not run.answers, self.runs)]
        self._busy = [run for run in self.runs if run.answers]
        self._starts = [run.answers.start for run in self._busy]
        self._closed_at = [each.closed_at for each in incidents if each.closed_at]
        self._slices = read_slices(transaction, self._audit_id)
        self._by = sorted({*by} - {*audit.settings.sliced_by})
        self._costly = {rate_of(each.name) for each in audit.costly_checks}
        self._drawn, self._outcome = cache(self._draw), cache(self._under_todays_checks)
        if self._by and self._busy:
            self._check_columns()

    def last(self, split: PastRun | None = None) -> PastRun:
        return self.runs[-1]

    def before(self, place: Place, last: PastRun) -> tuple[PastRun | None, list[PastRun]]:
        return next((run for run in reversed(self._busy) if run.start < place), None), []

    def usual_split(self, last: PastRun, floor: Place = ORIGIN) -> tuple[Place, str]:
        """Split the window's answers in halves, as one run may have too few to show anything."""
        numbers = self._window_of(self._numbers(floor, Place(last.id + 1, 0)))
        counted = self._sample(numbers, BAND_SAMPLE, Scope(ERROR_RATE))
        return counted[len(counted) // 2].place if counted else last.start, "halfway"

    def sides(self, split: Split, scope: Scope) -> Sides:
        """Draw from the window that ends at the onset, and from all that came since."""
        earlier = self._since_incident(self._window_of(self._numbers(split.floor, split.end)))
        later = self._numbers(split.onset, Place(split.last.id + 1, 0))
        if scope.rate == COMPLAINT_RATE:
            earlier, later = self._ripe_if_enough(earlier), self._ripe_if_enough(later)
        before, after = (self._sample(e, SIDE_SAMPLE, scope, self._by) for e in (earlier, later))
        return before[::-1], after[::-1]

    def shifts(self, split: Split, scope: Scope) -> dict[str, Shift]:
        found, contracts = {}, self.audit.contracts
        for rate in dict.fromkeys([*self.audit.terms.rates, scope.rate]):
            before, after = self.sides(split, scope._replace(rate=rate))
            found[rate] = shift = unpaired(before, after, contracts, rate)
            # Feedback that is yet to come adds complaints, so a rise stands, but a fall doesn't.
            if (shift.difference or 0) < 0 and len(self.settled(after, rate)) < len(after):
                found[rate] = unpaired(before, (), contracts, rate)
        return found

    def recent(self, last: PastRun, scope: Scope, after: Place = ORIGIN) -> Sequence[PastTrial]:
        """Draw as many from the last run as from the 2 before it, the 4 before those, and so on.

        So a change that is a minute old shows in heavy traffic, and so does one that is hours old.
        """
        numbers = self._numbers(after, Place(last.id + 1, 0))
        starts = [each for each in self._starts if each < numbers.stop][-MOST_SEARCHED_RUNS:]
        found: list[PastTrial] = []
        stop, runs = numbers.stop, 1
        while starts and stop > numbers.start:
            start, starts = max(starts[-runs:][0], numbers.start), starts[:-runs]
            found[:0] = self._sample(range(start, stop), BAND_SAMPLE, scope)
            stop, runs = start, 2 * runs
        return found

    def settled(self, trials: Sequence[PastTrial], rate: str) -> Sequence[PastTrial]:
        if rate != COMPLAINT_RATE:
            return trials
        return [seen for seen in trials if seen.asked_at <= self._ripe_at]

    def version_changes(self, runs: Sequence[PastRun], around: int) -> list[VersionChange]:
        ids, reach = [run.id for run in runs if run.answers], MOST_SEARCHED_RUNS // 2
        middle = bisect_left(ids, around)
        served = read_served(self._transaction, ids[max(0, middle - reach) : middle + reach])
        return sorted(version_changes(served), key=lambda change: abs(change.run - around))

    def slices_of(self, query: Query) -> Sequence[Slice]:
        return query.slices

    def trials_at(self, places: Iterable[Place]) -> dict[Place, Trial]:
        read = read_answers(self._transaction, self._audit_id, (e.position for e in places))
        return {self._place(trial.position): trial for _, trial in read}

    def moment_of(self, place: Place) -> float | None:
        return self._received_at(self._number(place))

    @property
    def _ripe_at(self) -> float:
        """The time of the newest answer whose feedback had had its delay at the last run."""
        return self.runs[-1].started_at - self.audit.settings.feedback_delay_s

    def _ripe_if_enough(self, numbers: range) -> range:
        ripe = numbers[: bisect_right(numbers, self._ripe_at, key=self._received_at)]
        return ripe if len(ripe) >= DEFAULT_MIN_QUERIES else numbers

    def _window_of(self, numbers: range) -> range:
        """Keep those that came in within one `window` of the last of them."""
        last_at = self._received_at(numbers[-1]) if numbers else 0
        return self._since(numbers, last_at - self.audit.settings.window)

    def _since_incident(self, numbers: range) -> range:
        """Leave out an earlier incident, which would pass for the usual level, if enough remain."""
        later = (self._since(numbers, at) for at in sorted(self._closed_at, reverse=True))
        return next((each for each in later if len(each) >= 10 * DEFAULT_MIN_QUERIES), numbers)

    def _since(self, numbers: range, moment: float) -> range:
        return numbers[bisect_left(numbers, moment, key=self._received_at) :]

    def _received_at(self, number: int) -> float:
        return asked_at(self._transaction, Place(0, number), self._audit_id) or 0

    def _numbers(self, start: Place, end: Place) -> range:
        return range(self._number(start), self._number(end))

    def _number(self, place: Place) -> int:
        """Return the number of the first answer at or after a place."""
        later = self._busy[bisect_left(self._busy, place.run, key=attrgetter("id")) :]
        return max(later[0].answers.start, place.position) if later else self._busy[-1].answers.stop

    def _place(self, number: int) -> Place:
        return Place(self._busy[bisect_right(self._starts, number) - 1].id, number)

    def _sample(
        self, numbers: range, size: int, scope: Scope, by: Sequence[str] = ()
    ) -> Sequence[PastTrial]:
        """Draw for a rate. A costly check has graded too few answers to be met by chance."""
        return self._drawn(numbers, size, scope.part, scope.rate in self._costly, tuple(by))

    def _draw(
        self, numbers: range, size: int, part: Slice | None, graded: bool, by: Sequence[str]
    ) -> Sequence[PastTrial]:
        """Draw answers at random whatever their outcomes, the same each time. Oldest first."""
        transaction, audit_id = self._transaction, self._audit_id
        among = looking.read_sampled(transaction, audit_id, numbers) if graded else numbers
        order = Random(0).sample(among, min(len(among), size * _MOST_DRAWS))
        slice_id = next((id_ for id_, each in self._slices.items() if each == part), 0)
        if part and not slice_id:  # It has been dropped as unused, but the text may still name it.
            by = [*{*by, part.column}]
        briefs: list[looking.Brief] = []
        for at in range(0, len(order), size):
            briefs += looking.read_briefs(transaction, audit_id, order[at : at + size], slice_id)
            if 2 * len(briefs) >= size:
                break
        named = self._read_columns([each.number for each in briefs], by)
        found = []
        for number, ids, received_at, version, kind in sorted(briefs):
            own = [self._slices[each] for each in slice_ids(ids) if each in self._slices]
            own = [each for each in own if each.column not in by]
            own += named.get(number) or [Slice(column, _TEXT_GONE) for column in by]
            query = Query(number, str(number), "", (), True, {}, tuple(own))
            place, outcome = self._place(number), self._outcome(kind)
            found.append(PastTrial(place, query, outcome, received_at, version))
        return self.within(found, part)

    def _read_columns(self, numbers: Sequence[int], by: Sequence[str]) -> dict[int, list[Slice]]:
        read = looking.read_columns(self._transaction, self._audit_id, numbers if by else ())
        return {n: [Slice(name, slice_value(own.get(name, ""))) for name in by] for n, own in read}

    def _check_columns(self) -> None:
        """Refuse a `--by` that neither the newest answers nor a sample of the others has."""
        every = self._numbers(ORIGIN, Place(self.runs[-1].id + 1, 0))
        some = {*every[-BAND_SAMPLE:], *Random(0).sample(every, min(len(every), BAND_SAMPLE))}
        read = looking.read_columns(self._transaction, self._audit_id, [*some])
        known = sorted({name for _, columns in read for name in columns})
        if unknown := [each for each in self._by if each not in known]:
            have = (
                f"They have: {one_line(', '.join(known), 300)}."
                if known
                else ("They have none: the service sends no `columns`, or their text is gone.")
            )
            raise InputError(f"--by: the stored answers have no column `{unknown[0]}`. {have}")

    def _under_todays_checks(self, kind: Kind) -> Outcome:
        outcome, own = outcome_of(kind), {(c.name, c.version) for c in self.audit.checks}
        return outcome._replace(checks=tuple(each for each in outcome.checks if each[:2] in own))
