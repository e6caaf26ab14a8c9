"""How many events there truly are among judged answers, given people's marks on a random sample.

docs/methods.md gives the steps. A side is a group of answers to which the judge gave one
verdict: wrong, unsure, or any other, always in that order.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from auditor.stats.intervals import Beta, Interval

_LEANING = Beta(1, 0.5)
"""The prior for an upper bound. It doubts more than Jeffreys', as marking stops on good news."""
_DRAWS = 4000
_QUANTILES = 400
_WEAK_BELOW = 0.5
_LEAST_J = 0.15
_HARDLY = 0.02
_BENEFIT_OF_THE_DOUBT = 0.01
"""A share of answers that is taken as wrong and caught, so that no wrong ones is not no recall."""


class Stratum(NamedTuple):
    """Answers that the judge treats alike, and what marks say of an event among them."""

    sampled_events: float = 0
    sampled: float = 0
    """Marks drawn at random, then or now. Uneven weights make it less than their number."""
    size: int = 0
    """How many such answers are being counted now."""
    marked_events: float = 0
    marked: int = 0
    """How many of those have a mark that was drawn at random."""
    picked_events: int = 0
    picked: int = 0
    """How many of the others have one that was not."""

    @property
    def share(self) -> float:
        """The share of events that its marks suggest."""
        return self.sampled_events / self.sampled if self.sampled else 0.5


class Edited(NamedTuple):
    """The rows that left a side because people changed the hold-out, and not the target."""

    accepted: float = 0
    """Their answers were right."""
    flagged: float = 0
    """Theirs may have been right or wrong."""
    in_the_file: float = 0
    """Likewise, and they may be back on that side with another wording."""


class Baseline(NamedTuple):
    """The answers from which the marks were drawn."""

    shares: tuple[float, ...]
    """Of each side."""
    size: float
    changed: float = 0
    """The share of marked queries that now get another answer."""
    variances: tuple[float, ...] = (0, 0)
    """Of the shares judged wrong, and wrong or unsure: another judge's are only estimated."""
    excess: tuple[float, ...] = (0, 0, 0)
    """How much more of each side has changed than of the rest."""
    edited: tuple[Edited, ...] = ()
    """The shares that have since left the first two sides."""


class Corrected(NamedTuple):
    """The true number of events: an estimate, and equally likely values for each bound."""

    k: float
    fewest: tuple[int, ...]
    most: tuple[int, ...]
    sensitivity: float = 1
    """How far the share judged wrong moves when the true rate moves by 1: Youden's J."""
    in_force: bool = False
    """The sample is large enough for contracts to follow it."""

    def interval(self, n: int, level: float, prior: Beta, more_events: int = 0) -> Interval:
        """Return the credible interval of the true rate, in n trials."""
        fewest, most = (tuple(k + more_events for k in each) for each in (self.fewest, self.most))
        tail = (1 - level) / 2
        return _quantile(Mixture(fewest, n, prior), tail), _quantile(
            Mixture(most, n, prior), 1 - tail
        )


def is_weak(sides: Sequence[Stratum], baseline: Baseline) -> bool:
    """Say whether the judge tells wrong from right too poorly to follow a change by itself."""
    return max(_sensitivities(sides, baseline)) < _WEAK_BELOW


