"""Defines all that the monitor knows of an audit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from auditor.contracts.contract import Contract
from auditor.contracts.paging import Rule
from auditor.settings.notifiers import NotifierSettings


@dataclass(frozen=True, kw_only=True)
class Terms:
    """What an audit is held to, and whom it pages."""

    audit: str
    judge: str
    """Its type. Each has a usual share of unsure answers of its own."""
    rates: Sequence[str]
    contracts: Mapping[Contract, Rule]
    """Each with the rule by which it pages."""
    max_errors: float
    blind_after: int
    notifiers: Sequence[NotifierSettings]
    has_pages: bool
    runbook: str | None
    labels: dict[str, str]
