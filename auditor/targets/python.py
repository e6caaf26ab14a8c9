"""A Python function, plain or async, called in a child process."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from auditor.clients.context import ClientContext
from auditor.clients.hosted import HostedFunction
from auditor.clients.reading import ReplyReader
from auditor.model import Reply
from auditor.settings.targets import PythonSettings
from auditor.settings.template import Values, as_text, compile_tree, with_uuid


class PythonTarget:
    def __init__(
        self, settings: PythonSettings, context: ClientContext, hosted: HostedFunction
    ) -> None:
        self._hosted = hosted
        self._trace = context.trace
        self._uses_uuid = settings.uses_uuid()
        self._arguments = compile_tree(settings.templates(), context.secrets)
        self._reader = ReplyReader(settings)

    async def ask(self, values: Values) -> Reply:
        args, kwargs = self._arguments(with_uuid(values) if self._uses_uuid else values)
        if self._trace:
            self._trace(
                "sent", f"{self._hosted.settings.function} with {as_text(kwargs or args[0])}"
            )
        result = await self._hosted.call(args, kwargs)
        if self._trace:
            self._trace("received", as_text(result))
        if isinstance(result, dict | list):
            return self._reader.read(result, {})
        return Reply(None if result is None else as_text(result))


@asynccontextmanager
async def open_python(
    settings: PythonSettings, context: ClientContext
) -> AsyncIterator[PythonTarget]:
    hosted = HostedFunction(settings, context.folder, settings.max_reply_size)
    target = PythonTarget(settings, context, hosted)
    async with hosted.opened(context.secrets):
        yield target
