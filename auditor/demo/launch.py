"""Starts the FAQ service on a free loopback port, with a config that audits it."""

import asyncio
import os
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from aiohttp import web

from auditor.demo.running import SERVICE_URL
from auditor.demo.sending import send_traffic
from auditor.demo.service import ASK, create_app
from auditor.settings.address import Address
from auditor.settings.config import Config, load_config

INDEX_PATH = "/demo/index"
CONFIG_PATH = Path(__file__).with_name("auditor.yaml")
_TOKEN = "AUDITOR_DEMO_TOKEN"


@asynccontextmanager
async def running_demo(
    front: web.Application | None = None, config: str = CONFIG_PATH.name
) -> AsyncIterator[Config]:
    """Serve the demo on loopback and yield its config. `front` gets the route to swap its index."""
    service = create_app()
    if front is not None:
        front.router.add_put(INDEX_PATH, next(iter(service.router["index"])).handler)
        front[ASK] = service[ASK]
        os.environ[_TOKEN] = os.environ.get(_TOKEN, "").strip() or secrets.token_hex()
    runner = web.AppRunner(service, access_log=None)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        os.environ[SERVICE_URL] = f"http://127.0.0.1:{runner.addresses[0][1]}"
        yield load_config(CONFIG_PATH.with_name(config))
    finally:
        await runner.cleanup()


def start_customers(
    front: web.Application, daemon: Address, stop: asyncio.Event
) -> asyncio.Task[None]:
    """Send live traffic to the daemon whose app was the `front` of `running_demo`."""
    return asyncio.create_task(send_traffic(front[ASK], daemon, os.environ[_TOKEN], stop))
