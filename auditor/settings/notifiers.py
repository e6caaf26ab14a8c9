"""The settings of each kind of notifier."""

import json
import re
from collections.abc import Sequence
from hashlib import sha256
from typing import Annotated, Literal
from urllib.parse import parse_qsl

from pydantic import Field, PrivateAttr

from auditor.notice import Notice
from auditor.settings.secrets import is_secret
from auditor.settings.section import Name, Section, Storable, one_or_more
from auditor.settings.target_base import Headers, TlsSettings

_Kind = Literal["breach", "blind", "memorization"]


class RouteSettings(Section):
    kind: Annotated[list[_Kind], one_or_more(_Kind), Field(min_length=1)] | None = None
    audit: Annotated[list[Name], one_or_more(Name), Field(min_length=1)] | None = None

    def accepts(self, notice: Notice) -> bool:
        return self.covers(notice.kind, notice.audit)

    def covers(self, kind: str, audit: str) -> bool:
        of_kind = self.kind is None or kind in self.kind
        return of_kind and (self.audit is None or audit in self.audit)


class BaseNotifier(Section):
    type: str
    url: Name
    name: Annotated[str, Storable] = ""
    match: RouteSettings = RouteSettings()
    headers: Headers = Field(default={})
    proxy: Name | None = None
    tls: TlsSettings = TlsSettings()
    _label: str = PrivateAttr("")

    @property
    def label(self) -> str:
        """What metrics and the log call it: the name given, else `slack`, `slack-2`, ..."""
        return self._label

    def may_succeed(self, name: str) -> bool:
        """Say whether it has no name, and `name` was that of another such of its type."""
        made_up = re.fullmatch(rf"{self.type}(-\d+|#[0-9a-f]+\+*)?", name)
        return self.name != self.label and bool(made_up)

    def address_digest(self) -> str:
        """Hash where it sends, as written. A password is left out, as a hash can confirm one."""
        place, _, query = re.sub(r"//[^/]*@", "//", self.url, count=1).partition("?")
        pairs = sorted([*parse_qsl(query), *self.headers.items()])
        plain = [(key, value) for key, value in pairs if "${" in value or not is_secret(key, value)]
        address = [place, plain, getattr(self, "routing_key", None)]
        return sha256(json.dumps(address).encode()).hexdigest()[:8]


class WebhookSettings(BaseNotifier):
    type: Literal["webhook"]


class SlackSettings(BaseNotifier):
    type: Literal["slack"]


class AlertmanagerSettings(BaseNotifier):
    type: Literal["alertmanager"]


class PagerDutySettings(BaseNotifier):
    type: Literal["pagerduty"]
    url: Name = "https://events.pagerduty.com/v2/enqueue"
    routing_key: Name
    severity: Literal["critical", "error", "warning", "info"] = "critical"


NotifierSettings = Annotated[
    WebhookSettings | SlackSettings | AlertmanagerSettings | PagerDutySettings,
    Field(discriminator="type"),
]


def with_names(notifiers: Sequence[NotifierSettings]) -> list[NotifierSettings]:
    """Give each notifier a label, and the `name` under which its notices are stored.

    One with no name gets it from its address, so that it keeps its notices wherever it is listed.
    """
    named: list[NotifierSettings] = []
    for notifier in notifiers:
        before = sum(other.type == notifier.type for other in named)
        label = notifier.name or notifier.type + (f"-{before + 1}" if before else "")
        if any(other.label == label for other in named):
            raise ValueError(f"two notifiers are called `{label}`. Give one another `name`")
        name = notifier.name or f"{notifier.type}#{notifier.address_digest()}"
        while any(other.name == name for other in named):
            name += "+"
        named.append(notifier.model_copy(update={"name": name}))
        named[-1]._label = label
    return named
