from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from auditor.cli import options
from auditor.cli import typed_numbers as numbers
from auditor.errors import InputError

if TYPE_CHECKING:
    from auditor.studies.bounds.working import Worked

_count = partial(numbers.number_option, parse=numbers.parse_count)
_share = partial(numbers.share_option, parse=numbers.parse_probability)
_amount = partial(numbers.number_option, parse=numbers.parse_amount)
_parse_risk = partial(numbers.parse_probability, ends=True)
_hypotheses = partial(
    _count,
    "--hypotheses",
    parse=numbers.parse_class_size,
    help="The class has this many hypotheses, up to 10^(10^15).",
)
_DIMENSION = _count("--dimension", help="The class has this VC dimension.")
_WEIGHTS = _count(
    "--weights",
    parse=partial(numbers.parse_count, least=2),
    help="The class is a network of W weights, whose VC dimension is taken as W² log2 W.",
)
_DELTA = _share(
    "--delta", default="5%", help="Allow this chance that the bound fails. Default: 5%."
)
_GOAL = (
    _share("--epsilon", help="Find the samples that guarantee this error. Default: 5%."),
    _count("--samples", help="Find the error that this many guarantee, in place of --epsilon."),
    _DELTA,
)
_AUDIT = click.option(
    "--audit",
    metavar="NAME",
    help="Set the bound beside this audit's stored falsification_rate. Only this reads a config.",
)


@click.group(
    epilog="Exits 0 even for a vacuous bound, and 2 for bad input or an audit with no judged trial."
)
def bounds() -> None:
    """Work out what learning theory guarantees.

    Each bound is printed with its formula, constants, sources and assumptions. Numbers may be
    written as 1e6, 10^6, 1,000,000, 70B or 5%. Counts go up to 1e50, and shares down to 1e-50.
    """


def _bound(*own_options: Any) -> Callable[[Callable[..., Worked]], click.Command]:
    """Make a subcommand of a function that works out a bound: it prints what that returns."""

    def register(work: Callable[..., Worked]) -> click.Command:
        command: Any = partial(_report, work)
        shared = _AUDIT, options.config_option, options.database_option, options.json_option
        for option in reversed((*own_options, *shared)):
            command = option(command)
        return bounds.command(work.__name__.replace("_", "-"), help=work.__doc__)(command)

    return register


def _report(
    work: Callable[..., Worked],
    audit: str | None,
    config_path: Path | None,
    database: str | None,
    as_json: bool,
    **given: Any,
) -> None:
    from auditor.studies.bounds.report import BoundPrinter, bound_data, set_beside

    worked, beside = work(**given), None
    if audit is not None:
        from auditor.api.status import stored_standing

        config = options.read_config(config_path)
        [prepared] = options.prepare_audits(config, [audit])
        with options.existing_database(config, database) as store:
            beside = set_beside(worked, stored_standing(prepared, store, time.time()))
    elif database is not None:
        raise InputError("--database is read only for an audit. Name one with --audit.")
    if as_json:
        options.print_json(bound_data(worked, beside))
    else:
        BoundPrinter().bound(worked, beside)


@_bound(_hypotheses(required=True), *_GOAL)
def finite(**given: Any) -> Worked:
    """Find the samples to learn a finite class.

    It assumes that one of the hypotheses is right.
    """
    return _work_class(**given)


@_bound(_DIMENSION, _WEIGHTS, *_GOAL)
def vc(**given: Any) -> Worked:
    """Find the samples to learn a network, or a VC class."""
    return _work_class(**given)


@_bound(_hypotheses(), _DIMENSION, _WEIGHTS, *_GOAL)
def agnostic(**given: Any) -> Worked:
    """Find the samples to come within epsilon of a class's best."""
    return _work_class(agnostic=True, **given)


def _work_class(**given: Any) -> Worked:
    from auditor.studies.bounds.working import work_class

    return work_class(**given)


@_bound(
    _share("--risk", parse=_parse_risk, required=True, help="This is the error on the samples."),
    _amount("--kl", required=True, help="This is KL(posterior || prior), in nats."),
    _count("--samples", required=True, help="The risk was measured on this many samples."),
    _DELTA,
)
def pac_bayes(**given: Any) -> Worked:
    """Bound the true risk, from the risk on the training samples."""
    from auditor.studies.bounds.working import work_pac_bayes

    return work_pac_bayes(**given)


@_bound(
    _count("--parameters", required=True, help="The model has this many parameters."),
    _count(
        "--public-tokens",
        help="Take the stock of public text to be this many tokens. Default: 1e13.",
    ),
)
def scaling(parameters: float, public_tokens: float | None) -> Worked:
    """Estimate the text that a language model needs, and its loss."""
    from auditor.studies.bounds.working import work_scaling

    return work_scaling(parameters, public_tokens)
