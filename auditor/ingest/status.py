"""Reads a live audit's standing from the database, for `status`, scrapes and pages alike."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from auditor.contracts.contract import State
from auditor.contracts.marking import marks_to_settle
from auditor.contracts.rates import (
    COMPLAINT_RATE,
    ERROR_RATE,
    FALSIFICATION_RATE,
    JUDGED_RATES,
    check_of,
)
from auditor.contracts.standing import Standing, Traffic
from auditor.ingest.audit import LiveAudit
from auditor.ingest.window import LiveWindow, read_live_window
from auditor.model import RunSummary, Verdict
from auditor.monitor.window import Window
from auditor.printable import timestamp
from auditor.replay.status import Reading, doubt_of, not_mended
from auditor.store.assessments import asked_at
from auditor.store.database import Transaction
from auditor.store.live.counting import has_feedback
from auditor.store.runs import last_run
from auditor.store.survey import AuditOverview, read_overview

_NO_TRAFFIC = (
    "No answer has been assessed yet. Send some to `auditor serve`, or `auditor ingest` a log."
)


@dataclass(frozen=True)
class LiveReading(Reading):
    audit: LiveAudit
    recent: RunSummary | None = None
    """The newest answers. They say whether it is blind, as its last run may have had few."""
    traffic: Traffic = field(default_factory=Traffic)

    def standing(self, now: float) -> Standing:
        found = Reading.standing(replace(self, last_run=self.recent), now)
        found = replace(found, last_run=self.last_run, traffic=self.traffic)
        has_answers = bool(found.rates[ERROR_RATE].count.n)
        if found.contracts or found.overdue or self.doubts.get(None):
            return found
        if not has_answers:
            return replace(found, state=State.UNDECIDED, reason=_NO_TRAFFIC)
        if found.state is State.UNDECIDED:  # Declines and errors are measured without a verdict.
            reason = "No contract is set, so there is nothing to breach."
            return replace(found, state=State.HOLDING, reason=reason)
        return found


def take_live_reading(transaction: Transaction | None, audit: LiveAudit, now: float) -> LiveReading:
    """Read the counts as of the last run, and the incidents. None with no transaction."""
    if not transaction:
        return LiveReading(audit, AuditOverview(), Window(audit.terms, []).counts())
    window = read_live_window(transaction, audit, now)
    audit, counts, recent = window.audit, window.counts(), window.recent()
    cuts = ((each, window.cut(each.scope)) for each in audit.contracts)
    return LiveReading(
        audit,
        read_overview(transaction, audit.name),
        counts,
        last_run=last_run(transaction, window.setup, since=window.stored.reset_at or 0),
        latest=window.latest(recent),
        marks_wanted={
            each.scope: marks_to_settle(each, window.sample, window.tally_for(each))
            for each in audit.contracts
            if check_of(each.rate)
        },
        doubts={
            each: next(iter(window.lapses(None)), None) or doubt_of(window, recent, each)
            for each in (None, *audit.contracts)
        },
        not_mended=not_mended(window, counts),
        cut_at={
            each.scope: asked_at(transaction, cut, window.stored.id)
            for each, cut in cuts
            if cut and cut.position > window.ledger.floor
        },
        recent=recent,
        traffic=_traffic(window),
    )


def _traffic(window: LiveWindow) -> Traffic:
    kinds, ledger = window.kinds(None, None), window.ledger
    traffic = Traffic(
        len(ledger.numbers),
        kinds.total(),
        sum(times for kind, times in kinds.items() if has_feedback(kind)),
        ledger.last_answer_at or None,
        len(window.marks),
        sum(each.marked is Verdict.WRONG for each in window.marks),
    )
    return traffic._replace(notes=[*_notes(window, traffic)])


def _notes(window: LiveWindow, traffic: Traffic) -> Iterator[str]:
    audit = window.audit
    was_paused = (window.stored.paused_until or 0) > window.since
    is_judged = audit.settings.contracts.keys() & JUDGED_RATES
    if not traffic.answers and not window.lapses(None) and audit.contracts:
        yield _NO_TRAFFIC
    if traffic.counted < traffic.answers:
        yield (
            f"The window holds {traffic.answers:,} answers. The rates count {traffic.counted:,}: "
            "one from each session, as its answers aren't independent"
            + (", and none that came during a pause." if was_paused else ".")
        )
    if window.textless and traffic.counted:
        yield f"Some traces come with no text, and count toward no rate. {window.textless}"
    if COMPLAINT_RATE in audit.settings.contracts and traffic.counted and not traffic.with_feedback:
        yield "No answer in the window has feedback, up or down. Check that the service sends it."
    if traffic.marks:
        drawn_at = timestamp(max(each.drawn_at for each in window.marks), "seconds")
        yield (
            f"People marked {traffic.marked_wrong:,} of {traffic.marks:,} drawn answers wrong. "
            "Complaints and failed checks were drawn more often, so k and n are those of a plain "
            f"sample that says as much. They tell of the traffic up to {drawn_at}."
        )
    elif traffic.counted and is_judged and not window.count(FALSIFICATION_RATE).n:
        yield (
            "No answer has a verdict. Have the service send `verdict`, or mark a sample with "
            "`auditor review`."
        )
