"""The numbers that give the odds that are wanted."""

from collections.abc import Sequence
from itertools import pairwise

from exactdice import limits
from exactdice.doors import door
from exactdice.errors import ExactDiceError
from exactdice.figures import capitalized, listed, percent, printable, rounded
from exactdice.games import Files, vocabulary
from exactdice.query.grid import rulings_of
from exactdice.query.nearest import Cell
from exactdice.query.tuner import Tuner
from exactdice.query.tuning_words import spoken
from exactdice.query.wants import Wants, wants_in
from exactdice.report.page import Figure, Page, Table
from exactdice.report.report import Report
from exactdice.series import work

_MOST_AXES = 3


class Tuning(Report):
    def __init__(self, tuner: Tuner, best: Sequence[Cell], warnings: Sequence[str]) -> None:
        self._asked, self._wants, self._tried = tuner.asked, tuner.wants, tuner.search.tried
        self._best = {cell: self._asked.at(cell) for cell in best}
        self._tried_all = not tuner.is_open and all(self._tried.values())
        self._rulings = [*warnings, *tuner.caveats(), *rulings_of([*self._best.values()])]

    def _got(self, cell: Cell) -> list[Figure]:
        return [
            Figure(percent(got) if want.is_chance else rounded(got).removesuffix(".00"), got, 0)
            for want, got in zip(self._wants, self._tried[cell] or (), strict=True)
        ]

    def _either_side(self) -> list[str]:
        """The neighbours between which the one figure passes what is wanted."""
        if self._wants[1:] or self._asked.axes[1:]:
            return []
        (want,), (axis,), (best, *_) = self._wants, self._asked.axes, self._best
        misses = {cell: got[0] - want.value for cell, got in sorted(self._tried.items()) if got}
        said = {cell: f"{cell[0]} ({self._got(cell)[0].text})" for cell in misses}
        if not misses[best]:
            beside = [said[cell] for cell in misses if abs(cell[0] - best[0]) == 1]
            sides = f", next to {listed(beside)}" if beside else ""
            return [f"{capitalized(axis.name)} {best[0]} gives exactly {want.figure()}{sides}."]
        if pairs := [(a, b) for a, b in pairwise(misses) if misses[a] * misses[b] < 0]:
            low, high = min(pairs, key=lambda pair: min(abs(misses[cell]) for cell in pair))
            return [f"{want.figure()} lies between {axis.name} {said[low]} and {said[high]}."]
        return [
            f"All that were tried are {'above' if misses[best] > 0 else 'below'} {want.figure()}."
        ]

    def page(self) -> Page:
        asked, (first, *_) = self._asked, self._best.values()
        wanted = listed(f"{want.name} {want.figure()}" for want in self._wants)
        title = f"{asked.text}: nearest to {wanted} ({first.rule_title() or asked.game})"
        names = [*(axis.name for axis in asked.axes), *(want.name for want in self._wants)]
        table = Table(names, [(*(str(v) for v in cell), *self._got(cell)) for cell in self._best])
        advice = [*self._either_side(), f"The nearest is: {first}"]
        return Page(printable(title), [table], advice=advice, rulings=self._rulings)

    def data(self) -> dict[str, object]:
        return {
            "query": self._asked.text,
            "ranges": [axis.name for axis in self._asked.axes],
            "want": [{"name": want.name, "value": want.value} for want in self._wants],
            "best": [
                {"query": str(question), "values": cell, "got": self._tried[cell]}
                for cell, question in self._best.items()
            ],
            "tried_all": self._tried_all,
            "rulings": self._rulings,
        }


@work.metered
def tune(
    query: str, want: Wants = (), *, with_: Files = (), dialect: str | None = None, effort: int = 1
) -> Tuning:
    """The five sets of values for a query's ranges and each "?" that come nearest to the wants.

    Several wants are met together, by the least sum of distances.
    """
    words, wants = vocabulary(with_, dialect), wants_in(want)
    if not wants and (said := spoken(query, words)):
        asked, wants = said.asked, [said.want]
    else:
        asked = words.asked(query, has_blanks=True)
    if not wants or not 0 < len(asked.axes) <= _MOST_AXES:
        needs = f'a {door().option("want")}, and one to three ranges or "?"'
        raise ExactDiceError(f"Give {needs}, as in {door().tuning('2d6+? vs 10', '60%')}.")
    limits.at_most(len(wants), limits.COMPARED, "The number of wants")
    tuner = Tuner(asked._replace(text=asked.text or query), wants)
    return Tuning(tuner, tuner.nearest(), words.notes)
