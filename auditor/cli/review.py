import random
import shlex
import time
from pathlib import Path

import click

from auditor.cli import options
from auditor.printable import printable


@click.command()
@click.argument("name", metavar="AUDIT")
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Write a sample to this new CSV file. Default: AUDIT-review.csv.",
)
@click.option(
    "--sample", type=click.IntRange(2), metavar="N", help="Its number of rows. Default: 100."
)
@options.seed_option
@click.option(
    "--read",
    "marked",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Store the marks in this file, and show the standing.",
)
@click.option("--encoding", default="utf-8", metavar="NAME", help="For a marked file in UTF-16.")
@options.config_option
@options.json_option
@options.database_option
def review(
    name: str,
    out: Path | None,
    sample: int | None,
    seed: int | None,
    marked: Path | None,
    encoding: str,
    config_path: Path | None,
    as_json: bool,
    database: str | None,
) -> None:
    """Check the judge: mark a sample of its verdicts by hand."""
    from auditor.api.status import read_standing
    from auditor.model import Verdict
    from auditor.report.data import standing_data
    from auditor.report.terminal import Terminal
    from auditor.review.marks import draw_review, take_marks
    from auditor.review.sheet import HOW_TO_MARK

    if marked and (out or sample or seed is not None):
        raise click.UsageError("--read draws nothing. Leave out --out, --sample and --seed.")
    if out and out.suffix.lower() != ".csv":
        raise click.UsageError("--out writes CSV. Give it a name that ends in .csv.")
    try:
        "a".encode(encoding)
    except LookupError:
        raise click.UsageError("--encoding is unknown. Try utf-16.") from None
    config = options.read_config(config_path)
    (audit,) = options.prepare_audits(config, [name])
    now = time.time()

    if marked:
        with options.changing(config, database) as transaction:
            marks, blank = take_marks(transaction, name, marked, encoding=encoding, now=now)
            reading = read_standing(transaction, audit, now)
        if reading.reviewed is None:
            click.echo(
                "warning: no mark counts. Since the sample was drawn, the audit's setup or its "
                "queries have changed, or it was reset. Draw a new one.",
                err=True,
            )
        if as_json:
            standings = [standing_data(reading.standing(now))]
            options.print_json({"marked": marks, "blank": blank, "audits": standings})
        else:
            click.echo(f"Stored {marks:,} marks; {blank:,} rows were left blank.\n")
            Terminal().status(reading.standing(now))
        return

    path, seed = out or Path(f"{name}-review.csv"), random.getrandbits(32) if seed is None else seed
    with options.changing(config, database) as transaction:
        drawn = draw_review(transaction, audit, path, size=sample or 100, seed=seed, now=now)
    wrong = drawn.count(Verdict.WRONG)
    if as_json:
        options.print_json({"file": str(path), "rows": len(drawn), "judged_wrong": wrong})
    else:
        read = shlex.join(["auditor", "review", name, "--read", str(path)])
        click.echo(
            printable(
                f"Wrote {len(drawn):,} answers to {path}: {wrong:,} judged wrong, and "
                f"{len(drawn) - wrong:,} others.\n{HOW_TO_MARK}\n"
                f"Work from the top; you may stop at any row. Then run:\n\n    {read}"
            )
        )
