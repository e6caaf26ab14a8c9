"""A run as Markdown, for a job's summary or a comment on a pull request."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence

from auditor.printable import printable
from auditor.replay.coverage import Coverage
from auditor.replay.run_log import WRONG_ANSWERS_SHOWN
from auditor.report.examples import answer_fields, examples_of
from auditor.report.words import (
    contract_figures,
    contract_name,
    describe_reviews,
    describe_rows,
    describe_run,
    notes,
    rate_rows,
    worst_first,
)

# An underscore inside a word is no emphasis, and a colon or a point starts nothing before a space.
_MARKUP = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\.", re.I)
# Forges look for mentions and issue numbers after rendering, so a backslash won't stop them.
_MENTION = re.compile(r"(?<=[@#!])(?=\w)")
_WORD_JOINER = "\u2060"


def markdown(coverages: Sequence[Coverage]) -> str:
    return "\n\n".join(block for coverage in coverages for block in _blocks(coverage)) + "\n"


def _blocks(coverage: Coverage) -> Iterator[str]:
    standing = coverage.standing
    state = "interrupted" if coverage.is_cut_off else standing.state
    yield f"## {_text(standing.name)}: {state.upper()}"
    yield _text(f"Run: {describe_run(coverage)}. {standing.reason}")
    if coverage.note:
        yield _text(coverage.note)
    if standing.contracts:
        yield _table(
            ("State", "Contract", "k of n", "Rate", "Interval"),
            (
                (c.state, contract_name(c.contract), *contract_figures(c))
                for c in sorted(standing.contracts, key=worst_first)
            ),
        )
    if standing.must_pass:
        yield f"{describe_rows(standing)}."
    yield _table(("Answers", "Measure", "k of n", "Rate", "Interval"), rate_rows(standing))
    if standing.reviewed:
        yield _text(describe_reviews(standing))
    yield from map(_text, notes(standing))
    if causes := coverage.log.causes.most_common():
        reasons = coverage.log.first_failures
        yield _table(("Failures", "The first"), ((f"{n:,}", str(reasons[c])) for c, n in causes))
    for title, _, trials, check in examples_of(coverage):
        rows = [answer_fields(trial, check) for trial in trials[:WRONG_ANSWERS_SHOWN]]
        names = [*dict.fromkeys(name for row in rows for name, _ in row)]
        yield f"### Some {_text(title[0].lower() + title[1:])}"
        cells = ([" / ".join(v for n, v in row if n == name) for name in names] for row in rows)
        yield _table([name.title() for name in names], cells)


def _table(header: Sequence[str], rows: Iterable[Iterable[str]]) -> str:
    lines = [header, ["---"] * len(header), *(map(_text, row) for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _text(text: str) -> str:
    """For the middle of a line or a table's cell, where nothing can start a block."""
    plain = _MENTION.sub(_WORD_JOINER, printable(" ".join(text.split())))
    return html.escape(_MARKUP.sub(r"\\\g<0>", plain), quote=False)
