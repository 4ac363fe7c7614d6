"""The effect store: a SQLite file, which an hc process reads and writes for this one."""

from __future__ import annotations

import json
import os
from typing import Any

from honestcode.guards._connection import MEMORY, Connection
from honestcode.guards._errors import EffectStatus, StoreError
from honestcode.guards._records import EffectRecord, read_record
from honestcode.guards.taxonomy import EffectClass

__all__ = ["EffectRecord", "EffectStatus", "EffectStore", "StoreError"]


class EffectStore:
    """Threads may share a store, and so may forked children unless it is in memory."""

    def __init__(self, path: str | os.PathLike[str] = MEMORY) -> None:
        self.path = os.fspath(path)
        self._connection = Connection(self.path)
        self._connection.open()

    def close(self) -> None:
        self._connection.close()

    def __enter__(self) -> EffectStore:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _record_if_any(self, op: str, **fields: object) -> EffectRecord | None:
        reply = self._connection.ask(op, **fields)
        return read_record(reply) if reply else None

    def get(self, effect_id: str) -> EffectRecord | None:
        return self._record_if_any("get", effect_id=effect_id)

    def find_by_key(self, session_id: str, idempotency_key: str) -> EffectRecord | None:
        return self._record_if_any("get", session_id=session_id, idempotency_key=idempotency_key)

    def list_records(
        self,
        *,
        session_id: str | None = None,
        status: EffectStatus | None = None,
        scope: str | None = None,
        limit: int = 1000,
    ) -> list[EffectRecord]:
        """List effects, oldest first."""
        rows = self._connection.ask("list", session_id=session_id, status=status, scope=scope, limit=limit)
        return [read_record(row) for row in rows]

    def unresolved(self, session_id: str | None = None, *, scope: str | None = None) -> list[EffectRecord]:
        """List the effects that are pending or executing."""
        decisions = self._connection.ask("recover", session_id=session_id, scope=scope)
        return [read_record(each["record"]) for each in decisions if each["status"] != EffectStatus.FAILED]

    def count_by_status(self, session_id: str | None = None, *, scope: str | None = None) -> dict[str, int]:
        return dict(self._connection.ask("summary", session_id=session_id, scope=scope))

    def set_compensation(self, effect_id: str, data: dict[str, Any]) -> EffectRecord:
        """Keep what is needed to undo an effect."""
        return read_record(self._connection.ask("set_compensation", effect_id=effect_id, compensation=json.dumps(data)))

    def insert(
        self,
        *,
        effect_id: str,
        session_id: str,
        idempotency_key: str,
        action_type: str,
        target: str,
        effect_class: EffectClass,
        payload_hash: str,
        preconditions: tuple[str, ...],
        status: EffectStatus = EffectStatus.PENDING,
        scope: str | None = None,
    ) -> EffectRecord | None:
        """Add a row as given, or return None if its key is taken."""
        record = {
            "effect_id": effect_id,
            "session_id": session_id,
            "idempotency_key": idempotency_key,
            "action_type": action_type,
            "target": target,
            "effect_class": EffectClass(effect_class).bare,
            "payload_hash": payload_hash,
            "preconditions": preconditions,
            "status": status,
            "scope": scope,
        }
        return self._record_if_any("insert", record=record)

    def set_status(self, effect_id: str, status: EffectStatus, *, response_hash: str | None = None) -> EffectRecord:
        """Overwrite a status, outside the guard's rules. SideEffectGuard.resolve is the checked way."""
        reply = self._connection.ask("set_status", effect_id=effect_id, status=status, response_hash=response_hash)
        return read_record(reply)

    def transition_if_status(self, effect_id: str, allowed: tuple[EffectStatus, ...], status: EffectStatus) -> bool:
        """Overwrite a status if it is among those allowed, in one step, and say whether it was."""
        return bool(self._connection.ask("set_status", effect_id=effect_id, status=status, only_from=list(allowed)))
