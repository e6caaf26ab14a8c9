"""The program that calls a user's function, in a process that can be killed if it hangs.

It may run under the user's own interpreter, so it imports only the standard library. Calls come
on standard input, and outcomes leave on standard output, one line of JSON each. An outcome has a
`result`, or the `cause`, `detail` and `quote` of a failure. Other lines say that a call has
`begun`.
"""

from __future__ import annotations

import asyncio
import importlib
import inspect
import json
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any


class DaemonThreads:
    """A pool that grows as needed.

    A ThreadPoolExecutor would wait for a hung call at exit, and may queue another behind it.
    """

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


def failure(error: BaseException) -> dict[str, Any]:
    return {"cause": "exception", "detail": type(error).__name__, "quote": str(error)}


def to_json_value(value: Any) -> Any:
    """Convert a dataclass, a pydantic model or a numpy value to what JSON can hold."""
    for method in ("model_dump", "tolist"):
        if hasattr(value, method):
            return getattr(value, method)()
    if hasattr(value, "__dataclass_fields__"):
        return {name: getattr(value, name) for name in value.__dataclass_fields__}
    raise TypeError(f"return text, None or a dict, not a {type(value).__name__}")


def encode(outcome: dict[str, Any], max_bytes: int, **envelope: int) -> str:
    """Write an outcome as JSON. One that is too large, or can't be written, becomes a failure."""
    try:
        line = json.dumps({**envelope, **outcome}, default=to_json_value)
    except Exception as error:
        line = json.dumps({**envelope, **failure(error)})
    if len(line) <= max_bytes:
        return line
    detail = f"the result passed `max_reply_size`, {max_bytes:,} bytes"
    return json.dumps({**envelope, "cause": "too large", "detail": detail})


async def outcome_of(
    function: Callable[..., Any], call: dict[str, Any], submit: Callable[[Any], Future[Any]]
) -> dict[str, Any]:
    """Call a function, in a thread from `submit` if it is plain, and await an awaitable result."""

    def begin() -> dict[str, Any]:
        try:
            return {"result": function(*call["args"], **call["kwargs"])}
        except BaseException as error:  # Caught here, since a future can't carry StopIteration.
            return failure(error)

    is_async = inspect.iscoroutinefunction(function)
    outcome = begin() if is_async else await asyncio.wrap_future(submit(begin))
    try:
        if inspect.isawaitable(outcome.get("result")):
            return {"result": await outcome["result"]}
    except BaseException as error:
        return failure(error)
    return outcome


def main(name: str, folder: str, max_bytes: str) -> None:
    # The function gets no input, and what it prints goes to standard error.
    source, results = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(nowhere := os.open(os.devnull, os.O_RDWR), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    # A fork that kept the pipe open would hide this process's death from the auditor.
    os.register_at_fork(after_in_child=lambda: os.dup2(nowhere, results.fileno()))
    asyncio.set_event_loop(loop := asyncio.new_event_loop())
    threads = DaemonThreads()

    def send(call_id: int, outcome: dict[str, Any]) -> None:
        results.write(encode(outcome, int(max_bytes), id=call_id) + "\n")

    async def answer(call: dict[str, Any]) -> None:
        results.write(json.dumps({"begun": call["id"]}) + "\n")
        send(call["id"], await outcome_of(function, call, threads.submit))

    def listen() -> None:
        try:
            for line in source:
                asyncio.run_coroutine_threadsafe(answer(json.loads(line)), loop)
        finally:  # The auditor is gone, perhaps killed: take down what the function started, too.
            os.killpg(0, signal.SIGKILL)

    threading.Thread(target=listen, daemon=True).start()
    sys.path[0] = folder
    module, _, attributes = name.partition(":")
    try:
        function: Any = importlib.import_module(module)
        for attribute in attributes.split("."):
            function = getattr(function, attribute)
        if not callable(function):
            raise TypeError(f"{attributes} is not a function")
    except BaseException as error:
        send(0, failure(error))
    else:
        send(0, {"result": None})
    loop.run_forever()


if __name__ == "__main__":
    main(*sys.argv[1:])
