"""The real entailment models, and a tiny one with random weights for tests of the plumbing."""

import json
from functools import cache
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from auditor.clients.entailment import fetch
from auditor.errors import InputError
from tests.support import require

_WIDTH = 8
_CONFIG = {
    "model_type": "deberta-v2",
    "relative_attention": True,
    "share_att_key": True,
    "position_biased_input": False,
    "norm_rel_ebd": "layer_norm",
    "position_buckets": 256,
    "pos_att_type": ["p2c", "c2p"],
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
    "layer_norm_eps": 1e-7,
    "id2label": {"0": "CONTRADICTION", "1": "entailment", "2": "neutral"},
}


@cache
def _fetched(model):
    try:
        return fetch(model).result()
    except InputError:
        return None


def real_model(model):
    """Give a pinned model's folder. Without it, the test fails in CI and is skipped elsewhere."""
    return require(_fetched(model), f"the model {model.name}")


def tiny_model(folder: Path, *, vocabulary=4, leaning=(0, 0, 0), **config):
    """Write a model. `leaning` is added to its logits: contradiction, entailment, neutral."""
    folder.mkdir(parents=True)
    (folder / "config.json").write_text(json.dumps(_CONFIG | config))
    marks = {"[CLS]": 0, "[SEP]": 1}
    tokenizer = Tokenizer(models.WordLevel(marks | {"[UNK]": 2, "yes": 3}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.TemplateProcessing(
        pair="[CLS] $A [SEP] $B [SEP]", special_tokens=list(marks.items())
    )
    tokenizer.save(str(folder / "tokenizer.json"))
    _write_tensors(folder / "model.safetensors", _weights(vocabulary, leaning))
    return folder


def _weights(vocabulary, leaning):
    layer = "deberta.encoder.layer.0"
    shapes = {
        "deberta.embeddings.word_embeddings.weight": (vocabulary, _WIDTH),
        "deberta.encoder.rel_embeddings.weight": (512, _WIDTH),
        "classifier.weight": (3, _WIDTH),
    }
    outputs = [f"{layer}.attention.output", f"{layer}.output"]
    for name in ("deberta.embeddings", "deberta.encoder", *outputs):
        shapes |= {f"{name}.LayerNorm.{part}": (_WIDTH,) for part in ("weight", "bias")}
    for name in (
        *(f"{layer}.attention.self.{part}_proj" for part in ("query", "key", "value")),
        *(f"{name}.dense" for name in (*outputs, f"{layer}.intermediate", "pooler")),
    ):
        shapes |= {f"{name}.weight": (_WIDTH, _WIDTH), f"{name}.bias": (_WIDTH,)}
    random = np.random.default_rng(0)
    weights = {name: random.normal(0, 0.3, shape) for name, shape in shapes.items()}
    return weights | {"classifier.bias": np.array(leaning)}


def _write_tensors(path, tensors):
    header, data = {}, b""
    for name, tensor in tensors.items():
        start, data = len(data), data + tensor.astype("<f4").tobytes()
        header[name] = {"dtype": "F32", "shape": tensor.shape, "data_offsets": [start, len(data)]}
    encoded = json.dumps(header).encode()
    path.write_bytes(len(encoded).to_bytes(8, "little") + encoded + data)
