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
    "--sample",
    type=click.IntRange(1),
    metavar="N",
    help="Ask N random queries, in place of all, and every must-pass row. Runs that you will "
    "compare need the same --seed.",
)
@options.seed_option
@click.option(
    "--until-decided",
    is_flag=True,
    help="Stop as soon as a sequential test has decided every contract. That saves queries on a "
    "clear case, and makes the rates read further from their thresholds.",
)
@options.json_option
@file_option(
    "--junit",
    "Also write JUnit XML, with a case for each contract, slice and must-pass row. Breached is a "
    "failure and blind an error. Undecided is a failure, or skipped with --allow-undecided.",
)
@file_option("--markdown", "Also write the contracts, worst first, and the rates as Markdown.")
@file_option(
    "--html", "Also write one HTML page that needs nothing else, with up to 1,000 wrong answers."
)
@file_option(
    "--export",
    "Also write the run's trials as `auditor export` does, for `auditor compare` to read. It "
    "takes one audit, and works with --no-store.",
)
@options.undecided_option
@options.database_option
@click.option(
    "--no-store", is_flag=True, help="Use no database, and so none of its marks or fixes."
)
@click.option(
    "--demo",
    is_flag=True,
    help="Audit the bundled FAQ service. It needs no config, and is stored only with --database.",
)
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
    export: Path | None,
    allow_undecided: bool,
    database: str | None,
    no_store: bool,
    demo: bool,
) -> None:
    """Ask the hold-out's queries now, and report the rates.

    It runs each AUDIT, or every audit that has a hold-out, in a random order of queries, and judges
    it on this run's trials alone. Ctrl-C or SIGTERM ends it with exit code 1 and a report of the
    trials so far, which stay stored.

    The report files and the export are emptied before the first query, and written whatever the
    state. They all quote the hold-out, so don't publish them where a model may be trained on them.
    """
    import asyncio

    from auditor.api.covering import cover_audits
    from auditor.api.databases import database_location
    from auditor.api.outputs import prepare_outputs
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
            if export and len(audits) > 1:
                raise InputError(f"--export takes one audit. Name it, as in `{audits[0].name}`.")
            outputs = {"--junit": junit, "--markdown": markdown, "--html": html, "--export": export}
            prepare_outputs(outputs, audits, path)
            return await cover_audits(
                audits,
                path,
                logged,
                sample=sample,
                seed=seed,
                until_decided=until_decided,
                export=export,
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
