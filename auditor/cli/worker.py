from contextlib import closing
from functools import partial
from pathlib import Path

import click

from auditor.cli import options
from auditor.cli.logs import start_logging
from auditor.errors import InputError


@click.command()
@options.config_option
@options.database_option
@click.option(
    "--runs",
    type=click.IntRange(1),
    default=50,
    metavar="N",
    help="Work on this many runs at once. Default: 50.",
)
@options.log_format_option
def worker(config_path: Path | None, database: str | None, runs: int, log_format: str) -> None:
    """Ask the queries that a daemon hands out through the broker.

    It needs the extra `cluster`, and the daemon's database, config and hold-outs. It needs the
    secrets of the targets and judges, but not those of the notifiers. On SIGTERM, its batches
    get 20 s to finish.
    """
    import asyncio

    from auditor.api.databases import database_location
    from auditor.daemon.serve import BUSY_TIMEOUT_S, leave_soon
    from auditor.daemon.worker import work
    from auditor.store.database import Database

    start_logging(log_format)
    config, stop = options.read_config(config_path), asyncio.Event()
    if not (broker := config.settings.broker):
        raise InputError(
            f"{config.document.path} has no `broker`. Add one, as in `broker: redis://HOST:6379`."
        )
    on_ready = partial(options.stop_on_signals, stop, leave_soon)
    with closing(Database(database_location(config, database), BUSY_TIMEOUT_S)) as store:
        options.run_async(work(config, store, broker, runs, stop=stop, on_ready=on_ready))
