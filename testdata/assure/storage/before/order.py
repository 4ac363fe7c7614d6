"""Take an order out of stock, record it in shop.db, and write a receipt."""

import json
import os
import sqlite3
import sys
import uuid
from datetime import datetime, timezone


def main() -> int:
    directory = sys.argv[1]
    order = json.loads(sys.argv[2])
    db = sqlite3.connect(os.path.join(directory, "shop.db"))
    db.execute("CREATE TABLE IF NOT EXISTS orders (id TEXT, customer TEXT, cents INTEGER, placed_at TEXT)")
    db.execute("CREATE TABLE IF NOT EXISTS lines (order_id TEXT, sku TEXT, quantity INTEGER)")
    order_id = str(uuid.uuid4())
    now = datetime.now(timezone.utc).isoformat()
    total = 0
    receipt = "Receipt for " + order["customer"] + "\n"
    for sku in order["items"]:
        quantity = order["items"][sku]
        row = db.execute("SELECT cents, quantity FROM stock WHERE sku = ?", (sku,)).fetchone()
        if row is None or row[1] < quantity:
            db.rollback()
            db.close()
            print("out of stock: " + sku, file=sys.stderr)
            return 1
        db.execute("UPDATE stock SET quantity = ? WHERE sku = ?", (row[1] - quantity, sku))
        db.execute("INSERT INTO lines VALUES (?, ?, ?)", (order_id, sku, quantity))
        total = total + row[0] * quantity
        receipt = receipt + str(quantity) + " x " + sku + "\n"
    db.execute("INSERT INTO orders VALUES (?, ?, ?, ?)", (order_id, order["customer"], total, now))
    db.commit()
    db.close()
    os.makedirs(os.path.join(directory, "receipts"), exist_ok=True)
    with open(os.path.join(directory, "receipts", "latest.txt"), "w") as file:
        file.write(receipt + "Total: " + str(total) + "\n")
    print(json.dumps({"order": order_id, "cents": total}))
    return 0


if __name__ == "__main__":
    sys.exit(main())
