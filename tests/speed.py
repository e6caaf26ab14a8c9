"""A pytest plugin that keeps the suite quick. Nothing here changes what a test sees."""

import gc
import os
import sqlite3

import pytest
from sqlalchemy import Dialect, Engine, event

# The workers fill the cores already, and idle BLAS threads spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def pytest_configure(config):
    config.addinivalue_line("markers", "waits: spends most of its time waiting for a clock")
    config.addinivalue_line("markers", "slow: run by `make test-slow`, and not by `make test`")
    gc.disable()


@pytest.hookimpl(trylast=True)  # Once `-m` has left some out.
def pytest_collection_modifyitems(items):
    """Each worker starts on its own stretch of the list, and steals from the others' ends.

    Two of the four get the waiting over with, while the rest keep the cores busy.
    """
    if "PYTEST_XDIST_WORKER" not in os.environ:
        return
    waiting = [item for item in items if item.get_closest_marker("waits")]
    busy = [item for item in items if not item.get_closest_marker("waits")]
    first, second = waiting[::2], waiting[1::2]
    middle = max(0, len(items) // 2 + 1 - len(first))
    items[:] = first + busy[:middle] + second + busy[middle:]


def pytest_collection_finish():
    """A full collection over all that was imported would stall tests that have timeouts."""
    gc.freeze()
    gc.set_threshold(10_000)
    gc.enable()


@event.listens_for(Engine, "connect")
def _skip_fsync(connection, _):
    """Only a power cut would tell. The processes that tests start still wait for the disk."""
    if isinstance(connection, sqlite3.Connection):
        connection.execute("PRAGMA synchronous = OFF")


class _Statements:
    """Compiled SQL, which SQLAlchemy keys by each engine's own copy of the dialect."""

    def __init__(self):
        self._compiled = {}

    def get(self, key):
        return self._compiled.get(self._for_any_engine(key))

    def __setitem__(self, key, compiled):
        self._compiled[self._for_any_engine(key)] = compiled

    @staticmethod
    def _for_any_engine(key):
        return tuple(type(part) if isinstance(part, Dialect) else part for part in key)


_STATEMENTS = _Statements()


@event.listens_for(Engine, "engine_connect")
def _share_statements(connection):
    """Each command makes an engine, and would compile its statements anew."""
    connection.execution_options(compiled_cache=_STATEMENTS)
