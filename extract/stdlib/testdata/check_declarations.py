"""Checks rendered declarations against the interpreter that runs this.

Standard input is a JSON object of module names to declarations. Each fault is printed on a
line, and the last line counts what was compared. It shares no code with the generator.
"""

from __future__ import annotations

import ast
import importlib
import inspect
import json
import keyword
import sys
import warnings
from collections.abc import Iterator
from types import FunctionType
from typing import NamedTuple

SAMPLE = """
    abc argparse array ast asyncio base64 bisect builtins calendar codecs collections
    collections.abc concurrent.futures configparser contextlib contextvars copy csv dataclasses
    datetime decimal difflib doctest email.message email.utils enum fractions ftplib functools
    gettext glob gzip heapq hmac html.parser http http.client http.cookies http.server importlib
    importlib.metadata inspect io ipaddress itertools json locale logging logging.handlers math
    mimetypes multiprocessing multiprocessing.pool operator optparse os os.path pathlib pdb pickle
    platform pprint queue random re secrets selectors shlex shutil smtplib socketserver statistics
    string struct subprocess sys tarfile tempfile textwrap threading time timeit tokenize
    traceback types typing unittest unittest.mock urllib.parse urllib.request uuid warnings
    weakref xml.dom.minidom xml.etree.ElementTree zipfile
"""
# These appear and vanish as a program runs, or differ between builds.
TRANSIENT = {"__warningregistry__", "__slotnames__", "__annotations__", "__getattr__"}
BUILD_DEPENDENT_CONSTANTS = ("os", "time", "locale")
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class Declared(NamedTuple):
    """The statements that bind a name, and the module they stand in."""

    module: str
    nodes: list[ast.stmt]


def scope_of(body: list[ast.stmt]) -> dict[str, list[ast.stmt]]:
    scope: dict[str, list[ast.stmt]] = {}
    for node in body:
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            name = node.names[0].asname or node.names[0].name.partition(".")[0]
        elif isinstance(node, (*FUNCTIONS, ast.ClassDef)):
            name = node.name
        elif isinstance(node, ast.Assign):
            name = dotted(node.targets[0])
        elif isinstance(node, ast.AnnAssign):
            name = dotted(node.target)
        else:
            assert isinstance(node, ast.Expr), f"unexpected statement {ast.dump(node)}"
            continue
        scope.setdefault(name, []).append(node)
    return scope


def dotted(node: ast.expr | None) -> str:
    if isinstance(node, ast.Subscript):
        return dotted(node.value)
    if isinstance(node, ast.Attribute):
        return f"{dotted(node.value)}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


