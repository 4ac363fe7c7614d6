"""What the guard returns, and how each is read from a reply."""

from __future__ import annotations

import json
from dataclasses import dataclass, fields
from typing import Any

from honestcode.guards._errors import EffectStatus
from honestcode.guards.taxonomy import EffectClass, RecoveryStrategy

ACTIVE_STATUSES = frozenset({EffectStatus.PENDING, EffectStatus.EXECUTING, EffectStatus.COMMITTED})


@dataclass(frozen=True)
class EffectRecord:
    """One row of the store. Times are Unix milliseconds."""

    effect_id: str
    session_id: str
    idempotency_key: str
    action_type: str
    target: str
    effect_class: EffectClass
    payload_hash: str
    preconditions: tuple[str, ...]
    status: EffectStatus
    scope: str | None = None
    response_hash: str | None = None
    compensation: dict[str, Any] | None = None
    created_at: int = 0
    updated_at: int = 0
    committed_at: int | None = None

    @property
    def is_active(self) -> bool:
        return self.status in ACTIVE_STATUSES

    @property
    def outcome_known(self) -> bool:
        return self.status in (EffectStatus.COMMITTED, EffectStatus.COMPENSATED)

    def to_dict(self) -> dict[str, Any]:
        hidden = ("payload_hash", "preconditions")
        shown = {name: value for name, value in vars(self).items() if name not in hidden and value is not None}
        return {**shown, "effect_class": self.effect_class.bare, "status": self.status.bare}


@dataclass(frozen=True)
class ExecutionOutcome:
    """The result of a call or of its repeat. If the result was not kept, a repeat's value is its hash."""

    record: EffectRecord
    value: Any = None
    executed: bool = False
    value_is_hash: bool = False

    @property
    def effect_id(self) -> str:
        return self.record.effect_id

    @property
    def status(self) -> EffectStatus:
        return self.record.status

    @property
    def deduplicated(self) -> bool:
        return not self.executed

    def to_dict(self) -> dict[str, Any]:
        value = {} if self.value is None else {"value": self.value}
        return {**self.record.to_dict(), "executed": self.executed, **value}


@dataclass(frozen=True)
class RecoveryDecision:
    """Advice about one effect."""

    record: EffectRecord
    strategy: RecoveryStrategy
    action: str
    detail: str

    def to_dict(self) -> dict[str, Any]:
        return {
            "effect_id": self.record.effect_id,
            "status": self.record.status.bare,
            "effect_class": self.record.effect_class.bare,
            "strategy": self.strategy.bare,
            "action": self.action,
            "detail": self.detail,
        }


def read_record(reply: dict[str, Any]) -> EffectRecord:
    values: dict[str, Any] = {each.name: reply.get(each.name) for each in fields(EffectRecord)}
    values.update(
        effect_class=EffectClass(reply["effect_class"].upper()),
        status=EffectStatus(reply["status"]),
        preconditions=tuple(reply["preconditions"] or ()),
        compensation=json.loads(reply.get("compensation") or "null"),
    )
    return EffectRecord(**values)


def read_repeat(reply: dict[str, Any]) -> ExecutionOutcome:
    record = read_record(reply)
    if reply.get("result") is None:
        return ExecutionOutcome(record, record.response_hash, value_is_hash=True)
    return ExecutionOutcome(record, json.loads(reply["result"]))


def read_decision(reply: dict[str, Any], record: EffectRecord) -> RecoveryDecision:
    return RecoveryDecision(record, RecoveryStrategy(reply["strategy"]), reply["action"], reply["detail"])
