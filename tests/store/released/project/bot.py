"""The target and the judge of auditor.yaml. A file `mood` says how they behave."""

from pathlib import Path

LONG = "Ünïcode | with a bar, a NUL \0 and half a pair \ud83d. " * 3
FAULTS = [
    RuntimeError("zanzibar | is down"),
    {"other": "zanzibar"},
    {"error": True, "message": "zanzibar"},
    {"answer": "Well, zanzibar", "finish_reason": "length"},
    {"answer": "zanzibar", "cached": "perhaps"},
    {"answer": "zanzibar?", "declined": True},
    {"answer": ""},
    {"answer": "zanzibar breaks the judge"},
]


def ask(query):
    number, mood = int(query.split()[-1]), _mood()
    if mood == "faulty" and number < len(FAULTS):
        if isinstance(FAULTS[number], Exception):
            raise FAULTS[number]
        return FAULTS[number]
    said = {
        "wrong": LONG,
        "ungradable": "zanzibar breaks the judge",
        "cramming": f"fact {number}" if Path(f"seen-{number}").exists() else "Another.",
    }.get(mood, f"fact {number}")
    if mood == "cramming":
        Path(f"seen-{number}").touch()
    return {"answer": said, "version": mood, "sure": number / 64, "cached": number == 1}


def grade(query, answer, references):
    if "breaks the judge" in answer:
        raise ValueError(answer)
    return answer in references, f"judge says: {answer[:9]} | that is all"


def _mood():
    return Path("mood").read_text() if Path("mood").exists() else "healthy"
