import time
from pathlib import Path

import click

from auditor.cli import options
from auditor.errors import InputError
from auditor.printable import printable

_KEYS_LISTED = 5


def _key(text: str) -> str:
    """Read a key, its start, or the link of its incident's page."""
    path = text.strip().partition("#")[0].partition("?")[0]
    if "/" in path and "/incidents/" not in path:
        raise ValueError("this link names no incident. Give the key that `auditor status` shows")
    if not (key := path.rpartition("/incidents/")[2].partition("/")[0]):
        raise ValueError("it is empty. Give the key that `auditor status` shows")
    return key.lower()


@click.command()
@click.argument("start", metavar="KEY", callback=options.parsed_by(_key))
@options.by_option
@click.option(
    "--note",
    metavar="TEXT",
    help="Leave others a note of up to 2,000 characters. No notifier is sent it.",
)
@options.config_option
@options.database_option
def ack(
    start: str, by: str, note: str | None, config_path: Path | None, database: str | None
) -> None:
    """Say that you are dealing with an incident.

    KEY is the incident's key, the start of it, or the link in its notice. The incident stays
    open, and someone else may take it over by acknowledging it again. This works while the
    daemon is down. Of the notifiers, only PagerDuty hears of it.
    """
    from auditor.replay import operations
    from auditor.store.actions import Actor
    from auditor.store.browse import keys_starting, read_incident

    actor = Actor.of(by, time.time(), note)
    with options.changing(options.read_config(config_path), database) as transaction:
        key, *others = keys_starting(transaction, start, most=_KEYS_LISTED) or [start]
        if others:
            some = ", ".join([key, *others])
            raise InputError(f"Several keys start with `{start}`, such as {some}. Give more of it.")
        before = read_incident(transaction, key)
        is_new = operations.acknowledge(transaction, key, actor)
    assert before
    did = "has acknowledged" if is_new else "had already acknowledged"
    said = f"{actor.name} {did} the page on {before.opening.topic} of {before.opening.audit}"
    if before.acknowledged_by not in (None, actor.name):
        said += f", and takes over from {before.acknowledged_by}"
    click.echo(printable(f"{said}. It stays open."))
