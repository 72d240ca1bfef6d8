"""What a rule gives back."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from exactdice.distribution.distribution import Distribution, stand_in
from exactdice.errors import ExactDiceError

UNRESOLVED = "unresolved"
"""Stands among the outcomes when each of the others is only a lower bound."""


class Joint(NamedTuple):
    """Several results of one throw, and the chance of each combination that is possible."""

    fields: tuple[str, ...]
    chances: Mapping[tuple[int | str, ...], Fraction]

    def outcomes(self) -> dict[str, Fraction]:
        """Each combination as a named outcome, such as "tier hit & burnt 1", the first one last."""
        return {
            " & ".join(map("{} {}".format, self.fields, values)): chance
            for values, chance in reversed([*self.chances.items()])
        }

    def chance(self, wanted: str) -> Fraction | None:
        """Of such an outcome, or of a part of one: "tier hit". None if it names no result."""
        parts = {part.strip() for part in wanted.lower().split("&")}
        if (
            not all(part.partition(" ")[0] in self.fields and " " in part for part in parts)
            or "+" in wanted
        ):
            return None
        outcomes = self.outcomes().items()
        return sum(
            (p for name, p in outcomes if parts <= {*name.lower().split(" & ")}), Fraction(0)
        )


class Odds(NamedTuple):
    """The chance of each named outcome, and the distribution of the number behind them, if any."""

    outcomes: Mapping[str, Fraction]
    numbers: Distribution | None
    joint: Joint | None = None
    """If there are several results. The outcomes are then their combinations."""

    @property
    def distribution(self) -> Distribution:
        if self.joint:
            raise ExactDiceError("This roll has several results. Ask for one of them alone.")
        if self.numbers is None:
            raise ExactDiceError("This roll has named outcomes, and no numbers.")
        return self.numbers

    @property
    def unresolved(self) -> Fraction:
        return (
            self.numbers.unresolved if self.numbers else self.outcomes.get(UNRESOLVED, Fraction(0))
        )


class Opposed(NamedTuple):
    """A roll against another, as independent parts. It succeeds when `score` reaches `bar`."""

    score: Distribution
    bar: Distribution
    """The other roll, which is the same whoever rolls against it."""
    risk: Fraction
    """The chance of dice that are the game's mishap, unless `save` reaches `bar`."""
    save: Distribution
    """It has a highest result."""


def split(roll: Distribution, outcomes: Mapping[str, tuple[int | None, int | None]]) -> Odds:
    """The odds of outcomes that share out the results, each from a lowest to a highest."""
    chances = {name: roll.chance_bounds(*ends)[0] for name, ends in outcomes.items()}
    return Odds({UNRESOLVED: roll.unresolved, **chances} if roll.unresolved else chances, roll)


def against_target(roll: Distribution, target: int) -> Odds:
    return split(roll, {"failure": (None, target - 1), "success": (target, None)})


def contest(lead: Distribution) -> Odds:
    """The higher roll wins, given how far the first is ahead."""
    return split(lead, {"failure": (None, -1), "draw": (0, 0), "success": (1, None)})


def settled(odds: Odds) -> Odds:
    """Odds that leave nothing unresolved, in which no chance is out by more than that was."""
    known = 1 - odds.outcomes.get(UNRESOLVED, Fraction(0))
    chances = {name: p / known for name, p in odds.outcomes.items() if name != UNRESOLVED}
    return Odds(chances, odds.numbers and stand_in(odds.numbers))
