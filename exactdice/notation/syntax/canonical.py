"""A tree written back as notation that reads as the same roll."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import groupby

from exactdice.notation.syntax.bounds import met_by_all, picks_of
from exactdice.notation.syntax.lookahead import has_bare_sign
from exactdice.notation.syntax.modifiers import FUDGE, place_in_stage
from exactdice.notation.syntax.signs import is_lone, is_of_counts
from exactdice.notation.syntax.source import in_quotes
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
    Program,
    Text,
    children,
    is_counted,
    shown,
    terms,
)
from exactdice.pools.steps import (
    Clamp,
    Condition,
    Count,
    Explode,
    Keep,
    Picks,
    Rank,
    Reroll,
    Select,
    Step,
    Unique,
)

_TEST, _SUM, _SIGNED, _ATOM = 4, 5, 7, 9
_BINDING = {"or": 1, "and": 2, **dict.fromkeys("+-", _SUM), **dict.fromkeys("*/%", 6)}
_MOST_FACES_WRITTEN = 20


def program_text(program: Program, by_number: Collection[str] = ()) -> str:
    """The rules in `by_number` are written as query words, where they stand alone."""

    def side(roll: Expression) -> str:
        if isinstance(roll, Call) and roll.name in by_number and roll.is_by_number():
            return " ".join([roll.name, *map(canonical, roll.operands)])
        return canonical(roll)

    text = _definitions(program.definitions) + side(program.result)
    text += f" given {canonical(program.given)}" if program.given else ""
    if program.other:
        return f"{text} against {side(program.other)}"
    if not program.target:
        return f"{text} minimize" if program.minimize else text
    return f"{text} vs {canonical(program.target).removeprefix('>=')}"


def _definitions(definitions: Sequence[Definition]) -> str:
    return "".join(f"{heading(found)} = {canonical(found.value)}; " for found in definitions)


def heading(definition: Definition) -> str:
    name, parameters, _ = definition
    return shown(name) + ("" if parameters is None else f"({', '.join(map(shown, parameters))})")


def canonical(roll: Expression, binding: int = 0, *, in_if: bool = False) -> str:
    """`in_if` is for a test between "if" and "then", whose last comparison is of totals."""
    if isinstance(roll, Name):
        return shown(roll.name)
    if isinstance(roll, Number) and roll.value >= 0:
        return str(roll.value)
    # A counted lone die can stand bare only among other counted dice.
    among_counts = is_of_counts(roll) and any(map(_is_lone_count, terms(roll)))
    own, text = _written(roll, in_if, among_counts)
    return f"({text})" if (_TEST if among_counts else own) < binding else text


def _is_lone_count(roll: Expression) -> bool:
    match roll:
        case Dice(steps=(Count(success, None),)) | Group(steps=(Count(success, None),)):
            return is_lone(roll) and met_by_all(success, roll) is None
    return False


def _written(roll: Expression, in_if: bool, among_counts: bool) -> tuple[int, str]:
    """How tightly it binds, and its text."""

    def operand(part: Expression, binding: int) -> str:
        if not among_counts:
            return canonical(part, binding)
        own, text = _written(part, False, True)
        return f"({text})" if own < binding else text

    match roll:
        case Number(value):
            return _SIGNED if value < 0 else _ATOM, str(value)
        case Negative(part):
            return _SIGNED, f"-{operand(part, _SIGNED + 1)}"
        case Arithmetic("^", (base, power)):
            return _SIGNED + 1, f"{operand(base, _ATOM)}^{operand(power, _SIGNED)}"
        case Arithmetic(sign, (first, *others)):
            own = _BINDING[sign]
            return own, sign.join([operand(first, own), *(operand(n, own + 1) for n in others)])
        case Comparison(sign, left, right):
            # Outside a branch's test, a comparison straight after dice might belong to them.
            is_guarded = isinstance(terms(left)[-1], Dice | Group) and not in_if
            before = f"({canonical(left)})" if is_guarded else canonical(left, _SUM)
            after = canonical(right, _SUM)
            after = f"({after})" if in_if and has_bare_sign(after) else after
            return _TEST, f"{before} {sign} {after}"
        case Logic("not", (part,)):
            return _TEST - 1, f"not {_tested(part, _TEST - 1, in_if)}"
        case Logic(word, parts):
            own = _BINDING[word]
            return own, f" {word} ".join(_tested(part, own + 1, in_if) for part in parts)
        case If(arms, otherwise):
            tests = [f"if {_tested(t, 1, True)} then {canonical(a, 1)} else " for t, a in arms]
            return 0, "".join(tests) + canonical(otherwise, 1)
        case Pick(is_opposed, how, name, pool, body):
            opening = f"{'oppose' if is_opposed else 'choose'} {how} {shown(name)}"
            return 0, f"{opening} of {canonical(pool, 1)}: {canonical(body)}"
        case Block(definitions, result):
            ending = _tested(result, 0, True) if in_if else canonical(result)
            return _ATOM, f"({_definitions(definitions)}{ending})"
    return _ATOM, _atom(roll)


def _atom(roll: Expression) -> str:
    match roll:
        case Text(text):
            return in_quotes(text)
        case Dice(number, faces, _, sides):
            many = canonical(number) if isinstance(number, Number) else f"({canonical(number)})"
            return many + (f"d({canonical(sides)})" if sides else die(faces)) + _modifiers(roll)
        case Group(members):
            return f"{{{_listed(members)}}}{_modifiers(roll)}"
        case Copies(member, count):
            return f"{canonical(member, 1)}:{canonical(count, 1)}"
        case Fields(names, values):
            pairs = zip(names, map(canonical, values), strict=True)
            return f"({', '.join(map(': '.join, pairs))})"
        case Criterion(sign, (Group((_, _, *_) | (Copies(),), ()) as total,)):
            return f"{sign}sum({canonical(total)})"
        case Criterion(sign, values):
            return sign + (f"{{{_listed(values)}}}" if values[1:] else canonical(values[0], _SUM))
        case Function("each", (pool, Call(rule))):
            return f"each({canonical(pool)}, {shown(rule)})"
        case Function("count" | "only" as name, (pool, Criterion("=", (Text(symbol),)))):
            return f"{name}({canonical(pool)}, {in_quotes(symbol)})"
    assert isinstance(roll, Function | Call)
    return f"{shown(roll.name)}({_listed(children(roll))})"


def _listed(rolls: Sequence[Expression]) -> str:
    return ", ".join(map(canonical, rolls))


def _tested(test: Expression, binding: int, in_if: bool) -> str:
    text = canonical(test, binding, in_if=in_if)
    # The dice's own condition must not be taken for the test's comparison.
    is_test = isinstance(test, Comparison | Logic)
    if in_if and not is_test and has_bare_sign(text):
        return canonical(Comparison("<>", test, Number(0)), binding, in_if=True)
    return text


def die(faces: Faces) -> str:
    if faces == tuple(range(1, len(faces) + 1)):
        return f"d{len(faces)}"
    listed = (face if count == 1 else f"{face}:{count}" for face, count in face_counts(faces))
    return "dF" if faces == FUDGE else f"d{{{','.join(listed)}}}"


def face_counts(faces: Faces) -> list[tuple[str, int]]:
    """Each face as it is written. On a large die, equal faces are counted."""
    written = [in_quotes(face) if isinstance(face, str) else str(face) for face in faces]
    if len(faces) <= _MOST_FACES_WRITTEN:
        return [(face, 1) for face in written]
    return [(face, len(list(alike))) for face, alike in groupby(written)]


def _modifiers(dice: Dice | Group) -> str:
    """In as few stages as can hold them."""
    if not (steps := [step for step in dice.steps if step != Keep()]):
        return ""
    stages: list[list[str]] = [[]]
    written_last = len(steps) - 1 - is_counted(dice)
    for at, (earlier, step) in enumerate(zip((None, *steps), steps, strict=False)):
        if earlier and place_in_stage(step) <= place_in_stage(earlier):
            stages.append([])
        text = _step(step, dice, is_last=at == written_last)
        if not isinstance(step, Count):
            stages[-1].append(text)
        elif earlier or step.failure or met_by_all(step.success, dice) is None:
            # The count comes first, or its condition would read as an explosion's or a reroll's.
            stages[-1].insert(0, text)
        else:
            stages.append([text])
    return "|".join(map("".join, stages))


def _step(step: Step, dice: Dice | Group, *, is_last: bool) -> str:
    faces = dice.faces if isinstance(dice, Dice) else ()

    def picks(on: Picks, most: int | None = None) -> str:
        cap = "" if most is None else f"upto{most}"
        match on:
            case ():
                return cap
            case (Condition() as condition,):
                # At the end, a condition that no face meets would compare the total.
                met = met_by_all(condition, replace(dice, steps=()))
                compares = met is False or (met and isinstance(step, Unique))
                if cap or not (is_last and compares):
                    return _pick(condition) + cap
        return f"({','.join(map(_pick, on))}){cap}"

    match step:
        case Clamp(end, value):
            return f"{end}{value}"
        case Explode(on, once, compound, penetrate, most):
            code = "!" + "!" * compound + "p" * penetrate + "o" * once
            return code + picks(() if on == picks_of(Explode(), faces) else on, most)
        case Reroll(_, once, most):
            return ("ro" if once else "r") + picks(picks_of(step, faces), most)
        case Unique(condition, once):
            return ("uo" if once else "u") + picks((condition,) if condition else ())
        case Keep(highest, lowest, drop_highest, drop_lowest):
            codes = {"kh": highest, "kl": lowest, "dh": drop_highest or None}
            codes["dl"] = drop_lowest or None
            return "".join(f"{code}{n}" for code, n in codes.items() if n is not None)
        case Select(on, drops):
            return f"{'d' if drops else 'k'}({','.join(map(_pick, on))})"
        case Count(success, failure):
            return _pick(success) + (f"f{_pick(failure)}" if failure else "")


def _pick(pick: Condition | Rank) -> str:
    return f"{pick.end[0]}{pick.amount}" if isinstance(pick, Rank) else f"{pick.sign}{pick.value}"
