"""Take an order out of stock, record it in shop.db, and write a receipt."""

import json
import sqlite3
import sys
import uuid
from contextlib import closing
from datetime import datetime, timezone
from pathlib import Path

SCHEMA = """
CREATE TABLE IF NOT EXISTS orders (id TEXT, customer TEXT, cents INTEGER, placed_at TEXT);
CREATE TABLE IF NOT EXISTS lines (order_id TEXT, sku TEXT, quantity INTEGER);
"""


def reserve(db: sqlite3.Connection, sku: str, quantity: int) -> int:
    taken = db.execute(
        "UPDATE stock SET quantity = quantity - ? WHERE sku = ? AND quantity >= ?", (quantity, sku, quantity)
    )
    if taken.rowcount == 0:
        raise LookupError(f"out of stock: {sku}")
    (cents,) = db.execute("SELECT cents FROM stock WHERE sku = ?", (sku,)).fetchone()
    return int(cents) * quantity


def place(db: sqlite3.Connection, customer: str, items: dict[str, int]) -> tuple[str, int]:
    order_id, now = str(uuid.uuid4()), datetime.now(timezone.utc).isoformat()
    with db:
        total = sum(reserve(db, sku, quantity) for sku, quantity in items.items())
        db.executemany("INSERT INTO lines VALUES (?, ?, ?)", [(order_id, *item) for item in reversed(items.items())])
        db.execute("INSERT INTO orders VALUES (?, ?, ?, ?)", (order_id, customer, total, now))
    return order_id, total


def write_receipt(path: Path, customer: str, items: dict[str, int], total: int) -> None:
    lines = [f"Receipt for {customer}", *(f"{quantity} x {sku}" for sku, quantity in items.items()), f"Total: {total}"]
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n".join(lines) + "\n")


def main() -> int:
    directory, order = Path(sys.argv[1]), json.loads(sys.argv[2])
    with closing(sqlite3.connect(directory / "shop.db")) as db:
        db.executescript(SCHEMA)
        try:
            order_id, total = place(db, order["customer"], order["items"])
        except LookupError as error:
            print(error, file=sys.stderr)
            return 1
    write_receipt(directory / "receipts" / "latest.txt", order["customer"], order["items"], total)
    print(json.dumps({"order": order_id, "cents": total}))
    return 0


if __name__ == "__main__":
    sys.exit(main())
