"""Reads typeshed's stubs into a Library, evaluating their conditions."""

from __future__ import annotations

import ast
import operator
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from .model import ANY_MINOR, MINORS, PLATFORMS, Fact, Kind, Library, Module, Symbol, is_private

STUB_ROOT = "mypy/typeshed/stdlib/"
STUB_ONLY_MODULES = ("_typeshed", "typing_extensions", "sys._monitoring", "sys.__jit")
DROPPED_DECORATORS = {
    "abstractmethod",
    "deprecated",
    "disjoint_base",
    "overload",  # written again wherever a name ends up with several signatures
    "type_check_only",
}
PROPERTY_ALIASES = {"_builtins_property", "_magic_enum_attr"}
LONGEST_DEFAULT = 16

# A world is a minor version on a platform; a statement holds in some worlds.
World = tuple[int, str]
Worlds = frozenset[World]
Placed = tuple[ast.stmt, Worlds]


class Typeshed:
    """The parsed stubs of a mypy wheel."""

    def __init__(self, wheel: Path) -> None:
        self.trees: dict[str, ast.Module] = {}
        self.packages: set[str] = set()
        self.ranges: dict[str, range] = {}
        with zipfile.ZipFile(wheel) as archive:
            self._read_versions(archive.read(STUB_ROOT + "VERSIONS").decode())
            for path in sorted(archive.namelist()):
                if path.startswith(STUB_ROOT) and path.endswith(".pyi"):
                    dotted = path[len(STUB_ROOT) : -len(".pyi")].replace("/", ".")
                    name = dotted.removesuffix(".__init__")
                    self.trees[name] = ast.parse(archive.read(path), path)
                    if name != dotted:
                        self.packages.add(name)

    def _read_versions(self, text: str) -> None:
        for line in text.splitlines():
            name, _, span = line.partition("#")[0].strip().partition(": ")
            if name:
                first, last = (v.removeprefix("3.") for v in span.split("-"))
                self.ranges[name] = range(int(first), int(last or MINORS[-1]) + 1)

    def minors(self, module: str) -> range:
        """The versions that have a module."""
        while module not in self.ranges:
            module = module.rsplit(".", 1)[0]
        return self.ranges[module]

    def library(self, minor: int) -> Library:
        """Declare everything that typeshed gives a version, on any platform."""
        library = Library(minor)
        readers = {}
        for name in self.trees:
            minors = [m for m in MINORS if m in self.minors(name) and minor in (m, ANY_MINOR)]
            if minors:
                worlds = frozenset((m, p) for m in minors for p in PLATFORMS)
                readers[name] = ModuleReader(self, name, worlds)
                library.modules[name] = readers[name].module
        for reader in readers.values():
            reader.expand_stars(readers)
        return library


