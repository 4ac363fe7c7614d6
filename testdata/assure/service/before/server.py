"""A to-do list over HTTP, kept in memory."""

import json
import os
import uuid
from datetime import datetime, timezone
from http.server import BaseHTTPRequestHandler
from socketserver import TCPServer

tasks: list[dict[str, object]] = []


class Handler(BaseHTTPRequestHandler):
    def reply(self, status: int, value: object) -> None:
        body = json.dumps(value).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self) -> None:
        if self.path == "/health":
            self.reply(200, {"ok": True})
        elif self.path == "/tasks":
            self.reply(200, tasks)
        else:
            self.reply(404, {"error": "not found"})

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path != "/tasks":
            self.reply(404, {"error": "not found"})
            return
        if "title" not in body or body["title"].strip() == "":
            self.reply(422, {"error": "a task needs a title"})
            return
        task: dict[str, object] = {"id": str(uuid.uuid4()), "title": body["title"].strip()}
        if "priority" in body:
            task["priority"] = body["priority"]
        else:
            task["priority"] = 3
        task["created_at"] = datetime.now(timezone.utc).isoformat()
        tasks.append(task)
        self.reply(201, task)


if __name__ == "__main__":
    TCPServer.allow_reuse_address = True
    TCPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
