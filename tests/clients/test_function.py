"""A user's function behaves the same in a child process and in this one."""

import asyncio
import gc
import os
import runpy
import signal
import subprocess
import sys
import textwrap
import threading
import time
from asyncio.subprocess import Process
from pathlib import Path

import pytest

from auditor.clients.context import ClientContext
from auditor.clients.function import open_function
from auditor.errors import AskError, Cause
from auditor.settings.secrets import Secrets
from auditor.settings.targets import PythonSettings
from auditor.targets import TARGETS
from tests.support import is_alive, wait_until

IMPORTS = "import asyncio, dataclasses, os, pathlib, time\n"


def settings_of(function, **keys):
    settings = PythonSettings(type="python", function="bot:ask", **keys)
    return settings.model_copy(update={"function": function})


@pytest.fixture
def context(tmp_path):
    return ClientContext(tmp_path, Secrets(tmp_path))


@pytest.fixture
def bot(tmp_path):
    def write(source):
        (path := tmp_path / "bot.py").write_text(IMPORTS + textwrap.dedent(source))
        return path

    return write


@pytest.fixture(params=["child", "in process"])
def ask(request, bot, context):
    """Asks each query in turn, and gives the replies and the errors."""

    def ask(source, *queries, **keys):
        path = bot(source)
        function = "bot:ask" if request.param == "child" else runpy.run_path(path)["ask"]

        async def one(target, query):
            try:
                return await target.ask({"query": query})
            except AskError as error:
                return error

        async def work():
            async with TARGETS["python"](settings_of(function, **keys), context) as target:
                return [await one(target, query) for query in queries]

        return asyncio.run(work())

    return ask


@pytest.mark.parametrize(
    ("source", "keys", "answer"),
    [
        ("ask = str.upper", {}, "Q"),
        ("async def ask(query): return query", {}, "q"),
        ("ask = lambda query: asyncio.sleep(0, query)", {}, "q"),
        ("ask = lambda query: None", {}, None),
        ("ask = lambda query: 7", {}, "7"),
        ("ask = lambda query: {'answer': query}", {}, "q"),
        ("ask = lambda query: ('a', query)", {"answer": "[1]"}, "q"),
        ("ask = dataclasses.make_dataclass('Result', ['answer'])", {}, "q"),
        (
            "import pydantic\nask = lambda q: pydantic.create_model('M', answer=str)(answer=q)",
            {},
            "q",
        ),
        ("ask = lambda *, a, n: a * n", {"arguments": {"a": "{{query}}", "n": 2}}, "qq"),
    ],
)
def test_what_a_function_returns_is_read_as_a_reply(ask, source, keys, answer):
    assert ask(source, "q", **keys)[0].answer == answer


@pytest.mark.parametrize("kind", ["def", "async def"])
@pytest.mark.parametrize(
    ("line", "summary", "quote"),
    [
        ("raise KeyError('k')", "exception: KeyError", "'k'"),
        ("raise SystemExit(3)", "exception: SystemExit", "3"),
        ("raise TimeoutError('its own')", "exception: TimeoutError", "its own"),
        ("raise asyncio.CancelledError", "exception: CancelledError", ""),
        ("return {1}", "exception: TypeError", "return text, None or a dict, not a set"),
        ("return 'x' * 2000", "too large: the result passed `max_reply_size`, 1,000 bytes", ""),
    ],
)
def test_a_failure_has_its_cause_detail_and_quote(ask, kind, line, summary, quote):
    (error,) = ask(f"{kind} ask(query): {line}", "q", max_reply_size="1000B")
    assert (error.summary, error.quote) == (summary, quote)


def test_an_exhausted_iterator_is_an_exception_and_no_timeout(ask):
    (error,) = ask("ask = lambda query: next(iter([]))", "q", timeout="5s")
    assert error.summary == "exception: StopIteration"


