"""Brings a database up to date with Alembic."""

import threading
from contextlib import closing
from pathlib import Path

from alembic import command
from alembic.config import Config

from auditor.store.database import Database, Location, Transaction
from auditor.store.schema import REVISION, VERSION_TABLE

_LONGEST_UPGRADE_S = 600
"""Another process may be at it, on years of trials."""
_ALEMBIC = threading.Lock()
"""Alembic keeps the running migration in a global."""


def migrate(transaction: Transaction, revision: str) -> None:
    # A wheel carries the migrations inside this package; a checkout has them at its top.
    folder = Path(__file__).with_name("migrations")
    if not folder.is_dir():
        folder = Path(__file__).parents[2] / "migrations"
    config = Config(attributes={"connection": transaction, "version_table": VERSION_TABLE})
    config.set_main_option("script_location", str(folder).replace("%", "%%"))
    with _ALEMBIC:
        command.upgrade(config, revision)


def upgrade(location: Location, revision: str = REVISION) -> None:
    with closing(Database(location, _LONGEST_UPGRADE_S)) as database:
        with database.transaction() as transaction:
            database.driver.set_up(transaction)
        with database.transaction() as transaction:
            database.driver.begin_bulk_writing(transaction)
            # Another process may have upgraded it while this one waited for the lock.
            if database.revision(transaction) != revision:
                migrate(transaction, revision)
