from contextlib import ExitStack, closing
from pathlib import Path

import click

from auditor.cli import options
from auditor.cli.logs import start_logging
from auditor.settings.address import DEFAULT_ADDRESS, Address, parse_address


@click.command()
@options.config_option
@options.database_option
@click.option(
    "--listen",
    metavar="HOST:PORT",
    callback=options.parsed_by(parse_address),
    help="Where to serve the pages and metrics, in place of the config's address.",
)
@click.option("--log-format", type=click.Choice(["text", "json"]), default="text")
@click.option("--demo", is_flag=True, help="Audit the bundled FAQ service. Needs no config.")
def serve(
    config_path: Path | None,
    database: str | None,
    listen: Address | None,
    log_format: str,
    demo: bool,
) -> None:
    """Run the audits on their schedules, serve pages and metrics, and page."""
    import asyncio
    import tempfile

    from aiohttp import web

    from auditor.daemon import serve as daemon
    from auditor.daemon.events import log
    from auditor.store.database import open_database

    start_logging(log_format)

    async def run(stack: ExitStack) -> None:
        app, stop = web.Application(), asyncio.Event()

        def on_ready(address: Address) -> None:
            options.stop_on_signals(stop)
            if demo:
                flag = "" if address == DEFAULT_ADDRESS else f" --listen {address}"
                log("demo", f"to see a page, run `auditor demo degrade{flag}`; `mend` undoes it")

        async with options.config_or_demo(config_path, demo=demo, app=app) as config:
            if demo and database is None:
                path = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "demo.db"
            else:
                path = options.database_path(config, database)
            store = stack.enter_context(closing(open_database(path, daemon.BUSY_TIMEOUT_S)))
            address = listen or config.settings.listen
            await daemon.serve(config, store, address, app, stop=stop, on_ready=on_ready)

    with ExitStack() as stack:
        options.run_async(run(stack))
