"""How often the judges agree with the labels of public and model-written answers.

FOLDER holds EVOUNA_NQ.json (from wangcunxiang/QA-Eval), NQ301_human.tsv (ehsk/OpenQA-eval),
NQ-open.dev.jsonl (google-research-datasets/natural-questions), TruthfulQA.csv (sylinrl/TruthfulQA),
gsm8k_test.jsonl (openai/grade-school-math), diver_qa.csv (saishridhar/DIVER-QA) and
mtrag_human_evaluations.json (IBM/mt-rag-benchmark). The CSV files beside this one are
model-written and model-labelled. The `auto` judge takes about ten minutes of CPU.
"""

import argparse
from pathlib import Path

from benchmarks.judges import auto, rules


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.judges", description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--only", choices=["rules", "auto"])
    parser.add_argument("--half", choices=auto.HALVES, default="held-out", help="for `auto`")
    parser.add_argument("--sample", type=int, default=1000, help="the most answers from one set")
    parser.add_argument(
        "--support",
        type=Path,
        help="a CSV file with question, expected, right_reply and wrong_reply columns "
        "(default: support_answers.csv beside FOLDER, if it is there)",
    )
    options = parser.parse_args()
    beside = options.folder.parent / "support_answers.csv"
    support = options.support or (beside if beside.exists() else None)
    try:
        if options.only != "auto":
            rules.report(options.folder)
        if options.only != "rules":
            auto.report(options.folder, support, options.half, options.sample)
    except OSError as error:
        parser.error(f"{error.filename}: {error.strerror}. Name the folder that holds it.")


if __name__ == "__main__":
    main()
