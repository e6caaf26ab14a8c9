"""Cuts a reference into the pieces that an answer must hold.

A name, or a number with its unit, is one piece and must appear unbroken. Each other word that
carries meaning is a piece too.
"""

from typing import NamedTuple

from auditor.judges.match import dates
from auditor.judges.match.mentions import COMPASS, TIERS
from auditor.judges.match.terms import Term
from auditor.judges.normalise import word_set

LINKS = word_set("of is are was were be been for in on at as with")
DIRECTED = word_set("to from by into than")
GRAMMAR = (LINKS | DIRECTED) | word_set(
    "and or it its they their them he his him she her you your we our i my this that these those "
    "there which who has have had do does did will would can being also during within about "
    "around approximately roughly circa usually typically generally mainly primarily just very "
    "nearly almost approx probably both"
)
QUALIFIERS = COMPASS | TIERS | {"new"}


class Piece(NamedTuple):
    terms: list[Term]
    link: str | None
    """The word of grammar before it: empty for punctuation, None if nothing comes between."""
    fixed: bool
    """It holds a name or a number."""

    def orders(self) -> list[list[Term]]:
        """List the orders that its terms may take: `4th season` may be `season 4`."""
        first, last = self.terms[0], self.terms[-1]
        if 2 <= len(self.terms) <= 3 and sum(map(is_number, self.terms)) == 1:
            if is_number(first) and first.word.endswith("th"):
                number = _rewritten(first, first.word.removesuffix("th"))
                return [self.terms, [*self.terms[1:], number]]
            if last.word.isdigit():
                return [self.terms, [_rewritten(last, f"{last.word}th"), *self.terms[:-1]]]
        return [self.terms]


def pieces_of(wanted: list[Term], names: frozenset[str]) -> list[Piece]:
    """Cut a reference into pieces. `names` holds its capitalised words."""
    pieces: list[Piece] = []
    links: list[Term] = []
    for at, term in enumerate(wanted, 1):
        fixed = is_number(term) or term.word in names
        # The last word of `sign in` is no mere link.
        final = at == len(wanted) and bool(pieces) and not links
        if (term.word in GRAMMAR or term.singular == "to") and not (fixed or final):
            links.append(term)
            continue
        last = pieces[-1].terms[-1] if pieces else None
        if last and last.clause == term.clause and _binds(last, links, term, names):
            held = pieces.pop()
            pieces.append(Piece([*held.terms, *links, term], held.link, held.fixed or fixed))
        else:
            apart = "" if last and last.clause != term.clause else None
            link = next((t.singular for t in links if t.singular in DIRECTED), None)
            pieces.append(Piece([term], link or (links[-1].word if links else apart), fixed))
        links = []
    return pieces


def is_number(term: Term) -> bool:
    return term.word.lstrip("-")[:1].isdigit() or dates.is_date(term.word)


def _binds(last: Term, links: list[Term], term: Term, names: frozenset[str]) -> bool:
    both_names = last.word in names and term.word in names
    if links:
        is_range = links[0].singular == "to" and is_number(last) and is_number(term)
        return is_range or (both_names and links[0].singular in ("of", "to"))
    # In a script without spaces each character is a term, so only an unbroken run means anything.
    if both_names or any(t.word.isalpha() and not t.word.isascii() for t in (last, term)):
        return True
    if dates.is_date(last.word) or dates.is_date(term.word):
        return False
    numbered = is_number(last) or is_number(term)
    return numbered or term.word in GRAMMAR or last.word in QUALIFIERS or term.word in TIERS


def _rewritten(term: Term, word: str) -> Term:
    return term._replace(word=word, singular=word, stem=word)
