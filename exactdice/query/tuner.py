"""Trying a query's cells against the wants, within the limit on work."""

from collections.abc import Iterator, Sequence
from math import prod

from exactdice import limits, progress
from exactdice.errors import ExactDiceError, LimitError
from exactdice.figures import listed
from exactdice.query.asked import Asked
from exactdice.query.grid import figure, usual_show
from exactdice.query.nearest import Cell, Figures, Search, size
from exactdice.query.question import Question, working_out
from exactdice.query.wants import Want
from exactdice.series import work

_CELL_WORK = 1_000_000
"""For reading and ranking a cell, so that even a search of free rolls has an end."""


class Tuner:
    def __init__(self, asked: Asked[Question], wants: Sequence[Want]) -> None:
        self.asked, self.wants = asked, wants
        self.search = Search(asked.axes, tuple(want.value for want in wants))
        self.is_open = any(axis.is_open for axis in asked.axes)
        self._cells = prod(map(len, self.search.spans))
        self._faults: dict[Cell, ExactDiceError] = {}
        self._notes: set[str] = set()

    def nearest(self) -> list[Cell]:
        """An open search that runs out of work gives what it has found. Ranges are refused."""
        limits.at_most(self._cells, limits.DECK_CELLS, "The number of cells")
        allowance = limits.GRID_WORK // 4 if self.is_open else 2 * limits.GRID_WORK
        try:
            with progress.counting(None, "cell"), work.Budget(allowance):
                if not self.is_open:
                    # The last is the costliest, so too much is refused at the start.
                    self._figures_at(tuple(span[-1] for span in self.search.spans))
                self.search.run(self._figures_at)
        except work.WorkError as error:
            if not (self.is_open and self.search.nearest()):
                raise
            self._notes.add(work.excuse("The limit on work cut the search short", error))
        if best := self.search.nearest():
            return best
        sample = tuple(axis.samples()[0] for axis in self.asked.axes)
        raise self._faults.get(sample) or self._faults[min(self._faults, key=size)]

    def _figures_at(self, cell: Cell) -> Figures | None:
        progress.advance()
        work.spend(_CELL_WORK)
        try:
            question = self.asked.at(cell)
            share = min(question.allowance, limits.GRID_WORK // self._cells)
            with work.Share(share), working_out(question, "Try smaller ranges"):
                odds = question.solve()
                names = [want.name or usual_show(odds) for want in self.wants]
                kinds, figures = zip(
                    *(figure(question, odds, n, self._notes) for n in names), strict=True
                )
        except ExactDiceError as error:
            if isinstance(error, work.WorkError) and not self.is_open:
                raise
            self._faults[cell] = error
            return None
        self.wants = list(map(Want.fitted, self.wants, names, kinds))
        return figures

    def caveats(self) -> Iterator[str]:
        """What was not tried, and which figures are only bounds."""
        axes, tried = self.asked.axes, self.search.tried
        if self.is_open:
            seen = zip(axes, zip(*filter(tried.get, tried), strict=True), strict=True)
            spans = listed(f"{a.name} {min(s)} to {max(s)}" for a, s in seen if a.is_open)
            gaps = "" if len(tried) <= self._cells else ", skipping values far from 0"
            yield (
                f"The search covered {spans}{gaps}, and the trend ruled out a nearer value. "
                "A rule that turns back unseen could hide one: a range tries every value."
            )
        # Of an open axis, nobody expects more than can stand in its place.
        left = [c for c, e in self._faults.items() if isinstance(e, LimitError) or not self.is_open]
        if cell := min(left, key=size, default=None):
            place = ", ".join(f"{a.name} {value}" for a, value in zip(axes, cell, strict=True))
            yield f"Some values were left out, such as {place}. {self._faults[cell]}"
        yield from sorted(self._notes)
