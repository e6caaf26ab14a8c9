"""Draws at random, and weighs a sample that is uneven among strata back into one count."""

import random
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple


class Drawn(NamedTuple):
    """One stratum: its share of the population, and the events in its sample."""

    share: float
    k: float
    n: int


def weigh(strata: Sequence[Drawn]) -> tuple[float, int, float]:
    """Return the k and n of a plain sample that says as much, and the share that has no sample.

    k/n is the mean of the strata's rates by their shares, with no event where there is no sample.
    n is the size of a plain sample as thin as the thinnest stratum's, so no event adds more than 1
    to k. By Jensen's inequality, k then has no larger a moment generating function than a binomial
    count has, wherever the events lie. Kish's effective size has no such bound.
    """
    sampled = [each for each in strata if each.share and each.n]
    if not sampled:
        return 0, 0, 0
    n = int(1e-9 + min(each.n / each.share for each in sampled))
    n = min(n, sum(each.n for each in sampled))
    rate = sum(each.share * each.k / each.n for each in sampled)
    return rate * n, n, sum(each.share for each in strata if not each.n)


def pool(draws: Iterable[Sequence[Drawn]]) -> Iterator[Drawn]:
    """Join draws from a population that may have changed between them into one set of strata.

    Each draw weighs as much as its own n. Where one has no sample of a stratum, the others' samples
    of it stand in.
    """
    sized = [(draw, weigh(draw)[1]) for draw in draws]
    total = sum(n for _, n in sized)
    scaled = ([each._replace(share=each.share * n / total) for each in draw] for draw, n in sized)
    for stratum in zip(*scaled, strict=True):
        whole = sum(each.share for each in stratum)
        if seen := sum(each.share for each in stratum if each.n):
            yield from (
                each._replace(share=each.share * whole / seen) for each in stratum if each.n
            )
        else:
            yield Drawn(whole, 0, 0)


def shuffled(size: int, chance: random.Random) -> Iterator[int]:
    """Yield the numbers under `size` in a random order, at the cost of those that are taken."""
    moved: dict[int, int] = {}
    for last in reversed(range(size)):
        at = chance.randint(0, last)
        yield moved.get(at, at)
        moved[at] = moved.get(last, last)
