"""Adds to a declared class what its real class really has."""

from __future__ import annotations

from dataclasses import replace

from .model import UNKNOWN, Fact, Kind, Library, Symbol, lookup
from .probe.report import RealClass, Report, Value
from .signatures import accepts_all, is_callable, runtime_overload, widen, with_self

OPEN_CLASS = Fact(Kind.DEF, params=("self", "name"))
CONSTRUCTORS = ("__new__", "__init__")
ANY_ARGUMENTS = ["*args", "**kwargs"]

# Instances answer unlisted names, by means that neither the class nor its source shows.
OPEN_BY_NATURE = {
    "_ctypes:CFuncPtr",
    "_ctypes:Structure",
    "_ctypes:Union",
    "_thread:_local",
    "_threading_local:local",
    "_weakref:CallableProxyType",
    "_weakref:ProxyType",
    "argparse:Namespace",
    "builtins:super",
    "configparser:RawConfigParser",  # a getter for each converter
    "functools:_lru_cache_wrapper",
    "logging:LogRecord",
    "optparse:Values",
    "types:GenericAlias",
    "types:MethodType",
    "types:ModuleType",
    "types:SimpleNamespace",
    "weakref:CallableProxyType",
    "weakref:ProxyType",
}
# These look dynamic, but only ever answer or store names that are declared.
CLOSED = {
    "enum:Enum",
    "enum:EnumMeta",
    "enum:EnumType",
    "mailbox:Message",
    "tarfile:TarInfo",
}


class ClassJoin:
    """Joins one declared class with one real class. Its ancestors must be joined first."""

    def __init__(self, library: Library, cls: Symbol, report: Report, index: int) -> None:
        self.library = library
        self.cls = cls
        self.ancestry = library.ancestry(cls)
        self.mro = [report["classes"][i] for i in report["classes"][index]["mro"]]
        self.members: dict[str, Value] = {}
        for real in reversed(self.mro):
            self.members.update(real["members"])
        self.names = set(self.members).union(*(real["stored"] for real in self.mro))

    def run(self) -> None:
        for name in sorted(self.names - {"__getattr__", "__getattribute__", *CONSTRUCTORS}):
            value = self.members.get(name, {})
            if lookup(self.ancestry, name) is None:
                self.cls.declare(name, member_fact(name, value), runtime_only=True)
            elif "params" in value and value is not self.mro[-1]["members"].get(name):
                self._accept(name, value["params"])
        self._join_constructors()
        if any(is_open(real) for real in self.mro):
            open_up(self.library, self.cls)

    def _accept(self, name: str, params: list[str]) -> None:
        declared = lookup(self.ancestry, name)
        if declared is self.cls.members.get(name) and declared:
            widen(declared, params)
        elif declared and is_callable(declared) and not accepts_all(declared, params):
            # Widening the ancestor would hide wrong calls on its other subclasses.
            self.cls.declare(name, runtime_overload(declared, params), runtime_only=True)

    def _join_constructors(self) -> None:
        """A stub may describe with `__init__` what is really `__new__`, and the reverse."""
        real = {name: self._constructor(name) for name in CONSTRUCTORS}
        written = [value for value in real.values() if value and value.get("python")]
        known = written or [value for value in real.values() if value and "params" in value]
        declared = [name for name in CONSTRUCTORS if self._declares(name)]
        if not declared and not self._is_named_tuple():
            declared = [name for name, value in real.items() if value is not None]
            if declared and not known:
                self._accept(declared[-1], ANY_ARGUMENTS)
        for name in CONSTRUCTORS if known else ():
            own = real[name] or {}
            if own.get("python"):
                self._accept(name, own["params"])
            elif name in declared:
                self._accept(name, known[0]["params"])

    def _constructor(self, name: str) -> Value | None:
        return next((c["members"][name] for c in self.mro[:-1] if name in c["members"]), None)

    def _declares(self, name: str) -> bool:
        declared = lookup(self.ancestry[:-1], name)
        return declared is not None and declared.key != "typing:NamedTuple.__init__"

    def _is_named_tuple(self) -> bool:
        return any(ancestor.key == "typing:NamedTuple" for ancestor in self.ancestry)


def member_fact(name: str, value: Value) -> Fact:
    if not value.get("python"):
        return UNKNOWN
    binding = value.get("binding", "")
    return Fact(
        Kind.ASYNC if value["is_async"] else Kind.DEF,
        params=with_self(value["params"], name, binding),
        decorators=(binding,) if binding else (),
    )


def is_open(real: RealClass) -> bool:
    if f"{real['module']}:{real['qualname']}" in CLOSED:
        return False
    intercepts = real["members"].get("__getattribute__", {}).get("python", False)
    return real["is_open"] or intercepts or "__getattr__" in real["members"]


def open_up(library: Library, cls: Symbol) -> None:
    if lookup(library.ancestry(cls), "__getattr__") is None:
        cls.declare("__getattr__", OPEN_CLASS, runtime_only=True)


def settle_openness(library: Library, cls: Symbol) -> None:
    """Say with `__getattr__` alone that a class answers unlisted names."""
    if cls is not library.object:
        cls.members.pop("__getattribute__", None)
    if cls.key in OPEN_BY_NATURE:
        open_up(library, cls)


def declare_metaclass(library: Library, cls: Symbol, metaclass: Symbol) -> None:
    """Name the real metaclass where the stubs name none."""
    written = (text for ancestor in library.ancestry(cls) for text in ancestor.facts[0].params)
    if metaclass.key != "builtins:type" and not any(t.startswith("metaclass=") for t in written):
        keyword = "metaclass=" + library.spell(metaclass, cls.module)
        cls.facts = [replace(cls.facts[0], params=(*cls.facts[0].params, keyword))]
