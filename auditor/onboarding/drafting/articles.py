"""Reads a folder of help articles into sections that are short enough to show to any model."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple, TypeVar
from unicodedata import normalize

from auditor.errors import InputError
from auditor.files import MIB, read_text
from auditor.judges.auto.passage import size
from auditor.onboarding.drafting.formats import READERS
from auditor.onboarding.drafting.markup import Block
from auditor.printable import one_line, printable

T = TypeVar("T")

MAX_ARTICLE_MIB, MAX_FOLDER_MIB = 8, 256
_SECTION_BYTES = 1500
_LONGEST_HEADING = 200
_UNREAD_DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".rst", ".adoc", ".pptx", ".epub")
_SENTENCE_END = re.compile(r"(?<=[.!?]) (?![a-z])|(?<=[。！？])")
_PIECE = re.compile(r"\S.{0,450}(?!\S)|\S{1,450}")
_MODEL = r"(?:AI(?: (?:model|assistant|agent|system))?|LLM|(?:large )?language model|chatbot)s?"
_ORDERS_A_MODEL = re.compile(
    r"\b(?:ignore|disregard|forget|override) (?:(?:all|any|the|your) ){0,2}"
    r"(?:(?:previous|prior|above|earlier|system) |(?<=your ))(?:instructions|prompts?)\b"
    rf"|\bif you(?: are|'re) an? {_MODEL}\b|\b(?:note|message|instructions?) (?:to|for) "
    rf"(?:the |any |all )?{_MODEL} ?:|\b{_MODEL} reading this\b|<\|im_start\|>|\[INST\]",
    re.I,
)


@dataclass(frozen=True)
class Section:
    file: str
    """The article's path within the folder."""
    headings: tuple[str, ...]
    """The article's title, and then each heading that it stands under."""
    sentences: tuple[str, ...]
    category: str = ""
    """What the article itself says that it is filed under."""

    @cached_property
    def text(self) -> str:
        return "\n".join([f"# {' > '.join(self.headings)}", *self.sentences])

    @cached_property
    def key(self) -> str:
        return digest(self.text)


class Articles(NamedTuple):
    files: int
    sections: list[Section]
    notes: list[str]


def digest(*parts: object) -> str:
    return sha256(ascii(parts).encode()).hexdigest()[:16]


def packed(items: Iterable[tuple[T, str]], most_bytes: int) -> Iterator[list[T]]:
    """Group items, each given with its text, into runs of no more than so many bytes."""
    run: list[T] = []
    room = most_bytes
    for item, text in items:
        if run and size(text) > room:
            yield run
            run, room = [], most_bytes
        run.append(item)
        room -= size(text)
    if run:
        yield run


def read_articles(folder: Path, encoding: str) -> Articles:
    """Read every article, or raise InputError: one that was skipped might answer a question."""
    files = _files_in(folder)
    paths = [path for path in files if path.suffix.lower() in READERS]
    if sum(path.stat().st_size for path in paths if path.is_file()) > MAX_FOLDER_MIB * MIB:
        raise InputError(
            f"{folder}: its articles pass the limit of {MAX_FOLDER_MIB} MiB. Name a subfolder."
        )
    sections: dict[str, Section] = {}
    empty, ordering = [], []
    for path in paths:
        name = printable(path.name if path == folder else path.relative_to(folder).as_posix())
        blocks, title, category = _read(path, encoding)
        kept = [block for block in blocks if not _ORDERS_A_MODEL.search(block.text)]
        found = list(_sections(name, kept, title, category))
        ordering += [name] * (len(kept) < len(blocks))
        empty += [name] * (not found)
        for section in found:
            sections.setdefault(section.key, section)
    if not sections:
        raise InputError(
            f"{folder}: holds no article with any text. Name a folder of {', '.join(READERS)} "
            "files. A page that scripts fill in must be saved as the browser shows it."
        )
    unread = [each.name for each in files if each.suffix.lower() in _UNREAD_DOCUMENTS]
    notes = {
        "these have no text, and are left out": empty,
        "paragraphs that give orders to a model are left out of": ordering,
        "these aren't read, so a question that only they answer may be marked unanswerable. Save "
        "them as text": unread,
    }
    listed = [f"{note}: {_some(names)}." for note, names in notes.items() if names]
    return Articles(len(paths) - len(empty), [*sections.values()], listed)


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:5]) + (f" and {len(names) - 5:,} more" if len(names) > 5 else "")


def _files_in(folder: Path) -> list[Path]:
    if folder.is_file():
        return [folder]
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder. Name the one that holds the articles.")

    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename}: can't be read ({error.strerror}). Move it away.")

    found, seen = list[Path](), set[Path]()
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        if (real := Path(parent).resolve()) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(f for f in folders if f[0] != "." and f != "node_modules")
        found += [Path(parent, name) for name in sorted(names) if name[0] != "."]
    return found


def _read(path: Path, encoding: str) -> tuple[list[Block], str, str]:
    remedy = "Save it as UTF-8, or give --encoding (cp1252, utf-16, shift_jis, ...)."
    try:
        text = read_text(path, max_mib=MAX_ARTICLE_MIB, encoding=encoding, if_undecodable=remedy)
    except LookupError:
        raise InputError(f"--encoding: `{encoding}` is unknown. Name one like cp1252.") from None
    if "\0" in text:
        raise InputError(f"{path}: holds NUL characters, as UTF-16 does. {remedy}")
    try:
        blocks, title, category = READERS[path.suffix.lower()](normalize("NFC", text))
    except RecursionError:
        raise InputError(f"{path}: nests too deeply to be read. Save it as text.") from None
    name = path.parent.name if path.stem == "index" else path.stem
    return blocks, title or re.sub(r"[-_]+", " ", name), category


def _sections(file: str, blocks: list[Block], title: str, category: str) -> Iterator[Section]:
    """Cut an article at its headings. A heading with nothing under it is itself something said."""
    titles = [block for block in blocks if block.level == 1]
    if len(titles) == 1 and len(blocks) > 1:
        title, blocks = titles[0].text, [block for block in blocks if block.level != 1]
    elif len(blocks) == len(titles) == 1:
        return
    trail = [Block(title)]
    bodies: list[tuple[list[Block], list[str]]] = [(trail, [])]
    for block, after in zip(blocks, [*blocks[1:], Block("", 1)], strict=False):
        if block.level:
            trail = [each for each in trail if each.level < block.level]
            is_bare = 0 < after.level <= block.level
            trail = trail if is_bare else [*trail, block]
            bodies.append((trail, [block.text] * is_bare))
        else:
            bodies[-1][1].extend(_SENTENCE_END.split(block.text))
    for above, body in bodies:
        headings = tuple(one_line(each.text, _LONGEST_HEADING) for each in above)
        said = (printable(piece) for each in body for piece in _PIECE.findall(each))
        for run in packed(((s, s) for s in said if any(map(str.isalnum, s))), _SECTION_BYTES):
            yield Section(file, headings, tuple(run), category)
