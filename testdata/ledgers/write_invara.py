"""Write invara-VERSION.db with the `invara` that is on PATH, and from 0.3.0's, invara-edited.db.

Usage: write_invara.py FOLDER VERSION. The work is done in /tmp/project, which must not exist.
A session records where INVARA and its Python are, so install both in neutral folders, such as /tmp/python.
"""

import hashlib
import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

PROJECT = Path("/tmp/project")
LEDGER = PROJECT / ".runtime" / "verify.db"
PROTECTED = PROJECT / "요금표 é.txt"
CHECKS: dict[str, list[dict[str, object]]] = {
    "passes": [{"id": "ok", "command": ["sh", "-c", "echo '통과 <&> \u2028 😀'"]}],
    "fails": [{"id": "tests", "command": ["sh", "-c", "printf 'é%.0s' $(seq 300); exit 4"]}],
    "unrunnable": [{"id": "tool", "command": ["no-such-tool"]}],
    "long-detail": [{"id": "tool", "command": ["missing/" * 80 + "tool"]}],
    "사람": [
        {"id": "ok", "command": ["false"], "expect_exit": 1},
        {"id": "look", "command": ["look"], "human": True, "reason": "눈으로 확인"},
    ],
    "unjudged": [{"id": "ok", "command": ["true"]}],
}
MANIFEST: dict[str, object] = {
    "schema_version": "invara.assurance.manifest/1",
    "session_id": "theirs",
    "title": "요금 é",
    "source_system": {"command": ["cat"]},
    "target_system": {"same_as_source": True},
    "input_domain": {"kind": "corpus", "delivery": "stdin_json", "corpus": [{"id": "one", "input": "요금"}]},
    "probes": [{"id": "proc", "adapter": "process"}],
    "claims": [{"id": "same", "kind": "corpus_equivalence"}],
}


def invara(status: int, *arguments: str) -> None:
    command = [shutil.which("invara") or "invara", *arguments]
    done = subprocess.run(command, cwd=PROJECT, env={"PATH": "/usr/bin:/bin"}, check=False)
    assert done.returncode == status, done


def write_ledger() -> None:
    PROTECTED.write_text("10\n")
    constraint = {"kind": "paths_unchanged", "paths": [PROTECTED.name], "reason": "고정"}
    for name, checks in CHECKS.items():
        task = {"task_id": name, "intent": '요금 "é"\t\\ 😀', "constraints": [constraint]}
        (PROJECT / "task.json").write_text(json.dumps({**task, "done_when": checks}))
        invara(0, "seal", "task.json")
    for name, status in zip(CHECKS, [0, 1, 2, 2, 0], strict=False):
        invara(status, "judge", name, "--commit")
    PROTECTED.write_text("11\n")
    invara(1, "judge", "passes", "--commit")
    PROTECTED.unlink()
    invara(1, "judge", "passes", "--commit")
    PROTECTED.write_text("10\n")
    invara(0, "judge", "passes", "--commit")


def canon(value: object) -> str:
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False)


def link(head: str, payload: dict[str, object]) -> str:
    return hashlib.sha256((head + canon(payload)).encode()).hexdigest()


def write_session() -> None:
    """Amend it twice, so that each of the three assurance chains has at least three rows."""
    (PROJECT / "manifest.json").write_text(json.dumps(MANIFEST))
    invara(0, "assure", "init", "--manifest", "manifest.json", "--source-root", ".", "--target-root", ".")
    for step in ("characterize", "freeze"):
        invara(0, "assure", step, "theirs")
    for seconds in (70, 80):
        amendment = {"requested_by": "reviewer", "reason": "slow", "changes": {"timeouts": {"run_seconds": seconds}}}
        (PROJECT / "amendment.json").write_text(json.dumps(amendment))
        invara(0, "assure", "amend", "theirs", "--amendment", "amendment.json")
    for step in ("compare", "verify"):
        invara(0, "assure", step, "theirs")


def age(db: sqlite3.Connection) -> None:
    """Give some rows the shapes of earlier versions, which 0.3.0 reads but does not write."""
    head = "0" * 64
    for seq, task, status, reason, *texts, at, _, _ in list(db.execute("SELECT * FROM verdict")):
        detail, seen = map(json.loads, texts)
        if seq in (1, 2, 3):
            del detail["decided_by"]
        if seq in (1, 2, 5):
            del seen["current"]
        payload = {"task_id": task, "status": status, "reason": reason, "observed_at": at}
        previous, head = head, link(head, payload | {"detail": detail, "observations": seen})
        db.execute(
            "UPDATE verdict SET detail_json = ?, observations_json = ?, prev_hash = ?, record_hash = ? WHERE seq = ?",
            (canon(detail), canon(seen), previous, head, seq),
        )


def main() -> None:
    folder, version = sys.argv[1:]
    PROJECT.mkdir()
    try:
        write_ledger()
        if version == "0.3.0":
            invara(0, "assure", "list")  # makes the assurance tables
        shutil.copy(LEDGER, Path(folder, f"invara-{version}.db"))
        if version == "0.3.0":
            write_session()
            with closing(sqlite3.connect(LEDGER)) as db, db:
                age(db)
            invara(0, "chain")
            shutil.copy(LEDGER, Path(folder, "invara-edited.db"))
    finally:
        shutil.rmtree(PROJECT)


if __name__ == "__main__":
    main()
