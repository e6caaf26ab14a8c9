"""The HTTP routes that are open to all. None shows a query or an answer."""

import asyncio
import time
from collections.abc import Callable

from aiohttp import web

from auditor.daemon.snapshot import Snapshot
from auditor.report.data import standing_data
from auditor.report.metrics import Health, render_metrics

_METRICS_TYPE = {"Content-Type": "text/plain; version=0.0.4; charset=utf-8"}


def routes(
    snapshot: Snapshot, health: Callable[[], Health], stopping: asyncio.Event
) -> list[web.RouteDef]:
    async def alive(_: web.Request) -> web.Response:
        return web.Response(text="ok\n")

    async def ready(_: web.Request) -> web.Response:
        if stopping.is_set():
            return web.Response(status=503, text="stopping\n")
        await snapshot.refresh()
        if not snapshot.database_up:
            return web.Response(status=503, text="the database can't be used\n")
        return web.Response(text="ok\n")

    async def metrics(_: web.Request) -> web.Response:
        await snapshot.refresh()
        audits = list(snapshot.audits.values())
        body = await asyncio.to_thread(render_metrics, audits, health(), time.time())
        return web.Response(body=body, headers=_METRICS_TYPE)

    async def status(request: web.Request) -> web.Response:
        await snapshot.refresh()
        audits = snapshot.audits
        names = request.query.getall("audit", list(audits))
        if not all(name in audits for name in names):
            return web.json_response({"error": "There is no such audit."}, status=404)
        standings = (audits[name][0].standing(time.time()) for name in dict.fromkeys(names))
        return web.json_response({"audits": [standing_data(each) for each in standings]})

    return [
        web.get("/healthz", alive),
        web.get("/readyz", ready),
        web.get("/metrics", metrics),
        web.get("/api/v1/status", status),
    ]
