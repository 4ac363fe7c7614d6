"""Finds and runs the hc program."""

from __future__ import annotations

import csv
import os
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NoReturn

FILE_NAME = "hc.exe" if sys.platform == "win32" else "hc"


def _installed_paths() -> Iterator[Path]:
    packages = Path(__file__).parent.parent
    yield packages / "bin" / FILE_NAME  # pip install --target
    # The installer noted where it put the program, whether for a venv, --user or --prefix.
    for record in packages.glob("hc-*.dist-info/RECORD"):
        for row in csv.reader(record.read_text("utf-8").splitlines()):
            if row and Path(row[0]).name == FILE_NAME:
                yield Path(os.path.normpath(packages / row[0]))


def find() -> str:
    """Return HC_PROGRAM, or the program that came with this package. Another hc on PATH may be anything."""
    chosen = os.environ.get("HC_PROGRAM")
    for path in [Path(chosen)] if chosen else _installed_paths():
        if path.is_file():
            return os.path.abspath(path)
    if chosen:
        raise FileNotFoundError(f"HC_PROGRAM names {chosen}, which is not a file")
    raise FileNotFoundError("the hc program is missing: install the wheel again, or set HC_PROGRAM to its path")


def run(name: str, arguments: Sequence[str], stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    """Run the program under a name, which decides its commands and output."""
    return subprocess.run([name, *arguments], executable=find(), input=stdin, capture_output=True)


def become(name: str, *first_arguments: str) -> NoReturn:
    """Hand this process's arguments, streams and signals to the program."""
    command = [name, *first_arguments, *sys.argv[1:]]
    try:
        if sys.platform == "win32":
            # Windows has no exec. The console sends Ctrl+C to the child too, which decides how to end.
            signal.signal(signal.SIGINT, lambda *_: None)
            sys.exit(subprocess.call(command, executable=find()))
        else:
            # Python ignores these, and a contract's checks would inherit that.
            signal.signal(signal.SIGPIPE, signal.SIG_DFL)
            signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
            os.execv(find(), command)
    except OSError as error:
        print(f"{name}: {error}", file=sys.stderr)
        sys.exit(2)
