"""The guard's exceptions, and the statuses that they carry."""

from __future__ import annotations

from enum import Enum
from typing import Any


class EffectStatus(str, Enum):
    PENDING = "pending"
    EXECUTING = "executing"
    COMMITTED = "committed"
    FAILED = "failed"
    COMPENSATED = "compensated"

    @property
    def bare(self) -> str:
        return self.value


class StoreError(RuntimeError):
    """The store could not be reached, or refused a change."""


class GuardError(RuntimeError):
    """The guard refused to run an effect."""


class PreconditionFailed(GuardError):
    """Approval is missing or a precondition does not hold. Nothing was run or written."""

    def __init__(self, reason: str, *, precondition: str = "") -> None:
        super().__init__(reason)
        self.reason = reason
        self.precondition = precondition

    def __str__(self) -> str:
        return f"precondition failed: {self.reason}" + (f" ({self.precondition})" if self.precondition else "")


class EffectNotRunnable(GuardError):
    """An earlier attempt may have taken effect, so someone must resolve it first."""

    def __init__(self, effect_id: str, status: EffectStatus, detail: str = "") -> None:
        super().__init__(effect_id, status, detail)  # these let it be pickled, as a process pool does
        self.effect_id = effect_id
        self.status = EffectStatus(status)

    def __str__(self) -> str:
        detail = self.args[2]
        return f"effect {self.effect_id} is {self.status.value}, not runnable" + (f": {detail}" if detail else "")


def from_reply(error: dict[str, Any]) -> Exception:
    if error["code"] == "needs_approval":
        reason = "an irreversible effect needs approve_irreversible=True"
        return PreconditionFailed(reason, precondition="irreversible_approval")
    if error["code"] == "not_runnable":
        return EffectNotRunnable(error["record"]["effect_id"], error["record"]["status"], error["message"])
    return StoreError(error["message"])
