"""Cuts Markdown or plain text into sentences that can be read alone."""

import re
from collections.abc import Iterator

from auditor.judges.normalise import without_markup

_FENCE = re.compile(r"(```.*?(?:```|\Z))", re.S)
_ABBREVIATIONS = "Mr Mrs Ms Dr Prof St Jr Sr Mt Inc Ltd Co Corp vs approx incl ca bzw Nr Sra Fig"
_END = re.compile(
    r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b[ei]\.[ge]\.)"
    + "".join(rf"(?<!\b{word}\.)" for word in _ABBREVIATIONS.split())
    + r" (?![a-z])(?!(?<=\b[A-Z][a-z]\. )\d|(?<=\b[A-Z][a-z]{2}\. )\d\d?\b(?!\.))"
    r"(?!(?<=\d\. )(?:Januar|Februar|März|Mai|Ju[nl]i|Oktober|Dezember)\b)"
    r"|(?<=[.!?][\"”)]) (?=[A-Z])|(?:(?<=[a-z]{4}[.!?])|(?<= [.!?]))(?<!prox\.)(?<!incl\.) "
    r"|(?<=[。！？।؟])(?![」』”）])"
)
_BULLET = re.compile(r"(?:[-*+•] |・|\d{1,3}(?:[.)] |、))")
_INLINE_NUMBER = re.compile(r"(?<=[.:!]) {1,3}(?:\d{1,2}[.)]|[-*]) (?=[A-Z*])")
_NUMBER = re.compile(r"(?<!\S)(\d{1,2})[.)] (?=[A-Z*])")
_DECORATION = re.compile(
    r"\*\*|__|`|^(?:> ?)+|(?<!\S)\*(?=\w)|(?<=\w)\*(?!\w)|\[(?=[^\[\]]{4})|\] "
)
_HEADING = re.compile(r"#+ .*|\*\*[^*]*\*\*")
# A heading that is a sentence, or an offer, is a claim like any other.
_ASSERTS = re.compile(
    r"[#* ]*+(?:free|unlimited|guaranteed|no)\b"
    r"|[#* ]*+(?!wh|how|here|if|things|steps).{1,80}\b(?:is|are|has|have|costs|takes|will|can) \w",
    re.I,
)
_CLOSING = re.compile(r"(?:\w+ )?(?:regards|wishes|sincerely|cheers|thanks|thank you|best),?", re.I)
_SIGNATURE = re.compile(
    r"[-–— ]*[A-Z][^\s\d.!?]*,?(?: (?:[A-Z][^\s\d.!?]*|at|from|team|support)){0,6}"
)
_RULE = re.compile(r"[|:\- ]+")
_SOURCES = re.compile(r"[#* ]*(?:sources?|references?|citations?)[*: ]*", re.I)
_SOURCE = re.compile(
    r"\[\^?\d{1,3}\]:? (?:https?://|\S+\.\w{2,4}$)|sources?: [^ ]+(?: [^ .]+){0,5}$", re.I
)
_LONGEST_FRAGMENT_WORDS = 6
_LONGEST_LABEL = 200


def sentences_in(text: str) -> Iterator[str]:
    """Give a text's sentences. A block of code is one, and so is a table's row."""
    for at, part in enumerate(_FENCE.split(text)):
        if at % 2:
            code = re.sub(r"\A```(?:[\w+-]*\n)?", "", part).removesuffix("```")
            found = [" ".join(code.split())]
        else:
            found = [each for line in _in_context(_lines(part)) for each in _END.split(line)]
        yield from (each.strip() for each in found if any(map(str.isalnum, each)))


def _lines(text: str) -> Iterator[tuple[str, bool]]:
    """Give each line without its markup, and whether it is a list's item."""
    text = _INLINE_NUMBER.sub("\n- ", _without_run_on_lists(text))
    lines = [" ".join(line.split()) for line in text.splitlines() if line.strip()]
    header: list[str] = []
    in_sources = False
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        bullet = _BULLET.match(line)
        listed = bool(bullet) or line.startswith(("[", "http"))
        in_sources = bool(_SOURCES.fullmatch(line)) or (in_sources and listed)
        if in_sources or _SOURCE.match(line) or _RULE.fullmatch(line):
            continue
        if _CLOSING.fullmatch(line) and _SIGNATURE.fullmatch(following) and following == lines[-1]:
            return
        is_heading = following and _HEADING.fullmatch(line) and not _ASSERTS.match(line)
        line = _plain(line[bullet.end() if bullet else 0 :])
        line += ":" * bool(is_heading and line[-1:].isalnum())
        cells = [cell.strip() for cell in line.strip("|").split("|")]
        if len(cells) > 1 and "|" in following and _RULE.fullmatch(following):
            header = [cell[:_LONGEST_LABEL] for cell in cells]
        elif len(cells) == len(header):
            pairs = zip(header, cells, strict=True)
            yield ", ".join(f"{name}: {cell}".lstrip(": ") for name, cell in pairs), False
        elif line:
            header = []
            yield line, bool(bullet)


def _without_run_on_lists(text: str) -> str:
    """Break a line before each number that goes on counting, as in `1. Cash 2. Card`."""
    due, end = 0, 0

    def broken(found: re.Match[str]) -> str:
        nonlocal due, end
        number = int(found[1])
        is_next = number == due and text.find("\n", end, found.start()) < 0
        due, end = number + 1 if is_next or number == 1 else 0, found.end()
        return "\n- " if is_next else found[0]

    return _NUMBER.sub(broken, text)


def _plain(line: str) -> str:
    line = _DECORATION.sub(lambda mark: " " * (mark[0] == "] "), without_markup(line))
    return re.sub(r" (?=[.,;:!?](?: |$))", "", " ".join(line.lstrip("#").split()))


def _in_context(lines: Iterator[tuple[str, bool]]) -> Iterator[str]:
    """Put a list's opening before each short item, which alone would assert nothing."""
    opening, waiting = "", ""
    for line, is_item in lines:
        opens = line.endswith((":", "："))
        if opening and is_item and not opens and line.count(" ") < _LONGEST_FRAGMENT_WORDS:
            waiting = ""
            yield f"{opening} {line}"
            continue
        yield waiting
        waiting = ""
        if opens and len((found := _END.split(line))[-1]) <= _LONGEST_LABEL:
            yield from found[:-1]
            opening = waiting = found[-1]
        else:
            opening = opening if is_item else ""
            yield line
    yield waiting
