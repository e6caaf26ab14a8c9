"""The names that each role's column goes by, here and in other tools' files."""

import re
from collections.abc import Iterable

from auditor.holdout.rows import fold

ALSO_ACCEPTED = "also_accepted"
ANSWERS = ("answer", "answers")
"""These hold the truth in one file, and what the bot once said in another."""

OWN_NAMES = {
    "query": ("query", "question", "input", "prompt"),
    "expected": ("expected", *ANSWERS, "ideal", "target", "reference"),
    "id": ("id",),
    "answerable": ("answerable",),
    "is_impossible": ("is_impossible",),
    "turns": ("turns",),
    "expected_tools": ("expected_tools",),
    "checks": ("checks",),
    "must_pass": ("must_pass",),
    ALSO_ACCEPTED: (ALSO_ACCEPTED,),
}
_OTHER_TOOLS = {
    "query": ("user_input", "input_question", "input_query", "input_input"),
    "expected": (
        *("ground_truth", "ground_truths", "groundtruth", "ground_truth_answer", "truth"),
        *("expected_output", "expectedoutput", "expected_answer", "expected_response"),
        *("reference_answer", "reference_response", "referenceresponse"),
        *("correct_answer", "gold_answer", "ideal_answer", "true_answer"),
    ),
    "expected_tools": ("reference_tool_calls", "expectedtools"),
}
USUAL_NAMES = {role: (*own, *_OTHER_TOOLS.get(role, ())) for role, own in OWN_NAMES.items()}

_LIKE_A_REFERENCE = re.compile(
    r"gt|gold|golden|(ground_?truth|gt|gold|golden|expected|ref|reference|correct|right|ideal|true"
    r"|human|approved|corrected)_?(answer|output|response|reply)s?"
)
_LOGGED = re.compile(
    r"(user_?|customer_?)?(thumbs?(_?up|_?down|_up_down)?|feedback(_\w+)?|rating|vote|liked)"
    r"|(was_|is_)?helpful|csat|latency(_m?s)?|response_time(_m?s)?|trace_?id|run_type"
    r"|contexts|retrieved_contexts?|retrieval_context|faithfulness|answer_relevancy"
)
_REPLIES = ("response", "prediction", "actual_output", "model_answer", "bot_answer")


def likeliest(role: str, columns: Iterable[str]) -> list[str]:
    """List the columns with the best claim to a role. More than one is a tie."""
    found = [each for each in columns if fold(each) in USUAL_NAMES[role]]
    # A `target` may as well be an audience or a system, so it doesn't settle what `answer` holds.
    names = {*map(fold, found)}
    if names & {*ANSWERS} and names - {*ANSWERS, "target"}:
        return [each for each in found if fold(each) not in ANSWERS]
    return [each for each in found if fold(each) in OWN_NAMES[role]] or found


def like_a_reference(columns: Iterable[str]) -> str | None:
    """Find a column whose name suggests references, though it is none of the usual ones."""
    return next((each for each in columns if _LIKE_A_REFERENCE.fullmatch(fold(each))), None)


def sign_of_a_log(columns: Iterable[str]) -> str | None:
    """Find a column that goes with a bot's answers, unless another one plainly holds those."""
    names = {fold(each): each for each in columns}
    if not names.keys().isdisjoint(_REPLIES):
        return None
    return next((each for name, each in names.items() if _LOGGED.fullmatch(name)), None)
