"""The answer's final number against the reference's, by value."""

import re

from auditor.judges.declining import Refusals
from auditor.judges.number.amounts import Amount, plain
from auditor.judges.number.asked import is_as_asked
from auditor.judges.number.final_number import final_number, is_equal, marked_number, values_in
from auditor.judges.numerals import with_comma_groups
from auditor.judges.verdict import only_declines, wrong
from auditor.model import Query, Result
from auditor.settings.judges import NumberSettings

_BOUND = r"(?:^|\b(?:is|are|was|were|it's) )(?:(?:more|less|fewer|greater) than|over|under) \**"


def matching(
    settings: NumberSettings, query: Query, answer: str, refusals: Refusals
) -> str | Result | None:
    if only_declines(answer, refusals):
        return None
    text = with_comma_groups(plain(answer), query.text)
    if not (said := marked_number(text)):
        # A number in a refusing clause is the question's, not an answer to it.
        said = final_number(refusals.beside(text) or text, values_in(plain(query.text)))
    if not said:
        return wrong("gives no number")
    if said.value is None:
        return wrong(f'ends on "{said.text[:80]}", which is no single number')
    if text.count(said.text) == 1 and re.search(_BOUND + re.escape(said.text), text):
        return wrong(f"gives {said.text} only as a bound")
    references = (with_comma_groups(reference, query.text) for reference in query.references)
    wanted = [number for number in map(_wanted, references) if number]
    equal = [
        each
        for each in wanted
        if is_equal(said, each, *settings.tolerance) or is_as_asked(said, each, query.text)
    ]
    if any(not (said.unit and each.unit) or said.unit == each.unit for each in equal):
        return f"the final number is {said.text}"
    if equal:
        return wrong(f"the final number is in {said.unit}, not {equal[0].unit}")
    return wrong(f"the final number is {said.text}, not {' or '.join(n.text for n in wanted)}")


def reference_problem(settings: NumberSettings, query: Query, reference: str) -> str | None:
    if _wanted(reference):
        return None
    return (
        "the `number` judge finds no single number in the reference. "
        "Write just the number, or end the reference with `#### 18`"
    )


def _wanted(reference: str) -> Amount | None:
    """Read the reference's only or marked number. A guess among several would skew verdicts."""
    text = plain(reference)
    found = marked_number(text)
    if not found and len(values_in(text)) == 1:
        found = final_number(text, set())
    return found if found and found.value is not None else None
