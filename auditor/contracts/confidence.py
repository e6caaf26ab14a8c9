"""Measures how well a target's own confidence predicts its verdicts, as a code length."""

from dataclasses import dataclass

from auditor.model import Verdict
from auditor.stats.code_length import label_bits


@dataclass
class ConfidenceCode:
    """Adds up the bits of the answers that were judged right or wrong and had a confidence."""

    verdicts: int = 0
    right: int = 0
    bits: float = 0
    is_probability: bool = True

    def add(self, verdict: Verdict, confidence: float | None) -> None:
        if confidence is None:
            return
        if not 0 <= confidence <= 1:
            self.is_probability = False
        elif verdict in (Verdict.CORRECT, Verdict.WRONG):
            right = verdict is Verdict.CORRECT
            self.verdicts += 1
            self.right += right
            self.bits += label_bits(confidence if right else 1 - confidence, 2)

    @property
    def is_known(self) -> bool:
        return self.is_probability and self.verdicts > 0

    @property
    def bits_per_verdict(self) -> float:
        return self.bits / self.verdicts

    @property
    def constant_bits_per_verdict(self) -> float:
        """Return the cost had every answer's confidence been the share of right answers."""
        share = self.right / self.verdicts
        return share * label_bits(share, 2) + (1 - share) * label_bits(1 - share, 2)
