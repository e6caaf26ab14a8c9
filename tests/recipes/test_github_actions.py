"""The shipped workflow: checked by actionlint, and its steps run against a bot."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support import ROOT, numbered, on_sqlite, require, right, wrong_below

WORKFLOW = ROOT / "config" / "github-actions.yml"
JOBS = yaml.safe_load(WORKFLOW.read_text())["jobs"]
# It hands each command to the test's own process, which saves starting Python.
PRELUDE = """
exec 3>&1 > log
pip() { :; }
auditor() { (IFS=$'\\t'; echo "$*" >&3); read -r code; cat output; return "$code"; }
"""


def evaluate(expression, context):
    """Work out as much of GitHub's expressions as the workflow uses."""

    def in_python(match):
        words = {"&&": "and", "||": "or", "true": "True", "always()": "True"}
        return words.get(match[0]) or match[1] or repr(context.get(match[0], ""))

    return eval(re.sub(r"('[^']*')|&&|\|\||[a-z][\w.-]*(?:\(\))?", in_python, expression))


def expand(text, context):
    def value(match):
        found = evaluate(match[1], context)
        return str(found).lower() if isinstance(found, bool) else found

    return re.sub(r"\$\{\{ (.*?) \}\}", value, text)


class Actions:
    """Runs the job `audit` in a fresh folder each time, and keeps its caches."""

    def __init__(self, project, server, monkeypatch):
        self.project, self.server, self.monkeypatch = project, server, monkeypatch
        self.caches, self.runs = {}, 0

    def run(self, reply, branch="main", accept=False, model=None):
        """Give the exit code of the first step that fails, or 0."""
        self.server.reply, self.runs, self.log, self.summary = reply, self.runs + 1, "", ""
        (folder := self.project.folder / f"run-{self.runs}").mkdir()
        (folder / "start-bot.sh").symlink_to(shutil.which("true"))
        if model:
            (folder / ".cache/huggingface/hub/m/snapshots" / model).mkdir(parents=True)
        self.monkeypatch.chdir(folder)
        context = {
            "inputs.accept": accept,
            "github.ref_name": branch,
            "github.event.repository.default_branch": "main",
            "github.run_id": str(self.runs),
        }
        env = {name: expand(value, context) for name, value in JOBS["audit"]["env"].items()}
        context |= {f"env.{name}": value for name, value in env.items()}
        for step in JOBS["audit"]["steps"]:
            if not evaluate(step.get("if", "true"), context):
                continue
            Path("outputs").write_text("")
            if "run" not in step:
                self._use(step, context)
            elif code := self._script(step["run"], env | {"HOME": str(folder)}):
                return code
            for name, value in re.findall("(.*)=(.*)", Path("outputs").read_text()):
                context[f"steps.{step['id']}.outputs.{name}"] = value
        return 0

    def _use(self, step, context):
        if not step["uses"].startswith("actions/cache/"):
            return
        path = Path(step["with"]["path"].removeprefix("~/"))
        if "/save@" in step["uses"]:
            key = expand(step["with"]["key"], context)
            assert key not in self.caches
            self.caches[key] = path.absolute()
        elif keys := [key for key in self.caches if key.startswith(step["with"]["restore-keys"])]:
            saved = self.caches[keys[-1]]
            if saved.is_file():
                shutil.copy(saved, path)
            else:
                shutil.copytree(saved, path, dirs_exist_ok=True)
                Path("outputs").write_text(f"cache-matched-key={keys[-1]}")

    def _script(self, script, env):
        summary = Path("summary.md")
        summary.write_text("")
        files = {"GITHUB_STEP_SUMMARY": summary, "GITHUB_OUTPUT": Path("outputs").absolute()}
        command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", PRELUDE + script]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, env=os.environ | env | files, **pipes) as shell:
            for line in shell.stdout:
                result = self.project.run(*line.rstrip("\n").split("\t"))
                Path("output").write_text(result.stdout)
                print(result.exit_code, file=shell.stdin, flush=True)
        self.log += Path("log").read_text()
        self.summary += summary.read_text()
        return shell.returncode


@pytest.fixture
def actions(project, serve, monkeypatch):
    server = serve(right)
    contracts = {"falsification_rate": {"max": 0.3}}
    project.configure({"url": server.url}, numbered(60), contracts=contracts)
    project.database.unlink()
    yield Actions(project, server, monkeypatch)
    assert not [*project.folder.rglob("*.db")]


def test_actionlint_finds_nothing():
    path = os.pathsep.join([f"{sys.prefix}/actionlint/bin", os.environ["PATH"]])
    program = require(shutil.which("actionlint", path=path), "actionlint")
    found = subprocess.run([program, WORKFLOW], env={"PATH": path}, capture_output=True, text=True)
    assert (found.returncode, found.stdout) == (0, "")


@on_sqlite
def test_with_no_baseline_a_branch_is_warned_and_the_default_one_fails(actions):
    assert actions.run(right, "feature") == 0
    assert "::warning::There is no baseline" in actions.log
    assert actions.run(right) == 1
    assert "::error::There is no baseline" in actions.log
    assert actions.run(wrong_below(40), "feature") == 3
    assert not actions.caches


@on_sqlite
def test_a_bot_that_slowly_gets_worse_fails_until_someone_accepts_it(actions):
    assert actions.run(right, accept=True) == 0
    assert actions.run(right, "feature") == 0
    assert "    NOT WORSE" in actions.summary
    assert [actions.run(wrong_below(wrong)) for wrong in (4, 8)] == [0, 3]
    assert "    WORSE" in actions.summary
    assert "Something else" not in actions.log
    assert len(actions.caches) == 1
    assert [actions.run(wrong_below(8), accept=accept) for accept in (True, False)] == [0, 0]


@on_sqlite
def test_neither_a_breached_build_nor_a_branch_can_be_accepted(actions):
    assert actions.run(wrong_below(40), accept=True) == 3
    assert actions.run(right, "feature", accept=True) == 1
    assert not actions.caches


@on_sqlite
def test_the_model_is_saved_again_only_when_it_has_changed(actions):
    for model, saved in (("first", 1), (None, 1), ("second", 2)):
        assert actions.run(right, accept=True, model=model) == 0
        assert sum("model" in key for key in actions.caches) == saved


@pytest.mark.parametrize(
    ("event", "source", "actor", "jobs"),
    [
        ("pull_request", "us/bot", "someone", ["audit"]),
        ("pull_request", "them/bot", "someone", []),
        ("pull_request", "us/bot", "dependabot[bot]", []),
        ("push", "", "dependabot[bot]", ["audit"]),
        ("schedule", "", "someone", ["keep-the-baseline"]),
    ],
)
def test_a_build_is_audited_only_where_it_has_secrets(event, source, actor, jobs):
    context = {
        "github.event_name": event,
        "github.event.pull_request.head.repo.full_name": source,
        "github.repository": "us/bot",
        "github.actor": actor,
    }
    assert [name for name, job in JOBS.items() if evaluate(job["if"], context)] == jobs
