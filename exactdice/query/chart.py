"""The charts of rolls and of grids."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from exactdice.distribution.distribution import stand_in
from exactdice.distribution.odds import Odds
from exactdice.doors import door
from exactdice.errors import ExactDiceError
from exactdice.figures import percent
from exactdice.query.game import SUCCESS
from exactdice.query.question import Question
from exactdice.report.page import Chart
from exactdice.report.result_table import bands, round_steps, shared_span
from exactdice.series.work import Budget, doing

_BARS = 60

Sides = Mapping[str, tuple[Question, Odds]]
"""By the name of each one's series."""


def chart_of(sides: Sides, title: str = "", *, at_least: bool = False, most: int = _BARS) -> Chart:
    """The chance of each result as bars, or of each result or more as lines."""
    questions, every = zip(*sides.values(), strict=True)
    if not (are_numbers := all(odds.numbers for odds in every)):
        if at_least:
            raise ExactDiceError(f'Named outcomes have no "or more": {door().drop("at_least")}.')
        axis, (labels, series) = "outcome", _outcomes(every)
    else:
        with Budget(), doing("the chart"):
            labels, series = _at_least(every, most) if at_least else _results(every, most)
        axis = questions[0].result_name()
    figure = f"chance of this {axis} or more" if at_least else "chance"
    named = dict(zip(sides, series, strict=True))
    return Chart(axis, labels, named, title, figure, at_least, is_named=not are_numbers)


def series_name(question: Question, odds: Odds) -> str:
    """For a roll that was given none."""
    success = odds.outcomes.get(SUCCESS)
    return str(question) if success is None else f"{question} (success {percent(success)})"


def _at_least(sides: Sequence[Odds], most: int) -> tuple[list[str], list[list[Fraction]]]:
    rolls = [stand_in(odds.distribution) for odds in sides]
    results = round_steps(shared_span(rolls, most), most)
    return [_short(str(k)) for k in results], [list(map(roll.at_least, results)) for roll in rolls]


def _results(sides: Sequence[Odds], most: int) -> tuple[list[str], list[list[Fraction]]]:
    rolls = [odds.distribution for odds in sides]
    shown = shared_span(rolls, most)
    series = [list(bands(roll, shown, most)) for roll in rolls]
    # A band is named for a tail if any roll has one there.
    labels = [
        _short(max((band[0] for band in column), key=lambda label: " or " in label))
        for column in zip(*series, strict=True)
    ]
    return labels, [[chance for _, _, chance in found] for found in series]


def _outcomes(sides: Sequence[Odds]) -> tuple[list[str], list[list[Fraction]]]:
    if not all(odds.outcomes for odds in sides):
        raise ExactDiceError("One plot cannot show both named outcomes and bare numbers.")
    names = list(dict.fromkeys(name for odds in sides for name in reversed([*odds.outcomes])))
    return names, [[odds.outcomes.get(name, Fraction(0)) for name in names] for odds in sides]


def _short(label: str) -> str:
    sign = "≤" if label.endswith("less") else "≥" if label.endswith("more") else ""
    return (sign + label.split(" or ")[0]).replace("-", "−")
