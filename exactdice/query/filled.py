"""A question as the values of one of its game's forms, whatever its spelling was."""

from collections.abc import Mapping
from typing import NamedTuple


class Filled(NamedTuple):
    form: str = ""
    """The name of the form that comes nearest to it, if any does."""
    values: Mapping[str, object] = {}
    """By field. One that is None, or is left out, is at its start."""
    asks: str = ""
    """The same for two lines just when they ask the same, so a form can tell if it says it all."""
    game: str = ""
    who: str = ""
    """The character whose form it is."""
    title: str = ""
    dice: int = 0
    """How many the roller throws first."""
    takes_more: bool = False
    """Whether another die may be thrown after those on the table."""
