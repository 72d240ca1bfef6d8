"""Calling someone's dice function with a random source of our choosing."""

import inspect
import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from numbers import Integral, Real
from typing import Any

from exactdice.errors import ExactDiceError

Simulator = Callable[..., Any]


def caller(function: Simulator, source: random.Random) -> Callable[[], Any]:
    """The function takes the source as its one argument, or takes none."""
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except ValueError:
        return function
    named = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    required = [p for p in named if p.default is p.empty]
    if len(required) > 1:
        raise ExactDiceError(
            f"The function needs {', '.join(p.name for p in required)}, but can be given only a "
            "random source. Wrap it in one that fills in the rest."
        )
    optional = [p for p in named if _wants_source(p)]
    for parameter in (required or optional)[:1]:
        if parameter.kind is parameter.POSITIONAL_ONLY or (
            parameter is parameters[0] and parameter.kind is not parameter.KEYWORD_ONLY
        ):
            return lambda: function(source)
        arguments = {parameter.name: source}
        return lambda: function(**arguments)
    return function


def _wants_source(parameter: inspect.Parameter) -> bool:
    is_source = parameter.default is random or isinstance(parameter.default, random.Random)
    return is_source or parameter.name in ("rng", "random", "rand", "rnd")


@contextmanager
def standing_in(source: random.Random) -> Iterator[None]:
    """Make the random module's functions those of the source, for a while."""
    functions = {name: getattr(random, name) for name in random.__all__ if hasattr(source, name)}
    for name in functions:
        setattr(random, name, getattr(source, name))
    try:
        yield
    finally:
        for name, function in functions.items():
            setattr(random, name, function)


def as_cell(value: Any) -> str:
    """A returned value as a log would hold it."""
    if isinstance(value, bool):
        return "success" if value else "failure"
    if isinstance(value, Integral):
        return str(int(value)) if abs(int(value)) < 10**18 else "a number of over 18 digits"
    return str(value) if isinstance(value, str | Real) else repr(value)
