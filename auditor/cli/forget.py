from pathlib import Path

import click

from auditor.cli import options


@click.command()
@click.argument("name", metavar="[AUDIT]", required=False)
@click.option(
    "--session",
    "sessions",
    multiple=True,
    metavar="SESSION",
    help="Delete the text of this session. Repeatable.",
)
@click.option(
    "--id",
    "ids",
    multiple=True,
    metavar="ID",
    help="Delete the text of the answer or the trace with this id. Repeatable.",
)
@options.config_option
@options.json_option
@options.database_option
def forget(
    name: str | None,
    sessions: tuple[str, ...],
    ids: tuple[str, ...],
    config_path: Path | None,
    as_json: bool,
    database: str | None,
) -> None:
    """Delete the text of a session's or an id's live answers.

    Their comments and unfinished traces go too, and so does the query of a fix that added one to
    a hold-out. Their counts stay. Give sessions and ids as the service sent them. With no AUDIT,
    it looks in every audit that has had live traffic.
    """
    from auditor.errors import StoreError
    from auditor.store.live.arrivals import key_of
    from auditor.store.live.counting import read_live_audits
    from auditor.store.live.forgetting import forget

    if not (sessions or ids):
        raise click.UsageError("Say whose text to delete, with --session or --id.")
    config, answers = options.read_config(config_path), 0
    keys = {
        "ids": [key_of(e.strip()) for e in ids],
        "sessions": [key_of(e.strip()) for e in sessions],
    }
    with options.existing_database(config, database) as store:
        if store:
            with store.writing() as transaction:
                known = read_live_audits(transaction)
                if name and name not in known:  # An audit that has left the config still has text.
                    config.select([name])
                wanted = (id_ for each, id_ in known.items() if name in (None, each))
                answers = sum(forget(transaction, audit_id, **keys) for audit_id in wanted)
            if not store.empty_log():
                raise StoreError(
                    f"{store.location}: the text is deleted, but a reader keeps its log from being "
                    "emptied, and that may hold a copy. Run this again."
                )
    if as_json:
        options.print_json({"forgotten": answers})
    elif answers:
        whose = "1 answer" if answers == 1 else f"{answers:,} answers"
        click.echo(f"Deleted the text of {whose}. Backups and exports keep their copies.")
    else:
        click.echo("No stored text has that session or id. It may have expired, or been deleted.")
