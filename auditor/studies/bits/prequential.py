"""Sends labels block by block, each under a learner that has seen only the earlier rows."""

import math
import random
from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from auditor.errors import InputError
from auditor.stats import code_length
from auditor.studies.bits.examples import Examples
from auditor.studies.bits.learner import Factory, LearnerError, predict

CHANCE = 0.01
"""The most often that labels which are independent of the features are called learned."""


class Block(NamedTuple):
    """A stretch of rows, and the bits that its labels took."""

    start: int
    end: int
    bits: float
    failure: str | None = None
    """Why it was sent in the plain code, though it isn't the first."""


class Code(NamedTuple):
    """The prequential code of a file's labels: what each block of them took to send."""

    blocks: list[Block]
    counts: dict[Any, int]
    """Rows by class."""

    @property
    def rows(self) -> int:
        return self.blocks[-1].end

    @property
    def total_bits(self) -> float:
        return math.fsum(block.bits for block in self.blocks)

    @property
    def plain_bits(self) -> float:
        return code_length.plain_bits(self.rows, len(self.counts))

    @property
    def saved_bits(self) -> float:
        return self.plain_bits - self.total_bits

    @property
    def frequency_bits(self) -> float:
        return code_length.frequency_bits(self.counts.values())

    @property
    def learned(self) -> bool:
        """Whether it beats the classes' frequencies, which save bits with nothing learned."""
        return code_length.counting_bound(self.frequency_bits - self.total_bits) <= CHANCE


def encode(
    factory: Factory,
    features: NDArray[Any],
    labels: NDArray[Any],
    on_block: Callable[[], None] = lambda: None,
) -> Code:
    """Code the labels in blocks that double in size, training a new learner for each."""
    counts = dict(sorted(Counter(labels.tolist()).items()))
    classes, blocks = list(counts), []
    for start, end in pairwise([0, *code_length.block_ends(len(labels))]):
        block = Block(start, end, code_length.plain_bits(end - start, len(classes)))
        try:
            if start:
                table, columns = predict(
                    factory, features[:start], labels[:start], features[start:end], classes
                )
                bits = math.fsum(
                    code_length.label_bits(row[columns[own]] if own in columns else 0, len(classes))
                    for row, own in zip(table, labels[start:end], strict=True)
                )
                block = Block(start, end, bits)
        except LearnerError as error:
            # Many learners need two classes, or more rows. The receiver would meet the same
            # failure, so both can fall back. On the last block, the learner is at fault.
            alike = len(set(labels[:start])) == 1
            if end == len(labels) and not alike:
                raise InputError(
                    f"--learner: it must work on the last block. Given {start:,} rows of "
                    f"{'text' if features.ndim == 1 else 'numbers'}, it {error}"
                ) from None
            block = block._replace(failure="had seen one class only." if alike else str(error))
        blocks.append(block)
        on_block()
    return Code(blocks, counts)


def encode_and_control(
    factory: Factory,
    examples: Examples,
    *,
    seed: int,
    keep_order: bool,
    on_block: Callable[[], None],
) -> tuple[Code, Code]:
    """Code the labels, and then as a control the same labels dealt to the rows at random."""
    draw, rows = np.random.default_rng(seed), len(examples.labels)
    order = np.arange(rows) if keep_order else draw.permutation(rows)
    features, labels = examples.features[order], examples.labels[order]
    # A learner with no seed of its own draws from these.
    random.seed(seed)
    np.random.seed(seed % 2**32)
    code = encode(factory, features, labels, on_block)
    return code, encode(factory, features, draw.permutation(labels), on_block)
