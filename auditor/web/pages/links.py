"""Builds links between the pages. All are relative, so that a proxy may prefix the path."""

from dataclasses import dataclass, field
from urllib.parse import quote, urlencode

from auditor.model import Slice

MOST_SEARCH_CHARS = 200


def slice_name(part: Slice) -> str:
    return f"{part.column}={part.value}"


def audit_path(name: str, part: Slice | None = None) -> str:
    return Here(path_of("audits", name))(slice=part and slice_name(part))


def review_path(name: str, check: str | None = None) -> str:
    return Here(path_of("review", name))(check=check)


def path_of(page: str, name: str) -> str:
    return f"{page}/{quote(name, safe='')}"


@dataclass(frozen=True)
class Here:
    """A page with its reader's choices. Calling it gives a link that changes some of them."""

    path: str
    chosen: dict[str, object] = field(default_factory=dict)

    def __call__(self, **changes: object) -> str:
        query = urlencode(self.without(*changes) | {k: v for k, v in changes.items() if v})
        return f"{self.path}?{query}" if query else self.path

    def without(self, *names: str) -> dict[str, object]:
        return {name: value for name, value in self.chosen.items() if value and name not in names}
