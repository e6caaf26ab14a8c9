import random
import shutil
from contextlib import ExitStack, closing
from pathlib import Path
from uuid import uuid4

import pytest
from hypothesis import settings

from auditor.clients.entailment import ENGLISH
from auditor.replay import status
from auditor.settings.server_url import ServerUrl
from auditor.store.database import open_database
from tests.entailment import real_model
from tests.scheduling import Bot
from tests.servers import Postgres, Redis, find_postgres
from tests.support import Project, Server, closed_port, require, right

pytest_plugins = ["tests.skips", "tests.speed"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    engines = ["sqlite", "postgres"]
    parser.addoption("--engine", choices=engines, default="sqlite", help="where a test names none")


@pytest.fixture(autouse=True)
def seeded_draws():
    """A run with no `--seed` takes one from here, so each test draws the same queries each time."""
    random.seed(0)


@pytest.fixture(autouse=True)
def own_demos(monkeypatch, tmp_path_factory):
    """No test finds a demo that another test, or the developer, is running."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.getbasetemp() / uuid4().hex))


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory):
    path = tmp_path_factory.mktemp("empty") / "auditor.db"
    open_database(path).close()
    return path


@pytest.fixture(scope="session")
def postgres():
    """Shared by many tests, so one that stops a server starts its own."""
    require(find_postgres(), "PostgreSQL")
    memory = Path("/dev/shm")
    has_room = memory.is_dir() and shutil.disk_usage(memory).free > 2**31
    settings = "fsync=off", "autovacuum=off", "max_wal_size=64MB"
    with closing(Postgres(*settings, within=memory if has_room else None)) as server:
        yield server


@pytest.fixture(scope="session")
def empty_postgres(postgres):
    open_database(ServerUrl(url := postgres.create())).close()
    return url


@pytest.fixture
def english_model():
    """For a test that runs the default judge."""
    return real_model(ENGLISH)


@pytest.fixture
def redis():
    require(shutil.which("redis-server"), "redis-server")
    with closing(Redis()) as server:
        yield server


@pytest.fixture
def engine(request):
    """Which database `project` has. Parametrize it, as `on_both_databases` does."""
    return getattr(request, "param", request.config.option.engine)


@pytest.fixture
def project(request, tmp_path, empty_database, engine):
    """Its database is there already, which saves each test the migrations."""
    project = Project(tmp_path)
    with ExitStack() as stack, closing(project):
        if engine == "postgres":
            server, empty = map(request.getfixturevalue, ("postgres", "empty_postgres"))
            project.database = ServerUrl(stack.enter_context(server.copy_of(empty)))
        else:
            shutil.copy(empty_database, project.database)
        yield project


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda reply, tls=None: stack.enter_context(closing(Server(reply, tls)))


@pytest.fixture
def dead_url():
    with closed_port() as holder:
        yield f"http://127.0.0.1:{holder.getsockname()[1]}/ask"


@pytest.fixture
def bot(project, serve, monkeypatch):
    """Its schedule is `every 1s`, so on a busy machine any standing would be overdue."""
    after = status._overdue_after
    monkeypatch.setattr(status, "_overdue_after", lambda slots, at: max(after(slots, at), at + 300))
    with closing(open_database(project.database)) as database:
        yield Bot(project, serve(right), database)
