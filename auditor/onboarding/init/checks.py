"""Proposes the checks that fit the replies and the hold-out.

A check is on only if the user has said what passes, in the hold-out or the request. A bound that
rests on one reply is a comment, and so is `grounded`, which is slow and fails many good answers.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from auditor.clients.calls import parsed
from auditor.contracts.contract import Contract
from auditor.contracts.rates import rate_of
from auditor.holdout import fold
from auditor.holdout.foreign import passages
from auditor.model import Trial
from auditor.onboarding.text import Tree
from auditor.onboarding.thresholds import MOST_FAILING
from auditor.replay.audit import Audit

_MOST_UNGROUNDED = 0.15
_HEADROOM = 3
_LEAST_LATENCY_S = 2
_ASKS_FOR_JSON = re.compile(
    r'"(?:response_)?format": (?:"json"|\{[^{}]*"type": "(?:json_\w+|object)")'
)


class ProposedCheck(NamedTuple):
    name: str
    settings: Tree | None
    """None if the hold-out's rows bring it."""
    why: str
    """A sentence of our own words, as it becomes a comment."""
    is_on: bool = False
    has_contract: bool = False
    bound: float = MOST_FAILING

    @property
    def rate(self) -> str:
        return rate_of(self.name)


def propose_checks(
    audit: Audit, trials: list[Trial], took_s: float, *, reads_calls: bool
) -> list[ProposedCheck]:
    """Propose checks for an audit whose config has none yet."""
    brought = [*_brought(audit, reads_calls)]
    names = {each.name for each in brought}
    kinds = {each.settings.type for each in audit.checks if each.is_for_all}
    fitting = _fitting(audit, trials, took_s)
    return brought + [
        each
        for each in fitting
        if each.name not in names and each.settings and each.settings["type"] not in kinds
    ]


def _brought(audit: Audit, reads_calls: bool) -> Iterator[ProposedCheck]:
    has_references = any(part.references for query in audit.holdout for part in query.parts)
    for check in audit.checks:
        rows = sum(map(check.applies_to, audit.holdout.queries))
        is_tools = check.settings.type == "tools"
        why = "Against the rows' expected_tools." if is_tools else "The hold-out's rows bring it."
        has_contract = bool(rows) and (_can_hold(rows) or not has_references)
        if is_tools and not reads_calls:
            why, has_contract = f"{why} No contract: no reply was seen to pass.", False
        elif not has_contract:
            why += f" No contract: {rows:,} rows can't prove {MOST_FAILING:.0%}."
        settings = {"type": "tools"} if is_tools and check.is_for_all else None
        yield ProposedCheck(check.name, settings, why, True, has_contract)


def _fitting(audit: Audit, trials: list[Trial], took_s: float) -> Iterator[ProposedCheck]:
    target, rows = audit.settings.target, len(audit.holdout.queries)
    if _ASKS_FOR_JSON.search(json.dumps(getattr(target, "body", None))) and _is_json(
        trials[0].reply.answer
    ):
        yield ProposedCheck(
            "json", {"type": "json"}, "The request asks for JSON.", True, _can_hold(rows)
        )
    elif _is_json(trials[0].reply.answer):
        yield ProposedCheck(
            "json", {"type": "json"}, "The answer was JSON. Turn this on if each must be."
        )

    columns = map(fold, audit.holdout.first_row.columns)
    if target.context or any(re.fullmatch(f"context|{passages.COLUMNS}", each) for each in columns):
        whose = "the reply's" if target.context else "the hold-out's"
        yield ProposedCheck(
            "grounding",
            {"type": "grounded"} | ({} if target.context else {"column": "context"}),
            f"Whether {whose} passages support the answer. A run takes about ten times as long, "
            "and a third of long, faithful answers fail, so set its bound from a run.",
            bound=_MOST_UNGROUNDED,
        )

    most_s = _round_up(max(_HEADROOM * took_s, _LEAST_LATENCY_S))
    why = f"A reply took {took_s:.2f} s. Set `max` from a whole run's latencies."
    yield ProposedCheck("speed", {"type": "latency", "max": f"{most_s}s"}, why)
    if used := max(each.reply.tokens or 0 for each in trials):
        why = f"A reply used {used:,} tokens. Set `max` to what one may cost."
        yield ProposedCheck("cost", {"type": "tokens", "max": _round_up(_HEADROOM * used)}, why)


def _can_hold(rows: int) -> bool:
    """Say whether so many rows can prove the usual bound. Fewer would leave the audit undecided."""
    return rows >= Contract("", "max", MOST_FAILING).queries_needed()


def _is_json(answer: Any) -> bool:
    return isinstance(parsed(answer), dict | list)


def _round_up(number: float) -> int:
    """Round up to 1, 2 or 5 with noughts, so that nobody takes the bound for a measurement."""
    return min(n for power in range(12) for k in (1, 2, 5) if (n := k * int(10**power)) >= number)
