import json
import os

import pytest
import yaml


def reply(seen):
    """Repeats what follows `SAY`, in whichever protocol it is asked."""
    path, body = seen.request.path, seen.body or dict(seen.request.query)
    asked = body.get("messages") or body.get("input") or [{"content": body.get("q", "")}]
    text = str(asked[-1]["content"]).split("SAY ")[-1]
    if path.endswith("/completions"):
        message = {"content": text}
        if "grade one answer" in json.dumps(body):
            verdict = "pass" if "please" in json.dumps(body) else "fail"
            message = {"content": json.dumps({"reason": "so", "verdict": verdict})}
        elif text.startswith("CALL "):
            call = {"name": text.split()[1], "arguments": '{"city": "Rome"}'}
            message = {"tool_calls": [{"id": "1", "type": "function", "function": call}]}
        return {"choices": [{"message": message, "finish_reason": "stop"}]}
    if path.endswith("/messages"):
        return {"content": [{"type": "text", "text": text}], "stop_reason": "end_turn"}
    if path.endswith("/responses"):
        said = {"type": "message", "content": [{"type": "output_text", "text": text}]}
        return {"status": "completed", "output": [said]}
    return {"answer": text, "message": {"content": text}, "data": [{"the text": text}]}


class Folder:
    """A promptfoo config whose providers are a local server, and its import."""

    def __init__(self, project, server):
        self.project, self.server, self.path = project, server, project.folder
        self.base = server.url.removesuffix("/ask")

    def bot(self, **config):
        usual = {"method": "POST", "body": {"q": "{{prompt}}"}, "transformResponse": "json.answer"}
        return {"id": self.server.url, "config": usual | config}

    def write(self, name, content):
        (self.path / name).parent.mkdir(exist_ok=True)
        text = content if isinstance(content, str) else json.dumps(content, indent=1)
        (self.path / name).write_text(text)

    def run(self, *flags, **config):
        usual = {"prompts": ["SAY {{q}}"], "providers": [self.bot()], "tests": [case("Lima")]}
        self.write("pf.yaml", {k: v for k, v in (usual | config).items() if v is not None})
        return self.project.run("import", "promptfoo", "pf.yaml", *flags)

    def imports(self, *flags, **config):
        result = self.run("--json", *flags, **config)
        assert result.exit_code == 0, result.stderr
        assert not self.server.seen
        return json.loads(result.stdout)

    def refuses(self, *flags, **config):
        before = {*self.path.iterdir(), self.path / "pf.yaml"}
        result = self.run(*flags, **config)
        assert (result.exit_code, result.stdout) == (2, "")
        assert {*self.path.iterdir()} == before
        return result.stderr

    @property
    def audits(self):
        return yaml.safe_load(self.project.config.read_text())["audits"]

    @property
    def audit(self):
        (audit,) = self.audits.values()
        return audit

    def rows(self, name="holdout.jsonl"):
        return [json.loads(line) for line in (self.path / name).read_text().splitlines()]

    def sent(self):
        """Run the audits, and give the requests."""
        result = self.project.run("coverage", "--no-store")
        assert result.exit_code in (0, 3, 4), result.output
        return self.server.seen

    def passes(self):
        """Run the audit, and say by each row's id whether no check failed it."""
        self.project.run("coverage")
        lines = self.project.run("export", *self.audits).stdout.splitlines()
        trials = [*map(json.loads, lines)]
        assert all(each["verdict"] != "error" for each in trials)
        return {
            each["id"]: all(it["outcome"] != "fail" for it in (each["checks"] or {}).values())
            for each in trials
        }


def case(q, *assertions, **fields):
    return {"vars": {"q": q}, "assert": [*assertions], **fields}


@pytest.fixture
def folder(project, serve, monkeypatch):
    monkeypatch.chdir(project.folder)
    for name in [*os.environ]:
        if name.startswith(("OPENAI_", "ANTHROPIC_", "AZURE_", "OLLAMA_", "BOT_")):
            monkeypatch.delenv(name)
    return Folder(project, serve(reply))
