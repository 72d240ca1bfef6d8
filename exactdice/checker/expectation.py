"""What a correct simulator would report: numbers, or the names of outcomes."""

from collections.abc import Collection, Iterable
from fractions import Fraction

from exactdice import limits
from exactdice.checker.numerals import cleaned, whole_number
from exactdice.checker.record import MixedKindsError
from exactdice.distribution.odds import UNRESOLVED, Odds, settled
from exactdice.errors import ExactDiceError, LimitError, require_whole
from exactdice.figures import listed, quoted
from exactdice.query.game import SUCCESS
from exactdice.series.work import Share

Result = int | str
YES_OR_NO = ("false", "true")
"""Whether the roll succeeded. False is every other outcome."""
OUT_OF_REACH = Fraction(1, 10**301)
"""Stands for a chance that is too much work, and so is not known to be impossible."""

_FAR_OUT = Fraction(1, 10**300)
_UNLIKELY = Fraction(1, 10**9)
_MARGIN = 3


class _Nearly(Odds):
    """Stands in for odds that are known only between bounds, so a chance of 0 may not be."""


def names_of(odds: Odds) -> list[str]:
    if odds.joint:
        raise ExactDiceError(
            "A roller is tested on one result at a time, and this roll has several."
        )
    return [name for name in odds.outcomes if name != UNRESOLVED]


def result_in(cell: str, names: Collection[str]) -> Result | None:
    number = whole_number(cell)
    if number is not None or not names:
        return number
    text = cleaned(cell)
    if cell.strip() in names:
        return cell.strip()
    return next((name for name in (*names, *YES_OR_NO) if name.lower() == text), None)


def required_result(cell: str, odds: Odds, earlier: Iterable[Result]) -> Result:
    """The result, if the cell holds one of the same kind as the earlier ones."""
    names = names_of(odds)
    result = result_in(cell, names)
    if odds.numbers is None and not isinstance(result, str):
        if cell.strip() in names:
            return cell.strip()
        raise ExactDiceError(f"{quoted(cell)} is not an outcome ({listed(names, 'or')}).")
    if result is None and cleaned(cell) in YES_OR_NO:
        raise MixedKindsError(
            f'{quoted(cell)} says whether a roll succeeded, and the query has no target: add "vs".'
        )
    if result is None:
        others = f" or an outcome ({listed(names, 'or')})" if names else ""
        what = f"{quoted(cell)} is not" if cell.strip() else "the result is blank, and should be"
        raise ExactDiceError(f"{what} a whole number{others}.")
    kind, earlier_kind = _kind_of(result), _kind_of(next(iter(earlier), result))
    if kind != earlier_kind and odds.numbers is not None:
        raise MixedKindsError(
            f"{quoted(cell)} mixes {kind} with {earlier_kind}. Use only one kind."
        )
    return result


def _kind_of(result: Result) -> str:
    if result in YES_OR_NO:
        return "true and false"
    return "numbers" if isinstance(result, int) else "outcome names"


def are_names(results: Iterable[Result]) -> bool:
    return isinstance(next(iter(results), None), str)


def as_reported(
    odds: Odds, floor: int | None, results: Iterable[Result] = (), outcome: str = SUCCESS
) -> Odds:
    """The odds as a roller with such results reports them, where "true" means the outcome."""
    if odds.unresolved:
        with Share():
            return _Nearly(*as_reported(settled(odds), floor, results, outcome))
    first = next(iter(results), None)
    if floor is not None and isinstance(first, str):
        raise ExactDiceError("A floor applies to numbers, and these results are outcome names.")
    if first in YES_OR_NO and first not in odds.outcomes:
        if outcome not in odds.outcomes:
            raise ExactDiceError(
                f"The results are true and false, and the roll has no outcome {quoted(outcome)}."
            )
        chance = odds.outcomes[outcome]
        return Odds({"false": 1 - chance, "true": chance}, odds.numbers)
    if floor is None:
        return odds
    limits.at_most(require_whole(floor, "The floor"), limits.NUMBER, "The floor")
    with Share():
        return Odds(odds.outcomes, odds.distribution.clamp(floor))


def likely(odds: Odds) -> range:
    """The numbers that a log of this roll may well hold."""
    if odds.numbers is None:
        return range(0)
    with Share():
        low, high = (odds.distribution.quantile(share) for share in (_UNLIKELY, 1 - _UNLIKELY))
    return range(low - _MARGIN, high + _MARGIN + 1)


def chances_of(results: Iterable[Result], odds: Odds) -> dict[Result, Fraction]:
    def chance(result: Result) -> Fraction:
        if isinstance(result, str):
            return odds.outcomes.get(result, Fraction(0))
        low, high = odds.distribution.min_result, odds.distribution.max_result
        if (low is not None and result < low) or (high is not None and result > high):
            return Fraction(0)
        try:
            return odds.distribution.exactly(result)
        except LimitError:
            return OUT_OF_REACH

    nearest_first = sorted(results, key=lambda r: abs(r) if isinstance(r, int) else 0)
    least = _FAR_OUT if isinstance(odds, _Nearly) else Fraction(0)
    with Share():
        return {result: chance(result) or least for result in nearest_first}
