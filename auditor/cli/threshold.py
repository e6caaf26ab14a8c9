from __future__ import annotations

import time
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

import click

from auditor.cli import options

if TYPE_CHECKING:
    from auditor.replay.audit import Audit
    from auditor.store.database import Database

_DEFAULT_STEP = 0.02
_share = options.parsed_by(options.parse_share)


@click.command()
@click.argument("name", metavar="AUDIT", required=False)
@options.config_option
@click.option(
    "--max",
    "limit",
    metavar="SHARE",
    callback=_share,
    help="The most that may be answered wrongly. Default: falsification_rate's contract.",
)
@click.option(
    "--delta",
    metavar="SHARE",
    callback=_share,
    help="The chance that the cut is too low. Default: 1 minus that contract's level.",
)
@click.option("--online", is_flag=True, help="Move the cut after each stored trial.")
@click.option(
    "--step",
    metavar="SHARE",
    callback=_share,
    help=f"How fast --online moves the cut. Default: {_DEFAULT_STEP}.",
)
@options.json_option
@options.database_option
@click.option("--demo", is_flag=True, help="Ask the bundled FAQ service first. Needs no config.")
def threshold(
    name: str | None,
    config_path: Path | None,
    limit: float | None,
    delta: float | None,
    online: bool,
    step: float | None,
    as_json: bool,
    database: str | None,
    demo: bool,
) -> None:
    """Find the confidence at which the target should decline."""
    from auditor.studies.threshold.report import ThresholdPrinter, threshold_data
    from auditor.studies.threshold.search import choose_goal, cut_online, cut_window, nothing_stored

    if name is None and not demo:
        raise click.UsageError("Name an AUDIT, or try --demo.")
    if online and delta:
        raise click.UsageError("The bound of --online always holds. Leave out --delta.")
    if step and not online:
        raise click.UsageError("--step is for --online. Add that, or leave out --step.")

    async def load(stack: ExitStack) -> tuple[Audit, Database | None]:
        async with options.config_or_demo(config_path, demo=demo) as config:
            [audit] = options.prepare_audits(config, [] if name is None else [name])
            if demo:
                store = stack.enter_context(options.own_database(config, database, demo=True))
                await _ask_demo(audit, store)
                return audit, store
            return audit, stack.enter_context(options.existing_database(config, database))

    # A long history is read outside the event loop, which would hold back Ctrl-C.
    with ExitStack() as stack:
        audit, store = options.run_async(load(stack))
        goal = choose_goal(audit, limit, delta)
        if store is None:
            raise nothing_stored(audit)
        with store.reading() as transaction:
            if online:
                found = cut_online(transaction, audit, goal, step or _DEFAULT_STEP, time.time())
            else:
                found = cut_window(transaction, audit, goal, time.time())
    if as_json:
        options.print_json(threshold_data(found))
    else:
        ThresholdPrinter().threshold(found)


async def _ask_demo(audit: Audit, store: Database) -> None:
    """Asks each query once: the demo's port is new each time, and with it the setup."""

    from auditor.replay.coverage import cover
    from auditor.replay.run_log import RunLog
    from auditor.replay.runner import open_runner

    async with open_runner(audit) as runner:
        await cover(runner, store, RunLog(), seed=0)
