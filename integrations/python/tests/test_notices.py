from __future__ import annotations

import json
import re
import subprocess
from importlib import metadata
from pathlib import Path

import hc_notices
import hc_wheels
import pytest


def test_the_wheel_has_a_notice_for_all_that_the_program_links(scripts: Path) -> None:
    wheel = metadata.distribution("hc")
    text = wheel.read_text(f"licenses/{wheel.metadata['License-File']}") or ""
    # The program's own record is independent of the listing that the notices come from.
    record = subprocess.run(["go", "version", "-m", "-json", scripts / "hc"], capture_output=True, check=True).stdout
    linked = {f"{module['Path']}@{module['Version']}" for module in json.loads(record)["Deps"]}
    assert linked == set(re.findall(r"^={79}\n(\S+@\S+)$", text, re.MULTILINE))
    for words in (
        "Copyright 2009 The Go Authors",
        "Mozilla Public License",  # golang-lru
        "Unicode, Inc.",  # in tree-sitter's C
        "Sun Microsystems",  # in a comment of Go's math package
        'The "typeshed" project is licensed',
        "PYTHON SOFTWARE FOUNDATION LICENSE",
    ):
        assert words in text


def gather(root: Path, files: dict[str, bytes], **package: object) -> list[hc_notices.Component]:
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)
    module = {"Path": "example.org/m", "Version": "v1.0.0", "Dir": str(root)}
    listing = json.dumps({"Dir": str(root / "used"), "Module": module, **package}, indent="\t") + "\n"
    return hc_notices.gather(listing, root / "go", "go1.26.8")[1:]


def test_only_what_covers_linked_code_is_gathered(tmp_path: Path) -> None:
    files = {
        "LICENSE": b"of the module, by Andr\xe9\r\n",
        "used/NOTICE.md": b"of the package",
        "used/license.go": b"// not a licence\n\n// Copyright A\n// Permission is hereby granted\npackage used\n",
        "used/data/COPYING": b"of the data",
        "unused/LICENSE": b"of other code",
    }
    text = hc_notices.render(gather(tmp_path, files, GoFiles=["license.go"], EmbedFiles=["data/table.bin"]))
    for words in ("example.org/m@v1.0.0", "by André\n", "of the package", "// Copyright A\n", "of the data"):
        assert words in text
    assert "of other code" not in text and "not a licence" not in text


def test_c_may_include_anything_in_its_module(tmp_path: Path) -> None:
    files = {"used/a.go": b"", "c/LICENSE": b"of the C", "c/b.h": b"/* B\n Redistribution and use in source */\n"}
    text = hc_notices.render(gather(tmp_path, files, CgoFiles=["a.go"]))
    assert "of the C" in text and "/* B\n" in text


def test_a_module_without_a_licence_stops_a_release(tmp_path: Path) -> None:
    components = gather(tmp_path, {"used/a.go": b""}, GoFiles=["a.go"])
    assert "has no licence file" in hc_notices.render(components)
    with pytest.raises(SystemExit, match="no licence file for example.org/m@v1.0.0"):
        hc_wheels.check_licences(components)
