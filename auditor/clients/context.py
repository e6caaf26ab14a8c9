"""Defines what every kind of target offers, and what it is opened with."""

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
        """Ask one query. Raises AskError if there is no usable reply."""


class Meter(Protocol):
    """Enforces one endpoint's rate limit, and its audit's daily cap."""

    async def admit(self) -> None:
        """Wait until a request may be sent, and count it. Raises CapError."""

    def charge(self, tokens: int | None) -> None:
        """Count the tokens that a reply used."""


@dataclass(frozen=True)
class ClientContext:
    """Holds what a target or a judge needs beside its settings."""

    folder: Path
    secrets: Secrets
    trace: Callable[[str, str], None] | None = None
    """Is told what was `sent` and `received`, secrets and all."""
    meter: Meter | None = None
    """Whoever calls `ask` admits the first attempt and charges; a target admits its retries."""


Opener = Callable[[Any, ClientContext], AbstractAsyncContextManager[Target]]
"""Opens a target from its settings."""
