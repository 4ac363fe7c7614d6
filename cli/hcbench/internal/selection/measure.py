"""Break one definition at a time, run pytest, and compare the failures with what hc affected selects.

Arguments: hc, a scratch clone, a seed, the number of mutants, and a folder that remembers pytest's results.
It prints a line of JSON for each mutant. As a pytest plugin, it records the tests that pass.
"""

import ast
import hashlib
import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

outcomes: dict[str, bool] = {}


def pytest_runtest_logreport(report: Any) -> None:
    outcomes[report.nodeid] = outcomes.get(report.nodeid, True) and report.passed


def pytest_sessionfinish() -> None:
    Path(os.environ["HCBENCH_PASSED"]).write_text(json.dumps([test for test, passed in outcomes.items() if passed]))


def sites(tree: ast.Module) -> Iterator[tuple[str, Any, Any]]:
    """Yield each way to break a file: its kind, the node, and the node's parent."""
    for parent in ast.walk(tree):
        is_outer = isinstance(parent, (ast.Module, ast.ClassDef))
        for node in ast.iter_child_nodes(parent):
            if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)) and not node.name.startswith("test"):
                yield "raise", node, parent
                if is_outer:
                    yield "rename", node, parent
            elif isinstance(node, ast.If):
                yield "negate", node, parent
            elif isinstance(node, (ast.Assign, ast.AnnAssign)) and node.value and is_outer:
                yield "value", node, parent


def mutate(kind: str, node: Any) -> None:
    if kind == "raise":
        node.body.insert(ast.get_docstring(node) is not None, ast.parse("raise RuntimeError('mutant')").body[0])
    elif kind == "rename":
        node.name = "renamed_" + node.name
    elif kind == "negate":
        node.test = ast.UnaryOp(ast.Not(), node.test)
    elif isinstance(node.value, ast.Constant):
        old = node.value.value
        node.value = ast.Constant(old + "x" if isinstance(old, str) else not old)
    else:
        node.value = ast.Constant(None)


def mutants(files: list[str], seed: int, count: int) -> Iterator[tuple[str, str, int, str]]:
    """Yield the kind, file, line and new source of each. ast.unparse also reformats the whole file."""
    places: dict[str, list[tuple[str, int]]] = {}
    for file in files:
        try:
            tree = ast.parse(Path(file).read_bytes())
        except SyntaxError:
            continue
        for index, (kind, _, _) in enumerate(sites(tree)):
            places.setdefault(kind, []).append((file, index))
    chance = random.Random(seed)
    for each in places.values():
        chance.shuffle(each)
    for kind in (["raise", "value", "raise", "negate", "rename"] * count)[:count]:
        if places.get(kind):
            file, index = places[kind].pop()
            tree = ast.parse(Path(file).read_bytes())
            node = list(sites(tree))[index][1]
            mutate(kind, node)
            yield kind, file, node.lineno, ast.unparse(tree) + "\n"


def output(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def passing(memory: Path, limit: float, run: str = "") -> set[str] | None:
    """Return the tests that pass in the work tree, or None if they do not end."""
    state = output("git", "rev-parse", "HEAD") + output("git", "diff") + run
    record = memory / hashlib.sha256(state.encode()).hexdigest()
    if not record.exists():
        path = os.pathsep.join([os.path.abspath("src"), os.getcwd(), str(Path(__file__).parent)])
        env = {**os.environ, "PYTHONPATH": path, "HCBENCH_PASSED": str(record), "PYTHONHASHSEED": "0"}
        flags = [
            "-q",
            "--tb=no",
            "--assert=plain",
            "--continue-on-collection-errors",
            "-pno:cacheprovider",
            "-pmeasure",
        ]
        try:
            subprocess.run(
                [sys.executable, "-B", "-m", "pytest", *flags], env=env, timeout=limit, capture_output=True, check=False
            )
        except subprocess.TimeoutExpired:
            record.write_text("null")
        if not record.exists():
            record.write_text("[]")
    tests = json.loads(record.read_text())
    return None if tests is None else set(tests)


def covered(tests: set[str], selection: list[str]) -> set[str]:
    prefixes = tuple(each + end for each in selection for end in ("::", "["))
    return {test for test in tests if (test + "[").startswith(prefixes)}


def main(hc: str, clone: str, seed: str, count: str, memory: str) -> None:
    os.chdir(clone)
    start = time.monotonic()
    tests = passing(Path(memory), 3600)
    limit = 60 + 10 * (time.monotonic() - start)
    # A second run weeds out the tests that are flaky, or whose ids hold the time.
    tests = (tests or set()) & (passing(Path(memory), 3600, "again") or set())
    if not tests:
        sys.exit("no test passes before any change: install what the project's tests need")
    files = output("git", "ls-files", "-z", "*.py").split("\0")[:-1]
    files = [
        file for file in files if "/" in file and not file.startswith(("doc", "example", "bench", "script", "perf"))
    ]
    affected = [hc, "affected", "--root", ".", "--python", sys.executable, "--format", "json"]
    for kind, file, line, source in mutants(files, int(seed), int(count)):
        original = Path(file).read_bytes()
        Path(file).write_text(source, encoding="utf-8")
        try:
            passed = passing(Path(memory), limit)
            if passed is None:
                continue
            by_file, by_symbol = json.loads(output(*affected)), json.loads(output(*affected, "--by", "symbol"))
        finally:
            Path(file).write_bytes(original)
        failing = tests - passed
        row: dict[str, object] = {"mutant": f"{file}:{line} {kind}", "tests": len(tests), "failing": len(failing)}
        selections = {
            "file": by_file["affected_tests"] + by_file["tests_beyond_depth"],
            "symbol": by_symbol["selected_tests"],
        }
        for way, selection in selections.items():
            selected = covered(tests, selection)
            row[way] = {"selected": len(selected), "left_out": sorted(failing - selected)}
        print(json.dumps(row), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
