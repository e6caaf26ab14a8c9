"""Gives the verdict against one reference, asking the model as little as will settle it.

Figures decide first. Of a long reference, the answer must give the opening or its main clause, and
must not contradict the next few parts. An answer that neither says nor denies it is unsure.
"""

from collections.abc import Awaitable, Callable

from auditor.clients.entailment import Pair, Scores
from auditor.judges.auto.comparison import Comparison
from auditor.model import Result, Verdict

Scorer = Callable[[Pair], Awaitable[Scores]]

POSSIBLE, LIKELY, CLEAR, CERTAIN = 0.1, 0.5, 0.9, 0.99


async def decide(score: Scorer, comparison: Comparison) -> Result:
    """Give the verdict, with a reason that quotes the reference."""
    quoted = f'"{comparison.reference[:80]}"'
    if comparison.gives_figure:
        return Result(Verdict.CORRECT, f"gives a figure that rounds to {quoted}")
    if comparison.gives_figure is False:
        return Result(Verdict.WRONG, f"gives another figure than {quoted}")
    if (change := comparison.change) and change.swapped:
        return Result(Verdict.WRONG, f"gives {change.given} where {quoted} has {change.expected}")
    verdict, relation = await _relation(score, comparison)
    if verdict is Verdict.CORRECT and (doubt := await _doubt(score, comparison)):
        verdict, relation = Verdict.UNSURE, doubt
    return Result(verdict, f"{relation} {quoted}")


async def _relation(score: Scorer, comparison: Comparison) -> tuple[Verdict, str]:
    """Say how the answer stands to the reference's opening.

    The model seldom finds an entailment that isn't there, but often a contradiction. So that must
    be clear both ways, or certain where the two texts are too unlike to be read the other way.
    """
    whole = await score(comparison.parts[0])
    if whole.entailment > LIKELY:
        return Verdict.CORRECT, "says the same as"
    if whole.contradiction > CERTAIN and not (comparison.is_sentence and comparison.is_brief):
        return Verdict.WRONG, "contradicts"
    if comparison.is_mentioned:
        return Verdict.WRONG, "mentions, but doesn't stand by,"
    is_near = comparison.has_the_point or (whole.entailment > POSSIBLE and not comparison.off_topic)
    if not (comparison.is_sentence or is_near):
        return Verdict.WRONG, "doesn't give"
    denied = whole.contradiction > LIKELY
    if not denied and comparison.main and (await score(comparison.main)).entailment > LIKELY:
        return Verdict.CORRECT, "gives the main point of"
    if denied and comparison.change:
        return Verdict.WRONG, "contradicts"
    reverse = await score(comparison.reverse)
    if min(whole.contradiction, reverse.contradiction) > CLEAR:
        return Verdict.WRONG, "contradicts"
    if reverse.entailment > LIKELY:
        # A part of a name, such as Korea for South Korea, may name something else.
        if comparison.is_sentence and comparison.has_the_point and not denied:
            return Verdict.CORRECT, "says in short"
        if comparison.is_brief or is_near:
            return Verdict.UNSURE, "says only a part of"
    if comparison.off_topic and not is_near:
        return Verdict.WRONG, "is about something other than"
    return Verdict.UNSURE, "may contradict" if denied else "neither says nor denies"


async def _doubt(score: Scorer, comparison: Comparison) -> str | None:
    """Give a reason not to trust the model's acceptance, if there is one."""
    if comparison.is_mentioned:
        return "mentions, but may not stand by,"
    if comparison.change:
        return f"gives other figures, and not the {comparison.change.expected} of"
    if comparison.off_topic and not comparison.is_brief:
        return "shares few words with, but may agree with,"
    for part in comparison.parts[1:]:
        if (await score(part)).contradiction > LIKELY:
            return "may contradict a later part of"
    return None
