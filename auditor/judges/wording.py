"""Finds what a reference says in a sentence that words it differently.

The reference is cut into pieces. A name, or a number with its unit, is one piece and must appear
unbroken. Each other word that carries meaning is a piece too. The pieces must stand close together.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from auditor.judges import dates
from auditor.judges.mentions import COMPASS, TIERS
from auditor.judges.terms import Term


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_LINKS = _set("of is are was were be been for in on at as with")
_DIRECTED = _set("to from by into than")
GRAMMAR = (_LINKS | _DIRECTED) | _set(
    "and or it its they their them he his him she her you your we our i my this that these those "
    "there which who has have had do does did will would can being also during within about "
    "around approximately roughly circa usually typically generally mainly primarily just very"
)
# Adding or dropping one of these changes what is claimed.
_DECISIVE = _set(
    "not no yes nothing nobody off out up down before after more less least most only all some "
    "always outside above below over under against must half"
)
_QUALIFIERS = COMPASS | TIERS | {"new"}
_FURTHEST = 4
"""Words of meaning that may come between two pieces that the reference doesn't put side by side."""


class _Piece(NamedTuple):
    terms: list[Term]
    link: str | None
    """The word of grammar before it; None if it directly follows the last piece."""
    fixed: bool
    """It holds a name or a number."""


class Wording:
    """An answer's terms, indexed once for all references."""

    def __init__(self, said: Sequence[Term], asked: Iterable[Term]) -> None:
        self._said = said
        self._asked = {term.stem for term in asked}
        self._places: dict[str, list[int]] = defaultdict(list)
        for at, term in enumerate(said):
            for key in {term.stem, *dates.wider(term.word)}:
                self._places[key].append(at)

    def gives(self, wanted: list[Term], names: frozenset[str]) -> str | None:
        """The rule by which the answer gives `wanted`, whose capitalised words are `names`."""
        pieces = _pieces(wanted, names)
        if not pieces:
            return None
        found = [self._find(piece, lone=len(pieces) == 1) for piece in pieces]
        for sentence in sorted({sentence for places in found for sentence in places}):
            here = [places.get(sentence, []) for places in found]
            missing = [piece for piece, spans in zip(pieces, here, strict=True) if not spans]
            rule = self._excuse(missing, pieces) if missing else "rewords"
            if rule and any(self._agrees(span, wanted) for span in self._chains(pieces, here)):
                return rule
        return self._respaced(wanted)

    def _find(self, piece: _Piece, *, lone: bool) -> dict[int, list[range]]:
        """Where the piece stands in each sentence. One word alone may differ only in number."""
        orders = [piece.terms]
        if swapped := _ordinal_swapped(piece.terms):
            orders.append(swapped)
        found = defaultdict(list)
        for order in orders:
            for at in self._places.get(order[0].stem, ()):
                here = self._said[at : at + len(order)]
                if len(here) < len(order) or here[0].sentence != here[-1].sentence:
                    continue
                if not (lone or piece.fixed) or all(map(_gives_term, here, order)):
                    if len(order) == 1 or all(map(_gives_term, here, order)):
                        found[here[0].sentence].append(range(at, at + len(order)))
        return {sentence: spans[:20] for sentence, spans in found.items()}

    def _excuse(self, missing: list[_Piece], pieces: list[_Piece]) -> str | None:
        """The rule that lets an answer leave these pieces out."""
        if any(p.fixed or p.terms[0].singular in _DECISIVE or p.terms[1:] for p in missing):
            return None
        news = [p for p in pieces if any(t.stem not in self._asked for t in p.terms)]
        lost = sum(piece in news for piece in missing)
        if (
            not lost
            and len(pieces) <= 3
            and any(p.terms[0].singular not in _DECISIVE for p in news)
        ):
            return "gives what the query doesn't of"
        if len(news) >= 4 and len(missing) <= len(news) // 4:
            return "gives most words of"
        return None

    def _chains(self, pieces: list[_Piece], places: list[list[range]]) -> list[range]:
        """The stretches in which each piece stands near the one before it."""
        chains: dict[range, range] = {}
        previous, skipped = None, False
        for piece, spans in zip(pieces, places, strict=True):
            # A word may be left out, but not replaced by another.
            if not spans:
                chains = {s: whole for s, whole in chains.items() if not self._crowded(s, s.stop)}
                skipped = True
                continue
            if skipped:
                spans = [span for span in spans if not self._crowded(span, span.start - 1)]
            spans = [span for span in spans if not self._reversed(piece, span)]
            if previous is None:
                chains = {span: span for span in spans}
            else:
                link = "" if skipped else piece.link
                ordered = link in _DIRECTED or (previous.fixed and piece.fixed and link != "in")
                chains = {
                    span: range(min(whole.start, span.start), max(whole.stop, span.stop))
                    for span in spans
                    for last, whole in chains.items()
                    if self._near(last, span, tight=link is None, ordered=ordered)
                }
            previous, skipped = piece, False
        return list(chains.values())

    def _near(self, last: range, span: range, *, tight: bool, ordered: bool) -> bool:
        forward = span.start >= last.stop
        if not forward and (ordered or span.stop > last.start):
            return False
        start, stop = (last.stop, span.start) if forward else (span.stop, last.start)
        if stop - start > 3 * _FURTHEST:
            return False
        between = [term.word for term in self._said[start:stop]]
        meaningful = sum(word not in GRAMMAR for word in between)
        if not tight:
            return meaningful <= (1 if ordered else _FURTHEST)
        if self._said[start - 1].clause != self._said[stop].clause:
            return False
        if forward:
            return meaningful <= 1 and len(between) <= 2
        # `deposit of 100 euros` for `100 euro deposit`, but not `man bites dog` for its reverse.
        return bool(between) and _LINKS.issuperset(between)

    def _beside(self, span: range, at: int) -> Term | None:
        """The term at a place next to the span, if it is in the same clause."""
        edge = self._said[span.start if at < span.start else span.stop - 1]
        inside = 0 <= at < len(self._said) and self._said[at].clause == edge.clause
        return self._said[at] if inside else None

    def _crowded(self, span: range, at: int) -> bool:
        term = self._beside(span, at)
        return term is not None and term.word not in GRAMMAR

    def _reversed(self, piece: _Piece, span: range) -> bool:
        before = self._beside(span, span.start - 1)
        return before is not None and {piece.link, before.word} == {"to", "from"}

    def _agrees(self, span: range, wanted: list[Term]) -> bool:
        """Whether nothing in or around the stretch turns it into another claim."""
        own = {term.singular for term in wanted}
        first, last = self._said[span.start], self._said[span.stop - 1]
        around = self._said[max(span.start - 12, 0) : span.stop + 6]
        clause = [term for term in around if first.clause <= term.clause <= last.clause]
        if "not" not in own and any(term.singular == "not" for term in clause):
            return False
        before, after = self._beside(span, span.start - 1), self._beside(span, span.stop)
        added = {term.singular for term in self._said[span.start : span.stop]}
        if _is_number(first) and before:
            if _is_number(before):
                return False
            if before.word in ("than", "before", "after", "least"):
                added.add("more" if before.word == "than" else before.word)
        if after and after.word in TIERS - own or before and before.word in {"new"} - own:
            return False
        return not (added - own) & _DECISIVE

    def _respaced(self, wanted: list[Term]) -> str | None:
        """`gallbladder` for `gall bladder`, and the reverse."""
        whole = "".join(term.word for term in wanted)
        if len(whole) < 4 or len(wanted) > 4 or not whole.isalpha():
            return None
        for start, first in enumerate(self._said):
            if not whole.startswith(first.word[:3]):
                continue
            joined = ""
            for stop, term in enumerate(self._said[start : start + 4], start + 1):
                if term.clause != first.clause:
                    break
                fits = whole in (joined + term.word, joined + term.singular)
                if fits and self._agrees(range(start, stop), wanted):
                    return "respaces"
                joined += term.word
        return None


