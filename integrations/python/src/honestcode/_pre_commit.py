"""The pre-commit hook. pre-commit activates the hook's own environment, which lacks the project's packages."""

import os
import shutil
import sys
from pathlib import Path

from honestcode._program import become


def leave_own_environment() -> None:
    own = Path(sys.prefix).resolve()
    os.environ["PATH"] = os.pathsep.join(entry for entry in os.get_exec_path() if Path(entry).parent.resolve() != own)
    os.environ.pop("VIRTUAL_ENV", None)
    # The variable was overwritten, but an environment that the user activated is still on PATH.
    python = shutil.which("python")
    if python and (Path(python).parent.parent / "pyvenv.cfg").is_file():
        os.environ["VIRTUAL_ENV"] = str(Path(python).parent.parent)


if __name__ == "__main__":
    leave_own_environment()
    become("hc", "verify", "--force-exclude")
