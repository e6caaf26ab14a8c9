"""The options that commands share, and what they lead to."""

from __future__ import annotations

import getpass
import json
import os
import signal
import sys
from collections.abc import AsyncIterator, Callable, Coroutine, Iterable, Iterator, Sequence
from contextlib import (
    AbstractContextManager,
    ExitStack,
    asynccontextmanager,
    closing,
    contextmanager,
    suppress,
)
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

import click

from auditor.cli.default_config import default_config
from auditor.errors import InputError, StoreError

if TYPE_CHECKING:
    import asyncio

    from aiohttp import web

    from auditor.contracts.standing import Standing
    from auditor.ingest.audit import AnyAudit
    from auditor.replay.audit import Audit
    from auditor.replay.base import BaseAudit
    from auditor.settings.config import Config
    from auditor.store.database import Database, Transaction

T = TypeVar("T")
A = TypeVar("A", bound="BaseAudit")

EXIT_CODES = {"holding": 0, "breached": 3, "undecided": 4, "blind": 5}
EXIT_CODES_HELP = "Exits 0 if holding, 3 if breached, 4 if undecided and 5 if blind."


class QuietRange(click.Option):
    """An option whose range only guards against overflow, and so is left out of its help."""

    def get_help_extra(self, ctx: click.Context) -> click.types.OptionHelpExtra:
        return {}


