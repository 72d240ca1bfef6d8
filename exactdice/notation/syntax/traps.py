"""Programs that can be read, but would give a number that nobody meant."""

from collections.abc import Iterator
from typing import NamedTuple

from exactdice.distribution.odds import UNRESOLVED
from exactdice.figures import listed, quoted
from exactdice.notation.syntax.canonical import canonical
from exactdice.notation.syntax.results import Results
from exactdice.notation.syntax.tree import (
    FUNCTIONS,
    POOL_MAKERS,
    Arithmetic,
    Block,
    Call,
    Comparison,
    Copies,
    Criterion,
    Dice,
    Expression,
    Fields,
    Function,
    Group,
    If,
    Logic,
    Name,
    Number,
    Pick,
    Program,
    Text,
    children,
    is_choice,
    is_counted,
    is_function,
    numbers_on,
    rewritten,
    role,
    shown,
    walk,
)
from exactdice.pools.steps import Condition, Explode


class Trap(NamedTuple):
    node: Expression
    problem: str
    advice: str


def traps(results: Results) -> Iterator[Trap]:
    for node in results.reached:
        if isinstance(node, Logic) and node.word != "not":
            if any(_is_no_test(side, results) for side in node.operands):
                advice = f"Give each side its own comparison, as in r = 7 {node.word} r = 11."
                yield Trap(node, f'One side of "{node.word}" is no test', advice)
        elif isinstance(node, Comparison):
            yield from _in_comparison(node, results)
        elif isinstance(node, Function):
            yield from _in_pools(node, results)
        elif isinstance(node, Pick):
            yield from _sum_as_pool(node.pool, results)
        elif isinstance(node, Copies) and results.rolls(node):
            advice = "For so many rolls, write repeat(3, 1d6). For copies of one, name it first."
            yield Trap(node, "A counted member has no dice in it,", advice)
        elif isinstance(node, Criterion) and node.sign in ("=", "<>"):
            yield from _named_list(node.values[0], results)
        elif isinstance(node, Fields):
            yield from _in_fields(node, results)
        elif isinstance(node, Call) and node is not results.program.result and results.fields(node):
            yield Trap(
                node, "A rule with several results can only stand alone,", "Ask for it by itself."
            )
    yield from _in_given(results.program, results)
    yield from _misplaced_choices(results.program, results)
    yield from _in_result(results.program, results)


def _is_list(node: Expression) -> bool:
    if not isinstance(node, Group) or node.steps or not node.members[1:]:
        return False
    return all(isinstance(member, Number | Text) for member in node.members)


def _named_list(node: Expression, results: Results) -> Iterator[Trap]:
    """Behind a name, a list would be added up."""
    for found in filter(_is_list, results.values(node) if isinstance(node, Name | Call) else ()):
        advice = f"Write ={canonical(found)} for any of them, or =sum({canonical(node)})."
        yield Trap(node, "A name for a list stands for its total,", advice)


def _in_fields(fields: Fields, results: Results) -> Iterator[Trap]:
    program = results.program
    has_goal = program.target or program.other or program.minimize
    if has_goal or any(map(results.chooses, fields.values)):
        advice = "Ask for one result at a time, or make a test one of them, as in hit: r >= 7."
        yield Trap(fields, "Several results take no target and no choice,", advice)
    for value in fields.values:
        yield from _in_result(Program((), value), results)


def _in_given(program: Program, results: Results) -> Iterator[Trap]:
    """A test that shares no roll with the program would change nothing."""
    if not (test := program.given):
        return
    own = {found.name for found in program.definitions}
    used = [node for node in results.behind(test) if isinstance(node, Name) and node.name in own]
    is_apart = results.rolls(test) and not any(results.rolls(n, through_names=True) for n in used)
    if is_apart or not used:
        renamed = rewritten(test, lambda node: Name("r") if node == program.result else node)
        example = f"r = {canonical(program.result)}; r given {canonical(renamed)}"
        example = example if renamed != test else "r = 2d6; r given r >= 7"
        advice = f"Dice that are written again are rolled again. Write {quoted(example, 200)}."
        yield Trap(test, 'The test after "given" must use a named roll,', advice)
    yield from _unread_pool(test, results)


def _in_comparison(node: Comparison, results: Results) -> Iterator[Trap]:
    for side, other in ((node.left, node.right), (node.right, node.left)):
        yield from _unread_pool(side, results)
        if isinstance(other, Text) and results.is_one_draw(side):
            yield from _unknown_symbol(other, results)
        elif isinstance(other, Text):
            yield from _never_named(side, other, results)
        if _is_list(other):
            name = canonical(side) if isinstance(side, Name) else "r"
            tests = (f"{name} {node.sign} {canonical(member)}" for member in children(other))
            each = (" and " if node.sign == "<>" else " or ").join(tests)
            advice = f"Write {each}, or sum({canonical(other)}) for their total."
            yield Trap(node, "A list is compared with one value", advice)


