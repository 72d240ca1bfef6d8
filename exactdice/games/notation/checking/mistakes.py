"""The mistakes that dice rollers make. Each runs through every group of dice that it can."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import combinations
from typing import NamedTuple

from exactdice import limits
from exactdice.errors import ExactDiceError
from exactdice.games.notation.checking.parts import (
    Kind,
    Sum,
    fixed_dice,
    number_of,
    step_of,
    sum_of,
)
from exactdice.notation.syntax.bounds import picks_of
from exactdice.notation.syntax.canonical import canonical
from exactdice.notation.syntax.dice_parser import require_possible
from exactdice.notation.syntax.tree import (
    Arithmetic,
    Comparison,
    Criterion,
    Dice,
    Expression,
    Function,
    Number,
    Program,
    children,
    is_function,
    walk,
)
from exactdice.pools.steps import Condition, Count, Explode, Keep, Rank, Reroll, Sign

_USUAL_SIDES = (4, 6, 8, 10, 12, 20, 100)
_MOST_ROUNDED_SIDES = 50


class Mistake(NamedTuple):
    description: str
    part: str
    """Two mistakes in one part exclude each other."""
    made_in: Callable[[Program], Program]


def faulty_programs(program: Program) -> Iterator[tuple[list[str], Program]]:
    """What one mistake makes of the program, and then what two do."""
    possible = []
    for mistake in (*_MISTAKES, *_wrong_terms(program), *_wrong_dice(program)):
        with suppress(ExactDiceError):
            if (faulty := mistake.made_in(program)) != program:
                possible.append((mistake, faulty))
                yield [mistake.description], faulty
    for (first, faulty), (second, _) in combinations(possible, 2):
        with suppress(ExactDiceError):
            if first.part != second.part and (worse := second.made_in(faulty)) != faulty:
                yield [first.description, second.description], worse


def _in_modifier(description: str, wrong: Callable[[int, int], int]) -> Mistake:
    """`wrong` takes the modifier and the number of dice."""

    def made_in(program: Program) -> Program:
        total = sum_of(program.result)
        groups = filter(None, (fixed_dice(term) for _, term in total.terms))
        modifier = wrong(total.modifier, sum(map(number_of, groups)) or 1)
        if modifier == total.modifier:
            return program
        return program._replace(result=total._replace(modifier=modifier).node())

    return Mistake(description, "modifier", made_in)


def _in_nodes(description: str, part: str, change: Callable[[Expression], Expression]) -> Mistake:
    def made_in(program: Program) -> Program:
        target = program.target and change(program.target)
        assert isinstance(target, Criterion | None)
        return program.rewritten(change)._replace(target=target)

    return Mistake(description, part, made_in)


def _in_dice(description: str, part: str, wrong: Callable[[Dice], Dice]) -> Mistake:
    def change(node: Expression) -> Expression:
        if dice := fixed_dice(node):
            require_possible(node := wrong(dice))
        return node

    return _in_nodes(description, part, change)


def _with_steps(kind: type[Kind], wrong: Callable[[Kind], Kind | None], dice: Dice) -> Dice:
    """With every step of one kind changed, or left out."""
    steps = (wrong(step) if isinstance(step, kind) else step for step in dice.steps)
    return replace(dice, steps=tuple(filter(None, steps)))


def _in_steps(description: str, kind: type[Kind], wrong: Callable[[Kind], Kind | None]) -> Mistake:
    return _in_dice(description, kind.__name__.lower(), partial(_with_steps, kind, wrong))


def _in_faces(description: str, wrong: Callable[[int], Iterable[int]]) -> Mistake:
    """`wrong` takes the number of sides of a plain die, and gives its faces or nothing."""

    def changed(dice: Dice) -> Dice:
        sides = len(dice.faces)
        faces = tuple(wrong(sides)) if dice.faces == _numbered(sides) else ()
        # A die that explodes on its highest face goes on doing so.
        usual = picks_of(Explode(), dice.faces)
        wrong_die = replace(dice, faces=faces)
        same = _with_steps(Explode, lambda e: replace(e, on=()) if e.on == usual else e, wrong_die)
        return same if faces and faces != dice.faces else dice

    return _in_dice(description, "die", changed)


def _numbered(sides: int) -> tuple[int, ...]:
    return tuple(range(1, sides + 1))


def _rounded(sides: int) -> list[int]:
    return sorted([*_numbered(sides), *range(2, sides)]) if sides <= _MOST_ROUNDED_SIDES else []


def _wrong_dice(program: Program) -> Iterator[Mistake]:
    def swapped(right: int, wrong: int, sides: int) -> tuple[int, ...]:
        return _numbered(wrong if sides == right else sides)

    groups = [dice for part in program.parts() for node in walk(part) if (dice := fixed_dice(node))]
    # Only a plain total shows such a face. Elsewhere a d11 would be a way to bend any odds.
    if not (program.definitions or program.target or any(dice.steps for dice in groups)):
        yield _in_faces("a die runs one past its highest face", lambda sides: range(1, sides + 2))
    for right in dict.fromkeys(len(group.faces) for group in groups):
        for wrong in _USUAL_SIDES:
            yield _in_faces(
                f"a d{wrong} is rolled for the d{right}", partial(swapped, right, wrong)
            )


def _wrong_terms(program: Program) -> Iterator[Mistake]:
    def changed(term: Expression, is_left_out: bool, node: Expression) -> Expression:
        terms, modifier = sum_of(node)
        place = next((place for place, (_, other) in enumerate(terms) if other == term), None)
        if place is None or not terms[1:]:
            return node
        instead = () if is_left_out else ((1, term),)
        return Sum(terms[:place] + instead + terms[place + 1 :], modifier).node()

    sums = (sum_of(node).terms for part in program.parts() for node in walk(part))
    for sign, term in dict.fromkeys(term for terms in sums if terms[1:] for term in terms):
        named = f"the term {canonical(term)}"
        yield _in_nodes(f"{named} is left out", "term", partial(changed, term, True))
        if sign < 0:
            added = f"{named} is added, and not taken away"
            yield _in_nodes(added, "term", partial(changed, term, False))


def _no_spare_dice(dice: Dice) -> Dice:
    keep = step_of(dice, Keep)
    if not keep or not (kept := len(keep.ranks(number_of(dice)))):
        return dice
    return replace(_with_steps(Keep, lambda _: None, dice), number=Number(kept))


def _dropping_for_keeping(keep: Keep) -> Keep:
    keeps = keep.drop_lowest or None, keep.drop_highest or None
    return Keep(*keeps, drop_highest=keep.lowest or 0, drop_lowest=keep.highest or 0)


def _other_explosion(explode: Explode) -> Explode:
    is_usual = not (explode.once or explode.penetrate)
    return replace(explode, compound=not explode.compound) if is_usual else explode


def _in_sums(description: str, wrong: Callable[[int, int], Expression]) -> Mistake:
    """`wrong` takes the number and the sides of several plain dice that are added up."""

    def change(node: Expression) -> Expression:
        dice = fixed_dice(node)
        if not dice or number_of(dice) < 2 or dice.steps:
            return node
        sides = len(dice.faces)
        return wrong(number_of(dice), sides) if dice.faces == _numbered(sides) else node

    def made_in(program: Program) -> Program:
        faulty = _in_nodes(description, "keep", change).made_in(program)
        # 1d11+1+3 is said as 1d11+4.
        return faulty._replace(result=sum_of(faulty.result).node()) if faulty != program else faulty

    return Mistake(description, "keep", made_in)


def _die(sides: int) -> Dice:
    return Dice(Number(1), _numbered(limits.at_most(sides, limits.SIDES, "The number of sides")))


def _best_of_two(keep: Keep, dice: Dice) -> Dice:
    return Dice(Number(2), dice.faces, (keep,)) if dice == _die(20) else dice


def _summed(node: Expression) -> Expression:
    if is_function(node, "max", "min") and all(map(fixed_dice, children(node))):
        return Arithmetic("+", children(node))
    if is_function(node, "sum") and is_function(children(node)[0], "sum"):
        return children(node)[0]
    is_reading = is_function(node, "count", "highest", "lowest", "nth")
    return Function("sum", children(node)[:1]) if is_reading else node


def _rounded_wrongly(node: Expression) -> Expression:
    if isinstance(node, Function) and node.name in ("floor", "ceil"):
        return replace(node, name="ceil" if node.name == "floor" else "floor")
    return node


def _wrong_sign(right: Sign, wrong: Sign) -> Iterator[Mistake]:
    def test(condition: Condition) -> Condition:
        return replace(condition, sign=wrong) if condition.sign == right else condition

    def picks(step: Explode | Reroll) -> tuple[Condition | Rank, ...]:
        return tuple(test(pick) if isinstance(pick, Condition) else pick for pick in step.on)

    def going_again(dice: Dice) -> Dice:
        dice = _with_steps(Explode, lambda step: replace(step, on=picks(step)), dice)
        return _with_steps(Reroll, lambda step: replace(step, on=picks(step)), dice)

    def compared(node: Expression) -> Expression:
        if isinstance(node, Comparison | Criterion) and node.sign == right:
            return replace(node, sign=wrong)
        return node

    said = f"{wrong} stands for {right}"
    yield _in_steps(
        f"{said} when successes are counted", Count, lambda c: Count(test(c.success), c.failure)
    )
    yield _in_dice(f"{said} in which dice are rolled again", "condition", going_again)
    yield _in_nodes(f"{said} in the test", "test", compared)


_MISTAKES = (
    _in_modifier("the modifier is dropped", lambda modifier, dice: 0),
    _in_modifier("the modifier is added twice", lambda modifier, dice: 2 * modifier),
    _in_modifier("the modifier has the wrong sign", lambda modifier, dice: -modifier),
    _in_modifier("the modifier is added for each die", lambda modifier, dice: dice * modifier),
    _in_steps("every die is added, and none is dropped", Keep, lambda _: None),
    _in_steps("keeping the highest and the lowest are reversed", Keep, Keep.mirrored),
    _in_dice("no spare dice are rolled to choose from", "keep", _no_spare_dice),
    _in_steps("the numbers to keep and to drop are mixed up", Keep, _dropping_for_keeping),
    _in_steps("dice never explode", Explode, lambda _: None),
    _in_steps("a die explodes only once", Explode, partial(replace, once=True)),
    _in_steps("a die that should explode once goes on", Explode, partial(replace, once=False)),
    _in_steps("compounding and adding a die are mixed up", Explode, _other_explosion),
    _in_steps("added dice are not lowered by 1", Explode, partial(replace, penetrate=False)),
    _in_steps(
        "a reroll repeats, where it should happen once", Reroll, partial(replace, once=False)
    ),
    _in_steps("a die is rerolled only once", Reroll, partial(replace, once=True)),
    _in_steps("dice are never rerolled", Reroll, lambda _: None),
    *_wrong_sign(">=", ">"),
    *_wrong_sign(">", ">="),
    *_wrong_sign("<=", "<"),
    *_wrong_sign("<", "<="),
    _in_steps("dice are added up, and not counted", Count, lambda _: None),
    _in_steps("failures are not taken away", Count, lambda count: Count(count.success)),
    _in_nodes("a pool is added up whole, and not kept or counted", "keep", _summed),
    _in_dice("the d20 has advantage", "keep", partial(_best_of_two, Keep(highest=1))),
    _in_dice("the d20 has disadvantage", "keep", partial(_best_of_two, Keep(lowest=1))),
    _in_sums(
        "one die is rolled and multiplied",
        lambda number, sides: Arithmetic("*", (Number(number), _die(sides))),
    ),
    _in_sums(
        "one flat draw from the lowest total to the highest stands for the sum of the dice",
        lambda number, sides: Sum(((1, _die(number * (sides - 1) + 1)),), number - 1).node(),
    ),
    _in_sums(
        "one flat draw from 1 to the highest total stands for the sum of the dice",
        lambda number, sides: _die(number * sides),
    ),
    _in_nodes("division rounds the wrong way", "rounding", _rounded_wrongly),
    _in_faces("a die runs from 0 to one less than its sides", range),
    _in_faces("a die never shows its highest face", lambda sides: range(1, sides)),
    _in_faces("a die also shows 0", lambda sides: range(sides + 1)),
    _in_faces("a die's lowest and highest faces come half as often, as from round()", _rounded),
)
