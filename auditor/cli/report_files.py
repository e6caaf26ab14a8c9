"""The files that `coverage` writes beside its output."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

if TYPE_CHECKING:
    from auditor.replay.coverage import Coverage

F = TypeVar("F", bound=Callable[..., None])


def file_option(name: str, help_text: str) -> Callable[[F], F]:
    kind = click.Path(dir_okay=False, readable=False, writable=True, path_type=Path)
    return click.option(name, type=kind, metavar="FILE", help=help_text)


@dataclass(frozen=True)
class ReportFiles:
    junit: Path | None
    markdown: Path | None
    html: Path | None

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
