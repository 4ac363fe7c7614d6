"""Gathers the licences and notices of whatever the go command links into hc."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

SOURCE_FIELDS = ("GoFiles", "CgoFiles", "CFiles", "CXXFiles", "HFiles", "SFiles")
FIELDS = ",".join(("Dir", "Module", "EmbedFiles", *SOURCE_FIELDS))
NOTICE_FILE = re.compile(r"(?:(?:UN)?LICEN[CS]E|COPYING|COPYRIGHT|NOTICE|PATENTS)(?!.*\.go$)", re.IGNORECASE)
# The MIT, BSD and ISC licences and Sun's start with these words. Code that was copied into a library has them in place.
GRANTS = (b"Permission is hereby granted", b"Redistribution and use in", b"Permission to use, copy")
COMMENT = re.compile(r"(?:^[ \t]*//[^\n]*\n)+|^[ \t]*/\*.*?\*/", re.MULTILINE | re.DOTALL)
INTRODUCTION = """\
The hc program contains the following work of others, each under the terms given here.
The source of a Go module is unchanged, and `go mod download MODULE@VERSION` fetches it.
"""


@dataclass
class Component:
    name: str
    root: Path
    # hc's own module has notices only for the data that it embeds.
    is_own: bool = False
    files: set[Path] = field(default_factory=set)
    sources: set[Path] = field(default_factory=set)

    def is_unlicensed(self) -> bool:
        return not self.is_own and not any(path.parent == self.root for path in self.files)

    def notices(self) -> Iterator[tuple[str, str]]:
        """Yield each text, after the name of the file that it is from."""
        for path in sorted(self.files):
            yield path.relative_to(self.root).as_posix(), decode(path.read_bytes())
        for path in sorted(self.sources):
            for comment in licence_comments(path.read_bytes()):
                yield path.relative_to(self.root).as_posix(), comment


def decode(content: bytes) -> str:
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = content.decode("latin-1")
    return text.replace("\r\n", "\n")


def has_grant(content: bytes) -> bool:
    return any(grant in content for grant in GRANTS)


def licence_comments(source: bytes) -> list[str]:
    if not has_grant(source):
        return []
    return [comment for comment in COMMENT.findall(decode(source)) if has_grant(comment.encode())]


def notice_files(paths: Iterable[Path]) -> set[Path]:
    return {path for path in paths if NOTICE_FILE.match(path.name) and path.is_file()}


def packages(listing: str) -> Iterator[dict[str, Any]]:
    """go list prints one object after another, each closed at the start of a line."""
    for text in listing.split("\n}")[:-1]:
        yield json.loads(text + "}")


def gather(listing: str, go_root: Path, go_version: str) -> list[Component]:
    """Take the output of `go list -deps -json`, and return Go and each module that it names."""
    go = Component(f"Go {go_version.removeprefix('go')}, its runtime and standard library", go_root)
    components = {go_root: go}
    for package in packages(listing):
        component, module, folder = go, package.get("Module"), Path(package["Dir"])
        if module:
            is_own = module.get("Main", False)
            name = "Data that hc embeds" if is_own else f"{module['Path']}@{module['Version']}"
            root = Path(module["Dir"])
            component = components.setdefault(root, Component(name, root, is_own))
        # A licence covers its folder and those below it.
        leaves = {folder, *((folder / name).parent for name in package.get("EmbedFiles", ()))}
        for covering in {above for leaf in leaves for above in (leaf, *leaf.parents)}:
            if covering.is_relative_to(component.root):
                component.files |= notice_files(covering.iterdir())
        component.sources |= {folder / name for kind in SOURCE_FIELDS for name in package.get(kind, ())}
        if module and not component.is_own and "CgoFiles" in package:
            # C can include any file of its module, and the go command does not know which.
            everything = list(component.root.rglob("*"))
            component.files |= notice_files(everything)
            component.sources |= {path for path in everything if path.suffix in (".c", ".h")}
    return list(components.values())


def render(components: Sequence[Component]) -> str:
    parts = [INTRODUCTION]
    for component in sorted(components, key=lambda component: component.name):
        parts.append(f"{'=' * 79}\n{component.name}\n{'=' * 79}\n")
        if component.is_unlicensed():
            parts.append("The copy that this build used has no licence file.\n")
        places: dict[str, list[str]] = {}
        for name, text in component.notices():
            places.setdefault(text.strip("\n"), []).append(name)
        parts += [f"--- {', '.join(names)}\n\n{text}\n" for text, names in places.items()]
    return "\n".join(parts)
