import json

import click

from auditor.cli import options
from auditor.errors import AskError, AuditorError
from auditor.settings.address import DEFAULT_ADDRESS, Address, parse_address

_ACTIONS = {
    "degrade": ("stale", "The service now answers from last year's articles."),
    "mend": ("current", "The service answers from today's articles again."),
}


@click.command()
@click.argument("action", type=click.Choice(list(_ACTIONS)))
@click.option(
    "--listen",
    metavar="HOST:PORT",
    callback=options.parsed_by(parse_address),
    help="Reach the demo at this address. Default: where your running demo listens.",
)
def demo(action: str, listen: Address | None) -> None:
    """Give the running demo a stale index, or mend it.

    After `degrade`, the service of `auditor serve --demo` answers from last year's articles, and
    its audits page. `mend` brings back today's.
    """
    from yarl import URL

    from auditor.clients.transport import Request, Transport
    from auditor.demo.launch import INDEX_PATH
    from auditor.demo.running import running_config

    if listen is None:
        running = running_config("Choose one with --listen.")
        listen = options.read_config(running).settings.listen if running else DEFAULT_ADDRESS
    edition, done = _ACTIONS[action]
    body = json.dumps({"edition": edition}).encode()

    async def rebuild() -> None:
        transport = Transport(timeout_s=10, retries=0, max_reply_bytes=65_536)
        try:
            request = Request("PUT", URL(f"http://{listen}{INDEX_PATH}"), {}, body)
            (await transport.send(lambda: request)).require_success()
        except AskError as error:
            raise AuditorError(f"{error}. Start `auditor serve --demo` first.") from None
        finally:
            await transport.close()

    options.run_async(rebuild())
    click.echo(f"{done} Watch the daemon's log.")