class ModuleReader:
    """Turns one stub into a Module."""

    def __init__(self, typeshed: Typeshed, name: str, worlds: Worlds) -> None:
        self.typeshed = typeshed
        self.module = Module(name, "")
        self.module.stub_only = any(f"{name}.".startswith(f"{m}.") for m in STUB_ONLY_MODULES)
        self.in_folder = name in typeshed.packages
        self.module.is_package = self.in_folder and self.module.stub_only
        self.stars: list[tuple[str, Worlds]] = []
        self.borrowed_exports: list[str] = []
        self._fill(self.module, list(flatten(typeshed.trees[name].body, worlds)))

    def _fill(self, scope: Symbol, statements: list[Placed]) -> None:
        by_name: dict[str, list[tuple[Fact, ast.stmt, Worlds]]] = {}
        for node, worlds in statements:
            if scope is self.module and self._take_exports(node):
                continue
            platforms = frozenset(platform for _, platform in worlds)
            for name, fact in self._bindings(node, worlds):
                placed = replace(fact, platforms=platforms)
                by_name.setdefault(name, []).append((placed, node, worlds))
        for name, found in by_name.items():
            found.sort(key=lambda entry: preference(entry[2]))
            symbol = scope.declare(name, *merge([fact for fact, _, _ in found]))
            if scope is self.module:
                symbol.stub_only = all(serves_stub(name, f, node) for f, node, _ in found)
            if symbol.kind is Kind.CLASS:
                bodies = [(n.body, w) for _, n, w in found if isinstance(n, ast.ClassDef)]
                self._fill(symbol, [p for body, w in bodies for p in flatten(body, w)])

    def _take_exports(self, node: ast.stmt) -> bool:
        match node:
            case (
                ast.Assign(targets=[ast.Name("__all__")], value=value)
                | ast.AugAssign(target=ast.Name("__all__"), value=value)
            ):
                self.module.exports = {*(self.module.exports or ()), *ast.literal_eval(value)}
            case ast.ImportFrom(names=[ast.alias("__all__")]):
                self.borrowed_exports.append(self._absolute(node))
            case _:
                return False
        return True

    def _bindings(self, node: ast.stmt, worlds: Worlds) -> Iterator[tuple[str, Fact]]:
        match node:
            case ast.Import():
                for alias in node.names:
                    kind = Kind.MODULE if alias.asname else Kind.IMPORT
                    yield alias.asname or alias.name.partition(".")[0], Fact(kind, value=alias.name)
            case ast.ImportFrom(names=[ast.alias("*")]):
                self.stars.append((self._absolute(node), worlds))
            case ast.ImportFrom():
                for alias in node.names:
                    yield alias.asname or alias.name, self._imported(node, alias.name)
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                if not decorator_names(node) & {"setter", "deleter"}:
                    yield node.name, function_fact(node)
            case ast.ClassDef():
                bases = tuple(ast.unparse(base) for base in [*node.bases, *node.keywords])
                yield node.name, Fact(Kind.CLASS, params=bases, decorators=decorators(node))
            case ast.Assign(targets=[ast.Name(name)]):
                yield name, Fact(Kind.VAR, value=text(node.value))
            case ast.AnnAssign(target=ast.Name(name)):
                yield name, Fact(Kind.VAR, text(node.annotation), text(node.value))
            case ast.Expr() | ast.Pass() | ast.Delete():
                pass
            case _:
                raise ValueError(f"{self.module.module}: cannot read `{ast.unparse(node)}`")

    def _imported(self, node: ast.ImportFrom, name: str) -> Fact:
        source = self._absolute(node)
        if source == self.module.module and f"{source}.{name}" in self.typeshed.trees:
            return Fact(Kind.MODULE, value=f"{source}.{name}")
        return Fact(Kind.FROM, source, name)

    def _absolute(self, node: ast.ImportFrom) -> str:
        parts = self.module.module.split(".")
        kept = len(parts) + self.in_folder - node.level if node.level else 0
        return ".".join([*parts[:kept], *filter(None, [node.module])])

    def expand_stars(self, readers: dict[str, ModuleReader]) -> None:
        """Replace star imports with the names they bring, so that `__all__` can change later."""
        module = self.module
        stars, self.stars = sorted(self.stars, key=lambda star: preference(star[1])), []
        for source, worlds in stars:
            if source not in readers:
                continue
            readers[source].expand_stars(readers)
            platforms = frozenset(platform for _, platform in worlds)
            for name in star_names(readers[source].module):
                if name not in module.members or module.members[name].stub_only:
                    module.declare(name, Fact(Kind.FROM, source, name, platforms=platforms))
        for source in self.borrowed_exports:
            module.exports = {*(module.exports or ()), *(readers[source].module.exports or ())}
        for name in (module.exports or set()) & module.members.keys():
            module.members[name].stub_only = False


def star_names(module: Module) -> list[str]:
    if module.exports is not None:
        return [name for name in module.members if name in module.exports]
    return [n for n, s in module.members.items() if not n.startswith("_") and not s.stub_only]


def flatten(body: list[ast.stmt], worlds: Worlds) -> Iterator[Placed]:
    """Yield the statements that hold in some world, without the `if`s around them."""
    for node in body if worlds else []:
        if isinstance(node, ast.If):
            taken = frozenset(world for world in worlds if holds(node.test, world))
            yield from flatten(node.body, taken)
            yield from flatten(node.orelse, worlds - taken)
        else:
            yield node, worlds


