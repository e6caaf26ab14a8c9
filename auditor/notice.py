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
    kind: str
    key: str
    audit: str
    repeat: int = 0
    """How many incidents on the same topic were open already: this one tells of worse."""
    rate: str | None = None
    slice: str | None = None
    by: str | None = None
    summary: str
    reason: str
    opened_at: str
    closed_at: str | None = None
    since: str | None = None
    bound: str | None = None
    threshold: float | None = None
    k: int | None = None
    n: int | None = None
    value: float | None = None
    level: float | None = None
    corrected: bool | None = None
    """`value` and `interval` are corrected by marks, while k and n are as judged."""
    interval: list[float] | None = None
    breach_probability: float | None = None
    version_change: dict[str, str] | None = None
    failing_ids: list[str] = field(default_factory=list)
    link: str
    runbook: str | None = None
    labels: dict[str, str] = field(default_factory=dict)
    live: bool = False
    """Its audit takes live traffic."""
    closed_as: ClosedAs | None = None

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
