"""The seam that every kind of target fills."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from auditor.model import Reply
from auditor.settings.secrets import Secrets
from auditor.settings.template import Values


class Target(Protocol):
    async def ask(self, values: Values) -> Reply:
        """Raises AskError if there is no usable reply."""


class Meter(Protocol):
    """One endpoint's rate limit, and its audit's daily cap."""

    async def admit(self) -> None:
        """Before each request: waits for its turn, and counts it. Raises CapError."""

    def charge(self, tokens: int | None) -> None:
        """After each reply."""


@dataclass(frozen=True)
class ClientContext:
    """What a target is opened with, beside its settings."""

    folder: Path
    secrets: Secrets
    trace: Callable[[str, str], None] | None = None
    """Is told what was `sent` and `received`, secrets and all."""
    meter: Meter | None = None
    """Whoever calls `ask` admits the first attempt and charges; a target admits its retries."""


Opener = Callable[[Any, ClientContext], AbstractAsyncContextManager[Target]]
"""Opens a target from its settings."""
