"""What one hold-out can show about several candidates at once."""

import math
from collections.abc import Sequence
from typing import NamedTuple

_ORDER_SEED = 0
"""No setting, since trying orders until the bound looks good would void it."""


class OneSided(NamedTuple):
    p_value: float
    is_proven: bool


def one_sided_mcnemar(agree: int, disagree: int, *, alpha: float, candidates: int) -> OneSided:
    """Exact, at alpha / candidates, from the pairs that flipped as claimed and the other way."""
    from scipy.special import bdtr

    p_value = float(bdtr(disagree, agree + disagree, 0.5)) if agree else 1.0
    return OneSided(p_value, p_value < alpha / candidates)


class Mixture(NamedTuple):
    rows: int
    weights: list[float]
    """Averaged over the rows. The bound is about these, and not about the last row's."""
    loss: float
    """The mean over the rows, each under the weights from before it."""
    bound: float
    learning_rate: float
    temperature: float
    """The theorem's lambda."""

    @property
    def is_vacuous(self) -> bool:
        return self.bound >= 1


def exponential_weights(losses: Sequence[Sequence[float]], delta: float) -> Mixture:
    """From one or more rows, each with every candidate's loss in [0, 1].

    Haddouche and Guedj (2022): for m rows, a lambda fixed beforehand and priors P_i that depend
    only on earlier rows, with probability 1 - delta,

        sum E_Qi E[loss_i | earlier rows] <= sum E_Qi loss_i + sum KL(Q_i, P_i) / lambda
                                             + lambda m / 2 + ln(1 / delta) / lambda.

    Here Q_i = P_i, the weights before row i is seen, so the KL terms are 0. For independent rows,
    the left side is m times the risk of drawing a candidate by the averaged weights.
    """
    import numpy as np

    table = np.random.default_rng(_ORDER_SEED).permutation(np.asarray(losses, dtype=float))
    rows, candidates = table.shape
    # Neither rate may depend on a loss. They are the best for the worst case.
    learning_rate = math.sqrt(8 * math.log(candidates) / rows)
    temperature = math.sqrt(-2 * math.log(delta) / rows)
    earlier = table.cumsum(axis=0) - table
    weights = np.exp(-learning_rate * (earlier - earlier.min(axis=1, keepdims=True)))
    weights /= weights.sum(axis=1, keepdims=True)
    loss = float((weights * table).sum()) / rows
    bound = loss + temperature / 2 - math.log(delta) / (temperature * rows)
    return Mixture(rows, weights.mean(axis=0).tolist(), loss, bound, learning_rate, temperature)
