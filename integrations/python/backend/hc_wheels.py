"""Builds hc's manylinux wheels. It needs Go and Python 3.10, and installs its other tools in .tools."""

from __future__ import annotations

import argparse
import json
import os
import re
import shutil
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

import hc_build
import hc_notices
from hc_build import CannotBuild

ZIG = "0.17.1"
AUDITWHEEL = "6.8.2"
GLIBC = (2, 17)
GO_ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64"}
# As engine/internal/cache/build.go seeks it.
BUILD_ID = re.compile(rb"Go\0\0(?:[\w-]{20}/){3}[\w-]{20}")
BUILD_ID_WITHIN = 16 << 10


def platforms(architecture: str) -> list[str]:
    """A pip before 20.3 knows only the older name."""
    return [f"manylinux2014_{architecture}", f"manylinux_{GLIBC[0]}_{GLIBC[1]}_{architecture}"]


def install_tools() -> Path:
    """Return an environment with Zig, which compiles C for any glibc and processor, and auditwheel."""
    folder = hc_build.REPOSITORY / ".tools" / f"wheels-{ZIG}-{AUDITWHEEL}"
    if not (folder / ".complete").exists():
        pip = [str(folder / "bin" / "python"), "-m", "pip", "install", "-q", "--disable-pip-version-check"]
        venv = [sys.executable, "-m", "venv", "--clear", str(folder)]
        for command in (venv, [*pip, f"ziglang=={ZIG}", f"auditwheel=={AUDITWHEEL}"]):
            if subprocess.run(command).returncode:
                raise CannotBuild(f"Zig and auditwheel could not be installed in {folder}; the reason is above")
        (folder / ".complete").touch()
    return folder


def cross_environment(architecture: str, zig: Path) -> dict[str, str]:
    """Override whatever of the caller's would tie the program to this machine."""
    return {
        **os.environ,
        "PATH": os.pathsep.join([str(zig), *os.get_exec_path()]),
        "GOOS": "linux",
        "GOARCH": GO_ARCHITECTURES[architecture],
        "GOAMD64": "v1",
        "GOARM64": "v8.0",
        "CGO_ENABLED": "1",
        "CC": f"zig cc -target {architecture}-linux-gnu.{GLIBC[0]}.{GLIBC[1]}",
        # Left to itself, Zig neither optimises nor leaves out its checks for undefined behaviour.
        "CGO_CFLAGS": "-O2 -fno-sanitize=all",
        "CGO_CPPFLAGS": "",
        "CGO_LDFLAGS": "-O2 -g",
    }


def has_symbols(program: bytes) -> bool:
    """Seek SHT_SYMTAB among the sections of a 64-bit little-endian ELF file."""
    start, size, count = struct.unpack_from("<40xQ10xHH", program)
    return any(struct.unpack_from("<4xI", program, start + size * index) == (2,) for index in range(count))


def check_program(program: bytes) -> None:
    if not BUILD_ID.search(program[:BUILD_ID_WITHIN]):
        raise CannotBuild("the program has no Go build ID near its start, so its copies would not share a cache")
    if has_symbols(program):
        raise CannotBuild("the linker did not strip the program")


def check_licences(components: list[hc_notices.Component]) -> None:
    if names := [f"{component.name} in {component.root}" for component in components if component.is_unlicensed()]:
        raise CannotBuild(f"there is no licence file for {'; '.join(names)}")


def check_tag(report: str, architecture: str) -> None:
    """Take the output of `auditwheel show --json`."""
    found = re.fullmatch(rf"manylinux_(\d+)_(\d+)_{architecture}", json.loads(report or "{}").get("overall_tag", ""))
    if not found or (int(found[1]), int(found[2])) > GLIBC:
        raise CannotBuild(f"auditwheel does not accept the wheel as {platforms(architecture)[-1]}: {report}")


def build(architecture: str, tools: Path, destination: Path) -> Path:
    zig = next(tools.glob("lib/*/site-packages/ziglang"))
    environment = cross_environment(architecture, zig)
    components = hc_build.linked_components(environment)
    components.append(hc_notices.Component(f"Zig {ZIG}, its compiler runtime", zig, files={zig / "LICENSE"}))
    check_licences(components)
    # Zig heeds the last of -s and -g, and Go passes its -s first.
    name, program = hc_build.compile_program(environment, "-extldflags=-s")
    check_program(program)
    with tempfile.TemporaryDirectory() as folder:
        wheel = hc_build.pack(Path(folder), name, program, platforms(architecture), components)
        audit = [str(tools / "bin" / "python"), "-m", "auditwheel", "show", "--json", str(wheel)]
        check_tag(subprocess.run(audit, stdout=subprocess.PIPE, text=True).stdout, architecture)
        return Path(shutil.move(wheel, destination / wheel.name))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--arch", action="append", choices=GO_ARCHITECTURES, help="default: all")
    parser.add_argument("--out", type=Path, default=hc_build.REPOSITORY / "dist", help="default: dist")
    arguments = parser.parse_args()
    if sys.version_info < (3, 10):
        raise CannotBuild("auditwheel needs Python 3.10 or later")
    try:
        arguments.out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise CannotBuild(str(error)) from None
    hc_build.run_go("version", environment=os.environ)  # before the large download
    tools = install_tools()
    for architecture in arguments.arch or GO_ARCHITECTURES:
        print(f"building for {architecture}", file=sys.stderr, flush=True)
        print(build(architecture, tools, arguments.out), flush=True)


if __name__ == "__main__":
    main()
