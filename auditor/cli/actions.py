from pathlib import Path

import click

from auditor.cli import options


@click.command()
@options.audits_argument
@options.config_option
@options.json_option
@options.database_option
def actions(
    names: tuple[str, ...], config_path: Path | None, as_json: bool, database: str | None
) -> None:
    """List who did what and when, oldest first.

    Each acknowledgement, pause, resumption, reset, mark, fix and undoing is recorded. There are
    no accounts, so each name is the person's own word.
    """
    from auditor.report.actions import ActionPrinter, action_data
    from auditor.store.actions import read_actions
    from auditor.store.survey import read_overviews

    config = options.read_config(config_path)
    found, stored = [], set()
    with options.existing_database(config, database) as store:
        if store:
            with store.reading() as transaction:
                for name, overview in read_overviews(transaction).items():
                    if name in names or not names:
                        stored.add(name)
                        found += read_actions(transaction, audit_id=overview.stored.id)
    # One that has left the config keeps its record.
    config.select([name for name in names if name not in stored])
    listed = sorted(found, key=lambda each: each.id)
    if as_json:
        options.print_json({"actions": [*map(action_data, listed)]})
    else:
        ActionPrinter().actions(listed)
