"""Asks a Python function, plain or async."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from auditor.clients.context import ClientContext
from auditor.clients.function import UserFunction, open_function
from auditor.clients.reading import ReplyReader
from auditor.model import Reply
from auditor.settings.function import function_name
from auditor.settings.targets import PythonSettings
from auditor.settings.template import Values, as_text, compile_tree, with_session


class PythonTarget:
    def __init__(
        self, settings: PythonSettings, context: ClientContext, function: UserFunction
    ) -> None:
        self._function = function
        self._name = function_name(settings.function)
        self._trace = context.trace
        self._uses_session = settings.uses_session()
        self._arguments = compile_tree(settings.templates(), context.secrets)
        self._reader = ReplyReader(settings)

    async def ask(self, values: Values) -> Reply:
        args, kwargs = self._arguments(with_session(values) if self._uses_session else values)
        if self._trace:
            self._trace("sent", f"{self._name} with {as_text(args[0] if args else kwargs)}")
        result = await self._function.call(args, kwargs)
        if self._trace:
            self._trace("received", as_text(result))
        if isinstance(result, dict | list):
            return self._reader.read(result, {})
        return Reply(None if result is None else as_text(result))


@asynccontextmanager
async def open_python(
    settings: PythonSettings, context: ClientContext
) -> AsyncIterator[PythonTarget]:
    async with open_function(settings, context, settings.max_reply_size) as function:
        yield PythonTarget(settings, context, function)
