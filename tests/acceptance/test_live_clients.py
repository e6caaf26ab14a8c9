"""The real `openai` client, under two real instrumentations, sends its traffic to a daemon."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.daemons import BRISK, Daemon
from tests.ingest.traffic import configure
from tests.support import counts, wait_until

pytestmark = pytest.mark.waits

TOKEN, CAPTURE = "s3cr3t-token", "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"
SAID = {"How long do I have?": "You have 30 days.", "Do you sell trikes?": "I don't know."}


def complete(seen):
    question = seen.body["messages"][-1]["content"]
    message = {"role": "assistant", "content": SAID[question]}
    return {
        "id": f"chatcmpl-{[*SAID].index(question)}",
        "object": "chat.completion",
        "created": 1,
        "model": "fake-1-2026",
        "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
        "usage": {"prompt_tokens": 21, "completion_tokens": 7, "total_tokens": 28},
    }


@pytest.fixture
def daemon(project):
    top = {"ingest": {"token": TOKEN}}
    configure(project, top, live={"service": "bikeshop"}, schedule="every 1s")
    return Daemon(project, constants=BRISK | {"auditor.store.live.pieces.QUIET_AFTER_ROOT_S": 0.5})


@pytest.fixture
def run(daemon, serve):
    """Runs a script under `opentelemetry-instrument`, with these variables and no others."""
    model = serve(complete)

    def run(client, script="shop.py", **settings):
        if not ((venv := Path(sys.prefix, "clients", client)) / ".installed").exists():
            pytest.skip(f"the {client} client is not installed. `make test` installs it")
        environment = {
            "OPENAI_BASE_URL": f"http://127.0.0.1:{model.port}/v1",
            "OPENAI_API_KEY": "none",
            "OTEL_SERVICE_NAME": "bikeshop",
            "OTEL_EXPORTER_OTLP_ENDPOINT": daemon.url,
            "OTEL_EXPORTER_OTLP_PROTOCOL": "http/protobuf",
            "OTEL_EXPORTER_OTLP_HEADERS": f"Authorization=Bearer%20{TOKEN}",
            "OTEL_METRICS_EXPORTER": "none",
        }
        command = [venv / "bin/opentelemetry-instrument", venv / "bin/python", "-B", script, *SAID]
        folder = Path(__file__).with_name("clients")
        ended = subprocess.run(
            command, cwd=folder, env=environment | settings, capture_output=True, text=True
        )
        assert ended.returncode == 0 and "Failed to export" not in ended.stderr, ended.stderr

    return run


def assert_answers_appear(project, daemon):
    wait_until(lambda: counts(daemon.standing(), "i_dont_know_rate") == (1, 2))
    stored = project.export()
    assert sorted((each["query"], each["answer"]) for each in stored) == sorted(SAID.items())
    assert {(each["version"], each["tokens"]) for each in stored} == {("fake-1-2026", 28)}


def test_openinference_needs_only_its_exporter_to_be_set(project, daemon, run):
    run("openinference")
    assert_answers_appear(project, daemon)


@pytest.mark.slow
def test_the_official_client_sends_no_text_until_it_has_the_setting_that_status_names(
    project, daemon, run
):
    run("genai")
    wait_until(lambda: daemon.metric("live_textless_traces_total") == 2)
    assert project.export() == []
    name, value = re.search(r"Set\s+(\w+)=(\w+)", project.run("status").stdout).groups()
    run("genai", **{name: value})
    assert_answers_appear(project, daemon)


@pytest.mark.slow
def test_text_in_log_events_is_joined_and_an_evaluation_event_is_a_complaint(project, daemon, run):
    run("genai", "shop_with_thumbs.py", **{CAPTURE: "EVENT_ONLY"})
    assert_answers_appear(project, daemon)
    wait_until(lambda: counts(daemon.standing(), "complaint_rate") == (1, 2))
    assert [each["query"] for each in project.export() if each["thumbs"] == "down"] == [*SAID][1:]
