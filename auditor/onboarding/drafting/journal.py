"""Keeps what the model has said in a file, so that no later draft pays for it again."""

import fcntl
import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from auditor.errors import AuditorError, InputError

JOURNAL_NAME = ".auditor-draft.jsonl"


class Journal:
    """Lists values by key. Each is a line that is only ever appended, so a kill loses none."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._values: dict[str, list[Any]] = defaultdict(list)
        file.seek(0)
        for line in file:
            with suppress(ValueError, TypeError):  # The last write may have been cut off.
                key, value = json.loads(line)
                self._values[key].append(value)

    def __len__(self) -> int:
        return len(self._values)

    def get(self, key: str) -> list[Any]:
        return self._values.get(key, [])

    def add(self, key: str, value: Any) -> None:
        self._values[key].append(value)
        try:
            # The line feed comes first, to end a line that was cut off.
            self._file.write(b"\n" + json.dumps([key, value]).encode())
            self._file.flush()
        except OSError as error:
            raise AuditorError(f"{self._file.name}: can't be written ({error.strerror}).") from None


@contextmanager
def open_journal(path: Path) -> Iterator[Journal]:
    try:
        file = path.open("a+b")
    except OSError as error:
        raise InputError(
            f"{path.parent}: can't be written to ({error.strerror}). Choose another with --out."
        ) from None
    with file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(
                f"{path}: another `auditor draft` is using it. Wait for that one to end."
            ) from None
        try:
            yield Journal(file)
        finally:
            if not file.tell():
                path.unlink(missing_ok=True)
