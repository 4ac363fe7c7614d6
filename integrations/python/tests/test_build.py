from __future__ import annotations

import shutil
import tarfile
from pathlib import Path

import hc_build
import pytest


def test_missing_go_is_named(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SystemExit, match="Go is not on PATH"):
        hc_build.build_wheel(str(tmp_path))


def test_missing_compiler_is_named(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    assert shutil.which("go")
    monkeypatch.setenv("CC", "no-such-cc -O2")
    with pytest.raises(SystemExit, match="the C compiler no-such-cc is not on PATH"):
        hc_build.build_wheel(str(tmp_path))


def test_tags_follow_the_target() -> None:
    assert hc_build.platform_tag("darwin", "arm64", "13.4") == "macosx_14_0_arm64"
    assert hc_build.platform_tag("darwin", "amd64", "12.0") == "macosx_12_0_x86_64"
    with pytest.raises(SystemExit, match="plan9/amd64"):
        hc_build.platform_tag("plan9", "amd64", "12.0")


def test_the_source_archive_has_what_a_build_needs(tmp_path: Path) -> None:
    with tarfile.open(tmp_path / hc_build.build_sdist(str(tmp_path))) as archive:
        names = {name.partition("/")[2] for name in archive.getnames()}
    assert {"PKG-INFO", "pyproject.toml", "cli/hc/main.go", "integrations/python/backend/hc_build.py"} <= names
