"""A bound beside an audit's measured ε: its stored falsification rate."""

from typing import NamedTuple

from auditor.contracts.contract import State
from auditor.contracts.rates import FALSIFICATION_RATE
from auditor.contracts.standing import Standing
from auditor.errors import InputError
from auditor.report.data import Json, standing_data
from auditor.report.rounding import bound_percent
from auditor.report.words import share_and_interval
from auditor.stats.intervals import Estimate
from auditor.studies.bounds.report import VACUOUS_FROM, Worked

_SHOWS = {
    "below": "The whole interval is within the bound.",
    "overlaps": "The bound lies inside the interval, so the audit can't tell which is higher.",
    "above": (
        "The whole interval is above the bound: an assumption fails for this target, the judge "
        "errs, or a draw was unlucky."
    ),
    "vacuous": "Nothing: every error rate agrees with a vacuous bound.",
}
_CAVEAT = (
    "That the bound applies to this target, or that real users see this rate. The bound counts "
    "the samples that it learned from; the audit counts its judge's verdicts on the hold-out, "
    "where declining is not an error and memorized answers pass."
)


class Beside(NamedTuple):
    headline: str
    rows: list[tuple[str, str]]
    data: Json


def _measured(standing: Standing) -> Estimate:
    if estimate := standing.rates[FALSIFICATION_RATE].estimate:
        return estimate
    raise InputError(
        f"--audit {standing.name}: there is no measured ε, as its window has no judged trial. "
        f"Run `auditor coverage {standing.name}` on a hold-out with references."
    )


def set_beside(worked: Worked, standing: Standing, limit_at_n: float | None) -> Beside:
    """`limit_at_n` is the bound for as many samples as the audit has queries."""
    rate, estimate = standing.rates[FALSIFICATION_RATE], _measured(standing)
    relation = _relation(worked, estimate)
    shows = _SHOWS[relation] if relation else f"No comparison. {worked.theorem.incomparable}"
    rows = []
    if standing.state is State.BLIND:
        rows.append(("blind", f"This rate may be out of date or partial. {standing.reason}"))
    if limit_at_n is not None:
        limit_at_n = min(limit_at_n, 1.0)
        says = "be vacuous" if limit_at_n >= VACUOUS_FROM else f"be {bound_percent(limit_at_n)}"
        flawless = "" if worked.theorem.incomparable else ", all fitted without an error"
        rows.append(("same n", f"From {rate.count.n:,} samples{flawless}, the bound would {says}."))
    epsilon, interval = share_and_interval(estimate.rate, estimate.credible, rate.level)
    return Beside(
        f"{standing.name}: measured ε is {epsilon} ({interval}), "
        f"{rate.count.k:,} wrong of {rate.count.n:,}.",
        [*rows, ("shows", shows), ("not shown", _CAVEAT)],
        {
            "name": standing.name,
            "state": standing.state,
            "epsilon": estimate.rate,
            "interval": estimate.credible,
            "falsification_rate": standing_data(standing)["rates"][FALSIFICATION_RATE],
            "bound": worked.limit,
            "bound_at_n": limit_at_n,
            "relation": relation,
            "shows": shows,
            "does_not_show": _CAVEAT,
        },
    )


def _relation(worked: Worked, estimate: Estimate) -> str | None:
    if worked.limit is None or worked.theorem.incomparable:
        return None
    if worked.limit >= VACUOUS_FROM:
        return "vacuous"
    low, high = estimate.credible
    return "below" if high <= worked.limit else "above" if low > worked.limit else "overlaps"
