import shutil

import pytest

from tests.recipes.systems import KEY, RECIPES, variables


@pytest.fixture
def recipe(project, serve, monkeypatch):
    """Makes a shipped file the project's config, with every address in it a loopback server."""

    def load(name, system, queries, key=KEY):
        server = serve(system)
        shutil.copy(RECIPES / f"{name}.yaml", project.config)
        rows = [{"id": query, "query": query, "expected": "Oslo"} for query in queries]
        project.write_holdout(rows, "questions.csv")
        for variable in variables(project.config):
            values = {"URL": f"http://127.0.0.1:{server.port}", "KEY": key, "TOKEN": key}
            monkeypatch.setenv(variable, values.get(variable.rpartition("_")[2], "ours"))
        return server

    return load
