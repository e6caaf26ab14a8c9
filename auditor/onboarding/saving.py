"""Tries a new config as a run would load it, and saves it with its schema. Overwrites nothing."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from auditor.errors import InputError
from auditor.onboarding.text import SCHEMA_FILE, literal
from auditor.settings.config import Config, load_config
from auditor.settings.schema import schema_text

_PREFIX = ".auditor-init-"
_PLACE = re.compile(rf"^.*?{re.escape(_PREFIX)}\w+\.yaml:\d+: (?:audits(?:\.[^:]*)?: )?", re.M)


def without_place(message: str) -> str:
    """Drop the temporary file and its line from a message about a config from `load_text`."""
    return _PLACE.sub("", message)


def require_free(path: Path) -> None:
    if os.path.lexists(path):
        raise _taken(path)
    if not path.parent.is_dir():
        raise InputError(f"{path.parent}: no such folder. Make it, or change --config.")


def from_config(file: Path, config: Path) -> str:
    """Write a file's path relative to a config. `..` is taken from where links really lead."""
    relative = os.path.relpath(file.parent.resolve() / file.name, config.parent.resolve())
    return literal(f"./{relative}" if relative.startswith("~") else relative)


def load_text(path: Path, text: str) -> Config:
    """Load a config's text from a file in its folder, so that its paths mean what they will."""
    with (
        _writing(path),
        NamedTemporaryFile(dir=path.parent, prefix=_PREFIX, suffix=".yaml") as file,
    ):
        file.write(text.encode())
        file.flush()
        return load_config(path.with_name(Path(file.name).name))


def save_text(path: Path, text: str) -> None:
    with _writing(path):
        _create(path, text)
    # Only an editor misses the schema, so the config stands without it.
    with suppress(OSError):
        _create(path.with_name(SCHEMA_FILE), schema_text())


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except FileExistsError:
        raise _taken(path) from None
    except OSError as error:
        raise InputError(
            f"{path}: can't be written ({error.strerror}). Name another with --config."
        ) from None


def _create(path: Path, text: str) -> None:
    file = path.open("x", encoding="utf-8")
    try:
        with file:
            file.write(text)
    except OSError:
        path.unlink()
        raise


def _taken(path: Path) -> InputError:
    return InputError(
        f"{path} exists already, and is never overwritten. Name a new file with --config."
    )
