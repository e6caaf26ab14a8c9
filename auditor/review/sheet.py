"""Writes and reads the CSV file in which a person marks answers."""

import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from auditor.contracts.rates import GRADE_OF
from auditor.errors import InputError
from auditor.holdout import place, read_table
from auditor.holdout.cells import cut_to_fit
from auditor.holdout.rows import Row, fold
from auditor.judges.verdict import without_reasoning
from auditor.model import Trial, Verdict
from auditor.printable import one_line, printable
from auditor.settings.template import as_text

KEY, MARK, VERDICT = "review_id", "your_verdict", "judge_verdict"

# The judge's columns come after the person's, where they are less likely to sway them.
_COLUMNS = (KEY, "id", "query", "expected", "answer", MARK, VERDICT, "judge_reason", "also_sent")
_LIVE_COLUMNS = (KEY, "id", "query", "answer", MARK, "passages", "user_comment")
# Not `yes`, `ok` or `x`: those could be about the answer, or about the judge's verdict on it.
_MARKS = {
    **dict.fromkeys(("correct", "right"), Verdict.CORRECT),
    **dict.fromkeys(("wrong", "incorrect"), Verdict.WRONG),
    **dict.fromkeys(("abstained", "declined"), Verdict.ABSTAINED),
}
_CHECK_MARKS = {
    **dict.fromkeys(("pass", "passes", "passed"), Verdict.CORRECT),
    **dict.fromkeys(("fail", "fails", "failed"), Verdict.WRONG),
}
# Also after `;`, a tab or a line feed, where a spreadsheet set to another separator starts a cell.
_FORMULA = re.compile(r"""(?:^|(?<=[;\t\n]))(?=[^\S\t\n"]*+"*+[-+=@＝＋－＠])""")


def how_to_mark(check: str | None) -> str:
    if check:
        return (
            f"In the column `{MARK}`, say whether each answer should pass `{check}`: pass or fail."
        )
    return f"In the column `{MARK}`, say what each answer is: correct, wrong or abstained."


def write_sheet(
    path: Path, cases: Mapping[str, Trial], check: str | None, *, is_live: bool
) -> None:
    """Write each trial as a row, under its review's key."""
    if is_live:
        _write(path, _LIVE_COLUMNS, (_live_cells(key, trial) for key, trial in cases.items()))
    else:
        header = [*_COLUMNS[:4], *["evidence"] * bool(check), *_COLUMNS[4:]]
        _write(path, header, (_cells(key, trial, check) for key, trial in cases.items()))


def _write(path: Path, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    try:
        # With the byte-order mark, Excel knows that it is UTF-8.
        with path.open("x", encoding="utf-8-sig", newline="") as file:
            csv.writer(file).writerows(map(_inert, row) for row in (header, *rows))
    except FileExistsError:
        raise InputError(
            f"{path}: exists, and may hold marks. Read it with --read, or name another with --out."
        ) from None


def _cells(key: str, trial: Trial, check: str | None) -> list[str]:
    query, answer, more = trial.query, trial.reply.answer, []
    others = {k: v for k, v in query.values.items() if k != "query" and v != answer}
    verdict, reason = str(trial.result.judged or trial.result.verdict), trial.result.reason
    expected = " | ".join(query.references) or "(unanswerable: any answer is wrong)"
    if check:
        found = next(each for each in trial.findings if each.check == check)
        verdict, reason = found.judged or found.grade, found.reason
        calls = (str(call) for part in query.parts for call in part.expected_tools or ())
        expected = " | ".join([*query.references, *calls])
        seen = (each.reply for each in trial.observation.parts)
        evidence = [f"{each}" for reply in seen for each in (*reply.tool_calls, *reply.context)]
        more = ["\n\n".join(evidence)]
    return [
        key,
        query.id or "",
        query.text,
        expected,
        *more,
        without_reasoning(answer or "").strip(),
        "",
        verdict,
        reason,
        "\n".join(f"{name}: {as_text(value)}" for name, value in others.items()),
    ]


def _live_cells(key: str, trial: Trial) -> list[str]:
    query, reply = trial.query, trial.reply
    answer = without_reasoning(reply.answer or "").strip()
    passages = "\n\n".join(map(str, (*reply.tool_calls, *reply.context)))
    comment = trial.feedback.comment if trial.feedback else None
    return [key, query.id or "", query.text, answer, "", passages, comment or ""]


def _inert(text: str) -> str:
    """Make a text safe for a cell. An apostrophe goes before what would start a formula."""
    return cut_to_fit(_FORMULA.sub("'", printable(text.replace("\r\n", "\n"))))


def read_marks(
    path: Path, drawn: Mapping[str, tuple[Verdict, str | None]], encoding: str
) -> tuple[dict[str, Verdict], int]:
    """Read a sheet's marks by key, and count the rows left blank."""
    marks: dict[str, tuple[Verdict, Row]] = {}
    unmarked, check = set(), None

    def refusal(row: Row, problem: str) -> InputError:
        return InputError(f"{place(path, row)}: {problem} No mark was stored.")

    # The cells that matter are ASCII, so it does no harm if the others were saved in a code page.
    for row in read_table(path, _COLUMNS, encoding=encoding, errors="replace"):
        key, word, judged = (_cell(path, row, column) for column in (KEY, MARK, VERDICT))
        if not (key or word):
            continue
        if key not in drawn:
            raise refusal(
                row,
                f"the `{KEY}` is not one that was drawn for this audit. Check the audit's name "
                "and the database, or restore that cell.",
            )
        verdict, check = drawn[key]
        if judged and judged != (was := GRADE_OF[verdict] if check else verdict):
            raise refusal(
                row,
                f"`{VERDICT}` was `{was}` and has changed. If a column was sorted alone, "
                f"undo that; if it is your mark, move it to `{MARK}`.",
            )
        if not word:
            unmarked.add(key)
            continue
        if (mark := (_CHECK_MARKS if check else _MARKS).get(word.rstrip(".!"))) is None:
            problem = f"`{one_line(word, 40)}` is not a verdict. {how_to_mark(check)}"
            raise refusal(row, f"{problem} Or leave it blank.")
        earlier, its_row = marks.setdefault(key, (mark, row))
        if earlier is not mark:
            problem = f"the same answer is marked `{earlier}` at {place(path, its_row)}. Keep one."
            raise refusal(row, problem)
    if not marks:
        raise InputError(f"{path}: no row is marked. {how_to_mark(check)}")
    return {key: mark for key, (mark, _) in marks.items()}, len(unmarked - marks.keys())


def _cell(path: Path, row: Row, column: str) -> str:
    found = [
        cell for name, cell in zip(row.columns, row.cells, strict=True) if fold(name) == column
    ]
    if len(found) > 1 or not (found or column == VERDICT):
        raise InputError(
            f"{path}: the header must have one column `{column}`, and has {len(found)}. Restore "
            "it, or if the file is UTF-16, add --encoding utf-16. No mark was stored."
        )
    return str(found[0]).strip().casefold() if found else ""
