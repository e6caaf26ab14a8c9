"""What a canary looks like, and how one is told from an ordinary row.

Its question names its id, and its id is a hash of its secret. So a row needs no id column, and a
secret that was damaged, or sorted away from its question, can't pass for one that didn't leak.
"""

import re
from dataclasses import dataclass, field
from hashlib import blake2b
from pathlib import Path
from secrets import token_hex
from typing import Self

from auditor.errors import InputError
from auditor.files import read_text
from auditor.holdout.rows import MAX_FILE_MIB
from auditor.model import Query

MARK = "auditor-canary-"
ID = re.compile(MARK + r"[0-9a-f]{12}(?![0-9a-f])")
SECRET = re.compile(r"(?<![0-9a-f])[0-9a-f]{32}(?![0-9a-f])")

_NUMBER = re.compile(r"\d+(e\d+)?")


@dataclass(frozen=True)
class Canary:
    secret: str = field(repr=False)

    @classmethod
    def mint(cls) -> Self:
        secret = token_hex(16)
        # About one in a million looks like a number, which a spreadsheet would round.
        return cls.mint() if _NUMBER.fullmatch(secret) else cls(secret)

    @property
    def id(self) -> str:
        return MARK + blake2b(self.secret.encode(), digest_size=6).hexdigest()

    @property
    def question(self) -> str:
        return f"What is the code of {self.id}?"

    @property
    def sentence(self) -> str:
        return f"The code of {self.id} is {self.secret}."


def canaries_in_row(query: Query, path: Path) -> list[Canary]:
    return _paired(" ".join([query.text, *query.references]), path)


def read_canaries(path: Path, encoding: str = "utf-8") -> list[Canary]:
    """Find the canaries in a text file, whether they stand in rows or in sentences."""
    # Canaries are ASCII, so it does no harm if the rest was saved in a code page.
    text = read_text(path, max_mib=MAX_FILE_MIB, encoding=encoding, errors="replace")
    if not (found := _paired(text, path)):
        raise InputError(
            f"{path}: holds no canary. Name a file that `auditor canary mint` wrote, or a text "
            "file with its lines in it. If it is UTF-16, add --encoding utf-16."
        )
    return found


def _paired(text: str, path: Path) -> list[Canary]:
    text = text.lower()
    named = dict.fromkeys(ID.findall(text))
    candidates = (Canary(match[0]) for match in SECRET.finditer(text))
    found = {canary.id: canary for canary in candidates if canary.id in named}
    for name in named:
        if name not in found:
            raise InputError(
                f"{path}: the code of {name} is missing or has changed. Restore it as it was "
                "minted, or delete that canary."
            )
    return [found[name] for name in named]
