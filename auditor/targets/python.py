"""A Python function, plain or async, called in a child process."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from auditor.model import Reply
from auditor.settings.targets import PythonSettings
from auditor.settings.template import Values, as_text, compile_tree, with_uuid
from auditor.targets.base import Surroundings
from auditor.targets.hosted import HostedFunction
from auditor.targets.reading import ReplyReader


class PythonTarget:
    def __init__(
        self, settings: PythonSettings, surroundings: Surroundings, hosted: HostedFunction
    ) -> None:
        self._hosted = hosted
        self._trace = surroundings.trace
        self._uses_uuid = settings.uses_uuid()
        self._arguments = compile_tree(settings.templates(), surroundings.secrets)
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
    settings: PythonSettings, surroundings: Surroundings
) -> AsyncIterator[PythonTarget]:
    hosted = HostedFunction(settings, surroundings.folder, settings.max_reply_size)
    target = PythonTarget(settings, surroundings, hosted)
    async with hosted.opened(surroundings.secrets):
        yield target
