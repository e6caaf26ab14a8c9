"""What a person is told when an incident opens or closes. It holds no query and no answer."""

import json
import shlex
from dataclasses import asdict, dataclass, field
from typing import Literal, Self

from auditor.model import ClosedAs, Topic

WHOLE_DAEMON = "*"
"""The `audit` of the notice that auditing has stopped. No audit can have that name."""
_MOST_LINE_CHARS = 600


@dataclass(frozen=True, kw_only=True)
class Notice:
    """The webhook's body, and a stored format: a field may be added with a default, not removed."""

    status: Literal["firing", "resolved"]
    """Whether the incident has opened or closed: `firing` or `resolved`."""
    kind: str
    """One of `breach`, `blind`, `memorization` and `test`."""
    key: str
    """The incident's id, which is the same at both ends."""
    audit: str
    """The audit's name, or `*` in the notice that auditing has stopped."""
    repeat: int = 0
    """How many incidents on the same topic were open already. Above 0, it tells of worse."""
    rate: str | None = None
    """The rate whose contract is breached."""
    slice: str | None = None
    """The contract's slice, which is a value of the column `by`."""
    by: str | None = None
    """The column that the contract slices by."""
    summary: str
    """The notice's first line."""
    reason: str
    """Why it opened, or why it closed."""
    opened_at: str
    """When it opened."""
    closed_at: str | None = None
    """When it closed."""
    since: str | None = None
    """When the trouble began, if that is known."""
    bound: str | None = None
    """Whether the contract is a `max` or a `min`."""
    threshold: float | None = None
    """The value of that bound."""
    k: int | None = None
    """The events in the window. For blindness, those of the latest trials that show its cause."""
    n: int | None = None
    """The trials among which `k` was counted."""
    value: float | None = None
    """The rate at that moment."""
    level: float | None = None
    """The level of `interval`."""
    corrected: bool | None = None
    """Whether `value` and `interval` are corrected by marks, while `k` and `n` are as judged."""
    interval: list[float] | None = None
    """The rate's interval. It is wider than in `status`, as a page comes at the worst moment."""
    breach_probability: float | None = None
    """The probability that the rate is past its threshold."""
    version_change: dict[str, str] | None = None
    """Has `from`, `to` and `at`, if the target's version changed within the last 100 runs."""
    failing_ids: list[str] = field(default_factory=list)
    """The ids of up to five failing queries or live answers."""
    link: str
    """The incident's page, or `/api/v1/status` under `pages: false`."""
    runbook: str | None = None
    """The audit's `runbook`."""
    labels: dict[str, str] = field(default_factory=dict)
    """The audit's `labels`."""
    live: bool = False
    """Whether the audit takes live traffic."""
    closed_as: ClosedAs | None = None
    """Once resolved: `recovered`, `corrected`, or `withdrawn` if neither was measured."""

    @property
    def topic(self) -> Topic:
        return Topic.of(self.kind, self.rate, self.slice, self.by)

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> Self:
        known = cls.__dataclass_fields__
        return cls(**{name: value for name, value in json.loads(text).items() if name in known})

    def description(self) -> str:
        """Return the lines that follow the summary."""
        lines = [self.reason]
        if self.status == "resolved":
            lines.append(f"It was open from {self.opened_at} to {self.closed_at}.")
        elif self.since:
            lines.append(f"It began at about {self.since}.")
        if change := self.version_change:
            lines.append("The target's version went from {from} to {to} at {at}.".format(**change))
        if self.failing_ids:
            what = "answers" if self.live else "queries"
            lines.append(f"Failing {what} include: {', '.join(self.failing_ids)}")
        is_of_answers = self.kind in ("breach", "blind") and self.audit != WHOLE_DAEMON
        if self.status == "firing" and is_of_answers:
            name = shlex.quote(self.audit)
            probe = "" if self.live else f" and `auditor probe {name}`"
            lines.append(f"Look with `auditor explain {name}`{probe}.")
        lines.append(f"Status: {self.link}")
        if self.runbook:
            lines.append(f"Runbook: {self.runbook}")
        if self.labels:
            lines.append("Labels: " + ", ".join(f"{k}={v}" for k, v in self.labels.items()))
        return "\n".join(line[:_MOST_LINE_CHARS] for line in lines)
