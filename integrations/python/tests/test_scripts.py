from __future__ import annotations

import importlib.metadata
import json
import subprocess
import sys
from pathlib import Path

import pytest


def run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, timeout=60)


def test_hc_is_the_program_itself(project: Path, scripts: Path) -> None:
    with (scripts / "hc").open("rb") as program:
        assert program.read(2) != b"#!"
    result = run(scripts / "hc", "verify", "bad.py")
    assert result.returncode == 1
    assert "[invented_api] bad.py:3" in result.stdout


@pytest.mark.parametrize("name", ["hc", "honestcode", "invara"])
def test_one_version(scripts: Path, name: str) -> None:
    printed = run(scripts / name, "--version").stdout.strip()
    assert printed.partition("+")[0] == f"{name} {importlib.metadata.version('hc')}"


def test_scripts_pass_on_arguments_and_status(project: Path, scripts: Path) -> None:
    for command in [str(scripts / "honestcode")], [sys.executable, "-m", "honestcode"]:
        result = run(*command, "scan", "bad.py")
        assert (result.returncode, json.loads(result.stdout)["status"]) == (1, "fail")
    for command in [str(scripts / "invara")], [sys.executable, "-m", "invara"]:
        result = run(*command, "judge", "no such")
        assert (result.returncode, result.stdout) == (3, "no sealed contract for no such\n")


@pytest.mark.parametrize(
    ("command", "name"),
    [
        (["hc", "mcp"], "hc"),
        (["honestcode-mcp"], "honestcode"),
        (["invara-mcp"], "invara"),
        (["python", "-m", "honestcode.mcp.server"], "honestcode"),
        (["python", "-m", "invara.mcp"], "invara"),
    ],
)
def test_servers_answer(project: Path, scripts: Path, command: list[str], name: str) -> None:
    hello = {"protocolVersion": "2025-03-26", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    request = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}
    pipe = subprocess.PIPE
    with subprocess.Popen([str(scripts / command[0]), *command[1:]], stdin=pipe, stdout=pipe, text=True) as server:
        assert server.stdin and server.stdout
        print(json.dumps(request), file=server.stdin, flush=True)
        assert json.loads(server.stdout.readline())["result"]["serverInfo"]["name"] == name
    assert server.returncode == 0
