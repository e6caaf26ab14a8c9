"""What the tests of every kind of target share."""

import asyncio
import json
from pathlib import Path

from aiohttp import web
from pydantic import TypeAdapter

from auditor.clients.context import ClientContext
from auditor.judges import JUDGES
from auditor.judges.judging import judge_observation
from auditor.replay.asking import ask
from auditor.settings.secrets import Secrets
from auditor.settings.targets import TargetSettings
from auditor.targets import TARGETS
from tests.judging import query_for, settings_for
from tests.support import Seen, Server, is_alive, numbered, wait_until

ONE = numbered(1)
AWKWARD = 'say "hi" \\ to\nme & {{expected}} ${HOME} {# x %41+é'
TOKEN = "s3cr3t/t0ken+value"


_SETTINGS = TypeAdapter(TargetSettings)


class FormServer(Server):
    """Takes any body: a form is seen as a list of its fields, and anything else as JSON or text."""

    async def _handle(self, request):
        if request.content_type == "application/json":
            return await super()._handle(request)
        body = list((await request.post()).items()) or await request.text()
        self.seen.append(seen := Seen(request, body))
        result = self.reply(seen)
        return result if isinstance(result, web.StreamResponse) else web.json_response(result)


def outcome(server, query="q", **target):
    """The reply to one query whose reference is `fact 0`, and its result. It needs no project."""
    settings = _SETTINGS.validate_python({"type": "http", "url": server.url, "retries": 0} | target)
    context = ClientContext(Path(), Secrets(Path()))

    async def once():
        async with (
            TARGETS[settings.type](settings, context) as opened,
            JUDGES["match"](settings_for("match"), context) as judge,
        ):
            seen = await ask(opened, query_for("fact 0")._replace(values={"query": query}))
            return seen.reply, await judge_observation(judge, seen)

    return asyncio.run(once())


def settings_of(**target):
    return _SETTINGS.validate_python(target)


def observed(server, query=None, meter=None, trace=None, **target):
    """What is observed of one row, which nothing judges. A local target needs no server."""
    web = {"type": "http", "url": server.url, "retries": 0} if server else {}
    settings = settings_of(**web | target)
    context = ClientContext(Path(), Secrets(Path()), trace, meter)

    async def once():
        async with TARGETS[settings.type](settings, context) as opened:
            return await ask(opened, query or row("q"), meter)

    return asyncio.run(once())


def row(text, expected_tools=None, **values):
    values = {"query": text, **values}
    return query_for("fact 0", text=text)._replace(values=values, expected_tools=expected_tools)


def everything_written(project):
    commands = ["coverage", "coverage --json", "status", "export bot", "probe bot", "check"]
    written = "".join(project.run(*command.split()).output for command in commands)
    return written + "".join(
        path.read_text("latin-1") for path in project.folder.glob("auditor.db*")
    )


def wait_for_the_end_of(folder):
    pids = (folder / "pids").read_text().split()
    assert pids
    wait_until(lambda: not any(map(is_alive, pids)), 5)


def sse(*events):
    """An event is its data, or a name and its data."""
    text = ""
    for event in events:
        name, data = event if isinstance(event, tuple) else ("", event)
        text += f"event: {name}\n" if name else ""
        text += f"data: {data if isinstance(data, str) else json.dumps(data)}\n\n"
    return text


def streaming(text, *, then="end"):
    """A reply that sends this, and then does `end`, `hang` or `break`."""

    async def reply(seen):
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(seen.request)
        await response.write(text.encode())
        if then != "end":
            await asyncio.sleep(60 if then == "hang" else 0.1)
            seen.request.transport.close()
        return response

    return reply


async def drip(seen, piece, pause_s):
    response = web.StreamResponse()
    await response.prepare(seen.request)
    while True:
        await response.write(piece)
        await asyncio.sleep(pause_s)
