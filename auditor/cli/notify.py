import sys
import time
from pathlib import Path

import click

from auditor.cli import options
from auditor.errors import InputError


@click.command(epilog="Exits 1 if any notifier fails.")
@click.option(
    "--test", is_flag=True, help="Confirm that you mean it: it really pages whoever is on call."
)
@options.config_option
@options.json_option
def notify(test: bool, config_path: Path | None, as_json: bool) -> None:
    """Send a test notice through each notifier.

    Each gets it, whatever its `match` says. In PagerDuty, resolve it by hand.
    """
    import asyncio

    from auditor.monitor.notices import drill
    from auditor.notifiers import make_notifier
    from auditor.notifiers.base import DeliveryError

    if not test:
        raise click.UsageError("Add --test to send a test notice, which really pages.")
    config = options.read_config(config_path)
    settings = config.settings
    if not settings.notify:
        raise InputError(f"{config.document.path}: has no notifier. Add one under `notify`.")
    notifiers = {each.label: make_notifier(config, each) for each in settings.notify}
    notice = drill(settings.external_url or f"http://{settings.listen}", time.time())

    async def send(name: str) -> str | None:
        try:
            await notifiers[name].send(notice)
        except DeliveryError as error:
            return str(error)
        return None

    async def send_all() -> dict[str, str | None]:
        return dict(zip(notifiers, await asyncio.gather(*map(send, notifiers)), strict=True))

    errors = options.run_async(send_all())
    if as_json:
        results = [{"name": name, "delivered": not e, "error": e} for name, e in errors.items()]
        options.print_json({"notifiers": results})
    else:
        for name, error in errors.items():
            click.echo(f"{name}: FAILED, {error}" if error else f"{name}: delivered")
    sys.exit(1 if any(errors.values()) else 0)
