"""Learns the form of a hold-out's rows, and gives a live answer that form."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from auditor.errors import InputError
from auditor.holdout import Needs, fold
from auditor.holdout.columns import USUAL_NAMES, Layout, wanted_names
from auditor.holdout.formats import read_rows
from auditor.holdout.promoted import PROMOTED_FROM, escaped
from auditor.holdout.values import messages_text
from auditor.ingest.grading import slice_value
from auditor.judges.verdict import without_reasoning
from auditor.model import Grade
from auditor.printable import printable
from auditor.replay.audit import Audit, needs_of
from auditor.review.promotion.choosing import Chosen
from auditor.settings.holdout import HoldoutSettings
from auditor.settings.template import HISTORY

_ROLES = ("id", "query", "expected", "must_pass")
_BESIDE = ("bad_answer", "user_comment", "promoted_for", PROMOTED_FROM)
_MOST_CELL_CHARS = 30_000  # A spreadsheet's cell holds 32,767.
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_STEP = re.compile(r"""\.?([^$.\[\]'"*]+)|\[['"]([^'"]+)['"]\]|\[[*0]\]""")


@dataclass(frozen=True)
class Shape:
    settings: HoldoutSettings
    needs: Needs
    is_table: bool
    own: Sequence[str]
    """The columns that the hold-out has."""
    names: Mapping[str, str]
    """For each role and each column that the audit needs, its name or path in the hold-out."""
    takes_messages: bool

    @property
    def added(self) -> list[str]:
        """The columns that promoted rows have, and the hold-out lacks."""
        own = {*map(fold, self.own)}
        return [each for each in dict.fromkeys(self.names.values()) if fold(each) not in own]

    @property
    def header(self) -> list[str]:
        return [*self.own, *self.added]

    def fits(self, query: str) -> bool:
        """Say whether the hold-out can keep a query as it was asked."""
        if query.endswith(" [cut]"):
            return False
        if not self.is_table:
            return True
        is_whole = len(query) <= _MOST_CELL_CHARS and not _CONTROL.search(query)
        return is_whole and self._encodable(query) == query

    def lacking(self, chosen: Chosen) -> list[str]:
        """Name the columns that the target, the judge or a check reads, and the answer lacks."""
        given = {*map(fold, chosen.trial.query.for_judge)}
        read = {*self.needs.columns, *self.needs.for_judge} - {HISTORY, *USUAL_NAMES}
        return sorted(each for each in read if fold(each) not in given)

    def cells(self, chosen: Chosen, source: str) -> list[str]:
        """Write a row of a table, in the order of `header`."""
        values = {fold(self.names[k]): v for k, v in self._values(chosen, source).items()}
        texts = ("true" if (v := values.get(fold(c), "")) is True else v for c in self.header)
        return [escaped(self._encodable(re.sub(r"\r\n?", "\n", each).strip())) for each in texts]

    def record(self, chosen: Chosen, source: str) -> dict[str, Any]:
        """Write a row of JSON."""
        values, record = self._values(chosen, source), dict[str, Any]()
        if self.takes_messages:
            values["query"] = [{"role": "user", "content": values["query"]}]
        for key, value in values.items():
            name = self.names[key]
            record = _put(record, [name] if name in self.own else _steps(name), value)
        return record

    def _values(self, chosen: Chosen, source: str) -> dict[str, Any]:
        trial = chosen.trial
        given = {fold(name): _shown(value) for name, value in trial.query.for_judge.items()}
        failed = [each.check for each in trial.findings if each.grade is Grade.FAIL]
        why = ", ".join(chosen.reasons or ["picked by id"]) + f" ({', '.join(failed)})" * any(
            failed
        )
        why += "; part of the query is masked" * chosen.is_masked
        why += "; a later turn of a conversation" * chosen.is_later_turn
        comment = trial.feedback and trial.feedback.comment
        beside = without_reasoning(trial.reply.answer or ""), comment or "", why
        values: dict[str, Any] = {name: given.get(fold(name), "") for name in self.names}
        for name in {*self.needs.slices} - {*self.needs.columns}:
            values[name] = values.get(name) and slice_value(values[name])
        values |= zip(_ROLES, (chosen.id, trial.query.text, "", True), strict=True)
        values |= zip(_BESIDE, map(_shown, (*beside, f"{source}: {trial.query.id}")), strict=True)
        return {name: values[name] for name in self.names}

    def _encodable(self, text: str) -> str:
        encoding = self.settings.encoding
        return text.encode(encoding, "replace").decode(encoding)


def shape_of(audit: Audit) -> Shape:
    """Learn the shape from the hold-out's first row. Raises InputError if no row could be asked."""
    settings, needs = audit.settings.holdout, needs_of(audit.settings)
    if needs.recorded:
        raise InputError(
            f"--to: `{audit.name}` reads recorded answers, so nobody would be asked the new rows. "
            "Name an audit that has a target to ask."
        )
    first = next(read_rows(settings, wanted_names(settings.fields, needs)))
    found = Layout(first, settings.fields, needs).names
    spelt = {fold(each): each for each in first.columns}
    needed = sorted({*needs.columns, *needs.for_judge, *needs.slices} - {HISTORY, *USUAL_NAMES})
    taken = {fold(each) for each in found.values() if each}
    names = {role: found[role] or role for role in _ROLES}
    names |= {name: name for name in (*needed, *_BESIDE) if fold(name) not in taken}
    names = {key: spelt.get(fold(name), name) for key, name in names.items()}
    asked = next((q.values["query"] for q in audit.holdout if "query" in q.values), None)
    return Shape(
        settings, needs, bool(first.number), first.columns, names, bool(messages_text(asked))
    )


def _shown(text: str) -> str:
    text = printable(text.replace("\r\n", "\n").strip())
    return text if len(text) <= _MOST_CELL_CHARS else text[:_MOST_CELL_CHARS] + " [cut]"


def _steps(path: str) -> list[str | None]:
    """Split a JSONPath into its keys, with None for an item of a list."""
    if _STEP.sub("", plain := path.removeprefix("$")) or ".." in plain:
        raise InputError(
            f"can't write a value where `{path}` leads. Give the config a plainer path."
        )
    return [each[1] or each[2] for each in _STEP.finditer(plain)]


def _put(into: Any, steps: Sequence[str | None], value: Any) -> Any:
    if not steps:
        return value
    if (key := steps[0]) is None:
        return [_put(into[0] if into else None, steps[1:], value)]
    into = into or {}
    return into | {key: _put(into.get(key), steps[1:], value)}
