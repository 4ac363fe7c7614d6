"""The guard that callers run their effects through."""

from __future__ import annotations

import inspect
import json
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any

from honestcode.guards import _values
from honestcode.guards._attempt import NEEDS_ARUN, Attempt, reply_to
from honestcode.guards._connection import MEMORY
from honestcode.guards._errors import EffectNotRunnable, EffectStatus, GuardError, PreconditionFailed
from honestcode.guards._records import (
    EffectRecord,
    ExecutionOutcome,
    RecoveryDecision,
    read_decision,
    read_record,
    read_repeat,
)
from honestcode.guards.store import EffectStore
from honestcode.guards.taxonomy import EffectClass, strategy_for

__all__ = [
    "EffectNotRunnable",
    "ExecutionOutcome",
    "GuardError",
    "Precondition",
    "PreconditionFailed",
    "RecoveryDecision",
    "SideEffectGuard",
    "durable_scope",
    "precondition",
    "strategy_for",
]

Check = Callable[[Mapping[str, Any]], bool]


@dataclass(frozen=True)
class Precondition:
    """A named check of the context, made before an effect is claimed. One that raises refuses."""

    name: str
    check: Check
    reason: str = ""

    def evaluate(self, context: Mapping[str, Any]) -> None:
        try:
            verdict: object = self.check(context)
            if inspect.iscoroutine(verdict):  # which would count as true
                verdict.close()
                raise TypeError("a check cannot be asynchronous")
            holds = bool(verdict)
        except Exception as error:
            raise PreconditionFailed(f"precondition raised: {error}", precondition=self.name) from error
        if not holds:
            raise PreconditionFailed(self.reason or f"{self.name} refused the effect", precondition=self.name)


def precondition(name: str, reason: str = "") -> Callable[[Check], Precondition]:
    """Decorate a function to make it a Precondition."""
    return lambda check: Precondition(name, check, reason)


def durable_scope(run_id: str, *parts: str) -> str:
    """Return a scope that is the same after a restart, whatever the session."""
    if not run_id:
        raise ValueError("run_id must not be empty")
    return f"{run_id}:{_values.digest(parts)}" if parts else run_id


class SideEffectGuard:
    """Runs each effect at most once. Its scope (or else the session), action, target and payload name an effect."""

    def __init__(
        self,
        *,
        session_id: str,
        store: EffectStore | None = None,
        store_path: str = MEMORY,
        approve_irreversible: bool = False,
    ) -> None:
        if not session_id:
            raise ValueError("session_id must not be empty")
        self.session_id = session_id
        self.store = store or EffectStore(store_path)
        self.approve_irreversible = approve_irreversible

    def close(self) -> None:
        self.store.close()

    def _describe(
        self,
        action_type: str,
        target: str,
        payload: object,
        effect_class: EffectClass | None,
        preconditions: tuple[Precondition, ...],
        approve: bool | None,
        scope: str | None,
    ) -> dict[str, object]:
        return {
            "session_id": self.session_id,
            "scope": scope,
            "action_type": action_type,
            "target": target,
            "payload": _values.canonical(payload),
            "effect_class": None if effect_class is None else EffectClass(effect_class).bare,
            "preconditions": [each.name for each in preconditions],
            "approve": bool(self.approve_irreversible if approve is None else approve),
        }

    def run(
        self,
        action_type: str,
        *,
        execute: Callable[[], object],
        target: str = "",
        payload: Any = None,
        effect_class: EffectClass | None = None,
        preconditions: tuple[Precondition, ...] = (),
        context: Mapping[str, Any] | None = None,
        approve_irreversible: bool | None = None,
        scope: str | None = None,
    ) -> ExecutionOutcome:
        """Call execute, unless this effect has happened or may have."""
        if inspect.iscoroutinefunction(execute):
            raise TypeError(NEEDS_ARUN)
        preconditions = tuple(preconditions)
        call = self._describe(action_type, target, payload, effect_class, preconditions, approve_irreversible, scope)
        if preconditions and (repeat := _check(self.store._connection.ask("look", **call), preconditions, context)):
            return repeat
        return Attempt(self.store._connection, "claim", **call).run(execute)

    async def arun(
        self,
        action_type: str,
        *,
        execute: Callable[[], Awaitable[object]],
        target: str = "",
        payload: Any = None,
        effect_class: EffectClass | None = None,
        preconditions: tuple[Precondition, ...] = (),
        context: Mapping[str, Any] | None = None,
        approve_irreversible: bool | None = None,
        scope: str | None = None,
    ) -> ExecutionOutcome:
        """Like run, without blocking the event loop. Cancelled during the call, it leaves the outcome unknown."""
        preconditions = tuple(preconditions)
        call = self._describe(action_type, target, payload, effect_class, preconditions, approve_irreversible, scope)
        if preconditions:
            answer = await reply_to(self.store._connection.send("look", **call))
            if repeat := _check(answer, preconditions, context):
                return repeat
        return await Attempt(self.store._connection, "claim", **call).arun(execute)

    async def recovered_retry(
        self, effect_id: str, *, execute: Callable[[], Awaitable[object]], approve_irreversible: bool = True
    ) -> ExecutionOutcome:
        """Run a failed or compensated effect again, even an irreversible one."""
        attempt = Attempt(self.store._connection, "retry", effect_id=effect_id, approve=bool(approve_irreversible))
        return await attempt.arun(execute)

    def recover(self, session_id: str | None = None, *, scope: str | None = None) -> list[RecoveryDecision]:
        """Advise on each pending, executing or failed effect of the scope, or else the session. Nothing is run."""
        session = None if scope else session_id or self.session_id
        replies = self.store._connection.ask("recover", session_id=session, scope=scope)
        return [read_decision(each, read_record(each["record"])) for each in replies]

    def decide(self, record: EffectRecord) -> RecoveryDecision:
        undo = None if record.compensation is None else json.dumps(record.compensation)
        return read_decision(
            self.store._connection.ask("decide", record={**record.to_dict(), "compensation": undo}), record
        )

    def resolve(self, effect_id: str, status: EffectStatus, *, response_hash: str | None = None) -> EffectRecord:
        """Record what someone found in the outside system."""
        reply = self.store._connection.ask("resolve", effect_id=effect_id, status=status, response_hash=response_hash)
        return read_record(reply)

    def effects(self, *, status: EffectStatus | None = None, scope: str | None = None) -> list[EffectRecord]:
        """List the first 1,000 effects of the scope, or else the session."""
        return self.store.list_records(session_id=None if scope else self.session_id, status=status, scope=scope)

    def summary(self, *, scope: str | None = None) -> dict[str, int]:
        """Count the effects of the scope, or else the session, by status."""
        return self.store.count_by_status(None if scope else self.session_id, scope=scope)


def _check(
    answer: dict[str, Any], preconditions: tuple[Precondition, ...], context: Mapping[str, Any] | None
) -> ExecutionOutcome | None:
    """Return the outcome of a repeat, or else require the preconditions."""
    if not answer["run"]:
        return read_repeat(answer["record"])
    for each in preconditions:
        each.evaluate({} if context is None else context)
    return None
