"""Finds what changed in an audit, and when, from its stored trials."""

import math
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace

from auditor.contracts.must_pass import MUST_PASS
from auditor.contracts.rates import (
    CACHE_HIT_RATE,
    COMPLAINT_RATE,
    CORRECT_RATE,
    ERROR_RATE,
    FALSIFICATION_RATE,
    I_DONT_KNOW_RATE,
    check_of,
    has_failed,
)
from auditor.errors import InputError
from auditor.ingest.audit import AnyAudit, LiveAudit
from auditor.model import Place, Scope
from auditor.printable import timestamp
from auditor.stats.mixes import VersionChange
from auditor.store.browse import StoredIncident, read_incidents
from auditor.store.database import Database, Transaction
from auditor.store.runs import MEMORIZATION
from auditor.store.spans import PastRun, read_runs
from auditor.studies.compare.pairing import pair
from auditor.studies.explain import contrast
from auditor.studies.explain.contrast import Shift
from auditor.studies.explain.findings import Explanation, is_own_doing
from auditor.studies.explain.history import ORIGIN, History, Split
from auditor.studies.explain.live import MOST_EXAMPLES, LiveHistory, error_of
from auditor.studies.explain.onset import Onset, candidates, of_incident, opening_run, recovery
from auditor.studies.explain.question import ExplainOptions, is_a_change, is_quiet, subject
from auditor.studies.explain.replayed import ReplayedHistory
from auditor.studies.explain.sources import source_shift, to_read

# An outage or a wave of declining moves the other rates too, so the cause is told first.
_TELLING_ORDER = (ERROR_RATE, FALSIFICATION_RATE, I_DONT_KNOW_RATE, CORRECT_RATE, CACHE_HIT_RATE)
_VERSION_CHANGES = 5


class LostPastError(InputError):
    """An incident can't be explained, as what came before it has been dropped."""

    def __init__(self, key: str, incident: StoredIncident, loss: str) -> None:
        super().__init__(
            f"--incident: `{key}` can't be explained, as what came before it is gone: {loss}. "
            f"Its page still has its evidence, and said: {incident.opening.summary}"
        )
        self.loss = loss


def explain(audit: AnyAudit, database: Database | None, question: ExplainOptions) -> Explanation:
    """Explain the incident or the time that is asked about, or else the latest change."""
    if database:
        with database.reading() as transaction:
            if found := _explain(transaction, audit, question, time.time()):
                return found
    return Explanation(audit, contrast.shifts([], [], audit.contracts))


def _explain(
    transaction: Transaction, audit: AnyAudit, question: ExplainOptions, now: float
) -> Explanation | None:
    incidents = read_incidents(transaction, audit.name)
    incident, runs = subject(audit, incidents, read_runs(transaction, audit.name), question)
    if incident and is_quiet(incident):
        return _beside(
            Explanation(audit, contrast.shifts([], [], ()), incident=incident), incidents
        )
    if not runs:
        return None
    if isinstance(audit, LiveAudit):
        history: History = LiveHistory(transaction, audit, runs, question.by, incidents)
    else:
        history = ReplayedHistory(transaction, audit, runs, question.by)
    if not history.runs:
        return None
    explainer = _Explainer(history)
    if incident and (found := explainer.of_incident(incident)):
        if incident.closed_at and question.incident is None:
            closed_at = max(each.closed_at or 0 for each in incidents if is_a_change(each))
            found = explainer.since_close(found, closed_at, now) or found
    elif incident and question.incident is not None:
        raise LostPastError(question.incident, incident, history.loss)
    elif question.since_run or question.since_time:
        found = explainer.since(question)
    else:
        found = explainer.of_latest(now)
    return explainer.detailed(_beside(found, incidents))


def _beside(found: Explanation, incidents: Sequence[StoredIncident]) -> Explanation:
    others = [each for each in incidents if each.closed_at is None and each is not found.incident]
    return replace(found, also_open=others)


