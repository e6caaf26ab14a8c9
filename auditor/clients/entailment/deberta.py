"""DeBERTa-v3's forward pass for classification, in NumPy (He et al., arXiv:2111.09543)."""

import weakref
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from auditor.clients.entailment.folder import EMBEDDINGS, WEIGHTS, ModelFolder
from auditor.clients.entailment.tensors import TensorFile

MOST_TOKENS = 512
_BUCKETS = 256

Floats = NDArray[np.float32]


class _Linear(NamedTuple):
    weight: Floats
    bias: Floats

    def __call__(self, rows: Floats) -> Floats:
        result = rows @ self.weight
        result += self.bias
        return result


class _Norm(NamedTuple):
    weight: Floats
    bias: Floats
    epsilon: float

    def __call__(self, rows: Floats) -> Floats:
        rows = rows.copy()
        rows -= rows.mean(-1, keepdims=True)
        rows /= np.sqrt(np.square(rows).mean(-1, keepdims=True) + self.epsilon)
        rows *= self.weight
        rows += self.bias
        return rows


class _Layer(NamedTuple):
    query: _Linear
    key: _Linear
    value: _Linear
    distance_queries: Floats
    """By head and bucket of distance. They don't depend on the text, so are computed once."""
    distance_keys: Floats
    attended: _Linear
    attended_norm: _Norm
    widen: _Linear
    narrow: _Linear
    output_norm: _Norm

    def output(self, rows: Floats, context: Floats) -> Floats:
        rows = self.attended_norm(self.attended(context) + rows)
        return self.output_norm(self.narrow(_gelu(self.widen(rows))) + rows)


class Deberta:
    """A loaded model. It keeps its file open, and reads a token's embedding when it is used."""

    def __init__(self, folder: ModelFolder) -> None:
        self._folder = folder
        self._file = TensorFile(folder.path / WEIGHTS)
        weakref.finalize(self, self._file.close)
        self._embedding_norm = self._norm("deberta.embeddings")
        distances = self._tensor("deberta.encoder.rel_embeddings.weight")
        distances = self._norm("deberta.encoder")(distances)
        self._layers = [self._layer(number, distances) for number in range(folder.layers)]
        self._pooler = self._linear("pooler.dense")
        self._classifier = self._linear("classifier")

    def logits(self, texts: Sequence[Sequence[int]]) -> Floats:
        """Give each text's logits, in the order of `LABELS`.

        The texts' tokens are stacked without padding, and each text attends only to itself.
        """
        spans = [slice(*ends) for ends in pairwise(accumulate(map(len, texts), initial=0))]
        tokens = [token for text in texts for token in text]
        rows = self._embedding_norm(np.stack([self._tensor(EMBEDDINGS, each) for each in tokens]))
        *layers, last = self._layers
        for layer in layers:
            queries, keys, values = layer.query(rows), layer.key(rows), layer.value(rows)
            context = [self._attend(layer, queries[at], keys[at], values[at]) for at in spans]
            rows = layer.output(rows, np.concatenate(context))
        keys, values = last.key(rows), last.value(rows)
        logits = []
        for at in spans:
            # The classifier reads only the first token, so the last layer computes no other.
            first = rows[at][:1]
            first = last.output(first, self._attend(last, last.query(first), keys[at], values[at]))
            logits.append(self._classifier(_gelu(self._pooler(first)))[0])
        return np.stack(logits)[:, self._folder.label_order]

    def _attend(self, layer: _Layer, queries: Floats, keys: Floats, values: Floats) -> Floats:
        """Attend within one text: by content, from content to distance, and the other way."""
        asking, asked = np.arange(len(queries))[:, None], np.arange(len(keys))
        buckets = _BUCKET_OF_DISTANCE[asking - asked + MOST_TOKENS]
        used = slice(buckets.min(), buckets.max() + 1)
        buckets, width = buckets - used.start, used.stop - used.start
        queries, keys, values = map(self._by_head, (queries, keys, values))
        scores = queries @ keys.swapaxes(1, 2)
        for content, distances, token in (
            (queries, layer.distance_keys, asking),
            (keys, layer.distance_queries, asked),
        ):
            table = content @ distances[:, used].swapaxes(1, 2)
            scores += table.reshape(len(table), -1).take(token * width + buckets, axis=1)
        scores *= (3 * keys.shape[-1]) ** -0.5
        return (softmax(scores) @ values).swapaxes(0, 1).reshape(len(asking), -1)

    def _by_head(self, rows: Floats) -> Floats:
        return rows.reshape(len(rows), self._folder.heads, -1).swapaxes(0, 1)

    def _layer(self, number: int, distances: Floats) -> _Layer:
        name = f"deberta.encoder.layer.{number}"
        query, key, value = (
            self._linear(f"{name}.attention.self.{part}_proj") for part in ("query", "key", "value")
        )
        return _Layer(
            query,
            key,
            value,
            self._by_head(query(distances)).copy(),
            self._by_head(key(distances)).copy(),
            self._linear(f"{name}.attention.output.dense"),
            self._norm(f"{name}.attention.output"),
            self._linear(f"{name}.intermediate.dense"),
            self._linear(f"{name}.output.dense"),
            self._norm(f"{name}.output"),
        )

    def _linear(self, name: str) -> _Linear:
        return _Linear(self._tensor(f"{name}.weight").T, self._tensor(f"{name}.bias"))

    def _norm(self, name: str) -> _Norm:
        weight, bias = (self._tensor(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        return _Norm(weight, bias, self._folder.epsilon)

    def _tensor(self, name: str, row: int | None = None) -> Floats:
        item_bytes, shape, _ = self._file.tensors[name]
        flat = np.frombuffer(self._file.read(name, row), f"<f{item_bytes}").astype(np.float32)
        return flat.reshape(shape) if row is None else flat


def softmax(scores: Floats) -> Floats:
    """Turn scores into probabilities along the last axis."""
    # Far lower scores would give subnormal numbers, on which a processor is very slow.
    weights: Floats = np.maximum(scores - scores.max(-1, keepdims=True), -50)
    np.exp(weights, out=weights)
    weights /= weights.sum(-1, keepdims=True)
    return weights


def _gelu(rows: Floats) -> Floats:
    """Compute x * Phi(x) to within 3e-5. NumPy has no erf, and SciPy's is slow."""
    squares = np.minimum(np.square(rows), 49)
    result: Floats = squares * np.float32(-0.000351516789)
    result += 0.0370056460
    result *= squares
    result += 0.797507884
    result *= rows
    np.tanh(result, out=result)
    result += 1
    result *= rows
    result *= 0.5
    return result


def _buckets() -> NDArray[np.intp]:
    """Give the bucket of each distance from -512 to 512: its own if near, and shared if far."""
    distance, near = np.arange(-MOST_TOKENS, MOST_TOKENS + 1), _BUCKETS // 2
    beyond = np.log(np.maximum(abs(distance), near) / near) / np.log((MOST_TOKENS - 1) / near)
    far = np.sign(distance) * (np.ceil(beyond * (near - 1)) + near)
    bucket = np.where(abs(distance) <= near, distance, far) + _BUCKETS
    return np.asarray(bucket.clip(0, 2 * _BUCKETS - 1), np.intp)


_BUCKET_OF_DISTANCE = _buckets()
