"""Starts the daemon's parts, and stops them in order."""

import asyncio
import logging
import os
import signal
import socket
import threading
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from urllib.parse import quote

from aiohttp import web

from auditor import __version__
from auditor.daemon.adoption import Adoption
from auditor.daemon.alarm import AlarmSource
from auditor.daemon.broker import CeleryBroker
from auditor.daemon.delivery import Delivery
from auditor.daemon.events import Faults, log
from auditor.daemon.reload import LoadedConfig
from auditor.daemon.retention import Sweeper
from auditor.daemon.schedule import Scheduler
from auditor.daemon.snapshot import Snapshot
from auditor.daemon.stalls import Stalls
from auditor.daemon.startup import wait_for_database
from auditor.daemon.traffic import Traffic
from auditor.errors import AuditorError
from auditor.replay.scheduled import Duty
from auditor.report.metrics import Health
from auditor.settings.address import Address, is_loopback
from auditor.settings.config import Config, PagesSettings
from auditor.store.database import Database
from auditor.web.access import why_closed, why_off
from auditor.web.backend import Backend
from auditor.web.routes import add_routes

_REPEAT_EVERY_S = 1
_QUICK_START_S = 5
# Together under the 30 s that Kubernetes allows by default.
_FINISH_RUNS_S, _SAVE_RUNS_S, _SEND_NOTICES_S = 20, 2, 2
_LEAVE_WITHIN_S = 29
BUSY_TIMEOUT_S = 3
"""Short, as a write in hand can't be cancelled, and each is tried again anyway."""


async def serve(
    config: Config,
    database: Database,
    address: Address,
    app: web.Application,
    *,
    stop: asyncio.Event,
    on_ready: Callable[[Address], None],
    on_listening: Callable[[], None] = lambda: None,
    seed: int | None = None,
) -> None:
    """Run the audits, deliver their notices and answer over HTTP, until `stop` is set.

    The database need not be up yet: `on_ready` follows `on_listening` once it is.
    """
    broker = CeleryBroker(config.settings.broker) if config.settings.broker else None
    faults = Faults()
    loaded = LoadedConfig(config, faults, database)
    asyncio.get_running_loop().add_signal_handler(signal.SIGHUP, loaded.force)
    await loaded.start()
    snapshot, delivery = Snapshot(loaded, database, faults), Delivery(loaded, database, faults)
    stalls, adoption = Stalls(loaded, snapshot), Adoption(loaded, database)
    traffic = Traffic(loaded, database, faults, broker)

    def health() -> Health:
        return Health(
            config_ok=loaded.problem is None,
            database_up=snapshot.database_up,
            broker_up=broker.is_up if broker else None,
            internal_errors=faults.count,
            backlogs=snapshot.backlogs,
            notice_failures=delivery.failures,
        )

    backend = Backend(
        database=database,
        standings=snapshot,
        config=lambda: loaded.config,
        audits=lambda: loaded.audits,
        follow_fixes=loaded.follow_fixes,
        health=health,
        intakes=traffic.intakes,
        contained=faults.contained,
        stopping=stop,
    )
    add_routes(app, backend)
    async with _listening(app, address) as backend.bound, AsyncExitStack() as chores:
        on_listening()
        bound, own_url = backend.bound[0], f"http://{_reachable(backend.bound)}"
        listening = f"auditor {__version__} is listening on http://{bound}"
        alarms = AlarmSource(
            stalls=stalls, location=database.location, own_url=own_url, snapshot=snapshot
        )
        duty = Duty(
            database=database,
            current=loaded.replayed,
            own_url=own_url,
            judges=loaded.judges,
            keeper=snapshot.keeper,
            broker=broker,
        )
        scheduler = Scheduler(loaded, duty, traffic, snapshot, faults, seed=seed)
        logged_pages: PagesSettings | None = None
        logged_intake: object = None

        def repeat(doing: str, step: Callable[[], Awaitable[None]]) -> None:
            chores.callback(asyncio.create_task(_repeat(faults, doing, step)).cancel)

        def on_wait() -> None:
            alarms.had_to_wait = True
            log("not_ready", f"until its database is up, {listening}", pid=os.getpid())

        async def open_and_read() -> None:
            await asyncio.to_thread(database.bring_up_to_date)
            await loaded.read_fixes()
            await adoption.follow()
            backend.has_database = True
            reading = asyncio.create_task(asyncio.to_thread(snapshot.read))
            # Scrapes must wait for a large window. The other audits' runs and pages need not.
            while (await asyncio.wait([reading], timeout=_QUICK_START_S))[1]:
                if not stop.is_set():
                    delivery.follow_outbox()
                    await follow_audits()
            await reading

        async def follow_config() -> None:
            nonlocal logged_pages, logged_intake
            await loaded.refresh()
            delivery.follow_alarms(alarms)
            if not backend.is_ready:
                return
            delivery.follow_outbox()
            if loaded.config.settings.pages != logged_pages:
                logged_pages = loaded.config.settings.pages
                _log_pages(loaded.config, backend.bound, own_url)
            if (intake := (loaded.config.settings.ingest, [*traffic.intakes()])) != logged_intake:
                logged_intake = intake
                _log_intake(loaded.config, backend.bound, own_url)
            if broker:
                broker.look_again()

        async def follow_audits() -> None:
            if await adoption.follow():
                scheduler.follow_config()

        repeat("watching for stalls", stalls.watch)
        repeat("following the config", follow_config)
        if await wait_for_database(open_and_read, stop, on_wait):
            await stalls.watch()
            alarms.inherit(loaded.config)
            backend.is_ready = True
            on_ready(bound)
            log("started", listening, pid=os.getpid())
            if not config.settings.notify:
                shown = "no `notify` is set, so pages show only in the metrics and this log"
                log("no_notifier", shown)
            with faults.contained("following the config"):
                await follow_config()
            repeat("following the fixes", loaded.follow_fixes)
            repeat("following the audits", follow_audits)
            repeat("watching the database", snapshot.watch)
            repeat("following the standings", snapshot.catch_up)
            repeat("dropping old trials", Sweeper(loaded, database, faults).sweep)
            repeat("ending traces", traffic.end_traces)
            repeat("dropping old text", traffic.expire)
            await stop.wait()
        await chores.aclose()
        log("stopping", f"stopping: runs under way get {_FINISH_RUNS_S} s to finish")
        await scheduler.drain(_FINISH_RUNS_S, _SAVE_RUNS_S)
        await traffic.aclose()
        await loaded.aclose()
        await delivery.drain(_SEND_NOTICES_S)
    snapshot.close()
    if broker:
        broker.close()
    log("stopped", "stopped")


