"""Draws a hold-out's answers for people to mark."""

from auditor.contracts.rates import Count, as_judged
from auditor.replay.audit import Audit
from auditor.replay.kept_window import KeptWindow
from auditor.review.sampler import Draw, Sampler, markable_checks
from auditor.store.database import Transaction
from auditor.store.reviews import DrawnVerdict, save_drawn


class HoldoutSampler(Sampler):
    audit: Audit
    window: KeptWindow

    def save(self, transaction: Transaction, draw: Draw, now: float) -> None:
        drawn = [
            DrawnVerdict(key, entry.key, *entry.place, judged.before_marks.verdict)
            for key, (_, entry) in draw.cases.items()
            for judged in [as_judged(self.rate, entry.outcome)]
        ]
        grader = markable_checks(self.audit)[self.check] if self.check else self.audit.judge_key
        wrong, unsure, rest = draw.sizes or (0, 0, 0)
        window = Count(wrong, wrong + unsure + rest, unsure=unsure)
        save_drawn(transaction, self.window.setup, drawn, grader, window, now, self.check)
