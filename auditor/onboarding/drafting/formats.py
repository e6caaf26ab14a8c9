"""Turns an article's text into headings and paragraphs, by the kind of its file."""

import re
import tomllib
from collections.abc import Callable
from typing import Any

import yaml
from markdown_it import MarkdownIt

from auditor.onboarding.drafting.markup import LOWEST_HEADING, Block, Page, read_html

_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(?=[\w#\"])(.*?)\n\1[ \t]*(?:\n|\Z)", re.S)
_CATEGORY_KEYS = ("topic", "category", "categories", "section", "collection")
# What site generators act on: imports, Liquid and Hugo tags, callouts' fences and headings' ids.
_DIRECTIVE = re.compile(
    r"(^(```|~~~).*?^\2)|^import [^\n]* from ['\"][^\n]*|\{%[^\n]*?%\}|\{\{[<%][^\n]*?[>%]\}\}"
    r"|^(?::::+|!!!) ?\w*| \{#[\w-]+\}$",
    re.M | re.S,
)
_UNDERLINE = re.compile(r"[-=~*_]{3,}")
_ITEM = re.compile(r"[-*•] |\d{1,3}[.)] |[QA]: ")
_MARKED_HEADING = re.compile(r"(?:#+|Q:) (.+)")
_LONGEST_HEADING = 100
_SHORTEST_WRAPPED = 55


def _read_markdown(text: str) -> Page:
    fields: dict[str, Any] = {}
    if (found := _FRONT_MATTER.match(text)) and (parsed := _parse(*found.groups())) is not None:
        fields, text = parsed, text[found.end() :]
    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    page = read_html(markdown.render(_DIRECTIVE.sub(r"\1", text)), is_site=False)
    category = next(filter(None, (_first(fields.get(key)) for key in _CATEGORY_KEYS)), "")
    return Page(page.blocks, _first(fields.get("title")), category)


def _parse(fence: str, text: str) -> dict[str, Any] | None:
    """Parse front matter. Give None if it is ordinary text between two rules."""
    try:
        # This loader takes every value for text, so a title such as `No` stays one.
        fields = tomllib.loads(text) if fence == "+++" else yaml.load(text, yaml.BaseLoader)
    except (tomllib.TOMLDecodeError, yaml.YAMLError):
        return {} if re.match(r"\w+ ?[:=]", text) else None
    return fields if isinstance(fields, dict) else None


def _first(value: object) -> str:
    value = value[0] if isinstance(value, list) and value else value
    return " ".join(value.split()) if isinstance(value, str) else ""


def _read_plain(text: str) -> Page:
    """Read text, in which a heading is underlined, asks a question, or is the first line."""
    blocks: list[Block] = []
    lines = [" ".join(line.split()) for line in text.split("\n")]
    for before, line, after in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        if not line or _UNDERLINE.fullmatch(line):
            continue
        is_wrapped = len(before) >= _SHORTEST_WRAPPED and not before.endswith(("?", "？"))
        if marked := _MARKED_HEADING.fullmatch(line):
            blocks.append(Block(marked[1], LOWEST_HEADING if blocks else 1))
        elif is_wrapped and blocks and not blocks[-1].level and not _ITEM.match(line):
            blocks[-1] = Block(f"{blocks[-1].text} {line}")
        elif len(line) > _LONGEST_HEADING:
            blocks.append(Block(line))
        elif _UNDERLINE.fullmatch(after) or (not blocks and not after and line[-1].isalnum()):
            blocks.append(Block(line, 2 if blocks else 1))
        else:
            blocks.append(Block(line, LOWEST_HEADING * line.endswith(("?", "？"))))
    return Page(blocks if blocks[1:] else [Block(each.text) for each in blocks])


READERS: dict[str, Callable[[str], Page]] = {
    **dict.fromkeys((".md", ".markdown", ".mdx"), _read_markdown),
    **dict.fromkeys((".txt", ".text"), _read_plain),
    **dict.fromkeys((".html", ".htm", ".xhtml"), read_html),
}
