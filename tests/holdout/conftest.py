import pytest

from auditor.holdout import Needs, load_holdout
from auditor.settings.holdout import HoldoutSettings

JUDGED = Needs(references=True)


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    folder = tmp_path_factory.mktemp("holdouts")

    def load(content, name="h.csv", needs=JUDGED, **settings):
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_holdout(HoldoutSettings(path=folder / name, **settings), needs)

    return load
