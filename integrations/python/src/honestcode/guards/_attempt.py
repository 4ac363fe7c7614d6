"""One attempt at an effect: the claim, the call and the record of how it ended."""

from __future__ import annotations

import inspect
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from honestcode.guards import _values
from honestcode.guards._connection import Connection
from honestcode.guards._errors import StoreError
from honestcode.guards._records import ExecutionOutcome, read_record, read_repeat

NEEDS_ARUN = "execute is asynchronous: use arun"


async def reply_to(request: Future[Any]) -> Any:
    import asyncio  # slow to import, and only those who have it already come here

    return await asyncio.wrap_future(request)


class Attempt:
    def __init__(self, connection: Connection, op: str, **fields: object) -> None:
        self._connection = connection
        self._claim = connection.send(op, **fields)

    def _report(self, op: str, **fields: object) -> Future[Any]:
        answer = self._claim.result()
        return self._connection.send(op, effect_id=answer["record"]["effect_id"], claim=answer["claim"], **fields)

    def _withdraw(self, claim: Future[Any]) -> None:
        if not claim.exception() and claim.result()["run"]:
            self._report("release")

    def _unrecorded(self, error: StoreError) -> StoreError:
        return StoreError(f"effect {self._claim.result()['record']['effect_id']} ran, but was not recorded: {error}")

    def run(self, execute: Callable[[], object]) -> ExecutionOutcome:
        try:
            answer = self._claim.result()
        except BaseException:
            self._claim.add_done_callback(self._withdraw)
            raise
        if not answer["run"]:
            return read_repeat(answer["record"])
        try:
            value = execute()
            if inspect.iscoroutine(value):
                value.close()
                raise TypeError(NEEDS_ARUN)
        except Exception:
            with suppress(StoreError):  # the outcome then stays unknown, and the call's own error matters more
                self._report("fail").result()
            raise
        except BaseException:
            self._report("abandon")
            raise
        try:
            record = self._report("commit", **_values.result_fields(value)).result()
        except StoreError as error:
            raise self._unrecorded(error) from error
        return ExecutionOutcome(read_record(record), value, executed=True)

    async def arun(self, execute: Callable[[], Awaitable[object]]) -> ExecutionOutcome:
        try:
            answer = await reply_to(self._claim)
        except BaseException:
            self._claim.add_done_callback(self._withdraw)
            raise
        if not answer["run"]:
            return read_repeat(answer["record"])
        try:
            value: object = execute()
            if inspect.isawaitable(value):  # otherwise a plain function has done its work, which is no failure
                value = await value
        except Exception:
            with suppress(StoreError):
                await reply_to(self._report("fail"))
            raise
        except BaseException:
            self._report("abandon")
            raise
        try:
            record = await reply_to(self._report("commit", **_values.result_fields(value)))
        except StoreError as error:
            raise self._unrecorded(error) from error
        return ExecutionOutcome(read_record(record), value, executed=True)
