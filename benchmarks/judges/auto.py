"""How often the `auto` judge agrees with the labels, how often it is unsure, and what it costs."""

import asyncio
import random
import resource
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

from auditor.clients.context import ClientContext
from auditor.judges.auto import open_auto
from auditor.model import Result, Verdict
from auditor.settings.judges import AutoSettings
from auditor.settings.secrets import Secrets
from benchmarks.judges.rules import JUDGES, agreement
from benchmarks.labelled import Labelled, diver, evouna, halves, mtrag, paired, replies, truthful

HALVES = ("development", "held-out")
_SEED = 13
_HERE = Path(__file__).parent


class Judged(NamedTuple):
    row: Labelled
    result: Result
    cpu_s: float


class Figures(NamedTuple):
    agreement: float
    """Among the answers that the judge decides. An abstention counts as a rejection."""
    unsure: float
    false_accepts: float
    """The share of all wrong answers that it calls correct."""
    false_rejects: float
    """The share of all right answers that it calls wrong or abstained."""


def judge(rows: Sequence[Labelled]) -> list[Judged]:
    """Judge the answers one at a time, so that each has its own CPU time and no batch helps it."""
    settings = AutoSettings(type="auto").knowing([row.query for row in rows])

    async def run() -> list[Judged]:
        judged = []
        async with open_auto(settings, ClientContext(Path(), Secrets(Path()))) as auto:
            for row in rows:
                start = time.process_time()
                result = await auto.judge(row.query, row.answer)
                judged.append(Judged(row, result, time.process_time() - start))
        return judged

    return asyncio.run(run())


def figures(judged: Sequence[Judged]) -> Figures:
    count = Counter((each.row.accepted, each.result.verdict) for each in judged)
    right = sum(each.row.accepted for each in judged)
    unsure = count[True, Verdict.UNSURE] + count[False, Verdict.UNSURE]
    accepts = count[False, Verdict.CORRECT]
    rejects = right - count[True, Verdict.CORRECT] - count[True, Verdict.UNSURE]
    return Figures(
        1 - (accepts + rejects) / max(len(judged) - unsure, 1),
        unsure / len(judged),
        accepts / max(len(judged) - right, 1),
        rejects / max(right, 1),
    )


def report(folder: Path, support: Path | None, half: str, most: int) -> None:
    """Print the tables for one half of each set, or a seeded sample of `most` answers from it."""

    def part(rows: Sequence[Labelled], seed: int | None = _SEED) -> list[Labelled]:
        chosen = halves(rows, seed)[HALVES.index(half)]
        random.Random(1).shuffle(chosen)
        return chosen[:most]

    sets = {
        # The rules were developed on the first half of these questions.
        "EVOUNA-NQ": part(evouna(folder / "EVOUNA_NQ.json"), seed=None),
        "DIVER-QA": part(diver(folder / "diver_qa.csv")),
        **({"Support answers": part(paired(support))} if support else {}),
        "TruthfulQA": part(truthful(folder / "TruthfulQA.csv")),
        "Long financial answers": part(paired(_HERE / "long_answers.csv")),
        "MTRAG": part(mtrag(folder / "mtrag_human_evaluations.json")),
    }
    print(
        f"\n| {half.capitalize()} half | Right / wrong | Agreement | Unsure | False accepts "
        "| False rejects | `match`: agreement | Read by the model | Median CPU of those |"
    )
    print("|---" * 9 + "|")
    right: list[Judged] = []
    for name, rows in sets.items():
        judged = judge(rows)
        right += (each for each in judged if each.row.accepted)
        print(f"| {name} | {_cells(judged)} |", flush=True)
    print("\n| Taken for refusals | Answers | With no model call | In all |\n|---|---|---|---|")
    for name, judged in {
        "Wordy refusals": judge(part(replies(_HERE / "refusals.csv", "refusal"))),
        "Wrong answers after a disclaimer": judge(
            part(replies(_HERE / "refusals.csv", "hedged_wrong_reply"))
        ),
        "The right answers above": right,
    }.items():
        taken = [each.result for each in judged if each.result.verdict is Verdict.ABSTAINED]
        print(f"| {name} | {len(judged):,} | {sum(r.screened for r in taken)} | {len(taken)} |")
    print(f"\nPeak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:,.0f} MiB")


def _cells(judged: Sequence[Judged]) -> str:
    rows = [each.row for each in judged]
    right = sum(row.accepted for row in rows)
    read = [each.cpu_s for each in judged if not each.result.screened]
    shares = (*figures(judged), agreement(JUDGES["match"], rows).overall, len(read) / len(rows))
    cells = " | ".join(f"{share:.1%}" for share in shares)
    return f"{right} / {len(rows) - right} | {cells} | {median(read or [0]) * 1000:.0f} ms"
