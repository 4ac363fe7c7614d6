"""Installs the pinned interpreters and asks each for its report."""

from __future__ import annotations

import json
import subprocess
import tempfile
from pathlib import Path

from .probe.report import Report

# Newest first. Private names come and go within a minor, so each is seen at both ends.
RELEASES = (
    "3.15.1",
    "3.14.8",
    "3.14.0",
    "3.13.16",
    "3.13.0",
    "3.12.15",
    "3.12.1",  # in 3.12.0, zipfile imports its __main__
    "3.11.17",
    "3.11.0",
    "3.10.22",
    "3.10.0",
    "3.9.23",
    "3.9.0",
    "3.8.20",
    "3.8.0",
)
BOOTSTRAP = (
    "import sys; sys.path.append(sys.argv[1]); "
    "from generate.probe.main import main; main(sys.argv[2])"
)


def install(release: str, downloads: Path) -> Path:
    prefix = downloads / f"python-{release}"
    python = prefix / "bin" / "python"
    if not python.exists():
        create = ["micromamba", "create", "--yes", "--quiet", "--prefix", str(prefix)]
        channel = ["--override-channels", "--channel", "conda-forge"]
        subprocess.run([*create, *channel, f"python=={release}"], check=True)
    return python


def probe(python: Path) -> Report:
    """Run the probe with no environment, site packages, terminal or working folder to see."""
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "report.json"
        root = Path(__file__).resolve().parent.parent
        subprocess.run(
            [python, "-I", "-S", "-B", "-c", BOOTSTRAP, root, output],
            check=True,
            cwd=folder,
            env={},
            stdin=subprocess.DEVNULL,
        )
        report: Report = json.loads(output.read_bytes())
    return report
