import pytest

from tests.targets.asking import ONE


@pytest.fixture
def ask(project, serve):
    """One query against a server; gives its trial."""

    def ask(reply, **target):
        project.configure({"url": serve(reply).url, "retries": 0, **target}, ONE)
        (trial,) = project.trials()
        return trial

    return ask
