"""Folds the libraries of all versions into the two files that the Go package embeds.

`index.tsv` is sorted, with a line per block: key, version mask, flags, offset, length.
`blocks.bin` holds the blocks, each a raw DEFLATE stream of tab-separated rows.
"""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from .model import ANY_MINOR, MINORS, PLATFORMS, Fact, Kind, Library, Symbol
from .names import Names

NAME_SHARDS = 256

Row = tuple[str, ...]


def version_bit(minor: int) -> int:
    """Bit 0 is the union of all versions; bit 1 is the oldest."""
    return 1 if minor == ANY_MINOR else 2 << (minor - MINORS[0])


@dataclass
class Node:
    """A name across versions: each distinct group of rows, with the versions it holds in."""

    variants: dict[tuple[Row, ...], int] = field(default_factory=dict)
    children: dict[str, Node] = field(default_factory=dict)
    order: list[str] = field(default_factory=list)

    def add_members(self, library: Library, scope: Symbol) -> None:
        previous = None
        for name, symbol in scope.members.items():
            if name not in self.children:
                # Placing it after its predecessor keeps NamedTuple fields in order.
                self.order.insert(self.order.index(previous) + 1 if previous else 0, name)
                self.children[name] = Node()
            child = self.children[name]
            rows = tuple(row(library, symbol, fact) for fact in symbol.facts)
            child.variants[rows] = child.variants.get(rows, 0) | version_bit(library.minor)
            child.add_members(library, symbol)
            previous = name

    def lines(self) -> Iterator[str]:
        for rows, mask in self.variants.items():
            yield from ("\t".join([f"{mask:x}", *r]).rstrip("\t") for r in rows)
        for name in self.order:
            yield from self.children[name].lines()


def row(library: Library, symbol: Symbol, fact: Fact) -> Row:
    """The columns after the version mask, in the order of `fact` in facts.go."""
    everywhere = len(fact.platforms) == len(PLATFORMS)
    return (
        symbol.qualname.rpartition(".")[0],
        symbol.name,
        fact.kind,
        ", ".join(fact.params),
        fact.type,
        fact.value,
        "@".join(fact.decorators),
        "y" if symbol.stub_only else "",
        " ".join(target.key for target in member_sources(library, symbol)),
        "" if everywhere else " ".join(sorted(fact.platforms)),
    )


def member_sources(library: Library, symbol: Symbol) -> list[Symbol]:
    """The classes whose members a name also has: its bases, or the class it is an alias of."""
    if symbol.kind is Kind.CLASS:
        return [base for base in library.written_bases(symbol) if base]
    target = None if symbol.stub_only else library.follow(symbol)
    return [target] if target and target.kind is Kind.CLASS else []


class Table:
    """Takes one library at a time, then writes the files."""

    def __init__(self) -> None:
        self.modules: dict[str, Node] = {}
        self.masks: dict[str, int] = {}
        self.flags: dict[str, set[str]] = {}
        self.names = Names()

    def add(self, library: Library) -> None:
        bit = version_bit(library.minor)
        self.names.add(library, bit)
        for name, module in library.modules.items():
            self.modules.setdefault(name, Node()).add_members(library, module)
            self.masks[name] = self.masks.get(name, 0) | bit
            flags = {"p": module.is_package, "s": module.stub_only, "o": module.is_opaque}
            self.flags.setdefault(name, set()).update(f for f, is_set in flags.items() if is_set)

    def write(self, folder: Path) -> None:
        blocks = {name: list(node.lines()) for name, node in self.modules.items()}
        for key, columns in sorted(self.names.rows().items()):
            blocks.setdefault(shard(key), []).append("\t".join([key, *columns]).rstrip("\t"))
        index, data = [], bytearray()
        for key, lines in sorted(blocks.items()):
            block = zlib.compress("".join(f"{line}\n" for line in lines).encode(), 9, wbits=-15)
            mask, flags = self.masks.get(key, 0), "".join(sorted(self.flags.get(key, ())))
            index.append(f"{key}\t{mask:x}\t{flags}\t{len(data):x}\t{len(block):x}\n")
            data += block
        (folder / "index.tsv").write_bytes("".join(index).encode())
        (folder / "blocks.bin").write_bytes(data)


def shard(key: str) -> str:
    """The block that holds a name's row, by its 32-bit FNV-1a hash."""
    digest = 0x811C9DC5
    for byte in key.encode():
        digest = (digest ^ byte) * 0x01000193 & 0xFFFFFFFF
    return f"#{digest % NAME_SHARDS:x}"
