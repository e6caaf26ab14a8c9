"""`auditor serve` or `auditor worker` in a process of its own, watched from outside."""

import json
import urllib.error
import urllib.request
from functools import cached_property
from itertools import count

from prometheus_client.parser import text_string_to_metric_families

from tests.support import wait_until

BRISK = {"auditor.daemon.serve._REPEAT_EVERY_S": 0.1, "auditor.daemon.reload._SETTLE_S": 0.1}
SOON_STALLED = BRISK | {"auditor.daemon.stalls.LEAST_PATIENCE_S": 2}
SOON_REMOVED = BRISK | {"auditor.daemon.reload.REMOVAL_WAIT_S": 0.5}

_numbers = count()
_direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def fetch(url):
    """The status and the text."""
    try:
        with _direct.open(url, timeout=30) as response:
            return response.status, response.read().decode()
    except urllib.error.HTTPError as error:
        with error:
            return error.code, error.read().decode()


class _Process:
    """The project ends the process when the test does."""

    def __init__(self, project, *command, forked=True, waits=True, wrapper=(), constants=()):
        self.log = project.folder / f"{command[0]}-{next(_numbers)}.log"
        command = [*command, "--log-format", "json"]
        if forked:
            self.process = project.fork(*command, log=self.log, constants=constants)
        else:
            with self.log.open("w") as log:
                self.process = project.start(*command, stderr=log, wrapper=wrapper)
        if waits:
            self.wait_for_start()

    def wait_for_start(self):
        wait_until(lambda: self.events("started") or self.process.poll() is not None, 60)
        assert self.events("started"), self.log.read_text()

    def events(self, name):
        lines = self.log.read_text().split("\n")[:-1]
        events = [json.loads(line) for line in lines if line.startswith("{")]
        assert not [event for event in events if event["event"] == "internal_error"], lines
        return [event for event in events if event["event"] == name]

    def stop(self):
        self.process.terminate()
        assert self.process.wait(40) == 0

    def kill(self):
        self.process.kill()
        self.process.wait()


class Worker(_Process):
    def __init__(self, project, *arguments, **options):
        super().__init__(project, "worker", *arguments, **options)


class Daemon(_Process):
    def __init__(self, project, *arguments, listen="127.0.0.1:0", **options):
        super().__init__(project, "serve", "--listen", listen, *arguments, **options)

    @cached_property
    def url(self):
        return (self.events("started") or self.events("not_ready"))[0]["message"].split()[-1]

    @property
    def address(self):
        return self.url.removeprefix("http://")

    def wait_for_runs(self, more):
        wanted = len(self.events("run_ended")) + more
        wait_until(lambda: len(self.events("run_ended")) >= wanted, 30 + 2 * more)

    def get(self, path):
        return fetch(self.url + path)

    def standing(self, name="bot"):
        return json.loads(self.get(f"/api/v1/status?audit={name}")[1])["audits"][0]

    def metric(self, name, **labels):
        """The value of the one series with these labels, or None."""
        name, lines = f"auditor_{name}", self.get("/metrics")[1].splitlines(keepends=True)
        wanted = "".join(line for line in lines if line.startswith(name))
        values = [
            sample.value
            for family in text_string_to_metric_families(wanted)
            for sample in family.samples
            if sample.name == name and labels.items() <= sample.labels.items()
        ]
        assert len(values) <= 1
        return values[0] if values else None
