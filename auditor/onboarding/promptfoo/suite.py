"""One promptfoo config while it is being imported."""

from pathlib import Path

from auditor.errors import InputError
from auditor.onboarding.promptfoo.notes import Notes
from auditor.onboarding.promptfoo.sources import DATA, Node, Sources, is_script
from auditor.onboarding.promptfoo.templates import Templates, js_text

_READ = ("providers", "targets", "prompts", "tests", "defaultTest", "scenarios", "env")
_LEFT_OUT = {
    "extensions": "Its hooks never run. If they change the tests, edit the hold-out likewise.",
    "redteam": "Attacks aren't generated here. Keep them in promptfoo.",
    "derivedMetrics": "Each check has a rate of its own, and none is derived from others.",
    "tracing": "To audit traces, add a live audit: see `auditor init --live`.",
}
_CARRIED_OPTIONS = ("maxConcurrency", "timeoutMs", "delay", "grader")
_IDLE_OPTIONS = (
    *("cache", "showProgressBar", "progressBar", "share", "table", "verbose", "write", "watch"),
    *("tableCellMaxLength", "output", "description"),
)


class Suite:
    def __init__(self, path: Path) -> None:
        if is_script(path.name):
            raise InputError(
                f"{path}: this config is a script, and an import never runs one. Write what it "
                "exports to a .json or .yaml file, and import that."
            )
        if path.suffix.lower() not in DATA:
            raise InputError(f"{path}: this is no .yaml or .json file. Name a promptfoo config.")
        self.sources = Sources(path)
        self.environment = self.sources.environment
        self.templates = Templates(self.environment)
        self.left_out, self.changed = Notes(), Notes()
        self.root = self.sources.data(path)
        if not isinstance(self.root.value, dict) or not any(self.root[key] for key in _READ):
            raise InputError(
                f"{path}: it has no `providers`, `prompts` or `tests`. Name a promptfoo config. A "
                "file of tests alone can be a hold-out as it is, in CSV or JSON."
            )
        self.environment.own = self.declared(self.root["env"])
        for key, remedy in _LEFT_OUT.items():
            if node := self.root[key]:
                self.left_out.add(node.place, f"The section `{key}`.", remedy)
        for section in (self.root["evaluateOptions"], self.root["commandLineOptions"]):
            for key in section.mapping():
                if key not in (*_CARRIED_OPTIONS, *_IDLE_OPTIONS):
                    remedy = "Each run asks every row once. See `auditor coverage --help`."
                    self.left_out.add(section[key].place, f"The option `{key[:40]}`.", remedy)

    def option(self, key: str) -> Node:
        return self.root["commandLineOptions"][key] or self.root["evaluateOptions"][key]

    def declared(self, block: Node) -> dict[str, str]:
        """Read an `env` block."""
        found: dict[str, str] = {}
        for name in block.mapping():
            node = block[name]
            with self.left_out.leaving_out("A variable of the environment", node.place):
                # A key that keeps its own name is kinder than one that gets a new name.
                text = js_text(node.value if name.upper().endswith("_KEY") else node.plain())
                value = self.templates.with_environment(text)
                found |= self.environment.declared({name: value}, node.place)
        return found
