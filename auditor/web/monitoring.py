"""Answers the routes that programs poll. They show no query and no answer."""

import asyncio
import json
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

from aiohttp import web

from auditor.replay.status import Reading
from auditor.report.data import standing_data
from auditor.report.metrics import render_metrics
from auditor.web.backend import Backend

_METRICS_TYPE = {"Content-Type": "text/plain; version=0.0.4; charset=utf-8"}


class MonitorHandlers:
    def __init__(self, backend: Backend) -> None:
        self._backend, self._standings = backend, backend.standings
        # A thread of its own, as a database that hangs can hold all those of the shared pool.
        self._renderer = ThreadPoolExecutor(1, "metrics")

    async def alive(self, _: web.Request) -> web.Response:
        """Give 200 for as long as the process answers."""
        return web.Response(text="ok\n")

    async def ready(self, _: web.Request) -> web.Response:
        """Give 200, or 503 while the database can't be used or the daemon is stopping."""
        if self._backend.stopping.is_set():
            return web.Response(status=503, text="stopping\n")
        await self._standings.refresh()
        if not self._backend.health().database_up:
            return web.Response(status=503, text="the database can't be used\n")
        return web.Response(text="ok\n")

    async def metrics(self, _: web.Request) -> web.Response:
        """Give the Prometheus metrics."""
        standings = self._standings
        await standings.refresh()
        figures = standings.audits.values(), self._backend.health(), standings.now()
        loop = asyncio.get_running_loop()
        body = await loop.run_in_executor(self._renderer, render_metrics, *figures)
        return web.Response(body=body, headers=_METRICS_TYPE)

    async def status(self, request: web.Request) -> web.Response:
        """Give what `status --json` prints. Each `?audit=NAME` picks one, or gets 404."""
        standings = self._standings
        await standings.refresh(request.query.getall("audit", ()))
        audits = standings.audits
        names = request.query.getall("audit", list(audits))
        if not all(name in audits for name in names):
            return web.json_response({"error": "There is no such audit."}, status=404)
        readings = [audits[name].reading for name in dict.fromkeys(names)]
        return web.json_response(
            text=await asyncio.to_thread(_status_json, readings, standings.now())
        )


def _status_json(readings: Iterable[Reading], now: float) -> str:
    return json.dumps({"audits": [standing_data(each.standing(now)) for each in readings]})
