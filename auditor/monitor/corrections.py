"""Tells an incident that people have corrected from one on which the target has recovered.

It is corrected if the rate would still be past its bound without the marks and the edits to the
hold-out that came since the page. A page that marks themselves raised is corrected if those are
taken back or outweighed, and recovered if their answers have changed.
"""

from auditor.contracts.contract import Contract
from auditor.contracts.paging import Move, Rule, Transition
from auditor.contracts.rates import (
    Count,
    count_before_marks,
    tally_as_judged,
)
from auditor.contracts.recovery import Fault
from auditor.contracts.unsure import Share
from auditor.model import Verdict
from auditor.monitor.doubts import out_of_sight
from auditor.monitor.window import Window

CORRECTED = Transition(
    Move.CLOSES,
    "Corrected, and not recovered: people's marks, or their changes to the hold-out, put the rate "
    "within its bound. No change in the target accounts for it.",
)


def with_marks_noted(fault: Fault, window: Window, contract: Contract) -> Fault:
    """Note what the judge and people make of a fault as it pages."""
    judged, counted = _bad_answers(window, contract)
    marks, setup = _bad_marks(window, contract), window.memory.setup
    return fault._replace(judged=judged, counted=counted, bad_marks=marks, setup=setup)


def is_corrected(window: Window, contract: Contract, fault: Fault) -> bool:
    """Say whether, if the rate is now within its bound, that is people's doing."""
    # Under another setup, every query may have a new key.
    edited = sum(map(window.has_left, fault.queries)) if fault.setup == window.memory.setup else 0
    if fault.rests_on_marks and not edited:
        return fault.has_lost_its_marks(*_bad_marks(window, contract))
    judged, counted = _bad_answers(window, contract)
    most = contract.threshold if contract.bound == "max" else 1 - contract.threshold
    return bool(judged and fault.is_corrected(most, judged, counted, edited))


def is_cleared(window: Window, contract: Contract, rule: Rule) -> bool:
    """Say whether a breach has become unlikely, even if what has gone out of sight is bad.

    The contract need not still hold: each answer that is newer than the marks widens its interval.
    """
    count = window.count_for(contract, window.cut(contract.scope))
    is_unlikely = (
        contract.follows_marks(count)
        and count.n >= contract.min_queries
        and (contract.breach_probability(count) or 0) < 1 - contract.level
    )
    if not (contract.is_holding(count) or (is_unlikely and not rule.is_unproven)):
        return False
    unseen = out_of_sight(window, contract, count.n + count.failed)
    share = contract.estimate(count).k / count.n
    return contract.allows(share + unseen if contract.bound == "max" else share - unseen)


def _bad_answers(window: Window, contract: Contract) -> tuple[Share | None, float]:
    """Count what goes against a contract before people's marks, and give its share after them."""
    is_unproven = window.terms.contracts[contract].is_unproven

    def bad(count: Count) -> int:
        k = contract.at_best(count).k
        return (k if contract.bound == "max" else count.n - k) + count.unsure * is_unproven

    judged = count_before_marks(contract.rate, window.tally_for(contract))
    marked = contract.estimate(window.count_for(contract, window.cut(contract.scope)))
    return (bad(judged), judged.n) if judged.n else None, bad(marked) / max(marked.n, 1)


def _bad_marks(window: Window, contract: Contract) -> tuple[int, int]:
    tally = tally_as_judged(contract.rate, window.tally_for(contract))
    current = sum(
        n for each, n in tally.items() if each.judged and each.verdict is not Verdict.CORRECT
    )
    return window.bad_marks(contract.rate), current
