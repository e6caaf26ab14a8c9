from __future__ import annotations

import logging
import shlex
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from auditor.cli import options
from auditor.cli.logs import start_logging
from auditor.settings.address import DEFAULT_ADDRESS, Address, parse_address

if TYPE_CHECKING:
    from auditor.settings.config import Config
    from auditor.store.database import Location


@click.command(
    epilog="Exits 2 if a secret or a Python target can't be loaded at the start, and 1 if the port "
    "is in use or the database refuses it. It waits for a database that is down."
)
@options.config_option
@options.database_option
@click.option(
    "--listen",
    metavar="HOST:PORT",
    callback=options.parsed_by(parse_address),
    help="Listen at this address. Default: the config's `listen`, else 127.0.0.1:19687.",
)
@options.log_format_option
@options.seed_option
@click.option(
    "--demo",
    is_flag=True,
    help="Audit the bundled FAQ service and its simulated customers, with no config.",
)
def serve(
    config_path: Path | None,
    database: str | None,
    listen: Address | None,
    log_format: str,
    seed: int | None,
    demo: bool,
) -> None:
    """Keep auditing on a schedule, serve the pages, and page you.

    This is the daemon. It also serves Prometheus metrics, takes live traffic, and logs to
    standard error. It takes up a changed config or hold-out by itself, or at once on SIGHUP, but
    `database`, `broker` and `listen` need a restart.

    On SIGTERM or Ctrl-C, runs get 20 s to finish, waiting notices are sent, and it exits 0. A
    second signal ends it at once.
    """
    import asyncio
    from tempfile import TemporaryDirectory

    from aiohttp import web

    from auditor.api.databases import database_location
    from auditor.daemon import serve as daemon
    from auditor.daemon.events import log
    from auditor.store.database import Database

    start_logging(log_format)

    async def run(stack: ExitStack) -> None:
        app, stop = web.Application(), asyncio.Event()

        def on_ready(address: Address) -> None:
            if demo:
                from auditor.demo.launch import start_customers

                stack.callback(start_customers(app, address, stop).cancel)
                log("demo", "`customers` gets live traffic and thumbs from simulated customers")
                _offer_demo(stack, config, address, store.location)

        async with options.config_or_demo(config_path, demo=demo, app=app) as config:
            named = database
            if demo and named is None:
                named = str(Path(stack.enter_context(TemporaryDirectory()), "demo.db"))
            store = Database(database_location(config, named), daemon.BUSY_TIMEOUT_S)
            await daemon.serve(
                config,
                stack.enter_context(closing(store)),
                listen or config.settings.listen,
                app,
                stop=stop,
                on_listening=partial(options.stop_on_signals, stop, daemon.leave_soon),
                on_ready=on_ready,
                seed=seed,
            )

    with ExitStack() as stack:
        options.run_async(run(stack))


def _offer_demo(stack: ExitStack, config: Config, address: Address, location: Location) -> None:
    """Let other commands find this demo for as long as it runs, and log how."""
    from auditor.daemon.events import log
    from auditor.demo.running import publishing

    database = str(location.absolute()) if isinstance(location, Path) else location.whole
    flag = "" if address == DEFAULT_ADDRESS else f" --listen {address}"
    log("demo", f"to see a page, run `auditor demo degrade{flag}`; `mend` undoes it")
    try:
        path = stack.enter_context(publishing(config, address, database))
    except OSError as error:
        why = f"{error.filename}: {error.strerror}. Set XDG_STATE_HOME to a writable folder"
        log("demo", f"`auditor status` and others won't find this demo. {why}", logging.WARNING)
    else:
        how = f"where there is no auditor.yaml, or with --config {shlex.quote(str(path))}"
        log("demo", f"`auditor status`, `explain` and `ack` use this demo {how}")
