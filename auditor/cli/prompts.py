"""Asks the user questions on stderr, and reads the answers from a terminal or a pipe."""

import os
import select
import signal
import sys
import termios
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import click

from auditor.errors import InputError
from auditor.printable import printable

# A CI job may inherit a pipe that nobody writes to or closes.
_PIPE_PATIENCE_S = 3


class Prompts:
    def tell(self, text: str) -> None:
        click.echo(printable(text), err=True)

    def ask(self, question: str, *, secret: bool = False) -> str | None:
        """Ask a question. Return None for an empty line, or where there is no input."""
        if sys.stdin is None:
            return None
        if sys.stdin.isatty():
            line = _typed_line(question, secret=secret)
        else:
            click.echo(f"{question}: ", nl=False, err=True)
            line = _piped_line()
            click.echo(err=True)
        return line.strip() or None

    def require(self, question: str, flag: str) -> str:
        if answer := self.ask(question):
            return answer
        raise InputError(f"{flag} is missing. Pass it, or run `auditor init` in a terminal.")

    def require_lines(self, question: str, flag: str, is_unfinished: Callable[[str], bool]) -> str:
        """Ask for a text that may be pasted over several lines. A terminal shows only the first."""
        is_typed = bool(sys.stdin and sys.stdin.isatty())
        if is_typed and sys.stdout.isatty():
            with suppress(ImportError):
                import readline  # noqa: F401 (With it, `input` takes a line of any length.)
        with _terminal_without(
            termios.ICANON if "readline" in sys.modules and sys.stdout.isatty() else 0
        ):
            text = self.require(question, flag)
            if not is_unfinished(text):
                return text
            with _terminal_without(termios.ICANON | termios.ECHO):
                if is_typed:
                    self.tell("Reading the rest, which is not shown. If this waits, press Enter.")
                text += "\n"
                while is_unfinished(text) and (
                    line := _piped_line(None if is_typed else _PIPE_PATIENCE_S)
                ):
                    text += line
        return text


@contextmanager
def _terminal_without(modes: int) -> Iterator[None]:
    """Turn a terminal's modes off for a while. While it edits lines, it cuts a long one short."""
    if not (sys.stdin and sys.stdin.isatty()):
        yield
        return
    before = termios.tcgetattr(sys.stdin)
    termios.tcsetattr(sys.stdin, termios.TCSANOW, [*before[:3], before[3] & ~modes, *before[4:]])
    try:
        yield
    finally:
        termios.tcsetattr(sys.stdin, termios.TCSANOW, before)


def _typed_line(question: str, *, secret: bool) -> str:
    # Inside an event loop, a first Ctrl-C would only be noted, and the prompt would go on waiting.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        return str(click.prompt(question, "", show_default=False, hide_input=secret, err=True))
    finally:
        signal.signal(signal.SIGINT, before)


def _piped_line(patience_s: float | None = _PIPE_PATIENCE_S) -> str:
    try:
        descriptor = sys.stdin.fileno()
    except OSError:  # Input that is held in memory never keeps us waiting.
        return sys.stdin.readline()
    line = b""
    # A byte at a time, as `select` can't see what a buffer has read ahead.
    while not line.endswith(b"\n") and select.select([descriptor], [], [], patience_s)[0]:
        if not (byte := os.read(descriptor, 1)):
            break
        line += byte
    return os.fsdecode(line)
