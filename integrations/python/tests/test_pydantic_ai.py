from __future__ import annotations

import asyncio
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest
from honestcode.guards import COMPENSATED, EffectStore, SideEffectGuard, durable_scope
from honestcode.integrations.pydantic_ai import ChargePolicy, EffectGuardCapability
from pydantic_ai import ModelRetry
from pydantic_ai.messages import ToolCallPart

AGENT = Path(__file__).parent / "programs" / "billing_agent.py"
APPROVING = ChargePolicy(approve_irreversible=True)


def bill(folder: Path, killed: str = "never") -> str:
    ended = subprocess.run([sys.executable, AGENT, folder, killed], capture_output=True, text=True, timeout=120)
    assert ended.returncode == (0 if killed == "never" else -signal.SIGKILL), ended.stderr
    return ended.stdout


def test_an_agent_killed_after_the_charge_charges_once(tmp_path: Path) -> None:
    bill(tmp_path, killed="after")
    told = bill(tmp_path)
    assert told.startswith("[effect-guard] charge(customer=cus_123) was NOT run again")
    assert "receipt 77" in told
    assert (tmp_path / "charges").read_text() == "cus_123 4200\n"


def test_an_agent_killed_during_the_charge_waits_for_a_verdict(tmp_path: Path) -> None:
    bill(tmp_path, killed="during")
    assert bill(tmp_path).startswith("[effect-guard] charge(customer=cus_123) has an unknown outcome")
    assert (tmp_path / "charges").read_text() == "cus_123 4200\n"
    with EffectStore(tmp_path / "effects.db") as store:
        operator = SideEffectGuard(session_id="operator", store=store)
        [decision] = operator.recover(scope=durable_scope("order-1", "charge", "customer=cus_123"))
        assert decision.action == "query_external"
        operator.resolve(decision.record.effect_id, COMPENSATED)
    assert bill(tmp_path) == "receipt 77\n"


class Caller:
    """Calls the hook directly, as an agent rejects malformed arguments before the hook unless something mends them."""

    def __init__(self, policy: ChargePolicy) -> None:
        self.guard = EffectGuardCapability(EffectStore(), "run", policy)
        self.runs = 0

    async def tool(self, arguments: dict[str, Any]) -> str:
        self.runs += 1
        return "done"

    def __call__(self, tool: str, arguments: Any, call_id: str = "call") -> Any:
        unused: Any = None
        call = ToolCallPart(tool, arguments, call_id)
        return asyncio.run(self.guard.wrap_tool_execute(unused, call=call, tool_def=unused, args={}, handler=self.tool))


@pytest.mark.parametrize("arguments", ["{cents: 1", "[1]", "null"])
def test_unparsable_arguments_are_refused(arguments: str) -> None:
    call = Caller(APPROVING)
    with pytest.raises(ModelRetry, match=r"^\[effect-guard\] charge\(charge\) was not run: "):
        call("charge", arguments)
    assert call.runs == 0


@pytest.mark.parametrize(("first", "second"), [({"a": 1, "b": 2}, '{"b":2, "a":1}'), (None, ""), ("", {})])
def test_the_spelling_of_arguments_makes_no_new_effect(first: Any, second: Any) -> None:
    call = Caller(APPROVING)
    assert call("charge", first, "one") == "done"
    assert "was NOT run again" in call("charge", second, "two")
    [record] = call.guard.store.list_records()
    assert (call.runs, call.guard.receipts) == (1, {"one": record.effect_id, "two": record.effect_id})


def test_keys_are_the_originals() -> None:
    call = Caller(ChargePolicy())
    call("edit", {})
    [record] = call.guard.store.list_records()
    assert record.idempotency_key == "scope:cee666833d5ecedd48feaecac32c10f7"  # as honestcode 0.5.1 wrote it
    assert record.scope == durable_scope("run", "edit", "edit")


def test_policy() -> None:
    call = Caller(ChargePolicy(approve=lambda tool, args: args["cents"] < 100, read_only_tools=frozenset({"peek"})))
    with pytest.raises(ModelRetry, match=r"charge\(order_id=7\) was not run: .*irreversible_approval"):
        call("charge", {"name": "x", "order_id": 7, "path": None, "cents": 100})
    assert [call(tool, {}) for tool in ("peek", "peek", "write", "write")] == ["done"] * 4
    assert call.guard.store.list_records() == []
    assert call("charge", {"cents": 99}) == "done"
    assert call.runs == 5
