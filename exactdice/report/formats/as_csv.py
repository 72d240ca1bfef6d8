"""A deck as CSV: each grid's figures as plain numbers, and to their right the exact fractions."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from exactdice.figures import exact, rounded
from exactdice.report.deck import Card, Deck, Grid, corner, legend

_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?(E-[0-9]+)?")
_DATE = re.compile(r"[0-9]+( ?[-/:] ?[0-9]+)+|[0-9]+(\.[0-9]+){2}")
# Where a spreadsheet splits on semicolons, a cell begins after each, whatever the quotes.
_AFTER_SEMICOLON = re.compile(r';(?="*[-=+@])')
# A file of ASCII alone opens rightly whatever encoding a spreadsheet assumes.
_TYPOGRAPHY = str.maketrans({"−": "-", "±": "+/-"})
_MOST_DECIMALS = 15


def render(deck: Deck, _: str) -> str:
    out = io.StringIO()
    plain = csv.writer(out, lineterminator="\n")
    in_quotes = csv.writer(out, lineterminator="\n", quoting=csv.QUOTE_ALL)
    for row in _rows(deck):
        writer = in_quotes if any(";" in cell for cell in row) else plain
        writer.writerow(map(_guarded, row))
    return out.getvalue()


def _guarded(cell: str) -> str:
    """A space keeps text from being made a formula. A date needs one that is never trimmed."""
    cell = _AFTER_SEMICOLON.sub("; ", cell.translate(_TYPOGRAPHY))
    if cell.startswith(("=", "+", "-", "@")) and not _NUMBER.fullmatch(cell):
        return f" {cell}"
    return f"\u200b{cell}" if _DATE.fullmatch(cell) else cell


def _rows(deck: Deck) -> Iterator[list[str]]:
    first = deck.cards[0]
    if deck.is_table and len(first.grids) == 1 and deck.title == first.grids[0].queries[0]:
        yield from _grid(first.grids[0])
        return
    if not deck.is_table:
        yield [deck.title]
    for card in deck.cards:
        yield from _card(card)
        yield from ([text] for text in (*card.advice, *deck.small_print(card)))
        yield []
    yield [f"Made by: {deck.command}"]


def _card(card: Card) -> Iterator[list[str]]:
    yield from ([text] for text in (card.title, *card.text, card.read) if text)
    for listing in card.lists:
        yield from (list(row) for row in ([listing.title], listing.headings) if any(row))
        yield from map(list, listing.rows)
        yield []
    for grid in card.grids:
        for part in (grid, grid.second) if grid.also else (grid,):
            yield [part.title, legend(replace(part, also="", choices=()))]
            yield from _grid(part)
            yield []
        if grid.choices:
            yield [corner(grid), *map(str, grid.columns)]
            yield from ([str(a), *b] for a, b in zip(grid.rows, grid.choices, strict=True))
            yield []


def _grid(grid: Grid) -> Iterator[list[str]]:
    unit = {"chance": " (%)", "chance change": " (points)"}.get(grid.kind, "")
    columns = [*map(str, grid.columns), *(f"{column} exactly" for column in grid.columns)]
    yield [f"{corner(grid)}{unit}".strip(), *("note" for _ in grid.notes[:1]), *columns]
    for index, (label, cells) in enumerate(zip(grid.rows, grid.cells, strict=True)):
        figures = [grid.blank if cell is None else _number(grid, cell) for cell in cells]
        # After a word, no spreadsheet takes 1/6 for a date or -1/6 for a formula.
        fractions = ["" if cell is None else f"exactly {exact(cell)}" for cell in cells]
        yield [str(label), *grid.notes[index : index + 1], *figures, *fractions]


def _number(grid: Grid, cell: Fraction) -> str:
    """With more decimals where the usual ones would make it look impossible or certain."""
    value = cell * 100 if grid.kind.startswith("chance") else cell
    if value.denominator == 1:
        return exact(value)
    for decimals in range(max(grid.decimals, 2), _MOST_DECIMALS):
        if abs(Fraction(rounded(value, decimals))) not in (0, 100):
            return rounded(value, decimals)
    if abs(value) > 1:
        return rounded(value - value / 10**14, 12)
    return f"{Decimal(value.numerator) / value.denominator:.2E}"