by_option = click.option(
    "--by",
    metavar="NAME",
    default=getpass.getuser,
    help="Record this name, of up to 80 characters, as who did it. Default: your login name.",
)
config_option = click.option(
    "--config",
    "-c",
    "config_path",
    type=click.Path(path_type=Path),
    metavar="FILE",
    callback=lambda context, _, path: path or context.obj,
    help="Read this config. Default: $AUDITOR_CONFIG, else ./auditor.yaml.",
)
database_option = click.option(
    "--database",
    metavar="URL",
    help="Use this SQLite file or database URL in place of the config's.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
undecided_option = click.option(
    "--allow-undecided", is_flag=True, help="Exit 0 when undecided, in place of 4."
)
seed_option = click.option(
    "--seed",
    cls=QuietRange,
    type=click.IntRange(0, 2**53),
    metavar="N",
    help="Make the random draws repeatable.",
)
show_option = click.option(
    "--show",
    type=click.IntRange(0),
    default=3,
    metavar="N",
    help="Print this many queries in each list, unless it prints JSON. Default: 3.",
)
log_format_option = click.option(
    "--log-format",
    type=click.Choice(["text", "json"]),
    default="text",
    help="Write each line of the log as text or as a JSON object. Default: text.",
)
audits_argument = click.argument("names", metavar="[AUDIT]...", nargs=-1)


def table_options(command: Callable[..., T]) -> Callable[..., T]:
    """Give a command the options for reading a file that has one of a hold-out's formats."""
    for flag, metavar, default, said in (
        ("--records", "JSONPATH", None, "Find the rows of nested JSON at this path."),
        ("--sheet", "NAME", None, "Read this sheet of a workbook."),
        ("--encoding", "NAME", "utf-8", "Read a text file in this encoding. Default: utf-8."),
    ):
        command = click.option(flag, metavar=metavar, default=default, help=said)(command)
    return command


def read_config(path: Path | None) -> Config:
    from auditor.settings.config import load_config

    path = path or default_config()
    if not os.path.lexists(path):
        raise InputError(
            f"{path}: no such file. Write one with `auditor init`, name one with --config, or try "
            "`auditor coverage --demo`."
        )
    return load_config(path)


@asynccontextmanager
async def config_or_demo(
    path: Path | None,
    *,
    demo: bool,
    app: web.Application | None = None,
    demo_config: str = "auditor.yaml",
) -> AsyncIterator[Config]:
    if not demo:
        yield read_config(path)
        return
    if path:
        raise click.UsageError("--demo has its own config. Leave out --demo or --config.")

    from auditor.demo.launch import running_demo

    async with running_demo(app, demo_config) as config:
        yield config


def prepare_audits(config: Config, names: Sequence[str], *, offline: bool = False) -> list[Audit]:
    """Prepare the replayed audits that are named, or all of those, with their fixes.

    A command that can work `offline` goes on without the fixes if the database can't be read.
    """
    from auditor.replay.audit import prepare

    chosen = config.select(names or [*config.settings.replayed])
    return _with_fixes(config, [prepare(config, name) for name in chosen], or_none=offline)


def prepare_either(config: Config, names: Sequence[str]) -> list[AnyAudit]:
    """Prepare the audits that are named, or all, whether they are replayed or live."""
    from auditor.ingest.audit import prepare_any

    return _with_fixes(config, [prepare_any(config, name) for name in config.select(names)])


def _with_fixes(config: Config, audits: list[A], *, or_none: bool = False) -> list[A]:
    """Lay over the hold-outs the fixes in the running command's database, and say how many."""
    from auditor.api.databases import database_location
    from auditor.api.fixes import with_stored_fixes
    from auditor.replay.audit import Audit

    given = click.get_current_context().params
    if given.get("no_store") or (given.get("demo") and given.get("database") is None):
        return audits
    try:
        audits = with_stored_fixes(audits, database_location(config, given.get("database")))
    except StoreError as error:
        if not or_none:
            raise
        click.echo(f"note: any fixes to the hold-out are left out. {error}", err=True)
    for audit in audits:
        if isinstance(audit, Audit) and (many := audit.holdout.overlay.applied):
            laid = "1 fix is" if many == 1 else f"{many:,} fixes are"
            where = audit.settings.holdout.path.name
            click.echo(f"note: {laid} laid over {where}: `auditor fixes {audit.name}`.", err=True)
    return audits


@contextmanager
def own_database(
    config: Config, override: str | None, *, demo: bool, busy_timeout_s: float | None = None
) -> Iterator[Database]:
    """Created if need be. The demo's is thrown away, unless one is named."""
    from tempfile import TemporaryDirectory

    from auditor.api.databases import database_location
    from auditor.store.database import open_database

    with ExitStack() as stack:
        if demo and override is None:
            override = str(Path(stack.enter_context(TemporaryDirectory()), "demo.db"))
        location = database_location(config, override)
        yield stack.enter_context(closing(open_database(location, busy_timeout_s)))


def existing_database(
    config: Config, override: str | None
) -> AbstractContextManager[Database | None]:
    """Open the database for a command that only reads, which creates none where there is none."""
    from auditor.api import databases

    if databases.is_missing(location := databases.database_location(config, override)):
        click.echo(f"note: there is no database at {location} yet.", err=True)
    return databases.existing_database(location)


@contextmanager
def changing(config: Config, override: str | None) -> Iterator[Transaction]:
    """A write transaction, for a command that steers the daemon."""
    from auditor.api.databases import database_location, is_missing
    from auditor.store.database import open_database

    if is_missing(path := database_location(config, override)):
        click.echo(f"note: there was no database at {path}. Is it the daemon's?", err=True)
    with closing(open_database(path)) as database, database.writing() as transaction:
        yield transaction


def catch_up(audit: AnyAudit, database: Database | None, **options: Any) -> None:
    """Have a judge that has changed see the stored answers, and say so."""
    from auditor.api import status
    from auditor.cli.progress import step_bar
    from auditor.replay.audit import Audit

    def on_progress(done: int, total: int) -> None:
        if not done:
            click.echo(
                f"note: {audit.name} has a new judge, which is given the stored answers.",
                err=True,
            )
            moves.append(bars.enter_context(step_bar(audit.name, total)))
        moves[-1](completed=done, advance=0)

    moves: list[Callable[..., None]] = []
    with ExitStack() as bars:
        if database and isinstance(audit, Audit):
            run_async(status.catch_up(audit, database, on_progress=on_progress, **options))


def parsed_by(parse: Callable[[str], T]) -> Callable[[click.Context, Any, str | None], T | None]:
    """An option's callback, from a function that raises ValueError."""

    def callback(_context: click.Context, _option: Any, text: str | None) -> T | None:
        try:
            return None if text is None else parse(text)
        except ValueError as error:
            raise click.BadParameter(f"{error}.") from None

    return callback


def parse_rate(text: str) -> str:
    from auditor.contracts.rates import rate_name

    return rate_name(text)


def parse_share(text: str, *, ends: bool = False) -> float:
    """As a config's shares are read. `ends` allows 0 and 1."""
    from pydantic import TypeAdapter, ValidationError

    from auditor.settings.section import Share

    with suppress(ValidationError):
        share: float = TypeAdapter(Share).validate_python(text.strip())
        if 0 < share < 1 or (ends and share in (0, 1)):
            return abs(share)
    span = "from 0 to 1" if ends else "strictly between 0 and 1"
    raise ValueError(f"{text!r} is not a share {span}. For five percent, write 0.05 or 5%")


def run_async(work: Coroutine[Any, Any, T]) -> T:
    import uvloop

    return uvloop.run(work)


def stop_on_signals(stop: asyncio.Event, then: Callable[[], None] | None = None) -> None:
    """The first Ctrl-C or SIGTERM sets `stop`; a second ends the process at once."""
    import asyncio

    loop = asyncio.get_running_loop()

    def on_signal(number: int) -> None:
        stop.set()
        if then:
            then()
        loop.remove_signal_handler(number)
        signal.signal(number, signal.SIG_DFL)
        if sys.stderr.isatty():
            print("Stopping. Ctrl-C again quits at once, and may lose work.", file=sys.stderr)

    for number in (signal.SIGINT, signal.SIGTERM):
        loop.add_signal_handler(number, on_signal, number)


def print_json(data: Any) -> None:
    click.echo(json.dumps(data, indent=2, allow_nan=False))


def exit_with(standings: Iterable[Standing], *, allow_undecided: bool) -> NoReturn:
    worst = min((standing.state for standing in standings), key=lambda state: state.rank)
    sys.exit(0 if allow_undecided and worst == "undecided" else EXIT_CODES[worst])
