"""Published fits of a language model's loss and need for text. None is a guarantee."""

from typing import NamedTuple

TOKENS_PER_PARAMETER = 20
PUBLIC_TOKENS = 10**13


class PowerLaw(NamedTuple):
    scale: float
    exponent: float
    fitted: tuple[float, float]
    """The range of sizes that was measured."""

    def loss(self, size: float) -> float:
        """In nats a token, when nothing but this size holds the model back."""
        return float((self.scale / size) ** self.exponent)

    def covers(self, size: float) -> bool:
        return self.fitted[0] <= size <= self.fitted[1]


# Kaplan et al. (2020), equations 1.1 and 1.2.
BY_PARAMETERS = PowerLaw(8.8e13, 0.076, (768, 1.5e9))
BY_TOKENS = PowerLaw(5.4e13, 0.095, (2.2e7, 2.2e10))
