from __future__ import annotations

import logging
import random
from contextlib import AsyncExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import click

from auditor.cli import options
from auditor.cli.progress import progress_bar
from auditor.cli.report_files import ReportFiles, file_option
from auditor.errors import AuditorError, InputError

if TYPE_CHECKING:
    import asyncio

    from auditor.replay.audit import Audit
    from auditor.replay.coverage import Coverage
    from auditor.store.database import Location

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

    if no_store and database:
        raise click.UsageError("Leave out --no-store or --database.")
    stop, files = asyncio.Event(), ReportFiles(junit, markdown, html)

    async def run() -> list[Coverage]:
        async with options.config_or_demo(config_path, demo=demo) as config:
            audits = options.prepare_audits(config, names)
            stored = not no_store and (database is not None or not demo)
            path = options.database_location(config, database) if stored else None
            for audit in audits:
                if until_decided and not audit.contracts:
                    raise InputError(f"--until-decided: `{audit.name}` has no contract. Add one.")
            files.prepare([config.document.path, path, *(a.settings.holdout.path for a in audits)])
            draw = random.getrandbits(32) if seed is None else seed
            asking = _Asking(sample, draw, until_decided, keeps_wrong=html is not None)
            return await _cover_all(audits, path, asking, stop)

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


class _Asking(NamedTuple):
    sample: int | None
    seed: int
    until_decided: bool
    keeps_wrong: bool


async def _cover_all(
    audits: list[Audit], path: Location | None, asking: _Asking, stop: asyncio.Event
) -> list[Coverage]:
    """No request is sent until every target has been opened."""
    from auditor.replay.asking import open_asker
    from auditor.replay.coverage import cover
    from auditor.replay.run_log import RunLog
    from auditor.store.database import open_database

    results = []
    async with AsyncExitStack() as stack:
        askers = [await stack.enter_async_context(open_asker(audit)) for audit in audits]
        database = stack.enter_context(closing(open_database(path))) if path else None
        options.stop_on_signals(stop)
        for audit, asker in zip(audits, askers, strict=True):
            for warning in audit.holdout.warnings:
                logging.getLogger(__name__).warning("%s", warning)
            log = RunLog(_WRONG_ANSWERS_IN_HTML) if asking.keeps_wrong else RunLog()
            with progress_bar(audit.name, log):
                covering = cover(
                    audit,
                    asker,
                    database,
                    size=asking.sample,
                    seed=asking.seed,
                    log=log,
                    stop=stop,
                    until_decided=asking.until_decided,
                )
                results.append(await covering)
            for warning in log.warnings():
                logging.getLogger(__name__).warning("%s: %s", audit.name, warning)
            if stop.is_set():
                break
    return results
