"""A choice among several candidates, as text and as JSON."""

from collections.abc import Sequence

from auditor.contracts.rates import CORRECT_RATE
from auditor.report.data import Json
from auditor.report.rounding import bound_percent
from auditor.stats.percent import percent, setting_percent
from auditor.studies.compare.candidates import Mixture
from auditor.studies.compare.choice import Candidate, Choice
from auditor.studies.compare.comparison import Decision
from auditor.studies.compare.flips import Answers, flips_data, p_text, points
from auditor.studies.compare.report import (
    ComparisonPrinter,
    describe_side,
    difference_data,
    left_out,
    left_out_data,
    side_data,
)


def choice_data(choice: Choice, said: Answers) -> Json:
    (state, reason), pick, mixture = choice.decision, choice.pick, choice.mixture
    return {
        "state": state,
        "reason": reason,
        "pick": pick and pick.name,
        "rate": choice.rate,
        "level": choice.level,
        "alpha_each": choice.alpha / len(choice.candidates),
        "a": side_data(choice.baseline),
        "candidates": [_candidate(each) for each in choice.candidates],
        "online_pac_bayes": mixture
        and {
            "queries": mixture.rows,
            "weights": mixture.weights,
            "loss": mixture.loss,
            "bound": mixture.bound,
            "vacuous": mixture.is_vacuous,
            "delta": choice.alpha,
            "lambda": mixture.temperature,
            "learning_rate": mixture.learning_rate,
        },
        "notes": _notes(choice),
        "flipped": flips_data(pick.difference, said, ("a", "b")) if pick else [],
    }


def _candidate(candidate: Candidate) -> Json:
    state, decided_by, reason = candidate.decision
    comparison = candidate.comparison
    rates = {
        rate: difference_data(comparison.rates[rate])
        | {
            "p_better": candidate.test(rate, better=True).p_value,
            "p_worse": candidate.test(rate, better=False).p_value,
        }
        for rate in comparison.deciding
    }
    for figures in rates.values():
        # They allow for no other candidate.
        del figures["interval"], figures["p_value"]
    return {
        "name": candidate.name,
        **side_data(comparison.b),
        "state": state,
        "reason": reason,
        "decided_by": decided_by,
        **rates[comparison.rate],
        "rates": rates,
        **left_out_data(comparison),
        **comparison.costs.data(),
    }


def _notes(choice: Choice) -> list[str]:
    notes = list(dict.fromkeys(s.note for s in (choice.baseline, *choice.sides) if s.note))
    if choice.pick:
        notes.append(
            "The pick is tested against A only, and its gain reads high for having been picked. "
            "Measure it again on fresh queries."
        )
    return notes


class ChoicePrinter(ComparisonPrinter):
    def choice(self, choice: Choice) -> None:
        (state, reason), pick = choice.decision, choice.pick
        words = f"{state.upper()}: no pick"
        if pick:
            side = pick.comparison.b
            words = f"PICK {pick.name}: {side.audit}" + (
                f", run {side.run_id}" if side.run_id else ""
            )
        self.headline(state, words)
        self.wrapped(reason, "  ")
        size = len(choice.candidates)
        self.heading(choice.rate, f"proof takes p < {choice.alpha:.3g} / {size}")
        self._tests(choice.candidates, choice.rate)
        for rate in sorted({each.decision[1] for each in choice.candidates} - {choice.rate}):
            self.heading(
                rate, "which counts declining against a candidate" * (rate == CORRECT_RATE)
            )
            self._tests([each for each in choice.candidates if each.decision[1] == rate], rate)
        self._costs(choice.candidates)
        self.line("")
        self.wrapped(describe_side(choice.baseline), "  A   ")
        for each in choice.candidates:
            self.wrapped(describe_side(each.comparison.b), f"  {each.name:3} ")
            self.wrapped(each.decision[2], "      ")
            if counts := left_out(each.comparison):
                self.wrapped(f"Left out: {counts}.", "      ", "dim")
        if choice.mixture and state is not Decision.BLIND:
            self._mixture(choice, choice.mixture)
        for note in _notes(choice):
            self.line("")
            self.wrapped(note, "  ")
        if pick:
            self.flips(pick.difference, ("A", pick.name), choice.rate)
        self.line("")

    def _tests(self, candidates: Sequence[Candidate], rate: str) -> None:
        rows: list[Sequence[str]] = [("", "", "pairs", "A", "B", "B - A", "p better", "p worse")]
        for each in candidates:
            found, figures = each.comparison.rates[rate], ["-"] * 5
            if found.value is not None:
                figures = [percent(k / found.pairs) for k in (found.k_a, found.k_b)]
                figures.append(points(found.value))
                figures += [p_text(each.test(rate, better=way).p_value) for way in (True, False)]
            state, decided_by, _ = each.decision
            said = (
                state
                if decided_by == rate and not each.comparison.is_decided_by_rows
                else "see below"
            )
            rows.append((each.name, said, f"{found.pairs:,}", *figures))
        self.table(rows, left=(0, 1))

    def _costs(self, candidates: Sequence[Candidate]) -> None:
        rows = [("", "latency", "tokens")]
        for each in candidates:
            latency, tokens = (f"{c.ratio:,.2f}" if c.ratio else "-" for c in each.comparison.costs)
            rows.append((each.name, latency, tokens))
        self.heading("Costs", "each mean as a multiple of A's")
        self.table(rows)

    def _mixture(self, choice: Choice, mixture: Mixture) -> None:
        self.heading("Exponential weights", f"online PAC-Bayes, {mixture.rows:,} queries")
        shares = zip(choice.candidates, mixture.weights, strict=True)
        self.wrapped(", ".join(f"{each.name} {weight:.1%}" for each, weight in shares), "  ")
        said = f"The bound is vacuous: {mixture.bound:.3g}, and no risk is above 1."
        if not mixture.is_vacuous:
            said = (
                "A candidate drawn by these weights fails to answer rightly at most "
                f"{bound_percent(mixture.bound)} of the time, with "
                f"{setting_percent(choice.level)} confidence."
            )
        self.wrapped(f"{said} The loss measured was {percent(mixture.loss)}.", "  ")
