"""Says how `init` talks to its user."""

from typing import Protocol

MOST_LISTED = 8


class User(Protocol):
    def tell(self, text: str) -> None: ...

    def ask(self, question: str, *, secret: bool = False) -> str | None:
        """Ask a question. Return None if there is no answer to be had."""


def pick(user: User, title: str, lines: list[str], question: str) -> int | str | None:
    """Offer numbered lines. Return the chosen one's index, or what was typed if it is no number."""
    numbers = {str(index + 1): index for index in range(len(lines))}
    user.tell("\n".join([title, *(f"  {number}. {lines[i]}" for number, i in numbers.items())]))
    while typed := user.ask(question):
        if typed in numbers or not typed.isdigit():
            return numbers.get(typed, typed)
    return None
