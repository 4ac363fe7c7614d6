"""Puts a pydantic-ai agent's tool calls behind the effect guard."""

from __future__ import annotations

import asyncio
import json
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic_ai import ModelRetry, RunContext
from pydantic_ai.capabilities import AbstractCapability
from pydantic_ai.messages import ToolCallPart
from pydantic_ai.tools import ToolDefinition

from honestcode import guards
from honestcode.guards import EffectClass, EffectNotRunnable, EffectStore, ExecutionOutcome, GuardError

__all__ = ["ChargePolicy", "EffectGuardCapability", "default_policy"]

_TARGET_KEYS = ("target", "path", "customer", "customer_id", "order_id", "id", "name")


@dataclass(frozen=True)
class ChargePolicy:
    """Which tools are guarded, and which irreversible calls are approved."""

    approve_irreversible: bool = False
    approve: Callable[[str, Mapping[str, Any]], bool] | None = None
    guard_classes: frozenset[EffectClass] = frozenset({EffectClass.REVERSIBLE, EffectClass.IRREVERSIBLE})
    classify: Callable[[str, str], EffectClass] = field(default=guards.classify)
    read_only_tools: frozenset[str] = frozenset()

    def applies_to(self, effect_class: EffectClass) -> bool:
        return effect_class in self.guard_classes

    def class_of(self, tool_name: str, target: str) -> EffectClass:
        # EffectClass() rejects a classifier's stray answer, such as None, which would let the call pass unguarded.
        return EffectClass.PURE if tool_name in self.read_only_tools else EffectClass(self.classify(tool_name, target))

    def approves(self, tool_name: str, args: Mapping[str, Any]) -> bool:
        return self.approve_irreversible or (self.approve is not None and bool(self.approve(tool_name, args)))


def default_policy() -> ChargePolicy:
    """Guard reversible and irreversible tools, and approve no irreversible call."""
    return ChargePolicy()


def _parse(arguments: object) -> dict[str, Any] | None:
    if arguments is None or arguments == "":  # how models call a tool that has no parameters
        return {}
    if isinstance(arguments, str):
        try:
            arguments = json.loads(arguments)
        except (ValueError, RecursionError):
            return None
    return dict(arguments) if isinstance(arguments, Mapping) else None


def _target(tool: str, arguments: Mapping[str, Any]) -> str:
    return next((f"{key}={arguments[key]}" for key in _TARGET_KEYS if isinstance(arguments.get(key), (str, int))), tool)


def _repeat_notice(outcome: ExecutionOutcome) -> str:
    notice = f"was NOT run again: it already completed, as effect {outcome.effect_id}."
    if outcome.value_is_hash:
        return f"{notice} Its result was not kept."
    return f"{notice} Its result was: {json.dumps(outcome.value, ensure_ascii=False)}"


def _refusal_notice(refusal: GuardError) -> str:
    if not isinstance(refusal, EffectNotRunnable):
        return f"was not run: {refusal}"
    return (
        f"has an unknown outcome: effect {refusal.effect_id} is {refusal.status.value}, and may have happened. "
        "Do not repeat it in any form until someone has checked the outside system."
    )


@dataclass
class EffectGuardCapability(AbstractCapability[Any]):
    """Runs each guarded tool call at most once for a run_id, which must be the same after a restart."""

    store: EffectStore
    run_id: str
    policy: ChargePolicy = field(default_factory=default_policy)
    receipts: dict[str, str] = field(default_factory=dict)  # effect ids, by tool call id
    unguarded_calls: list[str] = field(default_factory=list)  # stays empty: HonestCode's callers may read it

    def __post_init__(self) -> None:
        if not self.run_id:
            raise ValueError("run_id must not be empty")

    async def wrap_tool_execute(
        self,
        ctx: RunContext[Any],
        *,
        call: ToolCallPart,
        tool_def: ToolDefinition,
        args: dict[str, Any],
        handler: Callable[[dict[str, Any]], Awaitable[Any]],
    ) -> Any:
        tool = call.tool_name
        payload = _parse(call.args)
        target = _target(tool, payload or {})
        label = f"[effect-guard] {tool}({target})"
        effect_class = await asyncio.to_thread(self.policy.class_of, tool, target)
        if not self.policy.applies_to(effect_class):
            return await handler(args)
        if payload is None:
            raise ModelRetry(f"{label} was not run: its arguments are not a JSON object.")
        began = False

        async def execute() -> Any:
            nonlocal began
            began = True
            return await handler(args)

        try:
            outcome = await guards.SideEffectGuard(session_id=self.run_id, store=self.store).arun(
                tool,
                execute=execute,
                target=target,
                payload=payload,
                effect_class=effect_class,
                approve_irreversible=effect_class is EffectClass.IRREVERSIBLE and self.policy.approves(tool, payload),
                scope=guards.durable_scope(self.run_id, tool, target),
            )
        except GuardError as refusal:
            if began:  # a guard inside the tool refused, and the tool may have done part of its work
                raise
            raise ModelRetry(f"{label} {_refusal_notice(refusal)}") from refusal
        self.receipts[call.tool_call_id] = outcome.effect_id
        return outcome.value if outcome.executed else f"{label} {_repeat_notice(outcome)}"
