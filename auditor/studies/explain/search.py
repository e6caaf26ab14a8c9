"""Finds what changed in an audit, and when, from its stored trials."""

import math
import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial

from auditor.contracts.must_pass import MUST_PASS
from auditor.contracts.rates import (
    CACHE_HIT_RATE,
    CORRECT_RATE,
    ERROR_RATE,
    FALSIFICATION_RATE,
    I_DONT_KNOW_RATE,
    check_of,
    has_failed,
)
from auditor.errors import InputError
from auditor.holdout import Holdout, load_holdout
from auditor.model import Place, Query, Slice
from auditor.printable import timestamp
from auditor.replay.audit import Audit, needs_of
from auditor.stats.mixes import VersionChange
from auditor.store.assessments import asked_at
from auditor.store.browse import StoredIncident, read_incidents
from auditor.store.database import Database, Transaction
from auditor.store.runs import MEMORIZATION
from auditor.store.spans import PastRun, PastTrial, read_runs
from auditor.studies.compare.pairing import identity, pair
from auditor.studies.explain import contrast
from auditor.studies.explain.contrast import Shift
from auditor.studies.explain.findings import Explanation, is_own_doing
from auditor.studies.explain.history import ORIGIN, History
from auditor.studies.explain.onset import Onset, candidates, of_incident, opening_run, recovery
from auditor.studies.explain.question import ExplainOptions, is_a_change, subject
from auditor.studies.explain.sources import source_shift, to_read

# An outage or a wave of declining moves the other rates too, so the cause is told first.
_TELLING_ORDER = (ERROR_RATE, FALSIFICATION_RATE, I_DONT_KNOW_RATE, CORRECT_RATE, CACHE_HIT_RATE)
_VERSION_CHANGES = 5


def explain(audit: Audit, database: Database | None, question: ExplainOptions) -> Explanation:
    """Explain the incident or the time that is asked about, or else the latest change."""
    if database:
        with database.reading() as transaction:
            if found := _explain(transaction, audit, question, time.time()):
                return found
    return Explanation(audit, contrast.shifts([], [], audit.contracts))


def _explain(
    transaction: Transaction, audit: Audit, question: ExplainOptions, now: float
) -> Explanation | None:
    incidents = read_incidents(transaction, audit.name)
    incident, runs = subject(audit, incidents, read_runs(transaction, audit.name), question)
    if not (runs and (history := History(transaction, audit, runs)).runs):
        return None
    explainer = _Explainer(transaction, history, question.by)
    if incident and (found := explainer.of_incident(incident)):
        if incident.closed_at and question.incident is None:
            closed_at = max(each.closed_at or 0 for each in incidents if is_a_change(each))
            found = explainer.since_close(found, closed_at, now) or found
    elif incident and question.incident is not None:
        raise InputError(
            f"--incident: `{question.incident}` can't be explained, as what came before it is "
            f"gone: {explainer.loss}. Its page still has its evidence, and said: "
            f"{incident.opening.summary}"
        )
    elif question.since_run or question.since_time:
        found = explainer.since(question)
    else:
        found = explainer.of_latest(now)
    shown = found.incident
    still_open = [each for each in incidents if each.closed_at is None and each is not shown]
    return explainer.detailed(replace(found, also_open=still_open))


