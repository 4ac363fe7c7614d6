from __future__ import annotations

import json
import subprocess
import sys
from pathlib import Path

import pytest
from honestcode.mcp import tools
from honestcode.verify.evidence import render_text

SIGNATURES = """
import inspect, json, sys
from honestcode.mcp import tools
print(json.dumps([
    [(p.name, repr(p.default)) for p in inspect.signature(getattr(tools, name)).parameters.values()]
    for name in sys.argv[1:]
]))
"""
RENDER = """
import json, sys
from honestcode.verify.evidence import render_text
print(json.dumps(render_text(json.load(sys.stdin), max_methods=2)))
"""


@pytest.fixture(autouse=True)
def forget_projects(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(tools, "_indexed_roots", set())
    monkeypatch.setattr(tools, "_project_flags", [])


def test_verify_file(project: Path) -> None:
    result = tools.verify_file("bad.py")
    assert (result["success"], result["status"]) == (True, "fail")
    assert [(each["kind"], each["symbol"]) for each in result["findings"]] == [("invented_api", "refrsh")]
    assert "did you mean: refresh()?" in result["text"]
    assert tools.verify_file(project / "client.py")["status"] == "pass"
    assert tools.scan_file("bad.py")["issues"][0]["name"] == "refrsh"


def test_a_failure_is_a_result(project: Path) -> None:
    assert tools.verify_file("-absent.py") == {"success": False, "error": "File not found: -absent.py"}
    assert tools.search_code("(")["error"].startswith("Invalid regex")


def test_questions(project: Path) -> None:
    assert tools.check_symbol("client.Client")["defined"]
    assert tools.check_api("json.loads")["valid"]
    assert not tools.check_api("json.lodas")["valid"]
    assert tools.validate_types("for x in None: pass")["issues"]
    assert "client.unused" in [each["symbol"] for each in tools.find_dead_code()["dead_symbols"]]
    assert "client.unused" not in [each["symbol"] for each in tools.find_dead_code(["client.unused"])["dead_symbols"]]
    assert tools.find_similar_code()["pairs"] == []
    assert tools.explore_call_graph("client.Client.refresh")["callers"][0]["caller"] == "client.unused"
    assert tools.explore_impact("client.Client.refresh", 2)["max_depth"] == 2
    assert tools.search_code("refrsh")["count"] == 1
    assert tools.get_project_stats()["symbols"] >= 3
    assert tools.load_package_apis("json")["api_count"] > 0
    (project / "requirements.txt").write_text("pytest\n")
    assert tools.load_project_deps(project)["packages_loaded"] == ["pytest"]
    assert not tools.affected_files("-x")["success"]
    assert "file or symbol" in tools.affected_files(by="line")["error"]


def test_execute_code(project: Path) -> None:
    assert tools.execute_code("print(unused() + n)", "from client import unused; n = 2")["stdout"] == "3\n"
    failed = tools.execute_code("refrsh()", known_names=["refresh"])
    assert (failed["success"], failed["error_type"]) == (False, "NameError")


@pytest.mark.parametrize("choose", ["index", "scan"])
def test_questions_go_to_the_last_project(project: Path, choose: str) -> None:
    other = project.parent / "other"
    other.mkdir()
    (other / "pyproject.toml").write_text("")
    (other / "elsewhere.py").write_text("def here(): ...\n")
    assert not tools.check_symbol("elsewhere.here")["defined"]
    assert (tools.index_project(other) if choose == "index" else tools.scan_file(other / "elsewhere.py"))["success"]
    assert tools.check_symbol("elsewhere.here")["defined"]


def test_a_missing_program_is_named(project: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("HC_PROGRAM", "nowhere")
    with pytest.raises(FileNotFoundError, match="HC_PROGRAM names nowhere"):
        tools.verify_file("bad.py")


def test_signatures_are_the_originals(project: Path, original: Path) -> None:
    ours, theirs = (
        json.loads(subprocess.check_output([python, "-c", SIGNATURES, *tools.__all__]))
        for python in (sys.executable, str(original))
    )
    ours[tools.__all__.index("affected_files")].remove(["by", "'file'"])  # ours alone, and only by keyword
    assert ours == theirs


def test_a_report_is_rendered_as_the_original_does(project: Path, original: Path) -> None:
    (project / "bad.py").write_text("from client import unused\n\n''.uper()\nunused(1)\nnowhere()\n")
    for report in tools.verify_file("bad.py"), tools.scan_file("bad.py"), tools.verify_file("client.py"):
        theirs = subprocess.check_output([original, "-c", RENDER], input=json.dumps(report), text=True)
        assert render_text(report, max_methods=2) == json.loads(theirs)
    assert render_text(tools.verify_file("bad.py")).startswith("✗ verification failed — 3 issue(s) in bad.py")


def test_a_file_that_was_not_checked_is_not_rendered_as_passed(project: Path) -> None:
    (project / "deep.py").write_text("x = " + "-" * 5000 + "1")
    for file in "absent.py", "deep.py":
        assert not render_text(tools.verify_file(file)).startswith("✓")


def test_declared_packages_keep_their_spelling(project: Path) -> None:
    (project / "requirements.txt").write_text("Not_There\nPyTest>=1\n")
    assert tools.load_project_deps(project)["packages_loaded"] == ["PyTest"]
    assert tools.load_project_deps(project, import_packages=False)["packages_loaded"] == ["Not_There", "PyTest"]
