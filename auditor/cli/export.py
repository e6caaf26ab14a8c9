import sys
from pathlib import Path

import click

from auditor.cli import options


@click.command()
@click.argument("name", metavar="[AUDIT]", required=False)
@click.option(
    "--run",
    "which",
    metavar="RUN",
    help="Print only one run, as `auditor compare` takes it: an id, `last` or `previous`. "
    "Default: every run, oldest first.",
)
@options.config_option
@options.database_option
@click.option(
    "--json", is_flag=True, expose_value=False, help="Changes nothing: the output is JSON Lines."
)
def export(
    name: str | None, which: str | None, config_path: Path | None, database: str | None
) -> None:
    """Print every stored trial or live answer of an audit, as JSON Lines.

    Each line has the query, the answer, its verdict and what else the reply said. The reference
    lists the fields, under "Exported trials" in docs/reference/api.md. AUDIT may be left out if the
    config has only one.
    """
    from auditor.api.exporting import live_lines, pick_runs, stored_lines
    from auditor.store.audits import read_audit
    from auditor.store.database import reading_if_any
    from auditor.store.retention import read_dropped

    config = options.read_config(config_path)
    name = name or config.only_audit()
    with options.existing_database(config, database) as store, reading_if_any(store) as transaction:
        # An audit that has left the config still has its history.
        if not (audit_id := transaction and read_audit(transaction, name).id):
            config.select([name])
        runs = pick_runs(transaction, name, which)
        if not (transaction and audit_id):
            return
        which_runs = {"id": runs[0].id} if which else {"audit_id": audit_id}
        if dropped := read_dropped(transaction, **which_runs):
            click.echo(
                f"warning: `retention` has dropped {sum(dropped.values()):,} trials of runs up to "
                f"{max(dropped)}, and what is left of those is no fair sample. For a rate, take "
                "only the rows whose `run_dropped` is 0.",
                err=True,
            )
        if not which:
            sys.stdout.writelines(live_lines(transaction, name, runs))
        sys.stdout.writelines(stored_lines(transaction, config, name, runs))
        sys.stdout.flush()
