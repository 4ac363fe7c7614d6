from __future__ import annotations

import asyncio
import os
import signal
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http import HTTPStatus
from pathlib import Path
from typing import Any, NoReturn

import pytest
from honestcode.guards import (
    COMMITTED,
    EXECUTING,
    FAILED,
    EffectClass,
    EffectNotRunnable,
    EffectStore,
    PreconditionFailed,
    SideEffectGuard,
    StoreError,
    durable_scope,
)

SCENARIOS = Path(__file__).parent / "programs" / "guard_scenarios.py"
PRELUDE = """
import os, signal, sys
from honestcode.guards import *
guard = SideEffectGuard(session_id="s", store_path=sys.argv[1], approve_irreversible=True)
"""


@pytest.fixture
def path(tmp_path: Path) -> Path:
    return tmp_path / "new folder" / "effects.db"


@pytest.fixture
def guard(path: Path) -> SideEffectGuard:
    return SideEffectGuard(session_id="s", store=EffectStore(path), approve_irreversible=True)


def output(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True, timeout=120, start_new_session=True)


def never() -> NoReturn:
    pytest.fail("the effect ran")


def helper_of(store: EffectStore) -> int:
    return store._connection._helper().process.pid


def test_scenarios_end_as_with_the_original(tmp_path: Path, original: Path) -> None:
    ours = output(sys.executable, SCENARIOS, tmp_path / "ours.db").splitlines()
    assert ours == output(original, "-I", SCENARIOS, tmp_path / "theirs.db").splitlines()
    assert len(ours) > 200


def test_classes_are_ordered_by_severity() -> None:
    rising = [EffectClass.PURE, EffectClass.IDEMPOTENT, EffectClass.REVERSIBLE, EffectClass.IRREVERSIBLE]
    for i, a in enumerate(rising):
        for j, b in enumerate(rising):
            for other in b, b.value, b.bare:
                assert (a < other, a <= other, a > other, a >= other) == (i < j, i <= j, i > j, i >= j)
    assert "IRREVERSIBLE" > EffectClass.REVERSIBLE


def test_the_originals_store_deduplicates(path: Path, original: Path) -> None:
    charge = 'print(guard.run("charge", execute=lambda: 7, target=sys.argv[2], payload={"cents": 42}).executed)'
    assert output(original, "-I", "-c", PRELUDE + charge, path, "old") == "True\n"
    guard = SideEffectGuard(session_id="s", store_path=str(path), approve_irreversible=True)
    repeat = guard.run("charge", execute=never, target="old", payload={"cents": 42})
    assert (repeat.deduplicated, repeat.value_is_hash, repeat.value) == (True, True, repeat.record.response_hash)
    guard.run("charge", execute=int, target="new", payload={"cents": 42})
    assert output(original, "-I", "-c", PRELUDE + charge, path, "new") == "False\n"


@pytest.mark.parametrize("result", [None, "", 1.0, 2**70, {"z": [True, "é<\0\ud800"], "a": {}}, "x" * 99999], ids=type)
def test_a_repeat_returns_the_result(guard: SideEffectGuard, path: Path, result: Any) -> None:
    assert guard.run("charge", execute=lambda: result).value is result
    guard.close()
    repeat = SideEffectGuard(session_id="s", store_path=str(path)).run("charge", execute=never)
    assert (repr(repeat.value), repeat.value_is_hash) == (repr(result), False)


class Unprintable:
    def __repr__(self) -> str:
        raise OSError


@pytest.mark.parametrize("result", [(1,), {1: 2}, [b""], float("inf"), [HTTPStatus.OK], Unprintable()], ids=type)
def test_a_result_that_json_would_change_gives_its_hash(guard: SideEffectGuard, result: Any) -> None:
    assert guard.run("charge", execute=lambda: result).value is result
    repeat = guard.run("charge", execute=never)
    assert (repeat.value, repeat.value_is_hash) == (repeat.record.response_hash, True)


def test_the_originals_weaknesses_are_closed(guard: SideEffectGuard) -> None:
    with pytest.raises(PreconditionFailed):
        guard.run("shred", execute=never, target="a file", approve_irreversible=False)
    with pytest.raises(ZeroDivisionError):
        guard.run("charge", execute=lambda: 1 / 0)
    assert [each.record.status for each in guard.recover()] == [FAILED]
    with pytest.raises(ZeroDivisionError):
        guard.run("refund", execute=lambda: 1 / 0, scope=durable_scope("order", "refund"))
    assert [each.record.action_type for each in guard.recover(scope="order")] == ["refund"]
    assert guard.summary() == {"failed": 2}
    with pytest.raises(StoreError):
        guard.resolve(guard.run("pay", execute=int).effect_id, EXECUTING)


def test_a_call_that_is_only_started_is_not_recorded_as_done(guard: SideEffectGuard) -> None:
    async def charge() -> None:
        never()

    with pytest.raises(TypeError, match="arun"):
        guard.run("charge", execute=charge)
    assert guard.summary() == {}
    with pytest.raises(TypeError, match="arun"):
        guard.run("charge", execute=lambda: charge())
    assert guard.summary() == {"failed": 1}


