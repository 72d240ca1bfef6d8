"""The one model of a report: a page of blocks. text.py prints it, and screen.py shows it."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from exactdice.figures import percent, printable, readable

_NEVER = "–"
_FIGURE = re.compile(rf"[-+<>≈0-9{_NEVER}][^a-z/]*|-?[0-9]+ (or (less|more)|to -?[0-9]+)|")


class Bar(NamedTuple):
    share: Fraction
    width: int = 20
    """How many characters a whole share takes in print."""


class Figure(NamedTuple):
    """A number in a grid, as it is rounded there and as it really is."""

    text: str
    exact: Fraction
    shade: float


Cell = str | Fraction | Bar | Figure
"""A bare Fraction is a chance."""


class Column(NamedTuple):
    name: str
    cells: Sequence[Cell]

    def has_words(self) -> bool:
        """Words stand on the left, and figures on the right."""
        return not all(_FIGURE.fullmatch(cell_text(cell)) for cell in self.cells)


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    caption: str = ""
    """What the figures of a grid are. Other tables have none."""

    def columns(self) -> list[Column]:
        """Those that hold anything."""
        names = self.header or [""] * max(map(len, self.rows), default=0)
        found = map(Column, map(printable, names), zip(*self.rows, strict=True))
        return [column for column in found if any(cell != "" for cell in column.cells)]

    def with_bars(self) -> "Table":
        """With its last column of chances drawn again as bars, of which the longest is whole."""
        chances = [row[-1] for row in self.rows if isinstance(row[-1], Fraction)]
        tallest = max(chances, default=0) or 1
        rows = [(*row, Bar(p / tallest)) for row, p in zip(self.rows, chances, strict=True)]
        return self._replace(header=(*self.header, ""), rows=rows)


class Fixed(NamedTuple):
    """Lines that are laid out already, and are never wrapped."""

    text: str


Block = str | list[str] | Table | Fixed
"""A list of sentences stays together. An empty block is left out."""


class Page(NamedTuple):
    """What a report says. A screen sets the lead, warnings, policy and advice above the rest."""

    title: str
    blocks: Sequence[Block]
    heading: Block | None = None
    """What is printed in the title's place, where that differs."""
    lead: Sequence[str] = ()
    """What was asked for, where that is a choice. It is printed even before the title."""
    warnings: Sequence[str] = ()
    summary: Block = ""
    """The first block, for which a screen may have the report's glance."""
    advice: Sequence[str] = ()
    policy: Sequence[str] = ()
    """What the player is taken to do."""
    rulings: Sequence[str] = ()
    stakes: Callable[[], Sequence[str]] = tuple
    """What a screen sets beside its headlines. The blocks and rulings say it at length."""
    shows: Sequence[str] = ()
    """The figures that its grids could show, beginning with the one that they do.

    One with no name is each outcome, side by side.
    """


class Headline(NamedTuple):
    """A figure that a screen sets large. Its tone is "good", "bad" or "even"."""

    name: str
    text: str
    exact: str
    tone: str


class Chart(NamedTuple):
    """Series by name, each with a figure for each label along the axis."""

    axis: str
    labels: Sequence[str]
    series: Mapping[str, Sequence[Fraction]]
    title: str = ""
    figure: str = "chance"
    """What the heights are of."""
    is_lines: bool = False
    is_chance: bool = True
    key: str = ""
    """What the names of the series are values of, if they are numbers."""
    is_named: bool = False
    """Whether its labels are names, so that none can be told from its neighbours."""


class Glance(NamedTuple):
    """What a screen sets above the page, which may be ready well before it."""

    headlines: Sequence[Headline] = ()
    chart: Chart | None = None
    replaces_summary: bool = False
    at_least: Callable[[], Chart | None] | None = None
    """Makes the chart of each result or more, where the results are numbers."""


def chances_table(chances: Iterable[tuple[str, Fraction]]) -> Table:
    """Named chances, each with its fraction and its bar."""
    return Table((), [(name, percent(p), readable(p), Bar(p)) for name, p in chances])


def cell_text(cell: Cell) -> str:
    """A bar has none."""
    match cell:
        case Bar():
            return ""
        case Figure(text) | (str() as text):
            return printable(text)
    return percent(cell) if cell else _NEVER
