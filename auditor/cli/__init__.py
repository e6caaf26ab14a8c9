"""The `auditor` command. Each command imports what it needs when it runs, so `--help` is quick."""

import errno
import gc
import io
import resource
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from auditor import __version__
from auditor.cli.ack import ack
from auditor.cli.actions import actions
from auditor.cli.bits import bits
from auditor.cli.bounds import bounds
from auditor.cli.canary import canary
from auditor.cli.check import check
from auditor.cli.compare import compare
from auditor.cli.coverage import coverage
from auditor.cli.db import db
from auditor.cli.demo import demo
from auditor.cli.draft import draft
from auditor.cli.explain import explain
from auditor.cli.export import export
from auditor.cli.fixes import fixes
from auditor.cli.forget import forget
from auditor.cli.importing import import_
from auditor.cli.ingest import ingest
from auditor.cli.init import init
from auditor.cli.logs import start_logging
from auditor.cli.memorization import memorization
from auditor.cli.notify import notify
from auditor.cli.pause import pause, resume
from auditor.cli.plan import plan
from auditor.cli.probe import probe
from auditor.cli.promote import promote
from auditor.cli.reset import reset
from auditor.cli.review import review
from auditor.cli.schema import schema
from auditor.cli.serve import serve
from auditor.cli.status import status
from auditor.cli.threshold import threshold
from auditor.cli.worker import worker
from auditor.errors import AuditorError
from auditor.printable import printable

# At Python's 700, the collector keeps going over the hold-out and the requests in flight.
COLLECT_EVERY_OBJECTS = 10_000
# No higher: targets' programs inherit it, and some close every possible descriptor as they start.
_OPEN_FILES = 65_536

# In the order that people need them. `--help` and the reference both follow it.
SECTIONS: dict[str, list[click.Command]] = {
    "Start here": [init, coverage, serve],
    "Set up an audit": [
        draft,
        import_,
        check,
        probe,
        plan,
        notify,
    ],
    "Read the results": [status, explain, compare, export],
    "Improve the verdicts and the hold-out": [review, fixes, promote],
    "Answer a page": [ack, pause, resume, reset, actions],
    "Operate": [ingest, forget, worker, db, schema, demo],
    "Studies, which no audit needs": [bits, bounds, canary, threshold, memorization],
}


def _with_whole_summary(command: click.Command) -> click.Command:
    """Have a command and its subcommands listed by their first sentences, which click would cut."""
    command.short_help = command.get_short_help_str(sys.maxsize)
    if isinstance(command, click.Group):
        for each in command.commands.values():
            _with_whole_summary(each)
    return command


def _allow_open_files() -> None:
    """Each query in flight has a socket, and at the usual 1,024 the rest would read as failures."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _OPEN_FILES)
    if 0 <= soft < wanted:
        with suppress(ValueError):  # The system's own ceiling can be lower than it reports.
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


class _Commands(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for heading, commands in SECTIONS.items():
            rows = [(f"{c.name:{width}}", c.get_short_help_str()) for c in commands]
            with formatter.section(heading):
                formatter.write_dl(rows)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except AuditorError as error:
            for line in printable(str(error)).splitlines():
                click.echo(f"error: {line}", err=True)
            ctx.exit(error.exit_code)
        except OSError as error:
            if error.errno == errno.EPIPE:
                raise  # The reader has left, and click ends quietly.
            click.echo(f"error: {error.filename or 'the output'}: {error.strerror}.", err=True)
            sys.stdout = io.StringIO()  # Or what is left would be flushed, and fail, again at exit.
            ctx.exit(1)


@click.group(
    cls=_Commands,
    commands=[_with_whole_summary(each) for commands in SECTIONS.values() for each in commands],
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="`auditor COMMAND --help` describes a command and its flags.",
)
@click.version_option(__version__, prog_name="auditor")
@click.option("--config", "-c", type=click.Path(path_type=Path), hidden=True)
@click.pass_context
def main(context: click.Context, config: Path | None) -> None:
    """Measure how often a question-answering system is wrong, and page you when that gets worse.

    \b
      auditor coverage --demo                 See it work, on a bundled bot
      auditor init --url URL --holdout FILE   Set it up for your own bot
      auditor coverage                        Get a first report
      auditor serve                           Keep watching, and get paged

    A hold-out is a file of questions with their right answers.
    """
    context.obj = config
    gc.set_threshold(COLLECT_EVERY_OBJECTS)
    _allow_open_files()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    start_logging()
