"""Turns pairs of texts into probabilities: the tokenizer, then the network."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
from threadpoolctl import ThreadpoolController
from tokenizers import Tokenizer

from auditor.clients.entailment.deberta import MOST_TOKENS, Deberta, Floats, softmax
from auditor.clients.entailment.folder import TOKENIZER, ModelFolder

# In a text, these would be read as the marks that part the premise from the hypothesis.
_CONTROL_TOKEN = re.compile(r"\[(CLS|SEP|PAD|MASK|UNK)\]")
_TOKENS_PER_PASS = 512


class Classifier:
    def __init__(self, folder: ModelFolder) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder.path / TOKENIZER))
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._blas = ThreadpoolController()
        with self._blas.limit(limits=1, user_api="blas"):
            self._network = Deberta(folder)

    def tokens(self, premise: str, hypothesis: str) -> list[int]:
        """Encode a pair. It may come out longer than the network can read."""
        first, second = (
            _CONTROL_TOKEN.sub(r"(\1)", text.encode(errors="replace").decode())
            for text in (premise, hypothesis)
        )
        return list(self._tokenizer.encode(first, second).ids)

    def logits(self, texts: Sequence[Sequence[int]]) -> Floats:
        # More threads would cost more CPU in all, and take it from the rest of the daemon.
        with self._blas.limit(limits=1, user_api="blas"):
            logits = np.concatenate([self._network.logits(each) for each in _passes(texts)])
        if not np.isfinite(logits).all():
            raise ValueError("its output is not a number")
        return logits

    def probabilities(self, pairs: Sequence[tuple[str, str]]) -> list[list[float] | None]:
        """Give each pair's probabilities in the order of `LABELS`, or None if it is too long."""
        texts = [self.tokens(*pair) for pair in pairs]
        fitting = [text for text in texts if len(text) <= MOST_TOKENS]
        found = iter(softmax(self.logits(fitting)).tolist() if fitting else [])
        return [next(found) if len(text) <= MOST_TOKENS else None for text in texts]


def _passes(texts: Sequence[Sequence[int]]) -> Iterator[list[Sequence[int]]]:
    batch: list[Sequence[int]] = []
    for text in texts:
        if batch and sum(map(len, batch)) + len(text) > _TOKENS_PER_PASS:
            yield batch
            batch = []
        batch.append(text)
    yield batch
