"""What `explain` is asked, and which incident and runs that is about."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from auditor.contracts.blindness import BlindCause
from auditor.errors import InputError
from auditor.model import IncidentKind
from auditor.replay.base import BaseAudit
from auditor.store.browse import StoredIncident
from auditor.store.runs import SCHEDULED
from auditor.store.spans import PastRun


class ExplainOptions(NamedTuple):
    incident: str | None = None
    """Its key, or the start of it."""
    since_run: int | None = None
    since_time: float | None = None
    by: Collection[str] = ()


def is_a_change(incident: StoredIncident) -> bool:
    """Whether it has a before and an after. Memorization, a gap between two sets, has none."""
    return incident.opening.kind != IncidentKind.MEMORIZATION


def is_quiet(incident: StoredIncident) -> bool:
    """Whether it is about a lack of live traffic, which leaves no answers to compare."""
    return incident.cause is BlindCause.QUIET


def subject(
    audit: BaseAudit,
    incidents: Sequence[StoredIncident],
    runs: Sequence[PastRun],
    question: ExplainOptions,
) -> tuple[StoredIncident | None, Sequence[PastRun]]:
    """Pick the incident to explain, if any, and the runs that count.

    Those are the scheduled runs, as any other may have asked a staging system. But all count if
    `--since` names another, or if there is no open incident and today's setup has only others.
    """
    scheduled = [run for run in runs if run.kind == SCHEDULED] or runs
    if question.incident is not None:
        return _named(incidents, question.incident, audit.name), scheduled
    kinds = {run.kind for run in runs if run.is_under(audit.fingerprints)}
    is_by_hand = bool(kinds) and SCHEDULED not in kinds
    if question.since_run or question.since_time:
        is_named = any(run.id == question.since_run and run.kind != SCHEDULED for run in runs)
        return None, runs if is_by_hand or is_named else scheduled
    # Of those that opened together, the whole audit's says more than a slice's.
    incident = max(
        (
            each
            for each in incidents
            if is_a_change(each) and not (is_quiet(each) and each.closed_at)
        ),
        key=lambda each: (each.closed_at is None, each.opened_at, not each.opening.slice),
        default=None,
    )
    if is_by_hand and (incident is None or incident.closed_at):
        return None, runs
    return incident, scheduled


def _named(incidents: Sequence[StoredIncident], key: str, audit: str) -> StoredIncident:
    named = [each for each in incidents if each.opening.key.startswith(key)]
    if len(named) != 1:
        latest = ", ".join(each.opening.key for each in incidents[:-4:-1])
        raise InputError(
            f"--incident: `{key}` names {len(named) or 'no'} incidents of `{audit}`. "
            + (f"The latest are: {latest}." if latest else "It has had none.")
        )
    if not is_a_change(named[0]):
        raise InputError(
            f"--incident: `{key}` is a memorization incident: a gap between exposed and reserved "
            "queries, with no change in time to explain. Leave out --incident to look for one. "
            f"Its page said: {named[0].opening.summary}"
        )
    return named[0]
