"""Makes declared signatures accept every call that the real function accepts."""

from __future__ import annotations

import functools
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass

from .model import RUNTIME, Fact, Kind, Symbol
from .probe.callables import without_first

BINDINGS = ("staticmethod", "classmethod")
MANY_ARGUMENTS = 40

Params = tuple[str, ...]
# How many positional arguments, and which keywords.
Call = tuple[int, frozenset[str]]


@dataclass(frozen=True)
class Shape:
    """Which calls a parameter list accepts."""

    positional: tuple[str, ...]
    keywords: frozenset[str]  # may be passed by name
    required: frozenset[str]
    has_args: bool
    has_kwargs: bool

    def accepts(self, call: Call) -> bool:
        count, names = call
        filled = frozenset(self.positional[:count])
        named = names & self.keywords
        return (
            (count <= len(self.positional) or self.has_args)
            and (named == names or self.has_kwargs)
            and not named & filled
            and self.required <= filled | named
        )

    def calls(self) -> Iterator[Call]:
        """Yield working calls, with no optional keyword, each one, each pair, and all."""
        for count in range(MANY_ARGUMENTS if self.has_args else len(self.positional) + 1):
            filled = frozenset(self.positional[:count])
            needed = self.required - filled
            optional = (self.keywords - filled - needed) | ({"?"} if self.has_kwargs else set())
            if needed <= self.keywords:
                for size in {0, 1, 2, len(optional)}:
                    for extra in itertools.combinations(optional, size):
                        yield count, needed.union(extra)


@functools.cache
def shape(params: Params) -> Shape:
    positional: list[str] = []
    keywords, required = set[str](), set[str]()
    star = has_args = has_kwargs = False
    for param in params:
        name = re.split("[:=]", param)[0]
        if name == "/":
            keywords.clear()
        elif name.startswith("**"):
            has_kwargs = True
        elif name.startswith("*"):
            star, has_args = True, name != "*"
        else:
            positional += [] if star else [name]
            keywords.add(name)
            if "=" not in re.sub(r"\[.*\]", "", param):
                required.add(name)
    return Shape(tuple(positional), frozenset(keywords), frozenset(required), has_args, has_kwargs)


@functools.cache
def covers(declared: tuple[Params, ...], real: Params) -> bool:
    shapes = [shape(params) for params in declared]
    return all(any(s.accepts(call) for s in shapes) for call in shape(real).calls())


def is_callable(symbol: Symbol) -> bool:
    return symbol.is_function and "property" not in symbol.facts[0].decorators


def binding_of(function: Symbol) -> str:
    """Its decorator among BINDINGS, if any."""
    return next((d for d in function.facts[0].decorators if d in BINDINGS), "")


def takes_self(function: Symbol) -> bool:
    is_static = binding_of(function) == "staticmethod" and function.name != "__new__"
    return "." in function.qualname and not is_static


def accepts_all(function: Symbol, real: list[str]) -> bool:
    """Tell whether some overload accepts each call that the real parameters accept."""
    bound = takes_self(function)
    declared = (without_first(list(f.params)) if bound else f.params for f in function.facts)
    return covers(tuple(map(tuple, declared)), tuple(real))


def with_self(params: list[str], name: str, binding: str) -> Params:
    """Give a method's parameters their first one back."""
    if binding == "staticmethod" and name != "__new__":
        return tuple(params)
    first = "cls" if binding or name == "__new__" else "self"
    while first in (re.split("[:=]", param)[0].lstrip("*") for param in params):
        first = "_" + first
    # Then a keyword that happens to be called self goes to **kwargs.
    slash = ["/"] if shape(tuple(params)).has_kwargs and "/" not in params else []
    return (first, *slash, *params)


def runtime_overload(like: Symbol, params: list[str]) -> Fact:
    """The real parameters, as a further overload of a declared function."""
    binding = binding_of(like)
    written = with_self(params, like.name, binding) if "." in like.qualname else tuple(params)
    decorators = (RUNTIME, binding) if binding else (RUNTIME,)
    return Fact(like.kind or Kind.DEF, params=written, decorators=decorators)


def widen(function: Symbol, params: list[str]) -> None:
    if is_callable(function) and not accepts_all(function, params):
        function.facts.append(runtime_overload(function, params))