class _Explainer:
    """Splits an audit's history at an onset, and compares the two sides."""

    def __init__(self, transaction: Transaction, history: History, by: Collection[str]) -> None:
        self._transaction, self._history, self._audit = transaction, history, history.audit
        self.runs = history.runs
        self.loss = f"`retention` has dropped trials up to run {history.dropped_through}"
        holdout = _sliced(history.audit, by)
        # Only trials are looked up in these, so a reserved query shows only once it is spent.
        rows: list[Query] = [*holdout]
        self._by_key = {query.key: query.slices for query in rows if query.slices}
        self._by_identity = {identity(query): query.slices for query in rows if query.slices}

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
        mended = recovery(self._history, incident, (own or [opening])[-1])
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
                    raise InputError(f"--since: {self.loss}. Name a later run or time.")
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
        return quiet["last_run"]

    def detailed(self, found: Explanation) -> Explanation:
        """Add what points to a cause: slices, errors, versions and the answers themselves."""
        assert found.onset
        assert found.last
        rate, flips = found.rate, found.shift.paired
        failures = contrast.new_failures(found.before, found.after, rate, flips.event_is_bad)
        failed = [seen for seen in (*found.before, *found.after) if has_failed(seen.outcome)]
        flipped = [seen for flip in (*flips.worse, *flips.better) for seen in flip]
        places = {seen.place for seen in (*failures, *failed, *flipped)}
        pairs = pair(
            *(self._within(side, found.part) for side in (found.before, found.after))
        ).pairs
        said = dict(
            self._history.verdicts.trials_at(places | to_read(pairs if flips.worse else ()))
        )
        place, after = found.onset.place, {seen.place.run for seen in found.after}
        started_at = next(run.started_at for run in self.runs if run.id >= place.run)
        return replace(
            found,
            later=next((run for run in self.runs if run.id > found.last.id), None),
            reserve_runs=[r.id for r in self.runs if r.kind == MEMORIZATION and r.id in after],
            dropped_through=self._history.dropped_through or None,
            began_at=asked_at(self._transaction, place) or started_at,
            new_failures=self._within(failures, found.part),
            slices=contrast.slice_shifts(found.before, found.after, failures, rate, self._slices),
            causes=contrast.causes(found.before, found.after, said),
            versions=self._versions(found, place, found.last),
            version_shares=contrast.version_shares(
                *(self._within(side, found.part) for side in (found.before, found.after, failures))
            ),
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
        end = blind[0].start if blind else onset.place
        latest = partial(
            self._history.latest, must_pass=bool(incident and incident.opening.topic == MUST_PASS)
        )
        before = latest(previous, floor, end) if previous else []
        after = latest(last, onset.place, Place(last.id + 1, 0))
        scope = incident and incident.opening.topic.scope
        part = scope.part if scope else None
        sides = self._within(before, part), self._within(after, part)
        shifts = contrast.shifts(*sides, self._audit.contracts, *[scope.rate] if scope else [])
        rates = *_TELLING_ORDER, *filter(check_of, shifts)
        telling = [rate for rate in rates if not is_own_doing(self._audit, rate)]
        rate = scope.rate if scope else _most_telling(shifts, telling, is_blind=bool(incident))
        return Explanation(
            self._audit,
            shifts,
            rate,
            incident,
            onset=onset,
            previous=previous,
            blind=blind,
            last=last,
            before=before,
            after=after,
            part=part,
        )

    def _slices(self, query: Query) -> Sequence[Slice]:
        return self._by_key.get(query.key) or self._by_identity.get(identity(query), ())

    def _within(self, trials: Sequence[PastTrial], part: Slice | None) -> Sequence[PastTrial]:
        return [seen for seen in trials if part in self._slices(seen.query)] if part else trials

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
    if not (shifts[FALSIFICATION_RATE].after.n or is_blind) and (
        checks := [*filter(check_of, rates)]
    ):
        return max(checks, key=lambda each: shifts[each].after.k)
    blinding = max((ERROR_RATE, I_DONT_KNOW_RATE), key=lambda each: shifts[each].after.k)
    return blinding if is_blind and shifts[blinding].after.k else FALSIFICATION_RATE


def _sliced(audit: Audit, by: Collection[str]) -> Holdout:
    """Return the hold-out, read again if it is to be sliced by more columns."""
    if not by:
        return audit.holdout
    needs = needs_of(audit.settings)
    try:
        return load_holdout(audit.settings.holdout, replace(needs, slices={*by, *needs.slices}))
    except InputError as error:
        raise InputError(f"--by: {error}") from None
