"""Counts calls and tokens, and prices them."""

from typing import NamedTuple

from auditor.judges.auto.passage import size
from auditor.onboarding.drafting.prompts import Call

BYTES_PER_TOKEN = 4
_USUAL_REPLY_TOKENS = 60


class Price(NamedTuple):
    """What a million tokens cost, in the user's currency."""

    sent: float
    received: float


class Cost(NamedTuple):
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0

    @classmethod
    def usual(cls, call: Call) -> "Cost":
        """Estimate a call's cost, for a model that doesn't reason first."""
        return cls(1, size(call.system + call.text) // BYTES_PER_TOKEN, _USUAL_REPLY_TOKENS)

    def plus(self, *others: "Cost") -> "Cost":
        return Cost(*map(sum, zip(self, *others, strict=True)))

    def times(self, factor: float) -> "Cost":
        return Cost(*(round(each * factor) for each in self))

    def money(self, price: Price) -> float:
        return (self.input_tokens * price.sent + self.output_tokens * price.received) / 1e6
