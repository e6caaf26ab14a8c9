"""When a run says too little about the target for its rates to be believed."""

from collections.abc import Mapping

from auditor.contracts.contract import Contract
from auditor.contracts.rates import (
    JUDGED_RATES,
    Count,
    Rate,
    Tally,
    count,
    count_declines,
    has_failed,
)
from auditor.errors import JUDGE, ends_run
from auditor.model import RunStatus, RunSummary, Slice

_MUTE_SHARE = 0.9
MUTE_MIN_QUERIES = 30
SEES_AGAIN = "The target's answers can be checked again."
# Stored notices are told apart by these words, and by those above.
_NO_START = "The run could not start"
_DECLINED = "The target declined"
_MUTE = ", and one that says nothing is never wrong."

Latest = Mapping[Slice | None, Tally]
"""The newest trials of the whole audit, under None, and of each slice."""


def why_blind(
    run: RunSummary | None, latest: Latest, contract: Contract | None, *, max_errors: float
) -> str | None:
    """Why a contract is blind, or with None, an audit that has no contract.

    The last run decides. Where there is none, or it is too small to show a mute target, the
    `latest` trials do: a few must not clear what many have shown.
    """
    rate, overall = contract.rate if contract else None, latest.get(None, {})
    failed, trials = (run.failed, run.trials) if run else count(Rate.ERROR, overall)[:2]
    failures = f"{failed:,} of {trials:,} queries failed" + (f": {run.failure}" if run else ".")
    if run and run.status is RunStatus.STOPPED:
        if not trials:
            return f"{_NO_START}: {run.failure}"
        if ends_run(run.failure or ""):
            return f"The run stopped early: {run.failure}"
        return f"The run stopped early, as {failures}"
    if rate is not Rate.ERROR and trials and failed / trials > max_errors:
        return failures
    # An `llm` judge sees only the suspect answers: few failures can hide all the wrong ones.
    if run and run.judge_down and rate in (None, *JUDGED_RATES):
        return f"The judge failed on every answer that it was asked about: {run.failure}"
    if rate is Rate.FALSIFICATION:
        declines = count_declines(overall)
        if run and run.answerable >= MUTE_MIN_QUERIES:
            declines = Count(run.declined, run.answerable)
        if _nearly_all(declines.k, declines.n):
            return f"{_DECLINED} {declines.k:,} of {declines.n:,} answerable queries{_MUTE}"
    if contract and contract.slice and rate is not Rate.ERROR:
        return _why_slice_is_blind(contract, contract.slice, latest.get(contract.slice, {}))
    return None


def is_mute(why: str) -> bool:
    """Whether `why_blind` found that the target declines nearly everything."""
    return why.startswith(_DECLINED)


def telling_rate(why: str) -> Rate | None:
    """The rate that shows what `why_blind` found. None shows a judge's failure or a spent limit."""
    if is_mute(why):
        return Rate.I_DONT_KNOW
    failure = why.partition(": ")[2]
    unseen = why.startswith(_NO_START) or failure.startswith(JUDGE) or ends_run(failure)
    return None if unseen else Rate.ERROR


def _why_slice_is_blind(contract: Contract, part: Slice, latest: Tally) -> str | None:
    """Not by `max_errors`: among many small samples, one would pass that by chance."""
    where = f"for {part.column}={part.value}"
    failed, trials = sum(n for each, n in latest.items() if has_failed(each)), sum(latest.values())
    if _nearly_all(failed, trials):
        return f"{failed:,} of {trials:,} queries {where} failed. `auditor export` has the reasons."
    declined, replies, errors = count_declines(latest)
    if contract.rate is Rate.FALSIFICATION and _nearly_all(declined + errors, replies + errors):
        return f"{_DECLINED} {declined:,} of {replies:,} answerable queries {where}{_MUTE}"
    return None


def _nearly_all(k: int, n: int) -> bool:
    return n >= MUTE_MIN_QUERIES and k / n > _MUTE_SHARE
