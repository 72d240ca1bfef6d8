"""A tree said back in words, so that a misreading shows."""

import re
from collections.abc import Iterator, Sequence

from exactdice.figures import capitalized, counted, listed
from exactdice.notation.syntax.bounds import picks_of
from exactdice.notation.syntax.canonical import canonical, die, face_counts, heading
from exactdice.notation.syntax.tree import (
    Arithmetic,
    Block,
    Call,
    Comparison,
    Copies,
    Criterion,
    Definition,
    Dice,
    Expression,
    Faces,
    Fields,
    Function,
    Group,
    If,
    Logic,
    Name,
    Negative,
    Number,
    Pick,
    Text,
    is_bag,
    is_counted,
    is_plain_die,
    shown,
)
from exactdice.pools.steps import (
    Clamp,
    Condition,
    Count,
    Explode,
    Keep,
    Rank,
    Reroll,
    Select,
    Step,
    Unique,
)

_CONDITIONS = {
    "=": "{}",
    "<>": "anything but {}",
    "<": "less than {}",
    "<=": "{} or less",
    ">": "more than {}",
    ">=": "{} or more",
}
_OPENINGS = (
    "each call ",
    "if ",
    "the result",
    "given ",
    "a success ",
    "against ",
    "the player ",
    "the opponent ",
)
_SIGNS = {"+": "plus", "-": "minus", "*": "times", "/": "divided by", "^": "to the power of"}
_ROUNDINGS = {"floor": "down", "ceil": "up", "round": "to the nearest"}
_PHRASES = {
    ("abs", 1): "{} without its sign",
    ("repeat", 2): "{} separate rolls of {}",
    ("draw", 2): "{} drawn from a deck with one card for each face of {}",
    ("draw", 3): "{0} drawn from a deck with {2} cards for each face of {1}",
    ("only", 2): "the dice of {} that show {}",
    ("highest", 1): "the highest die of {}",
    ("highest", 2): "the highest {1} dice of {0}",
    ("lowest", 1): "the lowest die of {}",
    ("lowest", 2): "the lowest {1} dice of {0}",
    ("cancel", 2): "{}, less one die for each equal die of {}",
    ("without", 2): "{}, less every die that equals any of {}",
    ("sets", 2): "the faces that show {1} or more times in {0}",
    ("sum", 1): "the sum of {}",
    ("size", 1): "the number of dice in {}",
    ("count", 2): "the number of dice in {} that show {}",
    ("nth", 2): "the die in place {1} from the top of {0}",
    ("matches", 1): "the size of the largest set of equal dice in {}",
    ("run", 1): "the length of the longest run in {}",
    ("wins", 2): "the number of pairs, from the highest down, in which {} beats {}",
}


def in_words(roll: Expression, *, nested: bool = False) -> str:
    match roll:
        case Number() | Text() | Name() | Call():
            return canonical(roll)
        case Copies(member, count):
            times = "1 time" if count == Number(1) else f"{in_words(count, nested=True)} times"
            return f"{in_words(member, nested=True)} ({times})"
        case Criterion(sign, values):
            said = [in_words(value, nested=True) for value in values]
            return _CONDITIONS[sign].format(listed(said, "or"))
    text = _compound(roll)
    is_one_phrase = (
        isinstance(roll, Dice) and isinstance(roll.number, Number) and not re.search('[,"(]', text)
    )
    return f"({text})" if nested and not is_one_phrase else text


def resulting(roll: Expression) -> str:
    is_clause = isinstance(roll, If | Pick | Fields)
    return in_words(roll) if is_clause else f"the result is {in_words(roll)}"


def condition(test: Expression) -> str:
    return f"given that {_test(test)}"


def sentence(words: str) -> str:
    """A name keeps its case."""
    return f"{capitalized(words) if words.startswith(_OPENINGS) else words}."


def defined(definitions: Sequence[Definition]) -> Iterator[str]:
    for found in definitions:
        if found.parameters is None:
            yield f"{heading(found)} is {_branch(found.value)}"
        elif isinstance(found.value, Block | If | Pick):
            yield f"each call of {heading(found)} goes like this: {in_words(found.value)}"
        else:
            yield f"each call of {heading(found)} gives {in_words(found.value)}"


def _compound(roll: Expression) -> str:
    match roll:
        case Dice(number, faces, steps, sides):
            many = in_words(number, nested=True)
            many = f"({many}) dice" if " " in many and many[0] != "(" else f"{many} dice"
            many = counted(number.value, "die", "dice") if isinstance(number, Number) else many
            kind = f"of {in_words(sides, nested=True)} sides" if sides else _sides(faces)
            return ", ".join([f"{many} {kind}", *_steps(steps, faces)])
        case Group(members, steps):
            first, *others = parts = [in_words(member, nested=True) for member in members]
            pool = f"a pool of the totals of {listed(parts)}" if others else f"the dice of {first}"
            pool = f"a pool of {listed(parts)}" if is_bag(roll) else pool
            return ", ".join([pool, *_steps(steps, ())])
        case Fields(names, values):
            said = [f"{name}: {_branch(value)}" for name, value in zip(names, values, strict=True)]
            return f"the results are {'; and '.join(said)}"
        case Block(definitions, result):
            named = (f"({words})" if ";" in words else words for words in defined(definitions))
            return "; ".join([*named, resulting(result)])
        case If(arms, otherwise):
            said = [f"if {_test(test)}, {_branch(then)}" for test, then in arms]
            return "; otherwise, ".join([*said, _branch(otherwise)])
        case Pick(is_opposed, how, name, pool, body):
            who = "opponent" if is_opposed else "player"
            what = f"{'one member' if how == 'one' else 'any part'} {shown(name)}"
            return f"the {who} picks {what} of {in_words(pool, nested=True)}; {resulting(body)}"
        case Comparison(sign, left, right):
            return f"{_total(left)} is {in_words(Criterion(sign, (right,)))}"
        case Logic("not", (operand,)):
            return f"it is not so that {in_words(operand, nested=True)}"
        case Logic(word, operands):
            return f" {word} ".join(_test(part, nested=True) for part in operands)
        case Negative(operand):
            return f"minus {in_words(operand, nested=True)}"
        case Arithmetic(sign, operands):
            parts = [in_words(part, nested=True) for part in operands]
            if sign == "%":
                return "the remainder of {} divided by {}".format(*parts)
            return f" {_SIGNS[sign]} ".join(parts)
    assert isinstance(roll, Function)
    return _function(roll.name, roll.operands)


