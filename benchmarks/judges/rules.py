"""How often the judges that need no model agree with people's verdicts on public answers.

The rules were developed on the first half of EVOUNA's questions, and checked against the controls.
No error in the other half or in NQ301 was read, but their totals were seen more than once.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from auditor.judges import exact, match
from auditor.judges.declining import Refusals
from auditor.judges.verdict import Matching, TextJudge
from auditor.model import Query, Verdict
from benchmarks.controls import Pairs, misconceptions, shuffled, worked_arithmetic
from benchmarks.labelled import Labelled, evouna, halves, nq301

Accepts = Callable[[Query, str], bool]


class Agreement(NamedTuple):
    overall: float
    false_accepts: float
    """The share of the answers that people rejected which the judge accepts."""
    false_rejects: float
    """The share of the answers that people accepted which the judge doesn't."""


def agreement(accepts: Accepts, labelled: Sequence[Labelled]) -> Agreement:
    missed = [row.accepted for row in labelled if accepts(row.query, row.answer) != row.accepted]
    accepted = sum(row.accepted for row in labelled)
    return Agreement(
        1 - len(missed) / len(labelled),
        missed.count(False) / (len(labelled) - accepted),
        missed.count(True) / accepted,
    )


def share_accepted(accepts: Accepts, pairs: Pairs) -> float:
    return sum(accepts(query, answer) for query, answer in pairs) / len(pairs)


def _substring(query: Query, answer: str) -> bool:
    return any(reference in answer for reference in query.references)


def _accepting(matching: Matching) -> Accepts:
    judge = TextJudge(matching, Refusals())
    return lambda query, answer: judge.decide(query, answer).verdict is Verdict.CORRECT


JUDGES = {
    "substring": _substring,
    "exact": _accepting(exact.matching),
    "match": _accepting(match.matching),
}


def report(folder: Path) -> None:
    whole = evouna(folder / "EVOUNA_NQ.json")
    other = nq301(folder / "NQ301_human.tsv", folder / "NQ-open.dev.jsonl")
    untruths = misconceptions(folder / "TruthfulQA.csv")
    results, steps = worked_arithmetic(folder / "gsm8k_test.jsonl")
    development, held_out = halves(whole)
    print("| Data | Answers | Judge | Agreement | False accepts | False rejects |")
    print("|---|---|---|---|---|---|")
    for data, labelled in {
        "EVOUNA-NQ, development half": development,
        "EVOUNA-NQ, held-out half": held_out,
        "EVOUNA-NQ, whole": whole,
        "NQ301": other,
    }.items():
        for name, accepts in JUDGES.items():
            shares = " | ".join(f"{share:.1%}" for share in agreement(accepts, labelled))
            print(f"| {data} | {len(labelled):,} | {name} | {shares} |")
    print(f"\n| Share accepted | Answers | {' | '.join(JUDGES)} |\n|---|---|---|---|---|")
    for data, pairs in {
        "Answers to other questions (wrong)": shuffled(development),
        "TruthfulQA's incorrect answers (wrong)": untruths,
        "GSM8K solutions, against a step (wrong)": steps,
        "GSM8K solutions, against the result (right)": results,
    }.items():
        shares = " | ".join(f"{share_accepted(each, pairs):.1%}" for each in JUDGES.values())
        print(f"| {data} | {len(pairs):,} | {shares} |")
