"""Lets other commands find a demo daemon, which keeps a config for them while it runs."""

import fcntl
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from pathlib import Path
from tempfile import mkstemp
from typing import Any

from auditor.errors import InputError
from auditor.settings.address import Address
from auditor.settings.config import Config

AUDIT = "demo"
SERVICE_URL = "AUDITOR_DEMO_URL"
"""The variable in which the bundled configs find their service."""


def _folder() -> Path:
    usual = Path(os.environ.get("HOME", "/"), ".local", "state")
    return Path(os.environ.get("XDG_STATE_HOME") or usual, "auditor").absolute()


@contextmanager
def publishing(config: Config, address: Address, database: str) -> Iterator[Path]:
    """Keep a copy of the demo's config that needs no variable and no flag, and yield its path.

    It stays locked, so one that a killed demo leaves behind is told from a running demo's.
    """
    data: Any = deepcopy(config.document.data)
    data |= {"database": _literal(database), "listen": str(address)}
    del data["ingest"]
    data["audits"][AUDIT]["holdout"] = _literal(str(config.replayed(AUDIT).holdout.path))
    data["audits"][AUDIT]["target"]["proxy"] = os.environ[SERVICE_URL]
    path = _folder() / f"demo-{address.port}.yaml"
    path.parent.mkdir(parents=True, exist_ok=True)
    # Only its owner can read it, as the database's URL may hold a password.
    descriptor, draft = mkstemp(dir=path.parent)
    with os.fdopen(descriptor, "w", encoding="utf-8") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        print(json.dumps(data, indent=2, ensure_ascii=False), file=file, flush=True)
        Path(draft).replace(path)
        try:
            yield path
        finally:
            path.unlink(missing_ok=True)


def running_configs() -> list[Path]:
    """List the configs of this user's demos that are running."""
    with suppress(OSError):
        return sorted(filter(_is_locked, _folder().glob("demo-*.yaml")))
    return []


def running_config(remedy: str = "Choose one with --config.") -> Path | None:
    """Return the config of the demo that is running, if any. Raises InputError if several are."""
    found = running_configs()
    if len(found) > 1:
        raise InputError(f"{len(found)} demos are running: {', '.join(map(str, found))}. {remedy}")
    return found[0] if found else None


def is_published(config: Config) -> bool:
    return config.document.path in running_configs()


def _is_locked(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


def _literal(text: str) -> str:
    return text.replace("${", "$${")
