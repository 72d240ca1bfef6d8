"""What a simulator can reach besides its random source, which following its paths does not vary.

Every path is run once, so a counter that cheats on each thousandth roll would go unseen. So the
values that the code names are pickled before and after, and any change stands in a proof's way.
"""

import inspect
import os
import pickle
import sys
import sysconfig
from collections.abc import Iterator
from functools import partial
from random import Random
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

_CHANCY = {"time", "datetime", "uuid", "secrets", "numpy.random"}
_UNSTEADY = {"open", "read_bytes", "read_text", "input", "hash", "getpid"}
_INSTALLED = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
_OURS = os.path.dirname(__file__)
_MOST_VALUES = 5000


class Reach:
    def __init__(self, function: Any) -> None:
        self._function = function
        self._before = self._state()

    def outside_source(self) -> str:
        """A module or function that it uses which gives chance, the time or a file, or nothing."""
        for _, value in _reached(self._function):
            if isinstance(value, MethodType) and value.__func__ is Random.setstate:
                return "setstate"
            is_own = isinstance(value, FunctionType) and _is_own(value.__code__.co_filename)
            if is_own and (called := _UNSTEADY.intersection(_names_in(value.__code__))):
                return min(called)
            module = value.__name__ if isinstance(value, ModuleType) else _module_of(value)
            for chancy in _CHANCY:
                if f"{module}.".startswith(f"{chancy}."):
                    return chancy
        return ""

    def changed(self) -> str:
        """The name of a value that is no longer what it was, or nothing."""
        after = self._state()
        return next((name for name, state in after if (name, state) not in self._before), "")

    def stored(self) -> str:
        """The name of any plain data that it reads, or nothing."""
        return next((name for name, _ in self._before), "")

    def _state(self) -> dict[tuple[str, object], None]:
        values = _reached(self._function)
        return dict.fromkeys((name, _frozen(value)) for name, value in values if _is_data(value))


def _module_of(value: Any) -> str:
    return str(
        getattr(value, "__module__", None) or type(getattr(value, "__self__", value)).__module__
    )


def _is_data(value: Any) -> bool:
    is_code = isinstance(value, ModuleType | FunctionType | MethodType | type | partial | property)
    return not (is_code or value is None or type(value).__module__.startswith(__package__ or ""))


def _frozen(value: Any) -> object:
    try:
        return pickle.dumps(value)
    except Exception:
        frame = getattr(value, "gi_frame", None)
        return repr(value) if frame is None else repr((frame.f_lasti, frame.f_locals))


def _reached(function: Any) -> Iterator[tuple[str, Any]]:
    """Each value that the author's own code names. Installed libraries are taken on trust."""
    names: set[str] = set()
    for _ in range(2):  # the first round finds the names by which the second looks into objects
        found, seen = [("the function", function)], {id(function)}
        for _, value in found:
            for pair in _held_by(value, names):
                if id(pair[1]) not in seen and len(found) < _MOST_VALUES:
                    found.append(pair)
                    seen.update([] if isinstance(pair[1], int | str) else [id(pair[1])])
    return iter(found)


def _held_by(value: Any, names: set[str]) -> Iterator[tuple[str, Any]]:
    if isinstance(value, partial):
        yield from (
            ("an argument", held) for held in (value.func, *value.args, *value.keywords.values())
        )
    elif isinstance(value, MethodType | staticmethod | classmethod):
        yield "self", getattr(value, "__self__", None)
        yield "a method", value.__func__
    elif isinstance(value, FunctionType) and _is_own(value.__code__.co_filename):
        own = set(_names_in(value.__code__))
        names |= own
        yield from ((name, value.__globals__[name]) for name in own if name in value.__globals__)
        yield from ((name, sys.modules[name]) for name in own & _CHANCY if name in sys.modules)
        yield from vars(value).items()
        yield from inspect.getclosurevars(value).nonlocals.items()
        defaults = (*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values())
        yield from (("a default argument", default) for default in defaults)
    elif isinstance(value, ModuleType):
        if value.__name__ == "numpy" and "random" in names:
            yield "random", value.random
        elif _is_own(getattr(value, "__file__", None)):
            yield from ((name, held) for name, held in vars(value).items() if name in names)
    elif isinstance(value, list | tuple | dict):
        members = value.values() if isinstance(value, dict) else value
        yield from (("a member", member) for member in members if not isinstance(member, int | str))
    elif _is_own(getattr(sys.modules.get(_module_of(value)), "__file__", None)):
        yield from (
            (n, v) for n, v in getattr(value, "__dict__", {}).items() if n in names or callable(v)
        )
        yield from (
            ("a class", kind)
            for kind in (value if isinstance(value, type) else type(value)).__mro__
        )


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        yield from _names_in(constant) if isinstance(constant, CodeType) else ()


def _is_own(file: str | None) -> bool:
    return file is not None and not file.startswith((*_INSTALLED, "<frozen", _OURS))
