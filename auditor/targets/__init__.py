"""The systems under audit, one file per kind."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from typing import Any

from auditor.targets.anthropic import open_anthropic
from auditor.targets.base import Surroundings, Target
from auditor.targets.command import open_command
from auditor.targets.http import open_http
from auditor.targets.openai import open_openai
from auditor.targets.python import open_python
from auditor.targets.recorded import open_recorded

TARGETS: dict[str, Callable[[Any, Surroundings], AbstractAsyncContextManager[Target]]] = {
    "http": open_http,
    "openai": open_openai,
    "anthropic": open_anthropic,
    "python": open_python,
    "command": open_command,
    "recorded": open_recorded,
}
