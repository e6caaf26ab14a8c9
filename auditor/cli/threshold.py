from contextlib import ExitStack
from pathlib import Path

import click

from auditor.cli import options
from auditor.cli.typed_numbers import share_option

_DEFAULT_STEP = 0.02


@click.command(
    epilog="Exits 0 with any finding, and 2 with no confidence, contract or trials, too few "
    "queries, or too many failures."
)
@click.argument("name", metavar="AUDIT", required=False)
@options.config_option
@share_option(
    "--max",
    "limit",
    help="Allow this share of queries to be answered wrongly. Default: the contract's `max`.",
)
@share_option(
    "--delta",
    help="Allow this chance that the cut is too low. Default: 1 minus the contract's `level`.",
)
@click.option(
    "--online", is_flag=True, help="Move the cut after each stored trial, to follow drift."
)
@share_option("--step", help=f"Have --online move this fast. Default: {_DEFAULT_STEP}.")
@options.json_option
@options.database_option
@click.option("--demo", is_flag=True, help="Ask the bundled FAQ service first, with no config.")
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
    """Find the confidence at which the target should decline.

    It reads the stored window, and finds the lowest cut on the target's `confidence` that proves
    the contract on falsification_rate. Any scale will do, if higher means surer. For a
    confidence from 0 to 1, it also gives the bits that each verdict costs. It sends nothing,
    except with --demo.
    """
    from auditor.api.status import stored_standing
    from auditor.replay.audit import Audit
    from auditor.replay.coverage import cover
    from auditor.replay.run_log import RunLog
    from auditor.replay.runner import open_runner
    from auditor.report.words import describe_confidence
    from auditor.store.database import Database
    from auditor.studies.threshold.report import ThresholdPrinter, threshold_data
    from auditor.studies.threshold.search import find_threshold

    if name is None and not demo:
        raise click.UsageError("Name an AUDIT, or try --demo.")
    if online and delta:
        raise click.UsageError("The bound of --online always holds. Leave out --delta.")
    if step and not online:
        raise click.UsageError("--step is for --online. Add that, or leave out --step.")

    async def ask_demo(stack: ExitStack) -> tuple[Audit, Database | None]:
        """Ask each query once: the demo's port is new each time, and with it the setup."""
        async with options.config_or_demo(config_path, demo=True) as config:
            [audit] = options.prepare_audits(config, names)
            store = stack.enter_context(options.own_database(config, database, demo=True))
            async with open_runner(audit) as runner:
                await cover(runner, store, RunLog(), seed=0)
        return audit, store

    names = [] if name is None else [name]
    # A long history is read outside the event loop, which would hold back Ctrl-C.
    with ExitStack() as stack:
        if demo:
            audit, store = options.run_async(ask_demo(stack))
        else:
            config = options.read_config(config_path)
            [audit] = options.prepare_audits(config, names)
            store = stack.enter_context(options.existing_database(config, database))
        options.catch_up(audit, store)
        step = (step or _DEFAULT_STEP) if online else None
        found = find_threshold(audit, store, limit, delta, step)
        if as_json:
            options.print_json(threshold_data(found))
            return
        code = stored_standing(audit, store).confidence
    (printer := ThresholdPrinter()).threshold(found)
    if code.is_known:
        printer.wrapped(describe_confidence(code), "  ")
