"""Asks a language model. Each chat protocol is a subclass, in a file of its own."""

from collections.abc import Mapping
from typing import Any, ClassVar

from yarl import URL

from auditor.clients.chat.completion import Completion
from auditor.clients.chat.messages import Message, Prompter
from auditor.clients.context import ClientContext
from auditor.clients.endpoint import Endpoint, Template
from auditor.clients.stream import Stream
from auditor.clients.transport import Response
from auditor.model import Reply
from auditor.settings.chat import ChatSettings
from auditor.settings.template import Values, compile_tree, compile_url

MESSAGES = "{messages}"
"""Among a request's values, a dialogue's messages so far. No placeholder can have this name."""


class ChatTarget(Endpoint):
    completion: ClassVar[type[Completion]]

    def __init__(self, settings: ChatSettings, context: ClientContext) -> None:
        self.settings = settings
        self.prompter = Prompter(settings)
        if settings.stream:
            self.new_stream = lambda: Stream("sse", self.completion(settings))
        super().__init__(settings, context)

    @staticmethod
    def structured(name: str, schema: dict[str, Any]) -> dict[str, Any]:
        """Return the body's keys that hold the model's reply to a JSON schema."""
        raise NotImplementedError

    def route(self, path: str) -> str:
        """Return the endpoint's path, given the configured one without its last slash."""
        raise NotImplementedError

    def own_headers(self, key: str) -> dict[str, str]:
        raise NotImplementedError

    def own_body(self, messages: list[Message]) -> dict[str, Any]:
        """Return the protocol's part of the request's body. A key set to None is not sent."""
        raise NotImplementedError

    def read(self, response: Response) -> Reply:
        return self.completion(self.settings).read(response)

    def template(self) -> Template:
        settings, secrets = self.settings, self._secrets
        base_url, extra_body = (
            compile_url(settings.url, secrets),
            compile_tree(settings.body, secrets),
        )
        key = secrets.expand(settings.api_key or "").strip()
        secrets.keep(key)

        def url(values: Values) -> URL:
            base = base_url(values)
            path = self.route(base.raw_path.rstrip("/"))
            return base.with_path(path, encoded=True, keep_query=True)

        def body(values: Values) -> dict[str, Any]:
            messages = values.get(MESSAGES) or self.prompter.asking(values)
            whole = {
                "model": settings.model,
                **self.own_body(self.prompter.with_system(messages, values)),
                "stream": settings.stream or None,
                **extra_body(values),
            }
            return {name: value for name, value in whole.items() if value is not None}

        # The headers are a template, in which the key must not be read a second time.
        headers = self.headers_with(self.own_headers(key.replace("${", "$${")))

        def stream_headers(values: Values) -> Mapping[str, str]:
            # llama.cpp's server hangs up after a stream, just as a dialogue's next request leaves.
            own = {"Connection": "close"} if MESSAGES in values else {}
            return {**own, **headers(values)}

        return Template("POST", url, stream_headers if settings.stream else headers, body)
