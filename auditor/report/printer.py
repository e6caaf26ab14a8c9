"""Writes to a terminal. Colour only repeats what the words say; users' text is never markup."""

from functools import partial
from io import StringIO

from rich.console import Console
from rich.text import Text

from auditor.model import Query
from auditor.printable import printable
from auditor.report.examples import Fields, query_fields

_WIDEST = 100
_console = partial(
    Console, markup=False, highlight=False, emoji=False, soft_wrap=True, force_jupyter=False
)


class Printer:
    def __init__(self) -> None:
        self._console = _console()
        self._width = (
            max(40, min(self._console.width, _WIDEST)) if self._console.is_terminal else 80
        )

    def record(self) -> Console:
        """Keep what is printed from now on, for the console's `export_text` or `export_html`."""
        self._console, self._width = _console(file=StringIO(), record=True), 80
        return self._console

    def query(self, query: Query, turn: int | None = None) -> None:
        self.fields(query_fields(query, turn))

    def fields(self, fields: Fields) -> None:
        for name, value in fields:
            self.field(name, value)

    def field(self, name: str, value: str, style: str = "") -> None:
        self.wrapped(value, f"    {name:10} ", style)

    def wrapped(self, text: str, lead: str, style: str = "") -> None:
        lines = Text(printable(text)).wrap(self._console, self._width - len(lead))
        for number, line in enumerate(lines):
            self.line(((" " * len(lead) if number else lead) + line.plain).rstrip(), style)

    def line(self, text: str | Text, style: str = "") -> None:
        self._console.print(text, style=style)
