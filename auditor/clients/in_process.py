"""Calls a function that was given to the Python API, plain or async, in this process."""

import asyncio
import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from auditor.clients.hosted import result_of
from auditor.clients.python_host import DaemonThreads, encode, outcome_of
from auditor.errors import AskError, Cause
from auditor.settings.function import FunctionSettings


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
        self._threads = DaemonThreads()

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
