"""Finds the names that a module's source binds, whichever branches run."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterator

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
SCOPES = (*FUNCTIONS, ast.ClassDef, ast.Lambda)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
# These copy or intercept attributes that were first stored somewhere else.
COPYING_METHODS = {"__setstate__", "__copy__", "__deepcopy__", "__setattr__"}
COMPUTED = "*"


class Source:
    """What one module's source shows."""

    def __init__(self, code: bytes) -> None:
        tree = ast.parse(code)
        self.globals = bindings(tree.body) - deleted(tree.body)
        self.stored: set[str] = set()
        self.words: set[str] = set()
        # Each `x.y` and `from x import y`, as x to its ys.
        self.taken_from: dict[str, set[str]] = defaultdict(set)
        # By qualname. COMPUTED stands for names that are only known at run time.
        self.classes: dict[str, set[str]] = defaultdict(set)
        for node in ast.walk(tree):
            self.stored.update(name for _, name in stores(node) if name != COMPUTED)
            if isinstance(node, ast.Global):
                self.globals.update(node.names)
            elif isinstance(node, ast.Attribute):
                self.taken_from[name_of(node.value)].add(node.attr)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                self.taken_from[node.module].update(alias.name for alias in node.names)
            elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                self.words.update([node.value] if node.value.isidentifier() else [])
        # A variable called action most likely holds the module's Action.
        self.namesakes = {n.name.lower(): n.name for n in tree.body if isinstance(n, ast.ClassDef)}
        self._read_scope(tree.body, "", "")

    def _read_scope(self, body: list[ast.stmt], prefix: str, owner: str) -> None:
        for node in statements(body):
            if isinstance(node, ast.ClassDef):
                qualname = prefix + node.name
                self._add(qualname, bindings(node.body) - deleted(node.body))
                self._read_scope(node.body, qualname + ".", qualname)
            elif isinstance(node, FUNCTIONS):
                self._read_function(node, owner)
                self._read_scope(node.body, f"{prefix}{node.name}.<locals>.", "")

    def _read_function(self, function: ast.FunctionDef | ast.AsyncFunctionDef, owner: str) -> None:
        first = [arg.arg for arg in [*function.args.posonlyargs, *function.args.args][:1]]
        if any(name_of(d) == "staticmethod" for d in function.decorator_list):
            first = []
        selves = {"self", "cls", *first} if owner else set()
        instances = {**self.namesakes, **constructed(function, owner)}
        instances.update(dict.fromkeys(selves, owner))
        for node in ast.walk(function):
            for receiver, name in stores(node):
                computed_here = receiver in selves and function.name not in COPYING_METHODS
                if receiver in instances and (name != COMPUTED or computed_here):
                    self._add(instances[receiver], {name})
            # What a class reads from self, other code in the module may have stored there.
            if isinstance(node, ast.Attribute) and name_of(node.value) in selves:
                self._add(owner, {node.attr} & self.stored)

    def _add(self, qualname: str, names: set[str]) -> None:
        prefix = "_" + qualname.rpartition(".")[2].lstrip("_")
        self.classes[qualname].update(
            prefix + n if n.startswith("__") and not n.endswith("__") else n for n in names
        )


def statements(body: list[ast.stmt]) -> Iterator[ast.AST]:
    """Yield the nodes that run in a scope on import, without entering inner scopes."""
    pending: list[ast.AST] = list(body)
    while pending:
        node = pending.pop()
        yield node
        if isinstance(node, ast.If) and is_main_guard(node.test):
            pending += node.orelse
        elif not isinstance(node, (*SCOPES, *COMPREHENSIONS)):
            pending += ast.iter_child_nodes(node)


def is_main_guard(test: ast.expr) -> bool:
    return (
        isinstance(test, ast.Compare)
        and name_of(test.left) == "__name__"
        and isinstance(test.ops[0], ast.Eq)
        and literal(test.comparators[0]) == "__main__"
    )


def bindings(body: list[ast.stmt]) -> set[str]:
    names = set()
    for node in statements(body):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, (*FUNCTIONS, ast.ClassDef)):
            names.add(node.name)
        elif isinstance(node, ast.alias) and node.name != "*":
            names.add(node.asname or node.name.partition(".")[0])
    return names


def deleted(body: list[ast.stmt]) -> set[str]:
    """The names that a scope deletes unconditionally."""
    return {name_of(t) for node in body if isinstance(node, ast.Delete) for t in node.targets}


def constructed(function: ast.AST, owner: str) -> dict[str, str]:
    """Map the locals that hold the result of a call to the class it may have made."""
    found = {}
    for node in ast.walk(function):
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Call):
            callee = node.value.func
            makes_own = name_of(callee) == "cls" or attribute_of(callee) in ("__new__", "__class__")
            made = owner if makes_own else name_of(callee)
            found.update({name_of(t): made for t in node.targets if name_of(t) and made})
    return found


def stores(node: ast.AST) -> Iterator[tuple[str, str]]:
    """Yield the receiver's name (or "") and the attribute, if the node stores one."""
    if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
        yield name_of(node.value), COMPUTED if node.attr == "__dict__" else node.attr
    elif isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store):
        if dict_owner(node.value):
            # Python 3.8 wraps the key in an Index node.
            key = next(ast.iter_child_nodes(node.slice), None) if is_index(node) else node.slice
            yield dict_owner(node.value), literal(key)
    elif isinstance(node, ast.Call):
        callee = name_of(node.func) or attribute_of(node.func)
        if callee in ("setattr", "__setattr__") and len(node.args) == 3:
            yield name_of(node.args[0]), literal(node.args[1])
        elif callee == "update_wrapper" and node.args:
            yield name_of(node.args[0]), COMPUTED
        elif isinstance(node.func, ast.Attribute) and callee == "update":
            yield dict_owner(node.func.value), COMPUTED


def is_index(node: ast.Subscript) -> bool:
    return type(node.slice).__name__ == "Index"


def dict_owner(node: ast.AST) -> str:
    """The x of `x.__dict__` or `vars(x)`."""
    if isinstance(node, ast.Attribute) and node.attr == "__dict__":
        return name_of(node.value)
    if isinstance(node, ast.Call) and name_of(node.func) == "vars" and node.args:
        return name_of(node.args[0])
    return ""


def literal(node: ast.AST | None) -> str:
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return node.value
    return COMPUTED


def name_of(node: ast.AST) -> str:
    return node.id if isinstance(node, ast.Name) else ""


def attribute_of(node: ast.AST) -> str:
    return node.attr if isinstance(node, ast.Attribute) else ""
