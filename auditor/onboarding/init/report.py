"""Shows what `auditor init` read and wrote, and what to do next."""

from typing import Any

from auditor.model import Verdict
from auditor.onboarding.init.interview import FirstConfig
from auditor.printable import one_line, printable
from auditor.report.examples import EXAMPLE_CHARS
from auditor.report.printer import Printer
from auditor.stats.percent import setting_percent

_FACTS = (
    "abstained",
    "cache_hit",
    "error",
    "version",
    "confidence",
    "tokens",
    "context",
    "tool_calls",
)
_UNSEEN = ", going by its name: it was empty"
_DOUBT = (
    "One miss proves nothing. But if that is no reply to this query, the service may not have "
    "seen it, or its answer may be elsewhere: check `body` and `answer` in the config."
)


class FirstConfigPrinter(Printer):
    def show(self, made: FirstConfig, command: str) -> None:
        trial, proposal, target = made.trial, made.proposal, made.proposal.target
        in_all = f"Sent {made.requests} requests, with this query among them"
        self.line("Asked one query" if made.requests == 1 else in_all, "bold")
        self.query(trial.query)
        self.field("answer", one_line(trial.reply.answer or "", EXAMPLE_CHARS) or "(none)")
        self.field("verdict", f"{trial.result.verdict}: {trial.result.reason}")
        missed = trial.result.verdict in (Verdict.WRONG, Verdict.ABSTAINED)
        if missed and trial.query.references and target["type"] == "http":
            self.wrapped(_DOUBT, "    ")

        self.line(f"\nWrote {printable(str(proposal.path))}", "bold")
        self.field("audit", f"{proposal.name}, of type {target['type']}")
        if "answer" in target:
            streamed = f", in a stream ({target['stream']['format']})" if "stream" in target else ""
            self.field("answer", f"at {target['answer']}{streamed}")
        for name in filter(target.__contains__, _FACTS):
            self.field(name, _source(target[name]) + _UNSEEN * (name in made.unseen))
        for number, (rate, bounds) in enumerate(proposal.all_contracts.items()):
            ((bound, threshold),) = bounds.items()
            side = "most" if bound == "max" else "least"
            label = "" if number else "contracts"
            self.field(label, f"{rate} at {side} {setting_percent(threshold)}")
        for check in (each for each in proposal.checks if each.is_on):
            self.field("check", f"{check.name}. {check.why}")
        if names := [each.name for each in proposal.checks if not each.is_on]:
            self.field("suggested", f"{', '.join(names)}: to turn one on, see its comment")
        for note in made.notes:
            self.field("note", note)
        for warning in made.warnings:
            self.wrapped(warning, "    warning    ", "yellow")

        self.line("\nNext", "bold")
        for name, where in made.to_export.items():
            self.line(f"    export {name}=...    # {one_line(where, 80)}")
        self.line(f"    {printable(command)}")


def _source(setting: Any) -> str:
    if isinstance(setting, str):
        return f"at {setting}"
    return f"at {setting['path']}" if "path" in setting else f"in the header {setting['header']}"


def first_config_data(made: FirstConfig, command: str) -> dict[str, Any]:
    trial, proposal = made.trial, made.proposal
    return {
        "config": str(proposal.path),
        "audit": proposal.name,
        "target": proposal.target,
        "contracts": proposal.all_contracts,
        "checks": [each.name for each in proposal.checks if each.is_on],
        "suggested": {each.name: each.settings for each in proposal.checks if not each.is_on},
        "requests": made.requests,
        "query": trial.query.text,
        "expected": trial.query.references,
        "answer": trial.reply.answer,
        "verdict": trial.result.verdict.exported,
        "reason": trial.result.reason,
        "export": made.to_export,
        "notes": made.notes,
        "warnings": made.warnings,
        "next": command,
    }
