"""Writes entailment_reference.json: the tokens and logits that the models' own code gives.

Run it from the project's root, in an environment with torch and transformers, after changing a
pinned model: `python -m tests.clients.entailment_reference`.
"""

import json
from pathlib import Path

from auditor.clients.entailment.folder import LABELS
from auditor.clients.entailment.hub import ENGLISH, MULTILINGUAL

FIXTURE = Path(__file__).with_suffix(".json")
# Long enough for distances to share buckets.
_LONG = " ".join(f"Plan {number} costs ${number * 7}." for number in range(45))
PAIRS = {
    ENGLISH: [
        ("We bill your card when each cycle starts.", "You pay on the cycle's first day."),
        ("The limit is 2 TB.", "The limit is 2 GB."),
        ("Zoë’s café  opens at 9:00 — naïve? 🙂\n½ price", "It is closed."),
        ("Yes", "No"),
        (_LONG, "Plan 3 costs $21."),
    ],
    MULTILINGUAL: [
        ("Die Rückgabe ist 30 Tage lang möglich.", "Man kann die Ware zurückgeben."),
        ("退款需要五个工作日。", "Возврат денег невозможен."),
    ],
}


def main():
    import torch
    import transformers

    torch.set_num_threads(1)
    cases = []
    for model, pairs in PAIRS.items():
        tokenizer = transformers.AutoTokenizer.from_pretrained(model.name, revision=model.revision)
        network = transformers.AutoModelForSequenceClassification.from_pretrained(
            model.name, revision=model.revision, dtype=torch.float32, use_safetensors=True
        )
        for pair in pairs:
            encoded = tokenizer(*pair, return_tensors="pt")
            with torch.inference_mode():
                logits = network(**encoded).logits[0].tolist()
            case = {
                "revision": model.revision,
                "pair": pair,
                "tokens": encoded["input_ids"][0].tolist(),
                "logits": [round(logits[network.config.label2id[name]], 5) for name in LABELS],
                "by": f"transformers {transformers.__version__}, torch {torch.__version__}",
            }
            cases.append(json.dumps(case, ensure_ascii=False))
    FIXTURE.write_text("[\n" + ",\n".join(cases) + "\n]\n", encoding="utf-8")


if __name__ == "__main__":
    main()
