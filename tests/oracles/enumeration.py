"""Every way that some dice can fall."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod


class _Another(Exception):
    pass


def every_way(rule, most_dice=99):
    """The chance of each value of rule(roll), where roll(faces) rolls a die.

    Ways that need more than `most_dice` are left out, so the chances may add up to less than 1.
    """
    ways, waiting = Counter(), [((), 1)]
    while waiting:
        script, rarity = waiting.pop()
        shown = iter(script)

        def roll(faces, shown=shown):
            for face in shown:
                return face
            raise _Another(range(1, faces + 1) if isinstance(faces, int) else faces)

        try:
            ways[rule(roll), rarity] += 1
        except _Another as needed:
            (faces,) = needed.args
            if len(script) < most_dice:
                waiting += [((*script, face), rarity * len(faces)) for face in faces]
    return gathered((value, Fraction(count, rarity)) for (value, rarity), count in ways.items())


def gathered(pairs):
    chances = Counter()
    for value, chance in pairs:
        chances[value] += chance
    return +chances


def jointly(rule, *rolls):
    """The chance of each value of a rule applied to independent rolls."""
    return gathered(
        (rule(*(value for value, _ in case)), prod(chance for _, chance in case))
        for case in product(*(roll.items() for roll in rolls))
    )


def summed(roll, count):
    total = {0: Fraction(1)}
    for _ in range(count):
        total = jointly(lambda a, b: a + b, total, roll)
    return total


def chance(roll, test):
    return sum((p for value, p in roll.items() if test(value)), Fraction(0))


def assert_within_cut_off(distribution, partial):
    """Each exact chance is at least the enumerated one, and at most that plus what was left out."""
    missing = 1 - sum(partial.values())
    for value in range(min(partial) - 2, max(partial) + 3):
        assert (
            partial.get(value, 0) <= distribution.exactly(value) <= partial.get(value, 0) + missing
        )
