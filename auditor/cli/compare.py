import sys
from pathlib import Path

import click

from auditor.cli import options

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
    help="The one rate that decides. Default: falsification_rate, correct_rate and each "
    "contracted check.",
)
@click.option(
    "--level",
    default="0.95",
    metavar="SHARE",
    callback=options.parsed_by(_level),
    help="Of the interval and the test. Default: 0.95.",
)
@click.option(
    "--margin",
    metavar="SHARE",
    callback=options.parsed_by(options.parse_share),
    help="Pass only if B is shown to be worse by no more than this, as in 0.02.",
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

    A side is a run's id, AUDIT@last, AUDIT@previous, AUDIT (its window) or AUDIT@previous-setup.
    An audit's name alone compares its last two `coverage` runs, or with none, scheduled ones.

    With several candidates after A, tell which are proven better or worse, and which to pick.
    """
    from auditor.api.comparing import compare_stored
    from auditor.studies.compare.choice_report import ChoicePrinter

    config = options.read_config(config_path)
    if len(sides) > 2 and margin is not None:
        raise click.UsageError("--margin takes two sides. Leave it out, or name one candidate.")
    with options.existing_database(config, database) as store:
        compared = compare_stored(store, config, sides, rate, level, margin, options.catch_up)
    if as_json:
        options.print_json(compared.data())
    else:
        compared.print(ChoicePrinter(compared.answers, show))
    sys.exit(_EXIT_CODES[compared.found.decision[0]])
