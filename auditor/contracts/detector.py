"""A mixture Shiryaev-Roberts e-detector (Shin, Ramdas and Rinaldo, arXiv 2203.03532).

It watches for events becoming likelier than a threshold t. To watch for their becoming rarer,
feed it the opposite events and 1 - t. Each alternative q has, per trial, L = q/t after an event
and (1-q)/(1-t) otherwise, and keeps

    R = (R + 1) L       the evidence, summed over every trial at which the change might have come
    C = max(C, 1) L     the evidence for the likeliest such trial, which is where C last restarted

While no trial's chance of an event exceeds t, mean(R) gains at most 1 a trial in expectation, so
it takes at least A trials on average to reach A.

Live traffic isn't known in advance, so its budget is counted in time. In place of 1 a trial, R
gains the share of the budget's period that has passed, spread over the trials since, and A is 1.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from auditor.model import Place

LOG_ODDS_DISTANCES = (1 / 8, 1 / 4, 1 / 2, 1, 2, 4)

_LASTING_SHARE = 0.1
"""Of A, what mean(R) must keep to the run's end: a brief burst reaches A too, but then fades."""


class Alternative(NamedTuple):
    log_r: float
    log_c: float
    restart: Place


Detector = tuple[Alternative, ...]
"""One entry per distance, or none before the first trial."""

_FRESH = Alternative(-math.inf, -math.inf, Place(0, 0))


def feed(
    detector: Detector,
    threshold: float,
    budget_trials: float,
    *,
    run: int,
    positions: Sequence[int],
    events: Sequence[bool],
    gain: float = 1,
) -> tuple[Detector, bool]:
    """Feed in a run's trials, in the order drawn. Return the new detector, and if it tripped.

    The guarantee pays for a look after every trial, so reaching A anywhere in the run counts.
    """
    import numpy as np  # Here, so that commands which never page don't pay for its memory.

    if not events:
        return detector, False
    before = detector or (_FRESH,) * len(LOG_ODDS_DISTANCES)
    distances = np.array(LOG_ODDS_DISTANCES)[:, None]
    # One row per alternative. walk[:, i] is the log of the product of L over the first i trials.
    drift = np.log1p(threshold * np.expm1(distances))
    walk = distances * np.cumsum([False, *events]) - drift * np.arange(len(events) + 1)
    # Unrolled, R is the sum and C the largest of the products of L since each possible change:
    # column 0 stands for the changes before this run, and column i for one at its i-th trial.
    starts = np.empty_like(walk)
    starts[:, 1:] = math.log(gain) - walk[:, :-1]
    starts[:, 0] = [each.log_r for each in before]
    log_r = (walk + np.logaddexp.accumulate(starts, axis=1))[:, 1:]
    starts[:, 1:] = -walk[:, :-1]
    starts[:, 0] = [each.log_c for each in before]
    log_c = walk[:, -1] + starts.max(axis=1)
    restarts = [
        Place(run, positions[column - 1]) if column else each.restart
        for each, column in zip(before, starts.argmax(axis=1).tolist(), strict=True)
    ]
    log_share = np.logaddexp.reduce(log_r) - math.log(len(before) * max(budget_trials, 1))
    tripped = log_share.max() >= 0 and log_share[-1] >= math.log(_LASTING_SHARE)
    return tuple(map(Alternative, log_r[:, -1].tolist(), log_c.tolist(), restarts)), bool(tripped)


def change_point(detector: Detector) -> Place:
    """Return the place of the trial at which the change most likely came."""
    return max(detector, key=lambda each: each.log_c).restart


def log_evidence(k: float, n: float, threshold: float) -> float:
    """Return the log of the mean likelihood ratio of k events in n trials, over the alternatives.

    While the rate is within the threshold, the ratio reaches 1/a with a chance of at most a,
    however many trials are added and however often it is looked at.
    """
    logs = [d * k - n * math.log1p(threshold * math.expm1(d)) for d in LOG_ODDS_DISTANCES]
    most = max(logs)
    return most + math.log(sum(math.exp(each - most) for each in logs) / len(logs))
