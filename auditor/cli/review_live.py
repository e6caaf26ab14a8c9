"""`auditor review` for a live audit."""

import shlex
import time
from collections import Counter
from pathlib import Path

import click

from auditor.api.status import read_standing
from auditor.cli import options
from auditor.contracts.contract import State
from auditor.errors import InputError
from auditor.ingest.audit import LiveAudit
from auditor.ingest.marks import STRATA
from auditor.ingest.window import read_live_window
from auditor.printable import printable
from auditor.report.data import standing_data
from auditor.report.terminal import Terminal
from auditor.review.live import draw_answers, has_enough, save_draw, unsettled
from auditor.review.marks import DEFAULT_SIZE, ENOUGH
from auditor.review.sheet import how_to_mark, read_marks, write_live_sheet
from auditor.store.audits import read_audit
from auditor.store.live.marks import drawn_verdicts, save_marks

_LAPSED = (
    "warning: these marks count toward no rate. Their sample was drawn before the window began, "
    "or before a reset. Draw a new one."
)
_NO_PAGE_YET = "A contract reads breached, but it takes more marks to page. Draw another sample."


def write_sample(
    audit: LiveAudit, database: str | None, path: Path, size: int | None, seed: int, as_json: bool
) -> None:
    """Write a sheet to mark. With no `size`, write none once there are enough marks."""
    draw, now = None, time.time()
    with options.existing_database(audit.config, database) as store:
        if not store:
            raise InputError(f"{audit.name}: nothing to review, as no answer has come in.")
        with store.reading() as transaction:
            window = read_live_window(transaction, audit, now)
            if size or not has_enough(window):
                draw = draw_answers(transaction, window, size or DEFAULT_SIZE, seed)
        if draw:
            with store.writing() as transaction:
                save_draw(transaction, window.stored.id, draw, now)
                write_live_sheet(path, {key: case.trial for key, case in draw.cases.items()})
    drawn = Counter(case.stratum for case in draw.cases.values()) if draw else Counter()
    complaints, failing, others = (drawn[each] for each in STRATA)
    if as_json:
        found = {"file": str(path) if draw else None, "rows": drawn.total()}
        strata = {"complaints": complaints, "failed_checks": failing, "others": others}
        options.print_json(found | strata | {"enough": not draw})
    elif not draw:
        click.echo(f"{ENOUGH} To mark more all the same, give --sample N.")
    else:
        read = shlex.join(["auditor", "review", audit.name, "--read", str(path)])
        click.echo(
            printable(
                f"Wrote {drawn.total():,} answers to {path}: {complaints:,} with a complaint, "
                f"{failing:,} that fail a check, and {others:,} others.\n{how_to_mark(None)}\n"
                "The file holds users' text, which `auditor forget` can't reach there.\n"
                f"Work from the top and skip none; you may stop at any row. Then run:\n\n    {read}"
            )
        )


def read_sample(
    audit: LiveAudit, database: str | None, path: Path, encoding: str, as_json: bool
) -> None:
    """Store all of a sheet's marks or none, and show the standing."""
    now = time.time()
    with options.changing(audit.config, database) as transaction:
        audit_id = read_audit(transaction, audit.name).id
        marks, blank = read_marks(path, drawn_verdicts(transaction, audit_id), encoding)
        save_marks(transaction, audit_id, marks, now)
        standing = read_standing(transaction, audit, now).standing(now)
        window = read_live_window(transaction, audit, now)
        enough, wanting = has_enough(window), unsettled(window)
        if not marks.keys() & {each.key for each in window.marks}:
            click.echo(_LAPSED, err=True)
    if as_json:
        found = {"marked": len(marks), "blank": blank, "enough": enough}
        options.print_json(found | {"audits": [standing_data(standing)]})
        return
    said = [f"Stored {len(marks):,} marks; {blank:,} rows were left blank.", *[ENOUGH] * enough]
    breached = {each.contract for each in standing.contracts if each.state is State.BREACHED}
    if any(each in breached and not standing.is_paging(each.scope) for each in wanting):
        said.append(_NO_PAGE_YET)
    click.echo(" ".join(said) + "\n")
    Terminal().status(standing)
