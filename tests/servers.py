"""A PostgreSQL and a Redis of our own, on 127.0.0.1. The benchmarks use them too."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import psycopg


def find_postgres():
    """The folder of its programs, which Debian keeps off the path."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    found = shutil.which("initdb") or (debian and debian[-1])
    return Path(found).resolve().parent if found else None


class _Server:
    """It comes back on the same port."""

    def __init__(self, within=None):
        self.folder = Path(tempfile.mkdtemp(prefix="auditor-server-", dir=within))
        self.process = None
        self._as_user = {}
        with socket.create_server(("127.0.0.1", 0)) as finder:
            self.port = finder.getsockname()[1]

    def start(self):
        with (self.folder / "log").open("a") as log:
            options = {"cwd": self.folder, "stdout": log, "stderr": log, **self._as_user}
            self.process = subprocess.Popen(self._command(), **options)
        deadline = time.monotonic() + 60
        while not self._answers():
            alive = self.process.poll() is None and time.monotonic() < deadline
            assert alive, (self.folder / "log").read_text()
            time.sleep(0.05)

    def stop(self):
        """As in a crash."""
        if self.process:
            self.process.send_signal(self._CRASH)
            self.process.wait()

    def close(self):
        self.stop()
        shutil.rmtree(self.folder)


class Postgres(_Server):
    _CRASH = signal.SIGQUIT

    def __init__(self, *settings, within=None):
        super().__init__(within)
        self._settings = [word for each in settings for word in ("-c", each)]
        self._numbers = count()
        if os.geteuid() == 0:  # It refuses to run as root.
            self._as_user = {"user": "nobody"}
            shutil.chown(self.folder, "nobody")
        options = ["--no-sync", "--auth=trust", "--username=auditor", "--encoding=UTF8"]
        command = [find_postgres() / "initdb", *options, "--locale=C", "data"]
        subprocess.run(command, cwd=self.folder, check=True, capture_output=True, **self._as_user)
        self.start()

    def url(self, name="postgres"):
        return f"postgresql://auditor@127.0.0.1:{self.port}/{name}"

    def execute(self, statement, url=None):
        with psycopg.connect(url or self.url(), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    @contextmanager
    def frozen(self):
        """Its connections stay open, and nothing answers on them."""
        self.process.send_signal(signal.SIGSTOP)
        listing = ["ps", "-o", "pid=", "--ppid", str(self.process.pid)]
        children = [int(pid) for pid in subprocess.check_output(listing).split()]
        try:
            for pid in children:
                os.kill(pid, signal.SIGSTOP)
            yield
        finally:
            for pid in [*children, self.process.pid]:
                os.kill(pid, signal.SIGCONT)

    def create(self, like=None):
        """Gives the URL of a new database: an empty one, or a copy of that at `like`."""
        name = f"audits_{next(self._numbers)}"
        template = like.rpartition("/")[2] if like else "template0"
        self.execute(f"CREATE DATABASE {name} TEMPLATE {template} STRATEGY FILE_COPY")
        return self.url(name)

    @contextmanager
    def copy_of(self, url):
        """Drops the copy after use, as files that have reached a disk are slow to delete."""
        yield (copy := self.create(like=url))
        self.execute(f"DROP DATABASE IF EXISTS {copy.rpartition('/')[2]} WITH (FORCE)")

    def _command(self):
        place = ["-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        return [find_postgres() / "postgres", *place, *self._settings]

    def _answers(self):
        try:
            return self.execute("SELECT 1")
        except psycopg.OperationalError:
            return False


class Redis(_Server):
    _CRASH = signal.SIGKILL

    def __init__(self, certificate=None):
        """With a PEM file that has a key and its certificate, it speaks only TLS."""
        super().__init__()
        self._certificate = certificate
        self.password = secrets.token_hex(4) + ";" + secrets.token_hex(4)
        self.url = f"redis://:{self.password}@127.0.0.1:{self.port}/0"
        self.start()

    def execute(self, *command):
        import redis

        with redis.Redis("127.0.0.1", self.port, password=self.password, retry=None) as client:
            return client.execute_command(*command)

    def _command(self):
        place = ["--bind", "127.0.0.1", "--port", str(self.port)]
        if pem := self._certificate:
            place[-1:] = ["0", "--tls-port", str(self.port), "--tls-auth-clients", "no"]
            place += ["--tls-cert-file", pem, "--tls-key-file", pem]
        return ["redis-server", *place, "--save", "", "--requirepass", self.password]

    def _answers(self):
        try:
            socket.create_connection(("127.0.0.1", self.port)).close()
        except OSError:
            return False
        return True
