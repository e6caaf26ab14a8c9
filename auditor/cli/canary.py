import sys
from pathlib import Path

import click

from auditor.cli import options

_EXIT_CODES = {"none_returned": 0, "leaked": 3, "blind": 5}


@click.group()
def canary() -> None:
    """Plant random codes, and see whether the target has read them.

    A canary is a question whose answer is a code of 128 random bits. It counts toward no rate,
    and only `canary ask` sends it.
    """


@canary.command()
@click.argument("name", metavar="[AUDIT]", required=False)
@click.option(
    "--count",
    type=click.IntRange(1, 1000),
    default=10,
    metavar="N",
    help="Write this many. Default: 10.",
)
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Write to this new file. Default: canaries.csv, or the ending of the format.",
)
@click.option(
    "--sentences", is_flag=True, help="Write sentences to put in documents, in place of rows."
)
@options.config_option
@options.json_option
def mint(
    name: str | None,
    count: int,
    out: Path | None,
    sentences: bool,
    config_path: Path | None,
    as_json: bool,
) -> None:
    """Write new canaries to a file, to plant.

    With AUDIT, the rows have its hold-out's format and columns, and a workbook gets CSV to
    paste. Without it, the columns are id, query and expected. It never overwrites a file. Keep
    the file private.
    """
    from auditor.holdout.canary import Canary
    from auditor.studies.canaries.planting import SENTENCES, holdout_form, plain_form, write_new
    from auditor.studies.canaries.report import CanaryPrinter

    suffix = out.suffix.lower() if out else None
    if sentences:
        form = SENTENCES
    elif name is None:
        form = plain_form(".csv" if suffix is None else suffix)
    else:
        form = holdout_form(options.read_config(config_path), name)
        if suffix not in (None, form.suffix):
            raise click.UsageError(
                f"rows for this hold-out are {form.suffix}. End --out in that, or add --sentences."
            )
    path = out or Path(f"canaries{form.suffix}")
    canaries = [Canary.mint() for _ in range(count)]
    write_new(path, form, canaries)

    kind = "rows" if form.columns else "sentences"
    if as_json:
        options.print_json({"file": str(path), "form": kind, "ids": [c.id for c in canaries]})
    else:
        CanaryPrinter().minted(count, path, name, as_rows=bool(form.columns))


@canary.command(
    epilog="Exits 3 if one comes back, else 5 if a request failed or wasn't sent, else 0. Exits 2 "
    "and sends nothing if a code is in what the target would be sent, or no longer fits its "
    "id."
)
@click.argument("name", metavar="AUDIT")
@click.option(
    "--file",
    "files",
    type=click.Path(path_type=Path),
    multiple=True,
    metavar="FILE",
    help="Ask for the canaries in this text file too. Repeatable.",
)
@click.option(
    "--encoding",
    default="utf-8",
    metavar="NAME",
    help="Read each --file in this encoding. Default: utf-8.",
)
@options.config_option
@options.json_option
def ask(
    name: str, files: tuple[Path, ...], encoding: str, config_path: Path | None, as_json: bool
) -> None:
    """Ask the target for the canaries in its hold-out, or in a file.

    It searches each whole reply for every code, judges and stores nothing, and shows only ids.
    """
    from auditor.cli.progress import progress_bar
    from auditor.holdout.canary import read_canaries
    from auditor.replay.run_log import RunLog
    from auditor.studies.canaries.report import CanaryPrinter, search_data
    from auditor.studies.canaries.search import Search, ask_for, questions

    (audit,) = options.prepare_audits(options.read_config(config_path), [name], offline=True)
    try:
        filed = [each for path in files for each in read_canaries(path, encoding)]
    except LookupError:
        raise click.UsageError("--encoding names no encoding. Try utf-16.") from None
    asked, log = questions(audit, filed), RunLog()

    async def run() -> Search:
        options.stop_on_signals(log.stop)
        return await ask_for(audit, asked, log)

    with progress_bar(name, log):
        search = options.run_async(run())
    for note in log.notes:
        click.echo(f"warning: {note}", err=True)
    if as_json:
        options.print_json(search_data(search))
    else:
        CanaryPrinter().search(search)
    sys.exit(_EXIT_CODES[search.finding])
