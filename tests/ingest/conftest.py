import time
from contextlib import closing

import pytest

from auditor.store.database import open_database
from tests.ingest.traffic import Service


@pytest.fixture
def service(project):
    with closing(open_database(project.database)) as database:
        yield Service(project, database, time.time() // 60 * 60 + 1)
