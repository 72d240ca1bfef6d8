"""Calling someone's dice function with a random source of our choosing."""

import inspect
import random
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from numbers import Integral, Real
from typing import Any

from exactdice.errors import ExactDiceError
from exactdice.figures import quoted

Simulator = Callable[..., object]

_STANDARD = ("random", "builtins")
_SOURCE_NAMES = ("rng", "random", "rand", "rnd")


def caller(
    function: object,
    source: random.Random,
    arguments: Sequence[object] = (),
    keywords: Mapping[str, object] = {},
) -> tuple[Callable[[], object], str]:
    """Besides any arguments that are given, the function takes the source or nothing.

    The name is that of an optional argument in whose place the source goes, if there is one.
    """
    if not callable(function):
        raise ExactDiceError(f"What is named is {quoted(repr(function))}, and not a function.")
    if inspect.iscoroutinefunction(function):
        raise ExactDiceError("The function is async. Wrap it in one that calls asyncio.run on it.")
    try:
        signature = inspect.signature(function)
    except ValueError:
        return partial(function, *arguments, **keywords), ""
    starred = inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD
    named = [p for p in signature.parameters.values() if p.kind not in starred]
    if named and named[0].name == "self":
        raise ExactDiceError(
            "The function is a method. Name it on an object, as in 'bot.py:Cup(2).throw'."
        )
    if arguments and named and _wants_source(named[0]):
        arguments = (source, *arguments)
    try:
        given = signature.bind_partial(*arguments, **keywords).arguments
    except TypeError as error:
        raise ExactDiceError(f"The function does not take those arguments: {error}.") from None
    call = partial(function, *arguments, **keywords)
    left = [p for p in named if p.name not in given]
    required = [p for p in left if p.default is p.empty]
    if len(required) > 1 or (required and source in arguments):
        raise ExactDiceError(
            f"The function needs {', '.join(p.name for p in required)}, but can be given only a "
            "random source. Give it the rest, as in 'bot.py:pool(4, 6)'."
        )
    if required:
        return _given(call, required[0], source), ""
    for parameter in left:
        is_lone = len(named) == 1 and parameter.default is None
        if _wants_source(parameter) or (is_lone and _draws_from(call, parameter)):
            return _given(call, parameter, source), parameter.name
    return call, ""


def _given(call: Simulator, parameter: inspect.Parameter, source: random.Random) -> Simulator:
    if parameter.kind is parameter.POSITIONAL_ONLY:
        return partial(call, source)
    return partial(call, **{parameter.name: source})


def _wants_source(parameter: inspect.Parameter) -> bool:
    """A default of another kind, such as NumPy's generator, rolls by rules of its own."""
    default = parameter.default
    if default is None or default is parameter.empty:
        return parameter.name in _SOURCE_NAMES
    if not isinstance(default, random.Random):
        return default is random
    subclasses = (k for k in type(default).__mro__ if k.__module__.lstrip("_") not in _STANDARD)
    return not any(callable(member) for kind in subclasses for member in vars(kind).values())


def _draws_from(call: Simulator, parameter: inspect.Parameter) -> bool:
    """An argument that defaults to None may as well be `advantage`, and only a trial tells."""
    trial = random.Random(0)
    before = trial.getstate()
    with suppress(Exception, SystemExit):
        _given(call, parameter, trial)()
    return trial.getstate() != before


def unwrapped(value: Any) -> Any:
    """Python's own value for one of NumPy's."""
    return value.item() if getattr(value, "shape", None) == () else value


def as_cell(value: object) -> str:
    """A returned value as a log would hold it."""
    value = unwrapped(value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Integral):
        return str(int(value)) if abs(int(value)) < 10**18 else "a number of over 18 digits"
    return str(value) if isinstance(value, str | Real) else repr(value)
