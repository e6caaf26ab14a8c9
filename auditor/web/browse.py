"""Gathers what the pages show of an audit or an incident. It never reads the whole history."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from auditor.contracts.contract import State
from auditor.contracts.rates import (
    COMPLAINT_RATE,
    CORRECT_RATE,
    ERROR_RATE,
    FALSIFICATION_RATE,
    I_DONT_KNOW_RATE,
    RATES,
    Tally,
    check_of,
    rate_of,
)
from auditor.contracts.standing import Standing
from auditor.ingest.audit import LiveAudit
from auditor.ingest.window import read_live_window
from auditor.model import Grade, Outcome, Place, Scope, Slice, Trial, Verdict
from auditor.monitor.evidence import Trouble, troubles
from auditor.monitor.window import Window
from auditor.replay.audit import Audit
from auditor.replay.base import BaseAudit
from auditor.replay.kept_window import KeptWindow, keep_window
from auditor.replay.status import Reading
from auditor.replay.verdicts import Verdicts
from auditor.store import browse
from auditor.store.browse import IncidentSpan, StoredIncident
from auditor.store.database import Transaction
from auditor.store.live.said import read_answers
from auditor.store.trend import Trend, TrendChange, first_run_at, read_changes, read_trend
from auditor.web.listing import (
    ANSWERS_PER_PAGE,
    Filters,
    Listing,
    NotFoundError,
    Read,
    list_answers,
    list_tallied,
)
from auditor.web.live_listing import LiveAnswers

ALL = "all"
RANGES_S = {"1h": 3600, "6h": 21_600, "24h": 86_400, "7d": 604_800, "30d": 2_592_000}
MOST_CHANGES = 40
INCIDENTS_PER_PAGE = 10
_SHORTEST_SPAN_S = 20
_RUNS_IN_SIGHT = 24
_RATE_OF = {
    Verdict.WRONG: FALSIFICATION_RATE,
    Verdict.CORRECT: CORRECT_RATE,
    Verdict.ABSTAINED: I_DONT_KNOW_RATE,
    Verdict.UNSURE: FALSIFICATION_RATE,
    Verdict.UNJUDGED: FALSIFICATION_RATE,
    Verdict.ERROR: ERROR_RATE,
}


class Timeline(NamedTuple):
    since: float
    until: float
    period_s: float | None
    """The usual time between runs. Unknown once the audit has left the config."""
    trend: Trend
    incidents: Sequence[IncidentSpan]
    changes: Sequence[TrendChange]


class PageOptions(NamedTuple):
    """What a reader asked of an audit's page."""

    range: str | None
    slice: Slice | None
    filters: Filters
    incident_page: int = 1
    picks_verdict: bool = False
    """They named none, so the page picks the one that fails."""


class AuditView(NamedTuple):
    standing: Standing
    range: str
    timeline: Timeline | None
    """None before the first run."""
    incidents: Sequence[StoredIncident]
    more_incidents: bool
    listing: Listing
    unmet: Sequence[Trial]
    """The latest trials of must-pass rows that don't pass."""


class IncidentView(NamedTuple):
    record: StoredIncident
    began_at: float | None
    timeline: Timeline
    listing: Listing


def view_audit(
    transaction: Transaction, reading: Reading, choice: PageOptions, now: float
) -> AuditView:
    audit, audit_id = reading.audit, reading.overview.stored.id
    name, timeline = choice.range or ALL, None
    if (first := first_run_at(transaction, audit_id)) is not None:
        name = choice.range or _usual_range(reading, now - first, now)
        span_s = RANGES_S.get(name) or max((now - first) * 1.02, _SHORTEST_SPAN_S)
        timeline = _timeline(transaction, audit_id, audit, choice.slice, (now - span_s, now), now)
    skip = (choice.incident_page - 1) * INCIDENTS_PER_PAGE
    found = browse.newest_incidents(
        transaction, [audit.name], skip=skip, most=INCIDENTS_PER_PAGE + 1
    )
    if skip and not found:
        raise NotFoundError("This audit doesn't have that many pages of incidents.")
    standing = reading.standing(now)
    listing, unmet = list_answers(lambda _: (), (), choice.filters._replace(page=1)), list[Trial]()
    if isinstance(audit, LiveAudit):
        live = read_live_window(transaction, audit, now)
        if choice.slice in live.slice_ids:  # It may have been dropped since the reading.
            answers = LiveAnswers(transaction, live, choice.slice)
            listing = answers.page(_picked(choice, standing, answers.tally))
    elif isinstance(audit, Audit) and (
        window := reading.window or keep_window(transaction, audit, now)
    ):
        listing, unmet = _answers(window, window.verdicts(transaction), standing, choice)
    more = len(found) > INCIDENTS_PER_PAGE
    return AuditView(standing, name, timeline, found[:INCIDENTS_PER_PAGE], more, listing, unmet)


def find_incident(transaction: Transaction, key: str) -> StoredIncident:
    if record := browse.read_incident(transaction, key):
        return record
    raise NotFoundError("There is no such incident. Check that the whole link was copied.")


def view_incident(
    transaction: Transaction,
    record: StoredIncident,
    audit: BaseAudit | None,
    filters: Filters,
    now: float,
) -> IncidentView:
    opening, scope = record.opening, record.opening.topic.scope
    began_at = datetime.fromisoformat(opening.since).timestamp() if opening.since else None
    start, end = min(began_at or record.opened_at, record.opened_at), record.closed_at or now
    period_s = audit.settings.mean_period_s if audit else 0
    margin_s = max((end - start) / 2, period_s * _RUNS_IN_SIGHT / 2, _SHORTEST_SPAN_S)
    span = start - margin_s, max(start, min(end + margin_s, now))
    timeline = _timeline(transaction, record.audit_id, audit, scope and scope.part, span, now)
    read = _reader(transaction, record, audit)
    evidence = read(browse.read_evidence(transaction, opening.key))
    trials = [(place, trial.outcome) for place, trial in evidence]
    return IncidentView(record, began_at, timeline, list_answers(read, trials, filters))


