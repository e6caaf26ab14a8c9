"""How well the local `grounded` check tells supported answers from unsupported ones.

FOLDER holds begin_dev_wow.tsv (from google/BEGIN-dataset), mtrag_human_evaluations.json
(IBM/mt-rag-benchmark) and squad2_dev_half.json (SQuAD 2.0), labelled by those projects' annotators.
The lines of grounded_sentences.txt, beside this file, are model-written and model-labelled: a demo
article or a SQuAD paragraph, a paraphrase, a change that makes it false, and an invented sentence.

Only FAIL flags an answer: a skipped or unsure one counts as one that passed.

Each set is halved by a hash, and the thresholds were chosen on one half. Accuracy is balanced, and
its interval is a bootstrap's. Some rules came from reading both halves of MTRAG and of the
model-written set.
"""

import argparse
import asyncio
import csv
import hashlib
import json
import random
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from auditor.checks.grounded.claims import claims_in
from auditor.checks.grounded.local import check_locally
from auditor.judges.auto.models import Models
from auditor.judges.declining import Refusals
from auditor.model import Finding, Grade
from auditor.settings.judges import LocalModels
from auditor.stats.intervals import wilson

_HERE = Path(__file__).parent
_DEMO = _HERE.parent / "auditor" / "demo"
_OPENINGS = ("", "", "Hi there! ", "Thanks for asking. ", "Good question! ")
_CLOSINGS = ("", "", " I hope this helps!", " Is there anything else I can do for you?")


class Case(NamedTuple):
    group: str
    """Cases of one group fall in the same half."""
    kind: str
    question: str
    answer: str
    passages: Sequence[str]
    earlier: Sequence[str] = ()
    culprit: str = ""
    """The sentence that the reason must name."""

    @property
    def held_out(self) -> bool:
        return bool(hashlib.sha256(self.group.encode()).digest()[0] % 2)


class Checked(NamedTuple):
    case: Case
    finding: Finding
    cpu_s: float

    @property
    def is_right(self) -> bool:
        failed = self.finding.grade is Grade.FAIL
        if self.case.kind == "supported":
            return not failed
        return failed and self.case.culprit[:-1] in self.finding.reason


def begin(folder: Path) -> Iterator[Case]:
    kinds = {"Fully attributable": "supported", "Not fully attributable": "unsupported"}
    with (folder / "begin_dev_wow.tsv").open(encoding="utf-8", newline="") as lines:
        for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
            kind, passage = kinds.get(row["begin_label"].strip(), "generic"), row["knowledge"]
            yield Case(passage, kind, row["message"], row["response"], [passage])


def mtrag(folder: Path) -> Iterator[Case]:
    """Give the answers whose median faithfulness is 4, or 2.5 or less."""
    data = _json(folder / "mtrag_human_evaluations.json")
    texts = {each["document_id"]: each["text"] for each in data["documents"]}
    asked = {task["task_id"]: task["input"][-1]["text"] for task in data["tasks"]}
    found = {
        task["task_id"]: [texts[each["document_id"]] for each in task["contexts"]]
        for task in data["tasks"]
    }
    for row in data["evaluations"]:
        rating = median(int(each["value"]) for each in row["annotations"]["faithfulness"].values())
        if rating == 4 or rating <= 2.5:
            task, kind = row["task_id"], "supported" if rating == 4 else "unsupported"
            talk, turn = task.split("<::>")
            earlier = [each for at in range(int(turn)) for each in found.get(f"{talk}<::>{at}", [])]
            yield Case(talk, kind, asked[task], row["model_response"], found[task], earlier)


def written(folder: Path, sentences: range = range(1, 6)) -> Iterator[Case]:
    """Build answers of so many paraphrases, whole and with one fault each."""
    articles = {each["id"]: each for each in _json(_DEMO / "documents.json")}
    for name, paragraph in _paragraphs(folder):
        articles[name] = {"title": paragraph["qas"][0]["question"], "answer": paragraph["context"]}
    lines = (_HERE / "grounded_sentences.txt").read_text(encoding="utf-8").splitlines()
    rows = [line.split(" | ") for line in lines]
    for name, said, change, invented in rows:
        draw, article = random.Random(name), articles[name]
        case = Case(name, "supported", article["title"], "", [])
        alike = [
            row
            for row in rows
            if row[0] != name
            and ("/" in row[0]) == ("/" in name)
            and case._replace(group=row[0]).held_out == case.held_out
        ]
        near = draw.sample(alike, sentences[-1])
        others = [row[1] for row in near[: sentences[draw.randrange(len(sentences))] - 1]]
        rest = [articles[row[0]]["answer"] for row in near]
        at = draw.randint(0, len(others))
        parts = draw.choice(_OPENINGS), *others[:at], "{}", *others[at:], draw.choice(_CLOSINGS)
        answer = " ".join(parts).format
        case = case._replace(answer=answer(said), passages=[article["answer"], *rest])
        old, new = change.split(">")
        changed = said.replace(old, new)
        yield case
        yield case._replace(kind="changed", answer=answer(changed), culprit=changed)
        yield case._replace(kind="invented", answer=answer(f"{said} {invented}"), culprit=invented)
        yield case._replace(kind="swapped", passages=rest)
        if outdated := article.get("previous_answer"):
            yield case._replace(kind="outdated", passages=[outdated, *rest])


