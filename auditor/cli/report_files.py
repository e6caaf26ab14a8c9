"""The files that `coverage` writes beside its output."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from auditor.errors import InputError

if TYPE_CHECKING:
    from auditor.replay.coverage import Coverage

F = TypeVar("F", bound=Callable[..., None])


def file_option(name: str, what: str) -> Callable[[F], F]:
    kind = click.Path(dir_okay=False, readable=False, writable=True, path_type=Path)
    return click.option(name, type=kind, metavar="FILE", help=f"Also write the report as {what}.")


@dataclass(frozen=True)
class ReportFiles:
    junit: Path | None
    markdown: Path | None
    html: Path | None

    def prepare(self, inputs: Iterable[object]) -> None:
        """Before any query is paid for."""
        taken = {path.resolve() for path in inputs if isinstance(path, Path)}
        for flag, path in vars(self).items():
            if path is None:
                continue
            if path.resolve() in taken and not path.is_char_device():
                raise InputError(f"--{flag} {path}: this run uses that file. Name another.")
            taken.add(path.resolve())
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise InputError(f"--{flag} {path}: {error.strerror}. Name another.") from None
            if not (path.exists() or os.access(path.parent, os.W_OK)):
                raise InputError(f"--{flag} {path}: its folder is read-only. Name another.")

    def write(self, coverages: Sequence[Coverage], *, allow_undecided: bool) -> None:
        if self.junit:
            from auditor.report.junit import junit

            self.junit.write_text(junit(coverages, allow_undecided=allow_undecided), "utf-8")
        if self.markdown:
            from auditor.report.markdown import markdown

            self.markdown.write_text(markdown(coverages), "utf-8")
        if self.html:
            from auditor.web.pages import coverage_html

            self.html.write_text(coverage_html(coverages), "utf-8")
