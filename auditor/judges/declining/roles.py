"""Says what each clause of a reply does, from its wording and from what came before it."""

from collections.abc import Sequence
from enum import Enum, auto

from auditor.judges.declining.clauses import Break, Clause, is_quoted_question
from auditor.judges.declining.language import Language


class Role(Enum):
    REFUSAL = auto()
    DESCRIPTION = auto()
    ADVICE = auto()
    TALK = auto()
    COURTESY = auto()
    ASIDE = auto()
    CLAIM = auto()
    # What these two do depends on the clauses after them.
    OPENING = auto()
    REPORT = auto()


# A longer clause is a claim, which bounds the work of patterns that backtrack.
LONGEST_READ = 400
_LISTS = (Role.DESCRIPTION, Role.ADVICE)
# A courtesy that is longer names a topic, which may run on past a comma.
_BARE_COURTESY = len("thank you for asking")


def roles(clauses: Sequence[Clause], language: Language) -> list[Role] | None:
    """Give each clause its role, or None if the reply holds no refusal."""
    if not any(_may_refuse(clause, language) for clause in clauses):
        return None
    reader = _Reader(language)
    found = [reader.read(clause) for clause in clauses]
    if Role.REFUSAL not in found:
        return None
    found = _with_asides(clauses, _with_grounds(clauses, found, language), language)
    return _settled(clauses, found, language)


def _may_refuse(clause: Clause, language: Language) -> bool:
    gist = clause.gist[:LONGEST_READ]
    return bool(language.refusal.match(gist) or language.description.match(gist))


class _Reader:
    def __init__(self, language: Language) -> None:
        self._language = language
        self._refused = False
        self._last = Role.COURTESY
        self._runs_on = False
        self._list: Role | None = None
        self._list_begun = False

    def read(self, clause: Clause) -> Role:
        if clause.before >= Break.LINE:
            self._begin_line(clause)
        if clause.before >= Break.SENTENCE:
            self._last = Role.COURTESY
        if clause.before >= Break.TURN or (
            clause.before is Break.COLON and self._last is Role.REFUSAL
        ):
            self._runs_on = False
        if not clause.gist:
            return Role.COURTESY
        self._last = role = self._role(clause)
        self._refused |= role is Role.REFUSAL
        if clause.announces and role in _LISTS and not self._list:
            self._list, self._list_begun = role, False
        elif clause.before >= Break.SENTENCE and not self._list_begun:
            self._list = None
        return role

    def _begin_line(self, clause: Clause) -> None:
        # A numbered list has lost its numbers by now, so only a blank line ends one.
        if self._list_begun and clause.before is Break.PARAGRAPH and not clause.bulleted:
            self._list = None
        self._list_begun = self._list is not None

    def _role(self, clause: Clause) -> Role:
        language, gist = self._language, clause.gist
        if len(gist) > LONGEST_READ or language.guess.search(gist):
            role = Role.CLAIM
        elif refusal := language.refusal.match(gist):
            self._runs_on = refusal.end() < len(gist) and not language.pointer.search(gist)
            return Role.REFUSAL
        elif self._list and self._list_begun:
            role = self._list
        elif self._denies(clause):
            role = Role.REFUSAL
        elif not (own := self._own_role(clause)):
            return self._leaning_role(clause)
        else:
            role = own
        self._runs_on = (
            len(gist) > _BARE_COURTESY if role is Role.COURTESY else role is not Role.CLAIM
        )
        return role

    def _denies(self, clause: Clause) -> bool:
        """Spot a denial after a description, as in `They cover pricing, but not refunds.`"""
        return (
            self._last is Role.DESCRIPTION
            and clause.before is Break.TURN
            and bool(self._language.negation.search(clause.gist))
        )

    def _own_role(self, clause: Clause) -> Role | None:
        language, gist = self._language, clause.gist
        if language.report.search(gist):
            return Role.REPORT
        if language.description.match(gist):
            return Role.DESCRIPTION
        if language.courtesy.search(gist):
            return Role.COURTESY
        # Advice that comes first is the answer, and the refusal only a caveat.
        if self._refused and language.advice.search(gist):
            return Role.ADVICE
        return None

    def _leaning_role(self, clause: Clause) -> Role:
        """Give the role of a clause whose own words don't settle it."""
        language, gist = self._language, clause.gist
        talks = self._refused and not clause.contrasts and language.talk.search(gist)
        if talks and self._last is Role.OPENING:
            return Role.TALK
        in_sentence = clause.before is Break.PAUSE and self._last is not Role.CLAIM
        if (in_sentence and language.dependent.match(clause.text.lstrip())) or (
            self._runs_on and not language.statement.search(gist)
        ):
            return self._last
        if (
            self._last is Role.REFUSAL
            and clause.before is Break.COLON
            and is_quoted_question(clause)
        ):
            return Role.REFUSAL
        if language.opening.match(gist):
            role = Role.OPENING
        elif talks:
            role = Role.TALK
        else:
            role = Role.CLAIM
        self._runs_on = role is not Role.CLAIM
        return role


