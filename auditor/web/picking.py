"""Picks the filters that show an audit's trouble, where its reader has chosen none."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from auditor.contracts.contract import State
from auditor.contracts.rates import COMPLAINT_RATE, Tally, check_of
from auditor.contracts.standing import Standing
from auditor.model import Slice, Verdict
from auditor.monitor.evidence import Trouble, troubles
from auditor.web.listing import Filters
from auditor.web.ordering import contract_order


def pick_asks(given: Filters, standing: Standing, part: Slice | None) -> Filters:
    """List first asks if the worst contract counts those, and otherwise the latest answers."""
    if given.asks or given.text:
        return given
    contracts = [
        each.contract for each in standing.contracts if part in (None, each.contract.slice)
    ]
    if not any(each.first_ask for each in contracts):
        return given
    is_first = all(each.first_ask for each in contracts)
    for worst in _troubles(standing, part)[:1]:
        counts_first = worst.contract is not None and worst.contract.first_ask
        is_first = counts_first and worst.state is not State.BLIND
    return given._replace(asks="first" if is_first else "latest", picked=(*given.picked, "asks"))


def pick_failing(given: Filters, standing: Standing, part: Slice | None, tally: Tally) -> Filters:
    """Filter for the verdict, the check or the thumbs behind the worst trouble that shows."""
    found = _failing(_troubles(standing, part), tally, is_live=standing.traffic is not None)
    return given._replace(
        verdict=found.verdict,
        check=found.check,
        complained=found.complained,
        picked=(*given.picked, "verdict", "check", "thumbs"),
    )


def _troubles(standing: Standing, part: Slice | None) -> list[Trouble]:
    ordered = sorted(standing.contracts, key=contract_order)
    return troubles(replace(standing, contracts=ordered), part)


def _failing(worst_first: Sequence[Trouble], tally: Tally, *, is_live: bool) -> Filters:
    for trouble in worst_first:
        verdicts: Counter[Verdict] = Counter()
        for outcome in filter(trouble.shows_in, tally):
            verdicts[outcome.verdict] += tally[outcome]
        if verdicts:
            verdict = max(Verdict, key=verdicts.__getitem__)
            rate = trouble.contract.rate if trouble.contract else None
            if rate == COMPLAINT_RATE and trouble.state is not State.BLIND:
                return Filters(complained=True)
            check = check_of(rate)
            grades = (graded.grade for each in tally if (graded := each.graded_by(check)))
            if verdict is not Verdict.ERROR and any(grade.is_flagged for grade in grades):
                return Filters(check=check)
            # Right answers go against a contract for something else, such as a cache miss.
            is_fine = verdict is Verdict.CORRECT or (is_live and verdict is Verdict.UNJUDGED)
            return Filters(None if is_fine else verdict)
    any_wrong = any(outcome.verdict is Verdict.WRONG for outcome in tally)
    return Filters(Verdict.WRONG if any_wrong or not (worst_first or is_live) else None)