class Checker:
    def __init__(self, texts: dict[str, str]) -> None:
        self.trees = {module: ast.parse(text, module) for module, text in texts.items()}
        self.scopes = {module: scope_of(tree.body) for module, tree in self.trees.items()}
        # No source may bind __debug__, so the resolver supplies it and the declarations do not.
        self.scopes["builtins"]["__debug__"] = scope_of(ast.parse("_ = ...").body)["_"]
        self.compared = 0

    def listed(self, module: str, name: str) -> set[str]:
        nodes = [n for n in self.scopes[module].get(name, []) if isinstance(n, ast.Assign)]
        return {item for node in nodes for item in ast.literal_eval(node.value)}

    def find(self, module: str, name: str) -> Declared | None:
        """Follow a dotted name through imports and aliases."""
        first, _, rest = name.partition(".")
        if first not in self.scopes.get(module, ()):
            if f"{module}.{first}" in self.scopes:
                return self.find(f"{module}.{first}", rest)
            return self.find("builtins", name) if first in self.scopes["builtins"] else None
        nodes = self.scopes[module][first]
        node, suffix = nodes[0], name[len(first) :]
        if isinstance(node, ast.Import):
            return self.find(node.names[0].name if node.names[0].asname else first, rest)
        if isinstance(node, ast.ImportFrom):
            return self.find(node.module or "", node.names[0].name + suffix)
        if isinstance(node, (ast.Assign, ast.AnnAssign)) and dotted(node.value):
            return self.find(module, dotted(node.value) + suffix)
        if rest and isinstance(node, ast.ClassDef):
            return self.members(Declared(module, nodes)).get(rest)
        return Declared(module, nodes)

    def ancestry(self, cls: Declared) -> list[Declared]:
        node, order = cls.nodes[0], [cls]
        assert isinstance(node, ast.ClassDef)
        for base in [dotted(base) for base in node.bases] + ["object"] * (node.name != "object"):
            found = self.find(cls.module, base)
            if found and isinstance(found.nodes[0], ast.ClassDef):
                order += self.ancestry(found)
        return [c for i, c in enumerate(order) if c not in order[i + 1 :]]

    def members(self, cls: Declared) -> dict[str, Declared]:
        found = {}
        for module, (node, *_) in reversed(self.ancestry(cls)):
            assert isinstance(node, ast.ClassDef)
            found.update({n: Declared(module, v) for n, v in scope_of(node.body).items()})
        return found

    def unbound_names(self, module: str) -> Iterator[str]:
        nodes = list(ast.walk(self.trees[module]))
        bound = {"__runtime__", *self.scopes[module], *self.scopes["builtins"]}
        bound.update(n for c in nodes if isinstance(c, ast.ClassDef) for n in scope_of(c.body))
        used = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
        yield from (f"{module} uses {name} without binding it" for name in used - bound)

    def module_faults(self, name: str) -> Iterator[str]:
        module = importlib.import_module(name)
        existing = self.scopes[name].keys() - self.listed(name, "__stub_only__")
        for member in real_names(module):
            self.compared += 1
            if member not in existing:
                if not (member.isupper() and name in BUILD_DEPENDENT_CONSTANTS):
                    yield f"{name}.{member} is missing"
                continue
            value, declared = getattr(module, member, None), self.find(name, member)
            if declared and inspect.isfunction(value):
                yield from self.call_faults(f"{name}.{member}", value, declared)
            elif declared and inspect.isclass(value):
                yield from self.class_faults(f"{name}.{member}", value, declared)
        for member in set(getattr(module, "__all__", ())) & existing - self.listed(name, "__all__"):
            yield f"{name}.__all__ lacks {member}"

    def class_faults(self, name: str, cls: type, declared: Declared) -> Iterator[str]:
        if not isinstance(declared.nodes[0], ast.ClassDef):
            return
        members = self.members(declared)
        of_metaclass = set(dir(type(cls))) - set(object.__dir__(cls))
        for member in set(real_names(cls)) - of_metaclass - {"__getattribute__"}:
            self.compared += 1
            value = inspect.getattr_static(cls, member, None)
            if member not in members:
                if "__getattr__" not in members and any(member in vars(c) for c in cls.__mro__):
                    yield f"{name}.{member} is missing"
            elif inspect.isfunction(value):
                yield from self.call_faults(f"{name}.{member}", value, members[member])

    def call_faults(self, name: str, function: FunctionType, declared: Declared) -> Iterator[str]:
        """Try the shortest and the longest call, by position and by keyword."""
        overloads = [node for node in declared.nodes if isinstance(node, FUNCTIONS)]
        decorators = {dotted(d) for node in overloads for d in node.decorator_list}
        if not overloads or decorators & {"property", "staticmethod"}:
            return
        function.__annotations__ = {}  # since Python 3.14, reading them evaluates them
        real = inspect.signature(function, follow_wrapped=False).parameters.values()
        params = [p for p in real if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
        for passed in (params, [p for p in params if p.default is p.empty]):
            by_position = sum(p.kind is not p.KEYWORD_ONLY for p in passed)
            fewest = max(sum(p.kind is p.POSITIONAL_ONLY for p in passed), min(by_position, 1))
            for count in (by_position, fewest) if by_position else ():
                keywords = {p.name for p in passed[count:]}
                if not any(binds(node.args, count, keywords) for node in overloads):
                    yield f"{name} rejects {count} arguments with keywords {sorted(keywords)}"


def binds(args: ast.arguments, count: int, keywords: set[str]) -> bool:
    positional = [*args.posonlyargs, *args.args]
    nameable = {a.arg for a in [*positional[max(count, len(args.posonlyargs)) :], *args.kwonlyargs]}
    required = {a.arg for a in positional[count : len(positional) - len(args.defaults)]}
    required.update(a.arg for i, a in enumerate(args.kwonlyargs) if not args.kw_defaults[i])
    return (
        (count <= len(positional) or args.vararg is not None)
        and (keywords <= nameable or args.kwarg is not None)
        and required <= keywords & nameable
    )


def real_names(value: object) -> list[str]:
    names = set(dir(value)) - TRANSIENT - {"__all__"}
    return sorted(name for name in names if name.isidentifier() and not keyword.iskeyword(name))


def main() -> None:
    warnings.simplefilter("ignore")
    checker = Checker(json.load(sys.stdin))
    faults = [fault for module in checker.trees for fault in checker.unbound_names(module)]
    for module in SAMPLE.split():
        faults += checker.module_faults(module)
    print(*sorted(set(faults)), checker.compared, sep="\n")


if __name__ == "__main__":
    main()
