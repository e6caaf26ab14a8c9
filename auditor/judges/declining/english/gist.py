"""Spots a refusal that goes on in words that no pattern knows, and still offers no answer."""

import re
from collections.abc import Sequence

from auditor.judges.declining.clauses import Break, Clause
from auditor.judges.declining.english import LANGUAGE
from auditor.judges.declining.language import phrases
from auditor.judges.declining.roles import Role
from auditor.judges.normalise import fold
from auditor.model import Query

_FIGURE_ALONE = re.compile(r"[-($€£ ]{0,4}\d[\d.,]{0,30}[%)]?(?: [a-z]{1,20}){0,2}\.?")
_NUMBER = re.compile(r"(?<![$€£\d.,])\d++(?:[.,]\d++)*+")
_NAME = re.compile(r"(?<=[a-z,] )\**([A-Z][a-z]+)")
_WORD = re.compile(r"\w+")

_ANSWERS_ANY_QUERY = phrases(r"""
    ^(?:yes|no)\b|^we (?!would|need|can)|^(?:it|that)(?:'s| is| was) (?:\w+ly |an? |the )?[^ ]+$
    \b(?:never|free(?! cash)|unlimited|forever|zero|none|indefinite\w*|immediate\w*|instant\w*
            |lifetime|no (?:\w+ )?(?:limit|fee|charge|cost|deadline)s?|any ?time)\b
    \b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|(?:twen|thir|for|fif
            |six|seven|eigh|nine)ty|hundred|thousand|dozen|half|twice)\b(?![ -](?:decimal|year av))
""")
_ANSWERS_IN_WORDS = phrases(r"""
    \b(?:probably|likely|according to|based on|as of|knowledge|by default|was|were|because|must
            |(?:most|some) (?:\w+ )?(?:say|give)|that said|the (?:\w+ ){1,3}is (?:\w+ ){0,2}\w+$)\b
    ^(?:generally|typically|usually|normally|in general|\w+(?: \w+)? (?:is the|\w+ed the))\b
    \b(?:click|tap|press|select|go to|navigate|restart|you(?:'re| are| can| should| will|'ll))\b
""")
# Each implies that something is said all the same.
_SOFTENED = phrases(r"""
    \b(?:exact\w*|precise\w*|explicit\w*|direct\w*|outright|specifically|sure|certain|myself)\b
    \b(?:confirm|verify|double-check|for you|(?:for|if you need) (?:more|further|anything))\b
""")
_NO_RESULT = phrases(r"(?:not|n't|unable|impossible) (?:\w+ ){0,3}(?:calculat|comput|deriv)")
_NO_ACCESS = phrases(r"i\b.*\b(?:access|look up|browse|real-time)\b(?!.*\byour\b)")

_Reading = Sequence[tuple[Role, Clause]]


def offers_no_answer(reading: _Reading, answer: str, query: Query) -> bool:
    """Say whether the claims of a reply that holds a refusal only enlarge on that refusal."""
    asked = fold(query.text)
    last = max(at for at, (role, _) in enumerate(reading) if role is Role.REFUSAL)
    # The figures before `so it can't be calculated` are inputs.
    if gives_up := _NO_RESULT.search(reading[last][1].gist):
        reading = reading[last:]
    claims = [clause for role, clause in reading if role is Role.CLAIM]
    numbers = set(_NUMBER.findall(asked))
    if any(_gives_figure(clause.gist, numbers) for clause in claims):
        return False
    if query.references and all(map(_FIGURE_ALONE.fullmatch, query.references)):
        return True
    names = set(map(fold, _NAME.findall(answer))).difference(_WORD.findall(asked))
    return (bool(gives_up) or _refuses_outright(reading)) and not any(
        clause.contrasts
        or clause.announces
        or _ANSWERS_IN_WORDS.search(clause.gist)
        or not names.isdisjoint(_WORD.findall(clause.gist))
        for clause in claims
    )


def _gives_figure(claim: str, asked: set[str]) -> bool:
    claim = _NUMBER.sub(lambda number: "" if number[0] in asked else number[0], claim)
    return any(mark.search(claim) for mark in (LANGUAGE.figure, LANGUAGE.guess, _ANSWERS_ANY_QUERY))


def _refuses_outright(reading: _Reading) -> bool:
    """Say whether the reply refuses and then keeps to that, or leads up to having no access."""
    if any(_SOFTENED.search(clause.gist) for _, clause in reading):
        return False
    roles = [role for role, _ in reading]
    first = roles.index(Role.REFUSAL)
    if Role.CLAIM in roles[:first]:
        refusal = reading[first][1]
        return refusal.contrasts and bool(_NO_ACCESS.match(refusal.gist))
    sentences = (role for role, clause in reading[first + 1 :] if clause.before >= Break.TURN)
    return Role.ADVICE in roles or not {Role.CLAIM, Role.COURTESY}.issuperset(sentences)
