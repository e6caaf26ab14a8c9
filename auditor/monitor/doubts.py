"""Says why a window's figures may flatter a contract, though its last run went well."""

from itertools import islice

from auditor.contracts.blindness import (
    MUTE_MIN_QUERIES,
    Blindness,
    why_cached,
    why_failing,
    why_flagless,
    why_unchecked,
)
from auditor.contracts.contract import Contract
from auditor.contracts.rates import (
    CACHE_HIT_RATE,
    CORRECT_RATE,
    ERROR_RATE,
    FALSIFICATION_RATE,
    I_DONT_KNOW_RATE,
    check_of,
    count,
    count_before_marks,
    is_graded,
    tally_as_judged,
)
from auditor.contracts.unsure import (
    CLEAR,
    MARKS_LAPSED,
    MARKS_OUTRUN,
    is_above,
    unsure_share,
    why_risen,
)
from auditor.contracts.watch import Watch
from auditor.model import RunSummary
from auditor.monitor.window import Window, tally_of

_NEWEST_CHECKED = 100
_CLEARLY = 0.95
_BOUNDS_ON_DECLINING = ((I_DONT_KNOW_RATE, "max"), (CORRECT_RATE, "min"))


def doubts(window: Window, run: RunSummary | None, contract: Contract) -> list[Blindness]:
    """List the reasons, other than failures, for which the audit can't vouch for a contract."""
    found = [_judge_in_doubt(window, contract)]
    if check := check_of(contract.rate):
        most = max(_NEWEST_CHECKED, run.trials if run else 0)
        tally = window.newest_checked(check, most, contract.slice)
        found.insert(0, why_unchecked(contract, tally, window.terms.max_errors))
    is_on_hits = contract.rate == CACHE_HIT_RATE
    if is_on_hits or (window.terms.guards_cache and contract.is_about_answers):
        enough = max(MUTE_MIN_QUERIES, run.trials if run and not contract.slice else 0)
        tally = tally_of(newest := [*islice(window.newest(contract.slice), enough)])
        found.append(why_cached(contract, tally, sum(each.warmed for each in newest)))
        if is_on_hits or window.memory.has_seen_flag:
            found.append(why_flagless(tally, is_live=window.terms.is_live))
    return [*filter(None, found), *window.lapses(contract)]


def failing(window: Window, run: RunSummary | None, contract: Contract | None) -> Blindness | None:
    """Say if failures are past their limit, on the whole audit or on the contract's slice."""
    if contract and contract.rate == ERROR_RATE:
        return None
    parts = None, contract and contract.slice
    for limit in window.terms.failures:
        if limit.scope in window.memory.failing and limit.slice in parts:
            failures = window.count_for(limit, window.cut(limit.scope))
            if failures.k > limit.threshold * failures.n:
                return why_failing(limit, failures, run.failure if run else None)
    return None


def hidden(window: Window, contract: Contract, newest: int) -> tuple[float, float]:
    """Return the shares of the newest trials in which failures, and declines, may hide a fault."""
    if not (fault := window.memory.faults.get(contract.scope)):
        return 0, 0
    tally = window.newest_tally(newest, contract.slice)
    return fault.behind_failures(count(contract.rate, tally)), fault.behind_declines(
        contract, tally
    )


def out_of_sight(window: Window, contract: Contract, newest: int) -> float:
    """Return the share of the newest trials that must count as bad, as it may hide the fault."""
    failed, declined = hidden(window, contract, newest)
    return failed + (0 if declined and allows_declining(window, contract) else declined)


def allows_declining(window: Window, contract: Contract) -> bool:
    """Say whether another contract bounds the declines on the same queries, and holds."""
    return any(
        (each.rate, each.bound) in _BOUNDS_ON_DECLINING
        and each.slice in (None, contract.slice)
        and each.is_holding(window.count_for(each, window.cut(each.scope)))
        for each in window.terms.contracts
    )


def _judge_in_doubt(window: Window, contract: Contract) -> Blindness | None:
    """Say if a contract is undecided after a change behind which wrong answers may hide."""
    if not is_graded(contract.rate):
        return None
    sample = window.sample.of(contract.rate)
    usual = window.watches.get(contract.scope, Watch()).usual_for(
        window.terms.grader_of(contract.rate)
    )
    now = unsure_share(count_before_marks(contract.rate, window.tally_for(contract)), contract)
    if usual and is_above(now, usual, CLEAR):
        found = why_risen(contract, now, usual)
    elif contract.is_correctable and sample.is_enough and sample.has_lapsed:
        found = MARKS_LAPSED
    elif _has_outrun_marks(window, contract):
        found = MARKS_OUTRUN
    else:
        return None
    is_decided = contract.is_decided(window.count_for(contract, window.cut(contract.scope)))
    return None if is_decided else found


def _has_outrun_marks(window: Window, contract: Contract) -> bool:
    """Say whether the judge rejects clearly more than at the draw, and the rate seems too bad.

    Marks that only just settled a contract leave too wide an interval to show a regression.
    """
    counted = window.count_for(contract, window.cut(contract.scope))
    if not contract.follows_marks(counted) or contract.allows(
        contract.estimate(counted).k / counted.n
    ):
        return False
    shares, size, *_ = window.sample.of(contract.rate).best.baseline
    tally = tally_as_judged(contract.rate, window.tally_for(contract))
    now = count_before_marks(FALSIFICATION_RATE, tally)
    return is_above(now[:2], (round(shares[0] * size), round(size)), _CLEARLY)
