"""A worked bound as text and as JSON, alone or beside an audit's measured error rate."""

from collections.abc import Sequence
from typing import NamedTuple

from auditor.contracts.contract import State
from auditor.contracts.rates import FALSIFICATION_RATE
from auditor.contracts.standing import Standing
from auditor.errors import InputError
from auditor.report.data import Json, standing_data
from auditor.report.printer import Printer
from auditor.report.rounding import bound_percent
from auditor.report.words import share_and_interval
from auditor.stats.intervals import Estimate
from auditor.studies.bounds.working import VACUOUS_FROM, Worked, figure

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
    """What an audit's falsification rate, its measured ε, says of a bound."""

    headline: str
    rows: Sequence[tuple[str, str]]
    data: Json


def set_beside(worked: Worked, standing: Standing) -> Beside:
    """Compare a bound with an audit's stored rate. Raises InputError if it has none."""
    rate = standing.rates[FALSIFICATION_RATE]
    if (estimate := rate.estimate) is None:
        raise InputError(
            f"--audit {standing.name}: there is no measured ε, as its window has no judged trial. "
            f"Run `auditor coverage {standing.name}` on a hold-out with references."
        )
    relation = _relation(worked, estimate)
    shows = _SHOWS[relation] if relation else f"No comparison. {worked.theorem.incomparable}"
    rows, limit_at_n = [], None
    if standing.state is State.BLIND:
        rows.append(("blind", f"This rate may be out of date or partial. {standing.reason}"))
    if worked.limit_for:
        limit_at_n = min(worked.limit_for(rate.count.n), 1.0)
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


def bound_data(worked: Worked, beside: Beside | None) -> Json:
    theorem = worked.theorem
    return worked.data | {
        "formula": theorem.formula,
        "constants": [constant._asdict() for constant in theorem.constants],
        "source": theorem.source,
        "assumes": theorem.assumes,
        "audit": beside and beside.data,
    }


class BoundPrinter(Printer):
    def bound(self, worked: Worked, beside: Beside | None) -> None:
        self._section(worked.headline, worked.rows, worked.warning)
        if beside:
            self._section(beside.headline, beside.rows)
        theorem = worked.theorem
        self.field("assumes", theorem.assumes)
        self.field("formula", theorem.formula, "dim")
        for number, (name, value, source) in enumerate(theorem.constants):
            self.field("" if number else "constants", f"{figure(value)}: {name}; {source}", "dim")
        self.field("source", theorem.source, "dim")

    def _section(self, headline: str, rows: Sequence[tuple[str, str]], warning: str = "") -> None:
        self.wrapped(headline, "", "bold")
        if warning:
            self.wrapped(warning, "", "yellow")
        for name, value in rows:
            self.field(name, value)
        self.line("")
