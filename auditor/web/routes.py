"""Lists the HTTP routes by who may use them. Each handler's docstring is its reference."""

from collections.abc import Callable
from functools import partial
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler

from auditor.web.acting import FormHandlers
from auditor.web.backend import Backend
from auditor.web.handlers import PageHandlers
from auditor.web.intake import IntakeHandlers
from auditor.web.monitoring import MonitorHandlers
from auditor.web.strays import not_found, without_slash
from auditor.web.visitors import Gate

Routes = dict[str, Callable[..., Any]]
"""Handlers by their HTTP method and path."""

FOR_ANYONE: Routes = {
    "GET /healthz": MonitorHandlers.alive,
    "GET /readyz": MonitorHandlers.ready,
    "GET /metrics": MonitorHandlers.metrics,
    "GET /api/v1/status": MonitorHandlers.status,
}
FOR_READERS: Routes = {
    "GET /": PageHandlers.front,
    "GET /audits/{name:[^/]+}": PageHandlers.audit,
    "GET /incidents/{key:[^/]+}": PageHandlers.incident,
    "GET /review/{name:[^/]+}": PageHandlers.review,
    "GET /activity/{name:[^/]+}": PageHandlers.activity,
}
FOR_WRITERS: Routes = {"POST /act": FormHandlers.act, "GET /sign-in": FormHandlers.sign_in}
FOR_SENDERS: Routes = {
    "POST /api/v1/audits/{name}/answers": IntakeHandlers.answers,
    "POST /api/v1/audits/{name}/feedback": IntakeHandlers.feedback,
    "POST /v1/traces": IntakeHandlers.traces,
    "POST /v1/logs": IntakeHandlers.logs,
    # Those that Langfuse's clients use.
    "POST /api/public/otel/v1/traces": IntakeHandlers.traces,
    "POST /api/public/scores": IntakeHandlers.scores,
    "POST /api/public/ingestion": IntakeHandlers.scores,
    "GET /api/public/projects": IntakeHandlers.langfuse_project,
}


def add_routes(app: web.Application, backend: Backend) -> None:
    gate = Gate(backend)
    monitor, pages = MonitorHandlers(backend), PageHandlers(backend, gate)
    forms, intake = FormHandlers(backend, gate), IntakeHandlers(backend)

    def add(route: str, handler: Handler) -> None:
        method, path = route.split()
        app.add_routes([web.route(method, path, handler)])

    def once_ready(handler: Handler) -> Handler:
        async def handle(request: web.Request) -> web.StreamResponse:
            if not backend.is_ready:
                return web.Response(status=503, text="waiting for the database\n")
            return await handler(request)

        return handle

    for route, function in FOR_ANYONE.items():
        handler = partial(function, monitor)
        add(route, handler if function is MonitorHandlers.alive else once_ready(handler))
    for route, function in FOR_READERS.items():
        add(route, once_ready(pages.guarded(partial(function, pages))))
        if not route.endswith("/"):
            add(f"{route}/", without_slash)
    for route, function in FOR_WRITERS.items():
        add(route, partial(function, forms))  # Each checks its own visitor.
    for route, function in FOR_SENDERS.items():
        add(route, intake.guarded(partial(function, intake)))
    app.middlewares.append(not_found)
