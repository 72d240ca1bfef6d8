"""Recipes that pick: the highest roll, one at random, one side of a roll, or ranks of a pool."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations
from math import comb

from exactdice.distribution import dealing, ranks
from exactdice.distribution.closed import checked
from exactdice.distribution.form import Bounds, Ends, Envelope, Finite, Form, highest_of, one_of
from exactdice.distribution.recipe import Recipe
from exactdice.errors import LimitError
from exactdice.series import termwise
from exactdice.series.weights import Weights

_FEW_ROLLS = 6


class Highest(Recipe):
    def _find_ends(self) -> Ends:
        lows, highs = zip(*(part.ends for part in self.parts), strict=True)
        low = max((low for low in lows if low is not None), default=None)
        return low, None if None in highs else max(highs)

    def _find_window(self, low: int, high: int) -> Finite:
        return highest_of([part.window(low, high) for part in self.parts])

    def _find_weights(self) -> Weights:
        return checked(termwise.highest([part.weights() for part in self.parts]))

    def _near_mean(self, slack: Fraction) -> tuple[Fraction, Fraction]:
        bulks, moves = zip(
            *(part.bulk(slack / len(self.parts)) for part in self.parts), strict=True
        )
        return highest_of(bulks).mean(), sum(moves, Fraction(0))


class Mixture(Recipe):
    has_mean_of_parts = True

    def __init__(self, parts: Sequence[Form], chances: Sequence[Fraction]) -> None:
        super().__init__(*parts, settings=tuple(chances))
        self._chances = chances
        self.known = min(part.known for part in parts)

    def _find_ends(self) -> Ends:
        lows, highs = zip(*(part.ends for part in self.parts), strict=True)
        return None if None in lows else min(lows), None if None in highs else max(highs)

    def _find_window(self, low: int, high: int) -> Finite:
        return one_of([part.window(low, high) for part in self.parts], self._chances)

    def _find_weights(self) -> Weights:
        pairs = zip(self.parts, self._chances, strict=True)
        return Weights.sum(part.weights().times(chance) for part, chance in pairs)

    def _averaged(self, values: Sequence[Fraction]) -> Fraction:
        return sum((p * value for p, value in zip(self._chances, values, strict=True)), Fraction(0))

    def mean(self) -> Fraction:
        return self._averaged([part.mean() for part in self.parts])

    def variance(self) -> Fraction:
        squares = [part.variance() + part.mean() ** 2 for part in self.parts]
        return self._averaged(squares) - self.mean() ** 2

    def _find_mean(self, slack: Fraction) -> Bounds:
        lows, highs = zip(*(part.mean_between(slack) for part in self.parts), strict=True)
        return self._averaged(lows), self._averaged(highs)


class Given(Recipe):
    """A roll that is known to lie on one side of a result, or at it."""

    def __init__(self, part: Form, cut: int, side: int) -> None:
        super().__init__(part, settings=(cut, side))
        self._cut, self._side = cut, side
        self._chance = 1 - part.up_to(cut - 1) if side > 0 else part.up_to(cut)

    def _find_ends(self) -> Ends:
        (part,) = self.parts
        reach = 1
        while True:
            low, high = sorted((self._cut, self._cut + self._side * reach))
            if near := list(part.window(low - 1, high + 1).ways_in(range(low, high + 1))):
                return (near[0], part.high) if self._side > 0 else (part.low, near[-1])
            reach *= 2

    def _find_window(self, low: int, high: int) -> Finite:
        first, last = (self._cut - 1, high) if self._side > 0 else (low, self._cut + 1)
        window = self.parts[0].window(first, last).clamped(first, last)
        inside = range(first + 1, last + 1) if self._side > 0 else range(first, last)
        return Finite.counted(window.ways_in(inside))

    def _find_weights(self) -> Weights:
        ends = (self._cut, None) if self._side > 0 else (None, self._cut)
        return self.parts[0].weights().between(*ends).times(1 / self._chance)

    def envelope(self, share: Fraction) -> Envelope:
        size, overshoot = self.parts[0].envelope(share)
        return Envelope(size, overshoot / self._chance)


class KeptUnlike(Recipe):
    """The sum of some ranks, from the lowest, of unlike rolls that each have a lowest result."""

    def __init__(self, rolls: Sequence[Form], kept: range) -> None:
        super().__init__(*rolls, settings=kept)
        self._kept = kept

    def _find_ends(self) -> Ends:
        lows, highs = zip(*(part.ends for part in self.parts), strict=True)
        highs = tuple(sorted(high for high in highs if high is not None))
        kept = slice(self._kept.start, self._kept.stop)
        return sum(sorted(lows)[kept]), sum(highs[kept]) if kept.stop <= len(highs) else None

    def _as_cheap(self, low: int, high: int) -> tuple[int, int]:
        return low if self.low is None else self.low, high

    def _find_window(self, low: int, high: int) -> Finite:
        least = min(part.low or 0 for part in self.parts)
        top = high - (len(self._kept) - 1) * least
        dice = [part.window(least, top).clamped(least, top).cases.ways for part in self.parts]
        return Finite.counted(dealing.deal_unlike(dice, self._kept, high))

    def mean(self) -> Fraction:
        """By inclusion and exclusion, each rank is a sum of the highest of some of the rolls."""
        if self.high is not None or len(self.parts) > _FEW_ROLLS:
            return super().mean()
        total = Fraction(0)
        for size in range(1, len(self.parts) + 1):
            places = [rank for rank in self._kept if rank < size]
            if times := sum((-1) ** (size - 1 - rank) * comb(size - 1, rank) for rank in places):
                total += times * sum(Highest(*s).mean() for s in combinations(self.parts, size))
        return total

    def _find_weights(self) -> Weights:
        raise LimitError("Keeping some of several unlike endless rolls has no closed form here.")

    def envelope(self, share: Fraction) -> Envelope:
        size, overshoot = super().envelope(share)
        return Envelope(len(self._kept) * size, overshoot)


class Kept(Recipe):
    """The sum of some ranks of a pool of endless dice, where the highest has rank 0."""

    def __init__(self, die: Form, dice: int, kept: range) -> None:
        super().__init__(die, settings=(dice, kept))
        self._die, self._dice, self._kept = die, dice, kept
        self.known = die.known**dice

    def _find_ends(self) -> Ends:
        low, high = (None if end is None else end * len(self._kept) for end in self._die.ends)
        return low, high

    def _as_cheap(self, low: int, high: int) -> tuple[int, int]:
        return low if self.low is None else self.low, high

    def _find_window(self, low: int, high: int) -> Finite:
        """The die has a lowest face, unless only one is kept."""
        size, least = len(self._kept), self._die.low
        if size == 1 or least is None:
            die = self._die.window(low, high).clamped(low, high)
            return ranks.kept_scores(die, self._dice, self._kept, int)
        room = high - size * least
        die = self._die.window(least, least + room)
        faces = [
            (face - least, ways) for face, ways in die.ways_in(range(least, least + room)).items()
        ]
        rising = ranks.from_other_end(self._kept, self._dice)
        # Windows come in runs, each wider than the last, so a hopeless run must be cut short.
        sums, all_ways = dealing.deal(faces, die.all_ways, self._dice, rising, room, caution=2)
        sums[room] = all_ways - sum(sums.values())
        return Finite.counted({total + size * least: ways for total, ways in sums.items()})

    def _find_weights(self) -> Weights:
        return checked(ranks.kept_sum(self._die.weights(), self._dice, self._kept))

    def _near_mean(self, slack: Fraction) -> tuple[Fraction, Fraction]:
        die, moved = self._die.bulk(slack / self._dice)
        return ranks.kept_mean(die, self._dice, self._kept), self._dice * moved

    def envelope(self, share: Fraction) -> Envelope:
        size, overshoot = self._die.envelope(share)
        return Envelope(len(self._kept) * size, self._dice * overshoot)
