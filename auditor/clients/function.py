"""Opens a user's Python function, for a target or a judge, and reads what it returns."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractAsyncContextManager, aclosing
from typing import Any, Protocol

from auditor.clients.context import ClientContext
from auditor.clients.hosted import HostedFunction
from auditor.clients.in_process import InProcessFunction
from auditor.clients.reading import ReplyReader
from auditor.files import MIB
from auditor.model import Reply
from auditor.settings.function import FunctionSettings
from auditor.settings.template import as_text


class UserFunction(Protocol):
    async def call(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        """Return the result, with dataclasses and pydantic models as dicts. Raises AskError."""

    def is_outdated(self) -> bool:
        """Tell whether the function's code has been edited since it was loaded."""


def open_function(
    settings: FunctionSettings, context: ClientContext, max_result_bytes: int = 8 * MIB
) -> AbstractAsyncContextManager[UserFunction]:
    """Open a callable in this process, or a `module:function` in a child process."""
    function: Any = settings.function
    if callable(function):
        return aclosing(InProcessFunction(function, settings, max_result_bytes))
    return HostedFunction(settings, context.folder, max_result_bytes).opened(context.secrets)


def read_result(result: Any, reader: ReplyReader) -> Reply:
    """Turn what `UserFunction.call` returned into a reply. None means declining to answer."""
    if isinstance(result, dict | list):
        return reader.read(result, {})
    return Reply(None if result is None else as_text(result))
