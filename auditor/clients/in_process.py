"""Calls a function that was given to the Python API, plain or async, in this process."""

import asyncio
import json
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any

from auditor.clients.hosted import result_of
from auditor.clients.python_host import encode, outcome_of
from auditor.errors import AskError, Cause
from auditor.settings.function import FunctionSettings


class _DaemonThreads:
    """A pool that grows as needed. A ThreadPoolExecutor would wait for a hung call at exit."""

    def __init__(self) -> None:
        self._jobs: SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = SimpleQueue()
        self._idle = threading.Semaphore(0)

    def submit(self, job: Callable[[], Any]) -> Future[Any]:
        """Run a job, which must not raise."""
        if not self._idle.acquire(blocking=False):
            threading.Thread(target=self._work, name="auditor-function", daemon=True).start()
        future: Future[Any] = Future()
        future.set_running_or_notify_cancel()
        self._jobs.put((job, future))
        return future

    def close(self) -> None:
        self._jobs.put(None)

    def _work(self) -> None:
        for job, future in iter(self._jobs.get, None):
            result = job()
            self._idle.release()
            future.set_result(result)
        self.close()  # Passes the signal on to the next thread.


class InProcessFunction:
    """A function with the same limits, results and failures as a `HostedFunction`.

    A thread can't be killed, so a call that times out runs on, and no longer counts toward
    `concurrency`.
    """

    def __init__(
        self, function: Callable[..., Any], settings: FunctionSettings, max_result_bytes: int
    ) -> None:
        self._function = function
        self._timeout_s = settings.timeout
        self._max_result_bytes = max_result_bytes
        self._slots = asyncio.Semaphore(settings.concurrency)
        self._threads = _DaemonThreads()

    async def call(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        """Return the function's result, as JSON carries it. Raises AskError."""
        # The function gets a copy, so that it can't change the hold-out's rows.
        call = json.loads(json.dumps({"args": args, "kwargs": kwargs}))
        async with self._slots:
            # In a task of its own, a function that ignores cancellation can't hold up the run.
            task = asyncio.create_task(outcome_of(self._function, call, self._threads.submit))
            try:
                await asyncio.wait([task], timeout=self._timeout_s)
            finally:
                is_late = task.cancel()
        if is_late:
            raise AskError(Cause.TIMEOUT, f"no result within {self._timeout_s:g} s")
        return result_of(json.loads(encode(task.result(), self._max_result_bytes)))

    async def aclose(self) -> None:
        self._threads.close()
