import time
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import click

from auditor.cli import options


def _since(text: str) -> tuple[int | None, float | None]:
    """Read --since as a run's id or else as a time, and return the pair with one None."""
    from auditor.settings.units import parse_duration
    from auditor.studies.compare.sides import is_run_id

    if is_run_id(text):
        return max(1, int(text)), None
    with suppress(ValueError):
        return None, time.time() - parse_duration(text)
    with suppress(ValueError):
        moment = datetime.fromisoformat(text)
        return None, max(1, moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())
    raise ValueError(f"`{text}` is no run or time. Write one like 12, 2h or 2026-03-01T09:00Z")


def _demo_config(named: Path | None, database: str | None) -> Path:
    from auditor.demo.launch import CONFIG_PATH
    from auditor.demo.running import running_config

    if named:
        raise click.UsageError("--demo has its own config. Leave out --demo or --config.")
    if database:
        return CONFIG_PATH
    if running := running_config("Choose one with --config, in place of --demo."):
        return running
    raise click.UsageError("No demo is running. Start `auditor serve --demo`, or give --database.")


@click.command(
    epilog="Exits 0 whatever it finds. It refuses an --incident or a --since from before trials "
    "that `retention` has dropped."
)
@click.argument("name", metavar="[AUDIT]", required=False)
@options.config_option
@click.option(
    "--incident",
    metavar="KEY",
    help="Explain this incident. The start of its key is enough.",
)
@click.option(
    "--since",
    metavar="WHEN",
    callback=options.parsed_by(_since),
    help='Begin "after" with the first run since then. Give a run\'s id, a duration ago such as '
    "2h, or a time such as 2026-03-01T09:00, in UTC unless it says otherwise.",
)
@click.option(
    "--by",
    multiple=True,
    metavar="COLUMN",
    help="Slice by this column too, beside those of the contracts. Repeatable.",
)
@options.show_option
@options.json_option
@options.database_option
@click.option(
    "--demo",
    is_flag=True,
    help="Read the running demo, or what one wrote to --database, sliced by category.",
)
def explain(
    name: str | None,
    config_path: Path | None,
    incident: str | None,
    since: tuple[int | None, float | None] | None,
    by: tuple[str, ...],
    show: int,
    as_json: bool,
    database: str | None,
    demo: bool,
) -> None:
    """Say what changed and when.

    It reads stored trials, and asks the target nothing. It leads with its conclusion, and then
    gives each rate before and after, the versions, the slices, the errors by cause, and the
    queries that flipped. AUDIT may be left out if the config has only one.

    Unless you choose, it explains the newest open incident, else a significant change since the
    last one closed, else that closed incident.
    """
    from auditor.demo import running
    from auditor.studies.explain import search
    from auditor.studies.explain.question import ExplainOptions
    from auditor.studies.explain.report import ExplanationPrinter, explanation_data

    if since and incident is not None:
        raise click.UsageError("Leave out --since or --incident.")
    config = options.read_config(_demo_config(config_path, database) if demo else config_path)
    if (demo or running.is_published(config)) and name in (None, running.AUDIT):
        name, by = running.AUDIT, by or ("category",)
    [audit] = options.prepare_either(config, [name or config.only_audit()])
    question = ExplainOptions(incident, *(since or (None, None)), by)
    with options.existing_database(config, database) as store:
        options.catch_up(audit, store)
        found = search.explain(audit, store, question)
    if as_json:
        options.print_json(explanation_data(found))
    else:
        ExplanationPrinter(found.said, show).explanation(found)
