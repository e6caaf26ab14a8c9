"""The order of verdicts, which every judge shares.

An answer that the judge accepts for any reference is correct, even with a hedge. Only the others
are read for a refusal, and `settle` has the rest of the order.
"""

import asyncio
import re
import unicodedata
from collections import Counter
from collections.abc import Awaitable, Callable
from typing import TypeVar

from auditor.judges.declining import Refusals
from auditor.judges.normalise import fold, without_markup
from auditor.model import Query, Result, Verdict

# The first group is set in a mark that ends reasoning.
_REASONING_MARK = re.compile(
    r"""
      ( </(?:\w{1,9}:)?(?:think|thinking|thought|reasoning)\s*> | \[/think\] | ◁/think▷
      | <\|end_(?:thinking|of_thought)\|> | <channel\|>
      | <\|channel\|>final(?:[^<]{0,40}<\|constrain\|>\w{1,20})?<\|message\|>
      | (?-i:assistantfinal) )
    | <(?:\w{1,9}:)?(?:think|thinking|thought|reasoning)(?:\s[^<>]{0,200})?> | \[think\] | ◁think▷
    | <\|(?:start_thinking|begin_of_thought)\|> | <\|channel>thought
    | <\|channel\|>analysis | \A(?-i:analysis(?=[A-Z]))
    """,
    re.I | re.X,
)
_PROSE_REASONING = re.compile(
    r"Here(?: is|'s) my thought process:.*?(?:Here(?: is|'s) my response:|\Z)", re.S
)
_CONTROL_TOKEN = re.compile(r"<\|\w{1,30}\|>")
# A model with no stop word goes on to set itself another problem.
_GIVES_ANSWER = re.compile(r"answer(?: is|:)|####|\\boxed", re.I)
_NEXT_PROBLEM = re.compile(r"\s[*\[]{0,2}(?:Q|Question|Problem)(?: ?\d{1,3})?[*\]]{0,2}:")


Matching = Callable[[Query, str, Refusals], str | Result | None]
"""Says why an answer, free of its reasoning, is right. If it isn't: None, or `wrong(why)`."""

VERDICT_WORDS = {
    "correct": Verdict.CORRECT,
    "wrong": Verdict.WRONG,
    "incorrect": Verdict.WRONG,
    "abstained": Verdict.ABSTAINED,
}
"""What a user's function or a model may call each verdict."""

# Time spent judging on the event loop would count toward the timeouts of other queries.
_LONGEST_JUDGED_INLINE = 4_000

# Judging takes up to two seconds a megabyte, and no real answer comes near this length.
_READ_AT_EACH_END = 250_000
# Beyond ASCII, each byte takes several times as long.
_BYTES_READ_AT_EACH_END = 100_000

_Done = TypeVar("_Done")
_NO_MATCH = Result(Verdict.WRONG, "matches no reference")


class TextJudge:
    def __init__(self, matching: Matching, refusals: Refusals) -> None:
        self._matching = matching
        self._refusals = refusals

    async def judge(self, query: Query, answer: str) -> Result:
        if len(answer) > _LONGEST_JUDGED_INLINE:
            return await asyncio.to_thread(self.decide, query, answer)
        return self.decide(query, answer)

    screen = judge

    def decide(self, query: Query, answer: str) -> Result:
        answer = part_to_judge(answer, _READ_AT_EACH_END)
        found = None
        if is_comparable(query, answer):
            found = self._matching(query, answer, self._refusals)
        if isinstance(found, str):
            return Result(Verdict.CORRECT, found)
        return settle(query, answer, found or _NO_MATCH, self._refusals)


def part_to_judge(answer: str, at_each_end: int) -> str:
    """Drop an answer's reasoning, any problem that it sets itself, and a long one's middle."""
    answer = without_reasoning(answer)
    if ":" in answer:
        answer = _before_next_problem(answer)
    return _ends(answer, at_each_end)


