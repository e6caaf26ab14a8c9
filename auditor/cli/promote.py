import time
from pathlib import Path

import click

from auditor.cli import options
from auditor.errors import InputError
from auditor.printable import printable
from auditor.settings.units import parse_duration

_REASONS = ("complaint", "wrong", "failed-check")


@click.command()
@click.argument("name", metavar="LIVE_AUDIT")
@click.option(
    "--to", required=True, metavar="AUDIT", help="Write the rows for this audit's hold-out."
)
@click.option(
    "--only",
    "reasons",
    multiple=True,
    type=click.Choice(_REASONS),
    help="Take only this kind of failure. Repeatable. Default: all three.",
)
@click.option(
    "--id",
    "ids",
    multiple=True,
    metavar="ID",
    help="Take this answer, however it went. Repeatable.",
)
@click.option(
    "--since",
    metavar="TIME",
    callback=options.parsed_by(parse_duration),
    help="Look back this far, as in 7d. Default: as far as there is text.",
)
@click.option(
    "--limit",
    type=click.IntRange(1),
    default=50,
    metavar="N",
    help="Write at most this many rows, and never more than the hold-out has room for among its "
    "must-pass rows. Default: 50.",
)
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Write to this new file. Default: AUDIT-promoted, in the hold-out's format. Only the "
    "hold-out and files of the default name show a later run what was promoted already.",
)
@click.option(
    "--append",
    is_flag=True,
    help="Add the rows to the hold-out itself, all or none. A workbook or nested JSON is refused.",
)
@options.config_option
@options.json_option
@options.database_option
def promote(
    name: str,
    to: str,
    reasons: tuple[str, ...],
    ids: tuple[str, ...],
    since: float | None,
    limit: int,
    out: Path | None,
    append: bool,
    config_path: Path | None,
    as_json: bool,
    database: str | None,
) -> None:
    """Turn live answers that went badly into rows for a hold-out.

    It writes the newest complaints, wrong answers and failed checks in the hold-out's format,
    each query once. A person's mark of `correct` overrules a complaint. Beside each blank
    reference stand bad_answer, user_comment, promoted_for and promoted_from.

    The rows are must-pass rows, which count toward no rate. Each is held back until it has a
    reference, is marked unanswerable or has checks of its own.
    """
    from auditor.ingest.audit import prepare_live
    from auditor.review.promotion import promoting
    from auditor.review.promotion.choosing import Wanted
    from auditor.review.promotion.report import promotion_data, promotion_text

    if out and append:
        raise click.UsageError("--append writes no new file. Leave out --out or --append.")
    if ids and (reasons or since):
        raise click.UsageError("--id names the answers. Leave out --only and --since.")
    config = options.read_config(config_path)
    source = prepare_live(config, *config.select([name]))
    if to in config.settings.live:
        raise InputError(f"--to: `{to}` takes live traffic. Name an audit that has a hold-out.")
    (audit,) = options.prepare_audits(config, [to])
    wanted = Wanted(reasons or _REASONS, ids, time.time() - since if since else 0, limit)
    with options.existing_database(config, database) as store:
        if not store:
            raise InputError(f"{name}: nothing to promote, as no answer has come in.")
        made = promoting.promote(store, source, audit, wanted, out=out, append=append)
    if as_json:
        options.print_json(promotion_data(made))
    else:
        click.echo(printable(promotion_text(made)))
