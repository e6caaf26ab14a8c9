import os
import re
import shlex
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from auditor.cli import options
from auditor.cli.default_config import default_config
from auditor.cli.prompts import Prompts
from auditor.errors import InputError
from auditor.printable import printable

if TYPE_CHECKING:
    from auditor.onboarding.credentials import Credentials
    from auditor.onboarding.init.request import FirstRequest

_PATHS = ("answer", "context", "tool_calls", "tokens")
_ROLES = ("query", "expected", "id", "answerable", "is_impossible")
_HOLDOUT_KEYS = ("encoding", "sheet", "records", "separator", "dates")
_FILE = click.Path(path_type=Path)


@click.command(
    # Click's own message would print the rest of a --header that lacks its quotes.
    context_settings={"allow_extra_args": True},
    epilog="Exits 0 once the config is written, 1 if the query fails, and 2 for bad flags, a bad "
    "hold-out, a config that exists, or a doubt that nobody settles. Prompts read piped lines "
    "too, and give up on a pipe that is silent for 3 seconds. --json gives config, audit, target, "
    "contracts, checks, suggested, requests, query, expected, answer, verdict, reason, export, "
    "notes, warnings and next.",
)
@click.option(
    "--url",
    metavar="URL",
    help='Where the service takes a query, by default as a POST of {"question": "..."}. If a 400 '
    "or a 422 names another key, init tries that, four times at most. For a GET, end the URL "
    "with ?q={{query}}.",
)
@click.option(
    "--curl",
    metavar="COMMAND",
    help="A curl command that asks the service a question, as API docs, Postman and browsers give "
    "it for bash or cmd; - reads it from standard input. It is parsed, never run, and may have "
    "200,000 characters. Its question becomes {{query}}, its session id {{uuid}} and $NAME "
    "${NAME}. Earlier turns and a browser's own headers are left out. Other flags overrule it.",
)
@click.option(
    "--holdout",
    type=_FILE,
    metavar="FILE",
    help="Queries with their right answers, such as a CSV with the columns question and expected.",
)
@click.option(
    "--name", metavar="NAME", help="The audit's name. Default: bot, or with --live, production."
)
@click.option(
    "--live",
    is_flag=True,
    help="Audit live traffic, with no URL and no hold-out. It sends nothing, and allows 25% "
    "declines, 5% errors and 2% complaints. If the config exists, it prints the lines to add.",
)
@click.option("--service", metavar="NAME", help="With --live, take only this service's traces.")
@options.config_option
@click.option(
    "--header",
    "-H",
    "headers",
    multiple=True,
    metavar="'NAME: VALUE'",
    help="A header to send, such as 'Authorization: Bearer ${TOKEN}'. May be repeated.",
)
@click.option(
    "--field",
    "fields",
    multiple=True,
    metavar="KEY[=VALUE]",
    help="KEY is the body's key for the query (default: question). KEY=VALUE adds another key, "
    "as JSON if the value is JSON. For conversations, write KEY={{history}} or KEY={{uuid}}. "
    "May be repeated.",
)
@click.option("--body", metavar="JSON", help='The whole body, with "{{query}}" in it.')
@click.option(
    "--answer",
    metavar="PATH",
    help="The JSONPath to the answer. Default: found by its key's name, or asked for if in doubt.",
)
@click.option(
    "--context", metavar="PATH", help="The JSONPath to the passages. Default: found in the reply."
)
@click.option(
    "--tool-calls",
    metavar="PATH",
    help="The JSONPath to the tool calls. Default: found in the reply.",
)
@click.option(
    "--tokens", metavar="PATH", help="The JSONPath to the tokens used. Default: found in the reply."
)
@click.option(
    "--type",
    "kind",
    type=click.Choice(["http", "openai", "anthropic"]),
    help="The protocol. Default: openai for a URL that ends in /v1, /chat/completions or "
    "/v1/responses, anthropic for /v1/messages, and otherwise http.",
)
@click.option("--model", metavar="NAME", help="The language model to ask.")
@click.option(
    "--method", type=str.upper, metavar="VERB", help="GET, POST, PUT or PATCH. Default: POST."
)
@click.option(
    "--timeout", metavar="TIME", help="How long each query may take, as in 2m. Default: 30s."
)
@click.option(
    "--ca-file", type=_FILE, metavar="FILE", help="A private authority's certificate, as PEM."
)
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="ROLE=NAME",
    help=f"The hold-out's column for one of: {', '.join(_ROLES)}. May be repeated.",
)
@click.option("--records", metavar="PATH", help="The JSONPath to the rows of nested JSON.")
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
@click.option("--encoding", metavar="NAME", help="The hold-out's encoding. Default: utf-8.")
@click.option("--sheet", metavar="NAME", help="The workbook's sheet.")
@click.option(
    "--no-references",
    is_flag=True,
    help="The hold-out has no right answers, so write no contract on falsification_rate.",
)
@options.json_option
@click.pass_context
def init(
    invocation: click.Context,
    /,
    config_path: Path | None,
    name: str | None,
    live: bool,
    service: str | None,
    as_json: bool,
    **flags: Any,
) -> None:
    """Write a first config, from a URL or a curl command and a hold-out, or for live traffic.

    It asks for what is missing, and the prompt for the URL also takes a pasted curl command. It
    sends one query, and finds the answer, passages, tool calls, tokens and version in the reply.
    Check the answer that it shows: every figure rests on that. It sends up to 2 more queries if
    that one brought no passages, up to 3 if the hold-out expects tool calls, and about 6 for each
    of up to 3 conversations, to learn how the service takes earlier turns. None is stored.

    It writes a commented config, with auditor.schema.json beside it for editors, and never
    overwrites. The config allows 5% wrong answers and 25% declined queries, or more of those if
    over 10% are unanswerable. The checks that the hold-out or the request defines are on. Those
    on grounding, latency and tokens are written as comments.

    A credential in a header, a cookie, the body, or the URL's password or parameters is sent, but
    neither saved nor shown: the config gets ${NAME}, and init says what to export. One in the
    URL's path isn't recognised, so write ${NAME} there yourself.
    """
    from auditor.onboarding.credentials import Credentials
    from auditor.onboarding.init.interview import Interview
    from auditor.onboarding.init.proposal import Proposal
    from auditor.onboarding.init.report import FirstConfigPrinter, first_config_data
    from auditor.onboarding.saving import from_config, require_free
    from auditor.onboarding.text import literal

    if invocation.args:
        raise InputError(
            "init takes only flags. Use --url and --holdout, and quote each --header, and the "
            "whole of --curl."
        )
    usual = default_config()
    path, user = config_path or usual, Prompts()
    config_flag = "" if path == usual else f" -c {shlex.quote(str(path))}"
    if live:
        if given := [
            each.opts[0] for each in invocation.command.params if flags.get(each.name or "")
        ]:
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

    url, curl = _url_or_curl(flags["url"], flags["curl"], user)
    file = flags["holdout"] or _typed_path(user.require("The hold-out file", "--holdout"))
    credentials = Credentials(name)
    request = _first_request(url, curl, flags, credentials, path, user)
    proposal = Proposal(path, name, {"path": from_config(file, path), **reading}, {}, {})
    paths = {key: literal(flags[key]) for key in _PATHS if flags[key]}
    interview = Interview(proposal, request, paths, credentials, user)
    made = options.run_async(interview.run(references=not flags["no_references"]))
    command = f"auditor coverage{config_flag}"
    if as_json:
        options.print_json(first_config_data(made, command))
    else:
        FirstConfigPrinter().show(made, command)


