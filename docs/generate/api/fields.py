"""Lays out the tables of fields.toml, with the values that the code's enums allow."""

import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path
from string import Template

from auditor.contracts.contract import State
from auditor.errors import Cause
from auditor.holdout.fix import FixKind, FixState
from auditor.model import Grade, RunStatus, Verdict
from auditor.onboarding.drafting.rows import Drop
from auditor.replay.redaction import MAX_KEPT_ANSWER_CHARS
from auditor.store.actions import ActionKind
from docs.generate.markdown import codes, table


def _one_of(values: Iterable[str]) -> str:
    *others, last = (f'"{value}"' for value in dict.fromkeys(values))
    return f"{codes(others)} or `{last}`"


_FROM_THE_CODE = {
    "action_kinds": _one_of(ActionKind),
    "answer_chars": f"{MAX_KEPT_ANSWER_CHARS:,}",
    "causes": _one_of(Cause),
    "drops": codes(each.name.lower() for each in Drop),
    "fix_kinds": _one_of(FixKind),
    "fix_states": _one_of(FixState),
    "grades": _one_of(each.exported for each in Grade),
    "run_statuses": _one_of(RunStatus),
    "states": _one_of(State),
    "verdicts": _one_of(each.exported for each in Verdict),
}
_WRITTEN = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))

TABLES = {
    part: {
        heading: {names: Template(said).substitute(_FROM_THE_CODE) for names, said in rows.items()}
        for heading, rows in written.items()
    }
    for part, written in _WRITTEN.items()
}
"""By part of the page and by heading: the meaning of each list of fields, and `about`."""


def sections(part: str) -> Iterator[str]:
    """Yield the heading, the introduction and the table of each section in a part of the page."""
    for heading, meanings in TABLES[part].items():
        rows = [
            (codes(names.split()), said) for names, said in meanings.items() if names != "about"
        ]
        yield from (f"### {heading}", meanings.get("about", ""), table(["Fields", "Hold"], rows))
