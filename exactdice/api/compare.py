"""Two or more queries side by side. Every difference is from the first."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from exactdice import progress
from exactdice.api.table import GridTable
from exactdice.decks import build
from exactdice.errors import ExactDiceError, prefixed
from exactdice.figures import quoted
from exactdice.files import write_all
from exactdice.games import File, Files, vocabulary
from exactdice.query.chart import image_format, write_chart
from exactdice.query.compared import compared, with_and_without_house_rules
from exactdice.query.comparison import Comparison, Side
from exactdice.query.grid import change, grid
from exactdice.query.question import solved, working_out
from exactdice.query.ranges import Ranged, cells_of, require_alike
from exactdice.query.totals import Roll
from exactdice.query.vocabulary import Vocabulary
from exactdice.report import formats
from exactdice.report.formats import as_pdf
from exactdice.report.report import Report
from exactdice.report.result_table import mean_bounds
from exactdice.series import work


@work.metered
def compare(
    *queries: Roll,
    vs: int | None = None,
    book: bool = False,
    show: str | None = None,
    plot: File | None = None,
    with_: Files = (),
    dialect: str | None = None,
    effort: int = 1,
) -> Report:
    """Rules side by side, or with ranges, a grid of their differences.

    With `book`, one query as it is and with the house rules off.
    """
    words = vocabulary(with_, dialect)
    rolls = (
        with_and_without_house_rules(queries, words, vs) if book else compared(queries, words, vs)
    )
    if any(roll.asked.axes for roll in rolls):
        return _changes([cells_of(r.asked, r.text, words) for r in rolls], words, show, plot)
    if show:
        raise ExactDiceError(
            "--show picks the figure for a grid, and these queries have no ranges."
        )
    sides = []
    for name, _, asked in rolls:
        question = asked.only()
        with prefixed(quoted(str(question))), working_out(question):
            odds = solved(question)
            mean = mean_bounds(odds.numbers) if odds.numbers else None
            sides.append(Side(question, odds, mean, asked.game, name))
    if plot is not None:
        write_chart(plot, [(side.question, side.odds) for side in sides])
    return Comparison(sides)


def _changes(
    asked: Sequence[Ranged], words: Vocabulary, show: str | None, plot: File | None
) -> GridTable:
    first, *others = asked
    for other in others:
        require_alike(first, other)
    with progress.counting(sum(len(one.questions) for one in asked), "cell"):
        before = grid(first, show)
        grids = [replace(change(before, grid(one, before.show)), title=one.text) for one in others]
    command = build.command_line("compare", *(one.text for one in asked), *words.flags, show=show)
    deck = build.single(f"Next to {first.text}", grids, command)
    if plot is not None:
        write_all({Path(plot): as_pdf.render(deck, formats.PAPERS[0], image_format(plot))})
    return GridTable(deck, first.questions[0])
