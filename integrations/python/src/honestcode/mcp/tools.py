"""HonestCode's tools as functions. Each call runs hc once, and returns the tool's result.

A failure is a result too: {"success": False, "error": "..."}. Questions about "the project" go to the one that was
last indexed or scanned, or else to that of the working directory.
"""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import Any, Union

from honestcode import _program

__all__ = [
    "affected_files",
    "check_api",
    "check_symbol",
    "execute_code",
    "explore_call_graph",
    "explore_impact",
    "find_dead_code",
    "find_similar_code",
    "get_project_stats",
    "index_project",
    "load_package_apis",
    "load_project_deps",
    "scan_file",
    "search_code",
    "validate_types",
    "verify_file",
]

Result = dict[str, Any]
AnyPath = Union[str, "os.PathLike[str]"]

_indexed_roots: set[Path] = set()
_project_flags: list[str] = []  # how hc finds the project that was last indexed or scanned


def _call(tool: str, flags: list[str], **arguments: object) -> Result:
    given = {name: value for name, value in arguments.items() if value is not None}
    finished = _program.run("honestcode", ["call", tool, *flags], json.dumps(given, default=os.fspath).encode())
    try:
        result: Result = json.loads(finished.stdout)
    except ValueError:
        reason = finished.stderr.decode(errors="replace").strip()
        return {"success": False, "error": reason or f"hc ended with status {finished.returncode}"}
    return result


def _check_file(tool: str, file_path: AnyPath) -> Result:
    global _project_flags
    file = Path(file_path).resolve()
    root = next((folder for folder in file.parents if folder in _indexed_roots), None)
    flags = [f"--root={root}"] if root else []
    result = _call(tool, flags, file_path=file_path)
    if result["success"]:
        _project_flags = flags or [f"--near={file.parent}"]
    return result


def verify_file(file_path: AnyPath) -> Result:
    """Return a file's findings, and the same as `text` for an agent to read."""
    return _check_file("verify_file", file_path)


def scan_file(file_path: AnyPath) -> Result:
    """Return a file's findings, and the same in the older form of `issues`."""
    return _check_file("scan_file", file_path)


def index_project(root_path: AnyPath, force_rebuild: bool = False, watch: bool = False) -> Result:
    """Choose the project for later questions. Nothing needs watching, as every call reads the files as they are."""
    global _project_flags
    result = _call("index_project", [], root_path=root_path, force_rebuild=force_rebuild)
    if result["success"]:
        root = Path(root_path).resolve()
        _indexed_roots.add(root)
        _project_flags = [f"--root={root}"]
    return result


def load_project_deps(root_path: AnyPath, import_packages: bool = True) -> Result:
    """List the declared packages that are installed, or without import_packages all of them. None is ever imported."""
    return _call("load_project_deps", [], root_path=root_path, import_packages=import_packages)


def load_package_apis(package_name: str) -> Result:
    """Count an installed package's public names."""
    return _call("load_package_apis", _project_flags, package_name=package_name)


def check_symbol(symbol_name: str, file_path: AnyPath | None = None) -> Result:
    """Say whether the project, or one file of it, defines a name, and where."""
    return _call("check_symbol", _project_flags, symbol_name=symbol_name, file_path=file_path)


def check_api(api_name: str) -> Result:
    """Say whether a dotted name exists in the standard library or an installed package."""
    return _call("check_api", _project_flags, api_name=api_name)


def validate_types(code: str) -> Result:
    """Check a snippet for operations that must fail."""
    return _call("validate_types", _project_flags, code=code)


def execute_code(code: str, prelude: str = "", known_names: list[str] | None = None) -> Result:
    """Run a snippet with the project's Python, in a scratch folder and within limits."""
    return _call("execute_code", _project_flags, code=code, prelude=prelude, known_names=known_names)


def find_dead_code(
    entrypoints: list[str] | None = None, ignore_patterns: list[str] | None = None, include_tests: bool = True
) -> Result:
    """List the definitions that nothing uses."""
    return _call(
        "find_dead_code",
        _project_flags,
        entrypoints=entrypoints,
        ignore_patterns=ignore_patterns,
        include_tests=include_tests,
    )


def find_similar_code(threshold: float = 0.85, time_budget: float = 30.0) -> Result:
    """List pairs of functions that are nearly the same. The search always finishes, so time_budget is not used."""
    return _call("find_similar_code", _project_flags, threshold=threshold)


def explore_call_graph(symbol_name: str) -> Result:
    """List a symbol's definitions, callers and callees."""
    return _call("explore_call_graph", _project_flags, symbol_name=symbol_name)


def explore_impact(symbol_name: str, max_depth: int = 3) -> Result:
    """List what a change to a symbol may reach."""
    return _call("explore_impact", _project_flags, symbol_name=symbol_name, max_depth=max_depth)


def affected_files(base: str = "HEAD", head: str | None = None, max_depth: int = 4, *, by: str = "file") -> Result:
    """List the files and tests that the changes since a git revision may reach; single tests with by="symbol"."""
    return _call("affected_files", _project_flags, base=base, head=head, max_depth=max_depth, by=by)


def search_code(pattern: str, glob: str = "*.py") -> Result:
    """Search the project's files for a regular expression."""
    return _call("search_code", _project_flags, pattern=pattern, glob=glob)


def get_project_stats() -> Result:
    """Count the project's symbols."""
    return _call("get_project_stats", _project_flags)
