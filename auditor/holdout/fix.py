"""What a fix to a hold-out says, and what comes of laying fixes over a file."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple, Self

from auditor.model import Query, Slice, Verdict

References = frozenset[tuple[int, str]]
"""A row's references, each with its turn. A row that is no conversation is its own turn 1."""


class FixKind(StrEnum):
    ACCEPT = "accept"
    FLAG = "flag"
    ADD = "add"


class FixState(StrEnum):
    APPLIED = "applied"
    IN_THE_FILE = "in the file"
    STALE = "no longer applies"
    UNDONE = "undone"


@dataclass(frozen=True, kw_only=True)
class Fix:
    """One edit of a hold-out. The names of its fields are stored, so they must not change."""

    id: int = 0
    at: float = 0
    stands: bool = True
    kind: FixKind
    row_id: str | None = None
    query: str = ""
    """Its row's text. It is blank once the live answer that it came from has been forgotten."""
    reference: str = ""
    turn: int | None = None
    is_pattern: bool = False
    """Its reference was escaped, for a judge that takes references as patterns."""

    # How an accept or a flag knows its row. A key won't do: it changes with the target's columns.
    demands: int = 0
    sent: Mapping[str, int] = field(default_factory=dict)
    filed: References = frozenset()
    """Those that the file gave the row."""
    seen: References = frozenset()
    """Those that it had with the earlier fixes."""
    namesakes: int = 0
    """How many of the file's other rows had its id, or its text if it has none."""

    judged: Verdict | None = None
    """What the judge said of the answer that was shown, unless the row is a must-pass one."""
    slices: tuple[Slice, ...] = ()

    # The rest of an added row.
    answerable: bool = True
    columns: Mapping[str, str] = field(default_factory=dict)

    origin: Mapping[str, Any] | None = None
    """The live answer that its row came from, in the store's terms."""

    @property
    def gives(self) -> References:
        """The reference that it adds to a row, if it accepts one."""
        return frozenset([(self.turn or 1, self.reference)] if self.kind is FixKind.ACCEPT else [])

    def details(self) -> dict[str, Any]:
        """Return what is stored beside its action, as JSON can hold it."""
        own = {k: v for k, v in asdict(self).items() if k not in ("id", "at", "stands")}
        return own | {"filed": sorted(self.filed), "seen": sorted(self.seen)}

    @classmethod
    def of(cls, id_: int, at: float, stands: bool, details: Mapping[str, Any]) -> Self:
        typed: dict[str, Any] = {
            "kind": FixKind(details["kind"]),
            "judged": (judged := details.get("judged")) and Verdict(judged),
            "slices": tuple(Slice(*each) for each in details.get("slices", ())),
            **{key: frozenset(map(tuple, details.get(key, ()))) for key in ("filed", "seen")},
        }
        return cls(id=id_, at=at, stands=stands, **{**details, **typed})


class FixedRow(NamedTuple):
    """A row that some fix is about, or was until it was undone."""

    filed: Query
    """As the file has it, or as it was added."""
    now: Query | None
    """None if it is flagged, or its adding was undone."""
    versions: Sequence[Query] = ()
    """All that it has been."""
    added_by: Fix | None = None


@dataclass(frozen=True)
class Overlay:
    fixes: Sequence[Fix] = ()
    """Oldest first, with those that were undone."""
    left_out: Collection[int] = ()
    """The ids of those that the audit couldn't run with."""
    states: Mapping[int, FixState] = field(default_factory=dict)
    rows: Sequence[FixedRow] = ()

    @property
    def applied(self) -> int:
        return sum(each is FixState.APPLIED for each in self.states.values())

    @cached_property
    def versions(self) -> dict[int, Query]:
        """By key, all that the fixed rows have been. A run under way may have drawn any."""
        return {each.key: each for row in self.rows for each in row.versions}