def _pieces(wanted: list[Term], names: frozenset[str]) -> list[_Piece]:
    pieces: list[_Piece] = []
    links: list[Term] = []
    for at, term in enumerate(wanted):
        fixed = _is_number(term) or term.word in names
        # The last word of `sign in` is no mere link.
        final = at == len(wanted) - 1 and bool(pieces) and not links
        if (term.word in GRAMMAR or term.singular == "to") and not (fixed or final):
            links.append(term)
            continue
        last = pieces[-1].terms[-1] if pieces else None
        if last and last.clause == term.clause and _binds(last, links, term, names):
            held = pieces.pop()
            pieces.append(_Piece([*held.terms, *links, term], held.link, held.fixed or fixed))
        else:
            apart = "" if last and last.clause != term.clause else None
            pieces.append(_Piece([term], links[-1].singular if links else apart, fixed))
        links = []
    return pieces


def _binds(last: Term, links: list[Term], term: Term, names: frozenset[str]) -> bool:
    both_names = last.word in names and term.word in names
    if links:
        is_range = links[0].singular == "to" and _is_number(last) and _is_number(term)
        return is_range or (both_names and links[0].singular in ("of", "to"))
    if both_names or not (last.word.isascii() and term.word.isascii()) and last.word not in "€£¥":
        return True
    if dates.is_date(last.word) or dates.is_date(term.word):
        return False
    numbered = _is_number(last) or _is_number(term)
    return numbered or term.word in GRAMMAR or last.word in _QUALIFIERS or term.word in TIERS


def _is_number(term: Term) -> bool:
    return term.word.lstrip("-")[:1].isdigit() or dates.is_date(term.word)


def _gives_term(said: Term, wanted: Term) -> bool:
    return said.singular == wanted.singular or wanted.word in dates.wider(said.word)


def _ordinal_swapped(piece: list[Term]) -> list[Term] | None:
    """`season 4` for `4th season`, and the reverse."""
    if len(piece) != 2 or _is_number(piece[0]) == _is_number(piece[1]):
        return None
    first, second = piece
    if _is_number(first) and first.word.endswith("th"):
        word = first.word.removesuffix("th")
        return [second, first._replace(word=word, singular=word, stem=word)]
    if second.word.isdigit():
        word = f"{second.word}th"
        return [second._replace(word=word, singular=word, stem=word), first]
    return None
