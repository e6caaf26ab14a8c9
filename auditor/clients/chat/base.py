"""Asks a language model. Each chat protocol is a subclass, in a file of its own."""

from typing import Any, ClassVar

from yarl import URL

from auditor.clients.chat.completion import Completion
from auditor.clients.chat.messages import Message, Prompter
from auditor.clients.context import ClientContext
from auditor.clients.endpoint import Endpoint
from auditor.clients.stream import Stream
from auditor.clients.transport import Response
from auditor.model import Reply
from auditor.settings.chat import ChatSettings
from auditor.settings.template import Values, compile_tree, compile_url


class ChatTarget(Endpoint):
    completion: ClassVar[type[Completion]]

    def __init__(self, settings: ChatSettings, context: ClientContext) -> None:
        secrets = context.secrets
        self.settings = settings
        self._prompter = Prompter(settings)
        self._base_url = compile_url(settings.url, secrets)
        self._extra_body = compile_tree(settings.body, secrets)
        if settings.stream:
            self.new_stream = lambda: Stream("sse", self.completion(settings))
        key = secrets.expand(settings.api_key or "").strip()
        secrets.keep(key)
        super().__init__(
            settings,
            context,
            method="POST",
            url=self._full_url,
            # The headers are a template, in which the key must not be read a second time.
            own_headers=self.own_headers(key.replace("${", "$${")),
            body=self._full_body,
        )

    def route(self, path: str) -> str:
        """Return the endpoint's path, given the configured one without its last slash."""
        raise NotImplementedError

    def own_headers(self, key: str) -> dict[str, str]:
        raise NotImplementedError

    def own_body(self, messages: list[Message]) -> dict[str, Any]:
        """Return the protocol's part of the request's body. A key set to None is not sent."""
        raise NotImplementedError

    def read(self, document: Any, response: Response) -> Reply:
        return self.completion(self.settings).reply_without_events(document, response)

    def _full_url(self, values: Values) -> URL:
        url = self._base_url(values)
        return url.with_path(self.route(url.raw_path.rstrip("/")), encoded=True, keep_query=True)

    def _full_body(self, values: Values) -> dict[str, Any]:
        body = {
            "model": self.settings.model,
            **self.own_body(self._prompter.messages(values)),
            "stream": self.settings.stream or None,
            **self._extra_body(values),
        }
        return {key: value for key, value in body.items() if value is not None}
