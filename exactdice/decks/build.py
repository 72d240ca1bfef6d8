"""Working out a deck's figures, by the same path as every other command."""

import shlex
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from exactdice.decks.advice import advice
from exactdice.decks.grid_plans import GridPlan, RowPlan, Ways
from exactdice.decks.schema import CardPlan, DeckPlan
from exactdice.errors import ExactDiceError, prefixed
from exactdice.figures import printable, quoted
from exactdice.query.grid import change, grid
from exactdice.query.question import solved
from exactdice.report.deck import Card, Deck, Grid, Label
from exactdice.series import work

_DECIMALS = {"chance": 0, "count": 0, "chance change": 1}
_AS_GIVEN = ("landscape", "across", "text", "page", "columns")
_ONE_BREATH = 20
"""The most words that a worked-out sentence may have, and stay on a card."""


def command_line(*words: str, **flags: str | None) -> str:
    """The command that makes a deck again. A flag with no value is left out."""
    flags["effort"] = str(work.effort()) if work.effort() > 1 else None
    given = [part for flag, value in flags.items() if value for part in (f"--{flag}", value)]
    return printable(shlex.join(["exactdice", *words, *given]))


def build(plan: DeckPlan, name: str, command: str) -> Deck:
    return Deck(plan.title or name, [_card(card) for card in plan.cards], command)


def single(title: str, grids: Sequence[Grid], command: str, read: str = "") -> Deck:
    """The deck of one card that `table` and `compare` print."""
    return Deck(
        title, [Card(title, read, grids, _advice(grids, len(grids)))], command, is_table=True
    )


def _advice(grids: Sequence[Grid], on_card: int) -> list[str]:
    return [f"{g.title}: {advice(g)}" if g.title and on_card > 1 else advice(g) for g in grids]


def _card(plan: CardPlan) -> Card:
    options = plan.options
    with prefixed(plan.place):
        grids = [_grid(one) for one in plan.grids]
        advised = [
            g
            for g, one in zip(grids, plan.grids, strict=True)
            if one.options.get("advice", not options["text"])
        ]
        sentences = [s for s in _advice(advised, len(grids)) if len(s.split()) <= _ONE_BREATH]
        for question in plan.advice_for:
            odds = solved(question)
            with work.Budget(), work.doing(f"the advice for {quoted(str(question))}"):
                sentences += [f"{question.title()}: {said}" for said in question.advice(odds)]
    is_explained = options["text"] or not grids
    return Card(
        options["title"],
        options.get("read") or ("" if is_explained else _how_to_read(grids[0])),
        grids,
        sentences,
        lists=plan.lists,
        **{key: options[key] for key in _AS_GIVEN if key in options},
    )


def _how_to_read(first: Grid) -> str:
    across = f" and {first.column_name} along the top" if first.column_name else ""
    return f"Find {first.row_name or 'the roll'} down the side{across}."


def _grid(plan: GridPlan) -> Grid:
    options, also = plan.options, plan.options.get("also", "")
    with prefixed(plan.place):
        if plan.ways:
            made = _chosen(plan.ways, options.get("show"), also)
            if plan.minus:
                made = change(grid(plan.minus, made.show), made)
        else:
            made = _stacked(plan.rows, options["headings"], also)
            made = _merged(made) if options.get("merge") else made
    return replace(
        made,
        title=options.get("title", ""),
        row_name=options.get("rows", made.row_name),
        column_name=options.get("columns", made.column_name),
        caption=options.get("caption", made.caption),
        also_caption=options.get("also_caption", ""),
        blank=options.get("blank", ""),
        decimals=options.get("decimals", _DECIMALS.get(made.kind, 2)),
    )


def _chosen(ways: Ways, show: str | None, also: str) -> Grid:
    """Each cell from the way that serves the roller best, the first among equals."""
    made = {name: grid(asked, show, also) for name, asked in ways.items()}
    first, *others = made.values()
    if not others:
        return first
    if not (first.is_goal or first.show == "mean"):
        raise ExactDiceError('"choose" picks the highest figure, so it shows success or the mean.')

    def best(row: int, column: int) -> tuple[str, Fraction]:
        figures = {name: one.cells[row][column] or Fraction(0) for name, one in made.items()}
        name = max(figures, key=figures.__getitem__)
        return name if any(figures.values()) else "", figures[name]

    bests = [[best(r, c) for c in range(len(first.columns))] for r in range(len(first.rows))]
    return replace(
        first,
        cells=[[figure for _, figure in row] for row in bests],
        choices=[[name for name, _ in row] for row in bests],
        queries=[query for one in made.values() for query in one.queries],
        rulings=list(dict.fromkeys(ruling for one in made.values() for ruling in one.rulings)),
    )


def _merged(grid: Grid) -> Grid:
    """Rows that differ only in their labels become one, which has all the labels."""
    parts = {
        n: rows for n in ("cells", "also_cells", "notes", "choices") if (rows := getattr(grid, n))
    }
    alike: dict[int, list[Label]] = {}
    rows = list(zip(*parts.values(), strict=True))
    for label, row in zip(grid.rows, rows, strict=True):
        alike.setdefault(rows.index(row), []).append(label)
    kept: dict[str, Any] = {name: [part[first] for first in alike] for name, part in parts.items()}
    return replace(grid, rows=[", ".join(map(str, labels)) for labels in alike.values()], **kept)


def _stacked(rows: Sequence[RowPlan], headings: Sequence[str], also: str) -> Grid:
    """Each row has its own queries, which run along the columns. Other columns stay blank."""
    parts: list[Grid] = []
    places: list[dict[Label, tuple[Grid, int]]] = []
    for number, row in enumerate(rows, 1):
        places.append({})
        for position, ways in enumerate(row.parts):
            if ways:
                with prefixed(f"row {number}"):
                    parts.append(_chosen(ways, row.show, also))
                labels = parts[-1].rows if row.asked()[0].axes else [position]
                places[-1] |= {label: (parts[-1], at) for at, label in enumerate(labels)}
    first = parts[0]
    if any(part.kind != first.kind for part in parts):
        raise ExactDiceError("The rows of one grid must all show chances, all means or all counts.")
    show = first.show if all(part.show == first.show for part in parts) else ""
    keys = range(len(headings)) if headings else sorted({key for row in places for key in row})

    def gathered(field: str, blank: object = None) -> list[list[Any]]:
        return [
            [getattr(row[key][0], field)[row[key][1]][0] if key in row else blank for key in keys]
            for row in places
        ]

    return Grid(
        row_name="",
        rows=[row.label for row in rows],
        column_name=first.row_name,
        columns=headings or (keys if rows[0].asked()[0].axes else [show or first.kind]),
        show=show,
        kind=first.kind,
        cells=gathered("cells"),
        queries=list(dict.fromkeys(query for part in parts for query in part.queries)),
        rulings=list(dict.fromkeys(ruling for part in parts for ruling in part.rulings)),
        caption=first.caption if show else "",
        is_goal=all(part.is_goal for part in parts),
        also=also,
        also_kind=first.also_kind,
        also_cells=gathered("also_cells") if also else (),
        notes=[row.note for row in rows] if any(row.note for row in rows) else (),
        choices=gathered("choices", "") if first.choices else (),
    )
