"""Offers batches to workers through Celery on Redis.

A message only names a run and a batch. The database holds the work, so losing one costs a moment.
"""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from urllib.parse import parse_qsl, urlencode

from auditor.daemon.events import log
from auditor.errors import InputError
from auditor.settings.server_url import ServerUrl

_QUEUE, _TASK = "auditor", "auditor.batch"
_MOST_OFFERED = 16
_LONGEST_QUEUE = 5000
_TIMEOUT_S = 2
_RECONNECT_EVERY_S = 1


def _for_kombu(url: ServerUrl) -> str:
    """Rewrite a URL for kombu, which would split it at a semicolon and trust any certificate."""
    place, _, query = url.whole.replace(";", "%3B").partition("?")
    checks = {"ssl_cert_reqs": "required", "ssl_check_hostname": "true"}
    defaults = checks if place.startswith("rediss:") else {}
    return f"{place}?{urlencode(defaults | dict(parse_qsl(query)))}"


def _app(url: ServerUrl) -> Any:
    try:
        import redis  # noqa: F401
        from celery import Celery
    except ImportError:
        raise InputError(
            "`broker` needs the `cluster` extra. In auditor's folder, run "
            '`pip install ".[cluster]"`.'
        ) from None
    # Their lines repeat for as long as Redis is down, and may quote its URL.
    for name in ("celery", "kombu"):
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    app = Celery("auditor", set_as_current=False)
    app.conf.update(
        # These two, as $CELERY_BROKER_URL would override `broker_url`.
        broker_read_url=_for_kombu(url),
        broker_write_url=_for_kombu(url),
        # `consume` starts again after any failure, where Celery would give up on some.
        broker_connection_retry=False,
        broker_connection_retry_on_startup=False,
        broker_transport_options={
            # Celery only logs an ack that fails, and then never takes another message.
            "ack_emulation": False,
            # A machine that vanishes closes no connection.
            "health_check_interval": _TIMEOUT_S,
            "socket_connect_timeout": _TIMEOUT_S,
            "socket_timeout": _TIMEOUT_S,
            "max_retries": 0,
        },
        task_default_queue=_QUEUE,
        task_ignore_result=True,
        worker_enable_remote_control=False,
        worker_prefetch_multiplier=1,
    )
    return app


def _declare_queue(app: Any, connection: Any) -> int:
    """Make sure that the queue exists, and return how many messages wait in it."""
    queue = app.amqp.queues[_QUEUE].bind(connection.default_channel)
    return int(queue.queue_declare().message_count)


class _Link:
    """Logs when Redis goes and when it is back, and nothing in between."""

    def __init__(self, url: ServerUrl, meanwhile: str) -> None:
        self.is_up = True
        self._url, self._meanwhile = url, meanwhile

    def failed(self, why: object) -> None:
        if self.is_up:
            said = self._url.redact(str(why)).rstrip(".")
            log("broker_down", f"{self._url}: {said}. {self._meanwhile}", logging.WARNING)
        self.is_up = False

    def worked(self) -> None:
        if not self.is_up:
            log("broker_up", f"{self._url} is back")
        self.is_up = True


class CeleryBroker:
    """Sends a daemon's offers from a thread, so that no run waits for Redis."""

    def __init__(self, url: ServerUrl) -> None:
        self._link = _Link(url, "The daemon asks the queries itself until it is back.")
        self._app = _app(url)
        self._connection: Any = None
        self._sender = ThreadPoolExecutor(1)
        self._unsent: set[int] = set()

    @property
    def is_up(self) -> bool:
        return self._link.is_up

    def offer(self, run_id: int, starts: Sequence[int]) -> None:
        if run_id not in self._unsent:
            self._unsent.add(run_id)
            self._sender.submit(self._send, run_id, starts[:_MOST_OFFERED])

    def look_again(self) -> None:
        """Try Redis again if it was down, or it would pass for down until the next run."""
        if not self.is_up:
            self.offer(0, [])

    def close(self) -> None:
        self._sender.shutdown(cancel_futures=True)
        if self._connection:
            self._connection.collect()

    def _send(self, run_id: int, starts: Sequence[int]) -> None:
        try:
            self._publish(run_id, starts)
        except Exception as error:  # Kombu lets several libraries' own errors through.
            self._link.failed(error)
            broken, self._connection = self._connection, None
            if broken:
                broken.collect()
        else:
            self._link.worked()
        finally:
            self._unsent.discard(run_id)

    def _publish(self, run_id: int, starts: Sequence[int]) -> None:
        self._connection = self._connection or self._app.connection_for_write()
        # With no worker at all, it would grow for ever.
        if _declare_queue(self._app, self._connection) > _LONGEST_QUEUE:
            return
        for start in starts:
            self._app.send_task(_TASK, (run_id, start), connection=self._connection, retry=False)


def consume(url: ServerUrl, on_run: Callable[[int], None], on_ready: Callable[[], None]) -> None:
    """Call `on_run` with the run that each message names, in a thread that ends with the process.

    No message is taken while `on_run` blocks. `on_ready` is called once, when Redis is reached.
    """
    app, link = _app(url), _Link(url, "This worker waits for it.")
    app.set_default()  # Its pool looks for tasks there.
    reached = threading.Event()

    from celery.worker.request import Request

    class PromptRequest(Request):  # type: ignore[misc]
        """Acknowledges a message before its task runs. Celery would only queue that for after.

        Kombu puts an unacknowledged message back at exit, which would then need Redis.
        """

        def acknowledge(self) -> None:
            if not self.message.acknowledged:
                self.message.ack()

    def batch(run_id: int, _start: int) -> None:
        on_run(run_id)

    def ready(_consumer: object) -> None:
        link.worked()
        if not reached.is_set():
            reached.set()
            on_ready()

    def consume_until_cut_off() -> None:
        # Celery's worker doesn't say why it ended, so look first.
        connection = app.connection_for_write()
        try:
            _declare_queue(app, connection)
        finally:
            connection.collect()
        alone = dict.fromkeys(("without_gossip", "without_heartbeat", "without_mingle"), True)
        app.WorkController(pool_cls="solo", concurrency=1, ready_callback=ready, **alone).start()

    def keep_consuming() -> None:
        while True:
            try:
                consume_until_cut_off()
                link.failed("the connection was lost")
            except Exception as error:
                link.failed(error)
            time.sleep(_RECONNECT_EVERY_S)

    app.task(batch, name=_TASK, shared=False, Request=PromptRequest)
    threading.Thread(target=keep_consuming, name="celery", daemon=True).start()
