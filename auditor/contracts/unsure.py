"""Tells a judge's usual share of unsure answers from a rise, behind which wrong ones may hide.

A clear rise makes the audit blind only while the contract is undecided. That ends when the share
falls, when marks decide the contract, or at a reset. Another type of judge learns its share afresh.
"""

from auditor.contracts.blindness import BlindCause, Blindness, where_of
from auditor.contracts.contract import Contract
from auditor.contracts.rates import Count, check_of
from auditor.stats.differences import newcombe
from auditor.stats.percent import percent

Share = tuple[int, int]
"""The unsure answers, and all those that were not judged bad."""

CLEAR = 0.999
"""The level of a rise that pages. It is looked for after every run, for every contract."""

MARKS_LAPSED = Blindness(
    BlindCause.MARKS,
    "Most of the answers that people marked as right against the judge have changed, so those "
    "marks no longer show that its doubts are groundless. Mark new ones with `auditor review`.",
)
MARKS_OUTRUN = Blindness(
    BlindCause.MARKS,
    "Clearly more answers are rejected than when people marked them. The corrected rate is "
    "probably past its bound, but those marks are too few to show it. Mark more on the audit's "
    "page, or with `auditor review`.",
)


def unsure_share(count: Count, contract: Contract) -> Share:
    """Leave out bad answers: a target that is mended has more that may be unsure."""
    best = contract.at_best(count)
    return count.unsure, best.n - best.k if contract.bound == "max" else best.k


def is_above(now: Share | None, usual: Share | None, level: float) -> bool:
    return bool(now and usual and now[0] and usual[1] and newcombe(usual, now, level)[0] > 0)


def next_usual(usual: Share | None, now: Share, *, is_holding: bool) -> Share:
    """Follow a fall, a larger window, or a rise under which the contract holds all the same."""
    if usual is None or is_above(usual, now, CLEAR):
        return now
    follows = is_holding if is_above(now, usual, CLEAR) else now[1] > 1.1 * usual[1]
    return now if follows else usual


def why_risen(contract: Contract, now: Share, usual: Share) -> Blindness:
    where, check = where_of(contract), check_of(contract.rate)
    if check:
        return Blindness(
            BlindCause.CHECK,
            f"The answers{where} on which the check `{check}` breaks or is unsure have risen from "
            f"{percent(usual[0] / usual[1])} to {percent(now[0] / now[1])} of those that might "
            "pass. `auditor export` says why.",
        )
    return Blindness(
        BlindCause.UNSURE,
        f"The judge's unsure answers{where} have risen from {percent(usual[0] / usual[1])} to "
        f"{percent(now[0] / now[1])} of those that might be right, and wrong ones may hide among "
        "them. Mark some with `auditor review`.",
    )
