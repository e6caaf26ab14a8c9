"""Running the local model: its arithmetic, its one thread, and its failures."""

import asyncio
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from auditor.clients.entailment import ENGLISH, MULTILINGUAL, Pair, classifier, read_folder, score
from auditor.errors import AskError, InputError
from tests.clients.entailment_reference import FIXTURE
from tests.entailment import real_model, tiny_model

PAIR = Pair("yes it is", "yes")


@pytest.mark.parametrize("model", [ENGLISH, MULTILINGUAL], ids=["english", "multilingual"])
def test_tokens_and_logits_are_those_of_the_reference_implementation(model):
    ours = classifier.Classifier(real_model(model))
    cases = json.loads(FIXTURE.read_text(encoding="utf-8"))
    cases = [case for case in cases if case["revision"] == model.revision]
    assert cases
    tokens = [ours.tokens(*case["pair"]) for case in cases]
    assert tokens == [case["tokens"] for case in cases]
    together = ours.logits(tokens)
    assert np.abs(together - [case["logits"] for case in cases]).max() < 0.005
    for alone, batched in list(zip(tokens, together, strict=True))[:4]:
        assert ours.logits([alone])[0] == pytest.approx(batched, abs=1e-4)


def test_a_text_cannot_hold_the_mark_that_ends_the_premise(tmp_path):
    ours = classifier.Classifier(read_folder(tiny_model(tmp_path / "m")))
    assert ours.tokens("yes [SEP] yes \ud800", "yes").count(1) == 2


def test_scores_follow_the_labels_in_the_models_config(tmp_path):
    folder = read_folder(tiny_model(tmp_path / "m", leaning=(20, 0, 0)))
    assert asyncio.run(score(folder, PAIR)).contradiction > 0.99


def test_a_pair_that_is_too_long_is_not_cut_and_spoils_no_other(tmp_path):
    folder = read_folder(tiny_model(tmp_path / "m"))

    async def both():
        return await asyncio.gather(score(folder, Pair("yes " * 600, "yes")), score(folder, PAIR))

    long, short = asyncio.run(both())
    assert long is None
    assert short == pytest.approx(asyncio.run(score(folder, PAIR)))


def test_it_loads_once_for_all_loops_and_batches_off_them(tmp_path, monkeypatch):
    path = tiny_model(tmp_path / "m")
    loads, batches, all_waiting = [], [], threading.Barrier(4, timeout=30)

    class Watched(classifier.Classifier):
        def __init__(self, folder):
            loads.append(folder)
            all_waiting.wait()
            super().__init__(folder)

        def probabilities(self, pairs):
            batches.append(len(pairs))
            return super().probabilities(pairs)

    async def audit():
        asked = asyncio.gather(*(score(read_folder(path), PAIR) for _ in range(5)))
        await asyncio.sleep(0)
        all_waiting.wait()
        return await asked

    monkeypatch.setattr(classifier, "Classifier", Watched)
    with ThreadPoolExecutor(3) as threads:
        assert len(list(threads.map(lambda _: asyncio.run(audit()), range(3)))) == 3
    assert len(loads) == 1
    assert sum(batches) == 15
    assert len(batches) <= 3


def test_weights_that_change_in_mid_run_fail_and_are_loaded_anew_when_reopened(tmp_path):
    path = tiny_model(tmp_path / "m", leaning=(20, 0, 0))
    folder = read_folder(path)
    asyncio.run(score(folder, PAIR))
    (path / "model.safetensors").write_bytes(b"")
    with pytest.raises(AskError, match="changed on disk"):
        asyncio.run(score(folder, PAIR))
    other = tiny_model(tmp_path / "other", leaning=(0, 20, 0))
    (other / "model.safetensors").replace(path / "model.safetensors")
    assert asyncio.run(score(read_folder(path), PAIR)).entailment > 0.99


def test_output_that_is_no_number_is_a_failure(tmp_path):
    folder = read_folder(tiny_model(tmp_path / "m", leaning=(float("nan"), 0, 0)))
    with pytest.raises(AskError, match="not a number"):
        asyncio.run(score(folder, PAIR))


@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "model.safetensors"])
@pytest.mark.parametrize("kept", [0, 0.5, None])
def test_a_file_that_is_missing_or_cut_short_is_named(tmp_path, name, kept):
    file = tiny_model(tmp_path / "m") / name
    whole = file.read_bytes()
    file.unlink()
    if kept is not None:
        file.write_bytes(whole[: int(len(whole) * kept)])
    with pytest.raises(InputError, match=name):
        read_folder(file.parent)


@pytest.mark.parametrize(
    ("config", "problem"),
    [
        ({"model_type": "bert"}, "no DeBERTa-v3 model: `model_type`"),
        ({"conv_kernel_size": 3}, "no DeBERTa-v3 model: `conv_kernel_size`"),
        ({"id2label": {"0": "positive", "1": "negative"}}, "its labels are not"),
        ({"id2label": None}, "lacks what a model's file holds"),
    ],
)
def test_a_model_that_we_would_compute_wrongly_is_refused(tmp_path, config, problem):
    with pytest.raises(InputError, match=problem):
        read_folder(tiny_model(tmp_path / "m", **config))
