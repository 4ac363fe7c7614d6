"""Talks to `hc effect serve`, one JSON line each way."""

from __future__ import annotations

import atexit
import io
import json
import os
import queue
import subprocess
import sys
import threading
import weakref
from concurrent.futures import Future, wait
from typing import Any

from honestcode import _program
from honestcode.guards import _errors
from honestcode.guards._errors import StoreError

MEMORY = ":memory:"
_PROTOCOL = 1

_lock = threading.RLock()  # held to start a helper, to queue a request and to fork
_helpers: weakref.WeakSet[_Helper] = weakref.WeakSet()


class _Helper:
    """The process, and a thread that owns its pipes: no Ctrl-C or cancellation can cut an exchange in half."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.inherited = False
        self.requests: queue.SimpleQueue[tuple[bytes, Future[Any]] | None] = queue.SimpleQueue()
        # The helper ends with its stdin. In a session of its own, it misses the signals for this process's group.
        self.process = subprocess.Popen(
            ["hc", "effect", "serve", f"--store={path}"],
            executable=_program.find(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,  # a forked child must have no half-written request to flush
            start_new_session=True,
        )
        _helpers.add(self)
        self.thread = threading.Thread(target=self._serve, name="hc effect store", daemon=True)
        self.thread.start()

    def _serve(self) -> None:
        while request := self.requests.get():
            line, future = request
            try:
                reply = self._exchange(line)
                if "error" in reply:
                    raise _errors.from_reply(reply["error"])
            except Exception as error:
                future.set_exception(error)
            else:
                future.set_result(reply.get("ok"))
            del request, future  # an exception's traceback would keep the store alive
        self._close_pipes()
        self.process.wait()

    def _exchange(self, line: bytes) -> dict[str, Any]:
        assert self.process.stdin and self.process.stdout
        try:
            unsent = memoryview(line)
            while unsent:
                unsent = unsent[self.process.stdin.write(unsent) :]
            received = bytearray()
            while not received.endswith(b"\n"):
                chunk = self.process.stdout.read(io.DEFAULT_BUFFER_SIZE)
                if not chunk:
                    raise EOFError
                received += chunk
            reply: dict[str, Any] = json.loads(received)
        except (OSError, EOFError, ValueError) as error:
            self.process.kill()
            raise StoreError(f"the hc process for {self.path} ended with status {self.process.wait()}") from error
        return reply

    def _close_pipes(self) -> None:
        for pipe in (self.process.stdin, self.process.stdout):
            if pipe:
                pipe.close()

    def stop(self) -> None:
        """End once the queued requests are answered."""
        self.requests.put(None)

    def disown(self) -> None:
        """In a forked child, leave the process to the parent, so that it still ends when the parent does."""
        self.inherited = True
        self._close_pipes()
        self.process.returncode = 0


class Connection:
    """A helper process, started at first use. One that has died is not replaced, so every later request raises."""

    def __init__(self, path: str, *, holds_effects: bool = True) -> None:
        self._path = path if path == MEMORY else os.path.abspath(path)
        self._survives_fork = path != MEMORY or not holds_effects
        self._current: _Helper | None = None
        self._closed = False

    def _helper(self) -> _Helper:
        if self._closed:
            raise StoreError(f"the effect store {self._path} is closed")
        if self._current and self._current.inherited and not self._survives_fork:
            raise StoreError("an effect store in memory cannot be used after a fork: give it a path")
        if not self._current or self._current.inherited:
            self._current = _Helper(self._path)
            weakref.finalize(self, self._current.stop).atexit = False
        return self._current

    def open(self) -> None:
        try:
            protocol = self.ask("open")["protocol"]
            if protocol != _PROTOCOL:
                raise StoreError(f"the hc program speaks protocol {protocol}, and this package needs {_PROTOCOL}")
        except BaseException:
            self.close()
            raise

    def send(self, op: str, **fields: object) -> Future[Any]:
        """Queue a request without waiting. Requests are answered in order, and none can be cancelled."""
        line = json.dumps({"op": op, **fields}, ensure_ascii=False).encode() + b"\n"
        future: Future[Any] = Future()
        future.set_running_or_notify_cancel()
        with _lock:
            try:
                self._helper().requests.put((line, future))
            except StoreError as error:
                future.set_exception(error)
        return future

    def ask(self, op: str, **fields: object) -> Any:
        return self.send(op, **fields).result()

    def close(self) -> None:
        with _lock:
            self._closed = True
        if self._current and not self._current.inherited:
            self._current.stop()
            self._current.thread.join()


@atexit.register
def _finish_requests() -> None:
    """Record what is still queued. The helpers stay, as a later exit handler may run an effect."""
    for helper in list(_helpers):
        answered: Future[Any] = Future()
        helper.requests.put((b'{"op": "classify"}\n', answered))
        while helper.thread.is_alive() and not wait([answered], timeout=0.01).done:
            pass


def _after_fork_in_child() -> None:
    global _lock
    for helper in _helpers:
        helper.disown()
    _helpers.clear()
    _lock = threading.RLock()


if sys.platform != "win32":
    os.register_at_fork(
        before=lambda: _lock.acquire(), after_in_parent=lambda: _lock.release(), after_in_child=_after_fork_in_child
    )
