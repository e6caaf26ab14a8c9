"""An audit's settings together with its hold-out, checked and ready to run."""

import json
from collections import ChainMap, Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from auditor.checks.checking import NamedCheck
from auditor.checks.planning import plan_checks
from auditor.contracts.contract import Contract
from auditor.contracts.must_pass import MUST_PASS, name_of
from auditor.contracts.paging import Rule
from auditor.contracts.rates import CACHE_HIT_RATE, JUDGED_RATES, rate_of
from auditor.errors import InputError
from auditor.holdout import Holdout, Needs, load_holdout
from auditor.judges.identity import as_released, code_of, is_paid
from auditor.model import BLINDNESS, MEMORIZATION, Expectation, Query, Slice, Topic
from auditor.monitor.terms import Terms, limits_on_failures
from auditor.replay.base import BaseAudit
from auditor.replay.fit import require_fit
from auditor.settings.audits import AuditSettings
from auditor.settings.config import READ_LATE, Config
from auditor.settings.judges import JudgeSettings
from auditor.settings.secrets import Secrets, plain_references
from auditor.settings.target_base import LiveTarget
from auditor.store.audits import Setup, ensure_setup
from auditor.store.batches import Draw
from auditor.store.database import Transaction

_WHOM = ("type", "url", "model", "command", "function")