def bare(folder: Path) -> Iterator[Case]:
    """Answer a SQuAD question with its own few words, and with those of another question."""
    for name, paragraph in list(_paragraphs(folder))[::5]:
        answered = [each for each in paragraph["qas"] if each["answers"]]
        given = [each["answers"][0]["text"] for each in answered]
        if len(given) > 1 and given[0] not in given[-1] and given[-1] not in given[0]:
            case = Case(
                name, "supported", answered[0]["question"], given[0], [paragraph["context"]]
            )
            yield case
            yield case._replace(kind="unsupported", answer=given[-1])


def terse(_: Path) -> Iterator[Case]:
    """Answer the demo's questions with their references, given today's article or an older one."""
    articles = _json(_DEMO / "documents.json")
    with (_DEMO / "holdout.csv").open(encoding="utf-8", newline="") as lines:
        rows = [row for row in csv.DictReader(lines) if row["expected"]]
    for row in rows[::4]:
        if len(found := [each for each in articles if row["expected"] in each["answer"]]) == 1:
            article, draw = found[0], random.Random(row["id"])
            alike = [e for e in articles if e["category"] == article["category"] and e != article]
            rest = [each["answer"] for each in draw.sample(alike, 2)]
            case = Case(article["id"], "supported", row["question"], row["expected"], rest)
            yield case._replace(passages=[article["answer"], *rest])
            yield case._replace(kind="swapped")
            if row["expected"] not in (outdated := article.get("previous_answer", row["expected"])):
                yield case._replace(kind="outdated", passages=[outdated, *rest])


def _paragraphs(folder: Path) -> Iterator[tuple[str, Any]]:
    for article in _json(folder / "squad2_dev_half.json")["data"]:
        for at, paragraph in enumerate(article["paragraphs"]):
            if paragraph["qas"]:
                yield f"{article['title']}/{at}", paragraph


def _json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


async def check(models: Models, case: Case) -> Checked:
    """Check one answer. With no claim it is skipped, and a claim with no passage fails."""
    start = time.process_time()
    if not (claims := claims_in(case.answer, Refusals())):
        finding = Finding(Grade.SKIPPED)
    elif not case.passages:
        finding = Finding(Grade.FAIL)
    else:
        finding = await check_locally(models, case.question, claims, case.passages, case.earlier)
    return Checked(case, finding, time.process_time() - start)


def report(title: str, results: Sequence[Checked]) -> None:
    grades = Counter(each.finding.grade.value for each in results)
    cpu_s = sorted(each.cpu_s for each in results)
    print(f"{title}: n={len(results)} {dict(grades)}")
    print(f"  CPU: median {median(cpu_s):.2f} s, 90th percentile {cpu_s[len(cpu_s) * 9 // 10]:.2f}")
    kinds = sorted({each.case.kind for each in results})
    for kind in kinds:
        rights = [each.is_right for each in results if each.case.kind == kind]
        low, high = wilson(sum(rights), len(rights), 0.95)
        print(f"  {kind}: {sum(rights)} of {len(rights)} right ({low:.0%} to {high:.0%})")
    # Resampling whole groups allows for answers that share a conversation or a passage.
    groups: dict[str, list[Checked]] = {}
    for each in results:
        groups.setdefault(each.case.group, []).append(each)
    draw = random.Random(0)
    samples = (draw.choices(list(groups.values()), k=len(groups)) for _ in range(1000))
    spread = sorted(_balanced([each for group in sample for each in group]) for sample in samples)
    print(f"  balanced accuracy {_balanced(results):.1%} ({spread[25]:.1%} to {spread[-26]:.1%})")


def _balanced(results: Sequence[Checked]) -> float:
    good = [each.is_right for each in results if each.case.kind == "supported"]
    bad = [each.is_right for each in results if each.case.kind not in ("supported", "generic")]
    return (sum(good) / max(len(good), 1) + sum(bad) / max(len(bad), 1)) / 2


SETS: dict[str, Callable[[Path], Iterator[Case]]] = {
    "begin": begin,
    "mtrag": mtrag,
    "written": written,
    "long": partial(written, sentences=range(7, 11)),
    "bare": bare,
    "terse": terse,
}


async def measure(folder: Path, names: Sequence[str]) -> None:
    models = Models(LocalModels())
    for name in names:
        results = [await check(models, case) for case in SETS[name](folder)]
        report(f"{name}, held out", [each for each in results if each.case.held_out])
        report(f"{name}, all", results)
        if len(retrieved := [each for each in results if each.case.passages]) < len(results):
            report(f"{name}, held out, with passages", [e for e in retrieved if e.case.held_out])
            report(f"{name}, all with passages", retrieved)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS))
    arguments = parser.parse_args()
    asyncio.run(measure(arguments.folder, arguments.sets))
