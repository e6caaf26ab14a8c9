"""Builds each page: puts what was read in the order shown, and fills its template."""

import shlex
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from http import HTTPStatus
from itertools import groupby
from typing import Literal, NamedTuple

from auditor.contracts.blindness import BlindCause
from auditor.contracts.contract import DEFAULT_LEVEL, Contract
from auditor.contracts.rates import COMPLAINT_RATE, ERROR_RATE, I_DONT_KNOW_RATE, count_declines
from auditor.contracts.standing import ContractStanding, RateStanding, Standing
from auditor.model import Scope, Slice
from auditor.monitor.evidence import troubles
from auditor.notice import Notice
from auditor.replay.base import BaseAudit
from auditor.replay.coverage import Coverage
from auditor.report.examples import Examples, examples_of
from auditor.store.actions import Action
from auditor.store.browse import StoredIncident
from auditor.web.browse import AuditView, IncidentView, PageOptions, Timeline
from auditor.web.cards import Card
from auditor.web.listing import Filters
from auditor.web.offers import Offers
from auditor.web.ordering import audit_order, contract_order, slice_order
from auditor.web.pages.links import Here, audit_path, slice_name
from auditor.web.pages.plot import Plot, plot
from auditor.web.pages.render import render

_TELLING_RATES = {BlindCause.ERRORS: ERROR_RATE, BlindCause.DECLINING: I_DONT_KNOW_RATE}
"""The rate that shows why an audit was blind, where one does."""
_EVIDENCE: dict[str | None, tuple[str, str]] = {
    COMPLAINT_RATE: ("Complaints", "drew a complaint"),
    BlindCause.DECLINING: ("Declined answers", "were declined or failed"),
    BlindCause.UNSURE: ("Answers in doubt", "were in doubt"),
    BlindCause.MARKS: ("Answers in doubt", "were in doubt"),
    BlindCause.CACHED: ("Cached answers", "came from the cache"),
    BlindCause.FLAG: ("Answers without the flag", "lacked the cache flag"),
    BlindCause.CHECK: ("Unchecked answers", "went unchecked"),
}
"""What the trials behind an incident are called, and what they did, unless they failed."""


class Panel(NamedTuple):
    """One rate, of the whole audit or of a slice."""

    rate: str
    measured: RateStanding
    held: ContractStanding | None
    plot: Plot | None


def front_page(
    standings: Sequence[Standing],
    incidents: Sequence[StoredIncident],
    now: float,
    *,
    stale_config: bool,
) -> str:
    ordered = sorted(standings, key=lambda s: (audit_order(s), s.name.casefold()))
    audits = [(standing, _by_contract(standing)) for standing in ordered]
    return render(
        "front", root="./", now=now, audits=audits, incidents=incidents, stale_config=stale_config
    )


def audit_page(
    audit: BaseAudit, choice: PageOptions, view: AuditView, now: float, offers: Offers | None = None
) -> str:
    standing = view.standing
    chosen: dict[str, object] = {
        "range": choice.range,
        "slice": choice.slice and slice_name(choice.slice),
        **_filter_parameters(choice.filters),
    }
    if choice.picks_verdict:
        del chosen["verdict"], chosen["check"]
    return render(
        "audit",
        root="../",
        now=now,
        here=Here(f"../{audit_path(audit.name)}", chosen),
        offers=offers,
        audit=audit,
        quoted=shlex.quote(audit.name),
        standing=standing,
        choice=choice,
        view=view,
        panels=_panels(standing, choice.slice, view.timeline),
        sliced=_sliced(standing),
        has_firsts=any(each.first_ask for each in audit.contracts),
        slices=sorted({each.slice for each in audit.contracts if each.slice}),
    )


