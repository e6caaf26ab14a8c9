import sys
from pathlib import Path

import click

from auditor.cli import options


@click.command(epilog="Exits 1 if there is no usable reply.")
@click.argument("name", metavar="AUDIT")
@options.config_option
@click.option(
    "--id", "query_id", metavar="ID", help="Ask the row with this id. Default: the first row."
)
@click.option(
    "--query",
    "text",
    metavar="TEXT",
    help="Ask this text. It must be in the hold-out only if the target is sent other columns too.",
)
@options.json_option
@options.database_option
def probe(
    name: str,
    config_path: Path | None,
    query_id: str | None,
    text: str | None,
    as_json: bool,
    database: str | None,
) -> None:
    """Ask one query, and show the request, the reply and its verdict.

    It also shows what was read from the reply, and what each check makes of it. It never
    retries, stores nothing, counts toward no daily cap, and refuses a query of the reserve.
    """
    from auditor.model import Verdict
    from auditor.replay import probe as probing
    from auditor.replay.pool import stored_pool
    from auditor.report.data import probe_data
    from auditor.report.terminal import Terminal

    config = options.read_config(config_path)
    (audit,) = options.prepare_audits(config, [name], offline=True)
    pool = stored_pool(audit, None)
    if pool.reserved and (query_id or text):  # It may have been spent.
        with options.existing_database(config, database) as store:
            pool = stored_pool(audit, store)
    query = probing.choose_query(audit, pool, query_id, text)
    result = options.run_async(probing.probe(audit, query))
    if as_json:
        options.print_json(probe_data(result))
    else:
        Terminal().probe(result)
    sys.exit(1 if result.trial.result.verdict is Verdict.ERROR else 0)
