import os
import re
import shlex
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from auditor.cli import options
from auditor.cli.prompts import Prompts
from auditor.errors import InputError
from auditor.printable import printable

_ROLES = ("query", "expected", "id", "answerable", "is_impossible")
_HOLDOUT_KEYS = ("encoding", "sheet", "records", "separator", "dates")
_FILE = click.Path(path_type=Path)


@click.command(
    # Click's own message would print the rest of a --header that lacks its quotes.
    context_settings={"allow_extra_args": True},
    epilog="Asks for what is missing. Exits 1 if the query fails, and then writes nothing.",
)
@click.option("--url", metavar="URL", help="Where the service takes a query.")
@click.option("--holdout", type=_FILE, metavar="FILE", help="Queries with their right answers.")
@click.option("--name", metavar="NAME", help="The audit's name. Default: bot, or production.")
@click.option("--live", is_flag=True, help="Audit live traffic, with no URL and no hold-out.")
@click.option("--service", metavar="NAME", help="With --live, take only this service's traces.")
@options.config_option
@click.option(
    "--header",
    "-H",
    "headers",
    multiple=True,
    metavar="'NAME: VALUE'",
    help="A header to send. A credential is saved as ${NAME}, never as it is.",
)
@click.option(
    "--field",
    "fields",
    multiple=True,
    metavar="KEY[=VALUE]",
    help="The body's key for the query (default: question), or another key with its value.",
)
@click.option("--body", metavar="JSON", help='The whole body, with "{{query}}" in it.')
@click.option("--answer", metavar="PATH", help="Where the answer is, if init can't tell.")
@click.option(
    "--type",
    "kind",
    type=click.Choice(["http", "openai", "anthropic"]),
    help="The protocol. Default: by the URL.",
)
@click.option("--model", metavar="NAME", help="The language model to ask.")
@click.option("--method", type=str.upper, metavar="VERB", help="Default: POST.")
@click.option("--timeout", metavar="TIME", help="For each query. Default: 30s.")
@click.option("--ca-file", type=_FILE, metavar="FILE", help="A private authority's certificate.")
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="ROLE=NAME",
    help=f"The hold-out's column for one of: {', '.join(_ROLES)}.",
)
@click.option("--records", metavar="PATH", help="Where the rows of nested JSON are.")
@click.option("--separator", metavar="TEXT", help="Splits a cell into several right answers.")
@click.option(
    "--dates",
    type=click.Choice(["day_first", "month_first", "as_written"]),
    help="How to read a right answer such as 3/4/2019.",
)
@click.option(
    "--serial-dates",
    type=click.Choice(["true", "false"]),
    help="Whether a right answer such as 43528 is a spreadsheet's date.",
)
@click.option("--encoding", metavar="NAME", help="The hold-out's. Default: utf-8.")
@click.option("--sheet", metavar="NAME", help="The workbook's sheet.")
@click.option("--no-references", is_flag=True, help="The hold-out has no right answers.")
@options.json_option
@click.pass_context
def init(
    context: click.Context,
    /,
    config_path: Path | None,
    name: str | None,
    live: bool,
    service: str | None,
    as_json: bool,
    **flags: Any,
) -> None:
    """Write a first config, from a URL, a hold-out and one query, or for live traffic."""
    from auditor.onboarding.credentials import Credentials
    from auditor.onboarding.init.interview import Interview
    from auditor.onboarding.init.proposal import Proposal
    from auditor.onboarding.init.report import FirstConfigPrinter, first_config_data
    from auditor.onboarding.init.request import TargetFlags, target_from
    from auditor.onboarding.saving import from_config, require_free
    from auditor.onboarding.text import literal

    if context.args:
        raise InputError("init takes only flags. Use --url and --holdout, and quote each --header.")
    usual = Path(os.environ.get("AUDITOR_CONFIG") or "auditor.yaml")
    path, user = config_path or usual, Prompts()
    config_flag = "" if path == usual else f" -c {shlex.quote(str(path))}"
    if live:
        if given := [each.opts[0] for each in context.command.params if flags.get(each.name or "")]:
            raise click.UsageError(
                f"--live asks no service and reads no file. Leave out {given[0]}."
            )
        _init_live(path, "production" if name is None else name, service, config_flag, as_json)
        return
    if service:
        raise click.UsageError("--service names a sender of live traffic. Add --live.")
    name = "bot" if name is None else name
    require_free(path)
    reading: dict[str, Any] = {key: literal(flags[key]) for key in _HOLDOUT_KEYS if flags[key]}
    if flags["serial_dates"]:
        reading["serial_dates"] = flags["serial_dates"] == "true"
    if flags["columns"]:
        reading["fields"] = {role: literal(text) for role, text in map(_column, flags["columns"])}

    url = flags["url"] or user.require("The service's URL", "--url")
    file = flags["holdout"] or _typed_path(user.require("The hold-out file", "--holdout"))
    described = ("kind", "model", "method", "headers", "body", "fields", "answer")
    typed = TargetFlags(url.strip(), **{key: flags[key] for key in described})
    if typed.type != "http" and not typed.model:
        typed = replace(typed, model=user.require("The model's name", "--model"))
    credentials = Credentials(name)
    target = target_from(typed, credentials)
    if flags["timeout"]:
        target["timeout"] = flags["timeout"]
    if flags["ca_file"]:
        target["tls"] = {"ca_file": from_config(flags["ca_file"], path)}

    proposal = Proposal(path, name, {"path": from_config(file, path), **reading}, target, {})
    asking = Interview(proposal, credentials, user).run(
        references=not flags["no_references"],
        may_move_query=not typed.places_query and typed.body is None,
    )
    made = options.run_async(asking)
    command = f"auditor coverage{config_flag}"
    if as_json:
        options.print_json(first_config_data(made, command))
    else:
        FirstConfigPrinter().show(made, command)


def _init_live(path: Path, name: str, service: str | None, config_flag: str, as_json: bool) -> None:
    from auditor.onboarding.init.live import (
        checked_block,
        next_steps,
        steps_text,
        write_live_config,
    )

    block = checked_block(path, name, service)
    if os.path.lexists(path):
        click.echo(block, err=as_json)
    write_live_config(path, block)
    steps = next_steps(name, service, config_flag)
    if as_json:
        options.print_json({"config": str(path), "audit": name, "next": steps})
    else:
        click.echo(printable(steps_text(path, name, steps)))


def _column(text: str) -> tuple[str, str]:
    role, _, name = text.partition("=")
    if role not in _ROLES or not name:
        raise InputError(f"write --column as ROLE=NAME, with one of the roles {', '.join(_ROLES)}.")
    return role, name


def _typed_path(text: str) -> Path:
    """Read a path as a shell would: a file dragged into a terminal comes quoted or escaped."""
    if not os.path.lexists(text):
        text = re.sub(r"""^(['"])(.*)\1$""", r"\2", text).replace("\\ ", " ")
    return Path(os.path.expanduser(text))  # noqa: PTH111 (Path's own raises for `~data/x`)