def _is_no_test(node: Expression, results: Results) -> bool:
    """Dice that can never show 0 would always count as true."""

    def is_never_0(value: Expression) -> bool:
        if not isinstance(value, Dice) or not isinstance(value.number, Number) or is_counted(value):
            return False
        return min(numbers_on(value.faces[:1]), default=0) > 0

    values = results.values(node)
    return isinstance(node, Number | Text) or (bool(values) and all(map(is_never_0, values)))


def _unread_pool(node: Expression, results: Results) -> Iterator[Trap]:
    if not results.uses("sets", "only"):
        return
    values = results.values(node)
    if values and all(is_function(value, "sets", "only") for value in values):
        advice = "Write size(...) for how many they are, or sum(...) for their total."
        yield Trap(node, "It is unclear whether these dice are counted or added", advice)


def _never_named(node: Expression, name: Text, results: Results) -> Iterator[Trap]:
    known = results.names(node)
    if known and name.text not in known and name.text.lower() in map(str.lower, known):
        yield Trap(name, "No outcome has these capitals", f"It can be {_either(known)}.")
    elif name.text not in known and _is_a_slip(name, known, results):
        yield Trap(name, "No outcome has this name", f"It can be {_either(known)}.")
    elif not known and not any(isinstance(value, Name) for value in results.values(node)):
        advice = 'A symbol on dice is counted, as in count(p, "hit").'
        yield Trap(name, "A number is compared with a named outcome", advice)


def _is_a_slip(word: Text, known: list[str], results: Results) -> bool:
    """It is a known word jumbled, or with a letter more or less, and stands nowhere else."""

    def is_near(other: str) -> bool:
        shorter, longer = sorted((word.text, other), key=len)
        cut = {longer[:at] + longer[at + 1 :] for at in range(len(longer))}
        return sorted(shorter) == sorted(longer) or (shorter in cut and len(shorter) > 2)

    return word.text.isalpha() and results.reached.count(word) == 1 and any(map(is_near, known))


def _either(names: list[str]) -> str:
    return listed(map(quoted, names), "or")


def _in_pools(node: Function, results: Results) -> Iterator[Trap]:
    if node.name == "repeat" and _is_rolled_once(node.operands[1], results):
        name = next(shown(n.name) for n in walk(node.operands[1]) if isinstance(n, Name))
        advice = f"Make it a rule, as in {name}() = 4d6kh3; repeat(6, {name}())."
        yield Trap(node, f"Nothing is rolled again, since {quoted(name)} is one roll,", advice)
    if node.name not in ("sum", "join") and "pool" in FUNCTIONS[node.name]:
        for place, operand in enumerate(node.operands):
            if role(node.name, place) == "pool":
                yield from _sum_as_pool(operand, results)
    if node.name in ("highest", "lowest") and node.operands[1:]:
        pool, amount = map(results.values, node.operands)
        if pool and all(map(_is_one_die, pool)) and any(map(_is_pool, amount)):
            better = "max" if node.name == "highest" else "min"
            advice = f"For the {node.name} of two rolls, write {better}(1d20, 1d20)."
            yield Trap(node, "The second roll says how many dice to keep of one,", advice)
    if node.name in ("count", "only"):
        for symbol in (n for n in children(node.operands[1]) if isinstance(n, Text)):
            yield from _unknown_symbol(symbol, results)


def _unknown_symbol(symbol: Text, results: Results) -> Iterator[Trap]:
    known = _symbols(results, symbol)
    if symbol.text not in known or not symbol.text:
        advice = f"The symbols are {listed(map(quoted, known))}." if known else ""
        yield Trap(symbol, f"No face has the symbol {quoted(symbol.text)},", advice)


def _sum_as_pool(node: Expression, results: Results) -> Iterator[Trap]:
    if any(map(_adds_dice, results.values(node))):
        advice = "For all the dice together, write join(3d6, 2d8)."
        yield Trap(node, "A sum is one number, and no pool of dice,", advice)


def _symbols(results: Results, asked: Text) -> list[str]:
    faces = (f for node in results.reached if isinstance(node, Dice) for f in node.faces)
    symbols = [symbol for face in faces if isinstance(face, str) for symbol in face.split()]
    if not symbols:
        texts = [n.text for n in results.reached if isinstance(n, Text) and n is not asked]
        return list(dict.fromkeys(word for text in texts for word in (*text.split(), text)))
    # A symbol that this pool happens to lack is simply never counted.
    is_misspelt = asked.text.lower() in map(str.lower, symbols) or " " in asked.text
    is_misspelt |= asked.text not in symbols and _is_a_slip(asked, symbols, results)
    return list(dict.fromkeys(symbols if is_misspelt else [*symbols, asked.text]))


