"""Pooling results into cells that each expect enough rolls. The rule never looks at the data."""

from bisect import bisect_right
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from exactdice.checker.expectation import Result, are_names
from exactdice.distribution.distribution import Distribution
from exactdice.distribution.odds import Odds

LEAST_EXPECTED = 10
_MOST_CELLS = 1000


class Cell(NamedTuple):
    label: str
    chance: Fraction
    observed: int


def pooled(counts: Mapping[Result, int], odds: Odds) -> list[Cell]:
    """Neighbours are joined until each cell expects ten rolls, but two cells are always kept."""
    least = Fraction(LEAST_EXPECTED, max(sum(counts.values()), 1))
    if are_names(counts):
        return _named(counts, odds, least)
    return _numbered(counts, odds.distribution, least)


def _named(counts: Mapping[Result, int], odds: Odds, least: Fraction) -> list[Cell]:
    cells = [Cell(name, p, counts.get(name, 0)) for name, p in odds.outcomes.items() if p][::-1]
    while len(cells) > 2 and min(cell.chance for cell in cells) < least:
        rare, next_rare = sorted(cells, key=lambda cell: cell.chance)[:2]
        joined = Cell(
            f"{next_rare.label} or {rare.label}",
            rare.chance + next_rare.chance,
            rare.observed + next_rare.observed,
        )
        cells = [joined if cell is next_rare else cell for cell in cells if cell is not rare]
    return cells


def _numbered(counts: Mapping[Result, int], roll: Distribution, least: Fraction) -> list[Cell]:
    starts = _starts(roll, least)
    if len(starts) > _MOST_CELLS:
        starts = _starts(roll, Fraction(1, _MOST_CELLS))
    observed = [0] * (len(starts) + 1)
    for result, count in counts.items():
        observed[bisect_right(starts, int(result))] += count
    below = [Fraction(0), *(roll.at_most(start - 1) for start in starts), Fraction(1)]
    lows, highs = [roll.min_result, *starts], [*(start - 1 for start in starts), roll.max_result]
    chances = [below[i + 1] - below[i] for i in range(len(observed))]
    labels = (_label(*cell, roll) for cell in zip(lows, highs, chances, strict=True))
    return list(map(Cell, labels, chances, observed))


def _starts(roll: Distribution, least: Fraction) -> list[int]:
    """The first result of every cell but the lowest."""
    starts: list[int] = []
    done = Fraction(0)
    if least < Fraction(1, 2):
        for result, _ in roll.items(roll.quantile(least), roll.quantile(1 - least)):
            so_far = roll.at_most(result)
            if so_far - done >= least and 1 - so_far >= least:
                starts.append(result + 1)
                done = so_far
    if starts:
        return starts
    middle = roll.quantile(Fraction(1, 2))
    cuts = [cut for cut in (middle, middle + 1) if 0 < roll.at_least(cut) < 1]
    return sorted(cuts, key=lambda cut: abs(2 * roll.at_least(cut) - 1))[:1]


def _label(low: int | None, high: int | None, chance: Fraction, roll: Distribution) -> str:
    if low is None or high is None:
        return f"{high} or less" if low is None else f"{low} or more"
    only = [end for end in (low, high) if roll.exactly(end) == chance]
    return str(only[0]) if only else f"{low} to {high}"
