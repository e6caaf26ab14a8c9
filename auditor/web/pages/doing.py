"""Builds the pages on which people act: the review queue, the record of actions, and a retry."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from auditor.contracts.rates import check_of
from auditor.contracts.standing import ContractStanding, Standing, deciding
from auditor.review.fixes import ListedFix
from auditor.settings.template import as_text
from auditor.stats.intervals import Estimate
from auditor.store.actions import Action
from auditor.web.access import Refusal
from auditor.web.forms import Form
from auditor.web.offers import Offers
from auditor.web.pages.links import Here, path_of
from auditor.web.pages.posterior import Gauge, gauges
from auditor.web.pages.render import render
from auditor.web.reviewing import QueueView

_STANDARD_KEYS = ("type", "criteria", "contains", "not_contains", "regex", "not_regex")
"""No other is shown, as an endpoint's settings may hold a secret."""
_SO_FAR = "Provisional"


class Bar(NamedTuple):
    title: str
    estimate: Estimate
    gauge: Gauge
    decides: bool


def review_page(
    view: QueueView | None,
    standing: Standing,
    check: str | None,
    now: float,
    offers: Offers,
    *,
    none_left: bool,
) -> str:
    """Render the queue. `view` is None before the audit's first run."""
    return render(
        "review",
        root="../",
        now=now,
        offers=offers,
        view=view,
        check=check,
        standing=standing,
        live=standing.traffic is not None,
        none_left=none_left,
        standard=_standard(offers, check),
        contracts=[(held, _bars(held, standing)) for held in view.contracts] if view else [],
    )


def _standard(offers: Offers, check: str | None) -> str:
    """Say what a check asks of an answer, by the settings that were written for it."""
    own = (each for each in (offers.audit.checks if offers.audit else ()) if each.name == check)
    written = next((each.settings.model_dump(exclude_unset=True) for each in own), {})
    shown = (name for name in written if name in _STANDARD_KEYS)
    return "; ".join(f"{name}: {as_text(written[name])}" for name in shown)


def _bars(held: ContractStanding, standing: Standing) -> list[Bar]:
    """Draw a contract's rate as it is counted and as marks correct it, on one scale."""
    contract, count = held.contract, held.measured.count
    is_by_marks = standing.traffic and standing.traffic.marks and not check_of(contract.rate)
    raw = deciding(count, replace(contract, corrected=False))
    estimates = {"By the marks" if is_by_marks else "As counted": raw}
    if count.corrected and contract.is_correctable:
        title = "Corrected" if held.is_corrected else _SO_FAR
        in_force = count._replace(corrected=count.corrected._replace(in_force=True))
        estimates[title] = deciding(in_force, contract)
    known = {title: each for title, each in estimates.items() if each}
    drawn = gauges([*known.values()], contract, is_centred=False)
    return [
        Bar(title, each, gauge, (title == "Corrected") == held.is_corrected and title != _SO_FAR)
        for (title, each), gauge in zip(known.items(), drawn, strict=True)
    ]


def activity_page(
    actions: Sequence[Action],
    fixes: Sequence[ListedFix] | None,
    now: float,
    offers: Offers,
    *,
    before: int | None,
    older: int | None,
) -> str:
    """Render what people did. `fixes` is None for a live audit."""
    here = Here(f"../{path_of('activity', offers.name)}")
    paging = {"before": before, "older": older}
    return render(
        "activity",
        root="../",
        now=now,
        here=here,
        offers=offers,
        actions=actions,
        fixes=fixes,
        **paging,
    )


def unsaved_page(form: Form, refused: Refusal) -> str:
    """Say why a form was not saved, and offer it again as it was typed. It reads no database."""
    return render("unsaved", root="./", form=form, refused=refused)
