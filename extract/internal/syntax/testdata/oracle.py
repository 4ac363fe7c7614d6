"""Answer the Go tests with CPython's own view of source code.

Each line of input is a source in base64. Each line of output is JSON: the error
that compile() raises, if any, and with --shapes an outline of the tree from `ast`.
"""

from __future__ import annotations

import ast
import base64
import json
import sys
import warnings
from typing import Iterator


def label(node: ast.AST) -> str:
    """Name a node, with its operator, its name or its value."""
    kind = type(node).__name__
    if isinstance(node, ast.Constant):
        if isinstance(node.value, str):
            return "Str:" + text(node.value)
        return "Constant"
    if isinstance(node, ast.JoinedStr):
        parts = [""]
        for value in node.values:
            if isinstance(value, ast.Constant):
                parts[-1] += str(value.value)
            else:
                parts.append("")
        return "JoinedStr:" + ",".join(map(text, parts))
    if isinstance(node, (ast.BinOp, ast.BoolOp, ast.UnaryOp, ast.AugAssign)):
        return f"{kind}:{type(node.op).__name__}"
    if isinstance(node, ast.Compare):
        return kind + "".join(f":{type(op).__name__}" for op in node.ops)
    if isinstance(node, ast.Name):
        return f"{kind}:{node.id}:{type(node.ctx).__name__}"
    if isinstance(node, ast.Attribute):
        return f"{kind}:{node.attr}:{type(node.ctx).__name__}"
    if isinstance(node, ast.Subscript):
        return f"{kind}:{type(node.ctx).__name__}"
    return kind.replace("TryStar", "Try")


def text(value: str) -> str:
    """Spell a string in hexadecimal, with surrogates replaced."""
    return "".join("\ufffd" if "\ud800" <= c <= "\udfff" else c for c in value).encode().hex()


def outline(node: ast.AST, depth: int) -> Iterator[str]:
    """List each statement and expression with its depth, and each expression's span."""
    if isinstance(node, (ast.stmt, ast.expr)):
        span = ""
        if isinstance(node, ast.expr):
            span = f" {node.lineno}:{node.col_offset}-{node.end_lineno}:{node.end_col_offset}"
        yield f"{depth} {label(node)}{span}"
        depth += 1
    for child in children(node):
        yield from outline(child, depth)


def children(node: ast.AST) -> Iterator[ast.AST]:
    """List a node's children; for an f-string or t-string, the expressions of its fields."""
    if type(node).__name__ not in ("JoinedStr", "TemplateStr"):
        yield from ast.iter_child_nodes(node)
        return
    for field in ast.iter_child_nodes(node):
        if not isinstance(field, ast.Constant):
            value, *spec = ast.iter_child_nodes(field)
            yield value
            for part in spec:
                yield from children(part)


def answer(source: bytes) -> dict[str, object]:
    """Compile one source."""
    try:
        compile(source, "<test>", "exec", dont_inherit=True)
    except SyntaxError as error:
        return {"Message": error.msg, "Line": error.lineno}
    except (ValueError, MemoryError, RecursionError, SystemError) as error:
        return {"Message": repr(error)}
    if "--shapes" in sys.argv:
        return {"Outline": list(outline(ast.parse(source), 0))}
    return {}


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for line in sys.stdin:
        print(json.dumps(answer(base64.b64decode(line))))
