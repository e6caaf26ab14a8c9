"""Answers the requests that bring live traffic. A 2xx means that it is in the database."""

import asyncio
import json
import logging
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any, Literal

from aiohttp import HttpVersion11, web

from auditor.errors import InputError, StoreError
from auditor.ingest.bodies import parse_json
from auditor.ingest.intake import Intake
from auditor.ingest.json_records import read_answers, read_feedback
from auditor.ingest.records import Refused, TooLargeError
from auditor.printable import one_line
from auditor.web.access import Refusal, sender_refusal
from auditor.web.backend import Backend
from auditor.web.bodies import Bodies, OverloadError
from auditor.web.listing import NotFoundError

Handler = Callable[[web.Request], Awaitable[web.Response]]

_ANSWER_WITHIN_S = 45
_RETRY_AFTER = {"Retry-After": "2"}
_WARN_EVERY_S = 300
_JSON, _PROTOBUF = "application/json", "application/x-protobuf"
_NOT_READY = Refusal(503, "The daemon is starting or stopping. Send it again.")
_DATABASE_AWAY = Refusal(503, "The database can't be written just now. Send it again.")
# A sender gives up on a 500, and may have better luck with another replica.
_BUG = Refusal(503, "An internal error stopped this request. The daemon's log says where.")
_log = logging.getLogger("auditor")


