"""Rolls that people really make, each with its chance of success by a route of its own.

Compounded dice are worked out in floats, face by face. Dice that add others to the pool are thrown.
"""

import random
from collections import Counter
from math import comb
from typing import NamedTuple

import numpy

THROWS = 40_000


class TableRoll(NamedTuple):
    number: int
    sides: int
    style: str
    lowest_exploding: int
    reroll: str
    rerolled_up_to: int
    picks: dict

    def __str__(self):
        reroll = f"{self.reroll}<={self.rerolled_up_to}" if self.reroll else ""
        picks = "".join(f"{name}{count}" for name, count in self.picks.items())
        return f"{self.number}d{self.sides}{self.style}>={self.lowest_exploding}{reroll}{picks}"

    def ranks(self, size):
        """Those that count, where the lowest die has rank 0. The size may be an array."""
        picks = self.picks
        start = numpy.maximum(picks.get("dl", 0), size - picks.get("kh", size))
        return start, numpy.minimum(size - picks.get("dh", 0), picks.get("kl", size))

    def fresh(self):
        return range(self.rerolled_up_to + 1 if self.reroll == "r" else 1, self.sides + 1)


def table_roll(seed):
    source = random.Random(seed)
    sides = source.choice([4, 6, 8, 10, 12, 20, 100])
    number = source.randint(2, 12 if sides <= 12 else 4)
    some = source.randint(1, number - 1)
    picks = {source.choice(["kh", "kl", "dh", "dl"]): some}
    if source.random() < 0.4 and number > 2:
        # Two of them, which leave at least one die even if none explodes.
        top = source.randint(1, number - 2)
        bottom = source.randint(1, number - 1 - top)
        picks = source.choice(
            [
                {"dh": top, "dl": bottom},
                {"dh": top, "kh": number - bottom},
                {"kl": number - top, "dl": bottom},
                {"kl": number - top, "kh": number - bottom},
                {"kh": number - bottom, "dl": top},
                {"kl": number - top, "dh": bottom},
            ]
        )
    return TableRoll(
        number,
        sides,
        source.choice(["!", "!!", "!p", "!!p"]),
        sides - source.randint(0, 2),
        source.choice(["", "r", "ro"]),
        source.randint(1, 2),
        picks,
    )


def at_least(roll, target):
    """The chance, and how far from the truth it may be."""
    if "!!" in roll.style:
        return 1 - _short_of(roll, target), 1e-9
    chance = float((_thrown(roll) >= target).mean())
    return chance, 5 * (chance * (1 - chance) / THROWS) ** 0.5 + 10 / THROWS


def _compounded(roll):
    ended, going, less = Counter(), {0: 1.0}, 0
    while sum(going.values()) > 1e-14:
        still = Counter()
        for total, chance in going.items():
            for face in range(1, roll.sides + 1):
                into = still if face >= roll.lowest_exploding else ended
                into[total + face - less] += chance / roll.sides
        going, less = still, int("p" in roll.style)
    if roll.reroll:
        again = sum(ended.pop(total, 0) for total in range(roll.rerolled_up_to + 1))
        ended.update(dict.fromkeys(roll.fresh(), again / len(roll.fresh())))
    return ended


def _short_of(roll, target):
    start, stop = roll.ranks(roll.number)
    ways = numpy.zeros((roll.number + 1, target))
    ways[0, 0] = 1
    for face, chance in sorted(_compounded(roll).items()):
        for dealt in reversed(range(roll.number)):
            for more in range(1, roll.number - dealt + 1):
                gain = face * len(range(max(dealt, start), min(dealt + more, stop)))
                if gain < target:
                    share = comb(roll.number - dealt, more) * chance**more
                    ways[dealt + more, gain:] += share * ways[dealt, : target - gain]
    return ways[-1].sum()


def _thrown(roll):
    source = numpy.random.default_rng(0)
    shown = numpy.zeros((THROWS, roll.sides + 1), int)
    for _ in range(roll.number):
        rolling, less = numpy.arange(THROWS), 0
        while len(rolling):
            faces = source.integers(1, roll.sides + 1, len(rolling))
            values = faces - less
            if roll.reroll:
                fresh = source.choice(roll.fresh(), len(rolling))
                values = numpy.where(values <= roll.rerolled_up_to, fresh, values)
            shown[rolling, values] += 1
            rolling, less = rolling[faces >= roll.lowest_exploding], int("p" in roll.style)
    up_to = shown.cumsum(axis=1)
    start, stop = roll.ranks(up_to[:, -1:])
    counting = numpy.minimum(up_to, stop) - numpy.maximum(up_to - shown, start)
    return counting.clip(0) @ numpy.arange(roll.sides + 1)
