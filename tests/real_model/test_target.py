"""Audits the model on questions.csv, which is model-written. Run with -s for the figures."""

from collections import Counter
from pathlib import Path
from statistics import median

import pytest

QUESTIONS = str(Path(__file__).with_name("questions.csv"))
EASY = [{"query": "What is the capital of France?", "expected": "Paris"}]

plain_and_streamed = pytest.mark.parametrize("stream", [False, True], ids=["plain", "streamed"])


@plain_and_streamed
def test_an_audit_records_verdicts_tokens_latency_and_version(
    project, endpoint, model_file, stream
):
    target = endpoint | {"stream": stream, "system": "Answer in one short sentence."}
    project.configure(target, holdout=QUESTIONS)
    trials = project.trials()
    verdicts = Counter(trial["verdict"] for trial in trials)
    print(
        f"\n{model_file.name} {endpoint.get('api', endpoint['type'])} stream={stream}:",
        f"{dict(verdicts)},",
        f"{sum(trial['tokens'] or 0 for trial in trials)} tokens,",
        f"median {median(trial['latency_s'] for trial in trials):.2f} s",
    )
    assert len(trials) == 20
    assert verdicts["correct"] >= 5
    for trial in trials:
        assert trial["verdict"] != "error" or trial["reason"].startswith("truncated"), trial
        assert model_file.name in trial["version"]
        assert trial["tokens"] > 20
        assert trial["latency_s"] > 0


def test_a_stream_gives_the_answer_and_tokens_of_a_plain_reply(project, endpoint):
    def ask(stream):
        # Past the first sentence, the server's prompt cache can tip a close choice of word.
        project.configure(endpoint | {"stream": stream, "max_tokens": 7}, EASY)
        [trial] = project.trials()
        return trial["verdict"], trial["answer"], trial["tokens"]

    plain = ask(stream=False)
    assert plain[0] == "correct"
    assert ask(stream=True) == plain


@plain_and_streamed
def test_an_answer_cut_off_before_its_point_is_an_error(project, endpoint, stream):
    rows = [{"query": "Explain why the sky is blue.", "expected": "Rayleigh scattering"}]
    project.configure(endpoint | {"stream": stream, "max_tokens": 2}, rows)
    [trial] = project.trials()
    assert (trial["verdict"], trial["reason"].split(":")[0]) == ("error", "truncated")


@plain_and_streamed
def test_a_wrong_key_leaves_the_audit_blind_and_is_not_stored(project, endpoint, stream):
    project.configure(endpoint | {"stream": stream, "api_key": "sk-revoked-0123456789"}, EASY)
    assert project.standing()["state"] == "blind"
    [trial] = project.export()
    assert "401" in trial["reason"]
    assert "sk-revoked" not in str(trial)
