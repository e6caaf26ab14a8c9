"""Where the `auto` judge gets its models, and what it does without them."""

import hashlib
import os
import socket
import subprocess
import sys
import time

import pytest
from aiohttp import web
from huggingface_hub import constants
from hypothesis import given, settings
from hypothesis import strategies as st

from auditor.clients.entailment import HubModel, hub
from auditor.clients.entailment.folder import FILES
from auditor.errors import AskError, InputError
from auditor.judges.auto import models
from auditor.judges.auto.case import prepare
from auditor.judges.auto.language import is_foreign, languages_of
from auditor.judges.declining import Refusals
from auditor.model import Verdict
from tests.entailment import tiny_model
from tests.judging import judge, judge_all, query_for
from tests.support import ROOT

ENGLISH = query_for("Refunds go back to the card.", text="How do refunds work?")
GERMAN = query_for("Das Geld geht zurück auf die Karte.", text="Wie bekomme ich mein Geld zurück?")
AGREES, DENIES = (0, 20, 0), (20, 0, 0)
PIECES = [
    *" \n.,:?-$%0９٣。ſİ\ud800",
    "No",
    "2.50",
    " million",
    "in millions",
    "[1]",
    "**",
    "é" * 500,
]
WAYS_ON = r"`model:` to a folder .* `judge: match` .* an `llm` judge"


@pytest.fixture(autouse=True)
def hub_at(tmp_path, monkeypatch, dead_url):
    """Give each test an empty cache, and a hub that is down until the test names another."""

    def point_at(url):
        template = url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "ENDPOINT", url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)

    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
    point_at(dead_url)
    return point_at


