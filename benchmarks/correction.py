"""How often the corrected interval holds the rate that people found.

It takes EVOUNA_NQ.json, from wangcunxiang/QA-Eval, whose annotators' labels stand in for reviews.
"""

import sys
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from auditor.contracts.rates import Count
from auditor.contracts.reviews import Review, from_both_sides, weigh
from auditor.judges import match
from auditor.judges.declining import Refusals
from auditor.judges.verdict import TextJudge
from auditor.model import Verdict
from auditor.stats.correction import Proportion
from benchmarks.labelled import Labelled, evouna


class Result(NamedTuple):
    raw: float
    human: float
    held: float
    width: float


def judged_and_true(labelled: list[Labelled]) -> list[tuple[Verdict, Verdict]]:
    """The annotators didn't tell a refusal from a wrong answer, so here a refusal is wrong too."""
    judge = TextJudge(match.matching, Refusals())

    def verdict(accepted: bool) -> Verdict:
        return Verdict.CORRECT if accepted else Verdict.WRONG

    return [
        (verdict(judge.decide(query, answer).verdict is Verdict.CORRECT), verdict(accepted))
        for query, answer, accepted in labelled
    ]


def coverage(answers: list[tuple[Verdict, Verdict]], *, reviews: int, draws: int) -> Result:
    raw = Proportion(sum(judged is Verdict.WRONG for judged, _ in answers), len(answers))
    human = fmean(true is Verdict.WRONG for _, true in answers)
    marked = [Review(number, *verdicts, raw) for number, verdicts in enumerate(answers)]
    wrong, rest = ([r for r in marked if r.subject[1] is side] for side in (True, False))
    intervals = []
    for seed in range(draws):
        reviewed = weigh(from_both_sides(wrong, rest, reviews, seed), Count(*raw))
        assert reviewed and reviewed.correction
        intervals.append(reviewed.correction.corrected.interval)
    held = fmean(low <= human <= high for low, high in intervals)
    return Result(raw.k / raw.n, human, held, fmean(high - low for low, high in intervals))


def main(folder: str = "../shared/data") -> None:
    answers = judged_and_true(evouna(Path(folder, "EVOUNA_NQ.json")))
    print(f"{len(answers):,} answers; 5,000 seeded draws for each row")
    print("reviews  raw rate  people's  interval holds it  mean width")
    for reviews in (50, 100, 200, 400):
        raw, human, held, width = coverage(answers, reviews=reviews, draws=5000)
        print(f"{reviews:7}  {raw:8.1%}  {human:8.1%}  {held:17.1%}  {width:10.1%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
