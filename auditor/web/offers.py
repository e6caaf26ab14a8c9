"""Says what a page offers its visitor to do, and what they have just done."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field

from auditor.contracts.rates import check_of, is_graded
from auditor.ingest.audit import AnyAudit
from auditor.model import Trial, Verdict
from auditor.replay.audit import Audit
from auditor.review.answers import checks_to_mark
from auditor.review.fixes import why_not_accept
from auditor.review.sampler import markable_checks
from auditor.store.actions import Action
from auditor.web.visitors import Visitor


@dataclass(frozen=True)
class Offers:
    visitor: Visitor
    name: str
    """The audit's."""
    audits: Mapping[str, AnyAudit]
    back: str
    """The page's own link from the root, to which its forms lead back."""
    did: Action | None
    once: str = field(default_factory=lambda: secrets.token_hex(8))

    @property
    def audit(self) -> AnyAudit | None:
        return self.audits.get(self.name)

    @property
    def may_act(self) -> bool:
        return bool(self.audit) and not self.visitor.read_only

    @property
    def holdouts(self) -> list[str]:
        """The audits to which a live answer's query can be added."""
        return [name for name, each in self.audits.items() if isinstance(each, Audit)]

    @property
    def queues(self) -> list[str | None]:
        """The checks that have a review queue, after None for the answers' own."""
        audit = self.audit
        return [None, *markable_checks(audit)] if audit and audit.settings.store_answers else []

    def has_queue_for(self, rate: str | None) -> bool:
        return rate is not None and is_graded(rate) and check_of(rate) in self.queues

    def has_row(self, trial: Trial) -> bool:
        return isinstance(self.audit, Audit) and trial.query.key in self.audit.queries

    def to_mark(self, trial: Trial) -> list[str | None]:
        is_gone = isinstance(self.audit, Audit) and not self.has_row(trial)
        return [] if is_gone or not self.audit else checks_to_mark(self.audit, trial)

    def can_accept(self, trial: Trial) -> bool:
        """Say whether the judge doubted an answer, nobody agrees, and a reference would help."""
        result, audit = trial.result, self.audit
        is_doubted = (result.judged or result.verdict) in (Verdict.WRONG, Verdict.UNSURE)
        is_upheld = result.judged and result.verdict is not Verdict.CORRECT
        return (
            isinstance(audit, Audit)
            and is_doubted
            and not (is_upheld or why_not_accept(audit, trial))
        )
