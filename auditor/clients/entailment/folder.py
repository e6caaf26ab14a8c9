"""Checks that a folder holds a model that we can run, without loading it."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from auditor.clients.entailment.tensors import TensorFile
from auditor.errors import InputError

CONFIG, TOKENIZER, WEIGHTS = FILES = ("config.json", "tokenizer.json", "model.safetensors")
LABELS = ("entailment", "neutral", "contradiction")
EMBEDDINGS = "deberta.embeddings.word_embeddings.weight"

# Each setting that changes the arithmetic: the value that we implement, and its default.
_DEBERTA_V3: dict[str, tuple[object, object]] = {
    "model_type": ("deberta-v2", None),
    "hidden_act": ("gelu", "gelu"),
    "pooler_hidden_act": ("gelu", "gelu"),
    "relative_attention": (True, False),
    "share_att_key": (True, False),
    "position_biased_input": (False, True),
    "norm_rel_ebd": ("layer_norm", None),
    "position_buckets": (256, None),
    "max_position_embeddings": (512, 512),
    "max_relative_positions": (-1, -1),
    "type_vocab_size": (0, 0),
    "conv_kernel_size": (0, 0),
}
# DeBERTa-v3 knows 128,100 pieces of words in English, and 251,000 in a hundred languages.
_SMALLEST_MULTILINGUAL_VOCABULARY = 200_000


class ModelFolder(NamedTuple):
    """A model's files. Two are equal if they hold the same files, unchanged."""

    path: Path
    modified_ns: tuple[int, ...]
    multilingual: bool
    layers: int
    heads: int
    epsilon: float
    label_order: tuple[int, ...]
    """Where each of `LABELS` is among the model's outputs."""


def read_folder(path: Path) -> ModelFolder:
    """Describe the model in a folder. Raises InputError if it is missing, broken or foreign."""
    if missing := [name for name in FILES if not (path / name).is_file()]:
        raise InputError(f"{path} holds no {', '.join(missing)}")
    with _reading(path / TOKENIZER), (path / TOKENIZER).open("rb") as tokenizer:
        tokenizer.seek(max(0, tokenizer.seek(0, 2) - 16))
        if not tokenizer.read().rstrip().endswith(b"}"):
            raise ValueError("it is cut short")
    with _reading(path / WEIGHTS), TensorFile(path / WEIGHTS) as weights:
        if EMBEDDINGS not in weights.tensors:
            raise ValueError("it holds no DeBERTa weights in 16-bit or 32-bit floats")
        vocabulary = weights.tensors[EMBEDDINGS].shape[0]
    with _reading(path / CONFIG):
        config = json.loads((path / CONFIG).read_bytes())
        _require_deberta(config)
        labels = {name.lower(): int(at) for at, name in config["id2label"].items()}
        if set(labels) != set(LABELS):
            raise ValueError(f"its labels are not {', '.join(LABELS)}")
        return ModelFolder(
            path.resolve(),
            tuple((path / name).stat().st_mtime_ns for name in FILES),
            multilingual=vocabulary >= _SMALLEST_MULTILINGUAL_VOCABULARY,
            layers=int(config["num_hidden_layers"]),
            heads=int(config["num_attention_heads"]),
            epsilon=float(config["layer_norm_eps"]),
            label_order=tuple(labels[name] for name in LABELS),
        )


def _require_deberta(config: dict[str, Any]) -> None:
    for key, (needed, default) in _DEBERTA_V3.items():
        if config.get(key, default) != needed:
            raise ValueError(f"it is no DeBERTa-v3 model: `{key}` is not {needed}")
    if not all(kind in config["pos_att_type"] for kind in ("c2p", "p2c")):
        raise ValueError("it is no DeBERTa-v3 model: `pos_att_type` is not p2c and c2p")


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path} can't be read: {error.strerror}") from None
    except ValueError as error:
        raise InputError(f"{path} can't be used: {error}") from None
    except (LookupError, TypeError, AttributeError):
        raise InputError(f"{path} can't be used: it lacks what a model's file holds") from None
