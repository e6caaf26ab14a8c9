"""Generates the commands' reference from their docstrings and their options' help."""

import inspect
import re
import textwrap
from collections import Counter
from collections.abc import Collection, Iterator

import click

from auditor.cli import SECTIONS, main
from auditor.cli.default_config import FOLLOW_THE_DEMO
from auditor.cli.options import EXIT_CODES, QuietRange
from auditor.errors import AuditorError, InputError
from docs.generate.markdown import codes, document, table

_SHARED_BY = 4
"""An option that so many commands take is described once."""

_CONVENTIONS = """\
Commands, flags, exit codes, config keys and [JSON fields](api.md#json) keep working in later
releases. Results go to standard output, and progress and logs to standard error.

A command that takes `[AUDIT]...` works on every audit unless you name some. One that needs a
hold-out or a target refuses a live audit, and passes it over when none is named. Write a share as
`0.05` or `5%`, and a duration with its unit, as in `30s`, `5m`, `2h`, `30d` or `1y`."""

_EXITS = {
    EXIT_CODES["holding"]: "It is done. For `coverage` and `status`, every audit is holding.",
    AuditorError.exit_code: "Something else stopped it, such as an interrupt, the database, a port "
    "in use, no usable reply to `probe`, or a notifier that failed its test.",
    InputError.exit_code: "The usage, the config or a file is wrong.",
    EXIT_CODES["breached"]: "A contract is breached. For `compare`, the candidate is worse.",
    EXIT_CODES["undecided"]: "It is undecided. `--allow-undecided` makes that 0.",
    EXIT_CODES["blind"]: "It is blind: the run can't vouch for its figures.",
}
_EXITS_NOTE = """\
With several audits, the worst state sets the code. A command that has other meanings for these
codes gives them in its own section. `make` turns any failure into its own code 2, so in CI call
`auditor` itself."""

_DEMO = """\
`--demo` audits a bundled FAQ service over loopback HTTP, and keeps nothing unless it is given
`--database`. With one, `serve --demo` goes on with the same window after a restart.

While `serve --demo` runs, it keeps a config for other commands in `$XDG_STATE_HOME/auditor/`, or
else `~/.local/state/auditor/`, and logs that file's path. These commands can turn to it:
{commands}. No other does, so a `coverage` in the wrong folder still fails.

| You have | They use |
|---|---|
| `--config`, `$AUDITOR_CONFIG` or `--database` | Your own config, and the demo's only if named. |
| An `auditor.yaml` in the folder | That file. A note gives the `--config` that reaches the demo. |
| None of those | The running demo, and a note says so. Among several, choose with `--config`. |"""

Row = tuple[str, str]


def page() -> str:
    root = click.Context(main, info_name="auditor")
    commands = [each for section in SECTIONS.values() for each in section]
    contexts = [each for command in commands for each in _with_subcommands(command, root)]
    uses = Counter(row for c in commands for row in _option_rows(click.Context(c, root)))
    shared = [row for row, times in uses.items() if times >= _SHARED_BY]
    followers = codes(each.name for each in commands if each.name in FOLLOW_THE_DEMO)
    return document(
        "Commands",
        "the commands' help in `auditor/cli/`",
        [
            table(["Purpose", "Command", "What it does"], _overview()),
            _CONVENTIONS,
            "## Exit codes",
            table(["Code", "Meaning"], [(str(code), said) for code, said in _EXITS.items()]),
            _EXITS_NOTE,
            "## Shared flags",
            table(["Flag", "What it does"], shared),
            "## The demo",
            _DEMO.format(commands=followers),
            *(block for each in contexts for block in _section(each, shared)),
        ],
    )


def _overview() -> Iterator[tuple[str, str, str]]:
    for heading, commands in SECTIONS.items():
        for each in commands:
            purpose = heading if each is commands[0] else ""
            yield purpose, f"[`{each.name}`](#{each.name})", each.get_short_help_str()


def _with_subcommands(command: click.Command, parent: click.Context) -> Iterator[click.Context]:
    yield (context := click.Context(command, parent, command.name))
    if isinstance(command, click.Group):
        for each in command.commands.values():
            yield from _with_subcommands(each, context)


def _section(context: click.Context, shared: Collection[Row]) -> Iterator[str]:
    command, words = context.command, context.command_path.split()[1:]
    yield f"{'#' * (len(words) + 1)} {' '.join(words)}"
    if not isinstance(command, click.Group):
        usage = " ".join([context.command_path, *command.collect_usage_pieces(context)])
        yield f"```text\n{usage}\n```"
    yield from _paragraphs(command.help)
    rows = list(_option_rows(context))
    if own := [row for row in rows if row not in shared]:
        yield table(["Flag", "What it does"], own)
    if others := [re.findall(r"--[\w-]+", row[0])[0] for row in rows if row in shared]:
        yield f"It takes the [shared](#shared-flags) {codes(others)}."
    yield from _paragraphs(command.epilog)


def _option_rows(context: click.Context) -> Iterator[Row]:
    for option in context.command.params:
        if isinstance(option, click.Option) and not option.hidden:
            value = "" if option.is_flag else f" {option.make_metavar(context)}"
            names = "`, `".join([*option.opts, *option.secondary_opts])
            said = [_escaped(option.help or ""), _range(option)]
            yield (
                f"`{names}{value}`",
                " ".join(filter(None, said + ["Required."] * option.required)),
            )


def _range(option: click.Option) -> str:
    kind = option.type
    if isinstance(option, QuietRange) or not isinstance(kind, click.IntRange) or kind.min is None:
        return ""
    if kind.max is not None:
        return f"It is from {kind.min:,} to {kind.max:,}."
    return f"It is at least {kind.min:,}." if kind.min > 1 else ""


def _paragraphs(text: str | None) -> Iterator[str]:
    """Turn help into Markdown. A paragraph that click doesn't rewrap becomes a block of code."""
    for paragraph in inspect.cleandoc(text or "").split("\n\n"):
        if paragraph.startswith("\b\n"):
            yield f"```text\n{textwrap.dedent(paragraph[2:])}\n```"
        else:
            yield _escaped(" ".join(paragraph.split()))


def _escaped(text: str) -> str:
    """Set flags and variables as code, and keep the rest from being read as markup."""

    def escape(found: re.Match[str]) -> str:
        word = found[0]
        return word if word[0] == "`" else f"`{word}`" if word[1:] else f"\\{word}"

    return re.sub(r"`[^`]*`|(?<![\w-])--\w[\w-]*|\$\{?\w+\}?|[<*]", escape, text)
