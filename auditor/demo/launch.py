"""Starts the FAQ service on a free loopback port, with a config that audits it."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from aiohttp import web

from auditor.demo.service import create_app
from auditor.settings.config import Config, load_config

INDEX_PATH = "/demo/index"
CONFIG_PATH = Path(__file__).with_name("auditor.yaml")


@asynccontextmanager
async def running_demo(
    front: web.Application | None = None, config: str = CONFIG_PATH.name
) -> AsyncIterator[Config]:
    """Serve the demo on loopback and yield its config. `front` gets the route to swap its index."""
    service = create_app()
    if front is not None:
        front.router.add_put(INDEX_PATH, next(iter(service.router["index"])).handler)
    runner = web.AppRunner(service, access_log=None)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        os.environ["AUDITOR_DEMO_URL"] = f"http://127.0.0.1:{runner.addresses[0][1]}"
        yield load_config(CONFIG_PATH.with_name(config))
    finally:
        await runner.cleanup()