class IntakeHandlers:
    def __init__(self, backend: Backend) -> None:
        self._backend, self._bodies = backend, Bodies()
        self._warned_at: dict[object, float] = {}

    def guarded(self, handler: Handler) -> Handler:
        async def handle(request: web.Request) -> web.Response:
            result: web.Response | Refusal = _BUG
            with self._backend.contained("taking in traffic"):
                result = await self._try(handler, request)
            if not isinstance(result, Refusal):
                return result
            self._warn(result.status, f"a request got {result.status}: {result.sentence}")
            return _refusing(request, result)

        return handle

    async def _try(self, handler: Handler, request: web.Request) -> web.Response | Refusal:
        backend, old_http = self._backend, request.version < HttpVersion11
        if no := sender_refusal(
            backend.config(), backend.bound, request.headers, old_http=old_http
        ):
            return no
        if not backend.has_database or backend.stopping.is_set():
            return _NOT_READY
        try:
            async with asyncio.timeout(_ANSWER_WITHIN_S):
                return await handler(request)
        except InputError as error:
            statuses = {TooLargeError: 413, NotFoundError: 404}
            return Refusal(statuses.get(type(error), 400), error.summary)
        except OverloadError as error:
            return Refusal(429, error.summary)
        except (StoreError, TimeoutError):
            return _DATABASE_AWAY

    async def answers(self, request: web.Request) -> web.Response:
        """Take answers for a live audit, as JSON records."""
        intake = self._named(request)
        by = intake.audit.settings.sliced_by
        reading = self._bodies.parsed(request, lambda body: read_answers(parse_json(body), by))
        async with reading as (answers, refused):
            new = await intake.take_answers(answers, refused=len(refused))
            if feedback := [each.feedback for each in answers if each.feedback]:
                await intake.take_feedback(feedback)
        return self._taken(len(answers), refused, duplicates=len(answers) - new)

    async def feedback(self, request: web.Request) -> web.Response:
        """Take feedback on a live audit's answers, as JSON records."""
        intake = self._named(request)
        reading = self._bodies.parsed(request, lambda body: read_feedback(parse_json(body)))
        async with reading as (feedback, refused):
            await intake.take_feedback(feedback, refused=len(refused))
        return self._taken(len(feedback), refused)

    async def traces(self, request: web.Request) -> web.Response:
        """Take spans by OTLP/HTTP, as protobuf or JSON."""
        return await self._otlp("traces", request)

    async def logs(self, request: web.Request) -> web.Response:
        """Take events by OTLP/HTTP, as protobuf or JSON."""
        return await self._otlp("logs", request)

    async def _otlp(self, signal: Literal["traces", "logs"], request: web.Request) -> web.Response:
        from auditor.ingest import otlp, traces  # Protobuf takes memory that JSON has no need of.

        intakes, is_json = self._all(), request.content_type == _JSON
        columns = {by for each in intakes.values() for by in each.audit.settings.sliced_by}
        read = otlp.read_traces if signal == "traces" else otlp.read_logs

        def parse(body: bytes) -> dict[tuple[str, ...], otlp.Batch]:
            return {
                names: read(body, is_json=is_json, columns=columns, feedback_names=names)
                for names in {*map(_feedback_names, intakes.values())}
            }

        async with self._bodies.parsed(request, parse) as batches:
            pieces, feedback, refused = next(iter(batches.values()))
            services = [*(p.service for p in pieces if p.is_telling), *(s for s, _ in feedback)]
            takers = {each: _takers(intakes, each) for each in {*services}}
            for name, intake in intakes.items():
                pieces, feedback, _ = batches[_feedback_names(intake)]
                await traces.take_pieces(
                    intake, [p for p in pieces if name in _takers(intakes, p.service)]
                )
                if own := [each for s, each in feedback if name in _takers(intakes, s)]:
                    await intake.take_feedback(own)
        problems = [f"record {at}: {problem}." for at, problem in refused[:3]]
        if strays := [each for each in services if not takers[each]]:
            service = one_line(strays[0], 100)
            problems.append(f"No audit takes the service `{service}`. Name it in `live.service`.")
        if problems:
            self._warn("partly", f"a request was taken in part: {problems[-1]}")
        body = otlp.reply(signal, len(refused) + len(strays), " ".join(problems), is_json=is_json)
        return web.Response(body=body, content_type=_JSON if is_json else _PROTOBUF)

    async def scores(self, request: web.Request) -> web.Response:
        """Take Langfuse's scores as feedback. Its other events are refused."""
        from auditor.ingest.otlp import read_scores

        # A score names no service, so each live audit gets it, and one finds its answer.
        by_names = defaultdict(list)
        for intake in self._all().values():
            by_names[_feedback_names(intake)].append(intake)

        def parse(body: bytes) -> list[Any]:
            return [read_scores(body, feedback_names=names) for names in by_names]

        async with self._bodies.parsed(request, parse) as read:
            for intakes, (feedback, refused, _) in zip(by_names.values(), read, strict=True):
                for intake in intakes if feedback or refused else ():
                    await intake.take_feedback(feedback, refused=len(refused))
        feedback, refused, reply = read[0]
        if refused:
            self._warn("partly", f"a score was refused: {refused[0].problem}")
        if "errors" in reply:
            return web.json_response(reply, status=207)
        if refused and not feedback:
            raise InputError(refused[0].problem)
        return web.json_response(reply)

    async def langfuse_project(self, _: web.Request) -> web.Response:
        """Answer the check of its keys with which a service that uses Langfuse may start."""
        named = {"id": "auditor", "name": "auditor"}
        return web.json_response({"data": [named | {"organization": named, "metadata": {}}]})

    def _named(self, request: web.Request) -> Intake:
        if intake := self._backend.intakes().get(request.match_info["name"]):
            return intake
        raise NotFoundError("There is no live audit of this name. Check it against the config.")

    def _all(self) -> Mapping[str, Intake]:
        if intakes := self._backend.intakes():
            return intakes
        raise NotFoundError("No audit takes live traffic. `auditor init --live` writes one.")

    def _taken(self, accepted: int, refused: Sequence[Refused], **more: int) -> web.Response:
        if refused:
            self._warn("partly", f"a record was refused: {refused[0].problem}")
        each_refused = [{"index": at, "error": problem} for at, problem in refused]
        reply = {"accepted": accepted, **more, "refused": each_refused}
        # A sender that looks only at the status must not think that all is well.
        status = 400 if refused and not accepted else 200
        return web.Response(status=status, text=json.dumps(reply), content_type=_JSON)

    def _warn(self, kind: object, message: str) -> None:
        """Log a refusal, as few senders show theirs. Those of the same kind then wait a while."""
        if time.monotonic() - self._warned_at.get(kind, -_WARN_EVERY_S) >= _WARN_EVERY_S:
            self._warned_at[kind] = time.monotonic()
            _log.warning("%s", message, extra={"fields": {"event": "traffic_refused"}})


def _feedback_names(intake: Intake) -> tuple[str, ...]:
    return tuple(intake.audit.settings.live.feedback_names)


def _takers(intakes: Mapping[str, Intake], service: str) -> list[str]:
    """Name the audits that take a service's traces. One that names none takes what is left."""
    services = {name: each.audit.settings.live.service for name, each in intakes.items()}
    if named := [name for name, own in services.items() if own == service]:
        return named
    unnamed = [name for name, own in services.items() if own is None]
    return unnamed if len(unnamed) == 1 else [name for name in unnamed if name == service]


def _refusing(request: web.Request, refusal: Refusal) -> web.Response:
    status, sentence = refusal
    headers = _RETRY_AFTER if status in (429, 503) else {}
    if status == 401:
        headers = {"WWW-Authenticate": 'Bearer realm="auditor ingest"'}
    if not request.path.endswith(("/v1/traces", "/v1/logs")):
        return web.json_response({"error": sentence}, status=status, headers=headers)
    from auditor.ingest.otlp import error_reply

    is_json = request.content_type == _JSON
    body, kind = error_reply(sentence, is_json=is_json), _JSON if is_json else _PROTOBUF
    return web.Response(status=status, body=body, content_type=kind, headers=headers)
