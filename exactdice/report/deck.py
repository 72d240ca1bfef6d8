"""A deck whose figures are worked out, ready for any format."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from exactdice.figures import percent, points, rounded, signed
from exactdice.report.page import Cell, Chart, Figure, Table

Label = int | str
Cells = Sequence[Sequence[Fraction | None]]

TINTS = {Fraction(1, 2): 0.45, Fraction(3, 4): 1.0}
"""From each chance upward, how deep the one colour is. It marks only what the roller wants."""
NEXT_TO_NOTHING = "≈0"
EACH_OUTCOME = "each outcome"

_SENTENCE = re.compile(r'(?<=[.?!]) (?=[A-Z"])')
_ASIDE_WITH_WORDS = re.compile(r' \([^()]*"[^()]*\)')


@dataclass(frozen=True)
class Grid:
    row_name: str
    rows: Sequence[Label]
    column_name: str
    columns: Sequence[Label]
    show: str
    """The figure's name, or nothing if the rows show different ones."""
    kind: str
    """What a cell is: a chance, a mean, a count, or a change in one of the first two."""
    cells: Cells
    queries: Sequence[str]
    rulings: Sequence[str]
    caption: str
    is_goal: bool
    """Whether the roller wants this chance high."""
    title: str = ""
    also: str = ""
    also_cells: Cells = ()
    """A second figure that shares each cell."""
    also_kind: str = "chance"
    also_caption: str = ""
    notes: Sequence[str] = ()
    decimals: int = 2
    choices: Sequence[Sequence[str]] = ()
    """The name of the way to play that gives each cell."""
    blank: str = ""
    """What stands in a cell that has no figure."""

    @property
    def is_by_outcome(self) -> bool:
        return self.caption == EACH_OUTCOME

    @cached_property
    def second(self) -> "Grid":
        """The second figures as a grid of their own."""
        is_alike = self.also_kind == self.kind
        return replace(
            self,
            show=self.also,
            kind=self.also_kind,
            caption=self.also_caption,
            cells=self.also_cells,
            decimals=self.decimals if is_alike else int(self.also_kind == "mean"),
            also="",
            blank="",
        )


class Listing(NamedTuple):
    """Steps or points, or with headings a small table of words."""

    title: str
    rows: Sequence[Sequence[str]]
    headings: Sequence[str] = ()
    numbered: bool = False

    def is_table(self) -> bool:
        return bool(self.headings) or len(self.rows[0]) > 1


@dataclass(frozen=True)
class Card:
    title: str
    read: str
    grids: Sequence[Grid]
    advice: Sequence[str]
    landscape: bool = False
    across: int = 1
    text: Sequence[str] = ()
    """Its rule, in plain words."""
    lists: Sequence[Listing] = ()
    page: str = ""
    """The heading of the page that it begins."""
    columns: int = 1
    """How many cards stand side by side on that page."""

    def queries(self) -> str:
        return "; ".join(query for grid in self.grids for query in grid.queries)

    def rulings(self) -> list[str]:
        return list(dict.fromkeys(ruling for grid in self.grids for ruling in grid.rulings))


@dataclass(frozen=True)
class Deck:
    title: str
    cards: Sequence[Card]
    command: str
    """What makes it again."""
    is_table: bool = False
    """One card made straight from the command line, with no deck around it."""

    def words(self) -> str:
        """All the text that its author chose."""
        found: list[object] = [self.title, self.command]
        for card in self.cards:
            found += [card.title, card.page, card.read, *card.text, *card.advice]
            for one in card.lists:
                found += [one.title, *one.headings, *chain(*one.rows)]
            for g in card.grids:
                found += [g.title, g.caption, g.also_caption, g.blank, g.row_name, g.column_name]
                found += chain(g.rows, g.columns, g.notes, *g.choices)
        return " ".join(map(str, found))

    def small_print(self, card: Card) -> list[str]:
        """The rulings without their query words. A card that states its own rule needs none."""
        if self.is_table:
            return card.rulings()
        plain = (_ASIDE_WITH_WORDS.sub("", ruling) for ruling in card.rulings() if not card.text)
        return [line for ruling in plain for line in _SENTENCE.split(ruling) if '"' not in line]


def cell_text(grid: Grid, value: Fraction | None) -> str:
    if value is None:
        return grid.blank
    if grid.kind == "chance":
        return percent(value, grid.decimals)
    if grid.kind.endswith("change"):
        change = (points if grid.kind == "chance change" else signed)(value, grid.decimals)
        if ">" in change:
            return f"≈{change[0]}100"
        return NEXT_TO_NOTHING if "<" in change else change
    return str(value) if value.denominator == 1 else rounded(value, grid.decimals)


