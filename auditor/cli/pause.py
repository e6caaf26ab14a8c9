import time
from pathlib import Path

import click

from auditor.cli import options
from auditor.printable import timestamp
from auditor.settings.units import parse_duration


@click.command()
@click.argument("name", metavar="AUDIT")
@click.option(
    "--for",
    "seconds",
    required=True,
    metavar="DURATION",
    callback=options.parsed_by(parse_duration),
    help="As in 30m or 2h. A pause always ends, so that none is forgotten.",
)
@options.config_option
@options.database_option
def pause(name: str, seconds: float, config_path: Path | None, database: str | None) -> None:
    """Stop an audit's scheduled runs, for planned downtime."""
    from auditor.replay import operations

    until = time.time() + seconds
    config = options.read_config(config_path)
    config.select([name])
    with options.changing(config, database) as transaction:
        operations.pause(transaction, name, until)
    click.echo(f"{name} is paused until {timestamp(until, 'seconds')}. Open pages stay open.")


@click.command()
@click.argument("name", metavar="AUDIT")
@options.config_option
@options.database_option
def resume(name: str, config_path: Path | None, database: str | None) -> None:
    """End an audit's pause now."""
    from auditor.replay import operations

    config = options.read_config(config_path)
    config.select([name])
    with options.changing(config, database) as transaction:
        was_paused = operations.resume(transaction, name, time.time())
    click.echo(f"{name} is resumed." if was_paused else f"{name} was not paused.")
