from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from auditor.cli import options
from auditor.contracts.rates import FALSIFICATION_RATE, RATES
from auditor.errors import InputError

if TYPE_CHECKING:
    from auditor.studies.plan.planning import Plan, PlanOptions

Decorated = TypeVar("Decorated", bound=Callable[..., Any])

_SCHEDULE_KEYS = ("sample", "schedule")


def _share_option(
    *names: str, ends: bool = False, **settings: Any
) -> Callable[[Decorated], Decorated]:
    parse = options.parsed_by(lambda text: options.parse_share(text, ends=ends))

    def callback(context: click.Context, option: Any, value: Any) -> Any:
        if isinstance(value, tuple):
            return [parse(context, option, text) for text in value]
        return parse(context, option, value)

    return click.option(*names, callback=callback, metavar="SHARE", **settings)


@click.command(epilog="With no config: auditor plan --max 5% --expect 2%")
@options.audits_argument
@options.config_option
@options.json_option
@options.database_option
@click.option(
    "--rate",
    type=click.Choice(list(RATES)),
    metavar="NAME",
    help="Only this rate's contracts.",
)
@_share_option("--expect", ends=True, help="The true rate. Default: the measured one, if any.")
@_share_option("--power", default="80%", help="The chance of a proof. Default: 80%.")
@_share_option(
    "--regression", "regressions", ends=True, multiple=True, help="A rate to page for. Repeatable."
)
@click.option(
    "--repeats",
    type=click.IntRange(1, 10_000),
    metavar="N",
    help="Simulations per regression. Default: up to 400, fewer if they are long.",
)
@options.seed_option
@_share_option("--max", help="Plan for this upper bound, with no config.")
@_share_option("--min", help="Plan for this lower bound, with no config.")
@_share_option("--level", help="With no config: the credible level. Default: 95%.")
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
    from auditor.studies.plan.planning import PlanOptions
    from auditor.studies.plan.report import PlanTerminal, plan_data

    question = PlanOptions(expect, power, regressions, seed or 0, repeats, rate)
    given = {key: value for key, value in unwritten.items() if value is not None}
    if not given:
        plans = _from_config(names, config_path, database, question)
    elif names or config_path or database or rate or ("max" in given) == ("min" in given):
        raise InputError(
            f"{', '.join(map(_flag, given))}: to plan with no config, give either --max or --min, "
            "and no audit, --config, --database or --rate. To plan a config's audits, edit it."
        )
    else:
        plans = [_from_flags(given, question)]
    if as_json:
        options.print_json({"audits": [plan_data(each) for each in plans]})
        return
    terminal = PlanTerminal()
    for each in plans:
        terminal.plan(each)
    terminal.assumptions()


def _from_config(
    names: Sequence[str], path: Path | None, database: str | None, question: PlanOptions
) -> list[Plan]:
    from auditor.api.status import stored_standing
    from auditor.studies.plan.planning import plan_audit

    try:
        config = options.read_config(path)
    except InputError as error:
        raise InputError(f"{error}\nTo plan with no config: auditor plan --max 5%") from None
    audits = options.prepare_audits(config, names)
    if question.rate:
        audits = [audit for audit in audits if question.rate in audit.settings.contracts]
        if not audits:
            raise InputError(f"--rate: there is no contract on {question.rate} to plan for.")
    if question.expect is not None:
        return [plan_audit(audit, None, question) for audit in audits]
    with options.existing_database(config, database) as store:
        standings = [stored_standing(audit, store, time.time()) for audit in audits]
    return [plan_audit(*pair, question) for pair in zip(audits, standings, strict=True)]


def _from_flags(given: dict[str, Any], question: PlanOptions) -> Plan:
    """They pass through the config's own model, for its defaults and its checks."""
    from pydantic import ValidationError

    from auditor.settings.audits import AuditSettings
    from auditor.studies.plan.planning import plan_unwritten

    queries = given.pop("queries", None)
    if "every" in given:
        given["schedule"] = f"every {given.pop('every')}"
    audit = {key: given.pop(key) for key in _SCHEDULE_KEYS if key in given}
    unused = {"holdout": "none.csv", "target": {"type": "recorded", "answer": "none"}}
    try:
        settings = AuditSettings.model_validate(
            {**unused, **audit, "contracts": {FALSIFICATION_RATE: given}}
        )
    except ValidationError as error:
        problem = error.errors()[0]
        flag = _flag(str(problem["loc"][-1]).replace("schedule", "every"))
        raise InputError(f"{flag}: {problem['msg'].removeprefix('Value error, ')}.") from None
    return plan_unwritten(settings, queries, question)


def _flag(key: str) -> str:
    return "--" + key.replace("_", "-")
