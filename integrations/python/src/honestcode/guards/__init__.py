"""Runs a side effect at most once, across retries, races and crashes. The state machine is the hc program's."""

from honestcode.guards._errors import EffectNotRunnable, EffectStatus, GuardError, PreconditionFailed, StoreError
from honestcode.guards._records import ACTIVE_STATUSES, EffectRecord, ExecutionOutcome, RecoveryDecision
from honestcode.guards.guard import Precondition, SideEffectGuard, durable_scope, precondition
from honestcode.guards.store import EffectStore
from honestcode.guards.taxonomy import EffectClass, RecoveryStrategy, classify, strategy_for

__all__ = [
    "ACTIVE_STATUSES",
    "COMMITTED",
    "COMPENSATED",
    "EXECUTING",
    "FAILED",
    "PENDING",
    "EffectClass",
    "EffectNotRunnable",
    "EffectRecord",
    "EffectStatus",
    "EffectStore",
    "ExecutionOutcome",
    "GuardError",
    "Precondition",
    "PreconditionFailed",
    "RecoveryDecision",
    "RecoveryStrategy",
    "SideEffectGuard",
    "StoreError",
    "classify",
    "durable_scope",
    "precondition",
    "strategy_for",
]

PENDING = EffectStatus.PENDING
EXECUTING = EffectStatus.EXECUTING
COMMITTED = EffectStatus.COMMITTED
FAILED = EffectStatus.FAILED
COMPENSATED = EffectStatus.COMPENSATED
