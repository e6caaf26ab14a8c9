from __future__ import annotations

import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from auditor.cli import options
from auditor.cli.typed_numbers import share_option
from auditor.errors import InputError

if TYPE_CHECKING:
    from auditor.studies.plan.planning import Plan, PlanOptions

_rate_option = partial(share_option, parse=partial(options.parse_share, ends=True))


@click.command(epilog="With no config: auditor plan --max 5% --expect 2%")
@options.audits_argument
@options.config_option
@options.json_option
@options.database_option
@click.option(
    "--rate",
    callback=options.parsed_by(options.parse_rate),
    metavar="NAME",
    help="Only this rate's contracts.",
)
@_rate_option("--expect", help="The true rate. Default: the measured one, if any.")
@share_option("--power", default="80%", help="The chance of a proof. Default: 80%.")
@_rate_option("--regression", "regressions", multiple=True, help="A rate to page for. Repeatable.")
@click.option(
    "--repeats",
    type=click.IntRange(1, 10_000),
    metavar="N",
    help="Simulations per regression. Default: up to 400, fewer if they are long.",
)
@options.seed_option
@share_option("--max", help="Plan for this upper bound, with no config.")
@share_option("--min", help="Plan for this lower bound, with no config.")
@share_option("--level", help="With no config: the credible level. Default: 95%.")
@click.option(
    "--queries", type=click.IntRange(1, 10**6), metavar="N", help="With no config: hold-out size."
)
@click.option(
    "--sample", type=click.IntRange(1), metavar="N", help="With no config: queries a run (100)."
)
@click.option("--every", metavar="TIME", help="With no config: the time between runs (5m).")
@click.option("--false-page-every", metavar="TIME", help="With no config: the budget, as in 30d.")
def plan(
    names: tuple[str, ...],
    config_path: Path | None,
    as_json: bool,
    database: str | None,
    rate: str | None,
    expect: float | None,
    power: float,
    regressions: list[float],
    repeats: int | None,
    seed: int | None,
    **unwritten: Any,
) -> None:
    """Work out the queries that a proof takes, and the time to page. Sends nothing."""
    from auditor.studies.plan.planning import PlanOptions, plan_from_flags
    from auditor.studies.plan.report import PlanPrinter, plan_data

    question = PlanOptions(expect, power, regressions, seed or 0, repeats, rate)
    given = {key: value for key, value in unwritten.items() if value is not None}
    if not given:
        plans = _from_config(names, config_path, database, question)
    elif names or config_path or database or rate or ("max" in given) == ("min" in given):
        flags = ", ".join(f"--{name.replace('_', '-')}" for name in given)
        raise InputError(
            f"{flags}: to plan with no config, give either --max or --min, "
            "and no audit, --config, --database or --rate. To plan a config's audits, edit it."
        )
    else:
        plans = [plan_from_flags(given, question)]
    if as_json:
        options.print_json({"audits": [plan_data(each) for each in plans]})
    else:
        PlanPrinter().plans(plans)


def _from_config(
    names: Sequence[str], path: Path | None, database: str | None, question: PlanOptions
) -> list[Plan]:
    from auditor.api.status import stored_standing
    from auditor.studies.plan.planning import plan_audit

    try:
        config = options.read_config(path)
    except InputError as error:
        raise InputError(f"{error}\nTo plan with no config: auditor plan --max 5%") from None
    audits = options.prepare_audits(config, names, offline=question.expect is not None)
    if question.rate:
        audits = [audit for audit in audits if question.rate in audit.settings.contracts]
        if not audits:
            raise InputError(f"--rate: there is no contract on {question.rate} to plan for.")
    if question.expect is not None:
        return [plan_audit(audit, None, question) for audit in audits]
    with options.existing_database(config, database) as store:
        standings = [stored_standing(audit, store, time.time()) for audit in audits]
    return [plan_audit(*pair, question) for pair in zip(audits, standings, strict=True)]
