"""The HTTP routes that are open to all. None shows a query or an answer."""

import asyncio
import json
import time
from collections.abc import Callable, Iterable

from aiohttp import web

from auditor.daemon.snapshot import Snapshot
from auditor.replay.status import Reading
from auditor.report.data import standing_data
from auditor.report.metrics import Health, render_metrics

_METRICS_TYPE = {"Content-Type": "text/plain; version=0.0.4; charset=utf-8"}


def _status_json(readings: Iterable[Reading], now: float) -> str:
    return json.dumps({"audits": [standing_data(each.standing(now)) for each in readings]})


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
        # It only joins what is rendered, which takes less than a busy loop's wait for a thread.
        body = render_metrics(snapshot.audits.values(), health(), time.time())
        return web.Response(body=body, headers=_METRICS_TYPE)

    async def status(request: web.Request) -> web.Response:
        await snapshot.refresh(request.query.getall("audit", ()))
        audits = snapshot.audits
        names = request.query.getall("audit", list(audits))
        if not all(name in audits for name in names):
            return web.json_response({"error": "There is no such audit."}, status=404)
        readings = [audits[name][0] for name in dict.fromkeys(names)]
        return web.json_response(text=await asyncio.to_thread(_status_json, readings, time.time()))

    return [
        web.get("/healthz", alive),
        web.get("/readyz", ready),
        web.get("/metrics", metrics),
        web.get("/api/v1/status", status),
    ]
