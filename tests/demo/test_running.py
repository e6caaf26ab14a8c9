"""Which config a command uses while a demo runs."""

import json
import shlex
from contextlib import ExitStack
from pathlib import Path

import pytest
from click.testing import CliRunner

from auditor.cli import main
from auditor.demo.launch import CONFIG_PATH
from auditor.demo.running import SERVICE_URL, publishing
from auditor.settings.address import Address
from auditor.settings.config import load_config


@pytest.fixture
def publish(tmp_path, monkeypatch, dead_url):
    """Does what a demo daemon does once it is ready, and gives the config's path."""
    monkeypatch.delenv("AUDITOR_CONFIG", raising=False)
    monkeypatch.setenv(SERVICE_URL, dead_url)
    monkeypatch.chdir(tmp_path)
    config, database = load_config(CONFIG_PATH), str(tmp_path / "${demo}.db")
    with ExitStack() as stack:
        yield lambda port=1: stack.enter_context(
            publishing(config, Address("127.0.0.1", port), database)
        )


def run(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


PAUSE = ("pause", "demo", "--for", "1h")


def test_a_users_own_config_comes_first_and_a_note_says_how_to_reach_the_demo(publish):
    publish()
    Path("auditor.yaml").write_text(json.dumps({"audits": {"bot": {"live": {}}}}))
    refused = run(*PAUSE)
    assert (refused.exit_code, "has no audit `demo`" in refused.stderr) == (2, True)
    flag = shlex.split(refused.stderr.splitlines()[0].partition("For the running demo, add")[2])
    assert run(*PAUSE, *flag).exit_code == 0
    assert [path.name for path in Path().glob("*.db")] == ["${demo}.db"]


@pytest.mark.parametrize(
    "line", ["coverage", "serve", "worker", "check", "status --database own.db", "status -c x.yaml"]
)
def test_a_gate_a_daemon_or_a_command_that_names_a_file_never_takes_the_demo(publish, line):
    publish()
    result = run(*line.split())
    assert (result.exit_code, "no such file" in result.stderr) == (2, True)


def test_a_config_that_the_environment_names_is_never_replaced(publish, monkeypatch):
    publish()
    monkeypatch.setenv("AUDITOR_CONFIG", "gone.yaml")
    assert "gone.yaml: no such file" in run(*PAUSE).stderr


def test_what_a_killed_demo_left_is_passed_over_and_two_demos_need_a_choice(publish):
    path = publish()
    path.with_name("demo-9.yaml").write_text(path.read_text())
    assert path.stat().st_mode & 0o077 == 0
    assert "this uses the running demo" in run(*PAUSE).stderr
    publish(2)
    assert "Choose one with --config" in run(*PAUSE).stderr
    assert "Choose one with --listen" in run("demo", "mend").stderr
