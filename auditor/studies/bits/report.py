"""A prequential code, as terminal text and as JSON."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from auditor.printable import one_line
from auditor.report.printer import Printer
from auditor.stats.code_length import counting_bound, plain_bits
from auditor.studies.bits.examples import Examples
from auditor.studies.bits.prequential import Code


def code_data(code: Code) -> dict[str, Any]:
    return {
        "rows": code.rows,
        "classes": {str(name): rows for name, rows in code.counts.items()},
        "learned": code.learned,
        "total_bits": code.total_bits,
        "plain_bits": code.plain_bits,
        "saved_bits": code.saved_bits,
        "counting_bound": counting_bound(code.saved_bits),
        "vacuous": counting_bound(code.saved_bits) == 1,
        "frequency_bits": code.frequency_bits,
        "frequency_bound": counting_bound(code.frequency_bits - code.total_bits),
        "blocks": [block._asdict() for block in code.blocks],
    }


def file_data(examples: Examples, code: Code, shuffled: Code) -> dict[str, Any]:
    return {
        "label": examples.label_column,
        "features": examples.feature_columns,
        "text": examples.is_text,
        **code_data(code),
        "shuffled_bits": shuffled.total_bits,
        "shuffled_blocks": [block._asdict() for block in shuffled.blocks],
    }


def _chance(saved_bits: float) -> str:
    """Rounded up, so that it is still a bound."""
    return f"with probability at most 2^{math.ceil((1 - saved_bits) * 10) / 10:z,.1f}"


class BitsPrinter(Printer):
    def file(self, examples: Examples, code: Code, shuffled: Code) -> None:
        self._finding(code)
        kind = "text" if examples.is_text else "numbers"
        self.wrapped(
            f"{code.rows:,} rows; {len(code.counts):,} classes in `{examples.label_column}`; "
            f"{kind} from {one_line(', '.join(examples.feature_columns), 120)}.",
            "",
        )
        self._table({"labels": code, "shuffled": shuffled})
        self._bound("The labels", code)
        # Where classes are near even, the second bound would only repeat the first.
        if code.plain_bits - code.frequency_bits >= 1:
            saved = code.frequency_bits - code.total_bits
            self.wrapped(
                f"The classes are uneven: their frequencies alone give {code.frequency_bits:,.1f} "
                "bits, and the finding is judged against that. "
                + (
                    f"Labels unrelated to the features beat it by {saved:,.1f} {_chance(saved)}."
                    if counting_bound(saved) < 1
                    else "Against it, the bound is vacuous."
                ),
                "",
            )

    def demo(self, setup: str, codes: Mapping[str, Code], fitted: Sequence[int]) -> None:
        self.wrapped(setup, "")
        self._table(codes)
        rows = next(iter(codes.values())).rows
        fits = " and ".join(
            f"{right} of {rows} {name}" for name, right in zip(codes, fitted, strict=True)
        )
        lesson = " Both fit perfectly: only the bits tell them apart." * (min(fitted) == rows)
        self.wrapped(f"Trained on all the points, it fits {fits}.{lesson}", "", "bold")
        for name, code in codes.items():
            self._bound(name.capitalize(), code)

    def _finding(self, code: Code) -> None:
        finding, style = ("LEARNED", "green") if code.learned else ("NO LEARNING SHOWN", "yellow")
        self.wrapped(
            f"{finding}: the labels take {code.total_bits:,.1f} bits, against "
            f"{code.frequency_bits:,.1f} without features.",
            "",
            f"bold {style}",
        )

    def _table(self, codes: Mapping[str, Code]) -> None:
        def row(name: str, cells: Sequence[str], style: str = "") -> None:
            self.line(f"  {name:22}{''.join(f'{cell:>14}' for cell in cells)}".rstrip(), style)

        first = next(iter(codes.values()))
        self.line("")
        row("bits for rows", [f"{name} " for name in (*codes, "plain code")], "dim")
        for blocks in zip(*(code.blocks for code in codes.values()), strict=True):
            start, end = blocks[0].start, blocks[0].end
            cells = [f"{block.bits:,.1f}{'*' if block.failure else ' '}" for block in blocks]
            plain = plain_bits(end - start, len(first.counts))
            row(f"{start + 1:,} to {end:,}", [*cells, f"{plain:,.1f} "])
        totals = [*(code.total_bits for code in codes.values()), first.plain_bits]
        row("total", [f"{bits:,.1f} " for bits in totals], "bold")
        failures = (block.failure for code in codes.values() for block in code.blocks)
        for failure in dict.fromkeys(filter(None, failures)):
            self.wrapped(f"In the plain code, as the learner {failure}", "  * ")
        self.line("")

    def _bound(self, name: str, code: Code) -> None:
        saved = code.saved_bits
        amount = f"save {saved:,.1f} bits on" if saved >= 0 else f"cost {-saved:,.1f} bits over"
        meaning = (
            f"Uniformly random labels do that {_chance(saved)}."
            if counting_bound(saved) < 1
            else "The counting bound is vacuous."
        )
        self.wrapped(f"{name} {amount} the plain code. {meaning}", "")
