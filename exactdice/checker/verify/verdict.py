"""The verdict on a simulator's code."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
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
from exactdice.checker.verify.report import Verification
from exactdice.checker.verify.supervisor import supervised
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
_ROUNDING = Fraction(1, 10**12)
"""What floats such as 1 - 19 * 0.05 may be out by, with no fault in the code."""


def followed(
    simulator: str | Simulator, question: Question, paths: int | None, floor: int | None
) -> Verification:
    if paths is not None:
        require_whole(paths, "The number of paths", 1)
        limits.at_most(paths, limits.PATHS, "The number of paths")
    odds = solved(question)
    search, run = supervised(target_of(simulator), partial(_enough, paths))
    found: defaultdict[Result, Fraction] = defaultdict(Fraction)
    witnesses: dict[Result, Sequence[object]] = {}
    for cell, chance in search.found().items():
        dice = search.witnesses[cell]
        with prefixed(f"The value returned after drawing {shown(dice) or 'nothing'}"):
            result = _result_in(cell, odds, found)
        found[result] += chance
        witnesses.setdefault(result, dice)
    # A chance that is known only between bounds can be out by that much, but not by more.
    leeway = 2 * odds.unresolved + (_ROUNDING if run.draws.uses_floats else 0)
    doubt = run.memory or run.doubt or (_FLOATS if run.draws.uses_floats else "")
    odds = as_reported(odds, floor, found)
    exact = chances_of(found, odds)
    if not any(witnesses.values()) and list(exact.values()) != [1]:
        raise ExactDiceError(
            "The function drew nothing from the random source. It must use its argument or the "
            "random module, not a generator of its own."
        )
    unexplored = 1 - sum(found.values(), Fraction(0))
    if unknown := {result for result, chance in exact.items() if chance == OUT_OF_REACH}:
        more = work.offer(work.effort() + 1)
        too_much = "some of the roll's own chances are too much work to find"
        doubt = doubt or (f"{too_much} ({more})" if more else too_much)
    numbers = [result for result in found if isinstance(result, int)]
    neighbours = {n + step for n in numbers for step in (-1, 1)} if numbers else set(odds.outcomes)
    missed = chances_of(neighbours - set(found), odds)
    exact |= {result: chance for result, chance in missed.items() if chance > unexplored + leeway}
    doubt = doubt or ("the roll's own chances are known only between bounds" if leeway else "")
    for result in unknown:
        del found[result], exact[result]
    if run.memory:
        verdict = "inconclusive"
    elif any(chance > exact[result] + leeway for result, chance in found.items()):
        verdict = "mismatch"
    elif not unexplored and not doubt:
        verdict = "proved"
    else:
        verdict = "consistent" if unexplored <= TOLERATED else "inconclusive"
    return Verification(
        question,
        verdict,
        search.paths,
        unexplored,
        dict(found),
        exact,
        witnesses,
        doubt,
        leeway,
        run.replaced,
        bool(run.memory),
    )


def _result_in(cell: str, odds: Odds, earlier: Iterable[Result]) -> Result:
    if cell.endswith((")", "]", "}", ">")) and cell not in odds.outcomes:
        raise ExactDiceError(
            f"{quoted(cell)} is not one result. Name a part of it, as in 'bot.py:roll()[0]' or "
            "'bot.py:roll().total'."
        )
    return required_result(cell, odds, earlier)


def _enough(paths: int | None, search: Search) -> Callable[[], bool]:
    """With no number given, a search goes past the usual budget only if its end is in sight.

    It is in sight while no path is rarer than one in the most that are ever followed.
    """
    started = monotonic()

    def by_the_clock() -> bool:
        if search.rarest <= limits.PATHS:
            return monotonic() - started > LONGEST_SECONDS or search.paths >= limits.PATHS
        return monotonic() - started > USUAL_SECONDS or search.paths >= USUAL_PATHS

    return by_the_clock if paths is None else lambda: search.paths >= paths
