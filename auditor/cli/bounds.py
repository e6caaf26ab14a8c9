from __future__ import annotations

import time
from collections.abc import Callable
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from auditor.cli import options, typed_numbers
from auditor.cli.typed_numbers import parse_amount, parse_class_size, parse_count, parse_probability
from auditor.errors import InputError

if TYPE_CHECKING:
    from auditor.contracts.standing import Standing
    from auditor.studies.bounds.report import Hypotheses, Worked

Command = Callable[..., None]
Decorator = Callable[[Command], Command]

_DEFAULT_EPSILON = 0.05


def _number(flag: str, parse: Callable[[str], Any], meaning: str, **settings: Any) -> Decorator:
    settings.setdefault("metavar", "N")
    return click.option(flag, callback=options.parsed_by(parse), help=meaning, **settings)


def _together(*decorators: Decorator) -> Decorator:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


_share = partial(_number, metavar="SHARE")
_hypotheses = partial(_number, "--hypotheses", parse_class_size, "The size of the class.")
_delta = _share(
    "--delta", parse_probability, "The chance that it fails. Default: 5%.", default="5%"
)
_capacity = _together(
    _number("--dimension", parse_count, "The class's VC dimension."),
    _number("--weights", partial(parse_count, least=2), "A network's weights W, as W² log2 W."),
)
_goal = _together(
    _share("--epsilon", parse_probability, "The error to guarantee. Default: 5%."),
    _number("--samples", parse_count, "In place of --epsilon: find what these guarantee."),
    _delta,
)
_reporting = _together(
    click.option("--audit", metavar="NAME", help="Set it beside this audit's measured error."),
    options.config_option,
    options.database_option,
    options.json_option,
)


@click.group(epilog="Numbers may be written as 1e6, 10^6, 1,000,000, 70B or 5%.")
def bounds() -> None:
    """Work out what learning theory guarantees. Needs no config."""


@bounds.command()
@_hypotheses(required=True)
@_goal
@_reporting
def finite(hypotheses: Decimal, **rest: Any) -> None:
    """Samples to learn a finite class, if one hypothesis is right."""
    _solve(_one_class(agnostic=False, hypotheses=hypotheses), **rest)


@bounds.command()
@_capacity
@_goal
@_reporting
def vc(dimension: float | None, weights: float | None, **rest: Any) -> None:
    """Samples to learn a class of a VC dimension, or a network."""
    _solve(_one_class(agnostic=False, dimension=dimension, weights=weights), **rest)


@bounds.command()
@_hypotheses()
@_capacity
@_goal
@_reporting
def agnostic(
    hypotheses: Decimal | None, dimension: float | None, weights: float | None, **rest: Any
) -> None:
    """Samples to come within epsilon of a class's best hypothesis."""
    given = _one_class(agnostic=True, hypotheses=hypotheses, dimension=dimension, weights=weights)
    _solve(given, **rest)


@bounds.command("pac-bayes")
@_share("--risk", partial(parse_probability, ends=True), "The error on the samples.", required=True)
@_number("--kl", parse_amount, "KL(posterior || prior), in nats.", required=True)
@_number("--samples", parse_count, "How many the risk was measured on.", required=True)
@_delta
@_reporting
def pac_bayes(
    risk: float, kl: float, samples: float, delta: float, as_json: bool, **where: Any
) -> None:
    """The true risk, from the risk on the training samples."""
    from auditor.studies.bounds.report import work_pac_bayes

    _report(work_pac_bayes(risk, kl, samples, delta), _standing(**where), as_json)


@bounds.command()
@_number("--parameters", parse_count, "The model's size.", required=True)
@_number("--public-tokens", parse_count, "The stock of public text. Default: 1e13.")
@_reporting
def scaling(parameters: float, public_tokens: float | None, as_json: bool, **where: Any) -> None:
    """The text that a language model needs, and its expected loss."""
    from auditor.studies.bounds.report import work_scaling

    _report(work_scaling(parameters, public_tokens), _standing(**where), as_json)


def _one_class(*, agnostic: bool, **offered: Any) -> Hypotheses:
    from auditor.studies.bounds.formulas import whole
    from auditor.studies.bounds.report import finite_class, vc_class

    given = [(flag, size) for flag, size in offered.items() if size is not None]
    if len(given) != 1:
        flags = " or ".join(f"--{flag}" for flag in offered)
        raise InputError(f"Say how large the class is with exactly one of {flags}.")
    [(flag, size)] = given
    if flag != "hypotheses":
        return vc_class(size, of_weights=flag == "weights", agnostic=agnostic)
    written = whole(float(size)) if size <= typed_numbers.LARGEST else None
    return finite_class(written, typed_numbers.log_size(size), agnostic=agnostic)


def _solve(
    hypotheses: Hypotheses,
    epsilon: float | None,
    samples: float | None,
    delta: float,
    as_json: bool,
    **where: Any,
) -> None:
    from auditor.contracts.rates import (
        FALSIFICATION_RATE,
    )
    from auditor.studies.bounds.formulas import samples_needed
    from auditor.studies.bounds.report import work_class

    if epsilon and samples:
        raise InputError("Give --epsilon to find the samples, or --samples to find ε, not both.")
    if samples:
        epsilon = hypotheses.bound.epsilon(samples, delta)
    else:
        epsilon = epsilon or _DEFAULT_EPSILON
        samples = samples_needed(hypotheses.bound, epsilon, delta)
    standing = _standing(**where)
    n = standing.rates[FALSIFICATION_RATE].count.n if standing else 0
    limit_at_n = hypotheses.bound.epsilon(n, delta) if n else None
    _report(work_class(hypotheses, samples, epsilon, delta), standing, as_json, limit_at_n)


def _standing(audit: str | None, config_path: Path | None, database: str | None) -> Standing | None:
    if audit is None:
        if database is not None:
            raise InputError("--database is read only for an audit. Name one with --audit.")
        return None

    from auditor.api.status import stored_standing

    config = options.read_config(config_path)
    [prepared] = options.prepare_audits(config, [audit])
    with options.existing_database(config, database) as store:
        return stored_standing(prepared, store, time.time())


def _report(
    worked: Worked, standing: Standing | None, as_json: bool, limit_at_n: float | None = None
) -> None:
    from auditor.studies.bounds.beside import set_beside
    from auditor.studies.bounds.report import BoundTerminal, bound_data

    beside = set_beside(worked, standing, limit_at_n) if standing else None
    if as_json:
        options.print_json(bound_data(worked) | {"audit": beside.data if beside else None})
        return
    terminal = BoundTerminal()
    terminal.result(worked)
    if beside:
        terminal.beside(beside.headline, beside.rows)
    terminal.theorem(worked.theorem)
