"""A worked bound, for people at a terminal and as JSON."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from auditor.report.data import Json
from auditor.report.printer import Printer
from auditor.report.rounding import bound_percent, round_up
from auditor.stats.percent import setting_percent
from auditor.studies.bounds import formulas as bounds
from auditor.studies.bounds.scaling import (
    BY_PARAMETERS,
    BY_TOKENS,
    PUBLIC_TOKENS,
    TOKENS_PER_PARAMETER,
)
from auditor.studies.bounds.theorems import (
    NETWORK,
    PAC_BAYES,
    PUBLIC_TEXT_SOURCE,
    SCALING,
    THEOREMS,
    Constant,
    Theorem,
)

VACUOUS_FROM = 0.999
"""Not 1, which the kl inverse only ever nears."""
_WRITTEN_OUT = 1e9


class Hypotheses(NamedTuple):
    """A class, as it was given."""

    bound: bounds.Bound
    label: str
    data: Json


@dataclass(frozen=True)
class Worked:
    headline: str
    rows: Sequence[tuple[str, str]]
    theorem: Theorem
    data: Json
    limit: float | None = None
    """The error that it guarantees."""
    warning: str = ""


def finite_class(size: float | None, log_size: float, *, agnostic: bool) -> Hypotheses:
    """`size` is None if it is too large to write out."""
    bits = log_size / math.log(2)
    return Hypotheses(
        (bounds.AgnosticFinite if agnostic else bounds.Finite)(log_size),
        f"of size {figure(size) if size else f'2^{figure(bits)}'}",
        {"hypotheses": size, "log2_hypotheses": bits},
    )


def vc_class(size: float, *, of_weights: bool, agnostic: bool) -> Hypotheses:
    dimension = bounds.network_dimension(size) if of_weights else size
    origin = f", from {figure(size)} weights" if of_weights else ""
    return Hypotheses(
        (bounds.AgnosticVc if agnostic else bounds.Vc)(dimension),
        f"of VC dimension {figure(dimension)}{origin}",
        {"dimension": dimension, "weights": size if of_weights else None},
    )


def work_class(hypotheses: Hypotheses, samples: float, epsilon: float, delta: float) -> Worked:
    theorem = THEOREMS[type(hypotheses.bound)]
    if hypotheses.data.get("weights"):
        theorem = theorem._replace(constants=(*theorem.constants, NETWORK))
    epsilon = min(epsilon, 1.0)
    vacuous, impractical = epsilon >= VACUOUS_FROM, samples > PUBLIC_TOKENS
    above = " above the class's best" if theorem.incomparable else ""
    enough = figure(samples if samples < _WRITTEN_OUT else round_up(samples, 3))
    these = "1 sample guarantees" if samples == 1 else f"{enough} samples guarantee"
    headline = f"{these} an error of at most {bound_percent(epsilon)}{above}."
    warning = ""
    if vacuous:
        headline = f"Vacuous: {these} next to nothing."
    elif impractical:
        warning = (
            "Vacuous in practice: that is more samples than there are tokens of public text "
            f"({figure(PUBLIC_TOKENS)})."
        )
    data = {"samples": samples, "epsilon": epsilon, "delta": delta, **hypotheses.data}
    data |= {"vacuous": vacuous, "vacuous_in_practice": vacuous or impractical}
    rows = [("class", hypotheses.label), _delta_row(delta)]
    return Worked(headline, rows, theorem, data, epsilon, warning)


def work_pac_bayes(risk: float, kl: float, samples: float, delta: float) -> Worked:
    loose = bounds.mcallester(risk, kl, samples, delta)
    tight = bounds.kl_inverse(risk, kl, samples, delta)
    vacuous = tight >= VACUOUS_FROM
    headline = (
        "Vacuous: it rules out next to no risk. It needs more samples, or a smaller KL or risk."
        if vacuous
        else f"The true risk is at most {bound_percent(tight)}."
    )
    rows = [
        ("kl inverse", f"{round_up(tight, 5):.5g}{_if_vacuous(tight)}"),
        ("McAllester", f"{round_up(loose, 5):.5g}{_if_vacuous(loose)}"),
        ("given", f"risk {setting_percent(risk)}, KL {kl:,g} nats, {figure(samples)} samples"),
        _delta_row(delta),
    ]
    data = {"mcallester": loose, "kl_inverse": tight, "risk": risk, "kl": kl, "samples": samples}
    data |= {"delta": delta, "vacuous": vacuous, "mcallester_vacuous": loose >= VACUOUS_FROM}
    return Worked(headline, rows, PAC_BAYES, data, tight)


def work_scaling(parameters: float, public: float | None) -> Worked:
    source = "--public-tokens" if public else PUBLIC_TEXT_SOURCE
    public = public or PUBLIC_TOKENS
    tokens = bounds.whole(float(TOKENS_PER_PARAMETER * parameters))
    ratio, shortfall = tokens / public, max(0, tokens - public)
    gap = (
        f"{figure(shortfall)} tokens short: it needs {figure(ratio)} times the"
        if shortfall
        else f"none: it needs {bound_percent(ratio)} of the"
    )
    rows = [("gap", f"{gap} {figure(public)} tokens of public text")]
    losses = {}
    for name, law, size, unit in (
        ("parameters", BY_PARAMETERS, parameters, "parameters"),
        ("tokens", BY_TOKENS, tokens, "tokens"),
        ("public_tokens", BY_TOKENS, public, "public tokens"),
    ):
        losses[name] = {"nats": law.loss(size), "extrapolated": not law.covers(size)}
        beyond = "" if law.covers(size) else " (extrapolated)"
        said = f"{law.loss(size):.3g} nats a token at {figure(size)} {unit}{beyond}"
        rows.append(("L(N)" if law is BY_PARAMETERS else "L(D)", said))
    constants = (*SCALING.constants, Constant("tokens of public text", public, source))
    data: Json = {"tokens": tokens, "parameters": parameters, "public_tokens": public}
    return Worked(
        f"{figure(parameters)} parameters need {figure(tokens)} tokens.",
        rows,
        SCALING._replace(constants=constants),
        data | {"gap": {"ratio": ratio, "tokens": shortfall}, "loss": losses},
    )


def bound_data(worked: Worked) -> Json:
    theorem = worked.theorem
    return worked.data | {
        "formula": theorem.formula,
        "constants": [constant._asdict() for constant in theorem.constants],
        "source": theorem.source,
        "assumes": theorem.assumes,
    }


class BoundTerminal(Printer):
    def result(self, worked: Worked) -> None:
        self.wrapped(worked.headline, "", "bold")
        if worked.warning:
            self.wrapped(worked.warning, "", "yellow")
        for name, value in worked.rows:
            self.field(name, value)

    def beside(self, headline: str, rows: Sequence[tuple[str, str]]) -> None:
        self.line("")
        self.wrapped(headline, "", "bold")
        for name, value in rows:
            self.field(name, value)

    def theorem(self, theorem: Theorem) -> None:
        self.line("")
        self.field("assumes", theorem.assumes)
        self.field("formula", theorem.formula, "dim")
        for number, (name, value, source) in enumerate(theorem.constants):
            self.field("" if number else "constants", f"{figure(value)}: {name}; {source}", "dim")
        self.field("source", theorem.source, "dim")


def figure(amount: float) -> str:
    if amount >= _WRITTEN_OUT:
        mantissa, exponent = f"{amount:.2e}".split("e")
        return f"{float(mantissa):g}e{int(exponent)}"
    return f"{amount:,.0f}" if amount >= 1000 else f"{amount:.4g}"


def _if_vacuous(limit: float) -> str:
    return " (vacuous)" if limit >= VACUOUS_FROM else ""


def _delta_row(delta: float) -> tuple[str, str]:
    return "δ", f"{setting_percent(delta)}: the chance of samples so unlucky that the bound fails"
