"""Writes the notices: what broke, by how much, since when, and where to look."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice, pairwise
from typing import Any
from urllib.parse import quote
from uuid import uuid4

from auditor.contracts.contract import Contract
from auditor.contracts.rates import Count
from auditor.contracts.standing import measure
from auditor.notice import Notice
from auditor.printable import one_line, timestamp
from auditor.replay.audit import Audit
from auditor.stats.percent import percent, setting_percent
from auditor.store.database import Transaction
from auditor.store.incidents import announce, open_incidents

_FAILING_IDS = 5
_MOST_ID_CHARS = 80


def status_link(base_url: str, audit: str | None = None) -> str:
    return f"{base_url.rstrip('/')}/api/v1/status" + (f"?audit={quote(audit)}" if audit else "")


def _link(audit: Audit, base_url: str, key: str) -> str:
    if audit.config.settings.pages.enabled:
        return f"{base_url.rstrip('/')}/incidents/{key}"
    return status_link(base_url, audit.name)


def firing(audit: Audit, base_url: str, now: float, *, since: float | None, **facts: Any) -> Notice:
    """With the `figures` of a breach among the facts; without, the audit is blind."""
    facts = {
        "kind": "blind",
        "summary": f"{audit.name} is blind: its answers can't be checked",
    } | facts
    key = uuid4().hex
    return Notice(
        status="firing",
        key=key,
        audit=audit.name,
        opened_at=timestamp(now),
        since=timestamp(since, "seconds") if since else None,
        link=_link(audit, base_url, key),
        runbook=audit.settings.runbook,
        labels=audit.settings.labels,
        **facts,
    )


def resolved(opening: Notice, reason: str, now: float, **facts: Any) -> Notice:
    """Without new `figures` among the facts it has none: those it opened with are out of date."""
    subject = f"{'on' if opening.rate else 'for'} {opening.scope}"
    stale = dict.fromkeys(("k", "n", "value", "interval", "breach_probability", "version_change"))
    facts = stale | {"summary": f"{opening.audit}: the page {subject} is closed"} | facts
    return replace(
        opening, status="resolved", closed_at=timestamp(now), reason=reason, failing_ids=[], **facts
    )


def announce_open(transaction: Transaction, audit: Audit, audit_id: int, now: float) -> None:
    """All that are open, so that a notifier which was added since hears of them too."""
    for _, notice in open_incidents(transaction, audit_id):
        notify = audit.config.settings.notify
        announce(transaction, notice, (n.name for n in notify if n.match.accepts(notice)), now)


def drill(base_url: str, now: float) -> Notice:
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


def figures(audit: Audit, contract: Contract, count: Count) -> dict[str, Any]:
    level, estimate = contract.level, measure(count, contract).estimate
    found = "unknown"
    if estimate:
        value, low, high = (
            percent(share, beside=contract.threshold)
            for share in (estimate.rate, *estimate.credible)
        )
        interval = f"{setting_percent(level)} interval {low} to {high}"
        found = f"{value} ({count.k:,} of {count.n:,}; {interval})"
    limit = f"{contract.bound} {setting_percent(contract.threshold)}"
    which = " on first asks" if contract.first_ask else ""
    return {
        "kind": "breach",
        **contract.scope._asdict(),
        "summary": f"{audit.name}: {contract.scope}{which} is {found}, against {limit}",
        "bound": contract.bound,
        "threshold": contract.threshold,
        "k": count.k,
        "n": count.n,
        "level": level,
        "value": estimate.rate if estimate else None,
        "interval": list(estimate.credible) if estimate else None,
        "breach_probability": contract.breach_probability(count),
    }


def some_ids(ids: Iterable[str | None]) -> list[str]:
    return [one_line(each, _MOST_ID_CHARS) for each in islice(filter(None, ids), _FAILING_IDS)]


def version_change(newest_first: Iterable[tuple[float, str | None]]) -> dict[str, str] | None:
    """The last change among these times and versions."""
    known = [(at, one_line(version, _MOST_ID_CHARS)) for at, version in newest_first if version]
    for (at, after), (_, before) in pairwise(known):
        if before != after:
            return {"from": before, "to": after, "at": timestamp(at, "seconds")}
    return None
