"""The grid of figures that a query with ranges makes."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from exactdice import limits, progress
from exactdice.distribution.odds import Odds
from exactdice.errors import ExactDiceError, prefixed
from exactdice.figures import did_you_mean, listed, quoted
from exactdice.query.game import SUCCESS
from exactdice.query.question import Question, solved, working_out
from exactdice.query.ranges import Ranged
from exactdice.report.deck import EACH_OUTCOME, Grid
from exactdice.report.result_table import LOWER_BOUNDS, MEAN_BOUNDS, median_of, root
from exactdice.series.work import Budget

_ROUNDED = "A standard deviation is the root of the exact variance, cut at the eighth decimal."


class UnchosenError(ExactDiceError):
    """A grid has room for one named outcome, and none was chosen."""

    def __init__(self, outcomes: Sequence[object]) -> None:
        names = [quoted(str(name)) for name in outcomes[: limits.LIST_LENGTH]]
        super().__init__(f"Say which outcome to show: {listed(names, 'or')}.")
        self.best = str(outcomes[0])


def grid(asked: Ranged, show: str | None = None, also: str = "") -> Grid:
    """Without `show`, the chance of success, or the mean for a roll that has no outcomes."""
    questions, count = asked.questions, len(asked.questions)
    width = len(asked.axes[1].values) if len(asked.axes) > 1 else 1
    allowance = min(questions[0].allowance, limits.GRID_WORK // count)
    advice = "Try a smaller grid" if allowance < questions[0].allowance else ""
    firsts: dict[int, tuple[str, Fraction]] = {}
    seconds: dict[int, Fraction] = {}
    also_kind, bounded = "chance", set[str]()
    # The corners are the costliest, so a grid that is too big is refused at its start.
    for index in dict.fromkeys([count - 1, count - width, width - 1, *range(count)]):
        question = questions[index]
        with Budget(allowance), working_out(question, advice):
            try:
                odds = question.solve()
            except ExactDiceError:
                with prefixed(quoted(str(question))), working_out(question, advice):
                    raise
            if not show and lacks_success(odds):
                return _by_outcome(asked, list(reversed([*odds.outcomes])), also)
            show = _spelt(show or usual_show(odds), odds)
            firsts[index] = figure(question, odds, show, bounded)
            if also:
                also_kind, seconds[index] = figure(question, odds, also, bounded)
        progress.advance()
    assert show is not None
    if odds.joint and not any(value for _, value in firsts.values()):
        raise ExactDiceError(f"The results are never {quoted(show)} in this grid.")
    starts = range(0, count, width)
    rows, columns = (*asked.axes, None, None)[:2]
    return Grid(
        row_name=rows.name if rows else "",
        rows=rows.values if rows else [asked.text],
        column_name=columns.name if columns else "",
        columns=columns.values if columns else [show],
        show=show,
        kind=firsts[0][0],
        cells=[[firsts[start + i][1] for i in range(width)] for start in starts],
        queries=[asked.text],
        rulings=[*asked.warnings, *sorted(bounded), *rulings_of(questions)],
        caption={"sd": "standard deviation", **questions[0].captions}.get(show, ""),
        is_goal=_is_goal(questions[0], show),
        title=questions[0].rule_title(),
        also=also,
        also_kind=also_kind,
        also_cells=[[seconds[start + i] for i in range(width)] for start in starts] if also else (),
    )


def _by_outcome(asked: Ranged, names: Sequence[str], also: str) -> Grid:
    """With no success to show, each named outcome is a column."""
    if len(asked.axes) > 1 or also:
        raise UnchosenError(names)
    first = grid(asked, names[0])
    # Of several results, a combination may be possible in only some of the cells.
    found = [odds.outcomes for odds in map(solved, asked.questions)]
    names = list(dict.fromkeys([*names, *(name for some in found for name in reversed([*some]))]))
    limits.at_most(len(names), limits.GRID_SIDE, "The number of outcomes in a grid")
    cells = [[outcomes.get(name, Fraction(0)) for name in names] for outcomes in found]
    return replace(first, columns=names, cells=cells, caption=EACH_OUTCOME, is_goal=False)


def lacks_success(odds: Odds) -> bool:
    return bool(odds.outcomes) and SUCCESS not in map(str.lower, odds.outcomes)


def usual_show(odds: Odds) -> str:
    return SUCCESS if odds.outcomes else "mean"


def shows(question: Question, odds: Odds) -> list[str]:
    """The names of a roll's figures, with its best outcome first."""
    of_numbers = ["mean", "median", "sd"] if odds.numbers else []
    return [*reversed([*odds.outcomes]), *of_numbers, *question.facts(odds)]


def _spelt(show: str, odds: Odds) -> str:
    """A named outcome may be asked for in any case."""
    alike = (name for name in odds.outcomes if name.lower() == show.lower())
    return show if show in odds.outcomes else next(alike, show)


def _is_goal(question: Question, show: str) -> bool:
    return (
        question.wants_high_result()
        if show == "mean"
        else show.lower() in (SUCCESS, *question.goals)
    )


def rulings_of(questions: Sequence[Question]) -> list[str]:
    return list(dict.fromkeys(ruling for one in questions for ruling in one.grid_rulings()))


def figure(question: Question, odds: Odds, show: str, bounded: set[str]) -> tuple[str, Fraction]:
    """The figure and its kind. One that is only a bound adds the ruling that says so."""
    if odds.joint and (chance := odds.joint.chance(show)) is not None:
        return "chance", chance
    parts = [show] if _spelt(show, odds) in odds.outcomes else show.split("+")
    if (names := {_spelt(part.strip(), odds) for part in parts}) <= odds.outcomes.keys():
        if odds.unresolved:
            bounded.add(LOWER_BOUNDS)
        return "chance", sum((odds.outcomes[name] for name in names), Fraction(0))
    if show == "mean" and odds.numbers:
        low, high = odds.distribution.mean_between()
        if low != high:
            bounded.add(MEAN_BOUNDS)
        return "mean", low
    if show == "median" and odds.numbers:
        return "count", Fraction(median_of(odds.numbers))
    if show == "sd" and odds.numbers:
        bounded.add(_ROUNDED)
        return "mean", root(odds.numbers.variance())
    facts = question.facts(odds)
    if show not in facts:
        choices = shows(question, odds)
        raise ExactDiceError(
            f"This roll can show {listed(choices, 'or')}, not {quoted(show)}."
            + (' Only outcomes add up with "+".' if "+" in show else did_you_mean(show, choices))
        )
    kind = "chance" if isinstance(facts[show], Fraction) else "count"
    return "mean" if show in question.means else kind, Fraction(facts[show])


def change(before: Grid, after: Grid) -> Grid:
    """What each cell gains from before to after."""
    cells = [
        [None if a is None or b is None else b - a for a, b in zip(old, new, strict=True)]
        for old, new in zip(before.cells, after.cells, strict=True)
    ]
    return replace(
        after,
        row_name="/".join(dict.fromkeys([before.row_name, after.row_name])),
        column_name="/".join(dict.fromkeys([before.column_name, after.column_name])),
        kind="chance change" if after.kind == "chance" else "mean change",
        cells=cells,
        queries=[f"{after.queries[0]} minus {before.queries[0]}"],
        rulings=list(dict.fromkeys([*after.rulings, *before.rulings])),
    )
