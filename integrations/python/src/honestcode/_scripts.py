"""The console scripts. Each becomes hc, under its own name."""

from typing import NoReturn

from honestcode._program import become


def honestcode() -> NoReturn:
    become("honestcode")


def honestcode_mcp() -> NoReturn:
    become("honestcode-mcp")


def invara() -> NoReturn:
    become("invara")


def invara_mcp() -> NoReturn:
    become("invara-mcp")
