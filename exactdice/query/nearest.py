"""The cells of a query whose figures come nearest to those that are wanted.

A range is tried from end to end. An open axis is tried near 0, and beyond that by branch and bound:
a gap between two tried values is halved, and the way to an open end doubled, only while it could
hold one of the nearest. For "100d6 vs ?" at 50%, the targets up to 16 are all sure, so it goes on
to 32, 64 and so on up to 512, and then closes in on 350 from 256 and 512.

The bound supposes that no figure turns back unseen inside a gap, or beyond the last value. Nothing
can prove that of every rule, so the answer says so.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from heapq import nsmallest
from itertools import pairwise, product
from math import inf

from exactdice.query.asked import Axis

NEAREST = 5
_REACH = (0, 16, 12, 5)
"""How far from 0 every value of an open axis is tried, by the number of such axes."""

Cell = tuple[int, ...]
Figures = tuple[Fraction, ...]


class Search:
    def __init__(self, axes: Sequence[Axis], wanted: Figures) -> None:
        self._axes, self._wanted = axes, wanted
        self.tried: dict[Cell, Figures | None] = {}
        """None is for values that cannot stand in the query."""
        self._open = [place for place, axis in enumerate(axes) if axis.is_open]
        reach = _REACH[len(self._open)]
        self.spans = [
            range(max(axis.values.start, -reach), reach + 1) if axis.is_open else axis.values
            for axis in axes
        ]
        """Every cell of these is tried."""

    def run(self, figures_at: Callable[[Cell], Figures | None]) -> None:
        """If it is stopped by an error, what was tried is kept."""
        cells = sorted(product(*self.spans), key=size)
        while cells:
            for cell in cells:
                self.tried[cell] = figures_at(cell)
            bar = [*map(self._rank, self.nearest()), *[(inf, ())] * NEAREST][NEAREST - 1]
            gaps = (gap for place, line in self._lines() for gap in self._gaps(place, line))
            cells = [cell for least, first, cell in gaps if (least, first) < bar]

    def nearest(self) -> list[Cell]:
        """Of the endless run of like values with which "1d4 vs ?" begins, only the last counts."""
        cells = {cell for cell, figures in self.tried.items() if figures}
        for line in (line for place, line in self._lines() if self._axes[place].values[0] < 0):
            for cell, later in pairwise(line):
                if not self.tried[cell] or self.tried[cell] != self.tried[later]:
                    break
                cells.discard(cell)
        return nsmallest(NEAREST, cells, self._rank)

    def _rank(self, cell: Cell) -> tuple[Fraction, Cell]:
        pairs = zip(self.tried[cell] or (), self._wanted, strict=True)
        return sum((abs(got - want) for got, want in pairs), Fraction(0)), cell

    def _lines(self) -> Iterator[tuple[int, list[Cell]]]:
        """Each open axis, with each run of tried cells that differ only in it."""
        for place in self._open:
            lines: dict[Cell, list[Cell]] = {}
            for cell in sorted(self.tried):
                lines.setdefault(_moved(cell, place, 0), []).append(cell)
            yield from ((place, line) for line in lines.values() if line[1:])

    def _gaps(self, place: int, line: list[Cell]) -> Iterator[tuple[Fraction, Cell, Cell]]:
        """For each gap, its least possible distance, its first cell, and the one to try next."""
        values, found = self._axes[place].values, [self.tried[cell] for cell in line]
        is_flat = len({*found} - {None}) == 1
        ends = [values[0] - 1, *(cell[place] for cell in line), values[-1] + 1]
        padded = [None, None, *found, None, None]
        for index, (low, high) in enumerate(pairwise(ends)):
            before, left, right, after = padded[index : index + 4]
            if high - low == 1 or not (left or right):
                continue
            if left and right:
                least = self._least_between(before or left, left, right, after or right)
            elif is_flat:
                least = Fraction(0)
            else:
                outer, step = (line[index - 1], -1) if left else (line[index], 1)
                # Odd and even pools may differ, so where it can the trend goes by two steps.
                inner = self.tried.get(_moved(outer, place, outer[place] + 2 * step))
                inner, last = inner or (before if left else after), left or right
                if not (inner and last) or inner == last:
                    continue
                least = self._least_beyond(inner, last)
            value = (low + high) // 2
            if index in (0, len(line)):
                value = min(2 * low, high - 1) if index else max(2 * high, low + 1)
            yield least, _moved(line[0], place, low + 1), _moved(line[0], place, value)

    def _least_between(self, *four: Figures) -> Fraction:
        """Between the middle two. A figure that turns at either of them could be anything."""
        least = Fraction(0)
        for want, *figures in zip(self._wanted, *four, strict=True):
            if sorted(figures) in (figures, figures[::-1]):
                low, high = sorted(figures[1:3])
                least += max(low - want, want - high, 0)
        return least

    def _least_beyond(self, inner: Figures, outer: Figures) -> Fraction:
        """A figure that is on its way to what is wanted could get there."""
        figures = zip(self._wanted, inner, outer, strict=True)
        return sum(
            (abs(want - b) for want, a, b in figures if (b - a) * (want - b) <= 0), Fraction(0)
        )


def size(cell: Cell) -> int:
    return sum(map(abs, cell))


def _moved(cell: Cell, place: int, value: int) -> Cell:
    return *cell[:place], value, *cell[place + 1 :]
