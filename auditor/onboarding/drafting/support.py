"""Checks a reference against the article's own words, with rules and the local entailment model."""

import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from auditor.checks.grounded.local import check_locally
from auditor.checks.grounded.sentences import sentences_in
from auditor.clients.entailment import Pair, score
from auditor.errors import InputError
from auditor.judges.auto.language import is_foreign
from auditor.judges.auto.models import Models
from auditor.judges.auto.passage import terms
from auditor.judges.declining import Refusals
from auditor.judges.normalise import fold, stem, words
from auditor.model import Grade
from auditor.onboarding.drafting.articles import Section
from auditor.onboarding.drafting.rows import Drafted, Drop
from auditor.onboarding.drafting.wording import YES_OR_NO
from auditor.settings.judges import LocalModels

_SHARE_QUOTED = 0.8
_DENIED = 0.5
_SECTIONS_SAMPLED = 20
_LONGEST_ENDING = 2
# A date's or a version's parts count only in their order, and so do Chinese numerals.
_NUMBER_GROUP = re.compile(r"\d+(?:[/.-]\d+){2,}|[〇零一二三四五六七八九十百千万萬億亿两]+")
_REFUSALS = Refusals()


class LocalReader(Models):
    def _ways_on(self, foreign: bool, error: InputError) -> str:
        return (
            f"can't get the {'multilingual ' * foreign}model that checks each reference: {error}. "
            "Name a folder that holds it with --entailment-model."
        )


async def open_reader(folder: Path | None, sections: Sequence[Section]) -> LocalReader:
    """Have the models on disk, so that a missing one is found before anything is paid for."""
    reader = LocalReader(LocalModels(model=folder))
    sample = sections[:: len(sections) // _SECTIONS_SAMPLED + 1]
    for foreign in {bool(is_foreign(section.text)) for section in sample}:
        await reader.folder(foreign=foreign)
    return reader


def passage_for(quote: str, section: Section) -> str:
    """Give the sentences that a quote was taken from, as the article has them, or else nothing."""
    quoted, wanted = words(fold(quote)), terms(quote)
    if not quoted.strip():
        return ""
    said = [words(fold(each)) for each in section.sentences]
    if holders := [at for at, each in enumerate(said) if quoted in each]:
        return section.sentences[holders[0]]
    # Models join sentences, drop a word or mend one as they copy.
    shared = [terms(each) & wanted for each in section.sentences]
    missing, chosen = wanted - terms(" ".join(section.headings)) or wanted, list[int]()
    allowed = (1 - _SHARE_QUOTED) * len(missing)
    whole = [at for at, each in enumerate(said) if each in quoted]
    missing = missing.difference(*(shared[at] for at in whole))
    while len(missing) > allowed:
        best = max(range(len(shared)), key=lambda at: (len(shared[at] & missing), len(shared[at])))
        if len(shared[best] & missing) < 2:
            return ""
        chosen.append(best)
        missing = missing - shared[best]
    chosen = sorted({*whole, *chosen}) or [at for at, each in enumerate(shared) if each == wanted]
    return "\n".join(section.sentences[at] for at in chosen)


async def support_fault(row: Drafted, reader: Models) -> Drop | None:
    reference = row.reference or ""
    if not row.passage:
        return Drop.NO_QUOTE
    heading = row.section.headings[-1]
    # A yes agrees with the question's figures. Another answer may repeat them.
    agrees = (word := YES_OR_NO.match(fold(reference))) and word["yes"]
    claimed = [reference, row.question] if agrees else [reference]
    if not all(_figures_stand(each, row.passage, heading) for each in claimed):
        return Drop.CHANGED_FIGURE
    if not (word or _has_its_words(reference, row.passage)):
        return Drop.UNSUPPORTED
    return None if await _is_entailed(row, reference, reader) else Drop.UNSUPPORTED


def _has_its_words(reference: str, passage: str) -> bool:
    """Say whether a reference is taken from the passage, wholly or in part, and is no refusal."""
    if (said := words(fold(reference))).strip() and said in words(fold(passage)):
        return True
    known = terms(passage)
    shares = any(_is_among(term, known) for term in terms(reference))
    return shares and not _REFUSALS.declines(fold(reference))


def _is_among(term: str, known: set[str]) -> bool:
    """Allow for the endings that an English stemmer leaves, as in `Tage` and `Tagen`."""
    stems = (sorted((term, each), key=len) for each in known if each.isalpha())
    return term in known or any(
        len(short) > 2 and long.startswith(short) and len(long) - len(short) <= _LONGEST_ENDING
        for short, long in stems
    )


async def _is_entailed(row: Drafted, reference: str, reader: Models) -> bool:
    claims = [*sentences_in(reference)] or [reference]
    # The rest of the section shows whether another sentence suits the question better.
    for known in dict.fromkeys([row.passage, "\n".join(row.section.sentences)]):
        found = await check_locally(reader, row.question, claims, [known])
        if found.grade is not Grade.PASS:
            return False
    # That check passes a few words that the passage has, even if they answer something else.
    folder = await reader.folder(foreign=bool(is_foreign(row.passage, row.question)))
    scores = await score(folder, Pair(row.passage, f"{row.question} {reference.rstrip('.')}."))
    return not scores or scores.contradiction <= _DENIED


def _figures_stand(text: str, passage: str, heading: str) -> bool:
    """Say whether the passage has each figure of a text, and with no other unit."""
    if not {*_NUMBER_GROUP.findall(text)} <= {*_NUMBER_GROUP.findall(passage)}:
        return False
    known = _figures(passage)
    units = {unit for _, unit in known}
    for figure, unit in _figures(text):
        theirs = {each for other, each in known if other == figure}
        # The unit may stand apart, as in a column's name, or after the other end of a range.
        is_apart = unit not in units or "" in theirs
        is_named = is_apart and unit in terms(f"{heading} {passage}")
        if not theirs or (unit and not _is_among(unit, theirs) and not is_named):
            return False
    return True


def _figures(text: str) -> list[tuple[str, str]]:
    """List each figure, with the stem of the word that follows it if that could be a unit."""
    said = [*words(fold(text)).split(), ""]
    return [
        (word, stem(after) if terms(after) and not _has_digit(after) else "")
        for word, after in pairwise(said)
        if _has_digit(word)
    ]


def _has_digit(word: str) -> bool:
    return any(map(str.isdigit, word))
