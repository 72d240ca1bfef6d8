"""Answers side by side, each with its difference from the first."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from string import ascii_uppercase
from typing import NamedTuple

from exactdice.distribution.distribution import stand_in
from exactdice.distribution.form import Bounds
from exactdice.distribution.odds import Odds
from exactdice.figures import percent, points, readable, rounded, signed
from exactdice.query.glance import glance_over
from exactdice.query.question import Question, titled
from exactdice.report.page import Bar, Block, Cell, Glance, Page, Table
from exactdice.report.report import Report
from exactdice.report.result_table import (
    EVERY_ROWS,
    LOWER_BOUNDS,
    MEAN_BOUNDS,
    UNBANDED,
    mean_data,
    shared_span,
    shown_chances,
)
from exactdice.series.work import Budget, doing

_ROWS = 16
_BAR_WIDTH = 14


class Side(NamedTuple):
    question: Question
    odds: Odds
    mean: Bounds | None
    game: str
    name: str = ""


class Comparison(Report):
    def __init__(self, sides: Sequence[Side], *, every: bool = False) -> None:
        self._every = every
        self._sides = dict(zip(ascii_uppercase, sides, strict=False))
        self._first, *self._others = sides

    def _gains(self, side: Side) -> dict[str, Fraction]:
        new, old = side.odds.outcomes, self._first.odds.outcomes
        names = {**old, **new} if old and new else {}
        return {name: new.get(name, Fraction(0)) - old.get(name, Fraction(0)) for name in names}

    def _titles(self) -> list[str]:
        return [
            f"{letter}{f' ({s.name})' * (s.name not in ('', letter))}: {titled(s.question, s.game)}"
            for letter, s in self._sides.items()
        ]

    def glance(self) -> Glance:
        sides = self._sides.items()
        return glance_over({f"{n}: {s.name or s.question}": (s.question, s.odds) for n, s in sides})

    def page(self) -> Page:
        rulings = dict.fromkeys(r for side in self._sides.values() for r in side.question.rulings())
        choices = (f"{n}: {c}" for n, side in self._sides.items() for c in side.question.policy())
        blocks: list[Block] = [
            Table(("", "", "", "", "less A", "exactly"), [*self._outcomes(), *self._means()]),
            self._at_least(),
            [
                "Differences between chances are in percentage points.",
                *choices,
                *self._bounded(),
                *rulings,
            ],
        ]
        return Page("Side by side", blocks, heading="", summary=self._titles())

    def _bounded(self) -> Iterator[str]:
        if any(side.odds.unresolved for side in self._sides.values()):
            yield LOWER_BOUNDS
        if any(side.mean and side.mean[0] != side.mean[1] for side in self._sides.values()):
            yield MEAN_BOUNDS

    def _mean_gain(self, side: Side) -> Bounds | None:
        new, old = side.mean, self._first.mean
        return new and old and (new[0] - old[1], new[1] - old[0])

    def _outcomes(self) -> Iterator[Sequence[Cell]]:
        having = {letter: side for letter, side in self._sides.items() if side.odds.outcomes}
        best_first = (name for side in having.values() for name in list(side.odds.outcomes)[::-1])
        for name in dict.fromkeys(best_first):
            for index, (letter, side) in enumerate(having.items()):
                chance = shown_chances(side.odds).get(name, Fraction(0))
                gain = self._gains(side).get(name, Fraction(0))
                compared = index and self._first.odds.outcomes
                figures = percent(chance), Bar(chance, _BAR_WIDTH)
                gains = (points(gain), readable(gain)) if compared else ("", "")
                yield "" if index else name, letter, *figures, *gains

    def _means(self) -> Iterator[Sequence[Cell]]:
        means = {letter: side.mean for letter, side in self._sides.items() if side.mean}
        first = self._first.mean
        for index, (letter, (low, high)) in enumerate(means.items()):
            gains = "", ""
            if index and first:
                is_exact = low == high and first[0] == first[1]
                gains = signed(low - first[0]), readable(low - first[0]) if is_exact else ""
            yield "" if index else "mean", letter, rounded(low), "", *gains

    def _at_least(self) -> Table | str:
        if not all(side.odds.numbers for side in self._sides.values()):
            return ""
        letters = list(self._sides)
        rolls = [stand_in(side.odds.distribution) for side in self._sides.values()]
        rows: list[Sequence[str | Fraction]] = []
        with Budget(), doing("the table that compares these rolls"):
            most = EVERY_ROWS if self._every else UNBANDED
            shown = shared_span(rolls, most)
            size = shown.stop - shown.start
            for result in shown[:: 1 if size <= most else -(-size // _ROWS)]:
                before, *others = (roll.at_least(result) for roll in rolls)
                rows.append((str(result), before, *others, *(points(p - before) for p in others)))
        return Table(("at least", *letters, *(f"{letter} less A" for letter in letters[1:])), rows)

    def data(self) -> dict[str, object]:
        return {
            "answers": [
                {
                    "query": str(side.question),
                    "outcomes": side.odds.outcomes,
                    **mean_data(side.mean),
                }
                for side in self._sides.values()
            ],
            "differences": [
                {
                    "query": str(s.question),
                    "outcomes": self._gains(s),
                    **mean_data(self._mean_gain(s)),
                }
                for s in self._others
            ],
        }
