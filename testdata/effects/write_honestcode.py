"""Writes honestcode-0.5.1.db. Run it in this folder, with a Python that has the real honestcode==0.5.1."""

import contextlib
import importlib
from pathlib import Path

guards = importlib.import_module("honestcode.guards")

# The tests run this command. Its last words hold each kind of character that JSON spells in its own way.
COMMAND = ["sh", "-c", "echo ran >> count", 'é😀 "\\/<>&\t\n\x01\x7f\u2028', "\udcff"]


def crash() -> None:
    raise KeyboardInterrupt


def fail() -> None:
    raise ValueError


path = Path("honestcode-0.5.1.db")
path.unlink(missing_ok=True)
guard = guards.SideEffectGuard(session_id="s1", store_path=str(path), approve_irreversible=True)
guard.run("charge", execute=lambda: {"id": "ch_1"}, target="cus_123", payload={"cents": 4200})
guard.run("charge", execute=lambda: "paid", target="done", payload=COMMAND, scope="order-1")
with contextlib.suppress(KeyboardInterrupt):
    guard.run("charge", execute=crash, target="crashed", payload=COMMAND, scope="order-1")
with contextlib.suppress(ValueError):
    guard.run("charge", execute=fail, target="failed", payload=COMMAND, scope=guards.durable_scope("order-1", "a", 1))
# HonestCode takes this unknown action for a reversible one, by its target.
with contextlib.suppress(ValueError):
    guard.run("shred", execute=fail, target="a file", payload=COMMAND, scope="order-10")
guard.close()
