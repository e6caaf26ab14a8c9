import time
from contextlib import closing

import pytest

from auditor.store.database import open_database
from tests.ingest.traffic import Service


@pytest.fixture
def service(project, monkeypatch):
    """Its clock begins an hour ago, so that the commands find its answers in the window."""
    monkeypatch.chdir(project.folder)
    with closing(open_database(project.database)) as database:
        yield Service(project, database, time.time() // 60 * 60 - 3599)
