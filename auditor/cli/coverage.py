from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from auditor.cli import options
from auditor.cli.progress import progress_bar
from auditor.cli.report_files import ReportFiles, file_option
from auditor.errors import AuditorError, InputError

if TYPE_CHECKING:
    from auditor.replay.audit import Audit
    from auditor.replay.coverage import Coverage

_WRONG_ANSWERS_IN_HTML = 1000


@click.command(epilog=options.EXIT_CODES_HELP)
@options.audits_argument
@options.config_option
@click.option(
    "--sample", type=click.IntRange(1), metavar="N", help="Ask N random queries, in place of all."
)
@options.seed_option
@click.option("--until-decided", is_flag=True, help="Stop once a sequential test decides.")
@options.json_option
@file_option("--junit", "JUnit XML")
@file_option("--markdown", "Markdown")
@file_option("--html", "one HTML file")
@options.undecided_option
@options.database_option
@click.option("--no-store", is_flag=True, help="Use no database.")
@click.option("--demo", is_flag=True, help="Audit the bundled FAQ service. Needs no config.")
def coverage(
    names: tuple[str, ...],
    config_path: Path | None,
    sample: int | None,
    seed: int | None,
    until_decided: bool,
    as_json: bool,
    junit: Path | None,
    markdown: Path | None,
    html: Path | None,
    allow_undecided: bool,
    database: str | None,
    no_store: bool,
    demo: bool,
) -> None:
    """Ask the hold-out's queries now, and report the rates."""
    import asyncio

    from auditor.api.covering import cover_audits
    from auditor.api.databases import database_location
    from auditor.replay.run_log import WRONG_ANSWERS_SHOWN, RunLog

    if no_store and database:
        raise click.UsageError("Leave out --no-store or --database.")
    stop, files = asyncio.Event(), ReportFiles(junit, markdown, html)

    @contextmanager
    def logged(audit: Audit) -> Iterator[RunLog]:
        options.stop_on_signals(stop)
        log = RunLog(stop, _WRONG_ANSWERS_IN_HTML if html else WRONG_ANSWERS_SHOWN)
        with progress_bar(audit.name, log):
            yield log

    async def run() -> list[Coverage]:
        async with options.config_or_demo(config_path, demo=demo) as config:
            audits = options.prepare_audits(config, names)
            stored = not no_store and (database is not None or not demo)
            path = database_location(config, database) if stored else None
            for audit in audits:
                if until_decided and not audit.contracts:
                    raise InputError(f"--until-decided: `{audit.name}` has no contract. Add one.")
            files.prepare([config.document.path, path, *(a.settings.holdout.path for a in audits)])
            return await cover_audits(
                audits, path, logged, sample=sample, seed=seed, until_decided=until_decided
            )

    results = options.run_async(run())
    try:
        _print(results, as_json=as_json)
    finally:  # The reader of a pipe may have left.
        files.write(results, allow_undecided=allow_undecided)
    if error := results[-1].store_error:
        raise AuditorError(f"not every trial was stored. {error}")
    if stop.is_set():
        kept = " The trials made so far are stored." if results[-1].run_id else ""
        raise AuditorError(f"interrupted.{kept}")
    options.exit_with((result.standing for result in results), allow_undecided=allow_undecided)


def _print(results: list[Coverage], *, as_json: bool) -> None:
    """Imports only now, into the memory that the hold-out has left."""
    if as_json:
        from auditor.report.data import coverage_data

        options.print_json({"audits": [coverage_data(result) for result in results]})
    else:
        from auditor.report.terminal import Terminal

        for result in results:
            Terminal().coverage(result)
