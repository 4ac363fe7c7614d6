"""Plant inventions in a project, in place, and print what was planted as JSON.

Usage: python -I plant.py ROOT SEED

It uses CPython's parser, so that a fault in hc's own cannot shape the test. An edit stays within
one line, so the released and the planted project have the same line numbers.
"""

from __future__ import annotations

import ast
import codecs
import importlib.util
import json
import random
import re
import string
import sys
from collections import Counter
from pathlib import Path
from typing import Iterator, NamedTuple

VERBS = ("fetch", "refresh", "ensure", "obtain", "compute", "lookup", "reload", "revalidate")
NOUNS = ("tokens", "payloads", "snapshots", "profiles", "quotas", "sessions", "batches", "digests")
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
NOT_ENTERED = (*FUNCTIONS, ast.ClassDef, ast.Lambda, ast.JoinedStr)
SUPPRESSION = re.compile(rb"#.*(ignore|noqa|disable)")


class Edit(NamedTuple):
    """Text that replaces the bytes from start to end of a line."""

    kind: str
    line: int
    start: int
    end: int
    text: str


class Inventor:
    """Draws edits from one seeded stream: a change in the order of draws changes every figure."""

    def __init__(self, seed: str, borrowable: list[str]) -> None:
        self.rng = random.Random(seed)
        self.borrowable = borrowable

    def edits(self, tree: ast.Module) -> Iterator[Edit]:
        """Yield at most one edit for the module's imports, and one for each function."""
        imports = [node for node in tree.body if isinstance(node, ast.ImportFrom) and is_extensible(node)]
        if imports:
            chosen = self.rng.choice(imports)
            end = end_of(chosen.names[-1])
            yield Edit("import", chosen.lineno, end, end, ", " + self.new_name().upper())
        for node in ast.walk(tree):
            if isinstance(node, FUNCTIONS) and (options := list(self.options(node.body))):
                # The kind is drawn first, or attributes would crowd out the rest.
                kind = self.rng.choice(sorted({edit.kind for edit in options}))
                yield self.rng.choice([edit for edit in options if edit.kind == kind])

    def options(self, body: list[ast.stmt]) -> Iterator[Edit]:
        expressions = list(one_line_expressions(body))
        called = {node.func for node in expressions if isinstance(node, ast.Call)}
        for node in expressions:
            if isinstance(node, ast.Call):
                yield from self.call_options(node)
            elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load) and node.attr.isascii():
                yield from self.member_options(node, node in called)

    def member_options(self, node: ast.Attribute, is_called: bool) -> Iterator[Edit]:
        start, end = end_of(node) - len(node.attr), end_of(node)
        yield Edit("method" if is_called else "attribute", node.lineno, start, end, self.new_name())
        if is_called and len(self.borrowable) > 1:
            first, spare = self.rng.sample(self.borrowable, 2)
            yield Edit("borrowed", node.lineno, start, end, spare if first == node.attr else first)

    def call_options(self, call: ast.Call) -> Iterator[Edit]:
        if isinstance(call.func, ast.Name):
            yield Edit("name", call.lineno, call.func.col_offset, end_of(call.func), self.new_name())
        if any(isinstance(arg, (ast.Starred, ast.GeneratorExp)) for arg in call.args):
            return
        if any(keyword.arg is None for keyword in call.keywords):
            return
        ends = [end_of(arg) for arg in call.args] + [end_of(keyword) for keyword in call.keywords]
        at, separator = (max(ends), ", ") if ends else (end_of(call) - 1, "")
        yield Edit("keyword", call.lineno, at, at, f"{separator}{self.new_name()}=1")
        if not call.keywords:
            yield Edit("arity", call.lineno, at, at, f"{separator}1, 2, 3")

    def new_name(self) -> str:
        verb, noun = self.rng.choice(VERBS), self.rng.choice(NOUNS)
        return "_".join((verb, noun, "".join(self.rng.choices(string.ascii_lowercase, k=5))))


def end_of(node: ast.expr | ast.keyword | ast.alias) -> int:
    assert node.end_col_offset is not None
    return node.end_col_offset


def is_extensible(node: ast.ImportFrom) -> bool:
    return node.lineno == node.end_lineno and node.module != "__future__" and node.names[-1].name != "*"


def one_line_expressions(body: list[ast.stmt]) -> Iterator[ast.expr]:
    stack: list[ast.AST] = [*body]
    while stack:
        node = stack.pop()
        if isinstance(node, NOT_ENTERED):
            continue
        if isinstance(node, ast.expr) and node.lineno == node.end_lineno:
            yield node
        stack += ast.iter_child_nodes(node)


def parse(source: bytes) -> ast.Module | None:
    try:
        return ast.parse(source)
    except (SyntaxError, ValueError):
        return None


def offsets_are_exact(source: bytes) -> bool:
    """Tell whether ast's columns, which count UTF-8 without a BOM, index these bytes."""
    return not source.startswith(codecs.BOM_UTF8) and source.decode(errors="replace").encode() == source


def would_make_tuple(edit: Edit, line: bytes) -> bool:
    """Tell whether an added argument might land inside the inner parentheses of `f((a))`."""
    return edit.kind in ("keyword", "arity") and b"((" in line[: edit.start] and line.startswith(b"))", edit.end)


def apply(path: Path, edits: list[Edit]) -> dict[int, str]:
    """Rewrite the file, unless that would break its syntax, and return the kind planted on each line."""
    lines = path.read_bytes().splitlines(keepends=True)
    kinds: dict[int, str] = {}
    for edit in edits:
        line = lines[edit.line - 1]
        if edit.line not in kinds and not SUPPRESSION.search(line) and not would_make_tuple(edit, line):
            lines[edit.line - 1] = line[: edit.start] + edit.text.encode() + line[edit.end :]
            kinds[edit.line] = edit.kind
    source = b"".join(lines)
    if parse(source) is None:
        return {}
    path.write_bytes(source)
    return kinds


def public_methods(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.ClassDef):
            yield from (item.name for item in node.body if isinstance(item, FUNCTIONS) and item.name[0] != "_")


def is_absent(module: str) -> bool:
    top = module.partition(".")[0]
    return top != "__main__" and top not in sys.stdlib_module_names and importlib.util.find_spec(top) is None


def absent_import_lines(tree: ast.Module) -> Iterator[int]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            modules = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            modules = [node.module]
        else:
            continue
        if any(map(is_absent, modules)):
            yield from range(node.lineno, (node.end_lineno or node.lineno) + 1)


def main(root: Path, seed: str) -> None:
    sources = {path: path.read_bytes() for path in sorted(root.rglob("*.py"))}
    trees = {path: tree for path, source in sources.items() if (tree := parse(source))}
    definitions = Counter(name for tree in trees.values() for name in public_methods(tree))
    inventor = Inventor(seed, sorted(name for name, count in definitions.items() if count == 1))
    inventions: list[dict[str, object]] = []
    absent: list[dict[str, object]] = []
    for path, tree in trees.items():
        file = path.relative_to(root).as_posix()
        absent += [{"file": file, "line": line} for line in absent_import_lines(tree)]
        if offsets_are_exact(sources[path]):
            kinds = apply(path, list(inventor.edits(tree)))
            lines = path.read_bytes().splitlines()
            inventions += [
                {"file": file, "line": line, "kind": kind, "source": lines[line - 1].decode().strip()}
                for line, kind in sorted(kinds.items())
            ]
    size = sum(source.count(b"\n") for source in sources.values())
    json.dump({"lines": size, "inventions": inventions, "absent": absent}, sys.stdout)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
