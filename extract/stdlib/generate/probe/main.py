"""Describes the running interpreter's standard library."""

from __future__ import annotations

import ast
import collections.abc
import contextlib
import json
import keyword
import sys
import warnings
from pathlib import Path
from types import ModuleType

from .callables import describe_callable, describe_native_constructor
from .modules import discover, import_all, is_off_limits
from .report import RealClass, RealModule, Report, Value
from .source import COMPUTED, Source

CONSTRUCTORS = ("__new__", "__init__")
HEAP_TYPE, IMMUTABLE_TYPE = 1 << 9, 1 << 8
# Left behind by looking, or stated some other way.
NOT_MEMBERS = {"__warningregistry__", "__all__", "__getattr__"}


class Probe:
    """Imports the standard library, reads its source, and reports both."""

    def __init__(self) -> None:
        self.paths = discover()
        self.imported = import_all(list(self.paths))
        self.sources = {
            name: Source(path.read_bytes())
            for name, path in self.paths.items()
            if path and not is_off_limits(name)
        }
        for name, module in self.imported.items():
            real_name = getattr(module.__spec__, "name", "") if is_module(module) else ""
            if real_name in self.sources:
                self.sources.setdefault(name, self.sources[real_name])
        self.members = {n: self._read_members(n, m) for n, m in self.imported.items()}
        self.identities: dict[int, int] = {}
        # Classes are keyed by id(), since a metaclass may call two of them equal.
        self.class_ids: dict[int, int] = {}
        self.classes: list[type] = []
        self.class_sources = self._match_class_sources()

    def report(self) -> Report:
        modules = {name: self._module(name) for name in sorted({*self.paths, *self.imported})}
        for cls in sorted(every_class(), key=lambda c: (str(c.__module__), c.__qualname__)):
            self._class_id(cls)
        classes = [self._class(cls) for cls in self.classes]  # the list grows as it is read
        stored = {name for source in self.sources.values() for name in source.stored}
        return {
            "minor": sys.version_info.minor,
            "modules": modules,
            "classes": classes,
            "stored": usable(stored),
        }

    def _read_members(self, name: str, module: ModuleType) -> dict[str, object]:
        candidates = set(vars(module))
        if "__getattr__" in candidates:
            # Ask for every name that its source could be comparing with or building.
            candidates |= self.sources[name].words if name in self.sources else set()
            candidates |= {*getattr(module, "__all__", ()), *dir(module), *dir(collections.abc)}
            candidates |= {n.rpartition("_deprecated_")[2] for n in candidates}
        members = {}
        for member in usable(candidates - NOT_MEMBERS):
            with contextlib.suppress(AttributeError, ImportError):
                members[member] = getattr(module, member)
        return members

    def _match_class_sources(self) -> dict[int, set[str]]:
        """Match by where a class is bound as well, since many rewrite their `__module__`."""
        matches: dict[int, set[str]] = {}
        places = [(str(cls.__module__), cls) for cls in every_class()]
        for name, members in self.members.items():
            places += [(name, v) for v in members.values() if isinstance(v, type) and is_class(v)]
        for name, cls in places:
            may_be_python = cls.__flags__ & HEAP_TYPE and not cls.__flags__ & IMMUTABLE_TYPE
            if may_be_python and name in self.sources:
                shown = self.sources[name].classes.get(cls.__qualname__, ())
                matches.setdefault(id(cls), set()).update(shown)
        return matches

    def _module(self, name: str) -> RealModule:
        module, source, path = self.imported.get(name), self.sources.get(name), self.paths.get(name)
        members = self.members.get(name, {})
        exports = getattr(module, "__all__", None)
        classes = source.classes if source else {}
        return {
            "is_package": bool(path and path.name == "__init__.py"),
            "is_opaque": is_off_limits(name),
            "members": {n: self._global(v) for n, v in members.items()} if module else None,
            "exports": None if exports is None else usable(set(exports)),
            "is_open": hasattr(module, "no_module_has_this_name"),
            "bound": usable(self._shown_globals(name) - NOT_MEMBERS),
            "class_names": {q: usable(classes[q]) for q in sorted(classes) if classes[q]},
        }

    def _shown_globals(self, name: str) -> set[str]:
        if name in self.sources:
            return self.sources[name].globals
        if is_off_limits(name) or (name in self.imported and name != "sys"):
            return set()
        # Another platform's C module, and sys there, show only in how the rest uses them.
        return {n for source in self.sources.values() for n in source.taken_from.get(name, ())}

    def _global(self, value: object) -> Value:
        described = self._value(value, bound=False)
        described["identity"] = self.identities.setdefault(id(value), len(self.identities))
        described["instance_of"] = self._class_id(type(value))
        if is_class(value) or "params" in described or type(value) is type(len):
            module, name = getattr(value, "__module__", None), getattr(value, "__name__", "")
            if isinstance(module, str) and self.members.get(module, {}).get(name) is value:
                described["home"] = [module, name]
        return described

    def _value(self, value: object, *, bound: bool) -> Value:
        if is_module(value):
            names = [name for name, module in self.imported.items() if module is value]
            own = vars(value)["__name__"]
            return {"module": own if own in names else names[0]} if names else {}
        if isinstance(value, type) and is_class(value):
            return {"cls": self._class_id(value)}
        return describe_callable(value, bound=bound)

    def _class_id(self, cls: type) -> int:
        if id(cls) not in self.class_ids:
            self.class_ids[id(cls)] = len(self.classes)
            self.classes.append(cls)
        return self.class_ids[id(cls)]

    def _class(self, cls: type) -> RealClass:
        own = vars(cls)
        members = {name: self._value(own[name], bound=True) for name in usable(set(own))}
        for name in CONSTRUCTORS:
            if name in own:
                function = own[name].__func__ if isinstance(own[name], staticmethod) else own[name]
                written = describe_callable(function, bound=True)
                members[name] = written if "python" in written else describe_native_constructor(cls)
        shown = self.class_sources.get(id(cls), set()) | set(own.get("_member_map_", ()))
        if issubclass(cls, ast.AST):
            shown |= {*cls._fields, *cls._attributes}
        return {
            "module": cls.__module__ if isinstance(cls.__module__, str) else "",
            "qualname": cls.__qualname__,
            "bases": [self._class_id(base) for base in cls.__bases__],
            "mro": [self._class_id(base) for base in type.mro(cls)],
            "metaclass": self._class_id(type(cls)),
            "members": members,
            "stored": usable(shown - set(members)),
            "is_open": COMPUTED in shown,
        }


# These look at the type itself, since proxies and generic aliases lie to isinstance.
def is_class(value: object) -> bool:
    return issubclass(type(value), type)


def is_module(value: object) -> bool:
    return issubclass(type(value), ModuleType)


def every_class() -> list[type]:
    found: dict[int, type] = {}
    pending: list[type] = [object]
    while pending:
        cls = pending.pop()
        if id(cls) not in found and not str(cls.__module__).startswith(__package__):
            found[id(cls)] = cls
            pending += type.__subclasses__(cls)
    return list(found.values())


def usable(names: set[str]) -> list[str]:
    """Sort the names that can be written after a dot."""
    return sorted(n for n in names if n.isidentifier() and not keyword.iskeyword(n))


def main(output: str) -> None:
    warnings.simplefilter("ignore")
    Path(output).write_text(json.dumps(Probe().report()), encoding="utf-8")