@pytest.mark.parametrize(
    "source", ["ask = lambda seconds: time.sleep(seconds)", "ask = asyncio.sleep"]
)
def test_a_call_that_hangs_times_out_and_holds_up_no_other(ask, source):
    late, prompt = ask(source, 20, 0, timeout="500ms", concurrency=1)
    assert (late.cause, prompt.answer) == (Cause.TIMEOUT, None)


def test_a_function_cannot_change_the_query(ask):
    query = [{"role": "user"}]
    ask("ask = lambda query: query[0].clear()", query)
    assert query == [{"role": "user"}]


def test_calls_one_at_a_time_share_a_thread(ask):
    source = "import threading\nask = lambda query: threading.get_native_id()"
    assert len({reply.answer for reply in ask(source, *"abcdef", concurrency=1)}) == 1


def test_a_callable_runs_concurrency_at_once_and_its_threads_end(context, run):
    together, running, most, threads = threading.Barrier(3), set(), [], set()

    def ask(number):
        running.add(number)
        threads.add(threading.current_thread())
        together.wait(10)
        time.sleep(0.1)
        most.append(len(running))
        running.remove(number)
        return number

    async def work():
        # The last calls wait longer than this for their turn.
        settings = settings_of(ask, concurrency=3, timeout="600ms")
        async with open_function(settings, context) as function:
            return await asyncio.gather(*(function.call([n], {}) for n in range(24)))

    assert (run(work()), max(most)) == (list(range(24)), 3)
    wait_until(lambda: not any(thread.is_alive() for thread in threads), 5)


def test_a_callable_that_hangs_does_not_block_exit():
    program = """
        import asyncio, time
        from auditor.clients.function import open_function
        from auditor.settings.function import FunctionSettings

        async def work():
            settings = FunctionSettings.model_construct(function=time.sleep, timeout=0.1)
            async with open_function(settings, None) as function:
                print(*await asyncio.gather(function.call([600], {}), return_exceptions=True))

        asyncio.run(work())
    """
    command = [sys.executable, "-c", textwrap.dedent(program)]
    ended = subprocess.run(command, capture_output=True, cwd=Path(__file__).parents[2], timeout=60)
    assert (ended.stdout, ended.stderr) == (b"timeout: no result within 0.1 s\n", b"")


@pytest.mark.parametrize("noticed_s", [None, 0.1], ids=["just now", "a while ago"])
@pytest.mark.parametrize("setup", ["", "if not os.fork(): time.sleep(60)"], ids=["alone", "forked"])
def test_a_child_that_died_while_idle_costs_no_call(bot, context, run, setup, noticed_s):
    bot(f"{setup}\nask = os.getpid")

    async def work():
        async with open_function(settings_of("bot:ask", timeout="5s"), context) as function:
            os.kill(first := await function.call([], {}), signal.SIGKILL)
            if noticed_s:
                await asyncio.sleep(noticed_s)
            return first, await function.call([], {})

    first, second = run(work())
    assert first != second
    assert not is_alive(second)


def test_a_call_that_crashes_is_made_once_and_dead_children_are_forgotten(bot, context, tmp_path):
    bot("""
        def ask():
            with open("calls", "a") as file:
                file.write(".")
            os._exit(7)
    """)

    def processes():
        gc.collect()
        return sum(type(each) is Process for each in gc.get_objects())

    async def work():
        before = processes()
        async with open_function(settings_of("bot:ask"), context) as function:
            for _ in range(6):
                with pytest.raises(AskError, match="crashed"):
                    await function.call([], {})
            return processes() - before

    assert asyncio.run(work()) <= 2
    assert (tmp_path / "calls").read_text() == "." * 6


def test_a_restart_that_is_cancelled_leaves_no_half_ready_child(bot, context):
    bot("time.sleep(1)\nask = lambda status: status and os._exit(status)")

    async def work():
        async with open_function(settings_of("bot:ask", timeout="400ms"), context) as function:
            with pytest.raises(AskError, match="crashed"):
                await function.call([1], {})
            with pytest.raises(TimeoutError):
                await asyncio.wait_for(function.call([0], {}), 0.1)
            return await function.call([0], {})

    assert asyncio.run(work()) == 0
