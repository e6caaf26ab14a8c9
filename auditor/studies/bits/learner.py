"""Loads a user's learner, and checks what it predicts."""

import os
import pkgutil
import re
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from auditor.errors import InputError
from auditor.printable import one_line

Factory = Callable[[], Any]
"""Gives an untrained object with scikit-learn's `fit` and `predict_proba`."""

EXAMPLE = "sklearn.linear_model:LogisticRegression"
_SUM_TOLERANCE = 1e-3  # Room for single precision, and for rounding.
_MOST_WARNINGS = 3


class LearnerError(Exception):
    """The learner gave no usable probabilities. The message follows the words "the learner"."""


def load_factory(name: str) -> Factory:
    """Import `module:factory`, and check that each call of it gives a new learner."""
    if not re.fullmatch(r"[\w.]+(?<!\.py):[\w.]+", name):
        raise InputError(
            f"--learner: `{name}` is not `module:factory`. For `make` in models.py, write "
            f"`models:make`, or try `{EXAMPLE}`."
        )
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.insert(0, here)
    try:
        factory: Factory = pkgutil.resolve_name(name)
        first, second = factory(), factory()
    except (Exception, SystemExit) as error:
        if isinstance(error, ImportError) and (error.name or "").split(".")[0] == "sklearn":
            raise InputError(
                f"--learner: `{name}` needs scikit-learn. In your clone of auditor, run "
                '`pip install ".[learn]"`.'
            ) from None
        raise InputError(
            f"--learner: `{name}` can't be loaded. It must be a class or function that needs no "
            f"arguments, in a module that is installed or in this folder.{_quote(error)}"
        ) from None
    for method in ("fit", "predict_proba"):
        if not callable(getattr(first, method, None)):
            raise InputError(
                f"--learner: `{name}` gives a {type(first).__name__}, which has no `{method}`. It "
                f"needs `fit` and `predict_proba`, as `{EXAMPLE}` has."
            )
    if first is second:
        raise InputError(
            f"--learner: `{name}` gives the same object each time, which could remember labels. "
            "Build a new one in each call."
        )
    return factory


@contextmanager
def contained(notes: list[str]) -> Iterator[None]:
    """Send what a learner prints to standard error, and its first few warnings to `notes`."""
    results = os.dup(1)
    os.dup2(2, 1)  # Compiled code doesn't print through sys.stdout.
    try:
        with redirect_stdout(sys.stderr), warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            yield
    finally:
        os.dup2(results, 1)
        os.close(results)
    kinds = {warning.category: str(warning.message).strip().split("\n")[0] for warning in caught}
    for kind, said in list(kinds.items())[:_MOST_WARNINGS]:
        notes.append(f"The learner gave a {kind.__name__}. | {one_line(said, 200)}")


def predict(
    factory: Factory,
    features: NDArray[Any],
    labels: NDArray[Any],
    unseen: NDArray[Any],
    classes: list[Any],
) -> tuple[NDArray[np.float64], dict[Any, int]]:
    """Train a new learner. Return its probabilities for `unseen`, and each class's column."""
    try:
        learner = factory()
        learner.fit(_own_copy(features), labels.copy())
        table = np.array(learner.predict_proba(_own_copy(unseen)), dtype=float)
        usual = classes if table.shape[1:] == (len(classes),) else sorted(set(labels))
        columns = list(getattr(learner, "classes_", usual))
        named = {name: column for column, name in enumerate(columns)}
    except (Exception, SystemExit) as error:
        raise LearnerError(f"raised an exception.{_quote(error)}") from None
    if table.shape != (len(unseen), len(columns)):
        raise LearnerError(
            f"gave probabilities of shape {table.shape}, not {(len(unseen), len(columns))}: a row "
            "for each example, and a column for each of its `classes_`."
        )
    if len(named) < len(columns) or not named.keys() >= set(labels):
        raise LearnerError("has `classes_` that don't list, once each, the labels it was given.")
    if not (table >= 0).all():
        raise LearnerError("gave a probability that is NaN or negative.")
    sums = table.sum(axis=1, keepdims=True)
    if abs((worst := sums.flat[np.abs(sums - 1).argmax()]) - 1) > _SUM_TOLERANCE:
        raise LearnerError(f"gave probabilities that sum to {worst:.4g}, not 1.")
    return table / sums, named


def _own_copy(features: NDArray[Any]) -> Any:
    """Copy features, as a learner may scale them in place. Text pipelines take a list."""
    return features.tolist() if features.ndim == 1 else features.copy()


def _quote(error: BaseException) -> str:
    return f" | {type(error).__name__}: {one_line(str(error), 300)}"