def _url_or_curl(url: str | None, curl: str | None, user: Prompts) -> tuple[str, str | None]:
    from auditor.onboarding.init.curl.words import is_command, is_unfinished

    if curl == "-":
        curl = user.require_lines("The curl command", "the command for --curl", is_unfinished)
    elif not (url or curl):
        question = "The service's URL, or a curl command"
        url = user.require_lines(
            question, "--url", lambda text: is_command(text) and is_unfinished(text)
        )
    return ("", url) if url and not curl and is_command(url) else ((url or "").strip(), curl)


def _first_request(
    url: str,
    curl: str | None,
    flags: dict[str, Any],
    credentials: "Credentials",
    path: Path,
    user: Prompts,
) -> "FirstRequest":
    from auditor.onboarding.init.curl.target import request_from_curl
    from auditor.onboarding.init.request import FirstRequest, TargetFlags, target_from
    from auditor.onboarding.saving import from_config

    described = ("kind", "model", "method", "headers", "body", "fields", "answer")
    typed = TargetFlags(url, **{key: flags[key] for key in described})
    if curl:
        request = request_from_curl(curl, typed, credentials, path, user)
    else:
        if typed.type != "http" and not typed.model:
            model = typed.deployment or user.require("The model's name", "--model")
            typed = replace(typed, model=model)
        may_move_query = not typed.places_query and typed.body is None
        request = FirstRequest(target_from(typed, credentials), may_move_query)
    for each in filter(None, (request, request.fallback)):
        if flags["timeout"]:
            each.target["timeout"] = flags["timeout"]
        if flags["ca_file"]:
            each.target.setdefault("tls", {})["ca_file"] = from_config(flags["ca_file"], path)
    return request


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