def incident_page(
    view: IncidentView,
    standing: Standing | None,
    now: float,
    offers: Offers | None = None,
    acknowledged: Sequence[Action] = (),
) -> str:
    """Render an incident's page. `standing` is None for an audit that has left the config."""
    opening, cause = view.record.opening, view.record.cause
    scope = opening.topic.scope
    contracts = standing.contracts if standing else []
    held = next((each for each in contracts if each.contract.scope == scope), None)
    contract = _as_it_was(opening, held.contract if held else None)
    rate = _TELLING_RATES.get(cause) if cause else opening.rate
    drawn = plot(view.timeline, scope or Scope(rate), contract) if rate else None
    if drawn and not contract and not drawn.highest.rate:
        drawn = None  # A flat zero would read as health.
    change = opening.version_change
    return render(
        "incident",
        root="../",
        now=now,
        here=Here(f"../incidents/{opening.key}", _filter_parameters(view.listing.filters)),
        view=view,
        quoted=shlex.quote(opening.audit),
        standing=standing,
        offers=offers,
        acknowledged=acknowledged,
        acknowledged_at=[(each.at, each) for each in acknowledged],
        held=held,
        live=opening.live,
        contract=contract,
        rate=rate,
        plot=drawn,
        evidence=_EVIDENCE.get(cause or rate, ("Failing answers", "failed")),
        changed_at=change and datetime.fromisoformat(change["at"]).timestamp(),
    )


def refusal_page(status: int, sentence: str, root: str) -> str:
    title = HTTPStatus(status).phrase.capitalize()
    return render("refusal", root=root or "./", status=status, title=title, sentence=sentence)


def coverage_html(coverages: Sequence[Coverage]) -> str:
    """Render a coverage report as one file that needs no other."""
    runs = [
        {
            "coverage": each,
            "panels": _panels(each.standing, None, None),
            "sliced": _sliced(each.standing),
            "lists": [
                (examples, [Card(None, trial, trial.query.slices) for trial in examples.trials])
                for examples in _answer_lists(each)
            ],
        }
        for each in sorted(coverages, key=lambda each: audit_order(each.standing))
    ]
    return render("coverage", root=None, runs=runs)


def _answer_lists(coverage: Coverage) -> list[Examples]:
    """List what went badly, what is in doubt, and the refusals where they are a trouble."""
    log, lists = coverage.log, [*examples_of(coverage, with_unsure=True)]
    found = troubles(coverage.standing)
    if declined := [t for t in log.declined if any(each.shows_in(t.outcome) for each in found)]:
        lists.append(Examples("Declined, though answerable", count_declines(log.tally).k, declined))
    return sorted(lists, key=lambda each: (not each.trials[0].query.must_pass, -each.total))


def _by_contract(standing: Standing) -> list[list[ContractStanding]]:
    """Group each contract's slices together, worst first at both levels."""
    groups = groupby(standing.contracts, lambda each: str(each.contract))
    ordered = (sorted(group, key=slice_order) for _, group in groups)
    return sorted(ordered, key=lambda group: contract_order(group[0]))


def _sliced(standing: Standing) -> list[list[ContractStanding]]:
    return [group for group in _by_contract(standing) if group[0].contract.slice]


def _panels(standing: Standing, part: Slice | None, timeline: Timeline | None) -> list[Panel]:
    """List the rates under a contract, worst first, and then the others."""
    panels = []
    own = (each for each in standing.contracts if each.contract.slice == part)
    for held in sorted(own, key=contract_order):
        drawn = timeline and plot(timeline, held.contract.scope, held.contract)
        panels.append(Panel(held.contract.rate, held.measured, held, drawn))
    for rate, measured in () if part else standing.rates.items():
        if all(rate != each.rate for each in panels):
            drawn = timeline and plot(timeline, Scope(rate), None)
            panels.append(Panel(rate, measured, None, drawn))
    return panels


def _as_it_was(opening: Notice, current: Contract | None) -> Contract | None:
    """Rebuild the contract that an incident opened under: it may have changed or gone since."""
    if not ((scope := opening.topic.scope) and opening.threshold):
        return None
    bound: Literal["max", "min"] = "max" if opening.bound == "max" else "min"
    then = Contract(scope.rate, bound, opening.threshold, opening.level or DEFAULT_LEVEL)
    now = current or then
    return replace(then, slice=scope.part, prior=now.prior, first_ask=now.first_ask)


def _filter_parameters(filters: Filters) -> dict[str, object]:
    return {**filters.parameters(), "q": filters.text}
