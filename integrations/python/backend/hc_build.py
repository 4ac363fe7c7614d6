"""A PEP 517 backend that compiles hc and packs it, with the honestcode package, into a platform wheel.

It is written out because two pyproject.toml files share it, and so that a build downloads nothing but Go modules.
"""

from __future__ import annotations

import base64
import csv
import hashlib
import io
import json
import os
import re
import shlex
import shutil
import stat
import subprocess
import tarfile
import tempfile
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path

import hc_notices

NAME = "hc"
PACKAGE_SOURCES = Path(__file__).resolve().parents[1] / "src"
REPOSITORY = PACKAGE_SOURCES.parents[2]
OTHER_NAMES = ("honestcode", "honestcode-mcp", "invara", "invara-mcp")
NOTICES = "THIRD-PARTY-NOTICES.txt"
GO_TAGS = ("-tags", "gms_pure_go")
OLDEST_MACOS = "12.0"  # the oldest that Go supports
PLATFORMS = {
    ("linux", "amd64"): "linux_x86_64",
    ("linux", "arm64"): "linux_aarch64",
    ("linux", "ppc64le"): "linux_ppc64le",
    ("linux", "riscv64"): "linux_riscv64",
    ("linux", "s390x"): "linux_s390x",
    ("darwin", "amd64"): "macosx_{macos}_0_x86_64",
    ("darwin", "arm64"): "macosx_{macos}_0_arm64",
    ("windows", "amd64"): "win_amd64",
    ("windows", "arm64"): "win_arm64",
}


class CannotBuild(SystemExit):
    """Ends the build with one line and no traceback."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"cannot build hc: {reason}")


def version() -> str:
    source = REPOSITORY / "cli" / "internal" / "commands" / "version.go"
    found = source.is_file() and re.search(r'^const release = "(.+)"', source.read_text("utf-8"), re.MULTILINE)
    if not found:
        raise CannotBuild(f"{source} is missing or has no version; the build needs the whole repository")
    return found[1]


def metadata(last_field: str) -> bytes:
    return (
        "Metadata-Version: 2.4\n"
        f"Name: {NAME}\n"
        f"Version: {version()}\n"
        "Summary: Verify Python code against the project and packages that it runs with\n"
        "Classifier: Private :: Do Not Upload\n"
        "Classifier: Typing :: Typed\n"
        "Requires-Python: >=3.9\n"
        f"{last_field}\n"
    ).encode()


def description_files() -> dict[str, bytes]:
    folder = f"{NAME}-{version()}.dist-info"
    scripts = "".join(f"{name} = honestcode._scripts:{name.replace('-', '_')}\n" for name in OTHER_NAMES)
    return {
        f"{folder}/METADATA": metadata(f"License-File: {NOTICES}"),
        f"{folder}/entry_points.txt": f"[console_scripts]\n{scripts}".encode(),
    }


def platform_tag(system: str, architecture: str, macos: str) -> str:
    """Name what Go compiles for, which may differ from what this Python runs on.

    The binary links to this machine's C library, so a Linux wheel does not claim to be manylinux. hc_wheels.py builds
    those that do.
    """
    if (system, architecture) not in PLATFORMS:
        raise CannotBuild(f"no wheel tag is known for {system}/{architecture}; use go install")
    # A tag names only a major version of macOS, so a later minor one rounds up.
    major, _, minor = macos.partition(".")
    return PLATFORMS[system, architecture].format(macos=int(major) + bool(minor.strip("0.")))


def run_go(*arguments: str, environment: Mapping[str, str]) -> bytes:
    go = shutil.which("go")
    if go is None:
        raise CannotBuild("Go is not on PATH. Install it (https://go.dev/dl/), or install a wheel built elsewhere")
    result = subprocess.run([go, *arguments], cwd=REPOSITORY, env=environment, stdout=subprocess.PIPE)
    if result.returncode:
        raise CannotBuild(f"go {arguments[0]} failed; its output is above")
    return result.stdout


def go_settings(environment: Mapping[str, str]) -> dict[str, str]:
    settings: dict[str, str] = json.loads(run_go("env", "-json", environment=environment))
    return settings


def compile_program(environment: Mapping[str, str], *link_flags: str) -> tuple[str, bytes]:
    """Return the program's file name and its content. Stripping keeps Go's build ID, by which hc's cache knows it."""
    go = go_settings(environment)
    compiler = shlex.split(go["CC"], posix=False)[0].strip("'\"")
    if shutil.which(compiler, path=environment.get("PATH")) is None:
        raise CannotBuild(f"the C compiler {compiler} is not on PATH. Install gcc or clang, or name one in CC")
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "hc" + go["GOEXE"])
        flags = (*GO_TAGS, "-trimpath", "-ldflags", " ".join(("-s", "-w", *link_flags)))
        run_go("build", *flags, "-o", str(program), "./cli/hc", environment=environment)
        return program.name, program.read_bytes()


