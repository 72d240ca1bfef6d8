"""Checking that a table of a deck file has only the keys that it may, each of its kind."""

from collections.abc import Mapping, Sequence
from typing import Any

from exactdice import limits
from exactdice.errors import ExactDiceError
from exactdice.figures import did_you_mean, listed, printable, quoted
from exactdice.query.spelling import is_program

Kinds = Mapping[str, type | tuple[type, ...]]

_KINDS = {
    str: "text in quotes",
    int: "a whole number",
    bool: "true or false",
    list: "a list",
    dict: "a table of keys",
}
_QUERIES = ("query", "minus")


def checked(data: object, kinds: Kinds, what: str, required: Sequence[str] = ()) -> dict[str, Any]:
    """A table that has only these keys, each of its kind, with its text made fit to print."""
    if not isinstance(data, dict):
        raise ExactDiceError(f"This should be {what}, with keys of its own.")
    found = {}
    for key, value in data.items():
        if key not in kinds:
            hint = did_you_mean(key.lower(), kinds) or f" It takes {listed(kinds)}."
            raise ExactDiceError(f"{quoted(key)} is not a key of {what}.{hint}")
        kind = kinds[key]
        allowed = kind if isinstance(kind, tuple) else (kind,)
        if type(value) not in allowed:
            is_heading = isinstance(value, dict) and list in allowed
            hint = ", so its heading has double brackets" if is_heading else ""
            raise ExactDiceError(f'"{key}" must be {listed(map(_KINDS.get, allowed), "or")}{hint}.')
        is_words = isinstance(value, str) and not (key in _QUERIES and is_program(value))
        found[key] = one_line(value, key) if is_words else value
    for key in required:
        if not found.get(key):
            raise ExactDiceError(f'"{key}" is missing.')
    return found


def one_line(value: object, key: str) -> str:
    if not isinstance(value, str):
        raise ExactDiceError(f'Each item of "{key}" must be text in quotes.')
    limits.at_most(len(value), limits.TEXT_LENGTH, f'The length of "{key}"')
    return printable(value)
