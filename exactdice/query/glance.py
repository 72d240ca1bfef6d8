"""The headlines and the chart of a roll, which a screen sets above its answer."""

from functools import partial

from exactdice.distribution.odds import UNRESOLVED, Odds
from exactdice.errors import ExactDiceError
from exactdice.figures import exact, percent, rounded
from exactdice.query.chart import Sides, chart_of
from exactdice.query.game import SUCCESS
from exactdice.query.question import Question
from exactdice.report.page import Chart, Glance, Headline
from exactdice.report.result_table import followed_mean, mean_bounds, shown_chances

_BARS = 30
_HEADLINES = 6


def glance_at(question: Question, odds: Odds) -> Glance:
    if odds.joint:
        return Glance()  # Its cross-table is the answer.
    headlines = _chances(odds) if odds.outcomes else [_mean(question, odds)]
    if not odds.numbers:
        return Glance(headlines[:_HEADLINES])
    is_whole = len(odds.outcomes) <= _HEADLINES
    charted = glance_over({"": (question, odds)})
    return charted._replace(headlines=headlines[:_HEADLINES], replaces_summary=is_whole)


def glance_over(sides: Sides) -> Glance:
    """Their one chart."""
    chart = _small_chart(sides)
    curves = partial(_small_chart, sides, at_least=True) if chart and not chart.is_named else None
    return Glance(chart=chart, at_least=curves)


def _small_chart(sides: Sides, *, at_least: bool = False) -> Chart | None:
    """None where it would cost too much, or the sides are not alike."""
    try:
        return chart_of(sides, at_least=at_least, most=_BARS)
    except ExactDiceError:
        return None


def _chances(odds: Odds) -> list[Headline]:
    """Success comes first, or else the likeliest outcome."""
    chances = shown_chances(odds)
    names = [name for name in reversed(chances) if name != UNRESOLVED]
    first = SUCCESS if SUCCESS in names else max(names, key=chances.__getitem__)
    has_disaster = odds.numbers and SUCCESS in names[:-2]
    tones = ({names[-1]: "bad"} if has_disaster else {}) | {SUCCESS: "good"}
    bound = "at least " if odds.unresolved else ""
    return [
        Headline(n, percent(chances[n]), bound + exact(odds.outcomes[n]), tones.get(n, "even"))
        for n in dict.fromkeys([first, *names])
    ]


def _mean(question: Question, odds: Odds) -> Headline:
    name, means = f"mean {question.result_name()}", mean_bounds(odds.distribution)
    if means is None:
        near = followed_mean(odds.distribution)
        return Headline(name, rounded(near), "among the throws that were followed", "good")
    low, high = means
    fraction = exact(low) if low == high else f"between {exact(low)} and {exact(high)}"
    return Headline(name, rounded(low), fraction, "good")
