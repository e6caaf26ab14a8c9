"""What every audit has once its settings are checked, whether it is replayed or live."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from auditor.checks.checking import NamedCheck
from auditor.contracts.contract import Contract
from auditor.contracts.paging import Rule
from auditor.contracts.rates import rate_of
from auditor.model import Topic
from auditor.monitor.terms import Terms
from auditor.settings.audits import BaseAuditSettings
from auditor.settings.config import Config


@dataclass(frozen=True)
class BaseAudit(ABC):
    name: str
    config: Config
    settings: BaseAuditSettings
    contracts: Sequence[Contract]
    checks: Sequence[NamedCheck]
    fingerprints: Sequence[str]
    """The names that its setup may be stored under. All but the last are from older formats."""

    @cached_property
    @abstractmethod
    def terms(self) -> Terms: ...

    @abstractmethod
    def watches(self, topic: Topic) -> bool:
        """Say whether it can open and close an incident on this topic."""

    @abstractmethod
    def counts_like(self, other: "BaseAudit") -> bool:
        """Say whether figures that were read for the other hold for this one too."""

    @property
    def files(self) -> list[Path]:
        """Those beside the config whose change calls for a reload."""
        return []

    def window_start(self, now: float, reset_at: float | None) -> float:
        """Return the time of the oldest trial that may count."""
        return max(now - self.settings.window, reset_at or 0)

    def base_url(self, own_url: str) -> str:
        """Return where the links in its notices lead."""
        return self.config.settings.external_url or own_url

    def _terms_with(self, rules: Mapping[Contract, Rule], **own: Any) -> Terms:
        settings, top = self.settings, self.config.settings
        versions = {rate_of(each.name): each.version for each in self.checks}
        return Terms(
            audit=self.name,
            rates=[*settings.rates, *versions],
            checks=versions,
            contracts=rules,
            max_errors=settings.max_errors,
            blind_after=settings.blind_after,
            notifiers=top.notify,
            has_pages=top.pages.enabled,
            runbook=settings.runbook,
            labels=settings.labels,
            **own,
        )