def _reader(transaction: Transaction, record: StoredIncident, audit: BaseAudit | None) -> Read:
    """Read evidence as the kind that it was: the audit may have changed kind, or gone."""

    def read_live(places: Iterable[Place]) -> Iterable[tuple[Place, Trial]]:
        return read_answers(transaction, record.audit_id, (each.position for each in places))

    if record.opening.live:
        return read_live
    replayed = audit if isinstance(audit, Audit) else None
    return Verdicts(transaction, record.audit_id, replayed).trials_at


def _failing(worst_first: Sequence[Trouble], tally: Tally, *, is_live: bool) -> Filters:
    """Filter for the verdict, the check or the thumbs behind the worst trouble that shows."""
    for trouble in worst_first:
        verdicts: Counter[Verdict] = Counter()
        for outcome in filter(trouble.shows_in, tally):
            verdicts[outcome.verdict] += tally[outcome]
        if verdicts:
            verdict = max(Verdict, key=verdicts.__getitem__)
            rate = trouble.contract.rate if trouble.contract else None
            if rate == COMPLAINT_RATE and trouble.state is not State.BLIND:
                return Filters(complained=True)
            check = check_of(rate)
            grades = (graded.grade for each in tally if (graded := each.graded_by(check)))
            if verdict is not Verdict.ERROR and any(grade.is_flagged for grade in grades):
                return Filters(check=check)
            # Right answers go against a contract for something else, such as a cache miss.
            is_fine = verdict is Verdict.CORRECT or (is_live and verdict is Verdict.UNJUDGED)
            return Filters(None if is_fine else verdict)
    any_wrong = any(outcome.verdict is Verdict.WRONG for outcome in tally)
    return Filters(Verdict.WRONG if any_wrong or not (worst_first or is_live) else None)


def _usual_range(reading: Reading, age_s: float, now: float) -> str:
    """Pick a day, or longer if it takes that to show some runs and each open incident's start."""
    if not reading.overview.stored.scheduled_since:
        return ALL
    moments = [
        reading.overview.stored.last_run_at or now,
        *(each.opened_at for each in reading.overview.incidents),
    ]
    runs_s = reading.audit.settings.mean_period_s * _RUNS_IN_SIGHT
    needed_s = max(RANGES_S["24h"], now - min(moments) + runs_s)
    return next((name for name, span_s in RANGES_S.items() if needed_s <= span_s < age_s), ALL)


def _timeline(
    transaction: Transaction,
    audit_id: int,
    audit: BaseAudit | None,
    part: Slice | None,
    span: tuple[float, float],
    now: float,
) -> Timeline:
    trend = read_trend(transaction, audit_id, part, *span, now)
    # An end bucket's extreme may lie outside the span, and stand for a lesser one inside it.
    ends = [p.at for each in trend.values() for b in (each[0], each[-1]) for p in b[1:]]
    since, until = min([span[0], *ends]), max([span[1], *ends])
    return Timeline(
        since,
        until,
        audit.settings.mean_period_s if audit else None,
        trend,
        browse.read_spells(transaction, audit_id, since, until),
        read_changes(transaction, audit_id, since, until, most=MOST_CHANGES),
    )


def _answers(
    window: KeptWindow, verdicts: Verdicts, standing: Standing, choice: PageOptions
) -> tuple[Listing, list[Trial]]:
    """List a window's answers, and its must-pass rows that don't pass."""
    part = choice.slice
    cuts = _cuts(window, part)
    tally = +Counter({o: window.tally_since(cut, part).get(o, 0) for o, cut in cuts.items()})
    listing = list_tallied(
        verdicts.trials_at,
        tally,
        lambda outcomes: window.places(part, {each: cuts[each] for each in outcomes}),
        _picked(choice, standing, tally),
    )
    keys = [row.key for row in standing.must_pass if row.state is not State.HOLDING and not part]
    places = [window.must_pass[key].place for key in keys if key in window.must_pass]
    return listing, [trial for _, trial in verdicts.trials_at(places[:ANSWERS_PER_PAGE])]


def _picked(choice: PageOptions, standing: Standing, tally: Tally) -> Filters:
    if not choice.picks_verdict:
        return choice.filters
    given, is_live = choice.filters, standing.traffic is not None
    if is_live and given.text:  # Few live answers have a verdict, so it would hide most matches.
        return given
    failing = _failing(troubles(standing, choice.slice), tally, is_live=is_live)
    return failing._replace(text=given.text, page=given.page, before=given.before)


def _cuts(window: Window, part: Slice | None) -> dict[Outcome, Place | None]:
    """Give each outcome the earliest change point of its rates, so that list and rate agree."""
    by_rate = {rate: window.cut(Scope(rate)) for rate in RATES} | {
        each.rate: window.cut(each.scope) for each in window.terms.contracts if each.slice == part
    }

    def cut_of(outcome: Outcome) -> Place | None:
        rates = [rate_of(each.check) for each in outcome.checks if each.grade is Grade.FAIL]
        cuts = [by_rate.get(rate) for rate in (_RATE_OF[outcome.verdict], *rates)]
        return None if None in cuts else min(filter(None, cuts))

    return {outcome: cut_of(outcome) for outcome in window.tally_since(None, part)}