class _Explainer:
    """Splits an audit's history at an onset, and compares the two sides."""

    def __init__(self, history: History) -> None:
        self._history, self._audit, self.runs = history, history.audit, history.runs

    def of_incident(self, incident: StoredIncident) -> Explanation | None:
        """Explain an incident. Return None if the trials from before it have been dropped."""
        if not (onset := of_incident(self._history, incident)):
            return None
        opening = opening_run(self._history, incident)
        if incident.opening.topic == MUST_PASS:
            return self._around(onset, opening, incident)
        until = incident.closed_at or math.inf
        ended = [run for run in self.runs if (run.ended_at or 0) <= until]
        own = [run for run in ended if run.setup_id == opening.setup_id]
        # A recovery would hide what went wrong, so "after" stops short of it.
        mended = recovery(self._history, incident, onset, (own or [opening])[-1])
        last = next((r for r in reversed(own) if r.id < (mended or math.inf)), opening)
        found = self._around(onset, last, incident)
        is_clear = found.shift.is_worse or not (found.before or incident.closed_at)
        if last is not opening and not is_clear:
            found = self._around(onset, opening, incident)
        if not found.before and self._history.has_lost(opening):
            return None
        return replace(found, recovery_run=mended)

    def since_close(self, old: Explanation, closed_at: float, now: float) -> Explanation | None:
        """Explain a change that is newer than a closed incident, if there is one."""
        assert old.incident
        assert old.last
        last = self._history.last()
        ended = [run for run in self.runs if (run.ended_at or math.inf) <= closed_at]
        closing = ended[-1] if ended else old.last
        # The incident's own trials are kept out, or its end would pass for the change.
        floor = Place(old.recovery_run or closing.id, 0)
        for onset in candidates(self._history, last, now, floor):
            if onset.place.run > closing.id:
                found = self._around(onset, last, floor=floor)
                if found.changed or not found.after:
                    return found
        if not old.incident.opening.rate and last.id >= closing.id:
            # A target may come back from an outage worse than it went in.
            found = self._around(Onset(floor, "recovery"), last)
            if found.shift.is_worse:
                return found
        return None

    def since(self, question: ExplainOptions) -> Explanation:
        last, moment = self.runs[-1], question.since_time or 0
        for run in (*self._history.lost, *self.runs):
            if run.id >= (question.since_run or 0) and run.started_at >= moment:
                if run.id < self.runs[0].id:
                    raise InputError(f"--since: {self._history.loss}. Name a later run or time.")
                return self._around(Onset(run.start, "since"), self._history.last(run))
        raise InputError(
            f"--since: `{self._audit.name}` has no run since then. Its last is run {last.id}, "
            f"begun at {timestamp(last.started_at, 'seconds')}."
        )

    def of_latest(self, now: float) -> Explanation:
        last, quiet = self._history.last(), {}
        for onset in candidates(self._history, last, now, ORIGIN):
            quiet[onset.basis] = found = self._around(onset, last)
            if found.changed or not found.after:
                return found
        return quiet[self._history.usual_split(last)[1]]

    def detailed(self, found: Explanation) -> Explanation:
        """Add what points to a cause: slices, errors, versions and the answers themselves."""
        assert found.onset
        assert found.last
        history, rate, flips = self._history, found.rate, found.shift.paired
        failures = contrast.new_failures(found.before, found.after, rate, flips.event_is_bad)
        before, after, own = (
            history.within(each, found.part) for each in (found.before, found.after, failures)
        )
        failed = [seen for seen in (*found.before, *found.after) if has_failed(seen.outcome)]
        flipped = [seen for flip in (*flips.worse, *flips.better) for seen in flip]
        shown = own[:MOST_EXAMPLES] if history.is_live else own
        pairs = pair(before, after).pairs
        places = {seen.place for seen in (*shown, *failed, *flipped)}
        said = history.trials_at(places | to_read(pairs if flips.worse else ()))
        place, runs = found.onset.place, {seen.place.run for seen in found.after}
        started_at = next(run.started_at for run in self.runs if run.id >= place.run)
        label = error_of if history.is_live else contrast.cause_of
        return replace(
            found,
            later=next((run for run in self.runs if run.id > found.last.id), None),
            reserve_runs=[r.id for r in self.runs if r.kind == MEMORIZATION and r.id in runs],
            dropped_through=history.dropped_through or None,
            began_at=history.moment_of(place) or started_at,
            new_failures=own,
            examples=shown,
            slices=contrast.slice_shifts(
                found.before, found.after, failures, rate, history.slices_of
            ),
            causes=contrast.causes(found.before, found.after, said, label),
            versions=self._versions(found, place, found.last),
            version_shares=contrast.version_shares(before, after, own),
            sources=source_shift(pairs, flips.worse, said),
            said=said,
        )

    def _around(
        self,
        onset: Onset,
        last: PastRun,
        incident: StoredIncident | None = None,
        floor: Place = ORIGIN,
    ) -> Explanation:
        previous, blind = self._history.before(onset.place, last)
        split = Split(previous, floor, blind[0].start if blind else onset.place, onset.place, last)
        scope = incident.opening.topic.scope if incident else None
        shifts = self._history.shifts(split, scope or Scope(FALSIFICATION_RATE))
        if not scope:
            rates = dict.fromkeys([*_TELLING_ORDER, *shifts])
            telling = [rate for rate in rates if not is_own_doing(self._audit, rate)]
            scope = Scope(_most_telling(shifts, telling, is_blind=bool(incident)))
        before, after = self._history.sides(split, scope)
        return Explanation(
            self._audit,
            shifts,
            scope.rate,
            incident,
            onset=onset,
            previous=previous,
            blind=blind,
            last=last,
            before=before,
            after=after,
            part=scope.part,
        )

    def _versions(self, found: Explanation, place: Place, last: PastRun) -> list[VersionChange]:
        """List the changes of version among the runs compared, nearest to the onset first."""
        first = min((seen.place.run for seen in found.before), default=place.run)
        setups = {last.setup_id, (found.previous or last).setup_id}
        runs = [run for run in self.runs if run.setup_id in setups and run.id <= last.id]
        changes = self._history.version_changes(runs, place.run)
        return [change for change in changes if change.run >= first][:_VERSION_CHANGES]


def _most_telling(shifts: Mapping[str, Shift], rates: Sequence[str], *, is_blind: bool) -> str:
    """Pick the rate that the explanation is about."""

    def size(rate: str) -> tuple[bool, bool, float]:
        shift = shifts[rate]
        # correct_rate only mirrors the others, and a replay moves cache_hit_rate by itself.
        own = shift.is_significant and rate not in (CORRECT_RATE, CACHE_HIT_RATE)
        return own and shift.is_worse, shift.is_significant, abs(shift.difference or 0) * own

    rate = max(rates, key=size)
    if shifts[rate].is_significant:
        return rate
    others = [*filter(check_of, rates)]
    if COMPLAINT_RATE in rates:  # Most live traffic has no verdicts, and may have no checks.
        others = [I_DONT_KNOW_RATE, COMPLAINT_RATE, *others]
    if others and not (shifts[FALSIFICATION_RATE].after.n or is_blind):
        return max(others, key=lambda each: shifts[each].after.k)
    blinding = max((ERROR_RATE, I_DONT_KNOW_RATE), key=lambda each: shifts[each].after.k)
    return blinding if is_blind and shifts[blinding].after.k else FALSIFICATION_RATE
