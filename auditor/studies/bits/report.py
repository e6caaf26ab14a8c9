"""A prequential code, as terminal text and as JSON."""

import math
from collections.abc import Mapping, Sequence

from auditor.printable import one_line
from auditor.report.data import Json
from auditor.report.printer import Printer
from auditor.stats.code_length import counting_bound, plain_bits
from auditor.studies.bits.examples import Examples
from auditor.studies.bits.prequential import Code


def _code_data(code: Code) -> Json:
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


def file_data(examples: Examples, code: Code, shuffled: Code) -> Json:
    return {
        "label": examples.label_column,
        "features": examples.feature_columns,
        "text": examples.is_text,
        **_code_data(code),
        "shuffled_bits": shuffled.total_bits,
        "shuffled_blocks": [block._asdict() for block in shuffled.blocks],
    }


def demo_data(fits: Mapping[str, tuple[Code, int]]) -> Json:
    """Give the demo's codes, each with how many labels a fully trained network gets right."""
    return {
        f"{name}_labels": {"train_accuracy": fitted / code.rows, **_code_data(code)}
        for name, (code, fitted) in fits.items()
    }


def _chance(saved_bits: float) -> str:
    """Say how rarely chance saves so many bits. It is rounded up, so that it is still a bound."""
    return f"with probability at most 2^{math.ceil((1 - saved_bits) * 10) / 10:z,.1f}"


class BitsPrinter(Printer):
    def file(self, examples: Examples, code: Code, shuffled: Code) -> None:
        finding, style = ("LEARNED", "green") if code.learned else ("NO LEARNING SHOWN", "yellow")
        headline = (
            f"{finding}: the labels take {code.total_bits:,.1f} bits, against "
            f"{code.frequency_bits:,.1f} without features."
        )
        self.wrapped(headline, "", f"bold {style}")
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
            beaten = f"Labels unrelated to the features beat it by {saved:,.1f} {_chance(saved)}."
            meaning = beaten if counting_bound(saved) < 1 else "Against it, the bound is vacuous."
            self.wrapped(
                f"The classes are uneven: their frequencies alone give {code.frequency_bits:,.1f} "
                f"bits, and the finding is judged against that. {meaning}",
                "",
            )

    def demo(self, setup: str, fits: Mapping[str, tuple[Code, int]]) -> None:
        self.wrapped(setup, "")
        self._table({f"{name} labels": code for name, (code, _) in fits.items()})
        scores = [f"{right} of {code.rows} {name} labels" for name, (code, right) in fits.items()]
        said = f"Trained on all the points, it fits {' and '.join(scores)}."
        if all(right == code.rows for code, right in fits.values()):
            said += " Both fit perfectly: only the bits tell them apart."
        self.wrapped(said, "", "bold")
        for name, (code, _) in fits.items():
            self._bound(f"{name.capitalize()} labels", code)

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
