from __future__ import annotations

import random
import shlex
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from auditor.cli import options
from auditor.errors import InputError
from auditor.printable import printable

if TYPE_CHECKING:
    from auditor.ingest.audit import AnyAudit
    from auditor.store.database import Database

_ROWS = 100
# Each stratum's name in JSON, and in words.
_OF_A_JUDGE = {"judged_wrong": "judged wrong", "judged_unsure": "unsure", "others": "others"}
_OF_A_CHECK = _OF_A_JUDGE | {"judged_wrong": "that fail"}
_OF_TRAFFIC = {
    "complaints": "with a complaint",
    "failed_checks": "that fail a check",
    "others": "others",
}
_LAPSED = (
    "warning: these marks count toward no rate. Since their sample was drawn, its queries have "
    "changed, or the window has started afresh. Draw a new one."
)


@click.command()
@click.argument("name", metavar="AUDIT")
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Write the sample to this new CSV file, whose cells are cut at 30,000 characters. "
    "Default: AUDIT-review.csv.",
)
@click.option(
    "--sample",
    type=click.IntRange(2),
    metavar="N",
    help="Write this many rows, or all that are left. Default: 100, or none once there are "
    "enough marks.",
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
@click.option(
    "--encoding",
    default="utf-8",
    metavar="NAME",
    help="Read the marked file in this encoding, which only UTF-16 needs. Default: utf-8.",
)
@options.by_option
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
    by: str,
    config_path: Path | None,
    as_json: bool,
    database: str | None,
) -> None:
    """Mark a sample of answers in a spreadsheet.

    It writes a random sample of the window as CSV. In the column your_verdict, write `correct`,
    `wrong` or `abstained` (or `right`, `incorrect` or `declined`), and for a check `pass` or
    `fail`. Work from the top, stop at any row, and give the file to --read. The daemon's pages
    have a queue that does the same.

    Save it as CSV with any separator, or as .xlsx. Rows may be sorted or deleted, and only the
    columns review_id and your_verdict must stay. Reading it again replaces its marks, and a
    blank changes nothing. The whole file is refused for an unclear mark such as `yes`, two
    different marks on one answer, a review_id that wasn't drawn for this audit, or a changed
    judge_verdict.
    """
    from auditor.review.sampler import require_markable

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
    if not marked:
        require_markable(audit, check)
    with options.existing_database(config, database) as store:
        if not store:
            raise InputError(
                f"{name}: nothing to review, as the window holds no answer. Run `auditor coverage` "
                "or `auditor serve` first."
            )
        if marked:
            _read(audit, store, marked, encoding, by, as_json=as_json)
        else:
            path, chance = out or Path(f"{name}-review.csv"), random.Random(seed)
            _write(audit, store, check, path, sample, chance, as_json=as_json)


def _write(
    audit: AnyAudit,
    store: Database,
    check: str | None,
    path: Path,
    size: int | None,
    chance: random.Random,
    *,
    as_json: bool,
) -> None:
    """Write a sheet to mark. With no `size`, write none once there are enough marks."""
    from auditor.ingest.audit import LiveAudit
    from auditor.review.answers import Answers
    from auditor.review.sampler import ENOUGH
    from auditor.review.sheet import how_to_mark, write_sheet

    options.catch_up(audit, store)
    now, is_live, counts = time.time(), isinstance(audit, LiveAudit), [0, 0, 0]
    with store.reading() as transaction:
        answers = Answers(transaction, audit)
        sampler = answers.sampler(check, now)
        draw = sampler.draw(size, chance) if size else None
        if not (size or sampler.has_enough()):
            draw = sampler.next_draw(_ROWS, chance)
        cases = draw.cases if draw else {}
        trials = answers.shown(each.entry.place for each in cases.values())
    if missing := sum(each.withheld for each in trials.values()):
        raise InputError(
            f"{audit.name}: a review needs the answers' text, and {missing:,} of the "
            f"{len(cases):,} drawn were stored without it. Run `auditor coverage` to ask again."
        )
    if draw:
        with store.writing(audit.name) as transaction:
            sampler.save(transaction, draw, now)
            rows = {key: trials[each.entry.place] for key, each in cases.items()}
            write_sheet(path, rows, check, is_live=is_live)
    for each in cases.values():
        counts[each.stratum] += 1
    names = _OF_A_CHECK if check else _OF_TRAFFIC if is_live else _OF_A_JUDGE
    if as_json:
        found = {"file": str(path) if draw else None, "rows": len(cases), "enough": not draw}
        options.print_json(found | dict(zip(names, counts, strict=True)))
    elif not draw:
        click.echo(f"{ENOUGH} To mark more all the same, give --sample N.")
    else:
        *some, others = (f"{n:,} {said}" for said, n in zip(names.values(), counts, strict=True))
        lines = [
            f"Wrote {len(cases):,} answers to {path}: {', '.join(some)}, and {others}.",
            how_to_mark(check),
            *["The file holds users' text, which `auditor forget` can't reach there."] * is_live,
            "Work from the top and skip none; you may stop at any row. Then run:\n",
            f"    {shlex.join(['auditor', 'review', audit.name, '--read', str(path)])}",
        ]
        click.echo(printable("\n".join(lines)))


def _read(
    audit: AnyAudit, store: Database, path: Path, encoding: str, by: str, *, as_json: bool
) -> None:
    """Store all of a sheet's marks or none, and show the standing."""
    from auditor.api.status import read_standing
    from auditor.report.data import standing_data
    from auditor.report.terminal import Terminal
    from auditor.review.answers import Answers
    from auditor.review.sampler import ENOUGH, NothingLeftError
    from auditor.review.sheet import read_marks
    from auditor.store.actions import Actor

    with store.writing(audit.name) as transaction:
        answers = Answers(transaction, audit)
        marks, blank = read_marks(path, drawn := answers.drawn_verdicts(), encoding)
        answers.mark_drawn(marks, Actor.of(by, time.time()))
    options.catch_up(audit, store)
    now, sampler = time.time(), None
    with store.reading() as transaction:
        standing = read_standing(transaction, audit, now).standing(now)
        with suppress(NothingLeftError):
            sampler = Answers(transaction, audit).sampler(drawn[next(iter(marks))][1], now)
        enough = bool(sampler and sampler.has_enough())
        remark = ENOUGH if enough else sampler and sampler.remark(standing)
        if not (sampler and sampler.counts_any(marks)):
            click.echo(_LAPSED, err=True)
    if as_json:
        found = {"marked": len(marks), "blank": blank, "enough": enough}
        options.print_json(found | {"audits": [standing_data(standing)]})
    else:
        stored = f"Stored {len(marks):,} marks; {blank:,} rows were left blank."
        click.echo(f"{stored} {remark}\n" if remark else f"{stored}\n")
        Terminal().status(standing)