@dataclass(frozen=True)
class Audit(BaseAudit):
    settings: AuditSettings
    holdout: Holdout
    judge: JudgeSettings
    """Its settings, once they know the hold-out's references."""
    judge_key: str
    endpoint: str
    """Names whom it asks: all setups with the same one share a cache."""

    @property
    def fingerprint(self) -> str:
        """Names the setup: what is asked, of whom, and how the reply is read."""
        return self.fingerprints[-1]

    @cached_property
    def queries(self) -> dict[int, Query]:
        """By key, with the reserve and must-pass rows: for looking up those that have a trial."""
        return {query.key: query for query in self.holdout}

    @cached_property
    def repeated_texts(self) -> set[str]:
        """The texts that several rows have."""
        return {text for text, rows in Counter(q.text for q in self.holdout).items() if rows > 1}

    @cached_property
    def terms(self) -> Terms:
        settings = self.settings
        rules = {each: paging_rule(settings, self.run_size, each) for each in self.contracts}
        sampled = len(self.holdout.queries) + len(self.holdout.reserve)
        return self._terms_with(
            rules,
            judge=self.judge.type,
            must_pass={q.key: name_of(q.id, n) for n, q in enumerate(self.holdout.must_pass, 1)},
            failures=limits_on_failures(rules, len(self.holdout.queries)),
            warms_cache=settings.warms_cache,
            guards_cache=settings.guards_cache,
            runs_per_pass=-(-sampled // max(self.run_size, 1)),
        )

    @property
    def files(self) -> list[Path]:
        return [self.settings.holdout.path]

    def watches(self, topic: Topic) -> bool:
        if topic == MEMORIZATION:
            return bool(self.settings.memorization.schedule)
        if topic == MUST_PASS:
            return bool(self.holdout.must_pass)
        return topic == BLINDNESS or any(topic.scope == each.scope for each in self.contracts)

    def counts_like(self, other: BaseAudit) -> bool:
        # A reload makes every audit anew, but keeps the hold-out only if the settings stayed.
        return self.judges_like(other) and self.holdout is getattr(other, "holdout", None)

    def counted(self, rate: str) -> Counter[Slice | None]:
        """Count the queries that can count toward a rate, in all and in each slice."""
        queries: Iterable[Query] = self.holdout.queries
        if rate in JUDGED_RATES:
            queries = (query for query in queries if query.expects is not Expectation.UNKNOWN)
        for check in (each for each in self.checks if rate_of(each.name) == rate):
            queries = filter(check.applies_to, queries)
        return Counter(part for query in queries for part in (None, *query.slices))

    @property
    def warnings(self) -> list[str]:
        """What is odd about its hold-out, though it can be run."""
        found = [*self.holdout.warnings]
        expects_tools = (part.expected_tools for query in self.holdout for part in query.parts)
        if not self.settings.target.reports_tool_calls and any(expects_tools):
            found.append(
                f"{self.settings.holdout.path}: nothing checks its `expected_tools`. Set the "
                "target's `tool_calls`."
            )
        if getattr(self.judge, "criteria", None) and not any(q.references for q in self.holdout):
            found.append(
                f"{self.settings.holdout.path}: no row has a reference, so the judge is never "
                "asked. To apply its `criteria` without one, make them a `rubric` check."
            )
        return found

    @property
    def run_size(self) -> int:
        """How many queries a scheduled run draws, beside the must-pass rows. None comes twice."""
        return min(self.settings.sample, len(self.holdout.queries) + len(self.holdout.reserve))

    @property
    def limits(self) -> str:
        """Names what every process that asks must heed, though it is no part of the setup."""
        settings, cap = self.settings, self.settings.daily_cap
        asked = settings.target, *settings.paid_endpoints
        rates = [each.rate_limit for each in asked if isinstance(each, LiveTarget)]
        checks = [(each.name, each.version) for each in self.checks]
        return _hash([settings.store_answers, cap and dict(cap), rates, self.judge_key, *checks])

    @property
    def peers(self) -> list[str]:
        """The config's other audits with the same hold-out file."""
        path, audits = self.settings.holdout.path, self.config.settings.replayed
        return [n for n, each in audits.items() if each.holdout.path == path and n != self.name]

    def judges_like(self, other: BaseAudit) -> bool:
        """Say whether both have one setup and one judge."""
        own = self.fingerprint, self.judge_key
        return isinstance(other, Audit) and own == (other.fingerprint, other.judge_key)

    def drawn(self, draw: Draw) -> list[Query] | None:
        """Look up another process's draw. None unless it has this setup and this hold-out."""
        known = ChainMap(self.queries, self.holdout.overlay.versions)  # A fix may come in mid-run.
        if draw.fingerprint == self.fingerprint and all(key in known for key in draw.query_keys):
            return [known[key] for key in draw.query_keys]
        return None

    def ensure_setup(self, transaction: Transaction, *, scheduled: bool = False) -> Setup:
        return ensure_setup(
            transaction,
            self.name,
            *self.fingerprints,
            endpoint=self.endpoint,
            paid_judge=self.judge_key if is_paid(self.judge) else None,
            scheduled=scheduled,
        )


def prepare(
    config: Config, name: str, holdout: Holdout | None = None, *, rows_json: str | None = None
) -> Audit:
    """Check an audit's settings, and read its hold-out unless that is given, whole or as rows."""
    settings = config.replayed(name)
    target = settings.target
    if CACHE_HIT_RATE in settings.contracts and target.cache_hit is None:
        raise InputError(
            f"{config.document.place(('audits', name, 'contracts', CACHE_HIT_RATE))}: nothing "
            "says which replies are hits. Set the target's `cache_hit`."
        )
    paid = target, *settings.paid_endpoints
    if settings.daily_cap and settings.daily_cap.tokens and not any(e.reports_tokens for e in paid):
        raise InputError(
            f"{config.document.place(('audits', name, 'daily_cap', 'tokens'))}: nothing says how "
            "many tokens a reply used. Set the target's `tokens`."
        )
    secrets = Secrets(config.folder)
    with config.document.blame("audits", name, "target"):
        asking = target.setup(secrets)
        asked = _values(asking, secrets)
    with config.document.blame("audits", name, "judge"):
        judging = settings.judge.setup(secrets)
        values = _values(judging.get("endpoint", {}), secrets)
    code, sources = code_of(settings.judge, config.folder)
    config.files.update(secrets.files, sources)
    with config.document.blame("audits", name, "holdout"):
        holdout = holdout or load_holdout(settings.holdout, needs_of(settings), rows_json)
    judge, checks, contracts = _fitted(config, name, holdout)
    whom = {key: asking.get(key) for key in _WHOM}
    fingerprints = [*(_hash([asking, each]) for each in as_released(judge, judging))]
    fingerprints.append(_hash([asking, {}, *asked]))
    keys = (
        _hash([judge.type, judging, code, *values]),
        _hash([*whom.values(), *_values(whom, secrets)]),
    )
    return Audit(name, config, settings, contracts, checks, fingerprints, holdout, judge, *keys)


def with_holdout(audit: Audit, holdout: Holdout) -> Audit:
    """Return an audit with other rows, and its setup and its judge's key as they are."""
    judge, checks, contracts = _fitted(audit.config, audit.name, holdout)
    return replace(audit, holdout=holdout, judge=judge, checks=checks, contracts=contracts)


def _fitted(
    config: Config, name: str, holdout: Holdout
) -> tuple[JudgeSettings, list[NamedCheck], list[Contract]]:
    """Work out all that depends on the rows. Raises InputError if they don't fit the settings."""
    settings = config.replayed(name)
    judge = settings.judge.knowing([part for query in holdout for part in query.parts])
    checks = plan_checks(config, name, [*holdout])
    require_fit(config, name, holdout, judge, checks)
    return judge, checks, [*_contracts(settings, [*holdout.queries, *holdout.reserve], checks)]


def _contracts(
    audit: AuditSettings, queries: Sequence[Query], checks: Sequence[NamedCheck]
) -> Iterator[Contract]:
    """Yield each contract, once for each slice if it is `by` a column that its rate reaches."""
    for rate, terms in audit.contracts.items():
        check = next((each for each in checks if rate_of(each.name) == rate), None)
        for each in terms:
            reached = filter(check.applies_to, queries) if check else queries
            parts = {p for q in reached for p in q.slices if p.column == each.by} if each.by else ()
            for part in sorted(parts) if each.by else [None]:
                yield each.on(rate, part, len(parts) or 1, warms_cache=audit.warms_cache)


def needs_of(audit: AuditSettings) -> Needs:
    return Needs(
        columns=audit.target.columns(),
        recorded=audit.target.type == "recorded",
        references=any(rate in audit.contracts for rate in JUDGED_RATES),
        slices={each.by for terms in audit.contracts.values() for each in terms if each.by},
        for_judge=audit.judge.columns().union(*(each.columns() for each in audit.checks.values())),
        checks=audit.checks,
    )


def paging_rule(audit: AuditSettings, run_size: int, contract: Contract) -> Rule:
    """Turn a contract's settings into its rule, with `false_page_every` counted in trials."""
    settings = audit.settings_of(contract)
    budget = None
    if settings.false_page_every:
        # The same for a slice: it sees its share of the trials, so spends that share of the budget.
        budget = run_size * max(1, settings.false_page_every / audit.mean_period_s)
    return Rule(settings.confirm_runs, budget, settings.page_when)


def _values(setup: Mapping[str, object], secrets: Secrets) -> list[str]:
    """List what a setup's `${...}` stand for, but for secrets."""
    unread = {key: value for key, value in setup.items() if key in READ_LATE}
    return [*map(secrets.expand, plain_references(unread))]


def _hash(value: object) -> str:
    return sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]
