"""Refuses a hold-out that doesn't fit its audit's target, judge, checks or contracts."""

from collections.abc import Sequence

from auditor.checks.checking import NamedCheck
from auditor.contracts.rates import RATES, rate_of
from auditor.errors import InputError
from auditor.holdout import Holdout
from auditor.judges import unusable_reference
from auditor.model import Expectation, Query
from auditor.printable import one_line
from auditor.settings.config import Config
from auditor.settings.judges import JudgeSettings
from auditor.settings.section import unknown_key
from auditor.settings.targets import TargetSettings


def require_fit(
    config: Config, audit: str, holdout: Holdout, judge: JudgeSettings, checks: Sequence[NamedCheck]
) -> None:
    """Raise InputError for the first contract or row that could never be measured."""
    settings = config.replayed(audit)
    rates = [*RATES, *(rate_of(each.name) for each in checks)]
    for rate in settings.contracts:
        if rate not in rates:
            place = config.document.place(("audits", audit, "contracts", rate))
            raise InputError(f"{place}: unknown key. {unknown_key(rate, rates)}.")
    reserved = {query.key for query in holdout.reserve}
    for number, query in enumerate(holdout, 1):
        if problem := _problem(query, settings.target, judge, checks):
            name = "a query" if reserved or holdout.must_pass else f"query {number:,}"
            name += f" (id {one_line(query.id, 40)})" if query.id else ""
            which = f"It asks: {one_line(query.text, 80)}"
            if query.key in reserved:
                which = f"It is reserved, and expects: {one_line(', '.join(query.references), 80)}"
            error = InputError(f"{settings.holdout.path}: {name}: {problem.rstrip('.')}.", which)
            raise error.at(config.document.place(("audits", audit, "holdout")))


def _problem(
    query: Query, target: TargetSettings, judge: JudgeSettings, checks: Sequence[NamedCheck]
) -> str | None:
    if len(query.turns) > 1 and not target.can_converse:
        return (
            "it is a conversation, and the target would take its turns for unrelated questions. "
            'Put "{{history}}" or "{{uuid}}" in the request'
        )
    is_judged = query.expects is not Expectation.UNKNOWN
    if query.must_pass and not (is_judged or any(each.applies_to(query) for each in checks)):
        return "it must pass, and nothing could fail it. Give it a reference or a check"
    for part in query.parts:
        if query.must_pass and part.expected_tools is not None and not target.reports_tool_calls:
            return "it must pass, and nothing checks its calls. Set the target's `tool_calls`"
        if problem := unusable_reference(judge, part):
            return problem
    return None
