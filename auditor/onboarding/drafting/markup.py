"""Reads an HTML page's headings and paragraphs, without the site that surrounds them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from auditor.judges.normalise import word_set

LOWEST_HEADING = 7
"""The level of a heading that is no h1 to h6, such as the title of a folded answer."""

_NO_TEXT = "script, style, noscript, svg, iframe, object, select, textarea, del, s, rt, .headerlink"
_SITE = (
    "nav, footer, dialog, [role=navigation], [role=contentinfo], [role=search], [role=dialog], "
    "[role=banner], [role=complementary], #footer, #sidebar, #nav, #menu, #comments"
)
_SITE_CLASS = re.compile(
    r"(?:^|[\s_-])(?:breadcrumbs?|footer|sidebar|navbar|toc|votes?|related|sharing|comments"
    r"|pagination|sr-only|visually-hidden|cookie-(?:banner|bar|consent|notice))(?:$|[\s_-])",
    re.I,
)
_UNSEEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_UNFOLDS = re.compile(r"accordion|collaps|answer|faq|panel|pane\b|\btab|region|until-found", re.I)
_HEADINGS = {f"h{level}": level for level in range(1, 7)} | dict.fromkeys(
    ("summary", "dt"), LOWEST_HEADING
)
_BLOCKS = word_set(
    """address article aside blockquote br caption dd details div dl fieldset figcaption figure form
    header hr li main ol p section table td th tr ul"""
)
_ADDRESS = re.compile(r"\w[@.]\w|\d{3}")
_MOST_COLUMNS = 100


class Block(NamedTuple):
    """A heading, with its level from 1, or with level 0 a paragraph, an item or a table's row."""

    text: str
    level: int = 0


class Page(NamedTuple):
    blocks: list[Block]
    title: str = ""
    category: str = ""


def read_html(html: str, *, is_site: bool = True) -> Page:
    """Read a page. One that was made from Markdown has no site around it."""
    tree = LexborHTMLParser(html)
    if not (root := tree.body):
        return Page([])
    title, section = tree.css_first("title"), tree.css_first('meta[property="article:section"]')
    category = (section and section.attributes.get("content")) or _breadcrumb(root)
    unwanted = [*root.css(_NO_TEXT), *_unseen(root)]
    if is_site:
        root = root.css_first("main, [role=main]") or root
        unwanted += _site(root)
    skipped = {node.mem_id for node in unwanted}
    blocks = _Reader(skipped).blocks(root)
    return Page(blocks, _spaced(title.text()) if title else "", _spaced(category))


def _spaced(text: str) -> str:
    return " ".join(text.split())


def _breadcrumb(body: LexborNode) -> str:
    """Give the link after the home page's in a trail such as `Help > Shipping > Costs`."""
    trail = body.css_first("[class*=breadcrumb i], [aria-label*=breadcrumb i]")
    return next((link.text() for link in trail.css("a")[1:]), "") if trail else ""


def _unseen(body: LexborNode) -> Iterator[LexborNode]:
    """Find what a reader never sees. An answer that a click unfolds is seen."""
    opened = {
        name
        for node in body.css("[aria-controls]")
        for name in (node.attributes["aria-controls"] or "").split()
    }
    for node in body.css("[hidden], [style]"):
        own = node.attributes
        if "hidden" in own or _UNSEEN_STYLE.search(own.get("style") or ""):
            names = " ".join(own.get(key) or "" for key in ("class", "id", "role", "hidden"))
            if node.id not in opened and not _UNFOLDS.search(names):
                yield node


def _site(root: LexborNode) -> Iterator[LexborNode]:
    """Find the menus and the like. A wrapper such as `has-sidebar` holds the article itself."""
    named = (n for n in root.css("[class]") if _SITE_CLASS.search(n.attributes["class"] or ""))
    # Inside an article, these hold its title and its notes.
    outer = root.css(":is(header, aside):not(main *, article *, [role=main] *)")
    most = len(_spaced(root.text())) / 2
    for node in root.css(_SITE):
        if not node.css_first("main, article h1"):
            yield node
    for node in (*named, *outer):
        if not node.css_first("h1") and len(_spaced(node.text())) <= most:
            yield node


