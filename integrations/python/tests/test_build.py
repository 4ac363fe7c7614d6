from __future__ import annotations

import json
import shutil
import subprocess
import tarfile
import zipfile
from pathlib import Path

import hc_build
import hc_wheels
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


def test_a_manylinux_wheel_has_both_tags(tmp_path: Path) -> None:
    wheel = hc_build.pack(tmp_path, "hc", b"", hc_wheels.platforms("aarch64"), [])
    assert wheel.name == f"hc-{hc_build.version()}-py3-none-manylinux2014_aarch64.manylinux_2_17_aarch64.whl"
    with zipfile.ZipFile(wheel) as archive:
        lines = archive.read(f"hc-{hc_build.version()}.dist-info/WHEEL").decode().splitlines()
    assert lines[-2:] == ["Tag: py3-none-manylinux2014_aarch64", "Tag: py3-none-manylinux_2_17_aarch64"]


def test_only_an_old_glibc_passes_the_audit() -> None:
    for tag in ("manylinux_2_5_x86_64", "manylinux_2_17_x86_64"):
        hc_wheels.check_tag(json.dumps({"overall_tag": tag}), "x86_64")
    refused = [{"overall_tag": tag} for tag in ("manylinux_2_34_x86_64", "linux_x86_64", "manylinux_2_17_aarch64")]
    for report in ("", '{"error": "no ELF file"}', *map(json.dumps, refused)):
        with pytest.raises(SystemExit, match="auditwheel does not accept"):
            hc_wheels.check_tag(report, "x86_64")


def test_the_stripped_program_keeps_its_build_id(scripts: Path) -> None:
    program = (scripts / "hc").read_bytes()
    hc_wheels.check_program(program)
    with pytest.raises(SystemExit, match="no Go build ID"):
        hc_wheels.check_program(program[hc_wheels.BUILD_ID_WITHIN :])


def test_symbols_are_noticed(tmp_path: Path) -> None:
    subprocess.run(["cc", "-x", "c", "-o", tmp_path / "a", "-"], input=b"int main(void) { return 0; }", check=True)
    assert hc_wheels.has_symbols((tmp_path / "a").read_bytes())