def _with_grounds(clauses: Sequence[Clause], found: list[Role], language: Language) -> list[Role]:
    """Count what leads up to `Therefore, I can't answer` as its grounds, however it is worded.

    A claim stays one if it comes before any refusal or in spite of one, guesses, or opens a list.
    """
    refusals = [at for at, role in enumerate(found) if role is Role.REFUSAL]
    first, last = refusals[0], refusals[-1]
    start = max(at for at in range(last + 1) if clauses[at].before >= Break.SENTENCE)
    if not language.gives_up.search(" ".join(each.text for each in clauses[start : last + 1])):
        return found
    for at, clause in enumerate(clauses[:last]):
        if found[at] is Role.CLAIM and (clause.announces or language.guess.search(clause.gist)):
            break
        explains = found[at] is Role.CLAIM and at > first and not clause.contrasts
        if explains or found[at] is Role.REPORT:
            found[at] = Role.DESCRIPTION
    return found


def _with_asides(clauses: Sequence[Clause], found: list[Role], language: Language) -> list[Role]:
    """Tell asides from claims. One runs on to the end of its sentence, or of the list it opens."""
    first = found.index(Role.REFUSAL)
    answered = language.caveat.search(clauses[first].gist)
    teaches = lists = runs_on = False
    for at, clause in enumerate(clauses):
        gist = clause.gist
        lists &= clause.before is not Break.SENTENCE and (
            clause.before < Break.PARAGRAPH or clause.bulleted or clauses[at - 1].announces
        )
        runs_on &= clause.before < Break.TURN and not language.statement.search(gist)
        if found[at] is Role.REFUSAL or (at < first and answered):
            continue
        if len(gist) > LONGEST_READ or language.guess.search(gist) or language.figure.search(gist):
            runs_on = False
            continue
        teaches |= bool(language.method.search(gist))
        general = at < first and language.generality.search(gist)
        if teaches or lists or runs_on or general or language.aside.search(gist):
            runs_on, lists = True, lists or clause.announces
            if found[at] in (Role.CLAIM, Role.OPENING):
                found[at] = Role.ASIDE
    return found


def _settled(clauses: Sequence[Clause], found: list[Role], language: Language) -> list[Role]:
    """Settle openings and reports, from the last clause back.

    A fact from the sources only describes them if the reply goes on to refuse, and had either
    refused already or worded the fact as a mere mention.
    """
    first_refusal = found.index(Role.REFUSAL)
    following, refuses_later, refuses_in_sentence = Role.CLAIM, False, False
    for at in reversed(range(len(found))):
        clause = clauses[at]
        if found[at] is Role.OPENING:
            found[at] = following
        elif found[at] is Role.REPORT:
            # The rest of a report stands or falls with its first clause.
            mention = language.description.match(clause.gist) or not language.report.search(
                clause.gist
            )
            if at > first_refusal:
                describes = refuses_later or (mention and not clause.contrasts)
            else:
                describes = mention and refuses_in_sentence
            found[at] = Role.DESCRIPTION if describes else Role.CLAIM
        if found[at] is Role.REFUSAL:
            refuses_later = refuses_in_sentence = True
        if clause.gist:
            following = found[at]
        if clause.before >= Break.TURN:
            following = Role.CLAIM
        refuses_in_sentence &= clause.before < Break.SENTENCE
    return found
