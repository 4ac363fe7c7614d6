"""Quote the postage for a parcel that is described in JSON on standard input."""

import json
import sys
import time


def main() -> int:
    parcel = json.load(sys.stdin)
    grams = parcel.get("grams") if isinstance(parcel, dict) else None
    if type(grams) is not int or grams <= 0:
        print(json.dumps({"error": "grams must be a positive integer"}))
        return 2
    if grams > 30000:
        print(json.dumps({"error": "too heavy"}))
        return 2
    labels = []
    if grams <= 500:
        cents = 395
    elif grams <= 2000:
        cents = 549
    elif grams <= 10000:
        cents = 1049
        labels.append("bulky")
    else:
        cents = 1999
        labels.append("bulky")
    if parcel.get("express") is True:
        cents = cents + cents // 2
        labels.append("express")
    labels.append("tracked")
    quote = {
        "cents": cents,
        "vat": cents / 100 * 0.19,
        "labels": labels,
        "quoted_at": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
    }
    print(json.dumps(quote))
    return 0


if __name__ == "__main__":
    sys.exit(main())
