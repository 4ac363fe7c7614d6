"""Describes the parameters that real functions take."""

from __future__ import annotations

import ast
import functools
import inspect
import re
import types

from .report import Value

NATIVE_FUNCTIONS = (
    types.BuiltinFunctionType,
    types.MethodDescriptorType,
    types.ClassMethodDescriptorType,
)
CACHE_WRAPPER = type(functools.lru_cache(len))


def describe_callable(value: object, *, bound: bool) -> Value:
    """Describe a function, or give nothing. `bound` says that Python passes its first argument."""
    if isinstance(value, (staticmethod, classmethod)):
        inner = describe_callable(value.__func__, bound=isinstance(value, classmethod))
        inner["binding"] = "classmethod" if isinstance(value, classmethod) else "staticmethod"
        return inner
    if isinstance(value, types.MethodType):
        inner = describe_callable(value.__func__, bound=True)
        inner["binding"] = "staticmethod"
        return inner
    if isinstance(value, CACHE_WRAPPER):
        # It has members of its own, so it is no plain function, but it takes the same calls.
        inner = describe_callable(value.__wrapped__, bound=bound)
        inner["python"] = False
        return inner
    if isinstance(value, types.FunctionType):
        params = code_params(value)
        return {
            "params": without_first(params) if bound else params,
            "python": True,
            "is_async": bool(value.__code__.co_flags & inspect.CO_COROUTINE),
        }
    return native_signature(value) if isinstance(value, NATIVE_FUNCTIONS) else {}


def describe_native_constructor(cls: type) -> Value:
    if cls is ast.AST:  # a node may be built with any of its fields missing, or with others
        return {"params": ["*args", "**kwargs"]}
    signature = native_signature(cls)
    picky = (UnicodeEncodeError, UnicodeDecodeError, UnicodeTranslateError)
    is_exception = cls.__module__ == "builtins" and issubclass(cls, BaseException)
    if is_exception and not issubclass(cls, picky) and not cls.__name__.endswith("Group"):
        return signature or {"params": ["*args"]}
    return signature


def code_params(function: types.FunctionType) -> list[str]:
    """Read the code object: `inspect.signature` would believe `__wrapped__` and `__signature__`."""
    code = function.__code__
    names = iter(code.co_varnames)
    required = code.co_argcount - len(function.__defaults__ or ())
    params = [next(names) + ("" if i < required else "=...") for i in range(code.co_argcount)]
    if code.co_posonlyargcount:
        params.insert(code.co_posonlyargcount, "/")
    keywords = [next(names) for _ in range(code.co_kwonlyargcount)]
    if code.co_flags & inspect.CO_VARARGS:
        params.append("*" + next(names))
    elif keywords:
        params.append("*")
    params += [k + ("=..." if k in (function.__kwdefaults__ or {}) else "") for k in keywords]
    if code.co_flags & inspect.CO_VARKEYWORDS:
        params.append("**" + next(names))
    return params


def native_signature(value: object) -> Value:
    text = getattr(value, "__text_signature__", None)
    if not isinstance(text, str):
        return {}
    try:
        code = f"def f{text.replace('$', '').replace('<unrepresentable>', '...')}: ..."
        function = ast.parse(code).body[0]
    except SyntaxError:  # optional groups in square brackets
        return {}
    assert isinstance(function, ast.FunctionDef)
    params = written_params(function.args)
    if re.match(r"\(\s*\$", text):
        params = without_first(params)
    # This is what C code says when it does not say.
    return {} if params == ["*args", "**kwargs"] else {"params": params}


def written_params(args: ast.arguments) -> list[str]:
    positional = [*args.posonlyargs, *args.args]
    required = len(positional) - len(args.defaults)
    params = [a.arg + ("" if i < required else "=...") for i, a in enumerate(positional)]
    if args.posonlyargs:
        params.insert(len(args.posonlyargs), "/")
    if args.vararg or args.kwonlyargs:
        params.append("*" + (args.vararg.arg if args.vararg else ""))
    params += [
        a.arg + ("=..." if args.kw_defaults[i] else "") for i, a in enumerate(args.kwonlyargs)
    ]
    return params + (["**" + args.kwarg.arg] if args.kwarg else [])


def without_first(params: list[str]) -> list[str]:
    """Drop self or cls, unless `*args` takes it."""
    if not params or params[0].startswith("*"):
        return params
    return params[2:] if params[1:2] == ["/"] else params[1:]
