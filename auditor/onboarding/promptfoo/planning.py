"""Pairs a config's providers with its prompts, and gives each pair the rows of its tests."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count, product
from pathlib import Path

from auditor.errors import InputError
from auditor.holdout.rows import fold
from auditor.onboarding.promptfoo.cases import Case, CaseReader
from auditor.onboarding.promptfoo.marks import MARK, texts_in
from auditor.onboarding.promptfoo.picks import Picks, shared_picks
from auditor.onboarding.promptfoo.prompts import Prompt, read_prompts
from auditor.onboarding.promptfoo.providers import Entry, entries
from auditor.onboarding.promptfoo.sources import Node
from auditor.onboarding.promptfoo.suite import Suite
from auditor.onboarding.promptfoo.table import Table
from auditor.onboarding.promptfoo.templates import names_in
from auditor.onboarding.text import Tree

MAX_AUDITS = 200


@dataclass
class Group:
    """The audits that ask the same tests, and so share a hold-out."""

    table: Table
    picks: Picks
    targets: dict[str, Tree] = field(default_factory=dict)
    providers: list[Entry] = field(default_factory=list)


@dataclass(frozen=True)
class Plan:
    groups: list[Group]
    tests: int
    """How many the config has, with those that are left out."""


def plan(suite: Suite, folder: Path, providers: Sequence[str]) -> Plan:
    """Plan the audits of a config in `folder`. Any `providers` replace promptfoo's."""
    root, prompts = suite.root, read_prompts(suite)
    in_prompts = [name for each in prompts for name in names_in(each.template)]
    reader = CaseReader(suite, in_prompts)
    cases = reader.read()
    given = reader.default["provider"] or root["providers"] or root["targets"]
    if providers:
        given = Node([*providers], suite.sources, root.path, where="--provider")
    elif not given:
        raise InputError(f"{root.path}: it has no `providers`. Name one with --provider.")
    listed = [*entries(suite, given)]
    if len(listed) * len(prompts) > MAX_AUDITS:
        raise given.error(f"with the prompts, past the limit of {MAX_AUDITS} audits. Keep fewer")
    configs = (text for each in listed for text in texts_in(each.fields["config"].value))
    in_providers = [name for text in configs for name in names_in(text)]
    if root["prompts"] or "prompt" in in_providers or not in_providers:
        _note_unset(suite, prompts, cases)

    groups: dict[tuple[int, ...], Group] = {}
    taken: set[str] = set()
    names = _distinct(each.name or "bot" for each in listed)
    variants = _distinct(each.name or f"prompt-{n}" for n, each in enumerate(prompts, 1))
    pairs = product(zip(listed, names, strict=True), zip(prompts, variants, strict=True))
    for (entry, name), (prompt, variant) in pairs:
        if not (chosen := _chosen(cases, entry, prompt, by_provider=not providers)):
            continue
        if chosen not in groups:
            own = [cases[index] for index in chosen]
            picks = shared_picks(own) if all(each.is_http for each in listed) else Picks()
            groups[chosen] = Group(Table(suite, own, in_providers + in_prompts), picks)
        subject = "A provider" + f", with the prompt `{variant}`" * (len(prompts) > 1)
        if target := _target(suite, entry, prompt, groups[chosen], folder, subject):
            audit = _free_name(name + f"-{variant}" * (len(prompts) > 1), taken)
            groups[chosen].targets[audit] = target
            groups[chosen].providers.append(entry)

    asked = {index for chosen, group in groups.items() if group.targets for index in chosen}
    for case in (each for index, each in enumerate(cases) if asked and index not in asked):
        remedy = "Correct its `providers` or `prompts`, and import again."
        suite.left_out.add(case.node.place, "A test: no audit asks it.", remedy)
    for name in sorted(suite.templates.defaulted):
        what = f"The variable {name} isn't set, so its default is written out."
        suite.changed.add(str(root.path), what, f"Write ${{{name}}} there to read it in each run.")
    return Plan([each for each in groups.values() if each.targets], reader.lost + len(cases))


def _chosen(
    cases: list[Case], entry: Entry, prompt: Prompt, *, by_provider: bool
) -> tuple[int, ...]:
    """List the tests that a provider is asked with a prompt, by their indexes."""
    return tuple(
        index
        for index, case in enumerate(cases)
        if _allows(entry.fields["prompts"], prompt.aliases)
        and _allows(case.field("prompts"), prompt.aliases)
        and (not by_provider or _allows(case.field("providers"), entry.aliases))
    )


def _target(
    suite: Suite, entry: Entry, prompt: Prompt, group: Group, folder: Path, subject: str
) -> Tree | None:
    with suite.left_out.leaving_out("A prompt", prompt.node.place):
        for case in group.table.cases:
            prompt.render(suite.templates, case.variables)
        with suite.left_out.leaving_out(subject, entry.node.place):
            return entry.target(prompt, group.table, folder, group.picks)
    return None


def _allows(names: Node, aliases: list[str]) -> bool:
    """Say whether a filter names one of the aliases, by the whole of it or by its start."""

    def matches(name: str, alias: str) -> bool:
        return alias == name or alias.startswith(name[:-1] if name.endswith("*") else f"{name}:")

    wanted = [each.text() for each in names.items()]
    return names.value is None or any(matches(name, each) for name in wanted for each in aliases)


def _note_unset(suite: Suite, prompts: list[Prompt], cases: list[Case]) -> None:
    known = {name for case in cases for name in case.variables}
    for prompt in (each for each in prompts if cases and "{%" not in each.template):
        for name in dict.fromkeys(each for each in names_in(prompt.template) if each not in known):
            if alike := [each for each in known if fold(each) == fold(name)]:
                raise prompt.node.error(
                    f"it takes `{name[:40]}`, and the tests set `{alike[0][:40]}`. Spell them alike"
                )
            what = f"No test sets the variable `{name[:40]}`, so it is sent as blank text."
            suite.changed.add(prompt.node.place, what, "If that is a slip, correct the name.")


def _distinct(labels: Iterable[str]) -> list[str]:
    """Make a part of an audit's name of each label."""
    taken: set[str] = set()
    words = (re.sub(r"[^\w.]+", "-", MARK.sub("", each)).strip("-.")[:40] for each in labels)
    return [_free_name(each or "unnamed", taken) for each in words]


def _free_name(stem: str, taken: set[str]) -> str:
    name = next(it for n in count(1) if (it := stem + f"-{n}" * (n > 1)) not in taken)
    taken.add(name)
    return name
