"""Imports a promptfoo config: tries the result as a run would, then writes all or nothing."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from auditor.errors import InputError
from auditor.holdout import Holdout
from auditor.onboarding.promptfoo.contracts import Contracts, choose_contracts
from auditor.onboarding.promptfoo.layout import config_text
from auditor.onboarding.promptfoo.marks import map_texts
from auditor.onboarding.promptfoo.notes import Note
from auditor.onboarding.promptfoo.planning import plan
from auditor.onboarding.promptfoo.rows import Rows, make_rows
from auditor.onboarding.promptfoo.suite import Suite
from auditor.onboarding.saving import from_config, load_text, require_free, save_text, without_place
from auditor.onboarding.text import Tree
from auditor.replay.audit import Audit, prepare
from auditor.settings.config import Config

_MOST_NOTES_IN_AN_ERROR = 10


@dataclass(frozen=True)
class Request:
    source: Path
    config: Path
    holdout: Path
    providers: Sequence[str] = ()
    grader: str | None = None
    must_pass: bool = False


@dataclass(frozen=True)
class Written:
    """One hold-out, and the audits that ask it."""

    path: Path
    rows: Rows
    targets: dict[str, Tree]
    contracts: Contracts


@dataclass(frozen=True)
class Imported:
    config: Path
    holdouts: list[Written]
    tests: Counter[str]
    """How many are `whole`, `partly_checked`, `unchecked`, `without_assertions` or `left_out`."""
    carried: Counter[str]
    lost: Counter[str]
    """With `carried`, the assertions of the tests that became rows, by type."""
    left_out: list[Note]
    changed: list[Note]
    to_export: dict[str, str]


def import_promptfoo(request: Request) -> Imported:
    """Write a config and its hold-outs. Raises InputError, and has then written nothing."""
    suite, folder = Suite(request.source), request.config.parent
    require_free(request.config)
    planned = plan(suite, folder, request.providers)
    holdouts, audits = [], {}
    for number, group in enumerate(planned.groups, 1):
        rows = make_rows(suite, group, folder, grader=request.grader, must_pass=request.must_pass)
        if not rows.rows:
            continue
        path = request.holdout.with_stem(request.holdout.stem + f"-{number}" * (number > 1))
        shared = _shared(rows, from_config(path, request.config))
        first = _first_audit(suite, request, rows, shared, group.targets)
        contracts = choose_contracts(first, [carried for _, carried in rows.tests])
        holdouts.append(Written(path, rows, group.targets, contracts))
        for name, target in group.targets.items():
            audits[name] = _audit(shared, target, contracts.by_rate)
    if not audits:
        raise _nothing(suite)
    text = _text(suite, audits)
    with _trying(suite, request, text) as config:
        for each in holdouts:
            _prepare_all(config, each)
    with ExitStack() as undo:
        for each in holdouts:
            undo.enter_context(_created(each.path, each.rows.text))
        save_text(request.config, text)
    counts = _counts(holdouts, planned.tests)
    notes = [*suite.left_out], [*suite.changed]
    return Imported(request.config, holdouts, *counts, *notes, suite.environment.to_export(text))


def _shared(rows: Rows, path: str) -> Tree:
    reading = rows.settings["holdout"]
    return rows.settings | {"holdout": {"path": path, **reading} if reading else path}


def _audit(shared: Tree, target: Tree, contracts: Tree) -> Tree:
    found = {"holdout": shared["holdout"], "target": target, **shared, "contracts": contracts}
    return {key: each for key, each in found.items() if each} | {"schedule": "every 1h"}


def _first_audit(
    suite: Suite, request: Request, rows: Rows, shared: Tree, targets: dict[str, Tree]
) -> Audit:
    """Read a hold-out as a run would, sliced by the first column that could slice it."""
    name, target = next(iter(targets.items()))
    sliced = {"error_rate": {"max": 0.5, "by": rows.slices[0]}} if rows.slices else {}
    text = _text(suite, {name: _audit(shared, target, sliced)})
    with _trying(suite, request, text) as config:
        return prepare(config, name, rows_json=rows.text)


def _prepare_all(config: Config, written: Written) -> None:
    """Prepare a hold-out's audits as a run would. Those that send the same columns read it once."""
    read: dict[frozenset[str], Holdout] = {}
    for name in written.targets:
        columns = frozenset(config.replayed(name).target.columns())
        audit = prepare(config, name, read.get(columns), rows_json=written.rows.text)
        read[columns] = audit.holdout


def _text(suite: Suite, audits: dict[str, Tree]) -> str:
    """Write the config. A credential that stands anywhere else too is swapped there as well."""
    written, credentials = suite.environment.written(), suite.environment.credentials()

    def hidden(text: str) -> str:
        for value, marked in credentials.items():
            text = text.replace(value, written[marked])
        return text

    def without_credentials(audit: Tree) -> Tree:
        keys = audit.keys() & {"target", "judge", "checks"}
        return audit | {key: map_texts(audit[key], hidden) for key in keys}

    return config_text({name: without_credentials(each) for name, each in audits.items()})


@contextmanager
def _trying(suite: Suite, request: Request, text: str) -> Iterator[Config]:
    """Load a config's text, to prepare its audits. No target is opened: that might run its code."""
    try:
        with suite.environment.standing_in(text):
            yield load_text(request.config, text)
    except InputError as error:
        problem = without_place(error.summary)
        raise InputError(f"{request.source}: its import would be refused: {problem}") from None


@contextmanager
def _created(path: Path, text: str) -> Iterator[None]:
    """Write a new file, and remove it again if the block fails."""
    is_ours = False
    try:
        try:
            with path.open("x", encoding="utf-8") as file:
                is_ours = True
                file.write(text)
        except OSError as error:
            is_taken = not is_ours and os.path.lexists(path)
            problem = "exists already, and is never overwritten" if is_taken else error.strerror
            raise InputError(f"{path}: {problem}. Name a new file with --holdout.") from None
        yield
    except BaseException:
        if is_ours:
            path.unlink()
        raise


def _nothing(suite: Suite) -> InputError:
    lines = []
    for what, remedy, places in [*suite.left_out][:_MOST_NOTES_IN_AN_ERROR]:
        lines.append(f"{places[0]}: {what} {remedy}")
        lines += [f"{each}: likewise." for each in places[1:_MOST_NOTES_IN_AN_ERROR]]
        if more := len(places[_MOST_NOTES_IN_AN_ERROR:]):
            lines.append(f"Likewise in {more:,} more places.")
    lines.append(
        f"{suite.root.path}: no test is left with a provider and a prompt, so nothing is written."
    )
    return InputError("\n".join(lines))


def _counts(holdouts: list[Written], found: int) -> tuple[Counter[str], Counter[str], Counter[str]]:
    """Count each test once, though several hold-outs may have it."""
    tests = {id(case): carried for each in holdouts for case, carried in each.rows.tests}
    states = Counter(
        ("partly_checked" if each.kept else "unchecked")
        if each.lost
        else ("whole" if each.kept else "without_assertions")
        for each in tests.values()
    )
    states["left_out"] = found - len(tests)
    carried = Counter(name for each in tests.values() for name in each.kept)
    return states, carried, Counter(name for each in tests.values() for name in each.lost)
