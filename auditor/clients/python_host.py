"""The program that calls a user's function, in a process that can be killed if it hangs.

It may run under the user's own interpreter, so it imports only the standard library. Calls come
on standard input and results leave on standard output, one line of JSON each.
"""

from __future__ import annotations

import asyncio
import functools
import importlib
import inspect
import json
import os
import queue
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TextIO


def describe(error: BaseException) -> dict[str, str]:
    return {"cause": "exception", "detail": type(error).__name__, "quote": str(error)}


def plain(value: Any) -> Any:
    """The fields of a dataclass, a pydantic model or a numpy value."""
    for method in ("model_dump", "tolist"):
        if hasattr(value, method):
            return getattr(value, method)()
    if hasattr(value, "__dataclass_fields__"):
        return {name: getattr(value, name) for name in value.__dataclass_fields__}
    raise TypeError(f"return text, None or a dict, not a {type(value).__name__}")


def listen(source: TextIO, calls: queue.SimpleQueue[Any]) -> None:
    for line in source:
        calls.put(json.loads(line))
    # The auditor is gone, perhaps killed: take down whatever the function started, too.
    os.killpg(0, signal.SIGKILL)


def main(name: str, folder: str, concurrency: str, max_bytes: str) -> None:
    # The function gets no input, and what it prints goes to standard error.
    source, results = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    calls: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=listen, args=(source, calls), daemon=True).start()

    def send(message: dict[str, Any]) -> None:
        line = json.dumps(message, default=plain)
        if len(line) > int(max_bytes):
            detail = f"the result passed `max_reply_size`, {int(max_bytes):,} bytes"
            line = json.dumps({"id": message["id"], "cause": "too large", "detail": detail})
        results.write(line + "\n")

    loop = asyncio.new_event_loop()
    asyncio.set_event_loop(loop)
    sys.path[0] = folder
    module, _, attributes = name.partition(":")
    try:
        function: Any = importlib.import_module(module)
        for attribute in attributes.split("."):
            function = getattr(function, attribute)
        if not callable(function):
            raise TypeError(f"{attributes} is not a function")
    except BaseException as error:
        send({"id": 0, **describe(error)})
        calls.get()
    send({"id": 0, "result": None})
    threads = ThreadPoolExecutor(int(concurrency))

    async def answer(call: dict[str, Any]) -> None:
        try:
            bound = functools.partial(function, *call["args"], **call["kwargs"])
            result = await loop.run_in_executor(threads, bound)
            send(
                {
                    "id": call["id"],
                    "result": await result if inspect.isawaitable(result) else result,
                }
            )
        except BaseException as error:
            send({"id": call["id"], **describe(error)})

    def dispatch() -> None:
        while True:
            asyncio.run_coroutine_threadsafe(answer(calls.get()), loop)

    threading.Thread(target=dispatch, daemon=True).start()
    loop.run_forever()


if __name__ == "__main__":
    main(*sys.argv[1:])