def leave_soon() -> None:
    """End the process by force if it hasn't stopped in time.

    A thread that waits for a hung database can't be cancelled, and Python would wait for it.
    """

    def leave() -> None:
        why = f"still not stopped after {_LEAVE_WITHIN_S} s: the database may be hanging"
        log("stop_forced", why, logging.ERROR)
        os._exit(1)

    timer = threading.Timer(_LEAVE_WITHIN_S, leave)
    timer.daemon = True
    timer.start()


async def _repeat(faults: Faults, doing: str, step: Callable[[], Awaitable[None]]) -> None:
    """Take the step every second, by a clock that can't be set back as APScheduler's can."""
    while True:
        with faults.contained(doing):
            await step()
        await asyncio.sleep(_REPEAT_EVERY_S)


def _log_pages(config: Config, bound: Sequence[Address], own_url: str) -> None:
    settings = config.settings.pages
    if off := why_off(config, bound):
        log("pages_off", off.sentence, logging.WARNING if settings.enabled else logging.INFO)
    elif settings.token or settings.write_token:
        url = (config.settings.external_url or own_url).rstrip("/")
        only = "" if settings.write_token else ". Without `pages.write_token`, they are read-only"
        log("pages_on", f"the pages are at {url}/ and need the token{only}")
    else:
        log("pages_on", f"the pages are at {own_url}/ for this machine alone")


def _log_intake(config: Config, bound: Sequence[Address], own_url: str) -> None:
    url = (config.settings.external_url or own_url).rstrip("/")
    for name in config.settings.live:
        if closed := why_closed(config, bound):
            log("intake_off", closed.sentence, logging.ERROR, audit=name)
        else:
            as_json = f"{url}/api/v1/audits/{quote(name)}/answers"
            log("intake_on", f"send OTLP to {url}, or JSON to {as_json}", audit=name)


def _reachable(bound: Sequence[Address]) -> Address:
    """Pick the address for links. It is loopback only if all are, and the pages thus open."""
    address = min(bound, key=lambda each: is_loopback(each.host))
    if address.host in ("0.0.0.0", "::") and not is_loopback(name := socket.gethostname()):
        return address._replace(host=name)
    return address


@asynccontextmanager
async def _listening(app: web.Application, address: Address) -> AsyncIterator[list[Address]]:
    # The routes inflate a body themselves, within a limit.
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1, auto_decompress=False)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, *address).start()
        except OSError as error:
            raise AuditorError(
                f"can't listen on {address} ({error.strerror}). Choose another with --listen."
            ) from None
        yield [Address(*each[:2]) for each in runner.addresses]
    finally:
        await runner.cleanup()
