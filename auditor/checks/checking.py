"""Gives an observation the finding of each of its audit's checks."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from auditor.checks.base import EXEMPT, PASSED, Check
from auditor.errors import AskError, CapError, Cause, InputError
from auditor.judges.identity import own_code
from auditor.model import Finding, Grade, Observation, Query
from auditor.settings.checks import BaseCheck, LatencySettings

Recall = Callable[[Observation, str], Awaitable[Finding | None]]
"""Looks up what a model has said before of this answer to this query, by the finding's `memo`."""

_NO_REPLY = Finding(Grade.SKIPPED, "there is no reply to check")
_WORST_FIRST = list(Grade)


@dataclass(frozen=True)
class NamedCheck:
    name: str
    settings: BaseCheck
    version: str
    """Changes with all that its grades depend on, but for what a row says."""
    is_for_all: bool = True
    """False if it is only for the rows that bring it."""

    @cached_property
    def is_costly(self) -> bool:
        return self.settings.asks_a_model

    @cached_property
    def passed(self) -> Finding:
        """Its usual finding, which all trials share."""
        return Finding(Grade.PASS, check=self.name, version=self.version)

    @cached_property
    def exempt(self) -> Finding:
        return Finding(Grade.EXEMPT, check=self.name)

    def terms_for(self, query: Query) -> BaseCheck | None:
        """Give its settings for one row or turn, or None if it doesn't apply there."""
        terms: BaseCheck | None = self.settings if self.is_for_all else None
        if query.checks:
            terms = query.checks.get(self.name, terms)
        return terms if terms and terms.applies_to(query) else None

    def applies_to(self, query: Query) -> bool:
        return any(map(self.terms_for, query.parts))

    def turns_in(self, query: Query) -> int:
        """Count the answers to a row that it checks."""
        return sum(bool(self.terms_for(part)) for part in query.parts)


async def check_observation(
    checks: Sequence[tuple[NamedCheck, Check]], whole: Observation, recall: Recall | None = None
) -> tuple[Finding, ...]:
    """Run the checks. One that breaks is unsure: this raises nothing."""
    findings, query = [], whole.query
    for named, check in checks:
        found: Finding | None
        if named.is_costly and not whole.failure:
            found = await _of_costly(named, check, whole, recall)
        elif query.turns:
            found = await _of_turns(named, check, whole)
        else:
            terms = named.terms_for(query)
            found = await _of_one(check, terms, whole, ()) if terms else None
        if found is PASSED:
            findings.append(named.passed)
        elif found and found is not EXEMPT:
            findings.append(found._replace(check=named.name, version=named.version))
        else:
            findings.append(named.exempt)
    return tuple(findings)


async def _of_costly(
    named: NamedCheck, check: Check, whole: Observation, recall: Recall | None
) -> Finding | None:
    """Recall what a model has said of the same answer and evidence, or else ask it."""
    if not named.applies_to(whole.query):
        return None
    memo = _memo(named, whole)
    if recall and (known := await recall(whole, memo)):
        return known
    found = await _of_turns(named, check, whole)
    return found._replace(memo=memo) if found and found.grade in (Grade.PASS, Grade.FAIL) else found


async def _of_one(
    check: Check, terms: BaseCheck, seen: Observation, earlier: Sequence[Observation]
) -> Finding:
    if seen.failure:
        # Left out, the very slowest replies would flatter the rate.
        is_slow = isinstance(terms, LatencySettings) and seen.failure.cause is Cause.TIMEOUT
        found = await check(terms, seen, earlier) if is_slow else _NO_REPLY
        return found if found.grade is Grade.FAIL else _NO_REPLY
    try:
        return await check(terms, seen, earlier)
    except (AskError, CapError, InputError) as error:
        return Finding(Grade.UNSURE, f"the check broke: {error}")


async def _of_turns(named: NamedCheck, check: Check, whole: Observation) -> Finding | None:
    """Give an observation the finding of its worst turn."""
    if not named.applies_to(whole.query):
        return None
    findings = []
    for index, seen in enumerate(whole.parts):
        if terms := named.terms_for(seen.query):
            found = await _of_one(check, terms, seen, whole.turns[:index])
            if whole.turns and found.grade.is_flagged:
                found = found._replace(reason=f"turn {index + 1}: {found.reason}", turn=index + 1)
            findings.append(found)
            if found.grade is Grade.FAIL:  # The later turns could only cost time and tokens.
                break
    worst = min(findings, key=lambda each: _WORST_FIRST.index(each.grade), default=_NO_REPLY)
    if whole.failure and worst.grade is not Grade.FAIL:
        worst = _NO_REPLY
    paid = [each.paid_tokens for each in findings if each.paid_tokens is not None]
    return worst._replace(paid_tokens=sum(paid)) if paid else worst


def _memo(named: NamedCheck, whole: Observation) -> str:
    """Name a check together with all that it sees beside the query and the answer."""
    sees_calls = "tool_calls" in named.settings.reads
    evidence = [
        (
            reply.context,
            [c[:3] if sees_calls else c.result for c in reply.tool_calls],
            {**query.for_judge},
        )
        for query, reply, *_ in whole.parts
    ]
    # A release may grade otherwise, but only what costs nothing is asked again for that.
    code = None if named.settings.paid_endpoint() else own_code(Path(__file__).parent)
    seen = ascii([named.name, named.version, code, evidence])
    return sha256(seen.encode()).hexdigest()[:24]
