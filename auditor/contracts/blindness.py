"""Tells when a run says too little about the target for its rates to be believed."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from auditor.contracts.contract import Contract
from auditor.contracts.rates import (
    ERROR_RATE,
    FALSIFICATION_RATE,
    JUDGED_RATES,
    Count,
    Tally,
    count,
    count_declines,
    has_failed,
)
from auditor.model import RunStatus, RunSummary, Slice

MUTE_MIN_QUERIES = 30
_MUTE_SHARE = 0.9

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
    why = f": {failure.summary}" if failure else "."
    cause = BlindCause.JUDGE if failure and failure.by_judge else BlindCause.ERRORS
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
        if _nearly_all(declines.k, declines.n):
            return _mute(declines)
    if contract and contract.slice and rate != ERROR_RATE:
        return _why_slice_is_blind(contract, contract.slice, latest.get(contract.slice, {}))
    return None


def _why_slice_is_blind(contract: Contract, part: Slice, latest: Tally) -> Blindness | None:
    """Say why a slice is blind. `max_errors` is no test here: small samples pass it by chance."""
    where = f" for {part.column}={part.value}"
    failed, trials = sum(n for each, n in latest.items() if has_failed(each)), sum(latest.values())
    if _nearly_all(failed, trials):
        said = f"{_failed(failed, trials, where)}. `auditor export` has the reasons."
        return Blindness(BlindCause.ERRORS, said)
    declined, replies, errors, *_ = declines = count_declines(latest)
    if contract.rate == FALSIFICATION_RATE and _nearly_all(declined + errors, replies + errors):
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


def _nearly_all(k: int, n: int) -> bool:
    return n >= MUTE_MIN_QUERIES and k / n > _MUTE_SHARE
