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
from auditor.settings.config import load_config
from auditor.settings.schema import schema_text

_PREFIX = ".auditor-init-"
_PLACE = re.compile(rf"^.*?{re.escape(_PREFIX)}\w+\.yaml:\d+: (?:audits(?:\.[^:]*)?: )?", re.M)
# There is no config to edit yet, so a remedy names the flag in place of the setting.
_FLAGS: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    (r"`holdout\.fields\.(\w+)`", r"`--column \1=NAME`"),
    (r"`holdout\.(records|separator|encoding|sheet)`", r"`--\1`"),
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
        """Load the draft from a file in the config's folder, so its paths mean what they will."""
        with (
            self._writing(),
            NamedTemporaryFile(dir=self.path.parent, prefix=_PREFIX, suffix=".yaml") as file,
        ):
            file.write(self.text.encode())
            file.flush()
            config = load_config(self.path.with_name(Path(file.name).name))
        return prepare(config, self.name, holdout)

    def save(self) -> None:
        with self._writing():
            _create(self.path, self.text)
        # Only an editor misses the schema, so the config stands without it.
        with suppress(OSError):
            _create(self.path.with_name(SCHEMA_FILE), schema_text())

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except FileExistsError:
            raise _taken(self.path) from None
        except OSError as error:
            raise InputError(
                f"{self.path}: can't be written ({error.strerror}). Name another with --config."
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
