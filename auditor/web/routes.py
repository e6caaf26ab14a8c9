"""Lists the HTTP routes, and answers those that are open to all: they show no query or answer."""

import asyncio
import json
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

from aiohttp import web
from aiohttp.typedefs import Handler

from auditor.replay.status import Reading
from auditor.report.data import standing_data
from auditor.report.metrics import render_metrics
from auditor.web.acting import FormHandlers
from auditor.web.backend import Backend
from auditor.web.handlers import PageHandlers
from auditor.web.intake import intake_routes
from auditor.web.strays import not_found, without_slash
from auditor.web.visitors import Gate

_METRICS_TYPE = {"Content-Type": "text/plain; version=0.0.4; charset=utf-8"}


def _status_json(readings: Iterable[Reading], now: float) -> str:
    return json.dumps({"audits": [standing_data(each.standing(now)) for each in readings]})


def add_routes(app: web.Application, backend: Backend) -> None:
    app.add_routes(_routes(backend))
    app.middlewares.append(not_found)


def _routes(backend: Backend) -> list[web.RouteDef]:
    standings, gate = backend.standings, Gate(backend)
    pages, forms = PageHandlers(backend, gate), FormHandlers(backend, gate)
    # A thread of its own, as a database that hangs can hold all those of the shared pool.
    renderer = ThreadPoolExecutor(1, "metrics")

    async def alive(_: web.Request) -> web.Response:
        return web.Response(text="ok\n")

    async def ready(_: web.Request) -> web.Response:
        if backend.stopping.is_set():
            return web.Response(status=503, text="stopping\n")
        await standings.refresh()
        if not backend.health().database_up:
            return web.Response(status=503, text="the database can't be used\n")
        return web.Response(text="ok\n")

    async def metrics(_: web.Request) -> web.Response:
        await standings.refresh()
        body = await asyncio.get_running_loop().run_in_executor(
            renderer, render_metrics, standings.audits.values(), backend.health(), standings.now()
        )
        return web.Response(body=body, headers=_METRICS_TYPE)

    async def status(request: web.Request) -> web.Response:
        await standings.refresh(request.query.getall("audit", ()))
        audits = standings.audits
        names = request.query.getall("audit", list(audits))
        if not all(name in audits for name in names):
            return web.json_response({"error": "There is no such audit."}, status=404)
        readings = [audits[name].reading for name in dict.fromkeys(names)]
        return web.json_response(
            text=await asyncio.to_thread(_status_json, readings, standings.now())
        )

    def once_ready(handler: Handler) -> Handler:
        async def handle(request: web.Request) -> web.StreamResponse:
            if not backend.is_ready:
                return web.Response(status=503, text="waiting for the database\n")
            return await handler(request)

        return handle

    named = {
        "/audits/{name:[^/]+}": pages.audit,
        "/incidents/{key:[^/]+}": pages.incident,
        "/review/{name:[^/]+}": pages.review,
        "/activity/{name:[^/]+}": pages.activity,
    }
    needing_the_database: dict[str, Handler] = {
        "/readyz": ready,
        "/metrics": metrics,
        "/api/v1/status": status,
        "/": pages.guarded(pages.front),
        **{path: pages.guarded(page) for path, page in named.items()},
    }
    return [
        web.get("/healthz", alive),
        *intake_routes(backend),
        web.post("/act", forms.act),
        web.get("/sign-in", forms.sign_in),
        *(web.get(f"{path}/", without_slash) for path in named),
        *(web.get(path, once_ready(handler)) for path, handler in needing_the_database.items()),
    ]
