"""What a comparison takes from an audit's settings. An exported run carries it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from auditor.contracts.contract import Contract
from auditor.settings.audits import AuditSettings


class Bound(NamedTuple):
    """As much of a contract as decides a comparison."""

    rate: str
    side: Literal["max", "min"]
    threshold: float
    min_queries: int


@dataclass(frozen=True)
class Rules:
    bounds: tuple[Bound, ...] = ()
    max_errors: float = AuditSettings.model_fields["max_errors"].default
    guards_cache: bool = False
    check_types: Mapping[str, str] = field(default_factory=dict)
    """By each check's name."""

    @classmethod
    def of(cls, settings: AuditSettings | None) -> "Rules":
        """Take them from the settings. An audit that has left the config has the defaults."""
        if settings is None:
            return cls()
        contracts = (each.on(rate) for rate, terms in settings.contracts.items() for each in terms)
        return cls(
            tuple(Bound(c.rate, c.bound, c.threshold, c.min_queries) for c in contracts),
            settings.max_errors,
            settings.guards_cache,
            {name: each.type for name, each in settings.checks.items()},
        )

    @property
    def contracts(self) -> list[Contract]:
        return [Contract(*each[:3], min_queries=each.min_queries) for each in self.bounds]
