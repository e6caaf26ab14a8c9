from __future__ import annotations

import math
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from auditor.cli import options
from auditor.errors import AuditorError
from auditor.printable import printable

if TYPE_CHECKING:
    from auditor.onboarding.drafting.cost import Price
    from auditor.onboarding.drafting.plan import Plan
    from auditor.onboarding.drafting.run import Drafting
    from auditor.settings.chat import ChatSettings

_FILE = click.Path(path_type=Path)
_LOG_EVERY_S = 15


def _parse_share(text: str) -> float:
    if (share := options.parse_share(text, ends=True)) == 1:
        raise ValueError("some rows must be answerable. Write a share below 1, such as 15%")
    return share


def _parse_price(text: str) -> Price:
    from auditor.onboarding.drafting.cost import Price

    with suppress(ValueError, TypeError):
        price = Price(*(float(each.strip("$€£ ")) for each in text.split("/")))
        if all(0 <= each < math.inf for each in price):
            return price
    raise ValueError("write the prices of a million tokens in and out, as in 0.15/0.60")


@click.command(
    # Click's own message would print the rest of a --header that lacks its quotes.
    context_settings={"allow_extra_args": True},
    epilog="Exits 1 if it is interrupted, the endpoint fails or no row is kept, and then writes "
    "no hold-out. After the first two, run the same command again to go on.",
)
@click.argument("folder", type=_FILE)
@click.option(
    "--url",
    metavar="URL",
    help="The language model's endpoint, such as http://localhost:11434/v1. The articles are sent "
    "to it. There is no default.",
)
@click.option("--model", metavar="NAME", help="The language model that writes the rows.")
@click.option(
    "--out",
    type=_FILE,
    default="holdout.csv",
    metavar="FILE",
    help="The new .csv or .jsonl file, which must not exist. Default: holdout.csv.",
)
@click.option(
    "--rows",
    type=click.IntRange(1, 5000),
    default=200,
    metavar="N",
    help="The most rows to write, which also caps the calls. Default: 200.",
)
@click.option(
    "--unanswerable",
    default="15%",
    metavar="SHARE",
    callback=options.parsed_by(_parse_share),
    help="The share of rows that the articles can't answer. To check them, the model reads all "
    "the articles once for every 20 candidates, which is most of a large folder's cost. "
    "Default: 15%.",
)
@click.option(
    "--estimate",
    is_flag=True,
    help="Print the likely cost of a draft from the start, and send nothing.",
)
@click.option(
    "--price",
    metavar="IN/OUT",
    callback=options.parsed_by(_parse_price),
    help="What a million tokens cost, sent and received, as in 0.15/0.60. Adds money to the costs.",
)
@click.option(
    "--type",
    "kind",
    type=click.Choice(["openai", "anthropic"]),
    help="The protocol. Default: by the URL. One that ends in /responses gets OpenAI's Responses.",
)
@click.option(
    "--api-key",
    metavar="'${NAME}'",
    help="The endpoint's key. In single quotes, ${NAME} reads a variable and ${file:PATH} a file.",
)
@click.option(
    "--header",
    "-H",
    "headers",
    multiple=True,
    metavar="'NAME: VALUE'",
    help="A header to send, which may hold ${NAME}. Repeatable.",
)
@click.option(
    "--field",
    "fields",
    multiple=True,
    metavar="KEY=VALUE",
    help="A key to add to each request's body, as in temperature=0.7. Repeatable.",
)
@click.option(
    "--max-tokens",
    type=int,
    metavar="N",
    help="The most tokens in a reply. Default: the endpoint's own limit, or 4096 for Anthropic's.",
)
@click.option("--timeout", default="5m", metavar="TIME", help="For each call. Default: 5m.")
@click.option(
    "--retries", default=6, metavar="N", help="For a call that fails in passing. Default: 6."
)
@click.option("--concurrency", default=4, metavar="N", help="The most calls at once. Default: 4.")
@click.option("--rate-limit", metavar="RATE", help="The most calls, as in 60/m. Default: no limit.")
@click.option("--ca-file", type=_FILE, metavar="FILE", help="A private authority's certificate.")
@click.option("--encoding", default="utf-8", metavar="NAME", help="The articles'. Default: utf-8.")
@click.option(
    "--entailment-model",
    type=_FILE,
    metavar="FOLDER",
    help="The local model that checks each reference, as for the `auto` judge's `model`. "
    "Default: that judge's, from the hub.",
)
@options.json_option
@click.pass_context
def draft(
    context: click.Context,
    /,
    folder: Path,
    out: Path,
    rows: int,
    unanswerable: float,
    estimate: bool,
    price: Price | None,
    encoding: str,
    entailment_model: Path | None,
    as_json: bool,
    **flags: Any,
) -> None:
    """Write a first hold-out from your help articles, with a language model.

    It reads the Markdown, text and HTML files in FOLDER and its subfolders, up to 8 MiB each and
    256 MiB in all. Each row has a question, a short reference, its source and a topic, and says
    that it is model-written. Near-duplicates are dropped, and so are references that their source
    doesn't support.

    Replies are kept in .auditor-draft.jsonl beside the new file. After an interruption or an edit
    to the articles, the same model is asked only what is new. Delete that file to start afresh.
    """
    from auditor.onboarding.drafting import report
    from auditor.onboarding.drafting.articles import read_articles
    from auditor.onboarding.drafting.endpoint import EndpointFlags, endpoint_from
    from auditor.onboarding.drafting.output import require_new, write_holdout
    from auditor.onboarding.drafting.plan import Plan

    if context.args:
        raise click.UsageError("draft takes one FOLDER. Put quotes around each --header.")
    if not (estimate or (flags["url"] and flags["model"])):
        raise click.UsageError(
            "name the language model with --url and --model, as in --url "
            "http://localhost:11434/v1 --model llama3.1. --estimate needs neither."
        )
    endpoint = None if estimate else endpoint_from(EndpointFlags(**flags))
    if endpoint:
        require_new(out)
    articles = read_articles(folder, encoding)
    plan = Plan(articles.sections, rows, unanswerable)
    expected = (articles, *plan.estimate(), price)
    data, notes = report.estimate_data(*expected), articles.notes
    _tell_notes(notes)
    click.echo(report.estimate_text(*expected), err=as_json or not estimate)
    if not endpoint:
        if as_json:
            options.print_json(data | {"notes": notes})
        return
    made = options.run_async(_draft(plan, endpoint, out, entailment_model, price))
    _tell_notes(later := report.notes_on(made, out))
    if made.rows:
        write_holdout(out, made.rows, made.topics, endpoint.model)
    if as_json:
        options.print_json(data | report.draft_data(made, out, price) | {"notes": notes + later})
    else:
        click.echo(printable(report.draft_text(made, out, price)))
    if not made.rows:
        raise AuditorError("no row was kept. Check --url and --model, or try a stronger model.")


