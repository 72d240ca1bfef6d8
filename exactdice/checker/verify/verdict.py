"""The verdict on a simulator's code."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import partial
from time import monotonic

from exactdice import limits
from exactdice.checker.expectation import (
    OUT_OF_REACH,
    Result,
    as_reported,
    chances_of,
    required_result,
)
from exactdice.checker.simulator import Simulator
from exactdice.checker.verify.paths import Search, shown
from exactdice.checker.verify.supervisor import Run, supervised
from exactdice.checker.verify.target import target_of
from exactdice.distribution.odds import Odds
from exactdice.errors import ExactDiceError, prefixed, require_whole
from exactdice.figures import quoted
from exactdice.query.question import Question, solved
from exactdice.series import work

USUAL_PATHS, USUAL_SECONDS = 300_000, 6
LONGEST_SECONDS = 60
TOLERATED = Fraction(1, 100)

_FLOATS = "its floats were followed as real numbers, and a machine's are out by about 1e-16"
_TOO_MUCH = "some of the roll's own chances are too much work to find"
_BETWEEN_BOUNDS = "the roll's own chances are known only between bounds"
_ROUNDING = Fraction(1, 10**12)
"""What floats such as 1 - 19 * 0.05 may be out by, with no fault in the code."""


def followed(
    simulator: str | Simulator, question: Question, paths: int | None, floor: int | None
) -> "Comparison":
    if paths is not None:
        require_whole(paths, "The number of paths", 1)
        limits.at_most(paths, limits.PATHS, "The number of paths")
    odds = solved(question)
    return Comparison(*supervised(target_of(simulator), partial(_is_enough, paths)), odds, floor)


class Comparison:
    """The chances that a search found, beside the exact ones."""

    def __init__(self, search: Search, run: Run, odds: Odds, floor: int | None) -> None:
        self.paths, self.replaced, self.has_memory = search.paths, run.replaced, bool(run.memory)
        self.found = found = dict[Result, Fraction]()
        self.witnesses: dict[Result, Sequence[object]] = {}
        for cell, chance in search.found().items():
            dice = search.witnesses[cell]
            with prefixed(f"The value returned after drawing {shown(dice) or 'nothing'}"):
                result = _result_in(cell, odds, found)
            found[result] = found.get(result, 0) + chance
            self.witnesses.setdefault(result, dice)
        # A chance that is known only between bounds can be out by that much, but not by more.
        leeway = 2 * odds.unresolved + (_ROUNDING if run.draws.uses_floats else 0)
        doubt = run.memory or run.doubt or (_FLOATS if run.draws.uses_floats else "")
        odds = as_reported(odds, floor, found)
        self.exact = exact = chances_of(found, odds)
        """For the results that were found, and for those that are missed beyond doubt."""
        if not any(self.witnesses.values()) and list(exact.values()) != [1]:
            raise ExactDiceError(
                "The function drew nothing from the random source. It must use its argument or the "
                "random module, not a generator of its own."
            )
        self.unexplored = 1 - sum(found.values(), Fraction(0))
        unseen, numbers = self.unexplored + leeway, [r for r in found if isinstance(r, int)]
        neighbours = {n + step for n in numbers for step in (-1, 1)}
        missed = chances_of((neighbours or odds.outcomes.keys()) - found.keys(), odds)
        for result in [result for result, chance in exact.items() if chance == OUT_OF_REACH]:
            more = work.offer(work.effort() + 1)
            doubt = doubt or (f"{_TOO_MUCH} ({more})" if more else _TOO_MUCH)
            del found[result], exact[result]
        exact |= {result: chance for result, chance in missed.items() if chance > unseen}
        self.doubt = doubt or (_BETWEEN_BOUNDS if leeway else "")
        """Why even a search of every path is no proof."""
        self.too_likely = [r for r, chance in found.items() if chance > exact[r] + leeway]
        """Paths only add, so a result that has passed its exact chance is wrong for certain."""
        self.too_rare = [r for r, chance in exact.items() if found.get(r, 0) + unseen < chance]

    def verdict(self) -> str:
        if self.too_likely and not self.has_memory:
            return "mismatch"
        if self.has_memory or self.unexplored > TOLERATED:
            return "inconclusive"
        return "consistent" if self.unexplored or self.doubt else "proved"


def _result_in(cell: str, odds: Odds, earlier: Iterable[Result]) -> Result:
    if cell.endswith((")", "]", "}", ">")) and cell not in odds.outcomes:
        raise ExactDiceError(
            f"{quoted(cell)} is not one result. Name a part of it, as in 'bot.py:roll()[0]' or "
            "'bot.py:roll().total'."
        )
    return required_result(cell, odds, earlier)


def _is_enough(paths: int | None, search: Search) -> bool:
    """With no number given, a search goes past the usual budget only if its end is in sight.

    It is in sight while no path is rarer than one in the most that are ever followed.
    """
    if paths is not None:
        return search.paths >= paths
    if search.rarest <= limits.PATHS:
        return monotonic() - search.started > LONGEST_SECONDS or search.paths >= limits.PATHS
    return monotonic() - search.started > USUAL_SECONDS or search.paths >= USUAL_PATHS
