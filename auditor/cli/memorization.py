import random
import sys
from contextlib import AsyncExitStack
from pathlib import Path

import click

from auditor.cli import options
from auditor.cli.progress import progress_bar
from auditor.cli.typed_numbers import share_option
from auditor.errors import AuditorError

_EXIT_CODES = {"generalizing": 0, "memorizing": 3, "undecided": 4}
_BLIND = 5


@click.command(epilog="Exits 0 if generalizing, 3 if memorizing, 4 if undecided and 5 if blind.")
@click.argument("name", metavar="AUDIT", required=False)
@options.config_option
@click.option(
    "--sample",
    type=click.IntRange(10),
    metavar="N",
    help="Spend this many reserved queries. Default: `memorization.sample`, else all.",
)
@share_option(
    "--margin",
    help="Say `generalizing` only if a gap above this is ruled out. Default: "
    "`memorization.margin`, else 10%.",
)
@options.seed_option
@options.json_option
@options.undecided_option
@options.database_option
@click.option(
    "--demo",
    is_flag=True,
    help="Check a bundled service, with no config. AUDIT is then `memorizing`, the default, or "
    "`honest`.",
)
def memorization(
    name: str | None,
    config_path: Path | None,
    sample: int | None,
    margin: float | None,
    seed: int | None,
    as_json: bool,
    allow_undecided: bool,
    database: str | None,
    demo: bool,
) -> None:
    """Tell whether the target has learned the hold-out.

    It spends queries of `holdout.reserve`, which have never been sent. It asks them shuffled
    among up to four times as many that were sent before, and compares correct_rate. Scheduled
    runs ask the spent ones from then on. The command pages nobody.
    """
    from auditor.replay.coverage import cover
    from auditor.replay.run_log import RunLog
    from auditor.replay.runner import open_runner
    from auditor.studies.memorization.check import Memorization, require_reserve, run_check
    from auditor.studies.memorization.report import MemorizationPrinter, memorization_data

    if not (name or demo):
        raise click.UsageError("Name the audit, or try --demo.")
    log, draw = RunLog(), random.getrandbits(32) if seed is None else seed

    async def run() -> Memorization:
        async with AsyncExitStack() as stack:
            config = await stack.enter_async_context(
                options.config_or_demo(config_path, demo=demo, demo_config="memorization.yaml")
            )
            (audit,) = options.prepare_audits(config, [name or "memorizing"])
            require_reserve(audit)
            store = stack.enter_context(options.own_database(config, database, demo=demo))
            runner = await stack.enter_async_context(open_runner(audit))
            options.stop_on_signals(log.stop)
            if demo:  # Its service must have been sent the exposed queries.
                await cover(runner, store, RunLog(log.stop), seed=draw)
            with progress_bar(audit.name, log):
                return await run_check(runner, store, log, sample=sample, margin=margin, seed=draw)

    found = options.run_async(run())
    if as_json:
        options.print_json(memorization_data(found))
    else:
        MemorizationPrinter().memorization(found)
    if demo and not name:
        click.echo(
            "For a service that learns nothing: auditor memorization --demo honest", err=True
        )
    if log.stop.is_set():
        raise AuditorError("interrupted. The reserved queries that weren't sent stay reserved.")
    finding, _ = found.decide()
    if found.blind:
        sys.exit(_BLIND)
    sys.exit(0 if allow_undecided and finding == "undecided" else _EXIT_CODES[finding])
