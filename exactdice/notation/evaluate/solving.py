"""The odds of a whole program, by the first of these ways that works.

1. Each name is rolled as late as it can be, and endless rolls are tails.
2. Each name is rolled where it is written, so that two tails can meet and be told apart.
3. Endless rolls are followed until next to nothing is left, and that is reported as unresolved.
4. The same, but only for the tails that cannot be told apart: less work with three or more.

Calls that form no finite chain are unrolled until next to nothing is left.

`RESULT given TEST` is worked out as `if TEST then RESULT else RULED_OUT`, and those throws are then
taken out. Where that branch is not exact, see conditioning.py.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import Generic, TypeVar, cast

from exactdice.distribution.cases import Cases, pay_for
from exactdice.distribution.distribution import Distribution
from exactdice.distribution.odds import UNRESOLVED, Joint, Odds, contest
from exactdice.distribution.operations import FAINT_TAIL, UNRESOLVED_LIMIT
from exactdice.distribution.recipe import UnknownTailError
from exactdice.distribution.rolled import Rolled, cutting_tails, distribution_of
from exactdice.distribution.tails import Tangled
from exactdice.errors import ExactDiceError, LimitError
from exactdice.figures import quoted
from exactdice.notation.evaluate.arithmetic import OF_VALUES, truths
from exactdice.notation.evaluate.choosing import Player
from exactdice.notation.evaluate.conditioning import chance_of_test, conditioned
from exactdice.notation.evaluate.evaluator import Evaluator
from exactdice.notation.evaluate.lowering import Body, Lowering
from exactdice.notation.evaluate.strategy import Unlisted
from exactdice.notation.evaluate.terms import Gives, Operation, Settle, Term
from exactdice.notation.evaluate.unrolling import UnendingError, Unrolling
from exactdice.notation.evaluate.values import RULED_OUT, Combination, Use, Value, checked
from exactdice.notation.syntax.canonical import canonical
from exactdice.notation.syntax.results import Results
from exactdice.notation.syntax.tree import (
    Call,
    Dice,
    Expression,
    Fields,
    Number,
    Program,
    joined,
)
from exactdice.pools.steps import Explode
from exactdice.series import work

Found = TypeVar("Found", bound=Cases[Value] | Distribution)

_FAINT_TAILS = [FAINT_TAIL / 10**digits for digits in (0, 5, 10, 20)]
"""The more endless rolls one throw holds, the further each must be followed."""
_PATIENCE = 8
"""Unrolling stops if so many rounds resolve less than a quarter of what was left."""
_COMBINATION_STEPS = 400
_TOO_DEEP = "This rule's names and calls lie too deep, one inside another."


class Solution:
    def __init__(self, results: Results) -> None:
        self._program, self._results = results.program, results
        self.player: Player | None = None
        self.given = Fraction(1)
        """The chance of the test after "given"."""
        self.odds = self._odds()

    def _odds(self) -> Odds:
        program, (sign, goal) = self._program, _goal(self._results)
        if fields := self._results.fields(program.result):
            return self._several(fields)
        if names := self._results.names(program.result):
            return Odds(self._verdicts() if goal else self._named_outcomes(names), None)
        roll = self._roll()
        if not goal:
            return Odds({}, roll)
        if self.player and (strategy := self.player.whole_strategy) and strategy.is_put_off:
            return Odds(strategy.outcomes(), roll)
        if program.other:
            return contest(roll)
        values = [value.value for value in goal if isinstance(value, Number)]
        if len(values) < len(goal):
            return Odds(self._verdicts(), roll)
        test = OF_VALUES[sign]
        return Odds(_outcomes(truths(roll, lambda k: test(k, *values), *values), _VERDICTS), roll)

    def _several(self, fields: Fields) -> Odds:
        cases = self._worked_out(_listed)
        pay_for(len(cases.ways), _COMBINATION_STEPS)
        chances = {cast(Combination, case).values: p for case, p in cases.chances().items()}
        names = [self._results.names(value) for value in fields.values]
        order = sorted(chances, key=lambda values: list(map(_place, values, names)))
        joint = Joint(fields.names, {values: chances[values] for values in order})
        lost = {UNRESOLVED: _share_lost(cases)} if cases.lost else {}
        return Odds(lost | joint.outcomes(), None, joint)

    def _named_outcomes(self, names: Sequence[str]) -> dict[str, Fraction]:
        cases = self._worked_out(_listed)
        for stray in cases.ways.keys() - set(names):
            raise ExactDiceError(f"A result is all numbers or all names, and {stray} is neither.")
        return _outcomes(cases, {name: name for name in reversed(names)})

    def _verdicts(self) -> dict[str, Fraction]:
        return _outcomes(self._worked_out(_listed, is_verdict=True), _VERDICTS)

    def _roll(self) -> Distribution:
        roll, program = self._worked_out(_as_roll), self._program
        if not (roll.unresolved and program.given) or self._results.chooses(program.result):
            return roll
        lead = joined("-", program.result, program.other) if program.other else program.result
        return work.attempt(partial(conditioned, program._replace(result=lead), _exactly)) or roll

    def _worked_out(self, read: Callable[[Cases[Value]], Found], is_verdict: bool = False) -> Found:
        attempts = _Attempts(self._results, read, is_verdict)
        found = attempts.first_that_works()
        self.player, self.given = attempts.player, attempts.given
        if self._program.given and _share_lost(found):
            exact = work.attempt(partial(chance_of_test, self._program, _exactly))
            self.given = exact or self.given
        return found


class _Attempts(Generic[Found]):
    """Each way gives None if it leaves too much unresolved."""

    def __init__(
        self, results: Results, read: Callable[[Cases[Value]], Found], is_verdict: bool = False
    ) -> None:
        """They are at the result, or its lead in a contest, or whether it meets the target."""
        self._results, self._read, self._is_verdict = results, read, is_verdict
        self.player: Player | None = None
        self.given = Fraction(1)

    def first_that_works(self) -> Found:
        refusals: list[LimitError] = []
        for way in (self.exactly, self._cutting_every_tail, self._cutting_tangled_tails):
            if way == self._cutting_every_tail:
                _require_finite(self._results)
            try:
                if (found := way()) is not None:
                    return found
            except (Tangled, RecursionError):
                continue
            except LimitError as error:
                refusals.append(error)
                if isinstance(error, UnendingError) or (way == self.exactly and not self._explodes):
                    break
        # The best choice in a game that is cut short need not be the best in the whole.
        has_calls = any(isinstance(node, Call) for node in self._results.reached)
        if has_calls and not self._results.has_choices:
            with suppress(Tangled, RecursionError):
                if (found := self._unrolled()) is not None:
                    return found
        if self.given < FAINT_TAIL:
            raise LimitError('The test after "given" never holds, or too seldom to be followed.')
        raise refusals[0] if refusals else LimitError(_TOO_DEEP)

    @property
    def _explodes(self) -> bool:
        dice = (node for node in self._results.reached if isinstance(node, Dice))
        return any(isinstance(s, Explode) and not s.once for some in dice for s in some.steps)

    def _lowered(self, is_eager: bool = False) -> tuple[Term, Mapping[Use, Body]]:
        lowering = Lowering(self._results, is_eager=is_eager)
        return lowering.whole(partial(self._ending, lowering)), lowering.bodies

    def _ending(self, lowering: Lowering) -> Term:
        program, (sign, goal) = self._results.program, _goal(self._results)
        gives: Gives = "verdict" if self._is_verdict else "lead" if program.other else "result"
        result, others = lowering.term(program.result), map(lowering.term, goal)
        if self._results.chooses(program.result):
            return Settle(gives, program.minimize, sign, lowering.given(result), *others)
        if gives == "verdict":
            return lowering.given(lowering.compared(sign, result, *others))
        return lowering.given(Operation("-", result, *others) if gives == "lead" else result)

    def _holding(self, cases: Cases[Value]) -> Cases[Value]:
        """Those for which the test holds. Throws that were not followed may be among them."""
        if isinstance(cases, Unlisted):
            self.given = cases.share
        if not (test := self._results.program.given) or isinstance(cases, Rolled):
            return cases
        held = cases.given(lambda value: value is not RULED_OUT)
        if not (held.ways or cases.lost):
            raise ExactDiceError(f'The test after "given" never holds: {quoted(canonical(test))}.')
        self.given = Fraction(held.all_ways, cases.all_ways)
        return Cases(held.ways, held.all_ways + cases.lost)

    def _attempt(self, is_eager: bool = False, faint: Fraction | None = None) -> Found | None:
        evaluator = Evaluator(*self._lowered(is_eager), faint)
        cases = self._holding(evaluator.result())
        if self.given < 1 and _share_lost(cases) >= UNRESOLVED_LIMIT:
            return None
        found = self._read(cases)
        self.player = evaluator.player if self._results.has_choices else None
        return found if _share_lost(found) < UNRESOLVED_LIMIT else None

    def exactly(self) -> Found | None:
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
                    cases = self._holding(evaluator.result())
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


def _exactly(program: Program) -> Distribution:
    with suppress(Tangled, RecursionError):
        if (roll := _Attempts(Results(program), _as_roll).exactly()) and not roll.unresolved:
            return roll
    raise UnknownTailError


_VERDICTS: dict[Value, str] = {0: "failure", 1: "success"}


def _goal(results: Results) -> tuple[str, Sequence[Expression]]:
    """The test that a success passes, and what the result is tested against. A mean has none."""
    program = results.program
    if program.other:
        return ">", [program.other]
    if not (target := program.target):
        return (">=", [Number(1)]) if results.is_test(program.result) else ("", [])
    of_a_list = "among" if target.sign == "=" else "not among"
    return of_a_list if target.values[1:] else target.sign, target.values


def _require_finite(results: Results) -> None:
    """Of several results, each is asked alone."""
    fields, program = results.fields(results.program.result), results.program
    for name, value in zip(fields.names, fields.values, strict=True) if fields else ():

        def alone(node: Expression, value: Expression = value) -> Expression:
            return value if node == fields else node

        kept = tuple(rule.rewritten(alone) for rule in program.kept)
        roll = Solution(Results(program.rewritten(alone)._replace(kept=kept))).odds.numbers
        if roll and not roll.unresolved and None in (roll.min_result, roll.max_result):
            raise ExactDiceError(
                f"Each of several results must be finite, and {quoted(name)} is endless. "
                f"Bound it, as in {quoted(f'min({canonical(value)}, 20)', 100)}."
            )


def _place(value: int | str, names: Sequence[str]) -> int:
    """Named outcomes come in the order in which they are written."""
    if isinstance(value, str) and value in names:
        return names.index(value)
    if names or isinstance(value, str):
        raise ExactDiceError(f"A result is all numbers or all names, and {value} is neither.")
    return value


def _listed(cases: Cases[Value]) -> Cases[Value]:
    return Cases(cases.ways, cases.all_ways)


def _share_lost(found: Cases[Value] | Distribution) -> Fraction:
    if isinstance(found, Distribution):
        return found.unresolved
    return Fraction(found.lost, found.all_ways) if found.lost else Fraction(0)


def _as_roll(cases: Cases[Value]) -> Distribution:
    for value in () if isinstance(cases, Rolled) else cases.ways:
        checked(value)
    return distribution_of(cases)


def _outcomes(cases: Cases[Value], names: dict[Value, str]) -> dict[str, Fraction]:
    chances = {
        name: Fraction(cases.ways.get(case, 0), cases.all_ways) for case, name in names.items()
    }
    return {UNRESOLVED: _share_lost(cases), **chances} if cases.lost else chances
