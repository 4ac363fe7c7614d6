"""Quote the postage for a parcel that is described in JSON on standard input."""

import json
import sys
import time
from bisect import bisect_left

LIMITS = (500, 2000, 10000)
PRICES = (395, 549, 1049, 1999)
HEAVIEST = 30000


def weight(parcel: object) -> int:
    grams = parcel.get("grams") if isinstance(parcel, dict) else None
    if type(grams) is not int or grams <= 0:
        raise ValueError("grams must be a positive integer")
    if grams > HEAVIEST:
        raise ValueError("too heavy")
    return grams


def quote(grams: int, express: bool) -> dict[str, object]:
    cents = PRICES[bisect_left(LIMITS, grams)]
    if express:
        cents = cents * 3 // 2
    labels = {"tracked": True, "express": express, "bulky": grams > 2000}
    return {
        "cents": cents,
        "vat": cents * 19 / 10000,
        "labels": [label for label, applies in labels.items() if applies],
        "quoted_at": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
    }


def main() -> int:
    parcel = json.load(sys.stdin)
    try:
        print(json.dumps(quote(weight(parcel), parcel.get("express") is True)))
    except ValueError as error:
        print(json.dumps({"error": str(error)}))
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
