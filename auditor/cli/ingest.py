from pathlib import Path

import click

from auditor.cli import options
from auditor.printable import printable

_REFUSALS_SHOWN = 10


@click.command(epilog="Exits 2 if a row was refused, and names its line. The other rows are kept.")
@click.argument("name", metavar="AUDIT")
@click.argument("path", metavar="FILE", type=click.Path(path_type=Path))
@click.option(
    "--field",
    "fields",
    multiple=True,
    metavar="ROLE=COLUMN",
    help="Read a field from this column or JSONPath, as in query=prompt. Repeatable.",
)
@options.table_options
@options.config_option
@options.json_option
@options.database_option
def ingest(
    name: str,
    path: Path,
    fields: tuple[str, ...],
    encoding: str,
    sheet: str | None,
    records: str | None,
    config_path: Path | None,
    as_json: bool,
    database: str | None,
) -> None:
    """Take a log of answers or feedback into a live audit.

    FILE may have any format that a hold-out may, and its columns go by the names that the HTTP
    route for answers takes. The answers count from now and are assessed at once, so it needs a
    daemon only to send pages.

    An id counts once, and a row with no id gets one from its content, so a log that has grown
    may be read again. Beside an answer, a thumb of 0 is refused: it means down in some logs, and
    no vote in others.
    """
    from auditor.api.status import stored_standing
    from auditor.cli.progress import step_bar
    from auditor.ingest.audit import prepare_live
    from auditor.ingest.importing import import_log
    from auditor.ingest.log_files import read_log
    from auditor.report.data import standing_data
    from auditor.report.terminal import Terminal

    if not all("=" in each for each in fields):
        raise click.UsageError("Write --field as ROLE=COLUMN, as in --field query=prompt.")
    roles = {role.strip(): column for role, _, column in (each.partition("=") for each in fields)}
    config = options.read_config(config_path)
    audit = prepare_live(config, *config.select([name]))
    how = {"fields": roles, "encoding": encoding, "sheet": sheet, "records": records}
    rows = read_log(path, columns=audit.settings.sliced_by, **how)  # type: ignore[arg-type]
    with options.own_database(config, database, demo=False) as store, step_bar(name) as advance:
        done = options.run_async(import_log(audit, store, rows, lambda n: advance(advance=n)))
        standing = stored_standing(audit, store)
    for place, problem in done.refused[:_REFUSALS_SHOWN]:
        click.echo(printable(f"error: {place}: {problem}"), err=True)
    if done.clashes:
        click.echo(
            f"error: {printable(str(path))}: in {done.clashes:,} of the rows, the id is that of an "
            "earlier row with another answer, and only that is stored. Name a column of distinct "
            "ids with --field id=COLUMN, or remove the column.",
            err=True,
        )
    if not (done.stored or done.duplicates or done.feedback or done.refused):
        click.echo(printable(f"note: {path} has no rows."), err=True)
    if done.old:
        click.echo(
            f"note: {done.old:,} answers are dated before the window. They count from now, as a "
            "sender's clock may be wrong.",
            err=True,
        )
    if as_json:
        refused = [{"place": place, "error": problem} for place, problem in done.refused]
        counts = {"stored": done.stored, "duplicates": done.duplicates, "feedback": done.feedback}
        options.print_json(counts | {"refused": refused, "audits": [standing_data(standing)]})
    else:
        counted = {"answers stored": done.stored, "there already": done.duplicates - done.clashes}
        counted |= {"feedback": done.feedback, "rows refused": len(done.refused) + done.clashes}
        said = (f"{what}: {n:,}" for what, n in counted.items() if n or what == "answers stored")
        click.echo("; ".join(said).capitalize() + ".\n")
        Terminal().status(standing)
    if done.refused or done.clashes:
        raise click.exceptions.Exit(2)
