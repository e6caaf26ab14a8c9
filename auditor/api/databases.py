"""Finds a config's database, or the one that is named in its place."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from auditor.settings.config import Config
from auditor.store.database import Database, Location, locate, open_database


def database_location(config: Config, override: str | None = None) -> Location:
    if override is not None:
        return locate(override, Path())
    with config.document.blame("database"):
        return locate(config.settings.database, config.folder)


def is_missing(location: Location) -> bool:
    return isinstance(location, Path) and not os.path.lexists(location)


@contextmanager
def existing_database(location: Location) -> Iterator[Database | None]:
    """Open a database to read it. Where there is none, give None and create nothing."""
    if is_missing(location):
        yield None
    else:
        with closing(open_database(location)) as database:
            yield database
