"""Foundry VTT's notation. Where its manual and its code differ, this follows the code.

Modifiers apply in the order written. Some change which dice there are, and look only at faces. The
others, here called marks, say what each die so far is worth. So in `5d10cs>=8x=10` the five dice
are worth 1 or 0, and each die that is added after that is worth its face.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import ClassVar, NamedTuple

from exactdice import limits
from exactdice.errors import ExactDiceError
from exactdice.notation.dialects.arithmetic import ONE, ZERO, call
from exactdice.notation.dialects.modifiers import (
    Modifier,
    Ranked,
    Score,
    Tally,
    condition_for,
    faces_of,
    fixed,
    grouped,
    keep,
    modified,
    picked,
)
from exactdice.notation.dialects.reader import SIGNS, Reader
from exactdice.notation.syntax.tree import (
    Call,
    Criterion,
    Dice,
    Expression,
    Group,
    Number,
    joined,
)
from exactdice.pools.steps import Clamp, Condition, Explode, Reroll

_FUNCTIONS = {
    **dict.fromkeys(("floor", "ceil", "round", "trunc", "abs", "sign"), 1),
    "pow": 2,
    "clamp": 3,
    "max": None,
    "min": None,
}
_ON_POOLS = "k[hl]?|d[hl]|d(?!f)|cs|cf"
_ON_DICE = f"adv|dis|rr?|xo?|min|max|even|odd|df|sf|ms|{_ON_POOLS}"
_SPECIAL_DICE = {"f": ((-1, 0, 1), "rr?|k[hl]?|d[hl]?"), "c": ((0, 1), "c(?=[01])")}

_COUNTS = ("cs", "cf", "even", "odd")


class Mark(NamedTuple):
    """A modifier that changes what a die is worth."""

    name: str
    test: Criterion | None = None


class Foundry(Reader):
    roller = "Foundry"
    commands = r"/(?:r|roll|gmr|gmroll|br|broll|blindroll|sr|selfroll|pr|publicroll)"
    refusals: ClassVar = {
        "@": "Write the attribute's number in its place.",
        "!": 'Its dice explode with "x".',
        "[<>=]": 'It counts successes with "cs", as in 5d10cs>=8.',
        "o[<>=0-9]": 'Its "r" rerolls once.',
        r"[a-z]\w*\(": f"The functions that are read are {', '.join(_FUNCTIONS)}.",
    }

    def is_comment(self, text: str) -> bool:
        return text.lstrip().startswith("#")

    def atom(self) -> Expression:
        if self.take(r"\{"):
            return self._modified(Group(tuple(self.closed("}"))), _ON_POOLS)
        node = self._value()
        if not self.take(r"d(?=[0-9(%fc])"):
            if node is None:
                raise self.stuck("dice or a number")
            return node
        if letter := self.take("[fc]"):
            faces, allowed = _SPECIAL_DICE[letter[0]]
            return self._modified(self.dice(node, faces), allowed)
        sides = Number(100) if self.take("%") else self._value()
        assert sides is not None
        return self._modified(self.dice(node, sides), _ON_DICE)

    def _value(self) -> Expression | None:
        if self.take(r"\("):
            return self.bracketed()
        if self.take(r"\[\[ ?"):
            self.take(f"{self.commands} ")
            inner = self.listed("]]")[0]
            self.take(r" ?#[^\]]*")
            self.close("]]")
            self.take(r"\{[^}]*\}")
            return inner
        function = self.take(rf"(?:math\.)?({'|'.join(_FUNCTIONS)})\(")
        return self._called(function[1], self.closed(")")) if function else self.number()

    def _called(self, name: str, operands: Sequence[Expression]) -> Expression:
        if _FUNCTIONS[name] not in (None, len(operands)):
            raise ExactDiceError(f"{name}() takes {_FUNCTIONS[name]}, not {len(operands)} numbers.")
        if name == "clamp":
            return call("min", call("max", *operands[:2]), operands[2])
        if name == "pow":
            return joined("^", *operands)
        is_ours = name not in ("round", "trunc", "sign")
        return call(name, *operands) if is_ours else Call(name, tuple(operands))

    def _test(self) -> Criterion | None:
        sign = self.take("[<>]=?|=")
        value = self.modifier_number()
        if value is None and sign:
            raise self.stuck("a number")
        return Criterion(SIGNS[sign[0] if sign else ""], (value,)) if value else None

    def _modified(self, roll: Dice | Group, allowed: str) -> Expression:
        written: list[Modifier | Mark] = []
        margin = edge = None
        while found := self.take(allowed):
            name = found[0]
            if re.match(rf"({allowed})+[<>=0-9]", self.rest):
                self.cautions.append(
                    "This follows Foundry's manual, and its code may differ: it loses the number "
                    f'of a modifier that follows a bare "{name}".'
                )
            if name == "ms":
                margin = self._margin()
            elif name in ("adv", "dis") and not edge:
                edge = name, self.fixed_number(name) or 1
            elif name in (*_COUNTS, "df", "sf", "c"):
                written.append(self._mark(name, written))
            elif step := self._step(name):
                written.append(step)
        node = self._with_edge(roll, written, *edge) if edge else self._applied(roll, written)
        if not margin:
            return node
        sign, target = margin
        return joined("-", target, node) if "<" in sign else joined("-", node, target)

    def _with_edge(
        self, roll: Dice | Group, written: Sequence[Modifier | Mark], name: str, more: int
    ) -> Expression:
        """dnd5e rolls the group so many more times, rerolls, and keeps the best or the worst."""
        assert isinstance(roll, Dice)
        rerolls = [step for step in written if isinstance(step, Reroll)]
        rest = [step for step in written if not isinstance(step, Reroll)]
        best = keep("highest" if name == "adv" else "lowest", 1)
        if roll.number == ONE:
            number = limits.at_most(more + 1, limits.DICE, "The number of dice")
            dice = replace(roll, number=Number(number))
            return self._applied(dice, [*rerolls, best, *rest])
        if (
            rest
            or any(r.most for r in rerolls)
            or roll.sides
            or not isinstance(roll.number, Number)
        ):
            raise ExactDiceError(f'On several dice, "{name}" is read only with plain rerolls.')
        limits.at_most(more, limits.STEP_DEPTH, "The number of further rolls")
        return grouped([self._applied(roll, rerolls)] * (more + 1), [best], self.names)

    def _applied(self, roll: Dice | Group, written: Sequence[Modifier | Mark]) -> Expression:
        steps: list[Modifier] = []
        marks: list[Mark | Clamp] = []
        late: Reroll | Explode | None = None
        for one in written:
            if late:
                raise ExactDiceError(
                    'Dice that Foundry adds after a count, "min" or "max" are worth their faces, '
                    "and no further modifier is read. Write the reroll or the explosion first."
                )
            if isinstance(one, Mark | Clamp):
                marks.append(one)
            if marks and isinstance(one, Reroll | Explode):
                late = one
            elif not isinstance(one, Mark):
                if steps and isinstance(one, Reroll) and isinstance(roll, Dice):
                    _require_any_order(one, faces_of(roll, self.names))
                steps.append(one)
        if late or not _are_plain_bounds(marks):
            steps = [step for step in steps if not isinstance(step, Clamp)]
            if late and isinstance(roll, Dice):
                return self._with_late_dice(modified(roll, steps, self.names), marks, late)
            steps.append(self._scoring(marks, roll))
        if isinstance(roll, Group):
            return grouped(roll.members, steps, self.names)
        return modified(roll, steps, self.names)

    def _with_late_dice(
        self, pool: Expression, marks: Sequence[Mark | Clamp], step: Reroll | Explode
    ) -> Expression:
        """5d10cs>=8x=10 is `p = 5d10; count(p, >=8) + (count(p, =10))d10!`."""
        if not isinstance(pool, Dice) or pool.sides or step.most is not None:
            raise ExactDiceError("Write the reroll or the explosion before the other modifiers.")
        self.cautions.append(
            "Foundry applies modifiers in the order written: a die that is added after a count, "
            '"min" or "max" is worth its face.'
        )
        faces = faces_of(pool, self.names)
        on = step.on[0] if step.on else Condition("=", faces[-1])
        assert isinstance(on, Condition)
        replaced = picked((on,), faces) if isinstance(step, Reroll) else ()
        named, scoring = self.names.named(pool, "p"), self._scoring(marks, pool, replaced)
        added = Dice(call("count", named, _criterion(on)), pool.faces)
        return joined(
            "+",
            modified(named, [scoring], self.names),
            modified(added, [] if step.once else [step], self.names),
        )

    def _margin(self) -> tuple[str, Expression]:
        sign, target = self.take("[<>]?=?"), self._value()
        if target is None:
            raise self.stuck("a number")
        return sign[0] if sign else "", target

    def _mark(self, name: str, earlier: Sequence[Modifier | Mark]) -> Mark:
        if name in ("even", "odd"):
            return Mark(name)
        test = self._test()
        if not test and (name in ("cs", "cf") or not any(isinstance(m, Mark) for m in earlier)):
            raise ExactDiceError(
                f'Give "{name}" a condition: Foundry\'s manual and its code disagree on it alone.'
            )
        return Mark("cs" if name == "c" else name, test)

    def _step(self, name: str) -> Modifier | None:
        if name in ("adv", "dis"):
            raise ExactDiceError('Dice take only one "adv" or "dis".')
        if name[0] in "kd":
            amount = self.modifier_number() or ONE
            if amount == ZERO:
                raise ExactDiceError(f'Foundry\'s code takes "{name}0" for "{name}1".')
            ranked = Ranked.of(name, amount)
            return ranked._replace(spares=True) if ranked.drops else ranked.plainest()
        if name in ("min", "max"):
            bound = self.fixed_number(name)
            return None if bound is None else Clamp("min" if name == "min" else "max", bound)
        cap = self.take("[0-9]+(?=[<>=])")
        test, most = self._test(), self.integer(cap[0]) if cap else None
        on = (self.condition(test),) if test else ()
        if name[0] == "r":
            return Reroll(on or (Condition("=", 1),), once=name == "r", most=most)
        return Explode(on, once=name == "xo", most=most)

    def _scoring(
        self, marks: Sequence[Mark | Clamp], roll: Dice | Group, replaced: Collection[int] = ()
    ) -> Modifier:
        match marks[-1]:
            case Mark("cs" | "cf", Criterion() as test) if not replaced:
                return Tally(test)
        assert isinstance(roll, Dice)
        if any(isinstance(mark, Mark) and mark.test and not fixed(mark.test) for mark in marks):
            raise ExactDiceError('A rolled number can be the target only of a last "cs" or "cf".')
        values = faces_of(roll, self.names)
        table = {value: 0 if value in replaced else _worth(value, marks) for value in values}
        won, lost = ({v for v in values if table[v] == worth} for worth in (1, -1))
        success, failure = condition_for(won, values), condition_for(lost, values)
        if success and failure and set(table.values()) <= {-1, 0, 1}:
            return Tally(_criterion(success), _criterion(failure) if lost else None)
        return Score(table)


def _are_plain_bounds(marks: Sequence[Mark | Clamp]) -> bool:
    """Whether they only raise and lower dice, and never the same die twice."""
    bounds = {mark.end: mark.value for mark in marks if isinstance(mark, Clamp)}
    return len(bounds) == len(marks) and (len(bounds) < 2 or bounds["min"] <= bounds["max"])


def _require_any_order(step: Reroll, faces: Sequence[int]) -> None:
    """Foundry puts a die that it rolls again last, so later dice are not in a random order."""
    if step.most is not None and len(picked(step.on, faces)) > 1:
        raise ExactDiceError(
            "Which dice a limited reroll takes depends on the order in which they were "
            "rolled, which is known here only for the first modifier."
        )


def _criterion(condition: Condition) -> Criterion:
    return Criterion(condition.sign, (Number(condition.value),))


def _worth(face: int, marks: Sequence[Mark | Clamp]) -> int:
    worth, missed, failed = face, False, False
    for mark in marks:
        if isinstance(mark, Clamp):
            worth = worth if mark.of(face) == face else mark.value
            continue
        name, test = mark.name, mark.test and fixed(mark.test)
        if name in ("df", "sf"):
            failed = failed or (test.holds(face) if test else missed)
            if failed:
                worth = -1 if name == "df" else -face
            continue
        meets = test.holds(face) if test else face % 2 == (name == "odd")
        worth = int(meets)
        if name == "cf":
            missed, failed = missed and not meets, meets
        else:
            missed, failed = not meets, failed and not (meets and name == "cs")
    return worth