@lru_cache(maxsize=1024)
def correct(
    strata: tuple[Stratum, ...],
    sides: tuple[Stratum, ...],
    baseline: Baseline,
    *,
    is_bad: bool,
    draws: int = _DRAWS,
) -> Corrected:
    """Estimate the events in `strata`. `sides` hold the same answers, with wrong as the event.

    Unmarked answers get their stratum's share of events. That alone would explain most of a
    regression away, so the wrong answers that the judge's shares imply are added, or for an event
    that is not bad, taken off. Picked marks only bound the result: were they taken out of their
    stratum, what is left of it would no longer be like its sample.
    """
    import numpy as np

    random = np.random.default_rng(0)
    n, unmarked = sum(each.size for each in sides), [each.size - each.marked for each in strata]
    if (
        any(baseline.variances)
        and baseline.changed < _HARDLY
        and abs(n / baseline.size - 1) < _HARDLY
    ):
        # Only the judge has changed, so its shares at the draw are those that it has now.
        baseline = Baseline(tuple(each.size / n for each in sides), n, excess=baseline.excess)

    def drawn(among: Sequence[Stratum], lean: int) -> Any:
        if not lean:
            return np.array([[each.share] for each in among])
        prior = _LEANING if lean > 0 else Beta(*_LEANING[::-1])
        return np.array([random.beta(*prior.after(*each[:2]), draws) for each in among])

    def counts(lean: int) -> Any:
        """Draw the number of events, giving the doubt to more of them or fewer, or estimate it."""
        to_wrong = lean if is_bad else -lean
        wrong = drawn(sides, to_wrong)
        shares = wrong if strata == sides else drawn(strata, lean)
        imputed = (
            random.binomial(np.c_[unmarked], shares).sum(axis=0) if lean else unmarked @ shares
        )
        noise = random.standard_normal(draws) if lean else 0
        hidden = n * _hidden(sides, baseline, wrong, noise, to_wrong)
        proven = sum(each.picked_events for each in strata)
        possible = proven + sum(unmarked) - sum(each.picked for each in strata)
        more = (imputed + (hidden if is_bad else -hidden)).clip(proven, possible)
        return sum(each.marked_events for each in strata) + more

    step = draws // _QUANTILES
    fewest, most = (
        np.sort(counts(lean))[step // 2 :: step].round().astype(int) for lean in (-1, 1)
    )
    sensitivity = min(max(_sensitivities(sides, baseline)[0], _WEAK_BELOW), 1)
    estimate = round(float(counts(0)[0]), 6)
    return Corrected(estimate, tuple(fewest.tolist()), tuple(most.tolist()), sensitivity)


def _hidden(sides: Sequence[Stratum], baseline: Baseline, wrong: Any, noise: Any, lean: int) -> Any:
    """Estimate the share of wrong answers that imputing misses: at most, at least, or in between.

    The share that a judge flags moves by J times the move of the true rate. New wrong answers may
    be judged wrong or unsure, so both the first side and the first two are tried as the flag.
    """
    import numpy as np

    n = sum(each.size for each in sides)
    then, now = np.array(baseline.shares), np.array([each.size / n for each in sides])
    chance = abs(1 / n - 1 / baseline.size) + 2 * baseline.changed / max(n, baseline.size)
    mix = (then + now) / 2 + 1e-9
    # But for the lower end, no wrong answer is taken to have gone with a row that nobody marked.
    kept = max(1 - sum(each.flagged for each in baseline.edited) * (lean >= 0), 1 / baseline.size)

    def by(flagged: int, least_j: float = _WEAK_BELOW) -> Any:
        share = min(mix[:flagged].sum(), 1)
        edited = baseline.edited[:flagged]
        gone = sum(each.accepted + each.flagged * (lean >= 0) for each in edited)
        net = now[:flagged].sum() - (then[:flagged].sum() - gone) / kept
        if lean >= 0:
            net = max(net, min(0, net + sum(each.in_the_file for each in edited)))
        slope = 1 / np.clip(_youden(then, wrong, flagged), least_j, 1)
        variance = max(share * (1 - share) * chance, abs(net) / n) + baseline.variances[flagged - 1]
        # Imputing passes on a - b of a move, and of its noise.
        a, b = (mix[s] @ wrong[s] / mix[s].sum() for s in (slice(flagged), slice(flagged, None)))
        unchanged = (then / kept - now) @ wrong
        return unchanged + net * slope + noise * variance**0.5 * (slope - (a - b))

    if not lean:
        return (by(1) + by(2)) / 2
    if lean < 0:  # J is 1 for a regression that befalls only the answers that the judge passed.
        return np.min([by(1), by(2), by(1, least_j=1)], 0)
    # The judge may be weaker than its marks can show, and a weak one may notice no change at all.
    better = 1 + int(np.argmax(_sensitivities(sides, baseline)))
    unseen = baseline.changed * is_weak(sides, baseline)
    # Nor does any judge notice when answers that it doubted in vain are replaced by wrong ones.
    replaced = [
        (s.size - s.marked) / n * more for s, more in zip(sides, baseline.excess, strict=True)
    ]
    return np.max([by(1), by(2), by(better, _LEAST_J)], 0) + unseen + replaced @ (1 - wrong)


def _youden(shares: Any, wrong: Any, flagged: int) -> Any:
    """Return the recall of the first `flagged` sides, less their share of the other answers."""
    bad, good = shares[:flagged] @ wrong[:flagged], shares[:flagged] @ (1 - wrong[:flagged])
    rate, caught = shares @ wrong, _BENEFIT_OF_THE_DOUBT
    return (bad + caught) / (rate + caught) - good / (1 - rate + caught)


def _sensitivities(sides: Sequence[Stratum], baseline: Baseline) -> list[float]:
    import numpy as np

    shares, wrong = np.array(baseline.shares), np.array([each.share for each in sides])
    return [float(_youden(shares, wrong, flagged)) for flagged in (1, 2)]


class Mixture(NamedTuple):
    """A belief about a rate, when any of these counts of events in n may be the true one."""

    counts: tuple[int, ...]
    n: int
    prior: Beta

    def chance_below(self, rate: float) -> float:
        from scipy.special import betainc

        alpha, beta, weights = _components(self)
        return float(weights @ betainc(alpha, beta, rate))


@lru_cache(maxsize=2048)
def _quantile(mixture: Mixture, chance: float) -> float:
    from scipy.optimize import brentq

    return float(brentq(lambda rate: mixture.chance_below(rate) - chance, 0, 1))


@lru_cache(maxsize=256)
def _components(mixture: Mixture) -> tuple[Any, Any, Any]:
    import numpy as np

    events, times = np.unique(mixture.counts, return_counts=True)
    return *mixture.prior.after(events, mixture.n), times / times.sum()  # type: ignore[arg-type]
