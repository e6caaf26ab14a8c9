"""Works out what an audit will cost, and whether its hold-out can prove its contracts."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from math import ceil

from auditor.contracts.blindness import ABOUT_CACHES
from auditor.model import Expectation, Query, Scope
from auditor.notifiers import make_notifier
from auditor.replay.audit import Audit
from auditor.replay.runner import open_runner
from auditor.settings.config import Config
from auditor.settings.judges import LlmSettings
from auditor.settings.target_base import LiveTarget
from auditor.settings.units import DAY_S

_QUERIES_MEASURED = 1000
_USUAL_CHECK_TOKENS = 1000
"""A guess: it depends on the passages, which only the target knows."""
_LOCAL_CHECK_S = 1
_BYPASS = re.compile(r"no.?(cache|store)|(skip|bypass).?cache|cache.?(skip|bypass|force)", re.I)


@dataclass(frozen=True)
class JudgeCost:
    """The most calls that an `llm` judge and checks make, retries aside, and their tokens."""

    calls_per_run: int
    calls_per_day: float
    tokens_per_run: int
    tokens_per_day: int


@dataclass(frozen=True)
class Outlook:
    """What `auditor check` reports of one audit."""

    name: str
    queries: int
    with_reference: int
    unanswerable: int
    schedule: str
    sample: int
    queries_per_day: float
    warnings: list[str]
    reserved: int
    """Set aside, beside `queries`. `status` says how many of them are unspent."""
    canaries: int
    judge: JudgeCost | None
    """None if neither the judge nor a check calls an endpoint."""
    must_pass: int
    """Asked in every run, beside `queries`."""
    conversations: int
    checks: dict[str, int]
    """How many rows each check applies to."""


def look_ahead(audit: Audit) -> Outlook:
    settings, size = audit.settings, len(audit.holdout.queries)
    expects = Counter(query.expects for query in audit.holdout.queries)
    drawn = audit.run_size * DAY_S / settings.mean_period_s
    per_day = _per_run(audit, lambda query: len(query.parts)) * DAY_S / settings.mean_period_s
    warnings = [*audit.warnings, *_too_small(audit, drawn * settings.window / DAY_S)]
    judge = _judge_cost(audit)
    warnings += _too_tight(audit, per_day)
    warnings += _judge_passes_cap(audit, per_day, judge)
    warnings += _too_slow(audit)
    warnings += _sends_the_reserve(audit)
    warnings += _warms_a_cache(audit)
    return Outlook(
        audit.name,
        size,
        expects[Expectation.ANSWER],
        expects[Expectation.DECLINE],
        settings.schedule,
        audit.run_size,
        per_day,
        warnings,
        len(audit.holdout.reserve),
        len(audit.holdout.canaries),
        judge,
        len(audit.holdout.must_pass),
        sum(bool(query.turns) for query in audit.holdout),
        {each.name: sum(map(each.applies_to, audit.holdout)) for each in audit.checks},
    )


def _per_run(audit: Audit, cost: Callable[[Query], float]) -> float:
    """Add up a cost over a scheduled run of usual queries, and its must-pass rows."""
    pool = [*audit.holdout.queries, *audit.holdout.reserve]
    drawn = audit.run_size * sum(map(cost, pool)) / len(pool) if pool else 0
    return drawn + sum(map(cost, audit.holdout.must_pass))


def _judge_cost(audit: Audit) -> JudgeCost | None:
    if not audit.settings.paid_endpoints:
        return None
    from auditor.judges.llm import usual_tokens

    paid = [each for each in audit.checks if each.settings.paid_endpoint()]
    calls = ceil(sum(_per_run(audit, each.turns_in) for each in paid))
    tokens = calls * _USUAL_CHECK_TOKENS
    if isinstance(judge := audit.settings.judge, LlmSettings):
        graded = [part for query in audit.holdout for part in query.parts if part.references]
        most = min(ceil(_per_run(audit, lambda query: len(query.parts))), len(graded))
        some = graded[:: len(graded) // _QUERIES_MEASURED + 1]
        tokens += most * sum(usual_tokens(judge, query) for query in some) // max(len(some), 1)
        calls += most
    runs = DAY_S / audit.settings.mean_period_s
    # The estimate is good to two figures at best.
    per_run, per_day = (int(float(f"{count:.2g}")) for count in (tokens, tokens * runs))
    return JudgeCost(calls, calls * runs, per_run, per_day)


def _judge_passes_cap(audit: Audit, per_day: float, judge: JudgeCost | None) -> Iterator[str]:
    cap = audit.settings.daily_cap
    if not (judge and cap):
        return
    asked = per_day if isinstance(audit.settings.target, LiveTarget) else 0
    for key, limit, before, added in (
        ("requests", cap.requests, asked, judge.calls_per_day),
        ("tokens", cap.tokens, 0, judge.tokens_per_day),
    ):
        if limit and before <= limit < before + added:
            yield (
                f"with the judge's calls a day may take {before + added:,.0f} {key}, and "
                f"`daily_cap.{key}` is {limit:,}, so the audit may go blind. Raise the cap, or "
                "lower `sample`."
            )


def _too_small(audit: Audit, per_window: float) -> Iterator[str]:
    queries = audit.holdout.queries
    for name, group in groupby(audit.contracts, str):
        contracts = list(group)
        first = contracts[0]
        sizes = audit.counted(first.rate)
        usable = {each.slice: sizes[each.slice] for each in contracts}
        smallest = min(usable, key=usable.__getitem__)
        needed, least = first.queries_needed(), usable[smallest]
        needs = f"`{name}` needs {needed:,} queries to hold, even if none goes badly"
        if least < needed and smallest:
            short = sum(size < needed for size in usable.values())
            yield (
                f"{needs}, and {short} of its {len(usable)} slices have fewer: `{smallest.value}` "
                f"has {least:,} that count. Add queries, or merge slices."
            )
            if mute := sum(size < first.min_queries for size in usable.values()):
                whole = any(each.scope == Scope(first.rate) for each in audit.contracts)
                yield (
                    f"`{name}` can never find a breach in the {mute} of them with fewer than "
                    f"{first.min_queries:,}."
                    + ("" if whole else " Add a contract without `by`, which pools them.")
                )
        elif least < needed:
            yield f"{needs}, and the hold-out has {least:,} that count. Add queries."
        elif per_window * least / len(queries) < needed:
            yield (
                f"{needs}, and the schedule asks {int(per_window):,} in one `window`. "
                "Raise `sample` or `window`."
            )


def _too_tight(audit: Audit, per_day: float) -> Iterator[str]:
    settings, target = audit.settings, audit.settings.target
    if not isinstance(target, LiveTarget):
        return
    if (cap := settings.daily_cap) and cap.requests and cap.requests < per_day:
        yield (
            f"the schedule asks {per_day:,.0f} queries a day, and `daily_cap.requests` is "
            f"{cap.requests:,}, so the audit will go blind every day. Lower `sample`, or run it "
            "less often."
        )
    if target.rate_limit and target.rate_limit * DAY_S < per_day:
        yield (
            f"at its `rate_limit` a run takes {audit.run_size / target.rate_limit:,.0f} s, "
            "more than the schedule's period. Lower `sample`, or run it less often."
        )


def _too_slow(audit: Audit) -> Iterator[str]:
    for check in audit.checks:
        if check.settings.asks_a_model and not check.settings.paid_endpoint():
            answers = _per_run(audit, check.turns_in)
            if answers * _LOCAL_CHECK_S > audit.settings.mean_period_s:
                yield (
                    f"`{check.name}` takes up to about {_LOCAL_CHECK_S} s for each new answer, and "
                    f"a run has {answers:,.0f}, which may take longer than the schedule's period. "
                    "Lower `sample`, or run it less often."
                )


def _warms_a_cache(audit: Audit) -> Iterator[str]:
    target = audit.settings.target
    is_at_risk = audit.terms.guards_cache and any(c.is_about_answers for c in audit.contracts)
    if (
        is_at_risk
        and isinstance(target, LiveTarget)
        and not _BYPASS.search(str(target.templates()))
    ):
        yield (
            "the target has a cache, and each query is asked again and again. If the cache answers "
            f"nearly all the replays, the audit goes blind. {ABOUT_CACHES}"
        )


def _sends_the_reserve(audit: Audit) -> Iterator[str]:
    for name in audit.peers if audit.holdout.reserve else ():
        if audit.config.replayed(name).holdout.reserve < audit.settings.holdout.reserve:
            yield (
                f"`{name}` reads the same hold-out and reserves less, so it sends queries of this "
                "reserve. If they reach the same system, give both the same `holdout.reserve`."
            )


async def check_connections(config: Config, audits: Iterable[Audit]) -> list[str]:
    """Open the targets and the notifiers, which reads their secrets. Return any warnings."""
    for audit in audits:
        async with open_runner(audit):
            pass
    warnings = []
    for index, notifier in enumerate(config.settings.notify):
        make_notifier(config, notifier)
        for name in set(notifier.match.audit or ()) - set(config.settings.audits):
            place = config.document.place(("notify", index, "match", "audit"))
            warnings.append(f"{place}: there is no audit `{name}`, so it matches nothing.")
    return warnings
