"""What the tests of every kind of target share."""

import asyncio
import json

from aiohttp import web

from tests.support import is_alive, numbered, wait_until

ONE = numbered(1)
AWKWARD = 'say "hi" \\ to\nme & {{expected}} ${HOME} {# x %41+é'
TOKEN = "s3cr3t/t0ken+value"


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
