"""The indexes that answer questions about a name across all modules and versions."""

from __future__ import annotations

from collections import defaultdict

from .model import ANY_MINOR, Kind, Library, Module, Symbol

# Where several modules export a name, people most often mean the earliest of these.
USUAL_MODULES = """
    builtins collections typing pathlib dataclasses enum abc functools itertools time datetime
    json os.path math random decimal fractions contextlib copy re os sys io queue threading
    subprocess logging uuid urllib.parse collections.abc concurrent.futures asyncio unittest
    unittest.mock argparse pprint textwrap tempfile shutil glob string operator types warnings
    statistics heapq bisect hashlib base64 inspect importlib traceback http socket csv struct
    pickle multiprocessing
"""


class Names:
    """Gathers, library by library, what is known of each name and each class."""

    def __init__(self) -> None:
        self.spelled: set[str] = set()
        self.definers: dict[str, set[str]] = defaultdict(set)
        self.subclasses: dict[str, set[str]] = defaultdict(set)
        self.exporters: dict[str, dict[str, int]] = defaultdict(dict)

    def add(self, library: Library, bit: int) -> None:
        for module in library.modules.values():
            if not module.stub_only:
                self.spelled.update(module.module.split("."))
                self.spelled.update(s.name for s in module.walk() if not s.stub_only)
            for name in public_names(module) if library.minor != ANY_MINOR else []:
                masks = self.exporters[name]
                masks[module.module] = masks.get(module.module, 0) | bit | 1
        for cls in library.classes():
            for name in supplied_names(library, cls):
                self.definers[name].add(cls.key)
            for base in [*library.ancestry(cls), *library.real_bases.get(cls, [])]:
                self.subclasses[base.key].add(cls.key)

    def rows(self) -> dict[str, list[str]]:
        """Map a name to its spelled flag, definers and exporters; a class to its subclasses."""
        rank = {module: i for i, module in enumerate(USUAL_MODULES.split())}
        rows = {key: [" ".join(sorted(self._descendants(key)))] for key in self.subclasses}
        for name in self.spelled | self.definers.keys():
            masks = self.exporters.get(name, {})
            modules = sorted(masks, key=lambda m: (rank.get(m, len(rank)), m.count("."), m))
            rows[name] = [
                "y" if name in self.spelled else "",
                " ".join(sorted(self.definers.get(name, ()))),
                " ".join(f"{module}={masks[module]:x}" for module in modules),
            ]
        return {key: row for key, row in rows.items() if any(row)}

    def _descendants(self, key: str) -> set[str]:
        found, pending = {key}, [key]
        while pending:
            fresh = self.subclasses.get(pending.pop(), set()) - found
            found |= fresh
            pending += fresh
        return found - {key}


def supplied_names(library: Library, cls: Symbol) -> set[str]:
    """The members a class defines, and those that only its later bases bring."""
    inherited = [
        {name for ancestor in library.ancestry(base or library.object) for name in ancestor.members}
        for base in library.written_bases(cls)
    ]
    return set(cls.members) | {name for later in inherited[1:] for name in later - inherited[0]}


def public_names(module: Module) -> list[str]:
    """The names a module offers, as opposed to those it happens to import."""
    if module.stub_only or any(part.startswith("_") for part in module.module.split(".")):
        return []
    return [
        name
        for name, symbol in module.members.items()
        if not name.startswith("_")
        and not symbol.stub_only
        and (name in (module.exports or ()) or not is_incidental(symbol))
    ]


def is_incidental(symbol: Symbol) -> bool:
    return symbol.runtime_only or symbol.kind in (Kind.IMPORT, Kind.MODULE)