def face(grid: Grid, row: int, column: int) -> tuple[str, str]:
    """What a cell says first, and what it adds in smaller figures."""
    figure = cell_text(grid, grid.cells[row][column])
    if grid.choices and grid.choices[row][column]:
        return grid.choices[row][column], figure
    return figure, cell_text(grid.second, grid.also_cells[row][column]) if grid.also else ""


def legend(grid: Grid, also_is: str = "in brackets") -> str:
    """What the cells hold."""
    if grid.kind == "chance change":
        meaning = ": + helps, - hurts" if grid.is_goal else ""
        first = f"change in {EACH_OUTCOME if grid.is_by_outcome else grid.show}, in points{meaning}"
    elif grid.kind == "mean change":
        first = f"change in {grid.show}"
    elif grid.kind == "chance":
        first = grid.caption or (f"chance of {grid.show}" if grid.show else "chance")
    else:
        first = grid.caption or grid.show
    if grid.choices:
        return f"the better choice; its {first} {also_is}"
    return f"{first}; {grid.also_caption or grid.also} {also_is}" if grid.also else first


def corner(grid: Grid) -> str:
    """Both axes in one cell, for formats that cannot span columns."""
    return " \\ ".join(filter(None, (grid.row_name, grid.column_name)))


def text_rows(grid: Grid) -> list[list[str]]:
    """The header and then each row, as plain text."""
    rows = [[corner(grid), *("" for _ in grid.notes[:1]), *map(str, grid.columns)]]
    for r, label in enumerate(grid.rows):
        row = [str(label), *grid.notes[r : r + 1]]
        for c in range(len(grid.columns)):
            figure, also = face(grid, r, c)
            row.append(f"{figure} ({also})" if also else figure)
        rows.append(row)
    return rows


def as_table(grid: Grid) -> Table:
    header, *texts = text_rows(grid)
    rows: list[list[Cell]] = []
    for row, values in zip(texts, grid.cells, strict=True):
        labels, figures = row[: -len(values)], zip(row[-len(values) :], values, strict=True)
        rows.append(
            [*labels, *(t if v is None else Figure(t, v, shade(grid, v)) for t, v in figures)]
        )
    unit = " (%)" if grid.kind == "chance" else ""
    return Table(header, rows, ": ".join(filter(None, [grid.title, legend(grid)])) + unit)


def as_chart(grids: Mapping[str, Grid], title: str) -> Chart:
    """A line for each column of one grid, or for the one column of each named grid."""
    first, *_ = grids.values()
    series = {
        name or str(column): [row[place] or Fraction(0) for row in grid.cells]
        for name, grid in grids.items()
        for place, column in enumerate(grid.columns)
    }
    labels = [str(row).replace("-", "−") for row in first.rows]
    chart = Chart(first.row_name, labels, series, title, legend(first), is_lines=True)
    return chart._replace(is_chance=first.kind == "chance", key=first.column_name)


def alignments(grid: Grid) -> list[str]:
    """For the columns of `text_rows`."""
    return ["left"] * (2 if grid.notes else 1) + ["right"] * len(grid.columns)


def shade(grid: Grid, value: Fraction | None) -> float:
    """How deeply a cell is tinted, from 0 to 1. It goes by the figure as printed."""
    if value is None or grid.kind != "chance" or not grid.is_goal:
        return 0
    rounded_up = value + Fraction(1, 200 * 10**grid.decimals)
    return max((depth for least, depth in TINTS.items() if rounded_up >= least), default=0)


def is_loss(grid: Grid, value: Fraction | None) -> bool:
    """A loss is hatched, so that even in grey it never looks like a good chance."""
    is_wanted = grid.is_goal or grid.show == "mean"
    return grid.kind.endswith("change") and is_wanted and value is not None and value < 0


def marks(grids: Sequence[Grid]) -> list[tuple[float | None, str]]:
    """The key to these grids: each depth of tint, or None for hatching, with what it means."""
    cells = [(grid, value) for grid in grids for row in grid.cells for value in row]
    key: list[tuple[float | None, str]] = []
    if any(shade(*cell) for cell in cells):
        key += [(depth, f"{percent(least, 0)} or better") for least, depth in TINTS.items()]
    return [*key, (None, "a loss")] if any(is_loss(*cell) for cell in cells) else key
