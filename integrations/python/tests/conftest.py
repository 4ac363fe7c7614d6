"""These tests use the installed wheel: run them with the Python of a venv that has it."""

from __future__ import annotations

import os
import sys
from pathlib import Path

import pytest

CLIENT = """\
class Client:
    def refresh(self):
        return 1


def unused():
    return Client().refresh()
"""


@pytest.fixture
def scripts() -> Path:
    return Path(sys.executable).parent


@pytest.fixture
def original() -> Path:
    if "HC_TEST_ORIGINALS" not in os.environ and os.environ.get("CI") != "true":
        pytest.skip("set HC_TEST_ORIGINALS to an environment that has honestcode")
    return Path(os.environ["HC_TEST_ORIGINALS"], "bin", "python")


@pytest.fixture
def project(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    """A project with one good file and one bad one, as the working directory."""
    root = tmp_path / "project"
    root.mkdir()
    (root / "pyproject.toml").write_text("")
    (root / "client.py").write_text(CLIENT)
    (root / "bad.py").write_text("from client import Client\n\nClient().refrsh()\n")
    monkeypatch.chdir(root)
    monkeypatch.setenv("HC_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("HC_STATE_DIR", str(tmp_path / "state"))
    monkeypatch.setenv("VIRTUAL_ENV", sys.prefix)
    return root
