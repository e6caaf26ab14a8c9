"""The settings of a user's Python function, as a target or as a judge."""

import re
from collections.abc import Callable
from typing import Annotated, Any

from pydantic import Field, PlainSerializer, PlainValidator

from auditor.settings.section import FilePath, Seconds, Section, Whole, written_as

Function = str | Callable[..., Any]
"""`module:function`, or in the Python API the function itself."""


def _function(given: Any) -> Function:
    if callable(given) or re.fullmatch(r"[\w.]+(?<!\.py):[\w.]+", str(given)):
        return given  # type: ignore[no-any-return]
    raise ValueError(f"`{given}` is not `module:function`. For bot.py, write `bot:ask`")


def function_name(function: Function) -> str:
    """Name a function as a config would. Its repr won't do: that may show a secret bound to it."""
    if isinstance(function, str):
        return function
    named: Any = getattr(function, "func", function)  # Looks through `functools.partial`.
    named = named if hasattr(named, "__qualname__") else type(named)
    return f"{getattr(named, '__module__', 'builtins')}:{named.__qualname__}"


class FunctionSettings(Section):
    function: Annotated[
        Function,
        PlainValidator(_function),
        PlainSerializer(function_name),
        written_as(r"[^\s:/]+:[^\s:/]+", "bot:ask"),
    ]
    interpreter: FilePath | None = None
    timeout: Seconds = 30
    start_timeout: Seconds = 120
    concurrency: Whole = Field(8, ge=1, le=1000)