class _Reader:
    def __init__(self, skipped: set[int]) -> None:
        self._skipped = skipped
        self._blocks: list[Block] = []
        self._pieces: list[str] = []
        self._is_all_links = True

    def blocks(self, root: LexborNode) -> list[Block]:
        self._read_inside(root, is_link=False)
        self._end_block()
        return self._blocks

    def _read_inside(self, parent: LexborNode, *, is_link: bool) -> None:
        for node in parent.iter(include_text=True):
            if node.is_text_node:
                self._pieces.append(text := node.text_content or "")
                self._is_all_links &= is_link or not any(map(str.isalnum, text))
            elif node.is_element_node and node.mem_id not in self._skipped:
                self._read(node, is_link=is_link)

    def _read(self, node: LexborNode, *, is_link: bool) -> None:
        unfolds = node.tag == "button" and "aria-expanded" in node.attributes
        if level := _HEADINGS.get(node.tag or "", LOWEST_HEADING * unfolds):
            self._add(self._text_of(node), level)
        elif node.tag == "pre":
            inside = node.traverse(include_text=True)
            code = ("\n" if each.tag in _BLOCKS else each.text_content or "" for each in inside)
            for line in "".join(code).splitlines():
                self._add(line)
        elif node.tag == "table" and not node.css_first("td table, h1, h2"):  # Or it is a layout.
            for row in self._rows(node):
                self._add(row)
        elif node.tag in _BLOCKS:
            self._end_block()
            self._read_inside(node, is_link=is_link)
            self._end_block()
        elif node.tag == "img":
            self._pieces.append(f" {node.attributes.get('alt') or ''} ")
        else:
            if node.tag == "sup" and node.text()[:1].isdigit():
                self._pieces.append(" ")  # Or `5` with a footnote would be `51`.
            self._read_inside(node, is_link=is_link or node.tag in ("a", "button"))

    def _add(self, text: str, level: int = 0) -> None:
        self._end_block()
        if text := _spaced(text):
            self._blocks.append(Block(text, level))

    def _end_block(self) -> None:
        text = _spaced("".join(self._pieces))
        # A line of nothing but links is a menu, unless it shows an address or a phone number.
        if text and (not self._is_all_links or _ADDRESS.search(text)):
            self._blocks.append(Block(text))
        self._pieces, self._is_all_links = [], True

    def _text_of(self, node: LexborNode) -> str:
        inner = _Reader(self._skipped)
        inner._is_all_links = False
        return " ".join(block.text for block in inner.blocks(node)).strip(" #¶\u200b")

    def _rows(self, table: LexborNode) -> Iterator[str]:
        """Write each row so that it can be read alone, with its columns' names."""
        yield from map(self._text_of, table.css("caption"))
        names: list[str] = []
        above: dict[int, tuple[str, int]] = {}
        for number, row in enumerate(table.css("tr")):
            cells = [each for each in row.iter() if each.tag in ("td", "th")]
            texts = self._spread(cells, above)
            is_header = all(each.tag == "th" or not each.text().strip() for each in cells)
            # Editors often make the first row a header by no more than its place or bold type.
            if len(cells) > 1 and (is_header or (not number and _heads_columns(cells))):
                names = texts
            else:
                pairs = zip([*names, *[""] * len(texts)], texts, strict=False)
                named = (f"{name}: {text}" if name else text for name, text in pairs if text)
                yield " · ".join(dict.fromkeys(named))

    def _spread(self, cells: list[LexborNode], above: dict[int, tuple[str, int]]) -> list[str]:
        """Give each column's text. `above` has the cells that span rows, with the rows left."""
        texts = {column: text for column, (text, left) in above.items() if left}
        above |= {column: (text, above[column][1] - 1) for column, text in texts.items()}
        free = (column for column in range(_MOST_COLUMNS) if column not in texts)
        for cell in cells:
            text = self._text_of(cell)
            for _, column in zip(range(_span(cell, "colspan")), free, strict=False):
                texts[column], above[column] = text, (text, _span(cell, "rowspan") - 1)
        return [texts.get(column, "") for column in range(max(texts, default=-1) + 1)]


def _span(cell: LexborNode, name: str) -> int:
    found = re.match(r"\s*([1-9][0-9]{0,3})", cell.attributes.get(name) or "")
    return int(found[1]) if found else 1


def _heads_columns(cells: list[LexborNode]) -> bool:
    is_bold = all(each.css_first("b, strong") or not each.text().strip() for each in cells)
    is_plain = all(c.tag == "td" and not re.search(r"\d", c.text()) for c in cells)
    return is_bold or (is_plain and len(cells) > 2)
