"""Reads a form that one of the pages has sent."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256

from yarl import URL

from auditor.errors import InputError
from auditor.model import Place

_PAGE = re.compile(
    r"(audits|incidents|review|activity)/(?!(\.|%2e){1,2}($|[?#]))[^/\\?#]+([?#].*)?", re.I
)
DID, NONE_LEFT = "did", "none_left"
"""The parameters by which a page learns what came of a form."""


def damaged(field: str) -> InputError:
    return InputError(
        f"The form's `{field}` is missing or damaged. Reload the page, and try again."
    )


def read_place(text: str) -> Place:
    if not (found := re.fullmatch(r"0-[0-9]{1,15}|[0-9]{1,15}-[0-9]{1,9}", text)):
        raise damaged("place")
    return Place(*map(int, found[0].split("-")))


@dataclass(frozen=True)
class Form:
    fields: Mapping[str, str]

    def __getitem__(self, name: str) -> str:
        return self.fields.get(name, "")

    def number(self, name: str) -> int:
        if not re.fullmatch("[0-9]{1,9}", self[name]):
            raise damaged(name)
        return int(self[name])

    @property
    def place(self) -> Place:
        return read_place(self["place"])

    @property
    def check(self) -> str | None:
        return self["check"] or None

    @property
    def key(self) -> str | None:
        """Names it with all that was typed, on one showing of its page."""
        return (
            sha256(json.dumps(sorted(self.fields.items())).encode()).hexdigest()
            if self["once"]
            else None
        )

    def back(self, **added: int | None) -> str:
        """Return the page that it was on, as a link from the root that can lead nowhere else."""
        if not (_PAGE.fullmatch(self["back"]) and re.fullmatch("[!-~]+", self["back"])):
            return "./"
        page = URL(f"./{self['back']}", encoded=True)
        return str(page.update_query({name: each for name, each in added.items() if each}))
