"""`auditor` in a process of its own, forked from one that has paid for the imports already."""

import multiprocessing
import os
import random
import signal
import sys
import threading
from contextlib import suppress
from unittest.mock import patch

from auditor.cli import main

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(["tests.preloaded"])


class Fork:
    """Is signalled and waited for like a `Popen`. Its output goes to the two files.

    `constants` gives new values to the product's, by their dotted names.
    """

    def __init__(self, arguments, folder, stdout, stderr, constants=()):
        self._outputs = stdout, stderr
        for path in self._outputs:
            path.write_text("")
        details = arguments, folder, dict(os.environ), self._outputs, random.random(), constants
        self._process = _CONTEXT.Process(target=_run, args=details)
        self._process.start()
        self.pid = self._process.pid

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.wait()

    def poll(self):
        return self._process.exitcode

    returncode = property(poll)

    def wait(self, timeout=None):
        self._process.join(timeout)
        assert self.returncode is not None, "gave up waiting"
        return self.returncode

    def communicate(self, timeout=None):
        self.wait(timeout)
        return tuple(path.read_text() for path in self._outputs)

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):  # It has ended, and the news is on its way.
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def _end_with_the_tests():
    """A test that hangs ends its process at once, and no fixture is left to end this one."""
    multiprocessing.parent_process().join()
    os._exit(1)


def _run(arguments, folder, environment, outputs, seed, constants):
    threading.Thread(target=_end_with_the_tests, daemon=True).start()
    for name, value in dict(constants).items():
        patch(name, value).start()
    random.seed(seed)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    for stream, path in zip((sys.stdout, sys.stderr), outputs, strict=True):
        with path.open("w") as file:
            os.dup2(file.fileno(), stream.fileno())
    main(arguments, prog_name="auditor")
