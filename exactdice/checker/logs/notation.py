"""Spotting dice notation and lists of dice in a roller's text. The games say what they mean."""

import re

from exactdice.language.printed import Printed

DICE = re.compile(r"(?<![a-z0-9_#@])[0-9]*d(?:[0-9]+|%|f(?![a-z]{2}))", re.IGNORECASE)
TERM = rf"{DICE.pattern}(?:[a-z0-9!<>]|(?<![0-9 ])=|=(?=[0-9]+[a-z!<>:]))*"
"""A group of dice with its modifiers."""
ONE_GROUP = re.compile(
    r"(?P<dice>[0-9]*)d(?P<sides>[0-9]+)(?: ?(?P<sign>[-+]) ?(?P<added>[0-9]+))?", re.IGNORECASE
)
"""Plain dice of one kind, with or without a modifier."""

_PERCENTILE = {"00": "100"}
_FACE = re.compile(r"(?:-?[0-9]+\W{0,3} -> )*(-?[0-9]{1,9})")


def printed(text: str, *, complete: bool = False) -> Printed:
    """The numbers in a list such as "~~6~~, **20**". Of "1 -> 3", the die that counts is 3."""
    return Printed(
        tuple(int(_PERCENTILE.get(face, face)) for face in _FACE.findall(text)), complete
    )
