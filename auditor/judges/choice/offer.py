"""The options that a query offers, and which of them its reference names."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from string import ascii_uppercase
from typing import Any, NamedTuple

from auditor.judges.normalise import fold
from auditor.model import Query
from auditor.settings.judges import ChoiceSettings
from auditor.settings.template import as_text

_LISTED = re.compile(r"(?<!\S)(?:[(\[]([A-Za-z])[)\]][.:]?|([A-Za-z])[).:])[ \t]+(?=\S)")
_LETTER = re.compile(r"[(\[]?([A-Za-z])[)\]]?\.?")
_INITIALS = {"Y": "yes", "N": "no", "T": "true", "F": "false"}
_USUAL_LAST_LETTER = "J"


class Option(NamedTuple):
    letter: str | None
    label: str | None

    def __str__(self) -> str:
        both = f"{self.letter} ({self.label})"
        return (both if self.letter and self.label else self.letter or self.label or "")[:80]


def offer(settings: ChoiceSettings, query: Query) -> list[Option]:
    listed = _listed_in(query.text)
    cells = [query.for_judge.get(column) for column in settings.column]
    if len(cells) == 1 and isinstance(cells[0], Mapping):
        return [Option(_letter(key), as_text(label)) for key, label in cells[0].items()]
    labels = _labels(cells, settings.separator) if cells else settings.choices
    if not (cells or labels):
        if listed and all(named(settings, listed, each) for each in query.references):
            return listed
        return _implied(settings.references or query.references)
    if listed and all(_named(listed, label) for label in labels):
        return listed
    own = [_option(label) for label in labels]
    by_position = settings.numbered_from is not None or not _named(own, query.references[0])
    if by_position or (cells and not any(option.letter for option in own)):
        return _lettered(labels)
    return own


def named(settings: ChoiceSettings, options: Sequence[Option], reference: str) -> Option | None:
    if settings.numbered_from is None:
        return _named(options, reference)
    by_number = {str(n): option for n, option in enumerate(options, settings.numbered_from)}
    return by_number.get(reference.strip())


def _named(options: Sequence[Option], text: str) -> Option | None:
    letter, label = _option(text)
    for option in options:
        if letter and option.letter == letter:
            return option
    keys = {_key(text), _key(label or text)}
    return next((each for each in options if each.label and _key(each.label) in keys), None)


@lru_cache(maxsize=4096)
def _key(label: str) -> str:
    return " ".join(fold(label).replace("_", " ").split()).rstrip(".")


def _letter(text: str) -> str | None:
    found = _LETTER.fullmatch(text.strip())
    return found[1].upper() if found else None


def _option(text: str) -> Option:
    """Read an option from `C`, `(c)`, `C) Paris` or `Paris`. `E. coli` is a label."""
    text = text.strip()
    if letter := _letter(text):
        return Option(letter, None)
    if (found := _LISTED.match(text)) and not re.match(r".\. [a-z]", text):
        return Option((found[1] or found[2]).upper(), text[found.end() :])
    return Option(None, text)


def _lettered(labels: Sequence[str]) -> list[Option]:
    letters = dict(enumerate(ascii_uppercase))
    return [Option(letters.get(n), label) for n, label in enumerate(labels)]


def _labels(cells: list[Any], separator: str) -> list[str]:
    if len(cells) == 1 and isinstance(cell := cells[0], str):
        cells = cell.split(separator)
        if cell.lstrip().startswith("["):
            with suppress(ValueError, RecursionError):
                cells = json.loads(cell)
    elif len(cells) == 1 and isinstance(cells[0], list | tuple):
        cells = list(cells[0])
    return [label for cell in cells if cell is not None and (label := as_text(cell).strip())]


def _listed_in(text: str) -> list[Option]:
    """Find the last list that runs `A) ... B) ...`, as earlier ones may be worked examples."""
    run: list[re.Match[str]] = []
    last = run
    for found in _LISTED.finditer(text):
        position = ascii_uppercase.index((found[1] or found[2]).upper())
        if position == 0:
            run = [found]
        elif position == len(run):
            run.append(found)
            last = run
    ends = [found.start() for found in last[1:]] + [len(text)]
    labels = [text[found.end() : end] for found, end in zip(last, ends, strict=False)]
    return _lettered([re.sub(r"[,;]? or$|[,;?]$", "", s.split("\n")[0].strip()) for s in labels])


@lru_cache(maxsize=16)
def _implied(references: tuple[str, ...]) -> list[Option]:
    """Make options of the hold-out's own references, when there is nothing else to go on."""
    options = list({_key(text): _option(text) for text in references}.values())
    if any(option.label for option in options):
        for pair in (("yes", "no"), ("true", "false")):
            if any(_named(options, word) for word in pair):
                options += [Option(None, word) for word in pair if not _named(options, word)]
        return options
    letters = {option.letter or "" for option in options}
    for initials in ("YN", "TF"):
        if letters <= set(initials) and letters != {"F"}:
            return [Option(letter, _INITIALS[letter]) for letter in initials]
    last = max(_USUAL_LAST_LETTER, *letters)
    return [Option(letter, None) for letter in ascii_uppercase if letter <= last]
