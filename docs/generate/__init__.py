"""Generates docs/reference/ and the config's JSON Schema from the code.

A module here that has a function `page() -> str` gives the reference's page of the same name.
"""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from auditor.settings.schema import schema_text

ROOT = Path(__file__).parents[2]


def generated_files() -> dict[str, Callable[[], str]]:
    """Give the path of each generated file, from the root, and the function that gives its text."""
    files: dict[str, Callable[[], str]] = {"config/auditor.schema.json": schema_text}
    for found in iter_modules(__path__):
        if not found.name.startswith("_"):
            module = import_module(f"{__name__}.{found.name}")
            if hasattr(module, "page"):
                files[f"docs/reference/{found.name}.md"] = module.page
    return files
