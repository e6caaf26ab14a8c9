"""Works a bound out for the numbers that were given, and puts it in words."""

import math
from collections.abc import Callable, Mapping, Sequence
from decimal import MAX_EMAX, Context, Decimal
from typing import Any, NamedTuple

from auditor.errors import InputError
from auditor.report.data import Json
from auditor.report.rounding import bound_percent, round_up
from auditor.stats.percent import setting_percent
from auditor.studies.bounds import formulas, theorems
from auditor.studies.bounds.formulas import BY_PARAMETERS, BY_TOKENS, PUBLIC_TOKENS
from auditor.studies.bounds.theorems import Constant, Theorem

VACUOUS_FROM = 0.999
"""A bound says nothing from here up. It is not 1, which the kl inverse only ever nears."""
_WRITTEN_OUT = 1e9
_LARGEST_WRITTEN_CLASS = Decimal("1e50")
_DEFAULT_EPSILON = 0.05


class Worked(NamedTuple):
    """A bound that has been worked out, with its words and its JSON."""

    headline: str
    rows: Sequence[tuple[str, str]]
    theorem: Theorem
    data: Json
    limit: float | None = None
    """The error that it guarantees."""
    limit_for: Callable[[float], float] | None = None
    """Gives the error that another number of samples would guarantee."""
    warning: str = ""


def work_class(
    epsilon: float | None, samples: float | None, delta: float, agnostic: bool = False, **sizes: Any
) -> Worked:
    """Find the samples that guarantee `epsilon`, or the error that `samples` guarantee.

    `sizes` must have a value for exactly one of `hypotheses`, `dimension` and `weights`.
    """
    bound, label, described = _hypothesis_class(sizes, agnostic=agnostic)
    if epsilon and samples:
        raise InputError("Give --epsilon to find the samples, or --samples to find ε, not both.")
    if samples:
        epsilon = min(bound.epsilon(samples, delta), 1.0)
    else:
        epsilon = epsilon or _DEFAULT_EPSILON
        samples = formulas.samples_needed(bound, epsilon, delta)
    theorem = theorems.THEOREMS[type(bound)]
    if sizes.get("weights"):
        theorem = theorem._replace(constants=(*theorem.constants, theorems.NETWORK))
    vacuous, impractical = epsilon >= VACUOUS_FROM, samples > PUBLIC_TOKENS
    above = " above the class's best" if agnostic else ""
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
    data = {"samples": samples, "epsilon": epsilon, "delta": delta, **described}
    data |= {"vacuous": vacuous, "vacuous_in_practice": vacuous or impractical}
    rows = [("class", label), _delta_row(delta)]
    return Worked(
        headline, rows, theorem, data, epsilon, lambda n: bound.epsilon(n, delta), warning
    )


def _hypothesis_class(
    sizes: Mapping[str, Any], *, agnostic: bool
) -> tuple[formulas.Bound, str, Json]:
    """Give the bound for a class, and the class's description in words and as JSON."""
    if sum(size is not None for size in sizes.values()) != 1:
        flags = [f"--{name}" for name in ("hypotheses", "dimension", "weights") if name in sizes]
        raise InputError(f"Say how large the class is with exactly one of {' or '.join(flags)}.")
    if size := sizes.get("hypotheses"):
        log_size = float(size.ln(Context(prec=60, Emax=MAX_EMAX)))
        bits = log_size / math.log(2)
        written = formulas.whole(float(size)) if size <= _LARGEST_WRITTEN_CLASS else None
        return (
            (formulas.AgnosticFinite if agnostic else formulas.Finite)(log_size),
            f"of size {figure(written) if written else f'2^{figure(bits)}'}",
            {"hypotheses": written, "log2_hypotheses": bits},
        )
    weights = sizes["weights"]
    dimension = formulas.network_dimension(weights) if weights else sizes["dimension"]
    origin = f", from {figure(weights)} weights" if weights else ""
    return (
        (formulas.AgnosticVc if agnostic else formulas.Vc)(dimension),
        f"of VC dimension {figure(dimension)}{origin}",
        {"dimension": dimension, "weights": weights},
    )


def work_pac_bayes(risk: float, kl: float, samples: float, delta: float) -> Worked:
    """Bound the true risk, from the risk on the samples and the KL divergence in nats."""
    loose = formulas.mcallester(risk, kl, samples, delta)
    tight = formulas.kl_inverse(risk, kl, samples, delta)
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
    return Worked(headline, rows, theorems.PAC_BAYES, data, tight)


def work_scaling(parameters: float, public: float | None) -> Worked:
    """Find the tokens that a model of this size needs, and set them against the public text."""
    source = "--public-tokens" if public else theorems.PUBLIC_TEXT_SOURCE
    public = public or PUBLIC_TOKENS
    tokens = formulas.whole(float(formulas.TOKENS_PER_PARAMETER * parameters))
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
    constants = (*theorems.SCALING.constants, Constant("tokens of public text", public, source))
    data: Json = {"tokens": tokens, "parameters": parameters, "public_tokens": public}
    return Worked(
        f"{figure(parameters)} parameters need {figure(tokens)} tokens.",
        rows,
        theorems.SCALING._replace(constants=constants),
        data | {"gap": {"ratio": ratio, "tokens": shortfall}, "loss": losses},
    )


def figure(amount: float) -> str:
    """Write a number for people: 0.076, 1,500 or 2.99e19."""
    if amount >= _WRITTEN_OUT:
        mantissa, exponent = f"{amount:.2e}".split("e")
        return f"{float(mantissa):g}e{int(exponent)}"
    return f"{amount:,.0f}" if amount >= 1000 else f"{amount:.4g}"


def _if_vacuous(limit: float) -> str:
    return " (vacuous)" if limit >= VACUOUS_FROM else ""


def _delta_row(delta: float) -> tuple[str, str]:
    return "δ", f"{setting_percent(delta)}: the chance of samples so unlucky that the bound fails"
