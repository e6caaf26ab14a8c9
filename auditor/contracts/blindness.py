"""When a run says too little about the target for its rates to be believed."""

from collections.abc import Mapping

from auditor.contracts.contract import Contract
from auditor.contracts.rates import Count, Rate, Tally, count, count_declines
from auditor.errors import ends_run
from auditor.model import RunStatus, RunSummary, Slice

_MUTE_SHARE = 0.9
MUTE_MIN_QUERIES = 30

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
            return f"The run could not start: {run.failure}"
        if ends_run(run.failure or ""):
            return f"The run stopped early: {run.failure}"
        return f"The run stopped early, as {failures}"
    if rate is not Rate.ERROR and trials and failed / trials > max_errors:
        return failures
    if contract is None or rate is not Rate.FALSIFICATION:
        return None
    declines = count_declines(overall)
    if run and run.answerable >= MUTE_MIN_QUERIES:
        declines = Count(run.declined, run.answerable)
    mute = _why_mute(declines, "")
    if contract.slice and not mute:
        own = count_declines(latest.get(contract.slice, {}))
        return _why_mute(own, f" in {contract.slice.value}")
    return mute


def _why_mute(declines: Count, where: str) -> str | None:
    if declines.n < MUTE_MIN_QUERIES or declines.k / declines.n <= _MUTE_SHARE:
        return None
    return (
        f"The target declined {declines.k:,} of {declines.n:,} answerable queries{where}, "
        "and one that says nothing is never wrong."
    )
