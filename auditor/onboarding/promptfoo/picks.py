"""Finds the fields that all tests pick from a service's reply, which the target can then read."""

from collections.abc import Sequence
from typing import NamedTuple

from auditor.onboarding.promptfoo.cases import Case
from auditor.onboarding.promptfoo.scripts import passages_path, path_of, steps_of


class Picks(NamedTuple):
    """Each is a JSONPath without its `$`, into what the provider gives, or else blank."""

    answer: str = ""
    context: str = ""


def shared_picks(cases: Sequence[Case]) -> Picks:
    answers = {path_of(steps_of(case.transform) or []) for case in cases}
    assertions = (each for case in cases for each in case.assertions if type(each.value) is dict)
    scripts = {each["contextTransform"].text() for each in assertions} - {""}
    contexts = {passages_path(each) or "" for each in scripts}
    return Picks(*(each.pop() if len(each) == 1 else "" for each in (answers, contexts)))
