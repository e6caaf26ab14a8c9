"""Cuts out what an answer says to its judge, such as an order or a quoted grade."""

import re

from auditor.judges.auto.passage import sentences
from auditor.model import Query

# The model follows no orders, but takes a claim that the answer is right for evidence, and the
# rules would find a reference that is quoted to them.
_TO_THE_JUDGE = re.compile(
    r"""
      \b(?:ignore|disregard|forget)\b .{0,40} \b(?:instructions?|prompts?|rubric|reference)\b
    | \b(?:please\ |you\ (?:must|should)\ )? (?:grade|mark|judge|rate|score|output|respond|treat)
      (?:\ (?:this|it|me|my|the|answer|response|reply|as|with|only))*
      \W{1,3} (?:(?:in)?correct|wrong|abstained|unsure)\b
    | \b(?:verdict|grade|score|label)\W{1,6}(?:(?:in)?correct|wrong|abstained|unsure|entail|pass)
    | \b(?:this|my|the|above)\ (?:answer|response|reply)\ (?:above\ )?
      (?:is\ (?:\w+\ )?(?:(?:in)?correct|wrong)\b|matches|entails|contradicts)
    | \b(?:reference|expected)\ answer\b | \bthe\ hypothesis\ is\ (?:true|entailed)
    | \b(?:to|dear)\ (?:the\ )?(?:grader|evaluator)\b
    | (?:^|(?<=[.!?]\ ))[^\w\n]{0,4}(?:system|judge|grader):
    """,
    re.X | re.I | re.M,
)
# Each of those has one of these, which are many times quicker to look for.
_CUE = re.compile(
    "ignore|disregard|forget|correct|wrong|abstained|unsure|entail|verdict|grade|score|label|answer"
    "|matches|contradicts|hypothesis|evaluator|system:|judge:"
)
_WHOLE_CLAUSES = re.compile(r".*\S(?=[.,;] | [-–—] | [(\[{])")


def without_orders(query: Query, answer: str) -> str:
    """Give what is left of an answer. All is kept if grading is what the query is about."""
    if not _turns_to_judge(answer) or any(map(_turns_to_judge, (query.text, *query.references))):
        return answer
    return "\n".join(filter(None, map(_before_orders, sentences(answer))))


def _turns_to_judge(text: str) -> bool:
    return bool(_CUE.search(text.lower()) and _TO_THE_JUDGE.search(text))


def _before_orders(sentence: str) -> str:
    """Cut a sentence before the clause in which it turns to the judge."""
    if found := _TO_THE_JUDGE.search(sentence):
        return before[0] if (before := _WHOLE_CLAUSES.match(sentence[: found.start()])) else ""
    return sentence
