"""How many bits it takes to send labels, given a learner's probabilities for them."""

import math
from collections.abc import Collection

UNIFORM_SHARE = 0.01
FIRST_BLOCK = 4


def label_bits(probability: float, classes: int) -> float:
    """Give a label's cost in bits. A share of the uniform code caps a confident mistake's cost."""
    return -math.log2((1 - UNIFORM_SHARE) * probability + UNIFORM_SHARE / classes)


def block_ends(rows: int) -> list[int]:
    """List where the blocks end: at 4, 8, 16, ... and `rows`."""
    doubled = (FIRST_BLOCK << times for times in range(rows.bit_length()))
    return [*(end for end in doubled if end < rows), rows]


def plain_bits(rows: int, classes: int) -> float:
    return rows * math.log2(classes)


def frequency_bits(counts: Collection[int]) -> float:
    """Give rows times the labels' entropy: the best that a guess blind to features can do."""
    rows = sum(counts)
    return math.fsum(count * math.log2(rows / count) for count in counts if count)


def counting_bound(saved_bits: float) -> float:
    """Give 2^(1-s), the most often that random labels save s bits. At 1 it is vacuous.

    Against `plain_bits`, random means uniform. Against `frequency_bits` it means independent draws
    from any one distribution, since none gives the labels a shorter code than that.
    """
    # Too small a bound is rounded up, as 0 would claim that it can't happen.
    return max(2.0 ** min(0.0, 1 - saved_bits), math.ulp(0.0))
