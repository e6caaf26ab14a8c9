"""Splits each request into a template for the config, and columns for the hold-out.

A request is built for every test, as promptfoo would build it, and once more with marks for the
variables. Wherever filling in the marks gives each test's own request, they become placeholders.
Any other part becomes a column that holds it whole. So every row sends what its test sent.
"""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import count
from typing import Any, NamedTuple

from auditor.clients.chat.messages import messages_in
from auditor.holdout.columns import Needs, wanted_names
from auditor.holdout.foreign import translated
from auditor.holdout.names import USUAL_NAMES, like_a_reference
from auditor.holdout.promoted import PROMOTED_FROM
from auditor.holdout.rows import Row, RowError, fold
from auditor.onboarding.promptfoo.cases import Case
from auditor.onboarding.promptfoo.marks import COLUMN, MARK, OUTSIDE, has_mark, map_texts, mark
from auditor.onboarding.promptfoo.notes import UncarriedError
from auditor.onboarding.promptfoo.prompts import PREFIX, SUFFIX, Prompt
from auditor.onboarding.promptfoo.suite import Suite
from auditor.onboarding.promptfoo.templates import Variables, js_json, js_text
from auditor.onboarding.text import Tree, literal
from auditor.settings.config import READ_LATE
from auditor.settings.holdout import FieldSettings
from auditor.settings.secrets import is_surely_secret
from auditor.settings.template import HISTORY, UUID, as_text

Build = Callable[[str, Variables], Any]
"""Makes a request, or a part of one, from a rendered prompt and a test's variables."""

SOURCE = "source"

_IN_THE_HEAD = ("headers", "params")
_ASKED = ("body", "messages", "request")
_NO_COLUMN = 9_999_999
_ASKING = (*USUAL_NAMES["query"], "message", "user_message", "user_query", "inquiry", "q")


class Column(NamedTuple):
    hint: str
    values: list[Any]

    @property
    def is_text(self) -> bool:
        return all(isinstance(each, str) for each in self.values)


