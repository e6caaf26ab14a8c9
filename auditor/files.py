"""Reads a user's file, within a size limit."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from auditor.errors import InputError

MIB = 2**20


def beside(folder: Path, path: str | Path) -> Path:
    """Resolve a path against the folder, unless it starts at the root or at a home that exists."""
    return folder / os.path.expanduser(path)  # noqa: PTH111 (Path's own raises for `~data/x`)


@contextmanager
def reading(path: Path, max_mib: int) -> Iterator[None]:
    """Refuse what is no file or is too large, and turn a failure to read it into an InputError."""
    try:
        if not path.is_file():
            problem = "not a file" if path.exists() else "no such file"
            raise InputError(f"{path}: {problem}. Check the path.")
        if path.stat().st_size > max_mib * MIB:
            raise InputError(f"{path}: larger than the limit of {max_mib} MiB. Use a smaller file.")
        yield
    except OSError as error:
        raise InputError(f"{path}: can't be read ({error.strerror}). Check its path.") from None


def read_text(
    path: Path,
    *,
    max_mib: int,
    encoding: str = "utf-8",
    errors: str = "strict",
    if_undecodable: str = "Save it as UTF-8.",
) -> str:
    """Read the text, without a byte-order mark and with every line ending as a line feed."""
    try:
        with reading(path, max_mib):
            return path.read_text(encoding, errors).removeprefix("\ufeff")
    except UnicodeError as error:
        where = ""
        if isinstance(error, UnicodeDecodeError):
            where = ":" + str(error.object.count(b"\n", 0, error.start) + 1)
        raise InputError(f"{path}{where}: not {encoding.upper()} text. {if_undecodable}") from None