def test_threads_and_nested_effects(guard: SideEffectGuard) -> None:
    runs: list[int] = []

    def race(attempt: int) -> None:
        order = attempt // 8

        def charge() -> int:
            runs.append(order)
            return int(guard.run("send", execute=lambda: order, payload=order).value)

        with suppress(EffectNotRunnable):
            assert guard.run("charge", execute=charge, payload=order).value == order

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(race, range(80)))
    assert sorted(runs) == list(range(10))
    assert guard.summary() == {"committed": 20}


def test_forked_children_share_the_store(path: Path) -> None:
    program = """
for _ in range(4):
    if os.fork() == 0:
        for order in range(10):
            try:
                guard.run("charge", execute=lambda: os.write(1, b"%d" % order), payload=order)
            except EffectNotRunnable:
                pass
        guard.close()
        sys.exit()
assert [os.wait()[1] for _ in range(4)] == [0] * 4
assert guard.summary() == {"committed": 10}
memory = EffectStore()
if os.fork() == 0:
    try:
        memory.get("x")
    except StoreError:
        sys.exit()
    sys.exit(1)
assert os.wait()[1] == 0 and memory.get("x") is None
"""
    assert sorted(output(sys.executable, "-c", PRELUDE + program, path)) == list("0123456789")


def test_ctrl_c_does_not_reach_the_helper(path: Path) -> None:
    program = """
signal.signal(signal.SIGINT, lambda *_: None)
print(guard.run("charge", execute=lambda: os.killpg(0, signal.SIGINT)).status.value, "pydantic_ai" in sys.modules)
"""
    assert output(sys.executable, "-c", PRELUDE + program, path) == "committed False\n"


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_the_helper_ends_with_its_parent_though_a_forked_child_lives(path: Path) -> None:
    program = """
print(guard.store._connection._helper().process.pid, flush=True)
if os.fork():
    os.kill(os.getpid(), signal.SIGKILL)
sys.stdin.read()
"""
    command = [sys.executable, "-c", PRELUDE + program, str(path)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        assert parent.stdout
        state = Path(f"/proc/{int(parent.stdout.readline())}/stat")
        deadline = time.monotonic() + 30
        with suppress(FileNotFoundError, ProcessLookupError):
            while state.read_text().rpartition(") ")[2][0] != "Z":
                assert time.monotonic() < deadline, "the helper outlived its parent"
                time.sleep(0.01)


def test_nothing_runs_once_the_helper_is_dead(guard: SideEffectGuard, path: Path) -> None:
    with pytest.raises(StoreError, match="ran, but"):
        guard.run("charge", execute=lambda: os.kill(helper_of(guard.store), signal.SIGKILL))
    with pytest.raises(StoreError):
        guard.run("pay", execute=never)
    assert EffectStore(path).count_by_status() == {"executing": 1}


def test_a_bad_or_closed_store_is_an_error(tmp_path: Path) -> None:
    (tmp_path / "notes").write_text("not a database, and long enough to tell")
    with pytest.raises(StoreError, match="notes"):
        EffectStore(tmp_path / "notes")
    with EffectStore() as store:
        assert store.get("x") is None
    with pytest.raises(StoreError, match="closed"):
        store.get("x")


def test_an_interrupted_call_has_an_unknown_outcome(guard: SideEffectGuard) -> None:
    def interrupt() -> None:
        raise KeyboardInterrupt

    async def cancel_mid_call() -> None:
        started = asyncio.Event()

        async def edit() -> None:
            started.set()
            await asyncio.Event().wait()

        task = asyncio.create_task(guard.arun("edit", execute=edit))
        await started.wait()
        task.cancel()
        await task

    with pytest.raises(asyncio.CancelledError):
        asyncio.run(cancel_mid_call())
    with pytest.raises(KeyboardInterrupt):
        guard.run("put", execute=interrupt)
    for action in ("edit", "put"):
        with pytest.raises(EffectNotRunnable) as blocked:
            guard.run(action, execute=never)
        assert blocked.value.status is EXECUTING


def test_cancelling_before_the_call_withdraws_the_claim(guard: SideEffectGuard, path: Path) -> None:
    async def cancel_while_claiming(other: sqlite3.Connection) -> None:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(asyncio.TimeoutError):
            await asyncio.wait_for(guard.arun("charge", execute=never), 0.05)
        other.rollback()

    with closing(sqlite3.connect(path)) as other:
        asyncio.run(cancel_while_claiming(other))
    guard.summary()  # queued behind the claim, and so perhaps ahead of its withdrawal
    assert guard.run("charge", execute=int).executed


def test_the_event_loop_runs_while_the_store_is_locked(guard: SideEffectGuard, path: Path) -> None:
    async def charge_behind(other: sqlite3.Connection) -> None:
        async def lock_for_a_moment() -> None:
            other.execute("BEGIN IMMEDIATE")
            asyncio.get_running_loop().call_later(0.1, other.rollback)  # only a running loop frees the store

        await lock_for_a_moment()
        assert (await guard.arun("charge", execute=lock_for_a_moment)).status is COMMITTED

    with closing(sqlite3.connect(path)) as other:
        asyncio.run(charge_behind(other))
