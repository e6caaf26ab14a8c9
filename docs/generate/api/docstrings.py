"""Reads the docstrings that Python doesn't keep: those under a class's attributes."""

import ast
import inspect
from itertools import pairwise


def attribute_docs(kind: type) -> dict[str, str]:
    """Give, by name, the docstring of each annotated attribute that has one."""
    (definition,) = ast.parse(inspect.getsource(kind)).body
    docs = {}
    for pair in pairwise(ast.iter_child_nodes(definition)):
        match pair:
            case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(ast.Constant(str() as doc)):
                docs[name] = doc
    return docs
