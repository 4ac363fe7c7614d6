"""A to-do list over HTTP, kept in memory."""

import json
import os
import uuid
from collections.abc import Callable
from datetime import datetime, timezone
from http.server import BaseHTTPRequestHandler
from socketserver import TCPServer
from typing import Any

Json = dict[str, Any]
Response = tuple[int, object]
DEFAULT_PRIORITY = 3

tasks: list[Json] = []


def add_task(body: Json) -> Response:
    title = body.get("title", "").strip()
    if not title:
        return 422, {"error": "a task needs a title"}
    task = {
        "created_at": datetime.now(timezone.utc).isoformat(),
        "id": str(uuid.uuid4()),
        "priority": body.get("priority", DEFAULT_PRIORITY),
        "title": title,
    }
    tasks.append(task)
    return 201, task


ROUTES: dict[tuple[str, str], Callable[[Json], Response]] = {
    ("GET", "/health"): lambda _: (200, {"ok": True}),
    ("GET", "/tasks"): lambda _: (200, tasks),
    ("POST", "/tasks"): add_task,
}


class Handler(BaseHTTPRequestHandler):
    def dispatch(self) -> None:
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        route = ROUTES.get((self.command, self.path))
        status, value = route(json.loads(sent or b"{}")) if route else (404, {"error": "not found"})
        body = json.dumps(value, separators=(",", ":")).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = dispatch


if __name__ == "__main__":
    TCPServer.allow_reuse_address = True
    TCPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
