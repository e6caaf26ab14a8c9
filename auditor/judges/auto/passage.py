"""Picks the words that the model reads: its time grows with them, and its attention thins."""

import re
from collections import Counter

from auditor.judges.normalise import fold, stem, without_markup, word_set, words

_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b[A-Z][a-z]\.)\s+(?![a-z])|(?<=[。！？])|\n"
)
_DECORATION = re.compile(r"\*\*|__|`|^[ \t]*(?:#+|[-*•>])[ \t]+", re.M)
_GRAMMAR = word_set(
    """a an the and or but if of to in on at by for from with as into about than then so that this
    these those there it its is are was were be been being am do does did have has had will would
    can could may might should i you your we our us they their them he she his her my me what which
    who when where why how not no yes any all also some s"""
)
_SIDE_CLAUSE = re.compile(
    r"(?<=.{4})(?:[;:] | [-–—] | \(|,? (?:because|since|due to)\b"
    r"|, (?:which|who|with|but|so|then|as|though|although|while|mainly|from|a|an"
    r"|and (?:no|you|we|it|they|there)|subject|\w+ing|\w+ed)\b)"
)
_LEADS_UP = re.compile(
    r"^(?:if|when|once|after|before|to|for|in|on|at|as|with|while|although|according|based|however"
    r"|\w+ly|sure|here)\b[^,]*$|\b(?:is|are|was|were|includes?|follow\w+|steps|ways|options)\W*$"
    r"|[:?]$",
    re.I,
)
YES_OR_NO = re.compile(r"(?:yes|no)(?=[.,!:;]|$)", re.I)
_MOST_SIZE = 350
_MOST_SENTENCE_SIZE = 400
_MOST_QUESTION_SIZE = 200


def size(text: str) -> int:
    """Measure a text in bytes, which follow the model's tokens in any script: about 4.5 to one."""
    return len(text.encode(errors="replace"))


def terms(text: str) -> set[str]:
    """Give the stems of the words that carry a text's meaning."""
    return {stem(word) for word in words(fold(text)).split() if word not in _GRAMMAR}


def sentences(text: str) -> list[str]:
    """Split a text into sentences and lines without markup. A very long one comes in parts."""
    found = []
    for sentence in _SENTENCE_END.split(_DECORATION.sub("", without_markup(text))):
        sentence = " ".join(sentence.split())
        longest = len(sentence) * _MOST_SENTENCE_SIZE // max(size(sentence), 1)
        if any(map(str.isalnum, sentence)):
            found += re.findall(rf"\S.{{0,{longest}}}(?!\S)|\S{{1,{longest}}}", sentence)
    return found


def joined(parts: list[str]) -> str:
    """Join sentences, giving a full stop to a line that has none."""
    return " ".join(part + "." * part[-1].isalnum() for part in parts)


def paragraphs(parts: list[str]) -> list[str]:
    """Join sentences into passages short enough to be read well."""
    found: list[list[str]] = []
    for part in parts:
        if not found or sum(map(size, found[-1])) + size(part) > _MOST_SENTENCE_SIZE + 10:
            found.append([])
        found[-1].append(part)
    return list(map(joined, found))


def question(text: str) -> str:
    """Give a query's question: all of a short one, and of a long one the ends of what asks."""
    asked = " ".join(text.split())
    if size(asked) > _MOST_QUESTION_SIZE:
        parts = _SENTENCE_END.split(text.strip())
        asking = [each for each in parts if each.endswith(("?", "？"))] or parts
        asked = " ".join(asking[-1].split())
    if size(asked) > _MOST_QUESTION_SIZE:
        half = len(asked) * _MOST_QUESTION_SIZE // size(asked) // 3
        asked = f"{asked[:half].rsplit(' ', 1)[0]} ... {asked[-half:].split(' ', 1)[-1]}"
    return asked + "?" * asked[-1:].isalnum()


def main_clause(reference: list[str], asked: str) -> str | None:
    """Give a reference's first statement, without the clauses that explain or qualify it.

    Give None if that only leads up to the point, as any answer would then agree with it.
    """
    first = joined(reference[: 2 if len(reference[0].split()) == 1 else 1])
    cuts = (first[: cut.start()] + "." for cut in _SIDE_CLAUSE.finditer(first))
    for clause in (*cuts, first):
        if not _LEADS_UP.search(clause) and (
            YES_OR_NO.match(clause) or terms(clause) - terms(asked)
        ):
            return clause
    return None


def excerpt(parts: list[str], asked: str, reference: str) -> list[str]:
    """Keep an answer's opening and the sentences nearest the reference, in their order.

    A word counts for less the more sentences have it, and the question's count for half.
    """
    if sum(map(size, parts)) <= _MOST_SIZE:
        return parts
    weights = dict.fromkeys(terms(reference), 1.0) | dict.fromkeys(terms(asked), 0.5)
    shared = [terms(part) & weights.keys() for part in parts]
    spread = Counter(term for each in shared for term in each)
    worth = [sum(weights[term] / spread[term] ** 0.5 for term in sorted(each)) for each in shared]
    # Answers state their result first or last, and often in other words than the question's.
    worth[0] += max(worth)
    worth[-1] += 0.5
    kept: list[int] = []
    room = _MOST_SIZE
    for at in sorted(range(len(parts)), key=lambda at: -worth[at]):
        if len(kept) < 2 or size(parts[at]) <= room:
            kept.append(at)
            room -= size(parts[at])
    return [parts[at] for at in sorted(kept)]
