"""Chooses the config of a command that names none."""

import os
import shlex
from pathlib import Path

import click

_USUAL = Path("auditor.yaml")
# What someone who has been paged does. A gate or a daemon must never take the demo for its subject.
FOLLOW_THE_DEMO = {
    *("status", "explain", "probe", "compare", "export", "actions"),
    *("ack", "pause", "resume", "reset", "review", "fixes", "promote"),
}


def default_config() -> Path:
    """Return $AUDITOR_CONFIG, else ./auditor.yaml, or where that is missing a running demo's."""
    from auditor.demo.running import running_config, running_configs

    if named := os.environ.get("AUDITOR_CONFIG"):
        return Path(named)
    context = click.get_current_context()
    command = context.find_root().invoked_subcommand
    if command not in FOLLOW_THE_DEMO or context.params.get("database") is not None:
        return _USUAL
    if os.path.lexists(_USUAL):
        for demo in running_configs():
            flag = f"--config {shlex.quote(str(demo))}"
            click.echo(f"note: this uses ./{_USUAL}. For the running demo, add {flag}", err=True)
    elif running := running_config():
        click.echo(f"note: there is no {_USUAL} here, so this uses the running demo.", err=True)
        return running
    return _USUAL
