"""Sends what the demo's customers were told, and their thumbs, to the daemon over HTTP."""

import asyncio
import random
import time
from collections.abc import Sequence
from contextlib import suppress

import aiohttp

from auditor.demo.customers import visit
from auditor.demo.service import Ask, Json
from auditor.settings.address import Address
from auditor.waiting import wait

AUDIT = "customers"
SESSIONS_PER_S = 30
_WILDCARDS = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def audit_url(daemon: Address) -> str:
    """Return where this machine reaches the live audit of a daemon that listens at an address."""
    reachable = daemon._replace(host=_WILDCARDS.get(daemon.host, daemon.host))
    return f"http://{reachable}/api/v1/audits/{AUDIT}"


async def send_traffic(ask: Ask, daemon: Address, token: str, stop: asyncio.Event) -> None:
    """Send a batch of answers each second, and their thumbs a second later, until `stop` is set."""
    chance, thumbs = random.Random(), list[Json]()
    headers = {"Authorization": f"Bearer {token}"}
    async with aiohttp.ClientSession(headers=headers) as session:

        async def post(route: str, records: Sequence[Json]) -> None:
            # The daemon logs what it refuses, and the demo can spare a batch.
            with suppress(aiohttp.ClientError, TimeoutError):
                if records and not stop.is_set():
                    async with session.post(f"{audit_url(daemon)}/{route}", json=records) as reply:
                        await reply.read()

        while not stop.is_set():
            next_at = time.monotonic() + 1
            exchanges = [each for _ in range(SESSIONS_PER_S) for each in visit(ask, chance)]
            await post("answers", [each.answer for each in exchanges])
            await post("feedback", thumbs)
            thumbs = [each.feedback for each in exchanges if each.feedback]
            # On a slow machine it sends less, and leaves the daemon time for its runs.
            await wait(stop, max(0.5, next_at - time.monotonic()))
