import os
import sys
from pathlib import Path

import click

from auditor.cli import options
from auditor.cli.default_config import default_config

_EXIT_CODES = {"better": 0, "not_worse": 0, "worse": 3, "undecided": 4, "blind": 5}


def _level(text: str) -> float:
    if not 0.5 <= (level := options.parse_share(text)) <= 0.999999:
        raise ValueError(f"`{text}` is not from 0.5 to 0.999999. For p < 0.05, write 0.95")
    return level


@click.command(
    epilog="Exits 0 if B is not worse, 3 if it is, 4 if that can't be told and 5 if blind. "
    "With several candidates: 0 if one is picked, 3 if all are worse, 5 if all are blind, else 4."
)
@click.argument("sides", metavar="A [B]...", nargs=-1, required=True)
@options.config_option
@click.option(
    "--rate",
    callback=options.parsed_by(options.parse_rate),
    metavar="RATE",
    help="The one rate that decides. Default: falsification_rate, correct_rate, each check that "
    "has a contract, and the must-pass rows.",
)
@click.option(
    "--level",
    default="0.95",
    metavar="SHARE",
    callback=options.parsed_by(_level),
    help="The level of the interval, from 0.5 up. A difference is significant when the exact "
    "McNemar test gives p < 1 - SHARE. Default: 0.95.",
)
@click.option(
    "--margin",
    metavar="SHARE",
    callback=options.parsed_by(options.parse_share),
    help="Pass only if the whole interval shows B to be worse by no more than this, on each rate "
    "that decides: 0.02 or 2% is two points. It takes two sides. Without it, exit code 0 is no "
    "proof that B is as good.",
)
@options.show_option
@options.json_option
@options.database_option
def compare(
    sides: tuple[str, ...],
    config_path: Path | None,
    rate: str | None,
    level: float,
    margin: float | None,
    show: int,
    as_json: bool,
    database: str | None,
) -> None:
    """Tell whether B is worse than A, query by query. Asks the target nothing.

    \b
    A side is one of these:
      FILE.jsonl            A run from `coverage --export` or `export --run`
      12, AUDIT@12          The stored run with that id
      AUDIT@last            The latest `coverage` run, however it ended
      AUDIT@previous        The last finished one before that
      AUDIT                 The window, from the rate's last change point
      AUDIT@previous-setup  The window under the setup before this one

    An audit's name alone stands for AUDIT@previous AUDIT@last. If the audit has no `coverage` run,
    those name scheduled runs. With several candidates after A, it tells which are proven better or
    worse, and which to pick.

    Files, of up to 1 GiB each, are compared only with files, and need no database. If the config
    has their audit, its contracts apply, and otherwise those in the newest file. A mark in any file
    holds for the same answer in all, but a file has only the marks made before it was exported. A
    file that was cut short is refused, and an interrupted run is undecided.

    If runs of one audit had different judges, the config's judge is given their answers. A paid
    judge is then paid again, and for files at each comparison.
    """
    from auditor.api.comparing import compare_stored
    from auditor.api.comparing_files import compare_files, files_among
    from auditor.studies.compare.choice_report import ChoicePrinter

    if len(sides) > 2 and margin is not None:
        raise click.UsageError("--margin takes two sides. Leave it out, or name one candidate.")
    path = config_path or default_config()
    config = options.read_config(path) if config_path or os.path.lexists(path) else None
    if files := files_among(sides, config):
        if database is not None:
            raise click.UsageError("Files are compared with no database. Leave out --database.")
        compared = compare_files(files, config, rate, level, margin)
    else:
        config = config or options.read_config(path)
        with options.existing_database(config, database) as store:
            compared = compare_stored(store, config, sides, rate, level, margin, options.catch_up)
    if as_json:
        options.print_json(compared.data())
    else:
        compared.print(ChoicePrinter(compared.answers, show))
    sys.exit(_EXIT_CODES[compared.found.decision[0]])