def _is_one_die(node: Expression) -> bool:
    if not isinstance(node, Dice) or node.number != Number(1):
        return False
    return not any(isinstance(step, Explode) for step in node.steps)


def _is_rolled_once(node: Expression, results: Results) -> bool:
    names = (found for found in walk(node) if isinstance(found, Name))
    values = (value for name in names for value in results.values(name))
    if results.rolls(node) or _holds(node, Call):
        return False
    return any(results.rolls(value) or _holds(value, Call, Name) for value in values)


def _holds(node: Expression, *kinds: type) -> bool:
    return any(isinstance(found, kinds) for found in walk(node))


def _adds_dice(node: Expression) -> bool:
    if not (isinstance(node, Arithmetic) and node.sign in "+-"):
        return False
    dice = [part for part in node.operands if _is_pool(part)]
    several = any(
        not isinstance(part, Dice) or part.number not in (Number(0), Number(1)) for part in dice
    )
    return len(dice) > 1 or several or any(map(_adds_dice, node.operands))


def _is_pool(node: Expression) -> bool:
    if isinstance(node, Dice):
        return not is_counted(node)
    return is_function(node, *POOL_MAKERS) and not is_function(node, "highest", "lowest")


def _misplaced_choices(program: Program, results: Results) -> Iterator[Trap]:
    """Only the last thing that happens can be a choice. For a mean, points may be added to it."""
    if not results.has_choices:
        return
    seeks_mean = not (program.target or program.other)
    inner = [part for part in (program.target, program.other, program.given) if part]
    inner += [found.value for found in program.definitions if found.parameters is None]
    for node in results.reached:
        if isinstance(node, Block):
            inner += [found.value for found in node.definitions if found.parameters is None]
        elif isinstance(node, If):
            inner += [test for test, _ in node.arms]
        elif isinstance(node, Pick):
            inner.append(node.pool)
        elif seeks_mean and isinstance(node, Arithmetic) and node.sign in "+-":
            inner += node.operands[1:] if node.sign == "-" else ()
        elif not is_choice(node):
            inner += children(node)
    advice = "Move what follows into each option, as in choose(a + 1, 1d6 + 1)."
    for node in filter(results.chooses, inner):
        yield Trap(node, "A choice must stand where the result does,", advice)


def _in_result(program: Program, results: Results) -> Iterator[Trap]:
    result, target, other = program.result, program.target, program.other
    names = results.names(result)
    if names and (
        number := next((v for v in results.values(result) if not isinstance(v, Text)), None)
    ):
        advice = f"This is a number, and another result is {quoted(names[0])}."
        yield Trap(number, "A result is all numbers or all names,", advice)
    if "" in names:
        yield Trap(result, "An outcome has an empty name", "Give it a word.")
    if UNRESOLVED in names:
        problem = f'"{UNRESOLVED}" is kept for chances that are only bounded,'
        yield Trap(result, problem, "Choose another name.")
    if other:
        for side in (result, other):
            yield from _unread_pool(side, results)
            if results.names(side):
                yield Trap(side, "Named outcomes are neither higher nor lower,", "Use numbers.")
    elif target:
        yield from _unread_pool(result, results)
        for value in target.values:
            yield from _in_target(program, target, value, results)
    elif names and results.chooses(result):
        advice = f"Say what the player wants, as in vs ={quoted(names[0])}."
        yield Trap(result, "A choice among named outcomes needs a target,", advice)


def _in_target(
    program: Program, target: Criterion, value: Expression, results: Results
) -> Iterator[Trap]:
    names = results.names(program.result)
    if _holds(value, Dice):
        yield Trap(value, "A target is not rolled,", 'For a contest, write "against".')
    if isinstance(value, Text) and not names:
        yield Trap(value, "The result is a number, and the target a name,", "Write vs 15.")
    if names and (
        isinstance(value, Number) or (isinstance(value, Text) and value.text not in names)
    ):
        yield Trap(value, "The result is never this,", f"It can be {_either(names)}.")
    if isinstance(value, Number) and value.value not in (0, 1):
        test, values = Condition(target.sign, value.value), results.values(program.result)
        compares = values and all(isinstance(found, Comparison | Logic) for found in values)
        if compares and test.holds(0) == test.holds(1):
            advice = "To count dice, write count(p, >=8) vs 2."
            yield Trap(program.result, "A test of a total is worth only 1 or 0,", advice)
