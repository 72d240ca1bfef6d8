"""How well some counted results fit one set of exact odds."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import inf, log
from typing import NamedTuple

from exactdice.checker import significance
from exactdice.checker.cells import Cell, pooled
from exactdice.checker.expectation import Result, chances_of
from exactdice.distribution.odds import Odds
from exactdice.series.work import Share


class Fit(NamedTuple):
    chances: Mapping[Result, Fraction]
    """Of each result that was seen."""
    cells: Sequence[Cell]
    """Without the impossible results."""
    p_value: float

    @property
    def impossible(self) -> list[Result]:
        return [result for result, chance in self.chances.items() if not chance]

    def p_value_with(self, missing: int) -> float:
        """If so many more rolls were shared out among the results that are too few."""
        rolls = sum(cell.observed for cell in self.cells) + missing
        short = [max(cell.chance * rolls - cell.observed, Fraction(0)) for cell in self.cells]
        scale = missing / (sum(short) or Fraction(1))
        return significance.p_value(
            [
                cell._replace(observed=cell.observed + round(lack * scale))
                for cell, lack in zip(self.cells, short, strict=True)
            ]
        )


def fit(counts: Mapping[Result, int], odds: Odds) -> Fit:
    chances = chances_of(counts, odds)
    possible = {result: n if chances[result] else 0 for result, n in counts.items()}
    with Share():
        cells = pooled(possible, odds)
    return Fit(chances, cells, significance.p_value(cells) if all(chances.values()) else 0.0)


def log_likelihood(counts: Mapping[Result, int], odds: Odds) -> float:
    chances = chances_of(counts, odds)
    if not all(chances.values()):
        return -inf
    return sum(counts[r] * (log(p.numerator) - log(p.denominator)) for r, p in chances.items())
