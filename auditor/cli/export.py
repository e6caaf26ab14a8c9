import sys
from pathlib import Path

import click

from auditor.cli import options


@click.command()
@click.argument("name", metavar="AUDIT")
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
def export(name: str, which: str | None, config_path: Path | None, database: str | None) -> None:
    """Print every stored trial or live answer of an audit, as JSON Lines.

    \b
    A trial has these fields:
      audit, setup          The audit's name, and its setup's fingerprint
      run, run_kind         The id or null; coverage, scheduled or memorization
      run_status            running, finished, stopped (early) or interrupted
      run_trials            How many trials the run made, once it has ended
      run_dropped           How many of those `retention` has dropped
      position, asked_at    Its place in the order drawn, and the time in UTC
      id, query, expected, answerable, expected_tools, must_pass
                            The hold-out's row
      sent                  The values that the target was given
      answer                Its first 65,536 characters, with secrets hidden
      answer_stored         False under `store_answers: false`
      verdict, reason       What the judge said then; a reason is for people
      cause                 Null, unsure, or why the target or the judge failed
      checks                By name, each outcome and reason
      marked, marked_checks A person's verdict, and their grades by check
      cache_hit, confidence, version, tokens, context, tool_calls, kept
                            What the reply said beside its answer
      attempts, latency_s   The requests sent, and their seconds in all
      first_try             What went wrong before it was asked again
      turns, failed_turn    A conversation's turns, and the one that failed
      for_compare           What else `auditor compare` needs; it may change

    A live answer has the `run_kind` live, and its `run` is null until one has taken it. Its
    `position` and `asked_at` are those of its arrival. It adds the sender's `time`, `session`,
    `columns`, `thumbs` and `comment`, and whether it is `counted` for its session.
    """
    from auditor.api.exporting import live_lines, pick_runs, stored_lines
    from auditor.store.audits import read_audit
    from auditor.store.database import reading_if_any
    from auditor.store.retention import read_dropped

    config = options.read_config(config_path)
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
