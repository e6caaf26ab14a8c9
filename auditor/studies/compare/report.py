"""A comparison, as text and as JSON."""

from rich.text import Text

from auditor.contracts.rates import MUST_PASS_RATE, rate_of
from auditor.printable import one_line, printable, timestamp
from auditor.report.data import Json
from auditor.stats.percent import percent, setting_percent
from auditor.studies.compare.comparison import Comparison, Decision
from auditor.studies.compare.flips import (
    Answers,
    FlipPrinter,
    flips_data,
    p_text,
    point_range,
    points,
    query_data,
    trial_data,
)
from auditor.studies.compare.pairing import Difference
from auditor.studies.compare.sides import Side

_COLOURS = {Decision.WORSE: "red", Decision.UNDECIDED: "yellow", Decision.BLIND: "magenta"}


def comparison_data(comparison: Comparison, said: Answers) -> Json:
    state, decided_by, reason = comparison.decision
    return {
        "state": state,
        "reason": reason,
        "rate": comparison.rate,
        "decided_by": MUST_PASS_RATE if comparison.is_decided_by_rows else decided_by,
        "level": comparison.level,
        "margin": comparison.margin,
        **difference_data(comparison.rates[comparison.rate]),
        "a": side_data(comparison.a),
        "b": side_data(comparison.b),
        **left_out_data(comparison),
        "rates": {rate: difference_data(found) for rate, found in comparison.rates.items()},
        **comparison.costs.data(),
        "must_pass_failures": [
            query_data(s.query) | trial_data(s, said) for s in comparison.broken_rows
        ],
        "notes": _notes(comparison),
        "flipped": flips_data(comparison.rates[decided_by], said, ("a", "b")),
    }


def left_out_data(comparison: Comparison) -> Json:
    pairing, failures = comparison.pairing, comparison.failures
    return {
        "unpaired": {"a": pairing.only_a, "b": len(pairing.only_b)},
        "unsure": {
            **dict(zip(("pairs", "a", "b"), comparison.unsure, strict=True)),
            "from_correct": len(comparison.doubts.worse),
            "to_correct": len(comparison.doubts.better),
        },
        "dropped": {
            "failed": comparison.dropped,
            "failed_in_a": failures.k_a,
            "failed_in_b": failures.k_b,
            "not_counted": _not_counted(comparison),
            "same_trial": pairing.same_trial,
        },
    }


def difference_data(found: Difference) -> Json:
    return {
        "pairs": found.pairs,
        "rate_a": found.k_a / found.pairs if found.pairs else None,
        "rate_b": found.k_b / found.pairs if found.pairs else None,
        "difference": found.value,
        "interval": found.interval,
        "p_value": found.p_value,
        "worse": len(found.worse),
        "better": len(found.better),
    }


def side_data(side: Side) -> Json:
    return {
        "audit": side.audit,
        "run": side.run_id,
        "kind": side.run and side.run.kind,
        "setup": side.fingerprint,
        "version": _versions(side) or None,
        "queries": len(side.trials),
    }


def _not_counted(comparison: Comparison) -> int:
    counted = comparison.rates[comparison.rate].pairs
    return len(comparison.pairing.pairs) - counted - comparison.dropped - comparison.unsure[0]


def _notes(comparison: Comparison) -> list[str]:
    notes = list(dict.fromkeys(side.note for side in (comparison.a, comparison.b) if side.note))
    state, rate, _ = comparison.decision
    found = comparison.rates[rate]
    if untested := comparison.untested:
        notes.append(f"B was not held to {' or '.join(untested)}, which it might fail.")
    if found.interval and (found.interval[0] > 0 or found.interval[1] < 0) != found.is_significant:
        notes.append(
            "A close call: the interval, which is approximate, and the exact test differ on "
            "whether there is any difference. The exact test decides."
        )
    if state is Decision.NOT_WORSE and comparison.margin is None and found.most_harm > 0:
        notes.append(
            f"B could still be worse by up to {points(found.most_harm)[1:]} points. "
            "To pass only under a limit, give --margin."
        )
    checks = comparison.b.rules.check_types.items()
    bounded = {kind for name, kind in checks if rate_of(name) in comparison.deciding}
    for cost, ratio in comparison.costs.risen().items():
        if cost not in bounded:
            notes.append(
                f"B takes {ratio:,.1f} times A's {cost}, which decides nothing here. To let it, "
                f"give the audit a `{cost}` check and a contract on its rate."
            )
    return notes


