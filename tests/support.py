"""Loopback servers, and a folder in which to run auditor as a user would."""

import asyncio
import csv
import inspect
import json
import os
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import NamedTuple

import pytest
import uvloop
from aiohttp import web
from click.testing import CliRunner

from auditor.cli import main
from tests.forks import Fork
from tests.skips import NO_DATA

ROOT = Path(__file__).parents[1]


on_both_databases = pytest.mark.parametrize("engine", ["sqlite", "postgres"], indirect=True)
slow_on_postgres = pytest.mark.parametrize(
    "engine", ["sqlite", pytest.param("postgres", marks=pytest.mark.slow)], indirect=True
)
needs_model = pytest.mark.usefixtures("english_model")
on_sqlite = pytest.mark.parametrize("engine", ["sqlite"], indirect=True)


def seeds(many, *, quick):
    """Runs a test with each `seed`. Those after the first `quick` are left to `make test-slow`."""
    slow = [pytest.param(seed, marks=pytest.mark.slow) for seed in range(quick, many)]
    return pytest.mark.parametrize("seed", [*range(quick), *slow])


def require(found, name):
    return found or pytest.skip(f"{name} is not installed")


def public_data(name):
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip(f"needs the public file {name}, and {NO_DATA}")
    return folder / name


def wait_until(condition, timeout_s=30):
    """Looks less often where a look is costly, as a scrape is, to leave the processor to others."""
    deadline = time.monotonic() + timeout_s
    while True:
        began = time.monotonic()
        if result := condition():
            return result
        assert began < deadline, "gave up waiting"
        time.sleep(min(0.03 + 4 * (time.monotonic() - began), 0.25))


def is_alive(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return state.returncode == 0 and not state.stdout.strip().startswith("Z")


class Seen(NamedTuple):
    """A request, as the server got it."""

    request: web.BaseRequest
    body: object

    @property
    def number(self):
        """Of a query that `numbered` wrote."""
        return int(self.body["question"].split()[-1])


class Server:
    """Runs `reply(seen)`, plain or async, in a thread. What isn't a response is sent as JSON."""

    def __init__(self, reply, tls=None):
        self.reply = reply
        self.seen = []
        self._loop = uvloop.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever)
        self._thread.start()
        self._runner = asyncio.run_coroutine_threadsafe(self._start(tls), self._loop).result()
        self.port = self._runner.addresses[0][1]
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}/ask"

    async def _start(self, tls):
        server = web.Server(self._handle, handler_cancellation=True, access_log=None)
        runner = web.ServerRunner(server, shutdown_timeout=0.05)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0, ssl_context=tls).start()
        return runner

    async def _handle(self, request):
        body = await request.read()
        self.seen.append(seen := Seen(request, json.loads(body) if body else None))
        result = self.reply(seen)
        result = await result if inspect.isawaitable(result) else result
        return result if isinstance(result, web.StreamResponse) else web.json_response(result)

    def close(self):
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()


def closed_port():
    """A port that refuses connections, and stays ours for as long as the socket is open."""
    holder = socket.socket()
    holder.bind(("127.0.0.1", 0))
    return holder


def numbered(size):
    return [{"id": f"q{n}", "query": f"question {n}", "expected": f"fact {n}"} for n in range(size)]


def right(seen):
    return {"answer": f"It is fact {seen.number}."}


def wrong_below(limit):
    return lambda seen: {"answer": "Something else."} if seen.number < limit else right(seen)


class Project:
    """A folder with a config for one audit, `bot`."""

    def __init__(self, folder):
        self.folder = folder
        self.config = folder / "auditor.yaml"
        self.database = folder / "auditor.db"
        self.processes = []

    def write_holdout(self, rows, name="holdout.csv"):
        with (self.folder / name).open("w", newline="", encoding="utf-8") as file:
            if name.endswith(".jsonl"):
                file.writelines(json.dumps(row) + "\n" for row in rows)
            else:
                writer = csv.DictWriter(file, list(rows[0]))
                writer.writeheader()
                writer.writerows(rows)

    def configure(self, target, rows=None, top=None, **audit):
        """`target` is a target's settings, of type `http` unless they say otherwise."""
        audit = {"holdout": "holdout.csv", "target": {"type": "http", **target}, **audit}
        # The rules alone are quick. `judge=None` gives the default, which has a model too.
        if audit.setdefault("judge", "match") is None:
            del audit["judge"]
        if rows is not None:
            self.write_holdout(rows, audit["holdout"])
        if not isinstance(self.database, Path):
            top = {"database": self.database.whole, **(top or {})}
        draft = self.folder / "draft.yaml"
        draft.write_text(json.dumps({"audits": {"bot": audit}, **(top or {})}, indent=1))
        draft.replace(self.config)

    def run(self, *arguments):
        environment = {"AUDITOR_CONFIG": str(self.config)}
        result = CliRunner().invoke(main, arguments, env=environment, catch_exceptions=False)
        assert "Traceback" not in result.output
        return result

    def start(self, *arguments, wrapper=(), env=None, **options):
        """In a new interpreter, as a user would. `fork` is a second quicker."""
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
        command = [*wrapper, sys.executable, "-m", "auditor", *arguments]
        environment = os.environ | (env or {})
        self.processes.append(
            subprocess.Popen(command, cwd=self.folder, env=environment, **options)
        )
        return self.processes[-1]

    def fork(self, *arguments, log=None, constants=()):
        """In a process of its own, with no input. `log` is a path for its standard error."""
        output = self.folder / f"process-{len(self.processes)}.out"
        log = log or output.with_suffix(".log")
        self.processes.append(Fork(arguments, self.folder, output, log, constants))
        return self.processes[-1]

    def standing(self, command="coverage", *arguments):
        result = self.run(command, "--json", *arguments)
        assert result.stdout, result.stderr
        return json.loads(result.stdout)["audits"][0] | {"exit": result.exit_code}

    def export(self):
        return [json.loads(line) for line in self.run("export", "bot").stdout.splitlines()]

    def trials(self):
        """Makes one run, and gives its trials."""
        run = self.standing()["run"]
        return [trial for trial in self.export() if trial["run"] == run]

    def refusal(self, command="coverage"):
        result = self.run(command)
        assert (result.exit_code, result.stdout) == (2, ""), result.output
        return result.stderr

    def close(self):
        for process in self.processes:
            with process:
                process.kill()


def counts(standing, rate="falsification_rate"):
    return standing["rates"][rate]["k"], standing["rates"][rate]["n"]
