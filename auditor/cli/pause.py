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
    help="Pause for this long, as in 30m or 2h. A pause always ends, so that none is forgotten.",
)
@options.by_option
@options.config_option
@options.database_option
def pause(
    name: str, seconds: float, by: str, config_path: Path | None, database: str | None
) -> None:
    """Stop an audit's scheduled runs, for planned downtime.

    A run under way stops too. The audit is not blind for the lack of runs, and open incidents
    stay open. Live answers that arrive meanwhile are stored, and count toward no rate.
    """
    from auditor.replay import operations
    from auditor.store.actions import Actor

    actor = Actor.of(by, time.time())
    until = actor.at + seconds
    config = options.read_config(config_path)
    config.select([name])
    with options.changing(config, database) as transaction:
        operations.pause(transaction, name, until, actor)
    click.echo(f"{name} is paused until {timestamp(until, 'seconds')}. Open pages stay open.")


@click.command()
@click.argument("name", metavar="AUDIT")
@options.by_option
@options.config_option
@options.database_option
def resume(name: str, by: str, config_path: Path | None, database: str | None) -> None:
    """End an audit's pause now."""
    from auditor.replay import operations
    from auditor.store.actions import Actor

    actor = Actor.of(by, time.time())
    config = options.read_config(config_path)
    config.select([name])
    with options.changing(config, database) as transaction:
        was_paused = operations.resume(transaction, name, actor)
    click.echo(f"{name} is resumed." if was_paused else f"{name} was not paused.")