def linked_components(environment: Mapping[str, str]) -> list[hc_notices.Component]:
    go = go_settings(environment)
    listing = run_go("list", *GO_TAGS, "-deps", f"-json={hc_notices.FIELDS}", "./cli/hc", environment=environment)
    return hc_notices.gather(listing.decode(), Path(go["GOROOT"]), go["GOVERSION"])


def record(files: dict[str, bytes], own_name: str) -> bytes:
    text = io.StringIO()
    rows = csv.writer(text, lineterminator="\n")
    for name, content in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
        rows.writerow([name, f"sha256={digest}", len(content)])
    rows.writerow([own_name, "", ""])
    return text.getvalue().encode()


def prepare_metadata_for_build_wheel(metadata_directory: str, config_settings: object = None) -> str:
    folder = f"{NAME}-{version()}.dist-info"
    Path(metadata_directory, folder).mkdir(parents=True, exist_ok=True)
    for name, content in description_files().items():
        Path(metadata_directory, name).write_bytes(content)
    return folder


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    environment = {"MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS, **os.environ, "CGO_ENABLED": "1"}
    go = go_settings(environment)
    platform = platform_tag(go["GOOS"], go["GOARCH"], environment["MACOSX_DEPLOYMENT_TARGET"])
    name, program = compile_program(environment)
    return pack(Path(wheel_directory), name, program, [platform], linked_components(environment)).name


def pack(
    folder: Path,
    program_name: str,
    program: bytes,
    platforms: Sequence[str],
    components: Sequence[hc_notices.Component],
) -> Path:
    stem = f"{NAME}-{version()}"
    tags = "".join(f"Tag: py3-none-{platform}\n" for platform in platforms)
    script = f"{stem}.data/scripts/{program_name}"
    files = {
        path.relative_to(PACKAGE_SOURCES).as_posix(): path.read_bytes()
        for path in sorted(PACKAGE_SOURCES.rglob("*"))
        if path.suffix in (".py", ".typed")
    }
    files[script] = program
    files.update(description_files())
    files[f"{stem}.dist-info/licenses/{NOTICES}"] = hc_notices.render(components).encode()
    files[f"{stem}.dist-info/WHEEL"] = (
        f"Wheel-Version: 1.0\nGenerator: hc_build\nRoot-Is-Purelib: false\n{tags}".encode()
    )
    files[f"{stem}.dist-info/RECORD"] = record(files, f"{stem}.dist-info/RECORD")

    wheel = folder / f"{stem}-py3-none-{'.'.join(platforms)}.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (stat.S_IFREG | (0o755 if name == script else 0o644)) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return wheel


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    """Pack the whole repository, since the wheel is compiled from it."""
    stem = f"{NAME}-{version()}"
    try:
        listing = subprocess.run(["git", "ls-files", "-z"], cwd=REPOSITORY, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        raise CannotBuild("a source archive needs git and a checkout") from None
    sdist = Path(sdist_directory, f"{stem}.tar.gz")
    with tarfile.open(sdist, "w:gz", format=tarfile.PAX_FORMAT) as archive:
        for name in os.fsdecode(listing).split("\0"):
            if (REPOSITORY / name).is_file():
                archive.add(REPOSITORY / name, f"{stem}/{name}")
        entry = tarfile.TarInfo(f"{stem}/PKG-INFO")
        description = metadata("Dynamic: License-File")  # the notices depend on what a build links
        entry.size = len(description)
        archive.addfile(entry, io.BytesIO(description))
    return sdist.name
