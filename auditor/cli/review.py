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
    "--sample",
    type=click.IntRange(2),
    metavar="N",
    help="Its number of rows. Default: 100, or none once there are enough marks.",
)
@click.option("--check", metavar="NAME", help="Mark what this check says, in place of the judge.")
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
    check: str | None,
    seed: int | None,
    marked: Path | None,
    encoding: str,
    config_path: Path | None,
    as_json: bool,
    database: str | None,
) -> None:
    """Mark a sample of answers by hand, to correct the judge's rate or measure a live one."""
    from auditor.api.status import read_standing
    from auditor.cli.review_live import read_sample, write_sample
    from auditor.contracts.rates import rate_of
    from auditor.ingest.audit import LiveAudit
    from auditor.model import Verdict
    from auditor.replay.window import read_window
    from auditor.report.data import standing_data
    from auditor.report.terminal import Terminal
    from auditor.review.marks import ENOUGH, draw_review, has_enough, take_marks
    from auditor.review.sheet import how_to_mark

    if marked and (out or sample or seed is not None):
        raise click.UsageError("--read draws nothing. Leave out --out, --sample and --seed.")
    if out and out.suffix.lower() != ".csv":
        raise click.UsageError("--out writes CSV. Give it a name that ends in .csv.")
    try:
        "a".encode(encoding)
    except LookupError:
        raise click.UsageError("--encoding is unknown. Try utf-16.") from None
    config = options.read_config(config_path)
    (audit,) = options.prepare_either(config, [name])
    path, seed = out or Path(f"{name}-review.csv"), random.getrandbits(32) if seed is None else seed
    if isinstance(audit, LiveAudit):
        if check:
            raise click.UsageError(
                f"`{name}` takes live traffic, where marks say whether an answer is right, and "
                "correct no check. Leave out --check."
            )
        if marked:
            read_sample(audit, database, marked, encoding, as_json)
        else:
            write_sample(audit, database, path, sample, seed, as_json)
        return
    if marked:
        with options.changing(config, database) as transaction:
            marks, blank, check = take_marks(
                transaction, name, marked, encoding=encoding, now=time.time()
            )
    with options.existing_database(config, database) as store:
        options.catch_up(audit, store)
    now = time.time()

    if marked:
        with options.changing(config, database) as transaction:
            standing = read_standing(transaction, audit, now).standing(now)
            window = read_window(transaction, audit, now)
            enough = bool(
                window and has_enough(window.of_check(rate_of(check)) if check else window)
            )
        if not (
            window and window.sample.of(rate_of(check)).reviews if check else standing.reviewed
        ):
            click.echo(
                "warning: no mark counts. Since the sample was drawn, its queries have changed, "
                "or the window has started afresh. Run `auditor coverage`.",
                err=True,
            )
        if as_json:
            found = {"marked": marks, "blank": blank, "enough": enough}
            options.print_json(found | {"audits": [standing_data(standing)]})
        else:
            said = f"Stored {marks:,} marks; {blank:,} rows were left blank."
            click.echo(f"{said} {ENOUGH}\n" if enough else f"{said}\n")
            Terminal().status(standing)
        return

    with options.changing(config, database) as transaction:
        drawn = draw_review(transaction, audit, path, size=sample, seed=seed, now=now, check=check)
    wrong, unsure = drawn.count(Verdict.WRONG), drawn.count(Verdict.UNSURE)
    if as_json:
        sides = {"judged_wrong": wrong, "judged_unsure": unsure, "enough": not drawn}
        options.print_json({"file": str(path) if drawn else None, "rows": len(drawn)} | sides)
    elif not drawn:
        click.echo(f"{ENOUGH} To mark more all the same, give --sample N.")
    else:
        read = shlex.join(["auditor", "review", name, "--read", str(path)])
        bad = "that fail" if check else "judged wrong"
        doubted = f" {unsure:,} unsure," if unsure else ""
        click.echo(
            printable(
                f"Wrote {len(drawn):,} answers to {path}: {wrong:,} {bad},{doubted} and "
                f"{len(drawn) - wrong - unsure:,} others.\n{how_to_mark(check)}\n"
                f"Work from the top; you may stop at any row. Then run:\n\n    {read}"
            )
        )