class ComparisonPrinter(FlipPrinter):
    def headline(self, state: Decision, words: str) -> None:
        self.line(Text(printable(words), f"bold {_COLOURS.get(state, 'green')}"))

    def comparison(self, comparison: Comparison) -> None:
        state, rate, reason = comparison.decision
        found, level = comparison.rates[rate], setting_percent(comparison.level)
        self.headline(state, state.upper().replace("_", " "))
        self.wrapped(reason, "  ")
        is_tested = not comparison.is_decided_by_rows
        if is_tested and found.interval and found.value is not None and found.p_value is not None:
            self.wrapped(
                f"B - A is {points(found.value)} points ({level} interval "
                f"{point_range(found.interval)}). Of {found.pairs:,} pairs, {len(found.worse):,} "
                f"got worse and {len(found.better):,} better (exact McNemar p "
                f"{p_text(found.p_value)}).",
                "  ",
            )
        self.line("")
        for name, side in (("A", comparison.a), ("B", comparison.b)):
            self.wrapped(describe_side(side), f"  {name}  ")
        if counts := left_out(comparison):
            self.wrapped(f"Left out: {counts}.", "  ")
        rows = [("", "pairs", "A", "B", "B - A", f"{level} interval", "p")]
        for name, each in comparison.rates.items():
            if each.interval and each.value is not None and each.p_value is not None:
                a, b = (percent(k / each.pairs) for k in (each.k_a, each.k_b))
                test = points(each.value), point_range(each.interval), p_text(each.p_value)
                rows.append((name, f"{each.pairs:,}", a, b, *test))
        if rows[1:]:
            self.line("")
            self.table(rows)
        self.line("")
        self.table([*comparison.costs.rows()])
        for note in _notes(comparison):
            self.line("")
            self.wrapped(note, "  ")
        self.examples("Must-pass rows that fail", [(s,) for s in comparison.broken_rows], ["B"])
        self.flips(found, ("A", "B"), rate)
        self.line("")


def _versions(side: Side) -> str:
    return " and ".join(sorted({seen.version for seen in side.trials if seen.version}))


def describe_side(side: Side) -> str:
    parts = [f"{side.audit}, its window"]
    if run := side.run:
        parts = [
            f"{side.audit}, {run.kind} run {run.id or '(not stored)'}",
            timestamp(run.started_at, "seconds"),
        ]
    parts += [f"{len(side.trials):,} queries", f"setup {side.fingerprint[:8]}"]
    if versions := _versions(side):
        parts.append(f"version {one_line(versions, 60)}")
    return ", ".join(parts)


def left_out(comparison: Comparison) -> str:
    pairing, failures = comparison.pairing, comparison.failures
    counts = {
        "unpaired in A": pairing.only_a,
        "unpaired in B": len(pairing.only_b),
        f"for an error or judge failure ({failures.k_a:,} in A, {failures.k_b:,} in B)": (
            comparison.dropped
        ),
        "where the judge is unsure ({1:,} in A, {2:,} in B)".format(
            *comparison.unsure
        ): comparison.unsure[0],
        f"that {comparison.rate} doesn't count": _not_counted(comparison),
        "where both sides hold the same trial": pairing.same_trial,
    }
    return "; ".join(f"{n:,} {why}" for why, n in counts.items() if n)
