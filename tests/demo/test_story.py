"""The demo as the README tells it."""

import json
import re
import shlex
from html import unescape

import pytest
from click.testing import CliRunner

from auditor.cli import main
from tests.daemons import Daemon, fetch
from tests.support import ROOT, needs_model, on_both_databases, wait_until

pytestmark = needs_model


@pytest.fixture
def terminal(project, monkeypatch):
    """Runs a line as it is written, in a folder that has no config."""
    monkeypatch.delenv("AUDITOR_CONFIG", raising=False)
    (folder := project.folder / "elsewhere").mkdir()
    monkeypatch.chdir(folder)

    def run(line, exits=(0,)):
        program, *arguments = shlex.split(line, comments=True)
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert (program, result.exit_code in exits) == ("auditor", True), result.output
        return result

    return run


def events(daemon, name):
    return [each for each in daemon.events(name) if each["audit"] == "demo"]


@pytest.mark.slow
def test_the_readmes_commands_work_as_they_are_written(project, terminal):
    section = (ROOT / "README.md").read_text().partition("## Get paged")[2].partition("\n## ")[0]
    degrade, status, explain, ack, mend = re.findall("^auditor .*", section, re.M)
    daemon = Daemon(project, "--demo")
    # A whole pass, so that each answer has an earlier one to compare.
    wait_until(lambda: len(events(daemon, "run_ended")) >= 11, 90)
    terminal(degrade)
    [opened] = wait_until(lambda: events(daemon, "incident_opened"), 120)

    shown = terminal(status, exits=(0, 3, 4))  # A page can come before the window has turned.
    assert "this uses the running demo" in shown.stderr
    assert f"incident {opened['key']}, not acknowledged" in shown.stdout
    said = " ".join(terminal(explain).stdout.split())
    found = re.search(r"the sources changed for (\d+) of the (\d+) answers that got worse", said)
    assert found, said
    assert int(found[1]) > 0.8 * int(found[2])

    [command] = set(re.findall(">(auditor explain [^<]*)<", fetch(opened["link"])[1]))
    assert opened["key"] in command
    terminal(unescape(command))
    assert "Verdict" in terminal("auditor probe demo").stdout

    terminal(ack.replace("KEY", opened["link"], 1))
    wait_until(lambda: daemon.standing("demo")["incidents"][0]["acknowledged_by"] == "on-call")
    terminal(mend)
    daemon.stop()
    assert len(events(daemon, "incident_opened")) == 1
    assert "no such file" in terminal(status, exits=(2,)).stderr


@pytest.mark.slow
@on_both_databases
def test_a_restart_on_its_database_keeps_the_setup_and_the_window(project, terminal):
    database = str(getattr(project.database, "whole", project.database))
    counted = [0]
    for _ in range(2):
        daemon = Daemon(project, "--demo", "--database", database)
        wait_until(lambda daemon=daemon: events(daemon, "run_ended"), 60)
        standing = json.loads(terminal("auditor status demo --json", exits=(0, 4)).stdout)
        counted.append(standing["audits"][0]["rates"]["error_rate"]["n"])
        trials = [*map(json.loads, terminal("auditor export demo").stdout.splitlines())]
        daemon.stop()
    assert counted[2] >= counted[1] + 100 >= 200
    assert len({trial["setup"] for trial in trials}) == 1
