"""The odds of a whole program, by the first of these ways that works.

1. Each name is rolled as late as it can be, and endless rolls are tails.
2. Each name is rolled where it is written, so that two tails can meet and be told apart.
3. Endless rolls are followed until next to nothing is left, and that is reported as unresolved.
4. The same, but only for the tails that cannot be told apart: less work with three or more.

Calls that form no finite chain are unrolled until next to nothing is left.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from exactdice.distribution.cases import Cases
from exactdice.distribution.distribution import Distribution
from exactdice.distribution.odds import UNRESOLVED, Odds, contest
from exactdice.distribution.operations import FAINT_TAIL, UNRESOLVED_LIMIT
from exactdice.distribution.rolled import Rolled, cutting_tails, distribution_of
from exactdice.distribution.tails import Tangled
from exactdice.errors import ExactDiceError, LimitError
from exactdice.notation.evaluate.arithmetic import OF_VALUES, truths
from exactdice.notation.evaluate.choosing import Player
from exactdice.notation.evaluate.evaluator import Evaluator
from exactdice.notation.evaluate.lowering import Body, Lowering
from exactdice.notation.evaluate.terms import Operation, Settle, Term
from exactdice.notation.evaluate.unrolling import UnendingError, Unrolling
from exactdice.notation.evaluate.values import Use, Value, checked
from exactdice.notation.syntax.results import Results
from exactdice.notation.syntax.tree import Call, Criterion, Dice, Number
from exactdice.pools.steps import Explode
from exactdice.series import work

Found = TypeVar("Found", bound=Cases[Value] | Distribution)
Ending = Callable[[Lowering], Term]

_FAINT_TAILS = [FAINT_TAIL / 10**digits for digits in (0, 5, 10, 20)]
"""The more endless rolls one throw holds, the further each must be followed."""
_PATIENCE = 8
"""Unrolling stops if so many rounds resolve less than a quarter of what was left."""
_TOO_DEEP = "This rule's names and calls lie too deep, one inside another."


class Solution(NamedTuple):
    odds: Odds
    player: Player | None


def solve(results: Results) -> Solution:
    return _Solver(results).solution()


class _Solver:
    def __init__(self, results: Results) -> None:
        self._program, self._results = (program := results.program), results
        self._names, self._chooses = results.names(program.result), results.chooses(program.result)
        self._player: Player | None = None
        self._target = program.target
        if not (program.target or program.other) and results.is_test(program.result):
            self._target = Criterion(">=", (Number(1),))

    def solution(self) -> Solution:
        return Solution(self._odds(), self._player)

    def _odds(self) -> Odds:
        target = self._target
        if self._names:
            return Odds(self._verdicts() if target else self._named_outcomes(), None)
        if self._program.other:
            return contest(self._roll(self._lead))
        roll = self._roll(self._result)
        if not target:
            return Odds({}, roll)
        if self._player and (strategy := self._player.whole_strategy) and strategy.is_put_off:
            return Odds({"failure": 1 - strategy.worth, "success": strategy.worth}, roll)
        values = [value.value for value in target.values if isinstance(value, Number)]
        if len(values) < len(target.values):
            return Odds(self._verdicts(), roll)
        test = OF_VALUES[_test_of(target)]
        return Odds(_outcomes(truths(roll, lambda k: test(k, *values), *values), _VERDICTS), roll)

    def _named_outcomes(self) -> dict[str, Fraction]:
        cases = self._worked_out(self._result, _listed)
        for stray in cases.ways.keys() - set(self._names):
            raise ExactDiceError(f"A result is all numbers or all names, and {stray} is neither.")
        return _outcomes(cases, {name: name for name in reversed(self._names)})

    def _verdicts(self) -> dict[str, Fraction]:
        return _outcomes(self._worked_out(self._verdict, _listed), _VERDICTS)

    def _roll(self, ending: Ending) -> Distribution:
        return self._worked_out(ending, _as_roll)

    def _result(self, lowering: Lowering) -> Term:
        result, other = lowering.term(self._program.result), self._program.other
        if not self._chooses:
            return result
        settle, target = partial(Settle, self._program.minimize), self._target
        if target:
            return settle(_test_of(target), result, *map(lowering.term, target.values))
        return settle(">", result, lowering.term(other)) if other else settle(None, result)

    def _verdict(self, lowering: Lowering) -> Term:
        assert self._target is not None
        values = map(lowering.term, self._target.values)
        return lowering.compared(_test_of(self._target), self._result(lowering), *values)

    def _lead(self, lowering: Lowering) -> Term:
        assert self._program.other is not None
        return Operation("-", self._result(lowering), lowering.term(self._program.other))

    def _worked_out(self, ending: Ending, read: Callable[[Cases[Value]], Found]) -> Found:
        attempts = _Attempts(self._results, ending, read)
        found = attempts.first_that_works()
        self._player = attempts.player
        return found


class _Attempts(Generic[Found]):
    """Each way gives None if it leaves too much unresolved."""

    def __init__(
        self, results: Results, ending: Ending, read: Callable[[Cases[Value]], Found]
    ) -> None:
        self._results, self._ending, self._read = results, ending, read
        self.player: Player | None = None

    def first_that_works(self) -> Found:
        refusals: list[LimitError] = []
        for way in (self._exactly, self._cutting_every_tail, self._cutting_tangled_tails):
            try:
                if (found := way()) is not None:
                    return found
            except (Tangled, RecursionError):
                continue
            except LimitError as error:
                refusals.append(error)
                if isinstance(error, UnendingError) or (
                    way == self._exactly and not self._explodes
                ):
                    break
        # The best choice in a game that is cut short need not be the best in the whole.
        if self._calls and not self._results.has_choices:
            with suppress(Tangled, RecursionError):
                if (found := self._unrolled()) is not None:
                    return found
        raise refusals[0] if refusals else LimitError(_TOO_DEEP)

    @property
    def _explodes(self) -> bool:
        dice = (node for node in self._results.reached if isinstance(node, Dice))
        return any(isinstance(s, Explode) and not s.once for some in dice for s in some.steps)

    @property
    def _calls(self) -> bool:
        return any(isinstance(node, Call) for node in self._results.reached)

    def _lowered(self, is_eager: bool = False) -> tuple[Term, Mapping[Use, Body]]:
        lowering = Lowering(self._results.program, self._results, is_eager=is_eager)
        return lowering.whole(lambda: self._ending(lowering)), lowering.bodies

    def _attempt(self, is_eager: bool = False, faint: Fraction | None = None) -> Found | None:
        evaluator = Evaluator(*self._lowered(is_eager), faint)
        found = self._read(evaluator.result())
        self.player = evaluator.player if self._results.has_choices else None
        return found if _share_lost(found) < UNRESOLVED_LIMIT else None

    def _exactly(self) -> Found | None:
        with suppress(Tangled):
            return self._attempt()
        return self._attempt(is_eager=True)

    def _cutting_every_tail(self) -> Found | None:
        with work.Share(work.left() // work.effort() // 2):
            for faint in _FAINT_TAILS:
                with cutting_tails(faint):
                    if (found := self._attempt()) is not None:
                        return found
        return None

    def _cutting_tangled_tails(self) -> Found | None:
        return next(filter(None, (self._attempt(faint=faint) for faint in _FAINT_TAILS)), None)

    def _unrolled(self) -> Found | None:
        lowered, unrolling = self._lowered(), Unrolling()
        left: list[Fraction] = []
        try:
            with cutting_tails(_FAINT_TAILS[1]):
                while len(left) < _PATIENCE or left[-1] < left[-_PATIENCE] * 3 / 4:
                    evaluator = Evaluator(*lowered, unrolling=unrolling)
                    cases = evaluator.result()
                    left.append(_share_lost(cases))
                    if left[-1] < UNRESOLVED_LIMIT / 2:
                        return self._read(cases)
                    is_gaining = len(left) > 1 and left[-1] < left[-2] * 9 / 10
                    if not unrolling.go_further(evaluator.call, is_gaining):
                        break
        except LimitError as error:
            # What is left shrinks fast, so the cause is the work, and not a rule without end.
            if isinstance(error, work.WorkError) and left[1:] and left[-1] < left[-2] / 2:
                raise
        return None


_VERDICTS: dict[Value, str] = {0: "failure", 1: "success"}


def _test_of(target: Criterion) -> str:
    if len(target.values) == 1:
        return target.sign
    return "among" if target.sign == "=" else "not among"


def _listed(cases: Cases[Value]) -> Cases[Value]:
    return Cases(cases.ways, cases.all_ways)


def _share_lost(found: Cases[Value] | Distribution) -> Fraction:
    if isinstance(found, Distribution):
        return found.unresolved
    return Fraction(found.lost, found.all_ways)


def _as_roll(cases: Cases[Value]) -> Distribution:
    for value in () if isinstance(cases, Rolled) else cases.ways:
        checked(value)
    return distribution_of(cases)


def _outcomes(cases: Cases[Value], names: dict[Value, str]) -> dict[str, Fraction]:
    chances = {
        name: Fraction(cases.ways.get(case, 0), cases.all_ways) for case, name in names.items()
    }
    return {UNRESOLVED: _share_lost(cases), **chances} if cases.lost else chances
