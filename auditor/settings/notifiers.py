"""The settings of each kind of notifier."""

from typing import Annotated, Literal

from pydantic import Field

from auditor.notice import Notice
from auditor.settings.section import Name, Section, Storable, one_or_more
from auditor.settings.target_base import Headers, TlsSettings

_Kind = Literal["breach", "blind", "memorization"]


class RouteSettings(Section):
    kind: Annotated[list[_Kind], one_or_more(_Kind), Field(min_length=1)] | None = None
    audit: Annotated[list[Name], one_or_more(Name), Field(min_length=1)] | None = None

    def accepts(self, notice: Notice) -> bool:
        of_kind = self.kind is None or notice.kind in self.kind
        return of_kind and (self.audit is None or notice.audit in self.audit)


class BaseNotifier(Section):
    type: str
    url: Name
    name: Annotated[str, Storable] = ""
    match: RouteSettings = RouteSettings()
    headers: Headers = Field(default={})
    proxy: Name | None = None
    tls: TlsSettings = TlsSettings()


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
