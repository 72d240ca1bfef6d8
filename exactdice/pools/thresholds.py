"""Keeping or dropping dice of a growing pool, by marking the dice beyond each threshold.

A die that is thrown first either stops (S1), or explodes (G1) and adds dice that go on (G) until
one stops (S). Its chain is g = S1 + G1 S / (1 - G), and the pool is a power of g. To keep the
highest k, write t for every die above a value v and 1 for the others. The coefficient of t**a is
then the throws with just a dice above v. While a < k, the other k - a kept dice show v or less.
So count them as v, and take back what the threshold before counted them as.

Two thresholds would make 5,000 pairs on a d100. So a long run of values that are all alike and
never explode is one band: its dice bear a mark of their own, and are kept as plain dice are.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import accumulate, groupby, product
from math import comb, lcm
from typing import NamedTuple

from exactdice.distribution.dealing import deal
from exactdice.distribution.growing_pool import Faces
from exactdice.series import marked, packed, work
from exactdice.series.marked import Marked
from exactdice.series.series import Series
from exactdice.series.weights import Weights

_SHORTEST_BAND, _BANDED_DICE = 10, 8


class Chain(NamedTuple):
    first_stop: Faces
    first_go: Faces
    stop: Faces
    go: Faces


class _Marks(NamedTuple):
    """How many dice of a throw bear each mark."""

    near: int = 0
    """Those before the first threshold."""
    far: int = 0
    """In a keep, those between the thresholds. In a drop, those after the second."""
    exploded: int = 0
    near_band: int = 0
    far_band: int = 0


_NEAR, _FAR, _EXPLODED, *_BANDED = (marked.key(*_Marks(**{name: 1})) for name in _Marks._fields)


class _Cut(NamedTuple):
    """One term of a threshold: a score to add, or else so many dice of the band that it lies in."""

    sign: int
    score: int
    dice: int = 0


class MarkedPool:
    """Values are ranked from the highest, or else from the lowest.

    Only dice that stop may score under 0. A chain has just one of those, so lifting them all to 0
    or more lifts each chain by the same.
    """

    def __init__(
        self, chain: Chain, dice: int, score: Callable[[int], int], most: int, *, highest: bool
    ) -> None:
        self._dice = dice
        # Dice that stop share one denominator, and dice that go on share another.
        units = [
            lcm(*(p.denominator for faces in chain[k::2] for p in faces.values())) for k in (0, 1)
        ]
        self._stop_unit, self._go_unit = units
        self._lift = max(-min(score(value) for faces in chain for value in faces), 0)
        with_bands = dice <= _BANDED_DICE and not self._lift
        self._steps = [
            ([score(value) for value in values], chances)
            for values, chances in _steps(chain, highest, with_bands=with_bands)
        ]
        self._ways = [
            [int(chances[kind] * unit) for _, chances in self._steps]
            for kind, unit in enumerate(units * 2)
        ]
        self._is_uniform = chain.first_stop == chain.stop and chain.first_go == chain.go
        one_chain = self._stop_unit * (1 if self._is_uniform else 2 * self._go_unit)
        explosions = comb(dice + most, most) * (sum(self._ways[3]) + 1) ** most * (most + 1)
        largest = one_chain**dice * explosions * 8 * (self.steps + 1) ** 2
        self._width = packed.width_for(largest)
        self._offset = most * (max(0, *(max(scores) for scores, _ in self._steps)) + self._lift)
        self._counted = self._running([len(scores) for scores, _ in self._steps])
        self._scored = self._running(
            [sum(1 << self._width * (s + self._lift) for s in scores) for scores, _ in self._steps]
        )
        for stops, goes in ((0, 1), (2, 3)):
            self._counted[stops] = [n << self._width * self._lift for n in self._counted[stops]]
            self._scored[goes] = [n >> self._width * self._lift for n in self._scored[goes]]
        self._tops = defaultdict[tuple[int, int], int](int)
        self._kept_in_band = cache(self._deal_band)

    @property
    def steps(self) -> int:
        """How many places a threshold can lie at."""
        return len(self._steps)

    def keep(self, ranks: range, small_pools: Sequence[range] = ()) -> Weights | None:
        """The sum in these ranks, or in those of `small_pools` when 0, 1, ... dice explode."""
        may_keep_none = any(not k or k.start > self._dice for k in (ranks, *small_pools))
        if may_keep_none and self._lift:
            return None
        if ranks:
            self._keep([[(1, ranks)]], by_size=False)
        if small_pools:
            self._keep([[(1, right), (-1, ranks)] for right in small_pools], by_size=True)
        return self._total(may_keep_none=may_keep_none)

    def _keep(self, signed: Sequence[Sequence[tuple[int, range]]], *, by_size: bool) -> None:
        """`signed` has ranks to add and to take away, for each number of explosions if by size."""
        signed = [[(sign, ranks) for sign, ranks in terms if ranks] for terms in signed]
        wanted = {
            marked.key(near, far, fewer)
            for exploded, terms in enumerate(signed)
            for _, ranks in terms
            for near in range(ranks.start or 1)
            for far in range(ranks.stop - near)
            for fewer in range(exploded + 1)
        }
        passes_some = any(ranks.start for terms in signed for _, ranks in terms)
        for first in range(self.steps if passes_some else 1) if wanted else ():
            for second in range(first, self.steps + 1):

                def fill(marks: _Marks, i: int = first, j: int = second) -> int:
                    terms = signed[marks.exploded]
                    return sum(sign * self._kept(ranks, marks, i, j) for sign, ranks in terms)

                bands = self._bands(first, second)
                zones = (_NEAR, _FAR, 0)
                self._add(first, second, zones, bands, _EXPLODED * by_size, wanted, fill)

    def _kept(self, ranks: range, marks: _Marks, first: int, second: int) -> int:
        short = ranks.stop - marks.near - marks.far
        if short <= 0 or (marks.near >= ranks.start if ranks.start else first):
            return 0
        passed = self._cuts(marks.near - ranks.start, first, first - 1)
        filled = self._cuts(short, second, second - 1 if second > first else -1)
        return self._filled(marks, first, second, passed, filled, lambda _, cut: cut)

    def drop(self, near: int, far: int) -> Weights | None:
        """The sum without so many dice at each end."""
        last, may_keep_none = self.steps, near + far > self._dice
        if may_keep_none and self._lift:
            return None
        wanted = {marked.key(a, b) for a in range(near or 1) for b in range(far or 1)}
        for first in range(last if near else 1):
            for second in range(first + 1 if far else last, last + 1):

                def fill(marks: _Marks, i: int = first, j: int = second) -> int:
                    nearest = self._cuts(marks.near - near, i, i - 1)
                    farthest = self._cuts(marks.far - far, j - 1, j if j < last else -1)
                    return self._filled(marks, i, j - 1, nearest, farthest, int.__sub__)

                bands = self._bands(first, second - 1)
                self._add(first, second, (_NEAR, 0, _FAR), bands, 0, wanted, fill)
        return self._total(may_keep_none=may_keep_none)

    def _running(self, each: Sequence[int]) -> list[list[int]]:
        """For each kind of die, the total up to each step."""
        return [[0, *accumulate(map(int.__mul__, kind, each))] for kind in self._ways]

    def _is_band(self, step: int) -> bool:
        return 0 <= step < self.steps and len(self._steps[step][0]) > 1

    def _bands(self, *steps: int) -> list[int]:
        return list(filter(self._is_band, dict.fromkeys(steps)))

    def _cuts(self, dice: int, counted: int, taken_back: int) -> list[_Cut]:
        """Count so many dice as one value and take them back as another. -1 takes nothing back.

        A band says how many dice it holds, so it is never counted for more than that.
        """
        if self._is_band(counted):
            cuts = [_Cut(1, 0, abs(dice))]
        else:
            cuts = [_Cut(1, dice * self._steps[counted][0][0] if counted < self.steps else 0)]
        if taken_back >= 0 and not self._is_band(taken_back):
            cuts.append(_Cut(-1, dice * self._steps[taken_back][0][0]))
        return cuts

    def _filled(
        self,
        marks: _Marks,
        first: int,
        second: int,
        near_cuts: Sequence[_Cut],
        far_cuts: Sequence[_Cut],
        stop_in_band: Callable[[int, int], int],
    ) -> int:
        """What the cuts at these two steps multiply a throw by."""
        bands = list(zip(self._bands(first, second), marks[-2:], strict=False))
        total = 0
        for near, far in product(near_cuts, far_cuts):
            term = near.sign * far.sign
            for band, dice in bands:
                start = near.dice if band == first else 0
                stop = stop_in_band(dice, far.dice) if band == second else dice
                term = packed.multiply(term, self._kept_in_band(band, dice, start, stop))
            total += term << self._width * (self._offset + near.score + far.score)
        return total

    def _deal_band(self, band: int, dice: int, start: int, stop: int) -> int:
        scores = self._steps[band][0]
        if not start <= stop <= dice:
            return 0
        if start == stop:
            return int(len(scores) ** dice)
        sums, _ = deal([(score, 1) for score in scores], len(scores), dice, range(start, stop))
        return sum(ways << self._width * total for total, ways in sums.items())

    def _add(
        self,
        first: int,
        second: int,
        zones: tuple[int, int, int],
        bands: Sequence[int],
        exploded: int,
        wanted: set[int],
        fill: Callable[[_Marks], int],
    ) -> None:
        """Add the throws for one pair of thresholds. Only the dice between them score."""
        for mark in _BANDED[: len(bands)]:
            wanted = {marks + mark * dice for marks in wanted for dice in range(self._dice + 1)}
        work.spend(work.SERIES + work.fractions(len(wanted)))
        first_stop, first_go, stop, go = (
            self._zoned(kind, first, second, zones, bands, exploded * (kind % 2))
            for kind in range(4)
        )
        bottom = {marks: -ways for marks, ways in go.items()}
        bottom[0] = bottom.get(0, 0) + self._go_unit
        top = stop
        if not self._is_uniform:
            top = marked.product(first_stop, bottom, wanted)
            top = marked.product(first_go, stop, wanted, onto=top)
        pool = marked.power({m: n for m, n in top.items() if m in wanted}, self._dice, wanted)
        fills = {}
        for added, explosions in self._explosions(go, wanted):
            for marks, ways in marked.product(pool, explosions, wanted).items():
                if marks not in fills:
                    work.spend(work.SERIES + work.products(8, self._width * self._offset))
                    fills[marks] = fill(_Marks(*marked.powers(marks, len(_Marks._fields))))
                self._tops[bottom[0], added] += packed.multiply(ways, fills[marks])

    def _zoned(
        self,
        kind: int,
        first: int,
        second: int,
        zones: tuple[int, int, int],
        bands: Sequence[int],
        also: int,
    ) -> Marked:
        """One kind of die, with the mark of its zone on each value."""
        counted, scored = self._counted[kind], self._scored[kind]
        die = defaultdict[int, int](int)
        ends = (0, first), (first, second), (second, self.steps)
        for zone, totals, (start, stop) in zip(
            zones, (counted, scored, counted), ends, strict=True
        ):
            die[zone + also] += totals[stop] - totals[start]
            for band, mark in zip(bands, _BANDED, strict=False):
                if start <= band < stop:
                    die[zone + also] -= totals[band + 1] - totals[band]
                    die[zone + also + mark] += self._ways[kind][band]
        return {marks: ways for marks, ways in die.items() if ways}

    def _explosions(self, go: Marked, wanted: set[int]) -> Iterator[tuple[int, Marked]]:
        """For each number of added dice that go on and are marked, the ways to place them."""
        with_marks = {marks: ways for marks, ways in go.items() if marks}
        added, ways = 0, {0: 1}
        while ways:
            places = comb(self._dice + added - 1, added)
            yield added, {marks: places * count for marks, count in ways.items()}
            added, ways = added + 1, marked.product(ways, with_marks, wanted)

    def _total(self, *, may_keep_none: bool) -> Weights:
        """A throw that leaves no die to keep gives only powers of 0 or less, and all the rest.

        So they cannot be told from the others where a die scores under 0.
        """
        scale = Fraction(self._go_unit if self._is_uniform else 1, self._stop_unit) ** self._dice
        shift = -self._offset - self._lift * self._dice
        total = Weights(
            Series.ratio(packed.unpacked(top, self._width), {}, shift, scale)
            * Series.ratio(packed.unpacked(bottom, self._width), {}) ** -(self._dice + added)
            for (bottom, added), top in self._tops.items()
        )
        if not may_keep_none:
            return total
        scoring = total.between(1, None)
        return scoring + Weights.point(0, 1 - scoring.total())


def _steps(
    chain: Chain, highest: bool, *, with_bands: bool
) -> Iterator[tuple[list[int], tuple[Fraction, ...]]]:
    """Each band or single value in turn, with the chance of one value for each kind of die."""
    values = sorted({value for faces in chain for value in faces}, reverse=highest)
    for chances, alike in groupby(values, lambda v: tuple(f.get(v, Fraction(0)) for f in chain)):
        run = list(alike)
        if with_bands and len(run) >= _SHORTEST_BAND and not any(chances[1::2]):
            yield run, chances
        else:
            yield from (([value], chances) for value in run)
