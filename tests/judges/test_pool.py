"""A daemon keeps a `python` judge loaded from one scheduled run to the next."""

import pytest

from tests.daemons import Daemon
from tests.support import is_alive, numbered, right, wait_until

GRADER = """
import os

with open("loads", "a") as file:
    print(os.getpid(), file=file)

def grade(query, answer, references):
    return True, "{reason}"
"""


@pytest.mark.slow
@pytest.mark.waits
def test_a_python_judge_is_loaded_again_only_after_an_edit_or_a_new_config(project, serve):
    url, judge = serve(right).url, {"type": "python", "function": "grader:grade"}

    def write_grader(reason):
        (project.folder / "draft.py").write_text(GRADER.format(reason=reason))
        (project.folder / "draft.py").replace(project.folder / "grader.py")

    def loads():
        return [int(pid) for pid in (project.folder / "loads").read_text().split()]

    def judging_process():
        """Return the one process that judges the next runs, once no other is left."""
        daemon.wait_for_runs(2)
        before = loads()
        daemon.wait_for_runs(3)
        assert loads() == before
        (pid,) = filter(is_alive, before)
        return pid

    write_grader("as first written")
    project.configure({"url": url}, numbered(3), judge=judge, schedule="every 1s")
    daemon = Daemon(project)
    first = judging_process()
    assert project.export()[-1]["reason"] == "as first written"

    write_grader("as edited")
    second = judging_process()
    assert loads()[-2:] == [first, second]
    assert project.export()[-1]["reason"] == "as edited"

    project.configure({"url": url}, judge=judge | {"timeout": "9s"}, schedule="every 1s")
    wait_until(lambda: daemon.events("reloaded"))
    assert judging_process() != second

    daemon.stop()
    assert not any(map(is_alive, loads()))