async def _draft(
    plan: Plan, endpoint: ChatSettings, out: Path, local_model: Path | None, price: Price | None
) -> Drafting:
    import asyncio

    from auditor.onboarding.drafting.journal import JOURNAL_NAME, open_journal
    from auditor.onboarding.drafting.report import cost_text, progress_text
    from auditor.onboarding.drafting.run import Drafting
    from auditor.onboarding.drafting.support import open_reader
    from auditor.onboarding.drafting.writer import open_writer

    stop = asyncio.Event()
    with open_journal(path := out.with_name(JOURNAL_NAME)) as journal:
        async with open_writer(endpoint, journal, stop) as writer:
            drafting = Drafting(plan, writer, await open_reader(local_model, plan.sections))
            if journal:
                _tell_notes([f"what this model has answered before is taken from {path}."])
            options.stop_on_signals(stop)
            try:
                with _progress(lambda: progress_text(drafting, price)) as writer.on_call:
                    await drafting.run()
            except AuditorError as error:
                if not (writer.spent.calls or writer.reused):
                    raise
                raise AuditorError(
                    f"{error}\nUsed {cost_text(writer.spent, price)}. The replies are kept in "
                    f"{path}, so run the same command again to go on."
                ) from None
    return drafting


@contextmanager
def _progress(describe: Callable[[], str]) -> Iterator[Callable[[], None]]:
    """Keep a line up to date at a terminal. For a log, give a function that adds one at times."""
    from rich.console import Console
    from rich.live import Live
    from rich.spinner import Spinner

    logged_at = -math.inf

    def log() -> None:
        nonlocal logged_at
        if time.monotonic() - logged_at >= _LOG_EVERY_S:
            logged_at = time.monotonic()
            click.echo(describe(), err=True)

    def draw() -> Spinner:
        spinner.update(text=describe())
        return spinner

    if not sys.stderr.isatty():
        yield log
        return
    spinner = Spinner("dots")
    with Live(get_renderable=draw, console=Console(stderr=True), transient=True):
        yield lambda: None


def _tell_notes(notes: list[str]) -> None:
    for note in notes:
        click.echo(f"note: {printable(note)}", err=True)
