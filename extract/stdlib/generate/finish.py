"""Last touches that make a Library's declarations stand alone."""

from __future__ import annotations

from dataclasses import replace

from .model import Fact, Kind, Library, Module, Symbol


def finish(library: Library) -> None:
    for module in library.modules.values():
        for symbol in module.walk():
            if symbol.is_function and len(symbol.facts) > 1:
                mark_overloads(module, symbol)
        if module.exports is not None:
            module.declare("__all__", name_list(importable(library, module)))
        if stub_only := {name for name, s in module.members.items() if s.stub_only}:
            module.declare("__stub_only__", name_list(stub_only)).stub_only = True


def mark_overloads(module: Module, function: Symbol) -> None:
    function.facts = [replace(f, decorators=("overload", *f.decorators)) for f in function.facts]
    if "overload" not in module.members:
        module.declare("overload", Fact(Kind.FROM, "typing", "overload")).stub_only = True


def importable(library: Library, module: Module) -> set[str]:
    """The names of `__all__` that this version has."""
    present = {name for name, symbol in module.members.items() if not symbol.stub_only}
    public = {name for name in present if not name.startswith("_")}
    exports = (module.exports or set()) | (public if module.exports_everything else set())
    return {n for n in exports if n in present or f"{module.module}.{n}" in library.modules}


def name_list(names: set[str]) -> Fact:
    return Fact(Kind.VAR, value="[" + ", ".join(f'"{name}"' for name in sorted(names)) + "]")
