from __future__ import annotations

import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from auditor.cli import options
from auditor.cli.progress import step_bar
from auditor.errors import InputError

if TYPE_CHECKING:
    from auditor.store.database import Location

_IN_USE = (
    "a daemon seems to be running on {}, or was killed. What it stores from now on is not copied, "
    "and it would page beside the new one. If it is running, stop it and copy again, to an empty "
    "database."
)


@click.group()
def db() -> None:
    """Back up a SQLite history, or copy it to PostgreSQL."""


@db.command()
@click.argument("places", metavar="[FILE] [URL]", nargs=-1)
@options.config_option
@options.database_option
@options.json_option
def copy(
    places: Sequence[str], config_path: Path | None, database: str | None, as_json: bool
) -> None:
    """Copy the SQLite FILE to the empty PostgreSQL database at URL.

    The one that is left out is the config's database, and with both no config is read. Stop the
    daemon first. Every table is copied in one transaction, so a copy that fails leaves nothing,
    and a destination that holds any row is refused. FILE is not changed: one of an older format
    is upgraded in a copy, for which $TMPDIR needs room.

    A password is safer in $PGPASSWORD or the config than on a command line.
    """
    from auditor.report.copies import CopyPrinter
    from auditor.store.copy import copy_history
    from auditor.store.database import locate
    from auditor.store.sqlite import seems_in_use

    _check_number(places, database, "a SQLite file, a PostgreSQL URL, or both")
    ends = [locate(place, Path()) for place in places]
    if len(ends) == 1:
        ends.insert(isinstance(ends[0], Path), _configured(config_path, database))
    source, destination = ends
    if not isinstance(source, Path):
        raise InputError(
            f"{source}: only a SQLite file can be copied. Write `auditor db copy FILE URL`, or "
            "copy from PostgreSQL with pg_dump."
        )
    if isinstance(destination, Path):
        raise InputError(
            "name the PostgreSQL database to copy to, as in postgresql://USER@HOST/NAME. "
            "`auditor db backup` copies to another file."
        )
    if in_use := seems_in_use(source):
        click.echo(f"warning: {_IN_USE.format(source)}", err=True)
    with step_bar("copying") as move:
        counts = copy_history(
            source, destination, lambda total, rows: move(total=total, advance=rows)
        )
    if not in_use and (in_use := seems_in_use(source)):
        click.echo(f"warning: {_IN_USE.format(source)}", err=True)
    if as_json:
        names = {"source": str(source), "destination": str(destination)}
        options.print_json(names | {"rows": counts, "source_in_use": in_use})
    else:
        CopyPrinter().copied(str(source), str(destination), counts)


@db.command()
@click.argument("places", metavar="[FILE] DESTINATION", nargs=-1)
@options.config_option
@options.database_option
@options.json_option
def backup(
    places: Sequence[str], config_path: Path | None, database: str | None, as_json: bool
) -> None:
    """Copy the SQLite FILE safely, even while a daemon writes to it.

    FILE is the config's database by default. DESTINATION is a new file, or an existing folder in
    which to make one that is named after the time. The backup gets its name only once it has
    passed SQLite's integrity check. It never replaces a file, and never upgrades FILE. For
    PostgreSQL, use pg_dump.
    """
    from auditor.report.copies import CopyPrinter
    from auditor.store.backup import back_up
    from auditor.store.database import locate

    _check_number(places, database, "the backup's file or folder, after the database's if need be")
    source = locate(places[0], Path()) if places[1:] else _configured(config_path, database)
    if not isinstance(source, Path):
        raise InputError(f"{source}: this backs up SQLite files. Back up PostgreSQL with pg_dump.")
    if not isinstance(destination := locate(places[-1], Path()), Path):
        raise InputError(f"{destination}: a backup is a file. `auditor db copy` fills PostgreSQL.")
    if destination.is_dir() or places[-1].endswith("/"):
        destination /= f"{source.stem}-{time.strftime('%Y%m%dT%H%M%SZ', time.gmtime())}.db"
    made = back_up(source, destination)
    if as_json:
        options.print_json(
            {"source": str(source), "destination": str(destination)} | made._asdict()
        )
    else:
        CopyPrinter().backed_up(str(source), str(destination), made)


def _check_number(places: Sequence[str], database: str | None, wanted: str) -> None:
    # Click's own message would quote the extra argument, which may hold a password.
    if len(places) not in (1, 2):
        raise click.UsageError(f"Name {wanted}.")
    if places[1:] and database is not None:
        raise click.UsageError("Both ends are named already. Leave out --database.")


def _configured(config_path: Path | None, database: str | None) -> Location:
    from auditor.store.database import locate

    if database is not None:
        return locate(database, Path())
    from auditor.api.databases import database_location

    return database_location(options.read_config(config_path))
