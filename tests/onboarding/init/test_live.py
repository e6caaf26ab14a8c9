"""`auditor init --live`."""

import json
import os
import shutil
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from auditor.settings.address import DEFAULT_ADDRESS
from auditor.settings.config import load_config
from tests.daemons import Daemon
from tests.ingest.traffic import post
from tests.support import Project, require, wait_until


def test_what_it_prints_brings_an_answer_into_a_real_daemon(folder, tmp_path):
    require(shutil.which("curl"), "curl")
    result = folder.run("init", "--live", "--service", "bike shop")
    lines = [each.strip() for each in result.stdout.splitlines() if each.startswith("    ")]
    assert (result.exit_code, lines[0], lines[-1]) == (0, "auditor serve", "auditor status")
    config = Path("auditor.yaml")
    config.write_text(config.read_text() + "    schedule: every 1s\n")
    with closing(Project(tmp_path)) as project:
        daemon = Daemon(project)
        script = "\n".join(
            [*lines[1:-1], "echo; printenv OTEL_EXPORTER_OTLP_ENDPOINT OTEL_SERVICE_NAME"]
        )
        script = script.replace(str(DEFAULT_ADDRESS), daemon.address)
        shell = subprocess.run(
            ["sh", "-ec", script], env={"PATH": os.environ["PATH"]}, capture_output=True, text=True
        )
        reply, endpoint, service = shell.stdout.splitlines()
        assert (json.loads(reply)["accepted"], service) == (1, "bike shop")
        assert post(f"{endpoint}/v1/traces", {"resourceSpans": []})[0] == 200
        wait_until(lambda: daemon.standing("production")["rates"]["error_rate"]["n"] == 1)
        assert "0 of 1" in folder.run("status").stdout


def test_the_settings_in_its_comments_are_valid_too(folder, monkeypatch):
    monkeypatch.setenv("INGEST_TOKEN", "a-long-enough-token-for-this")
    made = json.loads(
        folder.run("init", "--live", "--name", "web", "-c", "a b.yaml", "--json").stdout
    )
    assert made["next"]["serve"] == "auditor serve -c 'a b.yaml'"
    text = (path := Path("a b.yaml")).read_text()
    for key in ("listen", "ingest", "service", "falsification_rate"):
        text = text.replace(f"# {key}:", f"{key}:")
    path.write_text(text)
    settings = load_config(path).settings
    assert settings.ingest.token and len(settings.live["web"].contracts) == 4


def test_an_existing_config_stays_and_takes_the_printed_block(folder):
    Path("auditor.yaml").write_text(old := "audits:\n  first:\n    live: {}\n")
    result = folder.run("init", "--live", "--service", "${shop}: #1")
    assert (result.exit_code, Path("auditor.yaml").read_text()) == (2, old)
    assert "never overwritten" in result.stderr
    Path("auditor.yaml").write_text(old + result.stdout)
    assert (
        load_config(Path("auditor.yaml")).settings.live["production"].live.service == "${shop}: #1"
    )


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--live", "--holdout", "holdout.csv"], "Leave out --holdout"),
        (["--service", "shop"], "Add --live"),
        (["--live", "--name", "a/b c"], "name"),
        (["--live", "-c", "nowhere/auditor.yaml"], "no such folder"),
    ],
)
def test_a_mistake_writes_nothing(folder, flags, said):
    result = folder.run("init", *flags)
    assert (result.exit_code, result.stdout, [*Path().iterdir()]) == (2, "", [Path("holdout.csv")])
    assert said in result.stderr and ".auditor-init" not in result.stderr
