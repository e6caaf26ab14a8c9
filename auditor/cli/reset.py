import time
from pathlib import Path

import click

from auditor.cli import options


@click.command()
@click.argument("name", metavar="AUDIT")
@options.by_option
@options.config_option
@options.database_option
def reset(name: str, by: str, config_path: Path | None, database: str | None) -> None:
    """Start an audit's window afresh, after a fix.

    The trials are kept, a new pass over the hold-out begins, and the judge's kept verdicts are
    forgotten. Incidents close, saying that no recovery was measured, but one on blindness stays
    open until runs see again. An audit that has left the config is retired, and all its
    incidents close.
    """
    from auditor.replay import operations
    from auditor.store.actions import ActionKind, Actor, record
    from auditor.store.audits import read_audit

    actor = Actor.of(by, time.time())
    config = options.read_config(config_path)
    with options.changing(config, database) as transaction:
        stored = read_audit(transaction, name)
        if stored.id and name not in config.settings.audits:
            closed = operations.retire(transaction, config, stored.id, actor.at)
            record(transaction, stored.id, actor, ActionKind.RESET, "retired the audit")
            done = f"{name} is not in this config, and is retired."
        else:
            config.select([name])
            closed = operations.reset(transaction, name, actor)
            done = f"{name} has a fresh window."
    click.echo(f"{done} Its trials are all kept.")
    for notice in closed:
        click.echo(f"Closed the page on {notice.topic}; the daemon sends the notice.")
