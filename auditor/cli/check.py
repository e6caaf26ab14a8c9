from dataclasses import asdict
from pathlib import Path

import click

from auditor.cli import options
from auditor.printable import printable


@click.command(epilog="Exits 0 if all is valid, even with warnings, and 2 if not.")
@options.audits_argument
@options.config_option
@options.json_option
def check(names: tuple[str, ...], config_path: Path | None, as_json: bool) -> None:
    """Validate the config and the hold-outs, and send nothing.

    It also reads the secrets and certificates, and imports a Python target. It says how many
    queries and `llm` judge calls a day the schedule takes. It warns of a contract that the
    hold-out is too small to prove, and of a schedule that doesn't fit `rate_limit` or
    `daily_cap`. It reads no database, so it sees no fixes.
    """
    from auditor.api.databases import database_location
    from auditor.ingest.audit import LiveAudit, prepare_any
    from auditor.ingest.sampling import try_checks
    from auditor.replay.check import check_connections, look_ahead
    from auditor.report.data import live_outlook
    from auditor.report.terminal import Terminal

    config = options.read_config(config_path)
    database_location(config)
    # Without the fixes: it checks the files, and needs no database.
    either = [prepare_any(config, name) for name in config.select(names)]
    audits = [each for each in either if not isinstance(each, LiveAudit)]
    live = [each for each in either if isinstance(each, LiveAudit)]
    for each in live:
        options.run_async(try_checks(each))
    for warning in options.run_async(check_connections(config, audits)):
        click.echo(f"warning: {printable(warning)}", err=True)
    outlooks = [look_ahead(audit) for audit in audits]
    if as_json:
        options.print_json({"audits": [*map(asdict, outlooks), *map(live_outlook, live)]})
    else:
        for outlook in outlooks:
            Terminal().outlook(outlook)
        for each in live:
            Terminal().live_outlook(live_outlook(each))
