"""Rebuilds ../table from the pinned typeshed and interpreters."""

from __future__ import annotations

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

from .finish import finish
from .interpreters import RELEASES, install, probe
from .join import Join
from .model import ANY_MINOR, MINORS
from .probe.report import Report
from .stubs import Typeshed
from .table import Table

MYPY_VERSION = "2.5.0"
OLDEST_TYPESHED_MINOR = 10


def fetch_mypy(downloads: Path) -> Path:
    pattern = f"mypy-{MYPY_VERSION}-*.whl"
    if not any(downloads.glob(pattern)):
        options = ["--quiet", "--no-deps", "--only-binary=:all:", "--dest", str(downloads)]
        pip = [sys.executable, "-m", "pip", "download"]
        subprocess.run([*pip, *options, f"mypy=={MYPY_VERSION}"], check=True)
    return min(downloads.glob(pattern))


def build(typeshed: Typeshed, reports: list[Report]) -> Table:
    table = Table()
    confirmed: set[str] = set()
    for minor in (ANY_MINOR, *reversed(MINORS)):
        library = typeshed.library(minor)
        own_reports = [report for report in reports if minor in (report["minor"], ANY_MINOR)]
        join = Join(library, own_reports, confirmed)
        join.run()
        if minor == OLDEST_TYPESHED_MINOR:
            confirmed = join.confirmed
        finish(library)
        table.add(library)
    table.names.spelled.update(name for report in reports for name in report["stored"])
    return table


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m generate", description=__doc__)
    parser.add_argument("downloads", type=Path, help="folder to keep mypy and the interpreters in")
    downloads = parser.parse_args().downloads.resolve()
    if sys.platform != "linux" or not shutil.which("micromamba"):
        parser.error("the generator needs Linux, and micromamba on PATH to install interpreters")
    typeshed = Typeshed(fetch_mypy(downloads))
    reports = []
    for release in RELEASES:
        print(f"probing Python {release}", file=sys.stderr)
        reports.append(probe(install(release, downloads)))
    build(typeshed, reports).write(Path(__file__).resolve().parent.parent / "table")


if __name__ == "__main__":
    main()
