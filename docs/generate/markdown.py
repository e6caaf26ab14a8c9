"""The pieces of Markdown that the reference's pages share."""

from collections.abc import Iterable, Sequence


def document(title: str, source: str, blocks: Iterable[str]) -> str:
    """Join a page's blocks under its title and a line that says what it is generated from."""
    notice = f"This page is generated from {source}. To change it, edit there and run `make docs`."
    return "\n\n".join([f"# {title}", notice, *filter(None, blocks)]) + "\n"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Lay out a table. A cell's line breaks become spaces, and its bars stay text."""

    def line(cells: Sequence[str]) -> str:
        texts = (" ".join(cell.split()).replace("|", r"\|") for cell in cells)
        return f"| {' | '.join(texts)} |"

    return "\n".join([line(header), "|" + "---|" * len(header), *map(line, rows)])


def codes(words: Iterable[object], between: str = ", ") -> str:
    """List words, each set as code."""
    return between.join(f"`{word}`" for word in words)


def listed(words: Sequence[str], last: str) -> str:
    """List words as a sentence does, with `last`, such as "or", before the final one."""
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if words[1:] else "".join(words)
