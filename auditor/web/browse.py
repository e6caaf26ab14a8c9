"""Gathers what the pages show of an audit or an incident. It never reads the whole history."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from auditor.contracts.rates import Tally
from auditor.contracts.standing import Standing
from auditor.ingest.audit import LiveAudit
from auditor.ingest.window import read_live_window
from auditor.model import Place, Slice, Trial
from auditor.replay.audit import Audit
from auditor.replay.base import BaseAudit
from auditor.replay.kept_window import keep_window
from auditor.replay.status import Reading
from auditor.replay.verdicts import Verdicts
from auditor.store import browse
from auditor.store.browse import IncidentSpan, StoredIncident
from auditor.store.database import Transaction
from auditor.store.live.said import read_answers
from auditor.store.trend import Trend, TrendChange, first_run_at, read_changes, read_trend
from auditor.studies.explain.digest import Digest
from auditor.web.cards import Card, with_ages, with_live_slices, with_row_slices
from auditor.web.listing import ALL, Filters, Listing, NotFoundError, Read, counted, list_answers
from auditor.web.live_listing import LiveAnswers
from auditor.web.picking import pick_asks, pick_failing
from auditor.web.replayed_listing import ReplayedAnswers

RANGES_S = {"1h": 3600, "6h": 21_600, "24h": 86_400, "7d": 604_800, "30d": 2_592_000}
MOST_CHANGES = 40
INCIDENTS_PER_PAGE = 10
_SHORTEST_SPAN_S = 20
_RUNS_IN_SIGHT = 24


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
    """They named none and search for nothing, so the page picks the one that fails."""


class AuditView(NamedTuple):
    standing: Standing
    range: str
    timeline: Timeline | None
    """None before the first run."""
    incidents: Sequence[StoredIncident]
    more_incidents: bool
    listing: Listing
    unmet: Sequence[Card]
    """The latest trials of must-pass rows that don't pass."""


class IncidentView(NamedTuple):
    record: StoredIncident
    began_at: float | None
    timeline: Timeline
    listing: Listing
    explained: Digest | str | None
    """What `explain` found, or why it can't say. None while it is being worked out."""
    flipped: Mapping[Place, Card]
    """The trials of its flips, but for those that `retention` has dropped since."""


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
    listing, unmet = _answers(transaction, reading, standing, choice, now)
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
    explained: Digest | str | None = None,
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

    def with_slices(cards: Sequence[Card]) -> Sequence[Card]:
        if opening.live:
            return with_live_slices(cards, transaction, record.audit_id)
        return with_row_slices(cards, audit) if isinstance(audit, Audit) else cards

    listing = list_answers(read, trials, filters).described(with_slices)
    if part := scope and scope.part:  # The row or the audit may have left the config.
        listing = listing.described(
            lambda cards: [c._replace(slices=c.slices or [part]) for c in cards]
        )
    flipped = dict(read(explained.places)) if isinstance(explained, Digest) else {}
    cards = with_slices([Card(*each) for each in flipped.items()])
    return IncidentView(
        record, began_at, timeline, listing, explained, dict(zip(flipped, cards, strict=True))
    )


def _reader(transaction: Transaction, record: StoredIncident, audit: BaseAudit | None) -> Read:
    """Read evidence as the kind that it was: the audit may have changed kind, or gone."""

    def read_live(places: Iterable[Place]) -> Iterable[tuple[Place, Trial]]:
        return read_answers(transaction, record.audit_id, (each.position for each in places))

    if record.opening.live:
        return read_live
    replayed = audit if isinstance(audit, Audit) else None
    return Verdicts(transaction, record.audit_id, replayed).trials_at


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
    transaction: Transaction, reading: Reading, standing: Standing, choice: PageOptions, now: float
) -> tuple[Listing, list[Card]]:
    """List a window's answers, and its must-pass rows that don't pass."""
    audit, part = reading.audit, choice.slice
    given = pick_asks(choice.filters, standing, part)

    def filters(tally: Tally) -> Filters:
        return pick_failing(given, standing, part, tally) if choice.picks_verdict else given

    if isinstance(audit, LiveAudit):
        live = read_live_window(transaction, audit, now)
        if part in live.slice_ids:  # It may have been dropped since the reading.
            traffic = LiveAnswers(transaction, live, part)
            return traffic.page(filters(traffic.tally)).described(
                lambda cards: with_ages(with_live_slices(cards, transaction, live.stored.id), live)
            ), []
    elif isinstance(audit, Audit) and (
        window := reading.window or keep_window(transaction, audit, now)
    ):
        answers = ReplayedAnswers(transaction, window, part, first_ask=given.asks == "first")
        listing = answers.page(filters(answers.tally))
        found = {each.place for each in listing.answers}  # A search may list a must-pass row.
        unmet = [each for each in answers.unmet(standing) if each.place not in found]
        return listing.described(lambda c: with_ages(with_row_slices(c, audit), window)), unmet
    return counted({}, given._replace(page=1)), []
