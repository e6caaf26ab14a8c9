"""A live audit's settings, checked and ready for traffic."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256

from auditor.checks.checking import NamedCheck
from auditor.checks.planning import version_of
from auditor.contracts.contract import DEFAULT_MIN_QUERIES, Contract
from auditor.contracts.paging import Rule
from auditor.contracts.rates import ERROR_RATE
from auditor.errors import InputError
from auditor.model import BLINDNESS, Query, Slice, Topic
from auditor.monitor.terms import Terms, limits_on_failures
from auditor.replay.audit import Audit, prepare
from auditor.replay.base import BaseAudit
from auditor.settings.config import Config
from auditor.settings.live import FALSE_PAGE_EVERY_S, LiveAuditSettings, is_costly
from auditor.store.live.arrivals import MAX_SLICES

FINGERPRINT = "live"
"""Names a live audit's one setup. Its window goes on through any edit of the config."""
_ANY_QUERY = Query(0, None, "", (), True, {})


@dataclass(frozen=True)
class LiveAudit(BaseAudit):
    """Its contracts are those on the whole audit, until `with_slices` adds the others."""

    settings: LiveAuditSettings

    @cached_property
    def terms(self) -> Terms:
        rules = {each: self._rule(each) for each in self.contracts}
        limits = limits_on_failures(rules, DEFAULT_MIN_QUERIES)
        # A contract on errors must trip no later than these, or the same errors would page twice.
        every_s = max(
            [FALSE_PAGE_EVERY_S]
            + [each.false_page_every or 0 for each in self.settings.contracts.get(ERROR_RATE, ())]
        )
        return self._terms_with(
            rules,
            judge=FINGERPRINT,
            failures={each: Rule(budget_s=_budget_s(every_s, each)) for each in limits},
            warms_cache=False,
            guards_cache=False,
            runs_per_pass=1,
            is_live=True,
        )

    @cached_property
    def costly_checks(self) -> list[NamedCheck]:
        return [each for each in self.checks if is_costly(each.settings)]

    @property
    def checks_key(self) -> str:
        """Names its costly checks, which every process that runs them must have alike."""
        versions = [(each.name, each.version) for each in self.costly_checks]
        return sha256(json.dumps(versions).encode()).hexdigest()[:16]

    def with_slices(self, slices: Iterable[Slice]) -> "LiveAudit":
        """Return it with a contract for each of these slices that one is `by`."""
        return replace(self, contracts=_contracts(self.settings, sorted(slices)))

    def watches(self, topic: Topic) -> bool:
        contracts = self.settings.contracts.get(topic.scope.rate, ()) if topic.scope else ()
        return topic == BLINDNESS or any(topic.scope and topic.scope.by == c.by for c in contracts)

    def counts_like(self, other: BaseAudit) -> bool:
        return (self.settings, self.checks) == (other.settings, other.checks)

    def _rule(self, contract: Contract) -> Rule:
        own = self.settings.settings_of(contract)
        budget_s = _budget_s(own.false_page_every or FALSE_PAGE_EVERY_S, contract)
        is_unproven = own.page_when == "unproven"
        return Rule(own.confirm_runs, None, own.page_when, None if is_unproven else budget_s)


AnyAudit = Audit | LiveAudit


def prepare_any(config: Config, name: str) -> AnyAudit:
    """Check the settings of an audit of either kind. Raises InputError."""
    return prepare_live(config, name) if name in config.settings.live else prepare(config, name)


def prepare_live(config: Config, name: str) -> LiveAudit:
    if not (settings := config.settings.live.get(name)):
        live = ", ".join(config.settings.live) or "none. `auditor init --live` writes one"
        raise InputError(f"`{name}` is no live audit. {config.document.path} has: {live}.")
    checks = []
    for check, each in settings.checks.items():
        with config.document.blame("audits", name, "checks", check):
            if not each.applies_to(_ANY_QUERY):
                remedy = each.if_no_row().partition(", here or")[0]
                raise InputError(f"this check checks nothing. {remedy}.")
            checks.append(NamedCheck(check, each, version_of(config, each, {})))
    return LiveAudit(name, config, settings, _contracts(settings, ()), checks, [FINGERPRINT])


def _contracts(settings: LiveAuditSettings, slices: Sequence[Slice]) -> list[Contract]:
    among = Counter(each.column for each in slices)
    return [
        each.on(rate, part, among[each.by] if each.by else 1)
        for rate, terms in settings.contracts.items()
        for each in terms
        for part in ([p for p in slices if p.column == each.by] if each.by else [None])
    ]


def _budget_s(every_s: float, contract: Contract) -> float:
    """Give each slice that there could be an equal share, as no share may depend on the traffic."""
    return every_s * (MAX_SLICES if contract.slice else 1)
