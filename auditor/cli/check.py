from dataclasses import asdict
from pathlib import Path

import click

from auditor.cli import options
from auditor.printable import printable


@click.command()
@options.audits_argument
@options.config_option
@options.json_option
def check(names: tuple[str, ...], config_path: Path | None, as_json: bool) -> None:
    """Validate the config and the hold-outs. Sends nothing."""
    from auditor.api.databases import database_location
    from auditor.replay.check import check_connections, look_ahead
    from auditor.report.terminal import Terminal

    config = options.read_config(config_path)
    database_location(config)
    audits = options.prepare_audits(config, names)
    for warning in options.run_async(check_connections(config, audits)):
        click.echo(f"warning: {printable(warning)}", err=True)
    outlooks = [look_ahead(audit) for audit in audits]
    if as_json:
        options.print_json({"audits": [asdict(outlook) for outlook in outlooks]})
    else:
        for outlook in outlooks:
            Terminal().outlook(outlook)
