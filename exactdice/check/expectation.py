"""What a correct simulator would report: numbers, or the names of outcomes."""

from collections.abc import Iterable
from fractions import Fraction

from exactdice.engine.odds import Odds
from exactdice.errors import ExactDiceError

Result = int | str


def floored(odds: Odds, floor: int | None, results: Iterable[Result] = ()) -> Odds:
    """For a roller that reports anything under the floor as the floor."""
    if floor is None:
        return odds
    if are_names(results):
        raise ExactDiceError("A floor applies to numbers, and these results are outcome names.")
    return Odds(odds.outcomes, odds.distribution.clamp(floor))


def are_names(results: Iterable[Result]) -> bool:
    return isinstance(next(iter(results), None), str)


def chance_of(result: Result, odds: Odds) -> Fraction:
    if isinstance(result, str):
        return odds.outcomes.get(result, Fraction(0))
    return odds.distribution.exactly(result)
