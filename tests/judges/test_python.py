from tests.support import is_alive

GRADER = """
import os, pathlib, time

RESULTS = {
    "true": True,
    "false": False,
    "word": "Incorrect",
    "pair": ("abstained", "evasive"),
    "dict": {"verdict": "correct", "reason": "close enough"},
    "flag": {"correct": False},
    "I don't know": False,
    "score": 0.9,
    "one": 1,
    "none": None,
    "other": "PASSABLE",
}

def look_up(query, answer, references):
    return RESULTS[answer]

async def echo(query, answer, references):
    return True, repr((query, answer, references))

def hang(query, answer, references):
    if answer == "hang":
        pathlib.Path("pid").write_text(str(os.getpid()))
        time.sleep(600)
    return True
"""


def configure(project, function, answers, **judge):
    (project.folder / "grader.py").write_text(GRADER)
    rows = [{"query": f"Q{n}", "expected": "Oslo", "said": a} for n, a in enumerate(answers)]
    judge = {"type": "python", "function": f"grader:{function}", **judge}
    project.configure({"type": "recorded", "answer": "said"}, rows, judge=judge)


def test_what_the_function_returns_is_a_verdict_or_a_failure(project):
    no_grade = ("unjudged", "judge no grade")
    expected = {
        "true": ("correct", "the function returned True"),
        "false": ("wrong", "the function returned False"),
        "word": ("wrong", "the function returned Incorrect"),
        "pair": ("abstained", "evasive"),
        "dict": ("correct", "close enough"),
        "flag": ("wrong", "the function returned False"),
        "I don't know": ("abstained", "declined in words"),
        **dict.fromkeys(["score", "one", "none", "other"], no_grade),
        "raises": ("unjudged", "judge exception"),
    }
    configure(project, "look_up", expected)
    found = {t["answer"]: (t["verdict"], t["reason"].split(":")[0]) for t in project.trials()}
    assert found == expected


def test_it_gets_the_query_the_answer_without_reasoning_and_the_references(project):
    configure(project, "echo", ["<think>Hm</think>Bergen"])
    assert project.trials()[0]["reason"] == "('Q0', 'Bergen', ['Oslo'])"


def test_a_hang_is_unjudged_and_is_reaped(project):
    configure(project, "hang", ["hang", "a", "b"], timeout="1s", concurrency=1)
    verdicts = {trial["answer"]: trial["verdict"] for trial in project.trials()}
    assert verdicts == {"hang": "unjudged", "a": "correct", "b": "correct"}
    assert not is_alive(int((project.folder / "pid").read_text()))


def test_a_function_that_is_not_there_is_refused(project):
    configure(project, "missing", ["a"])
    assert "can't load `grader:missing`" in project.refusal()