def _function(name: str, operands: Sequence[Expression]) -> str:
    match name, operands:
        case _, (inner,) if name in _ROUNDINGS:
            return f"{in_words(inner)}, rounded {_ROUNDINGS[name]}"
        case "each", (pool, Call(rule)):
            return f"what {shown(rule)} makes of each die of {in_words(pool, nested=True)}"
        case "draw", (number, pool) if not is_plain_die(pool):
            return f"{in_words(number, nested=True)} drawn from {in_words(pool, nested=True)}"
        case "count", (pool, Criterion("=", (Text() as symbol,))):
            return f"the number of {canonical(symbol)} in {in_words(pool, nested=True)}"
    parts = [in_words(part, nested=True) for part in operands]
    lists = {
        "max": f"the highest of {listed(parts)}",
        "min": f"the lowest of {listed(parts)}",
        "join": f"{listed(parts)} together",
        "choose": f"the player's choice of {listed(parts, 'or')}",
        "oppose": f"the opponent's choice of {listed(parts, 'or')}",
    }
    return lists.get(name) or _PHRASES[name, len(parts)].format(*parts)


def _branch(roll: Expression) -> str:
    return in_words(roll, nested=isinstance(roll, Block | If | Pick))


def _test(test: Expression, *, nested: bool = False) -> str:
    if isinstance(test, Comparison):
        return in_words(test)
    if isinstance(test, Logic):
        return in_words(test, nested=nested)
    return f"{_total(test)} is not 0"


def _total(roll: Expression) -> str:
    if isinstance(roll, Dice) and roll.number != Number(1) and not is_counted(roll):
        return f"the total of {in_words(roll, nested=True)}"
    is_arithmetic = isinstance(roll, Arithmetic) and roll.sign in "+-*"
    words = in_words(roll)
    return words if is_arithmetic or ("," not in words and " is " not in words) else f"({words})"


def _sides(faces: Faces) -> str:
    if die(faces)[1].isdigit():
        return f"of {counted(len(faces), 'side')}"
    names = (face if n == 1 else f"{face} ({n} times)" for face, n in face_counts(faces))
    return f"with the faces {listed(names)}"


def _steps(steps: Sequence[Step], faces: Faces) -> Iterator[str]:
    for earlier, step in zip((None, *steps), steps, strict=False):
        # Keeps and drops that are said together look at the same dice.
        then = "then " if isinstance(earlier, Keep) and isinstance(step, Keep) else ""
        if words := ", ".join(_step(step, faces)):
            yield then + words


def _step(step: Step, faces: Faces) -> Iterator[str]:
    match step:
        case Clamp("min", value):
            yield f"raising each die to at least {value}"
        case Clamp(_, value):
            yield f"lowering each die to at most {value}"
        case Explode(_, once, compound, penetrate, most):
            how = "adding a roll to the same die" if compound else "adding another die"
            on = _picked(*picks_of(step, faces)) or "the highest face"
            ending = " once" if once else " without end" if most is None else ""
            yield f"{how}{' at -1' if penetrate else ''} on {on}{ending}{_cap(most)}"
        case Reroll(_, once, most):
            on = _picked(*picks_of(step, faces)) or "the lowest face"
            yield f"rerolling {on} {'once' if once else 'every time'}{_cap(most)}"
        case Unique(condition, once):
            which = f" showing {_picked(condition)}" if condition else ""
            yield f"rerolling a die{which} that repeats another {'once' if once else 'every time'}"
        case Keep(highest, lowest, drop_highest, drop_lowest):
            amounts = {
                "keeping the highest": highest,
                "keeping the lowest": lowest,
                "dropping the highest": drop_highest or None,
                "dropping the lowest": drop_lowest or None,
            }
            yield from (f"{how} {amount}" for how, amount in amounts.items() if amount is not None)
        case Select(picks, drops):
            yield f"{'dropping' if drops else 'keeping'} each die that is {_picked(*picks)}"
        case Count(success, failure):
            yield f"counting a success for each die that shows {_picked(success)}"
            if failure:
                yield f"less one for each other that shows {_picked(failure)}"


def _picked(*picks: Condition | Rank) -> str:
    return " or ".join(
        f"any of the {pick.end} {pick.amount}"
        if isinstance(pick, Rank)
        else _CONDITIONS[pick.sign].format(pick.value)
        for pick in picks
    )


def _cap(most: int | None) -> str:
    return "" if most is None else f" (at most {counted(most, 'time')} in all)"
