"""How hard an effect is to take back."""

from __future__ import annotations

import operator
from collections.abc import Callable
from enum import Enum

from honestcode.guards._connection import MEMORY, Connection

__all__ = ["EffectClass", "RecoveryStrategy", "classify", "strategy_for"]

_classifier = Connection(MEMORY, holds_effects=False)


class EffectClass(str, Enum):
    PURE = "PURE"
    IDEMPOTENT = "IDEMPOTENT"
    REVERSIBLE = "REVERSIBLE"
    IRREVERSIBLE = "IRREVERSIBLE"

    @property
    def severity(self) -> int:
        return list(EffectClass).index(self)

    @property
    def bare(self) -> str:
        return self.value.lower()

    # As a str it would be ordered by its spelling, which puts IRREVERSIBLE below REVERSIBLE.
    def _compare(self, holds: Callable[[int, int], bool], other: str) -> bool:
        return holds(self.severity, EffectClass(other.upper()).severity)

    def __lt__(self, other: str) -> bool:
        return self._compare(operator.lt, other) if isinstance(other, str) else NotImplemented

    def __le__(self, other: str) -> bool:
        return self._compare(operator.le, other) if isinstance(other, str) else NotImplemented

    def __gt__(self, other: str) -> bool:
        return self._compare(operator.gt, other) if isinstance(other, str) else NotImplemented

    def __ge__(self, other: str) -> bool:
        return self._compare(operator.ge, other) if isinstance(other, str) else NotImplemented


class RecoveryStrategy(str, Enum):
    REPLAY = "replay"
    COMPENSATE = "compensate"
    QUERY_AND_CONFIRM = "query_and_confirm"

    @property
    def bare(self) -> str:
        return self.value


def classify(action_type: str, target: str = "") -> EffectClass:
    """Return an action's class. An unknown action is irreversible, whatever its target says."""
    return EffectClass(_classifier.ask("classify", action_type=action_type).upper())


def strategy_for(effect_class: EffectClass) -> RecoveryStrategy:
    """Return the usual way to recover an effect of a class."""
    return {
        EffectClass.REVERSIBLE: RecoveryStrategy.COMPENSATE,
        EffectClass.IRREVERSIBLE: RecoveryStrategy.QUERY_AND_CONFIRM,
    }.get(effect_class, RecoveryStrategy.REPLAY)
