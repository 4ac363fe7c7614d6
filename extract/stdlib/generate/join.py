"""Joins a library read from typeshed with the reports of real interpreters."""

from __future__ import annotations

from .join_classes import ClassJoin, declare_metaclass, settle_openness
from .join_modules import ModuleJoin
from .model import UNKNOWN, Library, Symbol
from .probe.report import Report

# What these hold depends on the system and libraries they were built with, so a name
# missing from one build says nothing about its version.
BUILD_DEPENDENT = """
    os posix socket ssl signal time errno fcntl resource select selectors mmap termios tty curses
    hashlib sqlite3 readline pyexpat xml.parsers.expat xml.etree.ElementTree elementtree
    locale syslog uuid
"""


class Join:
    """Brings one library into line with the interpreters of its version.

    Typeshed no longer tells the oldest versions from the first it supports. For those,
    `too_new` holds what that version's interpreter confirmed: a declaration among them that
    these interpreters lack had not been added yet.
    """

    def __init__(self, library: Library, reports: list[Report], too_new: set[str]) -> None:
        self.library = library
        self.joins = [ModuleJoin(library, report) for report in reports]
        self.too_new = too_new
        self.confirmed: set[str] = set()

    def run(self) -> None:
        for join in self.joins:
            join.run()
        for module in self.library.modules.values():
            self._join_module(module)
        ancestors_first = sorted(
            self.library.classes(), key=lambda c: len(self.library.ancestry(c))
        )
        for cls in ancestors_first:
            self._join_class(cls)
        for name, module in self.library.modules.items():
            parent = self.library.modules.get(name.rpartition(".")[0])
            if parent and not module.stub_only:
                parent.is_package = True

    def _join_module(self, module: Symbol) -> None:
        reals = [j.real[module.module] for j in self.joins if module.module in j.real]
        names = {n for r in reals if r["members"] for n in (*r["members"], *r["bound"])}
        for symbol in self._not_yet_added(module, names):
            symbol.stub_only = True  # annotations may still mention it

    def _join_class(self, cls: Symbol) -> None:
        pairs = [(join, index) for join in self.joins for index in join.pairs.get(cls, ())]
        class_joins = [ClassJoin(self.library, cls, join.report, index) for join, index in pairs]
        for symbol in self._not_yet_added(cls, {name for j in class_joins for name in j.names}):
            del cls.members[symbol.name]
        settle_openness(self.library, cls)
        for class_join in class_joins:
            class_join.run()
        for join, index in pairs:
            real = join.report["classes"][index]
            bases = self.library.real_bases.setdefault(cls, [])
            bases += [join.declared[i] for i in real["mro"][1:] if i in join.declared]
            if real["metaclass"] in join.declared:
                declare_metaclass(self.library, cls, join.declared[real["metaclass"]])
        for join in self.joins:
            if cls not in join.pairs and cls.module in join.real:
                self._add_shown(cls, join.real[cls.module]["class_names"].get(cls.qualname, []))

    def _add_shown(self, cls: Symbol, names: list[str]) -> None:
        """Add what the source shows of a class that was not imported."""
        known = {name for ancestor in self.library.ancestry(cls) for name in ancestor.members}
        for name in names:
            if name not in known:
                cls.declare(name, UNKNOWN, runtime_only=True)

    def _not_yet_added(self, scope: Symbol, real_names: set[str]) -> list[Symbol]:
        self.confirmed.update(s.key for name, s in scope.members.items() if name in real_names)
        module = scope.module.lstrip("_") + "."
        if not real_names or any(module.startswith(f"{m}.") for m in BUILD_DEPENDENT.split()):
            return []
        missing = (s for name, s in scope.members.items() if name not in real_names)
        return [s for s in missing if s.key in self.too_new and not s.runtime_only]
