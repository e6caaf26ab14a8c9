"""Writes the contents of notices: what broke, by how much, since when, and where to look."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from itertools import islice
from typing import Any
from urllib.parse import quote
from uuid import uuid4

from auditor.contracts.contract import Contract
from auditor.contracts.rates import Count
from auditor.contracts.standing import deciding
from auditor.notice import Notice
from auditor.printable import one_line, timestamp
from auditor.stats.intervals import level_for_any_moment
from auditor.stats.percent import percent, setting_percent

_FAILING_IDS = 5
_MOST_ID_CHARS = 80


def status_link(base_url: str, audit: str | None = None) -> str:
    return f"{base_url.rstrip('/')}/api/v1/status" + (f"?audit={quote(audit)}" if audit else "")


def resolved(opening: Notice, reason: str, now: float, **facts: Any) -> Notice:
    """Write the notice that closes an incident. It drops the opening's figures, now stale."""
    subject = f"{'on' if opening.rate else 'for'} {opening.topic}"
    stale = dict.fromkeys(
        ("k", "n", "corrected", "value", "interval", "breach_probability", "version_change")
    )
    facts = stale | {"summary": f"{opening.audit}: the page {subject} is closed"} | facts
    return replace(
        opening, status="resolved", closed_at=timestamp(now), reason=reason, failing_ids=[], **facts
    )


def told_again(reason: str, last: Notice) -> str:
    """Add to the reason for a page what the last one on its topic said."""
    when = timestamp(datetime.fromisoformat(last.opened_at).timestamp(), "seconds")
    if last.value is None:
        return f"{reason.rstrip('.')}. That is worse than when it last paged, at {when}."
    return f"{reason} When it last paged, at {when}, it was {percent(last.value)}."


def drill(base_url: str, now: float) -> Notice:
    """Write the notice that `auditor notify --test` sends."""
    return Notice(
        status="firing",
        kind="test",
        key=uuid4().hex,
        audit="test",
        summary="A test from auditor: nothing is wrong",
        reason="Someone ran `auditor notify --test`. No notice will follow to resolve it.",
        opened_at=timestamp(now),
        link=status_link(base_url),
    )


def figures(audit: str, contract: Contract, count: Count) -> dict[str, Any]:
    """Return the summary and the numbers of a notice about a contract."""
    # A page comes when the figures look worst, so an ordinary interval would often miss the rate.
    level = contract.level
    wider = replace(contract, level=level_for_any_moment(level, max(count.n, 1)))
    estimate = deciding(count, wider)
    found = "unknown"
    if estimate:
        value, low, high = (
            percent(share, beside=contract.threshold)
            for share in (estimate.rate, *estimate.credible)
        )
        interval = f"{setting_percent(level)} interval {low} to {high}"
        unsure = f", and {count.unsure:,} unsure" if count.unsure else ""
        found = f"{value} ({count.k:,} of {count.n:,}{unsure}; {interval})"
        if contract.follows_marks(count):
            found = f"{value} as marks correct it ({interval}; judged {count.k:,} of {count.n:,})"
    limit = f"{contract.bound} {setting_percent(contract.threshold)}"
    which = " on first asks" if contract.first_ask else ""
    return {
        "summary": f"{audit}: {contract.scope}{which} is {found}, against {limit}",
        "bound": contract.bound,
        "threshold": contract.threshold,
        "k": count.k,
        "n": count.n,
        "level": level,
        "corrected": contract.follows_marks(count),
        "value": estimate.rate if estimate else None,
        "interval": list(estimate.credible) if estimate else None,
        "breach_probability": contract.breach_probability(count),
    }


def some_ids(ids: Iterable[str | None]) -> list[str]:
    return [one_line(each, _MOST_ID_CHARS) for each in islice(filter(None, ids), _FAILING_IDS)]
