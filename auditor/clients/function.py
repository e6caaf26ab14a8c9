"""Opens a user's Python function, for a target or a judge."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractAsyncContextManager, aclosing
from typing import Any, Protocol

from auditor.clients.context import ClientContext
from auditor.clients.hosted import HostedFunction
from auditor.clients.in_process import InProcessFunction
from auditor.files import MIB
from auditor.settings.function import FunctionSettings


class UserFunction(Protocol):
    async def call(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        """Return the result, with dataclasses and pydantic models as dicts. Raises AskError."""


def open_function(
    settings: FunctionSettings, context: ClientContext, max_result_bytes: int = 8 * MIB
) -> AbstractAsyncContextManager[UserFunction]:
    """Open a callable in this process, or a `module:function` in a child process."""
    function: Any = settings.function
    if callable(function):
        return aclosing(InProcessFunction(function, settings, max_result_bytes))
    return HostedFunction(settings, context.folder, max_result_bytes).opened(context.secrets)
