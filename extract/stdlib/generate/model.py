"""The standard library of one Python version, as declarations that can be looked up."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum

ANY_MINOR = 0
MINORS = range(8, 16)
# "other" stands for every system that typeshed does not single out.
PLATFORMS = ("linux", "darwin", "win32", "other")
RUNTIME = "__runtime__"


class Kind(StrEnum):
    """What a fact declares. The Go side renders each kind."""

    IMPORT = "import"  # import <value>
    MODULE = "module"  # import <value> as <name>
    FROM = "from"  # from <type> import <value> as <name>
    DEF = "def"  # <type> is the result
    ASYNC = "async"
    CLASS = "class"  # <params> are the bases and class keywords
    VAR = "var"  # <name>: <type> = <value>


@dataclass(frozen=True)
class Fact:
    """One declaration of a name."""

    kind: Kind
    type: str = ""
    value: str = ""
    params: tuple[str, ...] = ()
    decorators: tuple[str, ...] = ()
    platforms: frozenset[str] = field(default=frozenset(PLATFORMS), compare=False)


UNKNOWN = Fact(Kind.VAR, value="...")


@dataclass(eq=False)
class Symbol:
    """A module, or a name in a module or class. Several facts are overloads."""

    module: str
    qualname: str
    facts: list[Fact] = field(default_factory=list)
    members: dict[str, Symbol] = field(default_factory=dict)
    stub_only: bool = False
    # Known from an interpreter alone: typeshed does not list it.
    runtime_only: bool = False

    @property
    def kind(self) -> Kind | None:
        return self.facts[0].kind if self.facts else None

    @property
    def name(self) -> str:
        return self.qualname.rpartition(".")[2]

    @property
    def key(self) -> str:
        return f"{self.module}:{self.qualname}"

    @property
    def is_function(self) -> bool:
        return self.kind in (Kind.DEF, Kind.ASYNC)

    def declare(self, name: str, *facts: Fact, runtime_only: bool = False) -> Symbol:
        """Bind name in this scope, replacing what it was."""
        qualname = f"{self.qualname}.{name}" if self.qualname else name
        symbol = Symbol(self.module, qualname, list(facts), runtime_only=runtime_only)
        self.members[name] = symbol
        return symbol

    def walk(self) -> Iterator[Symbol]:
        """Yield everything declared inside, at any depth."""
        for member in list(self.members.values()):
            yield member
            yield from member.walk()


@dataclass(eq=False)
class Module(Symbol):
    """A module's scope. `exports` is its `__all__`."""

    exports: set[str] | None = None
    # Some real module has no `__all__`, so a star import takes all its public names.
    exports_everything: bool = False
    is_package: bool = False
    # Not introspected on purpose, so it may hold any submodule.
    is_opaque: bool = False


@dataclass
class Library:
    """Every module of one version, or of all at once for ANY_MINOR."""

    minor: int
    modules: dict[str, Module] = field(default_factory=dict)
    # Bases that real classes have and their declarations hide.
    real_bases: dict[Symbol, list[Symbol]] = field(default_factory=dict)

    @property
    def object(self) -> Symbol:
        return self.modules["builtins"].members["object"]

    def classes(self) -> Iterator[Symbol]:
        for module in self.modules.values():
            yield from (s for s in module.walk() if s.kind is Kind.CLASS)

    def resolve(self, module: str, dotted: str, depth: int = 0) -> Symbol | None:
        """Find what a dotted name, as written in module, finally stands for."""
        first, *rest = dotted.partition("[")[0].split(".")
        scope = self.modules.get(module)
        if scope is None or depth > 20:
            return None
        found = scope.members.get(first) or self.modules["builtins"].members.get(first)
        found = found and self.follow(found, depth)
        for name in rest:
            found = found and self._attribute(found, name, depth)
        return found

    def follow(self, symbol: Symbol, depth: int = 0) -> Symbol | None:
        """See through imports and aliases."""
        fact = symbol.facts[0]
        if fact.kind is Kind.IMPORT:
            return self.modules.get(symbol.name)
        if fact.kind is Kind.MODULE:
            return self.modules.get(fact.value)
        if fact.kind is Kind.FROM:
            source = self.modules.get(fact.type)
            return source and self._attribute(source, fact.value, depth + 1)
        is_alias = fact.kind is Kind.VAR and fact.type in ("", "TypeAlias")
        if is_alias and fact.value[:1].isidentifier():
            return self.resolve(symbol.module, fact.value, depth + 1) or symbol
        return symbol

    def _attribute(self, owner: Symbol, name: str, depth: int) -> Symbol | None:
        if name in owner.members and depth <= 20:
            return self.follow(owner.members[name], depth)
        return None if owner.qualname else self.modules.get(f"{owner.module}.{name}")

    def spell(self, cls: Symbol, module: str) -> str:
        """Return a name for a class that works in module, importing it if need be."""
        scope = self.modules[module]
        if cls.module == module or (cls.module == "builtins" and cls.name not in scope.members):
            return cls.qualname
        outer, dot, inner = cls.qualname.partition(".")
        alias = f"_stub_{cls.module.replace('.', '_')}_{outer}"
        scope.declare(alias, Fact(Kind.FROM, cls.module, outer)).stub_only = True
        return alias + dot + inner

    def written_bases(self, cls: Symbol) -> list[Symbol | None]:
        """The bases in order, with None for special forms such as Generic."""
        outer = cls.qualname.rpartition(".")[0]
        bases = []
        for text in cls.facts[0].params:
            if "=" in text.partition("[")[0]:
                continue
            base = self.resolve(cls.module, f"{outer}.{text}") if outer else None
            if base is None or base is cls:
                base = self.resolve(cls.module, text)
            usable = base and base.kind is Kind.CLASS and base is not cls
            bases.append(base if usable else None)
        return bases

    def ancestry(self, cls: Symbol) -> list[Symbol]:
        """The class, then its declared ancestors, each after all that derive from it."""
        order = [cls]
        for base in self.written_bases(cls):
            order += self.ancestry(base) if base else []
        order.append(self.object)
        return list(dict.fromkeys(reversed(order)))[::-1]


def lookup(ancestry: list[Symbol], name: str) -> Symbol | None:
    """Find a member as attribute access would."""
    return next((c.members[name] for c in ancestry if name in c.members), None)


def is_private(name: str) -> bool:
    return name.startswith("_") and not (name.startswith("__") and name.endswith("__"))
