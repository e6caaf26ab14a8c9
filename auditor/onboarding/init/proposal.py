"""Holds a config in the making, which is loaded as a run would load it."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from auditor.holdout import Holdout, load_holdout
from auditor.onboarding.init.checks import ProposedCheck
from auditor.onboarding.init.layout import config_text
from auditor.onboarding.saving import load_text, save_text, without_place
from auditor.onboarding.text import Tree
from auditor.replay.audit import Audit, needs_of, prepare

# There is no config to edit yet, so a remedy names the flag in place of the setting.
_FLAGS: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    (r"`holdout\.fields\.(\w+)`", r"`--column \1=NAME`"),
    (r"`holdout\.(records|separator|encoding|sheet)`", r"`--\1`"),
    (r"`holdout\.dates`", "`--dates`"),
    (r"`holdout\.serial_dates`", "`--serial-dates`"),
    (r"`records: (\".*?\")`", lambda found: f"`--records '{json.loads(found[1])}'`"),
    (r"`tls\.ca_file`", "`--ca-file`"),
    (r"the target's `(answer|context|tokens)`", r"`--\1`"),
    (r"the target's `tool_calls`", "`--tool-calls`"),
    (r"`type` and `url`", "`--type` and `--url`"),
    (r"(need references, .*?=NAME`\.)", r"\1 If there are none, pass `--no-references`."),
)


def in_flags(message: str) -> str:
    """Reword a message about the config, so that it names the flags of `auditor init`."""
    for pattern, flag in _FLAGS:
        message = re.sub(pattern, flag, message)
    return without_place(message)


@dataclass
class Proposal:
    path: Path
    name: str
    holdout: Tree
    target: Tree
    contracts: Tree
    checks: list[ProposedCheck] = field(default_factory=list)

    @property
    def all_contracts(self) -> Tree:
        return self.contracts | {c.rate: {"max": c.bound} for c in self.checks if c.has_contract}

    @property
    def text(self) -> str:
        return config_text(self.name, self.holdout, self.target, self.contracts, self.checks)

    def read_holdout(self) -> Holdout:
        """Read the hold-out, which the target need not fit yet."""
        settings = load_text(self.path, self.text).replayed(self.name)
        return load_holdout(settings.holdout, needs_of(settings))

    def load(self, holdout: Holdout | None = None) -> Audit:
        return prepare(load_text(self.path, self.text), self.name, holdout)

    def save(self) -> None:
        save_text(self.path, self.text)
