"""Tells when a run says too little about the target for its rates to be believed."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from auditor.contracts.contract import Contract
from auditor.contracts.rates import (
    CACHE_HIT_RATE,
    ERROR_RATE,
    FALSIFICATION_RATE,
    JUDGED_RATES,
    Count,
    Tally,
    check_of,
    count,
    count_declines,
    has_failed,
)
from auditor.model import Failure, RunStatus, RunSummary, Slice, Verdict
from auditor.stats.percent import setting_percent

MUTE_MIN_QUERIES = 30
_MUTE_SHARE = 0.9

ABOUT_CACHES = (
    "Give the target the header or body key that bypasses the cache (see docs/targets.md), "
    "or set `accept_cached: true` to audit the cache's answers on purpose."
)

Latest = Mapping[Slice | None, Tally]
"""The newest outcomes of the whole audit, under None, and of each slice."""


class BlindCause(StrEnum):
    """Why an audit is blind. The values are stored with incidents."""

    ERRORS = "errors"
    JUDGE = "judge"
    DECLINING = "declining"
    NOT_ASKED = "not asked"
    UNSURE = "unsure"
    MARKS = "marks"
    CACHED = "cached"
    FLAG = "flag"
    CHECK = "check"
    QUIET = "quiet"


class Blindness(NamedTuple):
    cause: BlindCause
    reason: str


def why_blind(
    run: RunSummary | None, latest: Latest, contract: Contract | None, *, max_errors: float
) -> Blindness | None:
    """Say why a contract is blind, if it is. With no contract, say it of the audit.

    The last run decides. Where there is none, or it is too small to show a mute target, the
    `latest` outcomes do: a few must not clear what many have shown.
    """
    rate, overall = contract.rate if contract else None, latest.get(None, {})
    failed, trials = (run.failed, run.trials) if run else count(ERROR_RATE, overall)[:2]
    failure = run.failure if run else None
    cause, why = _blame(failure)
    if run and run.status is RunStatus.STOPPED:
        if not trials:
            return Blindness(BlindCause.NOT_ASKED, f"The run could not start{why}")
        if failure and failure.cause.ends_run:
            return Blindness(BlindCause.NOT_ASKED, f"The run stopped early{why}")
        return Blindness(cause, f"The run stopped early, as {_failed(failed, trials)}{why}")
    if rate != ERROR_RATE and trials and failed / trials > max_errors:
        return Blindness(cause, _failed(failed, trials) + why)
    # An `llm` judge sees only the suspect answers: few failures can hide all the wrong ones.
    if run and run.judge_down and rate in (None, *JUDGED_RATES):
        said = f"The judge failed on every answer that it was asked about{why}"
        return Blindness(BlindCause.JUDGE, said)
    if rate == FALSIFICATION_RATE:
        declines = count_declines(overall)
        if run and run.answerable >= MUTE_MIN_QUERIES:
            declines = Count(run.declined, run.answerable)
        if nearly_all(declines.k, declines.n):
            return _mute(declines)
    if contract and contract.slice and rate != ERROR_RATE:
        return _why_slice_is_blind(contract, latest.get(contract.slice, {}))
    return None


def why_failing(limit: Contract, failures: Count, example: Failure | None) -> Blindness:
    """Say that the failures have been found to be past their limit."""
    cause, why = _blame(example)
    said = _failed(failures.k, failures.n, where_of(limit))
    return Blindness(cause, f"{said}, against a limit of {setting_percent(limit.threshold)}{why}")


def why_cached(contract: Contract, newest: Tally, warmed: int) -> Blindness | None:
    """Say if nearly all of these replies are `warmed`: replays that a cache answered."""
    replies = sum(n for each, n in newest.items() if not has_failed(each))
    if not (contract.is_about_answers and nearly_all(warmed, replies, contract.min_queries)):
        return None
    return Blindness(
        BlindCause.CACHED,
        f"A cache answered {warmed:,} of {replies:,} queries{where_of(contract)}, which this audit "
        f"had asked before, so they don't show that the model still holds. {ABOUT_CACHES}",
    )


def why_flagless(newest: Tally, *, is_live: bool = False) -> Blindness | None:
    """Say if nearly none of these replies tells whether it came from a cache."""
    _, flagged, errors, *_ = count(CACHE_HIT_RATE, newest)
    replies = sum(newest.values()) - errors
    if not nearly_all(replies - flagged, replies):
        return None
    remedy = "Check it with `auditor probe`, or give it `missing: false` if only hits carry it."
    if is_live:
        remedy = "Have the service send it with every answer, false for a miss."
    return Blindness(
        BlindCause.FLAG,
        f"{replies - flagged:,} of {replies:,} replies lack the `cache_hit` flag. {remedy}",
    )


def why_unchecked(contract: Contract, newest: Tally, max_errors: float) -> Blindness | None:
    """Say if a check keeps breaking on these replies, or they give it nothing to check."""
    check = check_of(contract.rate)
    failing, graded, _, unsure, _ = count(contract.rate, newest)
    due = {o: n for o, n in newest.items() if o.graded_by(check) and o.verdict is not Verdict.ERROR}
    if (replies := sum(due.values())) < min(MUTE_MIN_QUERIES, contract.min_queries):
        return None
    subject, among = f"The check `{check}`", f"of {replies:,} answers{where_of(contract)}"
    if unsure > max_errors * replies:
        said = f"{subject} broke or was unsure on {unsure:,} {among}. `auditor export` says why."
    elif nearly_all((declines := count_declines(due)).k, declines.n) and 2 * failing <= graded:
        return _mute(declines, where_of(contract))
    elif not graded:
        said = f"{subject} found nothing to check in {replies:,} {among}."
    else:
        return None
    return Blindness(BlindCause.CHECK, said)


def where_of(contract: Contract) -> str:
    return f" for {contract.slice.column}={contract.slice.value}" if contract.slice else ""


def _blame(failure: Failure | None) -> tuple[BlindCause, str]:
    cause = BlindCause.JUDGE if failure and failure.by_judge else BlindCause.ERRORS
    return cause, f": {failure.summary}" if failure else "."


def _why_slice_is_blind(contract: Contract, latest: Tally) -> Blindness | None:
    """Say why a slice is blind. `max_errors` is no test here: small samples pass it by chance."""
    where = where_of(contract)
    failed, trials = sum(n for each, n in latest.items() if has_failed(each)), sum(latest.values())
    if nearly_all(failed, trials):
        said = f"{_failed(failed, trials, where)}. `auditor export` has the reasons."
        return Blindness(BlindCause.ERRORS, said)
    declined, replies, errors, *_ = declines = count_declines(latest)
    if contract.rate == FALSIFICATION_RATE and nearly_all(declined + errors, replies + errors):
        return _mute(declines, where)
    return None


def _failed(k: int, n: int, where: str = "") -> str:
    return f"{k:,} of {n:,} queries{where} failed"


def _mute(declines: Count, where: str = "") -> Blindness:
    return Blindness(
        BlindCause.DECLINING,
        f"The target declined {declines.k:,} of {declines.n:,} answerable queries{where}, "
        "and one that says nothing is never wrong.",
    )


def nearly_all(k: int, n: int, enough: int = MUTE_MIN_QUERIES) -> bool:
    return n >= min(enough, MUTE_MIN_QUERIES) and k / n > _MUTE_SHARE
