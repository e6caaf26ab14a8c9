"""Readies the files that a run will write."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from auditor.errors import InputError
from auditor.replay.audit import Audit
from auditor.store.database import Location


def prepare_outputs(
    outputs: Mapping[str, Path | None], audits: Sequence[Audit], database: Location | None
) -> None:
    """Check each file before any query is paid for, and empty it. The keys name them in errors.

    If the run is killed, what an earlier run wrote must not pass for this one's.
    """
    inputs = [database, *(p for a in audits for p in (a.config.document.path, *a.files))]
    taken = {path.resolve() for path in inputs if isinstance(path, Path)}
    named = {name: path for name, path in outputs.items() if path and not path.is_char_device()}
    for name, path in named.items():
        if path.resolve() in taken:
            raise InputError(f"{name} {path}: this run uses that file. Name another.")
        taken.add(path.resolve())
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{name} {path}: {error.strerror}. Name another.") from None
        if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
            raise InputError(f"{name} {path}: it is a folder, or read-only. Name another.")
    for path in filter(Path.is_file, named.values()):
        path.write_bytes(b"")
