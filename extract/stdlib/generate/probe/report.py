"""What an interpreter reports about its standard library, as JSON."""

from __future__ import annotations

from typing import TypedDict


class Value(TypedDict, total=False):
    """A module's or a class's member."""

    identity: int  # equal for module members that are the same object
    module: str  # the module it is
    cls: int  # the class it is, as an index into Report.classes
    instance_of: int
    home: list[str]  # the module and name under which a function or class was defined
    params: list[str]  # what a caller passes, so without self
    python: bool  # a function written in Python
    is_async: bool
    binding: str  # staticmethod or classmethod


class RealClass(TypedDict):
    module: str
    qualname: str
    bases: list[int]
    mro: list[int]
    metaclass: int
    members: dict[str, Value]
    stored: list[str]  # names that only the source shows
    is_open: bool  # the source stores attributes under computed names


class RealModule(TypedDict):
    is_package: bool
    is_opaque: bool  # neither imported nor read
    members: dict[str, Value] | None  # None if it was not imported
    exports: list[str] | None
    is_open: bool  # its __getattr__ answers any name
    bound: list[str]  # the globals that the source binds on any platform
    class_names: dict[str, list[str]]  # by qualname, the members that the source shows


class Report(TypedDict):
    minor: int
    modules: dict[str, RealModule]
    classes: list[RealClass]
    stored: list[str]  # attributes that the source stores on any object
