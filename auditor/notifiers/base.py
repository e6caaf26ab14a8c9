"""Posts a notice as JSON. Each kind of notifier gives the body that its service takes."""

import json
from typing import Any, ClassVar, Generic, TypeVar

from yarl import URL

from auditor.clients.transport import Request, Transport, tls_context, wait_asked_s
from auditor.errors import AskError, InputError
from auditor.files import MIB
from auditor.notice import Notice
from auditor.printable import one_line
from auditor.settings.notifiers import BaseNotifier
from auditor.settings.secrets import Secrets
from auditor.settings.template import compile_headers, fixed_url, placeholders

SEND_TIMEOUT_S = 10
_REJECTIONS = (400, 413, 422)

S = TypeVar("S", bound=BaseNotifier)


class DeliveryError(Exception):
    def __init__(self, reason: str, *, rejected: bool = False, wait_s: float | None = None) -> None:
        super().__init__(reason)
        self.rejected = rejected
        """The receiver is up and refuses this very notice, so sending it again soon is no use."""
        self.wait_s = wait_s


class Notifier(Generic[S]):
    """Sends notices to one receiver. Making one reads its secrets, and may raise InputError."""

    pause_s: ClassVar[float] = 0
    """The pause between two notices, to stay within the service's rate limit."""
    repeat_every_s: ClassVar[float | None] = None
    """How often to repeat an incident's last notice, for a service that would forget it."""
    takes_acknowledgements: ClassVar[bool] = False

    def __init__(self, settings: S, secrets: Secrets) -> None:
        if placeholders(settings.headers):
            raise InputError("a notifier takes no {{placeholder}}. Remove it.")
        self.settings = settings
        self.url: URL = fixed_url(settings.url, secrets)
        self._secrets = secrets
        headers = compile_headers(settings.headers, secrets)({})
        self._headers = {"Content-Type": "application/json", **headers}
        self._tls = tls_context(settings.tls.ca_file, settings.tls.cert_file, settings.tls.key_file)
        self._proxy = fixed_url(settings.proxy, secrets) if settings.proxy else None
        # The path of a hook is often its only credential.
        for part in self.url.parts:
            if len(part) >= 16:
                secrets.keep(part)

    def body(self, notice: Notice) -> Any:
        raise NotImplementedError

    def acknowledgement(self, opening: Notice) -> Any:
        """Return the body that says someone has an incident, if it `takes_acknowledgements`."""
        raise NotImplementedError

    async def send(self, notice: Notice, *, acknowledge: bool = False) -> None:
        """Try once to deliver a notice, or to acknowledge the incident that it opened.

        Raises DeliveryError unless the receiver accepts.
        """
        body = self.acknowledgement(notice) if acknowledge else self.body(notice)
        request = Request("POST", self.url, self._headers, json.dumps(body).encode())
        transport = Transport(
            timeout_s=SEND_TIMEOUT_S,
            retries=0,
            max_reply_bytes=MIB,
            tls=self._tls,
            proxy=self._proxy,
        )
        response = None
        try:
            response = await transport.send(lambda: request)
            response.require_success()
        except AskError as error:
            raise DeliveryError(
                one_line(self._secrets.redact(str(error)), 300),
                rejected=response is not None and response.status in _REJECTIONS,
                wait_s=wait_asked_s(response.headers) if response else None,
            ) from None
        finally:
            await transport.close()
