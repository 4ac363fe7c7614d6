"""Spells Python values as the text that is hashed and stored."""

from __future__ import annotations

import hashlib
import json
from contextlib import suppress
from typing import Any


def canonical(value: object) -> str:
    """HonestCode's spelling, on which the keys in its stores depend."""
    try:
        return json.dumps(value, sort_keys=True, separators=(",", ":"), default=repr)
    except (TypeError, ValueError):
        return repr(value)


def digest(value: object) -> str:
    return hashlib.blake2b(canonical(value).encode(), digest_size=16).hexdigest()


def _is_plain(value: Any) -> bool:
    if type(value) is dict:
        return all(type(key) is str and _is_plain(each) for key, each in value.items())
    if type(value) is list:
        return all(map(_is_plain, value))
    return value is None or type(value) in (bool, int, float, str)


def result_fields(value: object) -> dict[str, str]:
    """What to record of a result. The effect has happened by now, so no value may make this raise."""
    fields = {"response_hash": digest(type(value).__qualname__)}
    with suppress(Exception):
        fields["response_hash"] = digest(value)
        if _is_plain(value):
            text = json.dumps(value, separators=(",", ":"), allow_nan=False)
            if json.loads(text) == value:
                fields["result"] = text
    return fields
