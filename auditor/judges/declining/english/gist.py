"""Spots a refusal that goes on in words that no pattern knows, and still offers no answer.

The claims must hold no guess, no yes or no, and no figure that the query lacks. That is enough if
every reference is a figure. Otherwise the refusal must not be softened, no claim may read as an
answer, and the reply must either give up on a calculation or talk of something other than the
query.
"""

import re
from collections.abc import Sequence

from auditor.judges.declining.clauses import Break, Clause
from auditor.judges.declining.english import LANGUAGE
from auditor.judges.declining.english.asides import PLACE
from auditor.judges.declining.english.words import PERSON, SOURCE
from auditor.judges.declining.language import phrases
from auditor.judges.declining.roles import Role
from auditor.judges.normalise import fold, stem, word_set
from auditor.model import Query

_FIGURE_ALONE = re.compile(r"[-($€£ ]{0,4}\d[\d.,]{0,30}[%)]?(?: [a-z]{1,20}){0,2}\.?")
_NUMBER = re.compile(r"(?<![$€£\d.,])\d++(?:[.,]\d++)*+")
_NAME = re.compile(r"(?<=[a-z,] )\**([A-Z][a-z]+)")
_WORD = re.compile(r"\w+")
_GRAMMAR = word_set(
    "what when where which who why how does did has have many much that this there the you your "
    "our its for with from and are was can will not any"
)
# A short claim, or one with a pronoun, may be about the query without using its words.
_TERSE = re.compile(r"\A(?:\S+ ){0,4}\S+\Z|\b(?:it|its|he|she|they|them)\b")

_ANSWERS_ANY_QUERY = phrases(r"""
    ^(?:yes|no)\b|^we (?!would|need|can)|^(?:it|that)(?:'s| is| was) (?:\w+ly |an? |the )?[^ ]+$
    \b(?:never|free(?! cash)|unlimited|forever|zero|nothing|indefinite\w*|immediate\w*|instant\w*
            |lifetime|no (?:\w+ )?(?:limit|fee|charge|cost|deadline)s?|any ?time)\b
    (?:not|n't) (?:be )?(?:accept|allow|offer|permit|charg|expir|pay|paid|appl|refund|support)
    \b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|(?:twen|thir|for|fif
            |six|seven|eigh|nine)ty|hundred|thousand|dozen|half|twice)\b(?![ -](?:decimal|year av))
""")
_ANSWERS_IN_WORDS = phrases(r"""
    \b(?:probably|likely|according to|based on|as of|knowledge|by default|was|were|because|must
            |(?:most|some) (?:\w+ )?(?:say|give)|that said|the (?:\w+ ){1,3}is (?:\w+ ){0,2}\w+$)\b
    ^(?:generally|typically|usually|normally|in general|\w+(?: \w+)? (?:is the|\w+ed the))\b
    \b(?:click|tap|press|select|go to|navigate|restart|you(?:'re| are| can| should))\b
""")
# Each implies that something is said all the same.
_SOFTENED = phrases(r"""
    \b(?:exact\w*|precise\w*|explicit\w*|direct\w*|outright|specifically|myself)\b
    \b(?:sure|certain)$
    \b(?:confirm|verify|double-check|(?:for|if you need) (?:more|further|anything))\b
""")
_REFERS = phrases(rf"{PLACE}|{PERSON}|\b{SOURCE}|\b(?:phon|call|contact|ask|check)ing\b|from us\b")
_NO_RESULT = phrases(r"(?:not|n't|unable|impossible) (?:\w+ ){0,3}(?:calculat|comput|deriv)")
_NO_ACCESS = phrases(r"i\b.*\b(?:access|look up|browse|real-time)\b(?!.*\byour\b)")

_Reading = Sequence[tuple[Role, Clause]]


def offers_no_answer(reading: _Reading, answer: str, query: Query) -> bool:
    """Say whether the claims of a reply that holds a refusal only enlarge on that refusal."""
    asked = fold(query.text)
    last = max(at for at, (role, _) in enumerate(reading) if role is Role.REFUSAL)
    is_soft = any(_SOFTENED.search(clause.gist) for _, clause in reading)
    # The figures before `so it can't be calculated` are inputs.
    if gives_up := _NO_RESULT.search(reading[last][1].gist) and not is_soft:
        reading = reading[last:]
    claims = [clause for role, clause in reading if role is Role.CLAIM]
    numbers = set(_NUMBER.findall(asked))
    if any(_gives_figure(clause.gist, numbers) for clause in claims):
        return False
    if query.references and all(map(_FIGURE_ALONE.fullmatch, query.references)):
        return True
    names = set(map(fold, _NAME.findall(answer))).difference(_WORD.findall(asked))
    if is_soft or any(_reads_as_answer(clause, names) for clause in claims):
        return False
    if gives_up:
        return True
    claimed = " ; ".join(clause.gist for clause in claims)
    topic = _stems(asked)
    shared = _stems(claimed) & (topic | _stems(fold(" ".join(query.references))))
    if _refuses_outright(reading):
        refused = " ".join(clause.gist for role, clause in reading if role is Role.REFUSAL)
        subjects = _stems(" ".join(word for each in claims for word in each.gist.split()[:2]))
        shared -= _stems(refused)
        return len(shared) < 2 and shared.isdisjoint(subjects)
    # Otherwise only talk of something else is beside the point.
    return len(topic) > 1 and not shared and _refuses_first(reading) and not _TERSE.search(claimed)


def _reads_as_answer(claim: Clause, names: set[str]) -> bool:
    is_marked = claim.contrasts or claim.announces or _ANSWERS_IN_WORDS.search(claim.gist)
    return bool(is_marked) or not names.isdisjoint(_WORD.findall(claim.gist))


def _stems(folded: str) -> set[str]:
    return {stem(word) for word in _WORD.findall(folded) if word[2:] and word not in _GRAMMAR}


def _refuses_first(reading: _Reading) -> bool:
    roles = [role for role, _ in reading]
    return Role.CLAIM not in roles[: roles.index(Role.REFUSAL)]


def _gives_figure(claim: str, asked: set[str]) -> bool:
    claim = _NUMBER.sub(lambda number: "" if number[0] in asked else number[0], claim)
    return any(mark.search(claim) for mark in (LANGUAGE.figure, LANGUAGE.guess, _ANSWERS_ANY_QUERY))


def _refuses_outright(reading: _Reading) -> bool:
    """Say whether the reply refuses and then keeps to that, or leads up to having no access."""
    roles = [role for role, _ in reading]
    first = roles.index(Role.REFUSAL)
    if not _refuses_first(reading):
        refusal = reading[first][1]
        return refusal.contrasts and bool(_NO_ACCESS.match(refusal.gist))
    sentences = (role for role, clause in reading[first + 1 :] if clause.before >= Break.TURN)
    return (
        Role.ADVICE in roles
        or not {Role.CLAIM, Role.COURTESY}.issuperset(sentences)
        or any(_REFERS.search(clause.gist) for _, clause in reading[first + 1 :])
    )
