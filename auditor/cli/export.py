import json
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import click

from auditor.cli import options


@click.command()
@click.argument("name", metavar="AUDIT")
@options.config_option
@options.database_option
@click.option("--json", is_flag=True, expose_value=False, help="The default: JSON Lines.")
def export(name: str, config_path: Path | None, database: str | None) -> None:
    """Print every stored trial of an audit, as JSON Lines."""
    from auditor.printable import timestamp
    from auditor.replay.withholding import is_withheld
    from auditor.store.audits import read_audit
    from auditor.store.retention import read_dropped
    from auditor.store.trials import read_history

    config = options.read_config(config_path)
    with options.existing_database(config, database) as store, ExitStack() as stack:
        transaction = stack.enter_context(store.reading()) if store else None
        # An audit that has left the config still has its history.
        if not (transaction and (audit_id := read_audit(transaction, name).id)):
            config.select([name])
            return
        if dropped := read_dropped(transaction, audit_id=audit_id):
            click.echo(
                f"warning: `retention` has dropped {sum(dropped.values()):,} trials of runs up to "
                f"{max(dropped)}, and what is left of those is no fair sample. For a rate, take "
                "only the rows whose `run_dropped` is 0.",
                err=True,
            )
        for trial in read_history(transaction, name, time.time()):
            trial["asked_at"] = timestamp(trial["asked_at"])
            trial["answer_stored"] = not is_withheld(trial["answer"], trial["reason"])
            trial["run_dropped"] = dropped.get(trial["run"], 0)
            print(json.dumps(trial))
        sys.stdout.flush()
