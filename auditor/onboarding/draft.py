"""Holds a config in the making. It is loaded as a run would load it, and overwrites nothing."""

import json
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile

from auditor.errors import InputError
from auditor.holdout import Holdout
from auditor.onboarding.request import Tree, literal
from auditor.onboarding.text import SCHEMA_FILE, config_text
from auditor.replay.audit import Audit, prepare
from auditor.settings.config import Config, load_config
from auditor.settings.schema import schema_text

_PREFIX = ".auditor-init-"
_PLACE = re.compile(rf"^.*?{re.escape(_PREFIX)}\w+\.yaml:\d+: (?:audits(?:\.[^:]*)?: )?", re.M)
# There is no config to edit yet, so a remedy names the flag in place of the setting.
_FLAGS: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    (r"`holdout\.fields\.(\w+)`", r"`--column \1=NAME`"),
    (r"`holdout\.(records|separator|encoding|sheet)`", r"`--\1`"),
    (r"`holdout\.dates`", "`--dates`"),
    (r"`holdout\.serial_dates`", "`--serial-dates`"),
    (r"`records: (\".*?\")`", lambda found: f"`--records '{json.loads(found[1])}'`"),
    (r"`tls\.ca_file`", "`--ca-file`"),
    (r"the target's `answer`", "`--answer`"),
    (r"`type` and `url`", "`--type` and `--url`"),
    (r"(need references, .*?=NAME`\.)", r"\1 If there are none, pass `--no-references`."),
)


def in_flags(message: str) -> str:
    """Reword a message about the config, so that it names the flags of `auditor init`."""
    for pattern, flag in _FLAGS:
        message = re.sub(pattern, flag, message)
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


@dataclass
class Draft:
    path: Path
    name: str
    holdout: Tree
    target: Tree
    contracts: Tree

    @property
    def text(self) -> str:
        return config_text(self.name, self.holdout, self.target, self.contracts)

    def load(self, holdout: Holdout | None = None) -> Audit:
        return prepare(load_text(self.path, self.text), self.name, holdout)

    def save(self) -> None:
        save_text(self.path, self.text)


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
        f"{path} exists already, and init never overwrites. Name a new file with --config."
    )