def holds(test: ast.expr, world: World) -> bool:
    minor, platform = world
    match test:
        case ast.BoolOp(op, values):
            return (all if isinstance(op, ast.And) else any)(holds(v, world) for v in values)
        case ast.Compare(ast.Attribute(attr="version_info"), [ast.GtE() | ast.Lt() as op], [bound]):
            compare = operator.ge if isinstance(op, ast.GtE) else operator.lt
            return bool(compare((3, minor), ast.literal_eval(bound)))
        case ast.Compare(ast.Attribute(attr="platform"), [op], [ast.Constant(value)]):
            if value not in PLATFORMS and platform == "other":
                return True
            return (platform == value) == isinstance(op, ast.Eq)
        case ast.Name("TYPE_CHECKING"):
            return True
    raise ValueError(f"cannot evaluate the condition `{ast.unparse(test)}`")


def preference(worlds: Worlds) -> tuple[int, int]:
    """Sort key that puts the newest version first, then the commonest platform."""
    return min((-minor, PLATFORMS.index(platform)) for minor, platform in worlds)


def merge(facts: list[Fact]) -> list[Fact]:
    """Keep every signature of a function and every dotted import, but one of anything else."""
    best = facts[0]
    if best.kind is Kind.IMPORT:
        return list(dict.fromkeys(f for f in facts if f.kind is Kind.IMPORT))
    if best.kind in (Kind.DEF, Kind.ASYNC) and "property" not in best.decorators:
        signatures = [f for f in facts if f.kind in (Kind.DEF, Kind.ASYNC)]
        return list(dict.fromkeys(f for f in signatures if "property" not in f.decorators))
    return [replace(best, platforms=frozenset().union(*(f.platforms for f in facts)))]


def serves_stub(name: str, fact: Fact, node: ast.stmt) -> bool:
    """Tell whether a module-level name is there only for the stub's annotations."""
    match node:
        case ast.Import() | ast.ImportFrom():
            return not any(alias.name == alias.asname == name for alias in node.names)
        case ast.ClassDef():
            # A private class of another platform cannot be checked against an interpreter.
            checkable = is_private(name) and "linux" in fact.platforms
            return checkable or "type_check_only" in decorator_names(node)
        case ast.FunctionDef():
            return "type_check_only" in decorator_names(node)
    is_alias = bool(fact.value) and fact.type in ("", "TypeAlias")
    return is_alias and is_private(name) and "linux" in fact.platforms


Decorated = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def decorator_name(node: ast.expr) -> str:
    return ast.unparse(node).partition("(")[0].rpartition(".")[2]


def decorator_names(node: Decorated) -> set[str]:
    return {decorator_name(d) for d in node.decorator_list}


def decorators(node: Decorated) -> tuple[str, ...]:
    kept = [text(d) for d in node.decorator_list if decorator_name(d) not in DROPPED_DECORATORS]
    return tuple("property" if d in PROPERTY_ALIASES else d for d in kept)


def function_fact(node: ast.FunctionDef | ast.AsyncFunctionDef) -> Fact:
    args = node.args
    positional = [*args.posonlyargs, *args.args]
    defaults = [*[None] * (len(positional) - len(args.defaults)), *args.defaults]
    params = list(map(parameter, positional, defaults))
    if args.posonlyargs:
        params.insert(len(args.posonlyargs), "/")
    if args.vararg or args.kwonlyargs:
        params.append("*" + (parameter(args.vararg, None) if args.vararg else ""))
    params += map(parameter, args.kwonlyargs, args.kw_defaults)
    if args.kwarg:
        params.append("**" + parameter(args.kwarg, None))
    kind = Kind.ASYNC if isinstance(node, ast.AsyncFunctionDef) else Kind.DEF
    return Fact(kind, text(node.returns), params=tuple(params), decorators=decorators(node))


def parameter(arg: ast.arg, default: ast.expr | None) -> str:
    declared = f"{arg.arg}: {text(arg.annotation)}" if arg.annotation else arg.arg
    match default:
        case None:
            return declared
        case ast.Constant(None | True | False):
            return f"{declared}={text(default)}"
        case ast.Constant(str(value)) if len(value) <= LONGEST_DEFAULT:
            return f"{declared}={text(default)}"
    return f"{declared}=..."


def text(node: ast.expr | None) -> str:
    return ast.unparse(node) if node else ""