@pytest.fixture
def published(tmp_path, monkeypatch, serve, hub_at):
    """Put a tiny model on a hub in the English one's place, and give the hub and its files."""
    folder = tiny_model(tmp_path / "published", leaning=AGREES)
    files = {name: (folder / name).read_bytes() for name in FILES}
    hashes = {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
    model = HubModel("acme/tiny", "a" * 40, tuple(hashes.values()))
    monkeypatch.setattr(models, "ENGLISH", model)

    def reply(seen):
        *_, revision, name = seen.request.path.split("/")
        if revision != model.revision:
            return web.Response(status=404)
        headers = {"ETag": f'"{hashes[name]}"', "X-Repo-Commit": revision}
        return web.Response(body=files[name], headers=headers)

    server = serve(reply)
    hub_at(server.url)
    return server, files


def test_a_model_is_fetched_once_and_then_needs_no_network(published):
    server, _ = published
    assert judge("auto", ENGLISH, "Your card is credited.").verdict is Verdict.CORRECT
    requests = len(server.seen)
    assert judge("auto", ENGLISH, "Your card is credited.").verdict is Verdict.CORRECT
    assert len(server.seen) == requests


def test_a_holdout_without_references_fetches_nothing(published):
    assert judge("auto", query_for(), "Anything.").verdict is Verdict.UNJUDGED
    assert not published[0].seen


@pytest.mark.parametrize("name", FILES)
def test_a_broken_download_is_never_loaded(published, name):
    _, files = published
    files[name] = files[name][:-9] + b"!" + files[name][-8:]
    for _ in range(2):
        with pytest.raises(InputError, match=f"its {name} is damaged. Delete .*acme--tiny to"):
            judge("auto", ENGLISH, "Your card is credited.")


def test_files_are_hashed_again_only_if_they_change(published, tmp_path, monkeypatch):
    judge("auto", ENGLISH, "")
    with monkeypatch.context() as patch:
        patch.delattr(hashlib, "file_digest")
        judge("auto", ENGLISH, "")
    [weights] = (tmp_path / "cache").glob("*/snapshots/*/model.safetensors")
    weights.resolve().chmod(0o644)
    weights.write_bytes(weights.read_bytes()[:-4] + bytes([1, 2, 3, 4]))
    with pytest.raises(InputError, match="is damaged"):
        judge("auto", ENGLISH, "")


@pytest.mark.parametrize("offline", [False, True])
def test_with_no_hub_it_stops_at_the_start_and_names_the_ways_on(monkeypatch, offline):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", offline)
    with pytest.raises(InputError, match=WAYS_ON):
        judge("auto", ENGLISH, ENGLISH.references[0])


def test_a_hub_that_hangs_is_given_up(hub_at, monkeypatch):
    monkeypatch.setattr(hub, "REACH_TIMEOUT_S", 0.3)
    monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", 1_000_000)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        hub_at(f"http://127.0.0.1:{silent.getsockname()[1]}")
        start = time.monotonic()
        with pytest.raises(InputError, match=WAYS_ON):
            judge("auto", ENGLISH, "")
    assert time.monotonic() - start < 10


def test_a_folder_that_holds_no_model_is_named(tmp_path):
    with pytest.raises(InputError, match=f"{tmp_path} holds no config.json.*{WAYS_ON}"):
        judge("auto", ENGLISH, "", model=str(tmp_path))


def test_each_language_goes_to_its_own_model(tmp_path):
    english = tiny_model(tmp_path / "en", leaning=DENIES)
    other = tiny_model(tmp_path / "all", leaning=AGREES, vocabulary=200_000)
    pairs = [
        (ENGLISH, "Your card is credited."),
        (ENGLISH, "Wir schreiben den Betrag Ihrer Karte gut."),
        (GERMAN, "Per Karte."),
    ]
    results = judge_all("auto", pairs, model=str(english), multilingual_model=str(other))
    assert [each.verdict for each in results] == ["wrong", "correct", "correct"]
    assert [each.verdict for each in judge_all("auto", pairs, model=str(other))] == ["correct"] * 3
    with pytest.raises(InputError, match="reads only English"):
        judge_all("auto", pairs, multilingual_model=str(english))


def test_without_the_multilingual_model_the_english_one_does_not_guess(tmp_path):
    english = str(tiny_model(tmp_path / "en", leaning=AGREES))
    with pytest.raises(AskError, match="can't get its multilingual model"):
        judge("auto", ENGLISH, "Wir schreiben den Betrag Ihrer Karte gut.", model=english)
    with pytest.raises(InputError, match="`multilingual_model:` to a folder"):
        judge("auto", GERMAN, "", model=english)


def test_a_model_that_fails_gives_no_verdict(tmp_path):
    broken = tiny_model(tmp_path / "m", num_hidden_layers=2)
    with pytest.raises(AskError, match=r"the model in .* failed"):
        judge("auto", ENGLISH, "Your card is credited.", model=str(broken))


def test_a_run_that_the_rules_settle_loads_nothing_heavy(tmp_path):
    script = """
import sys
from tests.judging import judge, query_for
query = query_for("Oslo", text="What is the capital of Norway?")
assert judge("auto", query, "It is Oslo.", model=sys.argv[1]).screened
assert not {"numpy", "tokenizers", "py3langid", "huggingface_hub"} & set(sys.modules)
"""
    command = [sys.executable, "-c", script, tiny_model(tmp_path / "m")]
    subprocess.run(command, check=True, cwd=ROOT, env=os.environ | {"HF_HUB_OFFLINE": "1"})


@pytest.mark.parametrize(
    ("texts", "foreign"),
    [
        (("Who composed it?", "Pyotr Ilyich Tchaikovsky", "Hugo von Mohl"), False),
        (("Where is the stadium?", "Los Angeles"), False),
        (("Which particle is it?", "α"), False),
        (("How do I install it?", "Run `pip install acme && acme init --sin-red`"), False),
        (("pro plan price", "20 dollars a month"), None),
        (("q1", "42"), None),
        (("¿Cuánto cuesta?", "veinte euros"), True),
        (("Qui a écrit The Road ?", "Cormac McCarthy"), True),
        (("Hoe laat is het?", "drie uur"), True),
        (("Can I pay by card?", "Oui, nous acceptons toutes les cartes."), True),
        (("退款需要多久？", "5"), True),
    ],
)
def test_a_language_is_told_from_words_and_not_from_names(texts, foreign):
    assert is_foreign(*texts) is foreign


def test_a_holdout_needs_the_models_of_a_real_share_of_its_queries():
    terse = query_for("Goethe", text="Faust?")
    assert languages_of([ENGLISH] * 99 + [GERMAN]) == ({False}, False)
    assert languages_of([ENGLISH] * 8 + [GERMAN] * 2) == ({False, True}, False)
    assert languages_of([GERMAN] * 7 + [terse] * 3) == ({True}, True)
    assert languages_of([terse] * 3) == ({False}, False)


@settings(max_examples=60)
@given(*[st.lists(st.sampled_from(PIECES), max_size=12).map("".join)] * 3)
def test_any_text_can_be_prepared_for_the_model(question, reference, answer):
    prepare(query_for(reference.strip() or "x", text=question), answer, Refusals())
