"""The function to verify: one that is handed over, or one named as "bot.py:Cup(2).throw()[0]"."""

import ast
import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from inspect import ismodule
from pathlib import Path
from typing import Any, NamedTuple

from exactdice.checker.simulator import Simulator, caller
from exactdice.checker.verify.scripted import Scripted
from exactdice.errors import ExactDiceError
from exactdice.figures import did_you_mean, quoted
from exactdice.query import python_files

_NAMED = re.compile(r"(.+?):\s*([^\W\d][\w.]*\s*(?:[(\[].*)?)", re.DOTALL)


class Call(NamedTuple):
    arguments: Sequence[object] = ()
    keywords: Mapping[str, object] = {}


Step = Call | str | list[object]
"""A call, the name of an attribute, or a key in its brackets."""


class Loaded(NamedTuple):
    roll: Callable[[], object]
    replaced: str
    """The optional argument in whose place the source is given."""
    may_hold_dice: bool = False
    """Its file rolled as it loaded, and holds more than functions, classes and modules."""


class Target(NamedTuple):
    file: str
    name: str
    load: Callable[[Scripted], Loaded]


def target_of(simulator: str | Simulator) -> Target:
    if callable(simulator):
        file = simulator.__code__.co_filename if hasattr(simulator, "__code__") else ""
        name = getattr(simulator, "__name__", "the function")
        return Target(file, name, lambda source: Loaded(*caller(simulator, source)))
    found = _NAMED.fullmatch(str(simulator))
    if not found:
        raise ExactDiceError(
            "Name the simulator as FILE.py:FUNCTION, or with arguments as 'bot.py:pool(4, 6)', "
            f"not {quoted(str(simulator))}."
        )
    path, name = Path(found[1]), found[2].strip()
    python_files.require_file(path)
    try:
        steps = _steps(ast.parse(name, mode="eval").body)
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        raise ExactDiceError(
            f"In {quoted(name)}, brackets must hold plain values, such as numbers or quoted text."
        ) from None
    return Target(str(path), name, partial(_loaded, path, steps))


def _steps(node: ast.expr) -> list[Step]:
    """What is done to the file's module, from left to right."""
    match node:
        case ast.Name(name):
            return [name]
        case ast.Attribute(owner, name):
            return [*_steps(owner), name]
        case ast.Subscript(owner, key):
            return [*_steps(owner), [ast.literal_eval(key)]]
        case ast.Call(function, arguments, keywords):
            named = {str(word.arg): ast.literal_eval(word.value) for word in keywords}
            return [*_steps(function), Call(list(map(ast.literal_eval, arguments)), named)]
    raise ValueError(node)


def _loaded(path: Path, steps: Sequence[Step], source: Scripted) -> Loaded:
    """The last call is the roll, and what follows it is a part of what that returns."""
    module = python_files.load(path)
    own = (value for name, value in vars(module).items() if not name.startswith("__"))
    has_dice = source.rolled_while_loading and not all(callable(v) or ismodule(v) for v in own)
    steps = steps if any(isinstance(step, Call) for step in steps) else [*steps, Call()]
    last = max(place for place, step in enumerate(steps) if isinstance(step, Call))
    call, parts = steps[last], steps[last + 1 :]
    assert isinstance(call, Call)
    function, replaced = caller(_after(steps[:last], module, source), source, *call)
    if not parts:
        return Loaded(function, replaced, has_dice)
    # Cup(2).throw and throw().total look alike, and only a trial tells them apart.
    if isinstance(parts[-1], str) and callable(method := _after(parts, function(), source)):
        roll, its_own = caller(method, source)
        return Loaded(roll, its_own or replaced, has_dice)
    return Loaded(lambda: _after(parts, function(), source), replaced, has_dice)


def _after(steps: Sequence[Step], value: object, source: Scripted) -> object:
    for step in steps:
        value = caller(value, source, *step)[0]() if isinstance(step, Call) else _part(value, step)
    return value


def _part(value: Any, part: str | list[object]) -> object:
    try:
        return getattr(value, part) if isinstance(part, str) else value[part[0]]
    except (AttributeError, LookupError, TypeError):
        owner = value.__file__ if ismodule(value) else f"The {type(value).__name__}"
        hint = did_you_mean(str(part), [name for name in dir(value) if name[0] != "_"])
        raise ExactDiceError(f"{owner} has no {quoted(str(part))}.{hint}") from None
