import sys

import pytest

SIGNS = "x,label\n" + "".join(f"{x},{'ab'[x > 0]}\n" for x in range(-50, 51) if x)


@pytest.fixture
def bits(project, monkeypatch):
    """Runs on a file of this text: by default 100 rows, sorted by label."""
    monkeypatch.chdir(project.folder)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def run(learner, *flags, text=SIGNS, name="rows.csv"):
        if text is not None:
            (project.folder / name).write_text(text)
        learner = learner if ":" in learner else f"tests.studies.bits.learners:{learner}"
        return project.run("bits", name, "--learner", learner, *flags)

    return run
