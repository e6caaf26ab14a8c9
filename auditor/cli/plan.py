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


@click.command()
@options.audits_argument
@options.config_option
@options.json_option
@options.database_option
@click.option(
    "--rate",
    callback=options.parsed_by(options.parse_rate),
    metavar="NAME",
    help="Plan only the contracts on this rate.",
)
@_rate_option(
    "--expect",
    help="Take this for the true rate. Default: the stored one, else 0.4 times the threshold. A "
    "slice with under `min_queries` stored takes the whole audit's.",
)
@share_option("--power", default="80%", help="Aim for this chance of a proof. Default: 80%.")
@_rate_option(
    "--regression",
    "regressions",
    multiple=True,
    help="Time the page for a move to this rate. Repeatable. Default: 1.5, 2 and 4 times the "
    "threshold, or for one of 25% or more, 0.1, 0.2 and 0.6 of the way to 100%.",
)
@click.option(
    "--repeats",
    type=click.IntRange(1, 10_000),
    metavar="N",
    help="Simulate each regression this often. Default: up to 400, and fewer if they are long.",
)
@options.seed_option
@share_option("--max", help="Plan for this upper bound.")
@share_option("--min", help="Plan for this lower bound.")
@share_option("--level", help="Set the contract's `level`. Default: 95%.")
@click.option(
    "--queries",
    type=click.IntRange(1, 10**6),
    metavar="N",
    help="Set the hold-out's size. Default: the size that has the power.",
)
@click.option(
    "--sample", type=click.IntRange(1), metavar="N", help="Set the queries in a run. Default: 100."
)
@click.option("--every", metavar="TIME", help="Set the time between runs. Default: 5m.")
@click.option(
    "--false-page-every",
    metavar="TIME",
    help="Set a budget for false pages, as in 30d. Default: none.",
)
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
    """Work out the queries that a proof takes, and the time to page.

    It takes the contracts, hold-outs and schedules from the config, sends nothing and creates no
    database. A contract with `by` is planned for its smallest slice and its median one. The
    defaults below are for a `max`, and a `min` mirrors them. The seed is 0 unless you give one.

    With --max or --min it reads no config, and the flags listed after those take its place, as in
    `auditor plan --max 5% --expect 2%`.
    """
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
