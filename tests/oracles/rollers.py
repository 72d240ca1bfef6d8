"""Roll20's dice as its manual has them, Foundry's as its code does, and Avrae's own engine.

Each function rolls with `roll(faces)`, for `enumeration.every_way`.
"""

import operator
import re
from types import SimpleNamespace
from unittest import mock

import d20

from tests.oracles.enumeration import every_way

STRICT = {
    "": operator.eq,
    "=": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
LOOSE = STRICT | {"<": operator.le, ">": operator.ge}


def avrae(text, most_dice=99, advantage=d20.AdvType.NONE):
    """Every way that the real engine can roll."""
    tree, engine = d20.parse(text, allow_comments=True), d20.Roller()
    source = SimpleNamespace()

    def rolled(roll):
        source.randrange = lambda *span: roll(range(*span))
        return engine.roll(tree, advantage=advantage).total

    with mock.patch("d20.expression.random", source):
        return every_way(rolled, most_dice)


def _selected(dice, name, amount):
    ordered = sorted(dice, reverse=name in ("k", "kh", "dh"))
    return ordered[:amount] if name[0] == "k" else ordered[amount:]


def foundry(text, roll):
    """One group of dice, such as 4d6r1kh3. Each die is its face and what it is worth."""
    number, sides, modifiers = re.fullmatch(r"(\d+)d(\d+)(.*)", text).groups()
    sides = int(sides)

    def new_die():
        return (roll(sides),) * 2

    dice, margin = [new_die() for _ in range(int(number))], 0
    pattern = (
        r"(rr|r|xo|x|k[hl]?|df|d[hl]?|min|max|cs|cf|sf|ms|even|odd)(\d+(?=[<>=]))?([<>=]*)(\d*)"
    )
    for name, cap, sign, digits in re.findall(pattern, modifiers):
        value = int(digits) if digits else sides if name[0] == "x" else 1
        sign = {"min": "<", "max": ">"}.get(name, sign)

        def meets(face, sign=sign, value=value):
            return STRICT[sign](face, value)

        if name in ("r", "rr", "x", "xo"):
            waiting, dice, left = list(dice), [], int(cap or 10**6)
            while waiting:
                die = waiting.pop(0)
                again = meets(die[0]) and left > 0
                if again:
                    left -= 1
                    (waiting if name in ("rr", "x") else dice).append(new_die())
                if not again or name[0] == "x":
                    dice.append(die)
        elif name in ("cs", "cf"):
            dice = [(face, int(meets(face))) for face, _ in dice]
        elif name in ("even", "odd"):
            dice = [(face, int(face % 2 == (name == "odd"))) for face, _ in dice]
        elif name in ("df", "sf", "min", "max"):
            dice = [
                (face, {"df": -1, "sf": -face}.get(name, value) if meets(face) else worth)
                for face, worth in dice
            ]
        elif name == "ms":
            margin = value
        else:
            dice = _selected(dice, name, value) or dice
    return sum(worth for _, worth in dice) - margin


def roll20_dice(text, roll):
    """The dice that one group such as 4d6!r1k3 leaves on the table."""
    number, sides, modifiers = re.fullmatch(r"(\d+)d(\d+)(.*)", text).groups()
    sides = int(sides)
    found = re.findall(r"(!!|!p|!|ro|r|k[hl]?|d[hl]?)([<>=]?)(\d*)", modifiers)
    bang = next((name for name, _, _ in found if name[0] == "!"), "")

    def meets(face, wanted, default):
        tests = [(sign, int(digits or default)) for name, sign, digits in found if name == wanted]
        return any(LOOSE[sign](face, value) for sign, value in tests)

    def settled():
        face = roll(sides)
        if meets(face, "ro", 1):
            return roll(sides)
        return settled() if meets(face, "r", 1) else face

    dice = []
    for _ in range(int(number)):
        chain = [settled()]
        while meets(chain[-1], bang, sides):
            chain.append(settled())
        if bang == "!p":
            chain[1:] = [face - 1 for face in chain[1:]]
        dice += [sum(chain)] if bang == "!!" else chain
    for name, _, digits in found:
        if name[0] in "kd":
            dice = _selected(dice, name, int(digits))
    return dice
