"""Measures how often a question-answering system is wrong, and how sure that is.

The names in `__all__` are public, and docs/reference/api.md lists them. All others may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from auditor.errors import AuditorError, InputError, StoreError

__version__ = "0.1.0"
__all__ = [
    "AuditorError",
    "CompareReport",
    "ContractState",
    "InputError",
    "MeasuredRate",
    "Report",
    "StoreError",
    "__version__",
    "compare",
    "coverage",
    "coverage_async",
    "status",
]

if TYPE_CHECKING:
    from auditor.api.functions import compare, coverage, coverage_async, status
    from auditor.api.results import CompareReport, ContractState, MeasuredRate, Report
else:

    def __getattr__(name: str) -> object:
        """Import the API when it is first used, so that `auditor --help` stays quick."""
        if name not in __all__:
            raise AttributeError(f"module 'auditor' has no attribute {name!r}")
        module = "results" if name[0].isupper() else "functions"
        return getattr(import_module(f"auditor.api.{module}"), name)

    def __dir__() -> list[str]:
        return __all__
