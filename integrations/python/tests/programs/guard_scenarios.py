"""Prints what honestcode.guards does in many cases, for whichever honestcode is installed. Usage: ... STORE"""

import asyncio
import dataclasses
import datetime
import inspect
import json
import sys
from typing import Any, Callable

from honestcode import guards
from honestcode.guards import COMMITTED, COMPENSATED, EXECUTING, FAILED, EffectClass, EffectStatus, Precondition

PAYLOADS: list[Any] = [
    None,
    {"cents": 4200},
    {"b": [1.0, 1e22, 2**70, float("nan")], "a": "é😀\0\x7f<\ud800"},
    {10: "x", 9: (1, 2)},
    {"at": datetime.date(2026, 1, 2), "bytes": b"x"},
    {1: "keys that cannot be sorted", "a": 2},
]
VARYING = {"effect_id", "created_at", "updated_at", "committed_at", "detail"}


def show(value: Any) -> Any:
    if isinstance(value, list):
        return [show(each) for each in value]
    if hasattr(value, "to_dict"):
        shown = value.to_dict()
        # hc returns a repeat's result, not its hash, and forgets the hash of an effect that is no longer committed.
        differing = {"value"} if shown["status"] == "committed" else {"value", "response_hash", "committed_at"}
        return {key: None if key in VARYING else each for key, each in shown.items() if key not in differing}
    return value


def case(name: str, function: Callable[..., Any], *arguments: Any, **options: Any) -> None:
    try:
        result = function(*arguments, **options)
        seen = show(asyncio.run(result) if inspect.iscoroutine(result) else result)
    except Exception as error:
        seen = [type(error).__name__, getattr(error, "precondition", None), getattr(error, "status", None)]
    print(json.dumps([name, seen], sort_keys=True))


def fail() -> None:
    raise OSError


async def answer() -> int:
    return 42


store = guards.EffectStore(sys.argv[1])
guard = guards.SideEffectGuard(session_id="s", store=store, approve_irreversible=True)

case("names", sorted, guards.__all__)
for owner in (guards.EffectStore, guards.SideEffectGuard):
    for name, method in sorted(vars(owner).items()):
        if inspect.isfunction(method) and (name == "__init__" or not name.startswith("_")):
            parameters = inspect.signature(method).parameters.values()
            case(name, list, [(each.name, each.kind.name, repr(each.default)) for each in parameters])
for action in ("read", " Write-File ", "edit", "charge", "unheard_of"):
    case(action, guards.classify, action, "x")
for each_class in EffectClass:
    case("strategy", list, [each_class.bare, each_class.severity, guards.strategy_for(each_class)])
for parts in ((), ("a",), ("é", "b")):
    case("scope", guards.durable_scope, "run", *parts)
case("no run", guards.durable_scope, "")
case("no session", guards.SideEffectGuard, session_id="")

for payload in PAYLOADS:
    for scope in (None, "", "order-1"):
        case("run", guard.run, "charge", execute=lambda: {"é": 1}, target="cus_é", payload=payload, scope=scope)
case("arun", guard.arun, " Send-Email", execute=answer)
case("arun again", guard.arun, " Send-Email", execute=answer)
case("no approval", guard.run, "pay", execute=int, approve_irreversible=False)
case("class given", guard.run, "pay", execute=int, approve_irreversible=False, effect_class=EffectClass.PURE)
case("repeat needs no approval", guard.run, "charge", execute=int, target="cus_é", approve_irreversible=False)
checks = (Precondition("open", lambda context: context["open"]),)
for context in ({}, {"open": False}, {"open": True}, {"open": False}):
    case("precondition", guard.run, "put", execute=int, preconditions=checks, context=context)
case("approval comes first", guard.run, "drop", execute=int, preconditions=checks, approve_irreversible=False)
for action in ("edit", "refund"):
    case("raises", guard.run, action, execute=fail, scope="failures")
    case("after a failure", guard.run, action, execute=int, scope="failures")

for action in ("get", "edit", "deploy"):
    for status in EffectStatus:
        for repeat in ("run", "retry"):
            where: dict[str, Any] = {"target": repeat, "scope": f"{action}-{status.value}"}
            record = guard.run(action, execute=int, **where).record
            case("set", store.set_status, record.effect_id, status)
            for undo in (None, {"old": 1}):
                case("decide", guard.decide, dataclasses.replace(record, status=status, compensation=undo))
            if repeat == "run":
                case(f"run {where}", guard.run, action, execute=int, **where)
            else:
                case(f"retry {where}", guard.recovered_retry, record.effect_id, execute=answer)

# A new session, as in hc the first one also covers the scoped effects that it claimed.
guard = guards.SideEffectGuard(session_id="t", store=store)
row: dict[str, Any] = dict(session_id="t", action_type="edit", target="", payload_hash="p", preconditions=("a",))
for verdict in (COMMITTED, FAILED, COMPENSATED):
    key = verdict.value
    for _ in range(2):
        case("insert", store.insert, effect_id=key, idempotency_key=key, effect_class=EffectClass.REVERSIBLE, **row)
    for _ in range(2):
        case("transition", store.transition_if_status, key, (guards.PENDING,), EXECUTING)
    case("undo data", store.set_compensation, key, {"old": [1]})
    case("unresolved", store.unresolved, "t")
    case("recover", lambda: [each for each in guard.recover() if each.record.status is not FAILED])
    case("resolve", guard.resolve, key, verdict, response_hash="abc")
    case("find", store.find_by_key, "t", key)
case("recover a scope", guard.recover, scope="deploy-executing")
case("get absent", store.get, "absent")
case("resolve absent", guard.resolve, "absent", FAILED)
case("retry absent", guard.recovered_retry, "absent", execute=answer)
case("transition absent", store.transition_if_status, "absent", (FAILED,), EXECUTING)
case("summary", guard.summary)
case("summary of a scope", guard.summary, scope="order-1")
case("counts", store.count_by_status)
case("effects", lambda: sorted(each.idempotency_key for each in guard.effects(status=COMMITTED)))
case("limit", lambda: len(store.list_records(limit=3)))
guard.close()
