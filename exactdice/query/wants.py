"""The figures that `tune` is to come near."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from exactdice.errors import ExactDiceError
from exactdice.figures import exact, quoted, rounded

Figure = str | int | float | Fraction
Wants = Figure | Sequence[Figure] | Mapping[str, Figure]

_FIGURE = r"([-+]?(?:[0-9]{1,60}/(?!0+\b)[0-9]{1,60}|[0-9]{0,30}\.?[0-9]{1,30})) ?(%?)"


class Want(NamedTuple):
    name: str
    """As `--show` takes it. With none, it is what a grid would show."""
    value: Fraction
    is_chance: bool = False

    def __str__(self) -> str:
        return f"{self.name}={self.figure()}" if self.name else self.figure()

    def fitted(self, name: str, kind: str) -> "Want":
        """Once a roll has shown which figure it is, and of what kind."""
        if kind == "chance" and not 0 <= self.value <= 1:
            raise ExactDiceError(
                f"A chance is from 0% to 100%, with the sign, not {self.figure()}."
            )
        if kind != "chance" and self.is_chance:
            advice = "" if self.name else ' For a chance, give the roll a target with "vs".'
            raise ExactDiceError(f"{self.figure()} is a chance, and {quoted(name)} is not.{advice}")
        return Want(name, self.value, kind == "chance")

    def figure(self) -> str:
        """Exactly, and in decimals where two will do."""
        scaled, unit = (self.value * 100, "%") if self.is_chance else (self.value, "")
        is_short = (scaled * 100).denominator == 1
        return rounded(scaled).rstrip("0").rstrip(".") + unit if is_short else exact(self.value)


def wants_in(given: Wants) -> list[Want]:
    """From "50%", "failure=1/20" or "mean=7.5". A float is read as it prints."""
    if isinstance(given, Mapping):
        return [_want(str(name), str(figure)) for name, figure in given.items()]
    texts = given if isinstance(given, list | tuple) else [given]
    return [_want(*str(text).rpartition("=")[::2]) for text in texts]


def _want(name: str, figure: str) -> Want:
    if not (found := re.fullmatch(_FIGURE, figure.strip())):
        raise ExactDiceError(
            f"A want is such as 50%, failure=1/20 or mean=7, not {quoted(figure)}."
        )
    return Want(name.strip(" \"'"), Fraction(found[1]) / (100 if found[2] else 1), bool(found[2]))
