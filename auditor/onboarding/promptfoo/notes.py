"""Records what an import leaves out or changes, with its places and what to do."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple


class UncarriedError(Exception):
    """Something has no true counterpart here. Neither sentence may quote a user's value."""

    def __init__(self, reason: str, remedy: str) -> None:
        super().__init__(reason)
        self.reason, self.remedy = reason, remedy


class Note(NamedTuple):
    what: str
    remedy: str
    places: list[str]


class Notes:
    """A list of notes, in which those that say the same share an entry."""

    def __init__(self) -> None:
        self._places: dict[tuple[str, str], dict[str, None]] = {}

    def add(self, place: str, what: str, remedy: str) -> None:
        self._places.setdefault((what, remedy), {})[place] = None

    @contextmanager
    def leaving_out(self, subject: str, place: str) -> Iterator[None]:
        """End the block with a note if its subject can't be carried over."""
        try:
            yield
        except UncarriedError as error:
            self.add(place, f"{subject}: {error.reason}.", error.remedy)

    def __iter__(self) -> Iterator[Note]:
        return (Note(*said, [*places]) for said, places in self._places.items())
