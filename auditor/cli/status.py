import time
from pathlib import Path

import click

from auditor.cli import options


@click.command(epilog=options.EXIT_CODES_HELP)
@options.audits_argument
@options.config_option
@options.json_option
@options.undecided_option
@options.database_option
def status(
    names: tuple[str, ...],
    config_path: Path | None,
    as_json: bool,
    allow_undecided: bool,
    database: str | None,
) -> None:
    """Show each audit's stored rates, contracts and open incidents.

    It asks the target nothing, and needs no daemon.
    """
    from auditor.api.status import stored_standing
    from auditor.report.data import standing_data
    from auditor.report.terminal import Terminal

    config = options.read_config(config_path)
    audits = options.prepare_either(config, names)
    with options.existing_database(config, database) as store:
        for audit in audits:
            options.catch_up(audit, store)
        standings = [stored_standing(audit, store, time.time()) for audit in audits]
    if as_json:
        options.print_json({"audits": [standing_data(standing) for standing in standings]})
    else:
        for standing in standings:
            Terminal().status(standing)
    options.exit_with(standings, allow_undecided=allow_undecided)
