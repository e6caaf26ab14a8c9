import json
import sys
import time
from bisect import bisect_right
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
    """Print every stored trial or live answer of an audit, as JSON Lines."""
    from auditor.model import RunStatus
    from auditor.report.data import answer_record, trial_record
    from auditor.store.audits import read_audit
    from auditor.store.history import read_trials
    from auditor.store.live.said import read_all
    from auditor.store.retention import read_dropped
    from auditor.store.spans import read_runs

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
        runs = read_runs(transaction, name)
        live = [run for run in runs if run.first_answer and run.trials]
        for trial, facts in read_all(transaction, audit_id):
            at = bisect_right(live, trial.position, key=lambda run: run.first_answer or 0) - 1
            took = live[at].id if at >= 0 and trial.position in live[at].answers else None
            about = {"run": took, "run_kind": "live", "run_status": "finished" if took else None}
            print(
                json.dumps(
                    about | {"setup": "live"} | answer_record(trial, facts) | {"run_dropped": 0}
                )
            )
        for run in (each for each in runs if each.first_answer is None):
            is_dead = run.status == RunStatus.RUNNING and run.lease_until < time.time()
            about = {
                "run": run.id,
                "run_kind": run.kind,
                "run_status": RunStatus.INTERRUPTED if is_dead else run.status,
                "setup": run.fingerprint,
            }
            lost = {"run_dropped": dropped.get(run.id, 0)}
            for trial in read_trials(transaction, run.id):
                print(json.dumps(about | trial_record(trial) | lost))
        sys.stdout.flush()