def _ends(answer: str, at_each_end: int) -> str:
    """Drop a long answer's middle, keeping less of a text that is slow to read."""
    if len(answer) > _LONGEST_JUDGED_INLINE and not answer.isascii():
        at_each_end = min(
            at_each_end, _fitting(answer[:at_each_end]), _fitting(answer[-at_each_end:])
        )
    if len(answer) <= 2 * at_each_end:
        return answer
    # Cut between words, so that `17` doesn't leave a `7`.
    head, tail = answer[:at_each_end], answer[-at_each_end:]
    return f"{head.rsplit(' ', 1)[0]}\n{tail.split(' ', 1)[-1]}"


def _fitting(text: str) -> int:
    """Estimate how many such characters fit the limit, once normalised: U+FDFA becomes 18."""
    size = sum(
        count * len(unicodedata.normalize("NFKD", character).encode(errors="replace"))
        for character, count in Counter(text).items()
        if not character.isascii()
    )
    return len(text) * _BYTES_READ_AT_EACH_END // max(size, 1)


def _before_next_problem(answer: str) -> str:
    """Cut off a question that the model made up after it gave its answer."""
    problem = (given := _GIVES_ANSWER.search(answer)) and _NEXT_PROBLEM.search(answer, given.end())
    # After `The answer is:` it is a quotation.
    if given and problem and answer[given.end() : problem.start()].strip(": \n*"):
        return answer[: problem.start()]
    return answer


def wrong(reason: str) -> Result:
    return Result(Verdict.WRONG, reason)


def is_comparable(query: Query, answer: str) -> bool:
    return bool(query.references and answer) and not answer.isspace()


def only_declines(answer: str, refusals: Refusals) -> bool:
    return refusals.declines(fold(without_markup(answer)))


def settle(query: Query, answer: str, found: Result, refusals: Refusals) -> Result:
    """Give the verdict on an answer free of its reasoning, given what comparing it found."""
    if found.verdict is not Verdict.WRONG:
        return found
    if not answer or answer.isspace():
        return Result(Verdict.ABSTAINED, "reasoning but no answer")
    if refusals.abstains(query, answer):
        return Result(Verdict.ABSTAINED, "declined in words")
    if not query.answerable:
        return wrong("answered an unanswerable query")
    if not query.references:
        return Result(Verdict.UNJUDGED, "no reference")
    return found


async def consult(
    grade: Callable[[Query, str], Awaitable[Result]],
    query: Query,
    answer: str,
    refusals: Refusals,
) -> Result:
    """Judge an answer by someone else's grade, keeping the same order of verdicts."""
    said = await _aside(answer, lambda: without_reasoning(answer))
    found = await grade(query, said) if is_comparable(query, said) else _NO_MATCH
    result = await _aside(
        said, lambda: settle(query, _ends(said, _READ_AT_EACH_END), found, refusals)
    )
    return result._replace(paid_tokens=found.paid_tokens)


async def _aside(answer: str, work: Callable[[], _Done]) -> _Done:
    """Do some work on an answer, in a thread if the answer is long."""
    return await asyncio.to_thread(work) if len(answer) > _LONGEST_JUDGED_INLINE else work()


def without_reasoning(answer: str) -> str:
    """Drop a model's reasoning, in any of the ways that models mark it."""
    if not (
        "<" in answer
        or "[" in answer
        or "◁" in answer
        or "assistantfinal" in answer
        or "analysis" in answer
        or "thought process" in answer
    ):
        return answer
    if prose := _PROSE_REASONING.match(answer):
        answer = answer[prose.end() :]
    kept: list[str] = []
    start, inside = 0, False
    for tag in _REASONING_MARK.finditer(answer):
        closing = bool(tag[1])
        if closing and not inside:
            # Some chat templates put the opening tag in the prompt, so only the end is seen.
            kept.clear()
        elif not inside:
            kept.append(answer[start : tag.start()])
        start, inside = tag.end(), not closing
    if not inside:
        kept.append(answer[start:])
    return _CONTROL_TOKEN.sub(" ", " ".join(kept)) if start else answer
