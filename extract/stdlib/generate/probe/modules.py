"""Finds the interpreter's standard modules and imports those that are safe to import."""

from __future__ import annotations

import importlib
import os
import pkgutil
import re
import site
import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

STDLIB = Path(os.__file__).parent
# Importing these opens a window or a browser, prints, or runs a program.
SIDE_EFFECTS = {"antigravity", "this", "idlelib", "turtledemo", "__main__", "test", "tests"}
SAMPLE_PREFIXES = ("__hello", "__phello", "_test", "xx", "_xxtest", "_ctypes_test")
BUILD_SPECIFIC_PREFIX = "_sysconfigdata"
# Python 3.8 and 3.9 have no sys.stdlib_module_names to list other platforms' modules.
OLD_FOREIGN_MODULES = ("_dbm", "_gdbm", "_msi", "_overlapped", "_scproxy", "_winapi", "nt")
# Any other failure stops the probe, since it would leave a hole in the table.
MAY_NOT_IMPORT = (
    r"win|msi|msvc|dbm|mbcs|oem|^(nt|_overlapped|_wmi|_scproxy|_ios_support)$"
    r"|^lib2to3\.pgen2\.conv$|_minimal_curses$"
)


def is_off_limits(name: str) -> bool:
    return name.startswith(SAMPLE_PREFIXES) or not SIDE_EFFECTS.isdisjoint(name.split("."))


class ImportGuard:
    """Stops one module from importing another that is off limits."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if is_off_limits(name):
            raise ImportError(f"{name} is not to be imported")


def discover() -> dict[str, Path | None]:
    """Map each module's name to its source file, if it has one."""
    listed = getattr(sys, "stdlib_module_names", OLD_FOREIGN_MODULES)
    found: dict[str, Path | None] = dict.fromkeys([*sys.builtin_module_names, *listed])
    found.update(walk(STDLIB / "lib-dynload", ""))
    found.update(walk(STDLIB, ""))
    found.setdefault("test", STDLIB / "test" / "__init__.py")  # packagers often split it off
    return {name: found[name] for name in sorted(found) if is_portable(name)}


def is_portable(name: str) -> bool:
    parts = name.split(".")
    return not name.startswith(BUILD_SPECIFIC_PREFIX) and all(p.isidentifier() for p in parts)


def walk(folder: Path, prefix: str) -> Iterator[tuple[str, Path | None]]:
    for _, name, is_package in pkgutil.iter_modules([str(folder)]):
        path = folder / name / "__init__.py" if is_package else folder / f"{name}.py"
        yield prefix + name, path if path.exists() else None
        if is_package and name not in ("test", "tests"):
            yield from walk(folder / name, f"{prefix}{name}.")


def import_all(names: list[str]) -> dict[str, ModuleType]:
    """Import what this platform can. The result includes aliases such as os.path."""
    sys.meta_path.insert(0, ImportGuard())
    # The builtins that site adds, without the installed packages it would bring.
    site.setquit()
    site.setcopyright()
    site.sethelper()
    for name in names:
        try:
            if not is_off_limits(name):
                importlib.import_module(name)
        except Exception:  # another platform's module fails in many ways
            if not re.search(MAY_NOT_IMPORT, name):
                raise
    roots = {name.partition(".")[0] for name in names}
    return {
        name: module
        for name, module in sorted(sys.modules.items())
        if name.partition(".")[0] in roots and not is_off_limits(name)
    }
