"""A network that fits true labels and coin flips alike, and compresses only the true ones."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from auditor.stats.code_length import block_ends
from auditor.studies.bits.prequential import Code, encode

POINTS, CENTRE, SPREAD = 100, 1.5, 0.6
WIDTHS = (2, 128, 128, 2)
RATE, STEPS = 0.01, 2000
FITS = 2 * len(block_ends(POINTS))
"""Each kind of label takes a fit for each block after the first, and one on all the points."""

_MEAN_DECAY, _SQUARE_DECAY, _EPSILON = 0.9, 0.999, 1e-8  # Adam's usual constants.

Array = NDArray[Any]


class Network:
    """A network of ReLU layers, trained on cross-entropy by full-batch Adam.

    Not scikit-learn's: that has one output for two classes, and the demo should need no extra.
    """

    classes_ = (0, 1)

    def __init__(self, draw: np.random.Generator) -> None:
        # The last row of each layer is its bias.
        self.layers = [
            draw.uniform(-1, 1, (inputs + 1, outputs)) / np.sqrt(inputs)
            for inputs, outputs in pairwise(WIDTHS)
        ]

    def fit(self, points: Array, labels: Array) -> None:
        means, squares = ([np.zeros_like(layer) for layer in self.layers] for _ in range(2))
        for step in range(1, STEPS + 1):
            slopes = self.gradients(points, labels)
            for layer, slope, mean, square in zip(self.layers, slopes, means, squares, strict=True):
                mean += (1 - _MEAN_DECAY) * (slope - mean)
                square += (1 - _SQUARE_DECAY) * (slope * slope - square)
                scale = np.sqrt(square / (1 - _SQUARE_DECAY**step)) + _EPSILON
                layer -= RATE / (1 - _MEAN_DECAY**step) * mean / scale

    def predict_proba(self, points: Array) -> Array:
        return self._forward(points)[-1]

    def gradients(self, points: Array, labels: Array) -> list[Array]:
        """Give the gradient of the mean cross-entropy for each layer."""
        *inputs, predicted = self._forward(points)
        error = (predicted - np.eye(WIDTHS[-1])[labels]) / len(labels)
        slopes = []
        for layer, values in zip(self.layers[::-1], inputs[::-1], strict=True):
            slopes.append(np.vstack([values.T @ error, error.sum(axis=0)]))
            error = error @ layer[:-1].T * (values > 0)
        return slopes[::-1]

    def _forward(self, points: Array) -> list[Array]:
        values = [points]
        for layer in self.layers:
            sums = values[-1] @ layer[:-1] + layer[-1]
            values.append(softmax(sums, 1) if layer is self.layers[-1] else np.maximum(sums, 0))
        return values


class Fit(NamedTuple):
    code: Code
    fitted: int
    """How many labels a network gets right once it has been trained on them all."""


def run_experiment(seed: int, on_fit: Callable[[], None]) -> tuple[Fit, Fit]:
    """Train and encode twice: on the true labels, and on coin flips."""
    draw = np.random.default_rng(seed)
    sides = draw.permutation(np.arange(POINTS) % 2)
    points = draw.normal(0, SPREAD, (POINTS, 2))
    points[:, 0] += np.where(sides, CENTRE, -CENTRE)
    coins = draw.integers(2, size=POINTS)

    def outcome(labels: Array) -> Fit:
        code = encode(lambda: Network(draw), points, labels, on_fit)
        network = Network(draw)
        network.fit(points, labels)
        return Fit(code, int((network.predict_proba(points).argmax(axis=1) == labels).sum()))

    return outcome(sides), outcome(coins)