class Table:
    """The columns of one hold-out. `named` lists the variables that the templates take."""

    def __init__(self, suite: Suite, cases: list[Case], named: Sequence[str]) -> None:
        self.cases, self._suite = cases, suite
        self._columns: dict[str, Column] = {}
        self._names: dict[str, str] = {}
        names = dict.fromkeys(name for case in cases for name in case.variables)
        self._marked = {
            name: self._marks_for(name.strip("_"), [case.variables.get(name) for case in cases])
            for name in names
        }
        self._query = self._choose_query(named)
        if self._query:
            self._names[self._query] = "query"

    def template(self, prompt: Prompt, build: Build) -> Any:
        """Give a tree with marks, which for each test fills to what `build` makes of that test."""
        templates = self._suite.templates
        texts = [prompt.render(templates, case.variables) for case in self.cases]
        truths = [build(text, c.variables) for text, c in zip(texts, self.cases, strict=True)]
        text, candidate = "", None
        with suppress(UncarriedError):
            text = prompt.render(templates, self._marked)
        with suppress(UncarriedError):
            # A target must take something from its row, even if the prompt has no variable.
            text = text if has_mark(text, COLUMN) else self.column("request", texts)
            candidate = build(text, self._marked)
        if candidate is None and _share_keys(truths):
            candidate = {k: None if k in _ASKED else each for k, each in truths[0].items()}
        return self._fitted(candidate, truths, "request")

    def column(self, hint: str, values: list[Any]) -> Any:
        """Give the mark of a column with these values."""
        if has_mark(values, OUTSIDE):
            if _is_constant(values):
                return values[0]
            raise UncarriedError(
                "a credential or `{{env.NAME}}` is in a part of the request that is built anew "
                "for each test, and no row may hold one",
                "Move it to a header or to a key of its own, and import again.",
            )
        column = Column(hint, values)
        known = (each for each, other in self._columns.items() if repr(other) == repr(column))
        found = next(known, mark(COLUMN, len(self._columns)))
        self._columns[found] = column
        return found

    def whole(self, hint: str, trees: list[Any]) -> Any:
        """Give the mark of a column that holds each tree as JSON text."""
        if _names_a_secret(trees):
            raise _in_rows()
        return self.column(hint, [*map(js_json, trees)])

    def is_text(self, leaf: Any) -> bool:
        column = self._columns.get(leaf) if isinstance(leaf, str) else None
        return column.is_text if column else isinstance(leaf, str)

    def name(self, marked: str) -> str:
        """Name a column, in a way that gives it no role that the hold-out's reader knows."""
        if marked not in self._names:
            stem = re.sub(r"\W+", "_", self._columns[marked].hint).strip("_")[:40] or "value"
            stem = stem if _is_free(stem) else f"test_{stem}"
            taken = {*map(fold, self._names.values())}
            names = (stem + f"_{number}" * (number > 1) for number in count(1))
            self._names[marked] = next(each for each in names if fold(each) not in taken)
        return self._names[marked]

    def values(self) -> dict[str, list[Any]]:
        """Give each named column's values. With no variable for it, the query is a request."""
        found = {name: self._columns[each].values for each, name in self._names.items()}
        sent = [each for each in self._columns.values() if each.hint == "request"]
        shown = [*(each.values for each in sent), *found.values()]

        def query(index: int) -> Any:
            values = (each[index] for each in shown)
            return next((each for each in values if each and as_text(each).strip()), "(blank)")

        return {"query": [*map(query, range(len(self.cases)))]} | found

    def written(self, settings: Tree) -> Tree:
        """Write a target in a config's own syntax."""
        return {
            key: map_texts(each, self._written if key in READ_LATE else self._written_early)
            for key, each in settings.items()
        }

    def _written(self, text: str) -> str:
        # The config's syntax can't escape braces, nor a `$` before a variable, so columns do.
        outside = self._suite.environment.written()
        if "{{" in text:
            text = text.replace("{{", self._constant("braces", "{{"))
        for each in (each for each, written in outside.items() if written[0] == "$"):
            if f"${each}" in text:
                text = text.replace(f"${each}", self._constant("dollar", "$") + each)
        return MARK.sub(
            lambda it: outside.get(it[0]) or f"{{{{{self.name(it[0])}}}}}", literal(text)
        )

    def _written_early(self, text: str) -> str:
        """Write a text whose `${...}` are read before its placeholders, as in `${{price}}`."""
        return self._written(text).replace("${{", "$${{")

    def _constant(self, hint: str, text: str) -> str:
        return str(self.column(hint, [text] * len(self.cases)))

    def _marks_for(self, hint: str, values: list[Any]) -> Any:
        if hint in (PREFIX.strip("_"), SUFFIX.strip("_")) and _is_constant(values):
            return values[0]
        if _share_keys(values):
            return {k: self._marks_for(f"{hint}_{k}", [v[k] for v in values]) for k in values[0]}
        with suppress(UncarriedError):
            return self.column(hint, [*map(js_text, values)])
        # Whatever takes this mark won't fit the tests, and so becomes a column.
        return mark(COLUMN, _NO_COLUMN)

    def _choose_query(self, named: Sequence[str]) -> str | None:
        """Pick the variable that is most like a question: by its use, its name and its variety."""

        def claim(name: str) -> tuple[bool, bool, int, int]:
            values = self._columns[self._marked[name]].values
            place = named.index(name) if name in named else -1
            return place >= 0, fold(name) in _ASKING, len(set(values)), place

        def is_wanted(name: str) -> bool:
            is_variable = str(self._marked[name]) in self._columns and name not in (PREFIX, SUFFIX)
            return is_variable and (name in named or fold(name) in _ASKING)

        if not (best := max(filter(is_wanted, self._marked), key=claim, default=None)):
            return None
        # A row's query can't be blank, and one that looks like messages would be sent as them.
        values = self._columns[self._marked[best]].values
        is_usable = all(each.strip() and not messages_in(each) for each in values)
        return self._marked[best] if is_usable else None

    def _fitted(self, candidate: Any, truths: list[Any], key: str) -> Any:
        if isinstance(candidate, dict) and _share_keys([candidate, *truths]):
            # A header or a parameter of any name may hold a credential, which is looked for later.
            own = map_texts(candidate, self._with_constants) if key in _IN_THE_HEAD else candidate
            return {k: self._fitted(v, [t[k] for t in truths], k) for k, v in own.items()}
        if isinstance(candidate, list) and all(
            isinstance(each, list) and len(each) == len(candidate) for each in truths
        ):
            return [self._fitted(v, [t[i] for t in truths], key) for i, v in enumerate(candidate)]
        if key == "url" or is_surely_secret(key, ""):
            candidate = self._with_constants(candidate)
            if key != "url" and has_mark(str(candidate).replace(self._query or "\0", ""), COLUMN):
                raise _in_rows()
        if all(repr(self._filled(candidate, i)) == repr(each) for i, each in enumerate(truths)):
            return candidate
        if key == "url":
            remedy = "Remove the filters from it, and import again."
            raise UncarriedError("its URL is more than text and plain variables", remedy)
        if _names_a_secret([{key: each} for each in truths]):
            raise _in_rows()
        return self.column(key, truths)

    def _filled(self, leaf: Any, index: int) -> Any:
        def value(found: re.Match[str]) -> str:
            column = self._columns.get(found[0])
            return column.values[index] if column else found[0]

        return MARK.sub(value, leaf) if isinstance(leaf, str) else leaf

    def _with_constants(self, leaf: Any) -> Any:
        """Write out the variables that all tests share, such as a host or a token."""

        def value(found: re.Match[str]) -> str:
            column = self._columns.get(found[0]) if found[0] != self._query else None
            is_shared = column and column.hint != "request" and _is_constant(column.values)
            return column.values[0] if column and is_shared else found[0]

        return MARK.sub(value, leaf) if isinstance(leaf, str) else leaf


def _in_rows() -> UncarriedError:
    return UncarriedError(
        "its credential comes from each test's variables, and the hold-out may hold none",
        "Give all tests the same one, in a header or in a key of its own, and import again. For "
        "several users, import each one's tests from a config of their own.",
    )


def _is_constant(values: list[Any]) -> bool:
    return all(each == values[0] for each in values)


def _share_keys(values: list[Any]) -> bool:
    return all(isinstance(each, dict) and each.keys() == values[0].keys() for each in values)


def _names_a_secret(tree: Any) -> bool:
    if isinstance(tree, dict):
        return any(is_surely_secret(k, v) or _names_a_secret(v) for k, v in tree.items())
    return isinstance(tree, list) and any(map(_names_a_secret, tree))


def _is_free(name: str) -> bool:
    fields, needs, row = FieldSettings(), Needs(), Row(1, ("query", name), ("a", "b"))
    own = {UUID, HISTORY, PROMOTED_FROM, SOURCE, *wanted_names(fields, needs)}
    try:
        return not (fold(name) in own or like_a_reference([name])) and (
            translated(row, fields, needs) is row
        )
    except RowError:
        return False
