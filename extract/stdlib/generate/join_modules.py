"""Adds to the declared modules what one interpreter's modules really hold."""

from __future__ import annotations

import re
from dataclasses import replace

from .model import UNKNOWN, Fact, Kind, Library, Module, Symbol
from .probe.report import RealModule, Report, Value
from .signatures import widen

OPEN_MODULE = Fact(Kind.DEF, params=("name",))
# A module that is another module on some platform.
ALSO_KNOWN_AS = {"os.path": "ntpath"}
# A stub's import of these means the same as the real module's, whichever of them that uses.
TYPING_MODULES = ("typing", "typing_extensions", "collections.abc")
# Names of special builds and platforms that neither typeshed nor a source file shows.
OCCASIONAL_NAMES = {
    "sys": ("_emscripten_info", "getandroidapilevel", "getobjects", "gettotalrefcount"),
}
# Every other module has a file in some build.
NEVER_FILES = ("builtins", "sys")


class ModuleJoin:
    """Joins a library's modules with a report, and pairs declared classes with real ones."""

    def __init__(self, library: Library, report: Report) -> None:
        self.library = library
        self.report = report
        self.real = report["modules"]
        self.pairs: dict[Symbol, list[int]] = {}
        self.declared: dict[int, Symbol] = {}
        self.new_classes: list[tuple[Symbol, int]] = []

    def run(self) -> None:
        for name, real in self.real.items():
            self._declare_module(name, real)
        for name, real in self.real.items():
            self._reveal(self.library.modules[name], real)
        self._pair_declared_classes()
        for name, real in [
            *self.real.items(),
            *((a, self.real[b]) for a, b in ALSO_KNOWN_AS.items()),
        ]:
            self._join_members(self.library.modules[name], real)
        for cls, index in self.new_classes:
            self._declare_bases(cls, index)

    def _declare_module(self, name: str, real: RealModule) -> None:
        module = self.library.modules.setdefault(name, Module(name, "", runtime_only=True))
        module.is_package |= real["is_package"]
        module.is_opaque = real["is_opaque"] and module.runtime_only
        if real["is_open"] or (real["members"] is None and module.runtime_only):
            module.declare("__getattr__", OPEN_MODULE, runtime_only=True)
        elif real["members"] is not None and not module.runtime_only:
            module.members.pop("__getattr__", None)

    def _reveal(self, module: Module, real: RealModule) -> None:
        """Let the names that the stub keeps to itself exist, where the real module has them."""
        members = real["members"] or {}
        for name, symbol in list(module.members.items()):
            if symbol.stub_only and name in members and not self._is_same(symbol, members[name]):
                move_aside(module, symbol)
            elif name in members or name in real["bound"]:
                symbol.runtime_only |= symbol.stub_only
                symbol.stub_only = False

    def _is_same(self, symbol: Symbol, value: Value) -> bool:
        fact = symbol.facts[0]
        if fact.kind not in (Kind.IMPORT, Kind.MODULE, Kind.FROM):
            return True
        target = self.library.follow(symbol)
        if isinstance(target, Module) or "module" in value:
            return target is self.library.modules.get(value.get("module", ""))
        if fact.type in TYPING_MODULES and fact.value == symbol.name:
            return True
        return self._value_at(fact.type, fact.value).get("identity") == value["identity"]

    def _value_at(self, module: str, qualname: str) -> Value:
        members = (self.real[module]["members"] if module in self.real else None) or {}
        value: Value = {}
        for name in qualname.split("."):
            value = members.get(name, {})
            members = self.report["classes"][value["cls"]]["members"] if "cls" in value else {}
        return value

    def _pair(self, cls: Symbol, index: int) -> None:
        self.pairs.setdefault(cls, []).append(index)
        self.declared.setdefault(index, cls)

    def _pair_declared_classes(self) -> None:
        """Find each class statement's real class, by the surest means that finds one."""
        classes = sorted(self.library.classes(), key=lambda c: c.runtime_only)
        for at_home in (True, False):
            for cls in classes:
                value = self._value_at(cls.module, cls.qualname)
                if "cls" in value and at_home == (value.get("home") == [cls.module, cls.name]):
                    self._pair(cls, value["cls"])
        for name, real in self.real.items():
            for member, value in (real["members"] or {}).items():
                self._pair_through(self.library.modules[name].members.get(member), value)
        by_name = {(c["module"], c["qualname"]): i for i, c in enumerate(self.report["classes"])}
        for cls in classes:
            for module in (cls.module, f"_{cls.module}"):
                if cls not in self.pairs and (module, cls.qualname) in by_name:
                    self._pair(cls, by_name[module, cls.qualname])

    def _pair_through(self, symbol: Symbol | None, value: Value) -> None:
        """Pair a class that has no real name through its alias, or a variable of its type."""
        if symbol is None:
            return
        if "cls" in value:
            cls, index = self.library.follow(symbol), value["cls"]
        elif symbol.kind is Kind.VAR and symbol.facts[0].type:
            annotation = re.sub(r"^Final\[(.*)\]$", r"\1", symbol.facts[0].type)
            cls, index = self.library.resolve(symbol.module, annotation), value["instance_of"]
            if cls is None or not cls.stub_only or cls.module != symbol.module:
                return
        else:
            return
        if cls is None or cls.kind is not Kind.CLASS:
            return
        if cls not in self.pairs:
            self._pair(cls, index)
        elif index not in self.declared and value.get("home") == [symbol.module, symbol.name]:
            # Declared as an alias, but really a class of its own.
            symbol.facts = [Fact(Kind.CLASS, params=(self.library.spell(cls, symbol.module),))]
            self._pair(symbol, index)

    def _join_members(self, module: Module, real: RealModule) -> None:
        members = real["members"] or {}
        self._join_exports(module, real)
        for name, value in members.items():
            if name not in module.members:
                self._keep_builtin(module, name)
                self._declare_member(module, name, value)
            elif "params" in value:
                target = self.library.follow(module.members[name])
                is_global = target and "." not in target.qualname
                if (
                    target
                    and is_global
                    and (target.module != "builtins" or module.module == "builtins")
                ):
                    widen(target, value["params"])
        file = () if module.module in NEVER_FILES or real["is_opaque"] else ("__file__",)
        for name in (*real["bound"], *file, *OCCASIONAL_NAMES.get(module.module, ())):
            if name not in module.members:
                self._keep_builtin(module, name)
                module.declare(name, UNKNOWN, runtime_only=True)

    def _keep_builtin(self, module: Module, name: str) -> None:
        """Before a new name shadows a builtin class, point its uses at the builtin."""
        builtin = self.library.modules["builtins"].members.get(name)
        if builtin and builtin.kind is Kind.CLASS and not builtin.stub_only:
            move_aside(module, module.declare(name, Fact(Kind.FROM, "builtins", name)))

    def _join_exports(self, module: Module, real: RealModule) -> None:
        if real["exports"] is None:
            module.exports_everything |= real["members"] is not None
            return
        elsewhere = {
            name
            for name, symbol in module.members.items()
            if name not in (real["members"] or {}) and not name.startswith("_")
            if not symbol.runtime_only
        }
        listed = elsewhere if module.exports is None else module.exports
        module.exports = listed | set(real["exports"])

    def _declare_member(self, module: Module, name: str, value: Value) -> None:
        fact = self._reference(module, name, value)
        if fact is None and "cls" in value:
            fact = Fact(Kind.CLASS)
        elif fact is None and value.get("python"):
            kind = Kind.ASYNC if value["is_async"] else Kind.DEF
            fact = Fact(kind, params=tuple(value["params"]))
        symbol = module.declare(name, fact or UNKNOWN, runtime_only=True)
        if symbol.kind is Kind.CLASS:
            self._pair(symbol, value["cls"])
            self.new_classes.append((symbol, value["cls"]))

    def _reference(self, module: Module, name: str, value: Value) -> Fact | None:
        """An import or alias, if the value is declared somewhere else."""
        if "module" in value:
            return Fact(Kind.MODULE, value=value["module"])
        cls = self.declared.get(value.get("cls", -1))
        if cls and "." not in cls.qualname:
            home, original = cls.module, cls.name
        else:
            home, original = value.get("home", (module.module, name))
        if home != module.module:
            there = self.library.modules[home].members.get(original)
            # In another version the import may run the other way.
            leads_back = there and there.runtime_only and there.kind is Kind.FROM
            return None if leads_back else Fact(Kind.FROM, home, original)
        return None if original == name else Fact(Kind.VAR, value=original)

    def _declare_bases(self, cls: Symbol, index: int) -> None:
        bases = [b for b in self._nearest_declared(index) if b is not self.library.object]
        # Versions disagree on some hierarchies, and their union must have no cycle.
        bases = [b for b in dict.fromkeys(bases) if cls not in self.library.ancestry(b)]
        written = tuple(self.library.spell(base, cls.module) for base in bases)
        cls.facts = [Fact(Kind.CLASS, params=written)]

    def _nearest_declared(self, index: int) -> list[Symbol]:
        bases: list[Symbol] = []
        for base in self.report["classes"][index]["bases"]:
            bases += (
                [self.declared[base]] if base in self.declared else self._nearest_declared(base)
            )
        return bases


def move_aside(module: Module, symbol: Symbol) -> None:
    """Rename a stub's import, in its annotations too, to free the name for the real one."""
    name, fact = symbol.name, symbol.facts[0]
    alias = f"_stub_{name}"
    del module.members[name]
    moved = Fact(Kind.MODULE, value=name) if fact.kind is Kind.IMPORT else fact
    module.declare(alias, moved).stub_only = True
    use = re.compile(rf"""(?<![\w.'"]){name}\b""")

    def in_parameter(param: str) -> str:
        head, colon, annotation = param.partition(":")
        return head + colon + use.sub(alias, annotation)

    for user in module.walk():
        if user.kind is Kind.CLASS or user.kind is Kind.VAR or user.is_function:
            user.facts = [
                replace(
                    f,
                    type=use.sub(alias, f.type),
                    value=use.sub(alias, f.value),
                    params=tuple(
                        in_parameter(p) if user.is_function else use.sub(alias, p) for p in f.params
                    ),
                    decorators=tuple(use.sub(alias, d) for d in f.decorators),
                )
                for f in user.facts
            ]
