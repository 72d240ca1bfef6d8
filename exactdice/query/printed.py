"""The dice that a roller prints beside a total, and what a roll's rules make of them."""

from collections.abc import Collection, Sequence
from typing import NamedTuple


class Printed(NamedTuple):
    """One group of dice, such as the 2d6 of 1d8+2d6+3."""

    faces: tuple[int, ...] = ()
    """In any order, with those that were dropped."""
    complete: bool = False
    """This roller is known to print every die that it throws, even one that it rerolls."""
    value: int | None = None
    """What the group came to, from a roller that prints that in place of its dice."""
    sides: int | None = None
    """Of each die, where the log says so. Its faces can then be tested without any formula."""


class Working(NamedTuple):
    totals: Collection[int] = ()
    """What the dice come to: several if the print leaves it open, none if it does not tell."""
    throws: Sequence[tuple[str, Sequence[int]]] = ()
    """A query for one die, with faces that should each be a fair throw of it."""
    fault: str = ""
    """What is wrong with the dice themselves."""
    miscounted: bool = False
    """The fault is only in how many dice there are."""
