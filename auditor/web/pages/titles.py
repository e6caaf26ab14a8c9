"""Says in a few words what an incident is about, and how it ended. No title names the slice."""

from auditor.contracts.contract import Contract, State
from auditor.contracts.rates import MUST_PASS_RATE, rate_named
from auditor.contracts.standing import Standing
from auditor.model import ClosedAs, IncidentKind, Topic
from auditor.notice import Notice
from auditor.stats.percent import setting_percent
from auditor.store.browse import StoredIncident

_KINDS = {IncidentKind.BLIND: "Blind", IncidentKind.MEMORIZATION: "Memorized hold-out"}
_ENDS = {ClosedAs.RECOVERED: "Recovered", ClosedAs.CORRECTED: "Corrected"}


def of_notice(opening: Notice) -> str:
    """Title an incident by the figures on which it paged."""
    value, threshold = opening.value, opening.threshold
    if value is None or threshold is None:
        return _title(opening.topic, opening.bound, threshold)
    is_within = value <= threshold if opening.bound == "max" else value >= threshold
    return _title(opening.topic, opening.bound, threshold if is_within else None)


def of_open(topic: Topic, standing: Standing) -> str:
    """Title an open incident by how its contract stands now."""
    for held in standing.contracts:
        if (contract := held.contract).scope == topic.scope:
            is_within = not held.deciding or contract.allows(held.deciding.rate)
            is_unproven = is_within and held.state is State.UNDECIDED
            return _title(topic, contract.bound, contract.threshold if is_unproven else None)
    return _title(topic, None, None)


def of_breach(contract: Contract) -> str:
    return _title(Topic.breach(contract.scope), contract.bound, None)


def state_of(record: StoredIncident) -> str:
    if not record.closing:
        return "Paging"
    # Older notices don't say how they closed.
    how = record.closing.closed_as or (
        ClosedAs.RECOVERED if record.recovered else ClosedAs.WITHDRAWN
    )
    return _ENDS.get(how, "Closed")


def _title(topic: Topic, bound: str | None, unproven: float | None) -> str:
    """`unproven` is the threshold, if the rate is within it but not shown to be."""
    if not topic.scope:
        return _KINDS[topic.kind]
    if topic.scope.rate == MUST_PASS_RATE:
        return "A must-pass row failed"
    rate = rate_named(topic.scope.rate)
    is_max = bound == "max" if bound else rate.event_is_bad
    if unproven is not None:
        side = "most" if is_max else "least"
        return f"{rate.title} not shown to be at {side} {setting_percent(unproven)}"
    return f"Too {'many' if is_max else 'few'} {rate.title[0].lower()}{rate.title[1:]}"
